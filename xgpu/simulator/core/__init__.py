"""The native code that all images share. It is compiled once in each process that launches."""
