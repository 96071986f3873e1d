"""Lets floating-point results change for speed, where the user asks."""

from dataclasses import dataclass
from typing import ClassVar

from xdsl.dialects.utils import FastMathFlag
from xdsl.ir import Operation

from xgpu.dialects.core import arith
from xgpu.transforms.base import DevicePass

from .base import device_modules


@dataclass(frozen=True)
class SetFastMathPass(DevicePass):
    """Adds fastmath flags to the arith and math ops of device code."""

    name: ClassVar[str] = "gpu-set-fastmath"

    flags: tuple[FastMathFlag, ...] = (
        FastMathFlag.REASSOC,
        FastMathFlag.NO_SIGNED_ZEROS,
        FastMathFlag.ALLOW_RECIP,
        FastMathFlag.ALLOW_CONTRACT,
        FastMathFlag.APPROX_FUNC,
    )
    """The flags to add. The default omits `nnan` and `ninf`, as maxima and masks use infinities."""

    def run(self, root: Operation) -> None:
        for op in (op for module in device_modules(root) for op in module.walk()):
            if isinstance(given := op.properties.get("fastmath"), arith.FastMathFlagsAttr):
                op.properties["fastmath"] = arith.FastMathFlagsAttr([*given.data, *self.flags])
