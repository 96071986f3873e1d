"""Compares xgpu with MLIR 22 and nvcc: `python -m benchmarks --help`."""
