"""All the probes."""

from hardware import asynchronous_probes, matrix_probes, number_probes, thread_probes  # noqa: F401
from hardware.probe import PROBES


def run_on_gpu(name, chip):
    return PROBES[name]().run(chip, "cuda")
