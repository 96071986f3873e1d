"""Runs a program's host code and launches on any `Device`."""
