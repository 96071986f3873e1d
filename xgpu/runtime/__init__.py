"""Calling compiled code on arrays."""
