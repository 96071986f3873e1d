"""Ops that translate to one call of an LLVM intrinsic."""

from collections.abc import Sequence
from typing import ClassVar, NamedTuple, cast

from xdsl.ir import Attribute, SSAValue, TypedAttribute

from .operation import DialectOp

__all__ = ["IntrinsicCall", "IntrinsicOp"]

_PREFIXES = {"llvm.intr.": "llvm.", "nvvm.": "llvm.nvvm.", "rocdl.": "llvm.amdgcn."}


class IntrinsicCall(NamedTuple):
    name: str
    """The intrinsic's name, without the suffixes of overloaded types."""
    arguments: Sequence[SSAValue | Attribute]
    """The arguments of the call. An attribute is passed as a constant."""
    overloads: Sequence[Attribute] = ()
    """The types that are mangled into the name."""


class IntrinsicOp(DialectOp):
    """An op that says which intrinsic it calls, so the LLVM IR printer needs no rule for it."""

    INTRINSIC: ClassVar[str | None] = None
    """The intrinsic's name, where it is not named like the op."""
    IMMEDIATES: ClassVar[tuple[str, ...]] = ()
    """The properties that follow the operands as constant arguments."""
    ARGUMENTS: ClassVar[tuple[str, ...]] = ()
    """Operands and properties in the intrinsic's order, where the two kinds alternate."""
    OVERLOADS: ClassVar[tuple[str, ...]] = ()
    """The results, operands and properties whose types the intrinsic is overloaded on."""

    def intrinsic_name(self) -> str:
        if self.INTRINSIC is not None:
            return self.INTRINSIC
        prefix = next(prefix for prefix in _PREFIXES if self.name.startswith(prefix))
        return _PREFIXES[prefix] + self.name.removeprefix(prefix)

    def intrinsic_call(self) -> IntrinsicCall:
        immediates = [cast(Attribute, getattr(self, field)) for field in self.IMMEDIATES]
        ordered = [cast(SSAValue | Attribute, getattr(self, field)) for field in self.ARGUMENTS]
        overloaded = [cast(SSAValue | TypedAttribute, getattr(self, f)) for f in self.OVERLOADS]
        return IntrinsicCall(
            self.intrinsic_name(),
            ordered or [*self.operands, *immediates],
            [each.type if isinstance(each, SSAValue) else each.get_type() for each in overloaded],
        )
