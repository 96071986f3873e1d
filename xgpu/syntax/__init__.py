"""Reading, checking and printing MLIR's textual form."""
