"""Tags in context: a pretrained transformer's vectors, clustered from a consensus."""
