"""Texts and corpora: reading, holding and writing them."""
