"""Background work on what is stored."""
