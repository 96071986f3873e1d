"""Ops that read and write the elements of buffers."""

from collections.abc import Sequence
from typing import Self

from xdsl.dialects import memref as stock
from xdsl.dialects.builtin import (
    I64,
    AnyFloat,
    AnyFloatConstr,
    BoolAttr,
    IndexType,
    IntegerAttr,
    MemRefType,
    SignlessIntegerConstraint,
)
from xdsl.ir import Region, SSAValue
from xdsl.irdl import (
    AnyAttr,
    VarConstraint,
    operand_def,
    opt_prop_def,
    prop_def,
    region_def,
    result_def,
    traits_def,
    var_operand_def,
)
from xdsl.parser import Parser
from xdsl.printer import Printer
from xdsl.traits import (
    HasParent,
    IsTerminator,
    Pure,
    get_effects,
)
from xdsl.utils.exceptions import VerifyException

from xgpu.dialects.core.prefetch import PrefetchHintOp
from xgpu.dialects.core.replacing import CoreOp
from xgpu.dialects.utils import CodedEnum, CodeOf, optional_i64, print_types, require
from xgpu.ir import IndexedAccess, Reads, Writes

from .base import (
    ANY_MEMREF,
    any_type,
    parse_indices,
    parse_memref_type,
    print_attr_dict,
    print_indexed,
    ranked_type,
    verify_alignment,
    verify_indices,
)
from .layout import have_compatible_shapes

__all__ = [
    "AtomicRMWKind",
    "AtomicRMWOp",
    "AtomicYieldOp",
    "CopyOp",
    "GenericAtomicRMWOp",
    "LoadOp",
    "PrefetchOp",
    "StoreOp",
]

_ELEMENT = VarConstraint("T", AnyAttr())
_NUMBER = VarConstraint("T", AnyFloatConstr | SignlessIntegerConstraint)


class LoadOp(CoreOp, stock.LoadOp):
    """Reads one element, which must exist."""

    indices = var_operand_def(IndexType)
    nontemporal = opt_prop_def(BoolAttr)
    alignment = opt_prop_def(IntegerAttr[I64])
    result = result_def(_ELEMENT)

    traits = traits_def(Reads("memref"), IndexedAccess())

    def __init__(
        self, memref: SSAValue, indices: Sequence[SSAValue], *, alignment: int | None = None
    ) -> None:
        super().__init__(
            operands=[memref, indices],
            result_types=[ranked_type(memref).element_type],
            properties={"alignment": optional_i64(alignment)},
        )

    def verify_(self) -> None:
        verify_indices(self.memref, self.indices)
        verify_alignment(self.alignment)


class StoreOp(CoreOp, stock.StoreOp):
    """Writes one element, which must exist."""

    indices = var_operand_def(IndexType)
    nontemporal = opt_prop_def(BoolAttr)
    alignment = opt_prop_def(IntegerAttr[I64])

    traits = traits_def(Writes("memref"), IndexedAccess())

    def __init__(
        self,
        value: SSAValue,
        memref: SSAValue,
        indices: Sequence[SSAValue],
        *,
        alignment: int | None = None,
    ) -> None:
        super().__init__(
            operands=[value, memref, indices], properties={"alignment": optional_i64(alignment)}
        )

    def verify_(self) -> None:
        verify_indices(self.memref, self.indices)
        verify_alignment(self.alignment)


class CopyOp(CoreOp, stock.CopyOp):
    """Copies every element between buffers of one shape, whatever their layouts."""

    source = operand_def(ANY_MEMREF)
    target = operand_def(ANY_MEMREF)

    traits = traits_def(Reads("source"), Writes("target"))
    assembly_format = "$source `,` $target attr-dict `:` type($source) `to` type($target)"

    def verify_(self) -> None:
        source, target = any_type(self.source), any_type(self.target)
        require(source.element_type == target.element_type, "cannot change the element type")
        require(have_compatible_shapes(source, target), "needs buffers of the same shape")


class AtomicRMWKind(CodedEnum):
    ADDF = "addf", 0
    ADDI = "addi", 1
    ANDI = "andi", 2
    ASSIGN = "assign", 3
    MAXIMUMF = "maximumf", 4
    MAXNUMF = "maxnumf", 5
    MAXS = "maxs", 6
    MAXU = "maxu", 7
    MINIMUMF = "minimumf", 8
    MINNUMF = "minnumf", 9
    MINS = "mins", 10
    MINU = "minu", 11
    MULF = "mulf", 12
    MULI = "muli", 13
    ORI = "ori", 14
    XORI = "xori", 15


