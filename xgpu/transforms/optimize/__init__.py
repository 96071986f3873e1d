"""Passes that turn what is known about a launch into better device code."""
