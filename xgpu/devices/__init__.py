"""The devices that run programs. Each is one module that implements `base.Device`."""

from .base import Device
from .cuda import Cuda
from .hip import Hip
from .sim import SimulatedGpu

DEVICES: list[type[Device]] = [Cuda, Hip, SimulatedGpu]
"""The kinds of device, in the order in which "auto" tries them."""
