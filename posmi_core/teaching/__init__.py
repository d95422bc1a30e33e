"""Learning from a user: edits, and what follows from them."""
