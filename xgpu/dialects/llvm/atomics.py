"""Atomic updates and fences."""

from typing import ClassVar

from xdsl.dialects.builtin import (
    I64,
    AnyFloat,
    IntegerAttr,
    IntegerType,
    StringAttr,
    UnitAttr,
    i1,
    i8,
    i16,
    i32,
    i64,
)
from xdsl.ir import Attribute
from xdsl.irdl import (
    IRDLOperation,
    VarConstraint,
    operand_def,
    opt_prop_def,
    prop_def,
    result_def,
    traits_def,
)
from xdsl.irdl.declarative_assembly_format import (
    CustomDirective,
    ParsingState,
    PrintingState,
    TypeDirective,
    irdl_custom_directive,
)
from xdsl.parser import Parser
from xdsl.printer import Printer
from xdsl.utils.exceptions import VerifyException

from xgpu.dialects.utils import (
    CodeOf,
    DialectOp,
    is_scalable,
    optional_i64,
    optional_string,
    unit_if,
)
from xgpu.ir import Orders, Reads, Writes

from .aliasing import MemoryAccessOp
from .constraints import ANY_TYPE, FLOAT_LIKE
from .enums import AtomicBinOp, AtomicOrdering
from .syntax import Value, type_of
from .types import PointerType, PPCFP128Type, StructType, is_float, is_integer

_SYNCSCOPE = "(`syncscope` `(` $syncscope^ `)`)?"
_UNORDERED = (AtomicOrdering.NOT_ATOMIC, AtomicOrdering.UNORDERED)


def is_atomic_type(type: Attribute) -> bool:
    """
    Whether atomics take this type: a pointer, or a number whose size in bytes is a power of two.
    """
    if (is_integer(type) or is_float(type)) and isinstance(type, IntegerType | AnyFloat):
        return type.bitwidth >= 8 and type.bitwidth.bit_count() == 1
    return isinstance(type, PointerType | PPCFP128Type)


class OrderedAccessOp(MemoryAccessOp):
    """A memory access that can be volatile or atomic."""

    syncscope = opt_prop_def(StringAttr)
    alignment = opt_prop_def(IntegerAttr[I64])
    volatile_ = opt_prop_def(UnitAttr)


class AtomicRMWOp(OrderedAccessOp, op="llvm.atomicrmw"):
    """Combines `val` with what `ptr` points to, and returns the old value."""

    T: ClassVar = VarConstraint("T", ANY_TYPE)

    ptr = operand_def(PointerType)
    val = operand_def(T)
    bin_op = prop_def(CodeOf(AtomicBinOp))
    ordering = prop_def(CodeOf(AtomicOrdering))
    res = result_def(T)
    traits = traits_def(Reads("ptr"), Writes("ptr"), Orders())

    assembly_format = (
        f"(`volatile` $volatile_^)? $bin_op $ptr `,` $val {_SYNCSCOPE} $ordering "
        "attr-dict `:` type($ptr) `,` type($val)"
    )

    def __init__(
        self,
        address: Value,
        value: Value,
        kind: AtomicBinOp,
        ordering: AtomicOrdering,
        *,
        syncscope: str | None = None,
        alignment: int | None = None,
        volatile: bool = False,
    ) -> None:
        super().__init__(
            operands=[address, value],
            result_types=[type_of(value)],
            properties={
                "bin_op": kind.attr(),
                "ordering": ordering.attr(),
                "syncscope": optional_string(syncscope),
                "alignment": optional_i64(alignment or None),
                "volatile_": unit_if(volatile),
            },
        )

    def verify_(self) -> None:
        kind, type = AtomicBinOp.of(self.bin_op), self.val.type
        if kind.startswith("f"):
            is_valid = FLOAT_LIKE.holds(type) and not is_scalable(type)
            expected = "a float or a fixed vector of floats"
        elif kind is AtomicBinOp.XCHG:
            is_valid, expected = is_atomic_type(type), "a pointer or a number of 2^n bytes"
        else:
            is_valid = type in (i8, i16, i32, i64)
            expected = "i8, i16, i32 or i64"
        if not is_valid:
            raise VerifyException(f"'{kind}' needs {expected}, not {type}")
        if AtomicOrdering.of(self.ordering) in _UNORDERED:
            raise VerifyException("needs an ordering of at least 'monotonic'")


