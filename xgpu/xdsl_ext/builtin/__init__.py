"""What xDSL's builtin dialect lacks or gets wrong, which the parser and the printer need."""