class AtomicRMWOp(CoreOp, stock.AtomicRMWOp):
    """Combines an element with a value in one step, and gives what the element was."""

    kind = prop_def(CodeOf(AtomicRMWKind))

    traits = traits_def(Reads("memref"), Writes("memref"), IndexedAccess())
    assembly_format = (
        "$kind $value `,` $memref `[` $indices `]` attr-dict"
        " `:` `(` type($value) `,` type($memref) `)` `->` type($result)"
    )

    def __init__(
        self, kind: AtomicRMWKind, value: SSAValue, memref: SSAValue, indices: Sequence[SSAValue]
    ) -> None:
        super().__init__(
            operands=[value, memref, indices],
            result_types=[value.type],
            properties={"kind": kind.attr()},
        )

    def verify_(self) -> None:
        verify_indices(self.memref, self.indices)
        kind = AtomicRMWKind.of(self.kind)
        is_float = isinstance(self.value.type, AnyFloat)
        if kind is not AtomicRMWKind.ASSIGN and kind.endswith("f") != is_float:
            raise VerifyException(f"of kind '{kind}' does not work on {self.value.type}")


class GenericAtomicRMWOp(CoreOp, op="memref.generic_atomic_rmw"):
    """Replaces an element in one step with what the region makes of it. The region may rerun."""

    memref = operand_def(MemRefType.constr(_NUMBER))
    indices = var_operand_def(IndexType)
    result = result_def(_NUMBER)
    atomic_body = region_def("single_block")

    traits = traits_def(Reads("memref"), Writes("memref"))

    def __init__(self, memref: SSAValue, indices: Sequence[SSAValue], body: Region) -> None:
        element = ranked_type(memref).element_type
        super().__init__(operands=[memref, indices], result_types=[element], regions=[body])

    def verify_(self) -> None:
        verify_indices(self.memref, self.indices)
        body = self.atomic_body.block
        require(body.arg_types == self.result_types, "needs the element as its region's argument")
        require(isinstance(body.last_op, AtomicYieldOp), "must end with memref.atomic_yield")
        for op in body.ops:
            require(get_effects(op) == set(), f"cannot hold '{op.name}', which has side effects")

    @classmethod
    def parse(cls, parser: Parser) -> Self:
        name, indices = parser.parse_unresolved_operand(), parse_indices(parser)
        memref = parser.resolve_operand(name, parse_memref_type(parser))
        op = cls(memref, indices, parser.parse_region())
        return op.with_attributes(parser.parse_optional_attr_dict())

    def print(self, printer: Printer) -> None:
        print_indexed(printer, self.memref, self.indices)
        print_types(printer, self.memref)
        printer.print_string(" ")
        printer.print_region(self.atomic_body)
        print_attr_dict(printer, self)


class AtomicYieldOp(CoreOp, op="memref.atomic_yield"):
    """The new value of the element of a `memref.generic_atomic_rmw`."""

    result = operand_def()

    traits = traits_def(Pure(), IsTerminator(), HasParent(GenericAtomicRMWOp))
    assembly_format = "$result attr-dict `:` type($result)"

    def __init__(self, value: SSAValue) -> None:
        super().__init__(operands=[value])

    def verify_(self) -> None:
        if (parent := self.parent_op()) is not None:
            require(self.operand_types == parent.result_types, "must yield the element's type")


class PrefetchOp(PrefetchHintOp, op="memref.prefetch"):
    """A hint that an element will soon be used."""

    memref = operand_def(MemRefType)
    indices = var_operand_def(IndexType)

    def __init__(
        self,
        memref: SSAValue,
        indices: Sequence[SSAValue],
        is_write: bool,
        locality: int,
        is_data_cache: bool,
    ) -> None:
        properties = self._hints(is_write, locality, is_data_cache)
        super().__init__(operands=[memref, indices], properties=properties)

    def verify_(self) -> None:
        verify_indices(self.memref, self.indices)
        self._verify_hints()

    @classmethod
    def parse(cls, parser: Parser) -> Self:
        name, indices = parser.parse_unresolved_operand(), parse_indices(parser)
        hints = cls._parse_hints(parser)
        attributes = parser.parse_optional_attr_dict()
        memref = parser.resolve_operand(name, parse_memref_type(parser))
        return cls(memref, indices, *hints).with_attributes(attributes)

    def print(self, printer: Printer) -> None:
        print_indexed(printer, self.memref, self.indices)
        self._print_hints(printer)
        printer.print_op_attributes(self.attributes)
        print_types(printer, self.memref)