@irdl_custom_directive
class WithSuccessFlag(CustomDirective):
    """A directive without text, which infers `result` as a struct of `value` and an `i1`."""

    result: TypeDirective

    def parse(self, parser: Parser, state: ParsingState) -> None:
        self.result.set(state, [StructType([*(state.operand_types[-1] or ()), i1])])

    def print(self, printer: Printer, state: PrintingState, op: IRDLOperation) -> None:
        pass


class AtomicCmpXchgOp(OrderedAccessOp, op="llvm.cmpxchg"):
    """Stores `val` if `ptr` points to `cmp`. Returns the old value, and whether it did."""

    T: ClassVar = VarConstraint("T", ANY_TYPE)

    ptr = operand_def(PointerType)
    cmp = operand_def(T)
    val = operand_def(T)
    success_ordering = prop_def(CodeOf(AtomicOrdering))
    failure_ordering = prop_def(CodeOf(AtomicOrdering))
    weak = opt_prop_def(UnitAttr)
    res = result_def(StructType)
    traits = traits_def(Reads("ptr"), Writes("ptr"), Orders())

    custom_directives = (WithSuccessFlag,)
    assembly_format = (
        f"(`weak` $weak^)? (`volatile` $volatile_^)? $ptr `,` $cmp `,` $val {_SYNCSCOPE} "
        "$success_ordering $failure_ordering attr-dict `:` type($ptr) `,` type($val) "
        "custom<WithSuccessFlag>(type($res))"
    )

    def __init__(
        self,
        address: Value,
        expected: Value,
        value: Value,
        success: AtomicOrdering,
        failure: AtomicOrdering,
        *,
        syncscope: str | None = None,
        alignment: int | None = None,
        weak: bool = False,
        volatile: bool = False,
    ) -> None:
        super().__init__(
            operands=[address, expected, value],
            result_types=[StructType([type_of(value), i1])],
            properties={
                "success_ordering": success.attr(),
                "failure_ordering": failure.attr(),
                "syncscope": optional_string(syncscope),
                "alignment": optional_i64(alignment or None),
                "weak": unit_if(weak),
                "volatile_": unit_if(volatile),
            },
        )

    def verify_(self) -> None:
        type = self.val.type
        if is_float(type) or not is_atomic_type(type):
            raise VerifyException(f"needs a pointer or an integer of 2^n bytes, not {type}")
        if self.res.type != (expected := StructType([type, i1])):
            raise VerifyException(f"must return {expected}, not {self.res.type}")
        failure = AtomicOrdering.of(self.failure_ordering)
        if AtomicOrdering.of(self.success_ordering) in _UNORDERED or failure in _UNORDERED:
            raise VerifyException("needs orderings of at least 'monotonic'")
        if failure in (AtomicOrdering.RELEASE, AtomicOrdering.ACQ_REL):
            raise VerifyException(f"stores nothing on failure, so that cannot be '{failure}'")


class FenceOp(DialectOp, op="llvm.fence"):
    """Orders this thread's memory accesses, as the threads of `syncscope` see them."""

    ordering = prop_def(CodeOf(AtomicOrdering))
    syncscope = opt_prop_def(StringAttr)
    traits = traits_def(Orders())

    assembly_format = f"{_SYNCSCOPE} $ordering attr-dict"

    def __init__(self, ordering: AtomicOrdering, *, syncscope: str | None = None) -> None:
        super().__init__(
            properties={"ordering": ordering.attr(), "syncscope": optional_string(syncscope)}
        )

    def verify_(self) -> None:
        if AtomicOrdering.of(self.ordering) in (*_UNORDERED, AtomicOrdering.MONOTONIC):
            raise VerifyException("needs the ordering acquire, release, acq_rel or seq_cst")
