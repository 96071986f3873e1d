"""Stack allocation, address arithmetic, loads and stores."""

from collections.abc import Sequence, Set
from functools import lru_cache
from typing import Self

from xdsl.dialects.builtin import I32, I64, DenseArrayBase, IntegerAttr, UnitAttr, i32
from xdsl.interfaces import HasFolderInterface
from xdsl.ir import Attribute, Operation, SSAValue, TypeAttribute
from xdsl.irdl import operand_def, opt_prop_def, prop_def, result_def, traits_def, var_operand_def
from xdsl.parser import Parser, UnresolvedOperand
from xdsl.printer import Printer
from xdsl.traits import EffectInstance, MemoryEffect, MemoryEffectKind, Pure
from xdsl.utils.exceptions import VerifyException

from xgpu.dialects.utils import CodeOf, DialectOp, as_vector, optional_i64, optional_string, unit_if
from xgpu.dialects.utils.constants import integer_attr
from xgpu.ir import Allocates, OnStack, Orders, ViewOf

from .atomics import OrderedAccessOp, is_atomic_type
from .attributes import DereferenceableAttr
from .constraints import INTEGER, INTEGER_LIKE, LOADABLE, POINTER_LIKE
from .enums import AtomicOrdering, GEPNoWrap
from .syntax import Properties, Value, parse_attributes, print_attributes, print_keywords, type_of
from .types import ArrayType, PointerType, StructType, TargetExtType


class AllocaOp(DialectOp, op="llvm.alloca"):
    """Room for `arraySize` values of `elem_type`, until the function returns."""

    arraySize = operand_def(INTEGER)
    alignment = opt_prop_def(IntegerAttr[I64])
    elem_type = prop_def(TypeAttribute)
    inalloca = opt_prop_def(UnitAttr)
    res = result_def(PointerType)

    traits = traits_def(Allocates("res"), OnStack())

    def __init__(
        self,
        count: Value,
        element_type: Attribute,
        *,
        address_space: int = 0,
        alignment: int | None = None,
    ) -> None:
        super().__init__(
            operands=[count],
            result_types=[PointerType(address_space)],
            properties={"elem_type": element_type, "alignment": optional_i64(alignment or None)},
        )

    def verify_(self) -> None:
        if isinstance(self.elem_type, TargetExtType) and not self.elem_type.supports_memory_ops:
            raise VerifyException(f"cannot allocate {self.elem_type}")

    @classmethod
    def parse(cls, parser: Parser) -> Self:
        properties: Properties = {"inalloca": unit_if(parser.parse_optional_keyword("inalloca"))}
        count = parser.parse_unresolved_operand()
        parser.parse_keyword("x")
        properties["elem_type"] = parser.parse_type()
        attributes = parse_attributes(parser, cls, properties)
        if properties.get("alignment") == optional_i64(0):
            del properties["alignment"]
        parser.parse_punctuation(":")
        start, type = parser.pos, parser.parse_function_type()
        if len(type.inputs) != 1 or len(type.outputs) != 1:
            parser.raise_error("expected a function type with one argument and one result", start)
        return cls.build(
            operands=parser.resolve_operands([count], type.inputs.data, start),
            result_types=type.outputs.data,
            properties=properties,
            attributes=attributes,
        )

    def print(self, printer: Printer) -> None:
        print_keywords(printer, None if self.inalloca is None else "inalloca")
        printer.print_string(" ")
        printer.print_ssa_value(self.arraySize)
        printer.print_string(" x ")
        printer.print_attribute(self.elem_type)
        print_attributes(printer, self, ["inalloca", "elem_type"])
        printer.print_string(" : ")
        printer.print_function_type(self.operand_types, self.result_types)


_DYNAMIC = -(2**31)
"""The entry of `rawConstantIndices` that stands for the next operand."""
_NO_WRAP_KEYWORDS = {
    "inbounds": GEPNoWrap.INBOUNDS,
    "inbounds_flag": GEPNoWrap.INBOUNDS_FLAG,
    "nusw": GEPNoWrap.NUSW,
    "nuw": GEPNoWrap.NUW,
    "none": GEPNoWrap.NONE,
}


@lru_cache(maxsize=64)
def _raw_indices(*indices: int) -> Attribute:
    return DenseArrayBase.from_list(i32, indices)


