"""Grids of runs, and the studies that are made of them."""
