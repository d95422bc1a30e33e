"""What only one page draws, in a folder of its name."""
