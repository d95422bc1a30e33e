"""A package, so that its tests can share a server and a browser."""
