"""Passes: rewrites within a dialect and conversions between dialects."""
