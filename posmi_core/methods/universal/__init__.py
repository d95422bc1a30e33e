"""Universal tags from raw text, by a network that has learned from other languages."""