class GEPOp(DialectOp, HasFolderInterface, op="llvm.getelementptr"):
    """The address of a part of the `elem_type`s that `base` points to."""

    base = operand_def(POINTER_LIKE)
    dynamicIndices = var_operand_def(INTEGER_LIKE)
    raw_constant_indices = prop_def(DenseArrayBase[I32], prop_name="rawConstantIndices")
    elem_type = prop_def(TypeAttribute)
    no_wrap_flags = prop_def(IntegerAttr[I32], IntegerAttr(0, i32), prop_name="noWrapFlags")
    res = result_def(POINTER_LIKE)

    traits = traits_def(Pure(), ViewOf("base"))

    def __init__(
        self,
        base: Value,
        element_type: Attribute,
        indices: Sequence[Value | int],
        *,
        no_wrap: GEPNoWrap = GEPNoWrap.NONE,
        result_type: Attribute | None = None,
    ) -> None:
        """The result has the type of `base`, unless another is given."""
        raw = [index if isinstance(index, int) else _DYNAMIC for index in indices]
        self.init_flat(
            [base, *(index for index in indices if not isinstance(index, int))],
            [type_of(base) if result_type is None else result_type],
            {
                "rawConstantIndices": _raw_indices(*raw),
                "elem_type": element_type,
                "noWrapFlags": integer_attr(no_wrap.value, i32),
            },
        )

    def respell_stock_attributes(self) -> None:
        if self.attributes.pop("inbounds", None) is not None:
            self.no_wrap_flags = IntegerAttr((self.no_wrap | GEPNoWrap.INBOUNDS).value, i32)

    @property
    def indices(self) -> list[SSAValue | int]:
        dynamic = iter(self.dynamicIndices)
        return [
            next(dynamic) if i == _DYNAMIC else i for i in self.raw_constant_indices.get_values()
        ]

    @property
    def no_wrap(self) -> GEPNoWrap:
        return GEPNoWrap(self.no_wrap_flags.value.data & 7)

    def fold(self) -> Sequence[SSAValue] | None:
        return (self.base,) if self.indices == [0] and self.base.type == self.res.type else None

    def verify_(self) -> None:
        expected = self.raw_constant_indices.get_values().count(_DYNAMIC)
        if len(self.dynamicIndices) != expected:
            raise VerifyException(f"needs {expected} dynamic indices, as 'rawConstantIndices' says")
        if self.no_wrap & GEPNoWrap.INBOUNDS == GEPNoWrap.INBOUNDS_FLAG:
            raise VerifyException("cannot have 'inbounds_flag' alone; use 'inbounds'")
        type: Attribute = self.elem_type
        for number, index in enumerate(self.indices[1:], start=1):
            if isinstance(type, ArrayType):
                type = type.element_type
            elif (vector := as_vector(type)) is not None:
                type = vector.element_type
            elif not isinstance(type, StructType):
                raise VerifyException(f"index #{number} goes into {type}, which has no parts")
            elif not isinstance(index, int):
                raise VerifyException(f"index #{number} goes into a struct, so it must be constant")
            elif not 0 <= index < len(type.fields):
                raise VerifyException(f"index #{number} is out of bounds for {type}")
            else:
                type = type.fields[index]

    @classmethod
    def parse(cls, parser: Parser) -> Self:
        def parse_index() -> UnresolvedOperand | int:
            if (operand := parser.parse_optional_unresolved_operand()) is not None:
                return operand
            start, index = parser.pos, parser.parse_integer(allow_boolean=False)
            if not _DYNAMIC < index < -_DYNAMIC:
                parser.raise_error("a constant index must fit in 32 bits", start)
            return index

        no_wrap = GEPNoWrap.NONE
        while (keyword := parser.parse_optional_keyword_in(_NO_WRAP_KEYWORDS)) is not None:
            no_wrap |= _NO_WRAP_KEYWORDS[keyword]
            if not parser.parse_optional_punctuation("|"):
                break
        names = [parser.parse_unresolved_operand()]
        indices = parser.parse_comma_separated_list(parser.Delimiter.SQUARE, parse_index)
        names += [index for index in indices if not isinstance(index, int)]
        attributes = parser.parse_optional_attr_dict()
        parser.parse_punctuation(":")
        start, type = parser.pos, parser.parse_function_type()
        if len(type.outputs) != 1:
            parser.raise_error("expected a function type with one result", start)
        values = iter(parser.resolve_operands(names, type.inputs.data, start))
        parser.parse_punctuation(",")
        op = cls(
            next(values),
            parser.parse_type(),
            [index if isinstance(index, int) else next(values) for index in indices],
            no_wrap=no_wrap,
            result_type=type.outputs.data[0],
        )
        return op.with_attributes(attributes)

    def print(self, printer: Printer) -> None:
        keywords: list[str] = []
        left = self.no_wrap
        for keyword, flag in _NO_WRAP_KEYWORDS.items():
            if flag and flag in left:
                keywords.append(keyword)
                left ^= flag
        print_keywords(printer, "|".join(keywords))
        printer.print_string(" ")
        printer.print_ssa_value(self.base)
        with printer.in_square_brackets():
            printer.print_list(
                self.indices,
                lambda i: (
                    printer.print_int(i) if isinstance(i, int) else printer.print_ssa_value(i)
                ),
            )
        printer.print_op_attributes(self.attributes)
        printer.print_string(" : ")
        printer.print_function_type(self.operand_types, self.result_types)
        printer.print_string(", ")
        printer.print_attribute(self.elem_type)


