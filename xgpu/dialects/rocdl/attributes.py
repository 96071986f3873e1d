"""The target attribute, and the checks on `rocdl.*` attributes of other ops."""

from collections.abc import Mapping
from typing import ClassVar

from xdsl.dialects.builtin import ArrayAttr, DictionaryAttr, IntAttr, NoneAttr, StringAttr, UnitAttr
from xdsl.ir import Attribute, Operation
from xdsl.printer import Printer
from xdsl.utils.exceptions import VerifyException

from xgpu.dialects.utils import AttributeVerifier, StructAttr
from xgpu.xdsl_ext.deferred import attr_definition

from .launch_attributes import KERNEL, LAUNCH_ATTRIBUTES, LaunchAttributes


@attr_definition
class TargetAttr(StructAttr):
    """`#rocdl.target<chip = "gfx942">`: how to compile a `gpu.module` for AMD."""

    name = "rocdl.target"

    O: IntAttr  # noqa: E741
    triple: StringAttr
    chip: StringAttr
    features: StringAttr
    abi: StringAttr
    flags: DictionaryAttr | NoneAttr
    link: ArrayAttr[StringAttr] | NoneAttr

    DEFAULTS: ClassVar[Mapping[str, Attribute]] = {
        "O": IntAttr(2),
        "triple": StringAttr("amdgcn-amd-amdhsa"),
        "chip": StringAttr("gfx900"),
        "features": StringAttr(""),
        "abi": StringAttr("600"),
    }

    def verify(self) -> None:
        if not 0 <= self.O.data <= 3:
            raise VerifyException(f"the optimization level must be 0 to 3, not {self.O.data}")
        if not self.triple.data or not self.chip.data:
            raise VerifyException("the triple and the chip cannot be empty")
        if self.abi.data not in ("400", "500", "600"):
            raise VerifyException(f'the ABI version must be "400", "500" or "600", not {self.abi}')

    def print_parameters(self, printer: Printer) -> None:
        if self != self.of():
            super().print_parameters(printer)


class ROCDLAttributeVerifier(AttributeVerifier):
    def verify_op_attribute(self, op: Operation, name: str, value: Attribute) -> None:
        if name == KERNEL and op.name != "llvm.func":
            raise VerifyException(f"cannot have '{name}', which belongs on an 'llvm.func'")
        if name == KERNEL and not isinstance(value, UnitAttr):
            raise VerifyException(f"needs no value for '{name}', but has {value}")
        if name in LAUNCH_ATTRIBUTES and op.name not in ("llvm.func", "gpu.func", "func.func"):
            raise VerifyException(f"cannot have '{name}', which belongs on a function")
        if name == KERNEL or name in LAUNCH_ATTRIBUTES:
            LaunchAttributes.of(op)
