"""Plumbing that knows nothing of language: whole writes, errors, limits and the pool of jobs."""
