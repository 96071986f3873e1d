"""What becomes of kernels: reports on one compile, sweeps over many, and bisection."""
