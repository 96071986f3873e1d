"""Errors, integers and the worker process: what every layer uses."""
