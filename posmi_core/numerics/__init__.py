"""Arithmetic that knows nothing of language."""
