"""`#nvvm.target`, which says how a `gpu.module` is compiled."""

from collections.abc import Mapping
from typing import ClassVar

from xdsl.dialects.builtin import ArrayAttr, BoolAttr, DictionaryAttr, IntAttr, NoneAttr, StringAttr
from xdsl.ir import Attribute, Operation
from xdsl.printer import Printer

from xgpu.dialects.utils import StructAttr, require
from xgpu.support.errors import Error
from xgpu.xdsl_ext.deferred import attr_definition

from .base import TRUE, NVVMOp
from .requirements import RequiresSM, split_chip


@attr_definition
class TargetAttr(StructAttr):
    """`#nvvm.target`. Build one with `TargetAttr.of(chip=StringAttr("sm_90"))`."""

    name = "nvvm.target"

    O: IntAttr  # noqa: E741
    triple: StringAttr
    chip: StringAttr
    features: StringAttr
    flags: DictionaryAttr | NoneAttr
    link: ArrayAttr[Attribute] | NoneAttr
    verifyTarget: BoolAttr

    DEFAULTS: ClassVar[Mapping[str, Attribute]] = {
        "O": IntAttr(2),
        "triple": StringAttr("nvptx64-nvidia-cuda"),
        "chip": StringAttr("sm_50"),
        "features": StringAttr(""),
        "verifyTarget": TRUE,
    }

    def verify(self) -> None:
        require(0 <= self.O.data <= 3, f"the optimisation level is 0 to 3, not {self.O.data}")
        require(self.triple.data, "the target's triple is empty")
        require(self.chip.data, "the target's chip is empty")
        require(
            isinstance(self.link, NoneAttr)
            or all(isinstance(file, StringAttr) for file in self.link),
            "'link' must be a list of strings",
        )

    def verify_target(self, module: Operation) -> None:
        """Raise an `Error` at the first op in `module` that MLIR knows the chip to lack."""
        if not self.verifyTarget:
            return
        chip = self.chip.data
        version, _ = split_chip(chip) or (0, "")
        require(version >= 20, f"has the target '{chip}', which is not sm_20 or later")
        for op in module.walk():
            trait = op.get_trait(RequiresSM) if isinstance(op, NVVMOp) else None
            if trait is not None and trait.verified and (needed := trait.missing_on(chip)):
                raise Error.at(
                    op, f"'{op.name}' op is not supported on {chip}", hint=f"it needs {needed}"
                )

    def print_parameters(self, printer: Printer) -> None:
        if self != self.of():
            super().print_parameters(printer)
