"""Searching a corpus by a pattern in CQL, the Corpus Query Language."""
