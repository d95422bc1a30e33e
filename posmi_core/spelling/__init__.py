"""What a word's letters say of it, in any language."""
