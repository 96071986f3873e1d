"""Every subclass, patch and private name of xDSL that is not an op, an attribute or a pass."""
