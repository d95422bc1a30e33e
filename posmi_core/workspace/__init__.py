"""What is stored on disk, and the background jobs that make it."""