class _AccessEffect(MemoryEffect):
    @classmethod
    def get_effects(cls, op: Operation) -> Set[EffectInstance]:
        """
        The effects of an access. A volatile or ordered one must keep its place among all others.
        """
        assert isinstance(op, _AccessOp)
        unordered = (AtomicOrdering.NOT_ATOMIC, AtomicOrdering.UNORDERED)
        kind = MemoryEffectKind.READ if op.results else MemoryEffectKind.WRITE
        access = {EffectInstance(kind, op.operands[-1])}
        if op.volatile_ is not None or AtomicOrdering.of(op.ordering) not in unordered:
            return {*access, *Orders.get_effects(op)}
        return access


class _AccessOp(OrderedAccessOp):
    nontemporal = opt_prop_def(UnitAttr)
    invariant_group = opt_prop_def(UnitAttr, prop_name="invariantGroup")
    ordering = prop_def(CodeOf(AtomicOrdering), AtomicOrdering.NOT_ATOMIC.attr())

    traits = traits_def(_AccessEffect())

    @staticmethod
    def _options(
        alignment: int | None,
        volatile: bool,
        nontemporal: bool,
        ordering: AtomicOrdering,
        syncscope: str | None,
    ) -> Properties:
        return {
            "alignment": optional_i64(alignment or None),
            "volatile_": unit_if(volatile),
            "nontemporal": unit_if(nontemporal),
            "ordering": ordering.attr(),
            "syncscope": optional_string(syncscope),
        }

    def _verify_ordering(self, type: Attribute, unsupported: AtomicOrdering) -> None:
        ordering = AtomicOrdering.of(self.ordering)
        if ordering is AtomicOrdering.NOT_ATOMIC:
            if self.syncscope is not None:
                raise VerifyException("has a syncscope, but is not atomic")
        elif not is_atomic_type(type):
            raise VerifyException(f"cannot access {type} atomically")
        elif ordering in (unsupported, AtomicOrdering.ACQ_REL):
            raise VerifyException(f"cannot have the ordering '{ordering}'")
        elif self.alignment is None:
            raise VerifyException("is atomic, so it needs an alignment")


_ATOMIC = "(`atomic` (`syncscope` `(` $syncscope^ `)`)? $ordering^)?"


class LoadOp(_AccessOp, op="llvm.load"):
    """Reads a value from memory."""

    addr = operand_def(PointerType)
    invariant = opt_prop_def(UnitAttr)
    dereferenceable = opt_prop_def(DereferenceableAttr)
    res = result_def(LOADABLE)

    assembly_format = (
        f"(`volatile` $volatile_^)? $addr {_ATOMIC} (`invariant` $invariant^)? "
        "(`invariant_group` $invariantGroup^)? (`dereferenceable` `` $dereferenceable^)? "
        "attr-dict `:` type($addr) `->` type($res)"
    )

    def __init__(
        self,
        address: Value,
        type: Attribute,
        *,
        alignment: int | None = None,
        volatile: bool = False,
        nontemporal: bool = False,
        invariant: bool = False,
        ordering: AtomicOrdering = AtomicOrdering.NOT_ATOMIC,
        syncscope: str | None = None,
    ) -> None:
        properties = self._options(alignment, volatile, nontemporal, ordering, syncscope)
        properties["invariant"] = unit_if(invariant)
        self.init_flat([address], [type], properties)

    def verify_(self) -> None:
        self._verify_ordering(self.res.type, AtomicOrdering.RELEASE)
        if self.dereferenceable is not None and not isinstance(self.res.type, PointerType):
            raise VerifyException("is 'dereferenceable', so it must return a pointer")


class StoreOp(_AccessOp, op="llvm.store"):
    """Writes a value to memory."""

    value = operand_def(LOADABLE)
    addr = operand_def(PointerType)

    assembly_format = (
        f"(`volatile` $volatile_^)? $value `,` $addr {_ATOMIC} "
        "(`invariant_group` $invariantGroup^)? attr-dict `:` type($value) `,` type($addr)"
    )

    def __init__(
        self,
        value: Value,
        address: Value,
        *,
        alignment: int | None = None,
        volatile: bool = False,
        nontemporal: bool = False,
        ordering: AtomicOrdering = AtomicOrdering.NOT_ATOMIC,
        syncscope: str | None = None,
    ) -> None:
        properties = self._options(alignment, volatile, nontemporal, ordering, syncscope)
        self.init_flat([value, address], [], properties)

    def verify_(self) -> None:
        self._verify_ordering(self.value.type, AtomicOrdering.ACQUIRE)
