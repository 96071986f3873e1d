"""The printer, in layers: attributes and types, ops."""
