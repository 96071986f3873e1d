"""The printer, in layers: attributes and types, their aliases, ops."""
