"""A small table in, a plotly figure out."""
