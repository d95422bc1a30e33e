"""Arrays in, numbers and small tables out."""
