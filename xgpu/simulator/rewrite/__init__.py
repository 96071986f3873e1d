"""Copies a lowered module into one for the host, in which GPU ops are calls of `rules`."""
