"""The parser, in layers: tokens, literals, attributes and types, ops."""
