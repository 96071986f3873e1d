"""Passes that are off by default, since only a measurement can tell whether they help."""
