"""One folder that runs the GPU tests and the timings on a machine with no network."""
