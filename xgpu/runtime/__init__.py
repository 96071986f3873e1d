"""Runs host functions and kernels, on the simulator or on an NVIDIA GPU."""

from .program import Kernel, Program

__all__ = ["Kernel", "Program"]
