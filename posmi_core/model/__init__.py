"""A trained tagger and its corrections, apart from any corpus or workspace."""
