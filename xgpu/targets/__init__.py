"""Chips and vendors, as data."""
