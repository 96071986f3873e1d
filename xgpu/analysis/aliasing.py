"""Follows buffers through views and calls, and tells which may overlap."""

from collections.abc import Iterator, Sequence
from enum import Enum, auto

from xdsl.dialects.builtin import ArrayAttr, DictionaryAttr
from xdsl.ir import BlockArgument, Operation, SSAValue, Use
from xdsl.utils.hints import isa

from xgpu.dialects import gpu
from xgpu.dialects.core import memref
from xgpu.dialects.utils import lookup_symbol
from xgpu.ir import (
    Allocates,
    Call,
    CountedLoop,
    GlobalAddress,
    IntegerComparison,
    IntegerOperation,
    ReadsShape,
    ViewOf,
)

from .effects import effects_on
from .facts import DISTINCT
from .functions import is_function


def origin(buffer: SSAValue) -> SSAValue:
    """The allocation, argument or other value that `buffer` is a view of."""
    while isinstance(op := buffer.owner, Operation) and (view := ViewOf.find(op)):
        if buffer is not op.results[0]:
            break
        buffer = view.source(op)
    return buffer


def widens(op: Operation) -> bool:
    """Whether `op` makes a view that is used, and may have elements that its source does not."""
    view = ViewOf.find(op)
    return view is not None and view.reaches_further and op.results[0].first_use is not None


def is_allocation(buffer: SSAValue) -> bool:
    trait = Allocates.find(buffer.owner)
    return trait is not None and getattr(buffer.owner, trait.buffer) is buffer


def is_parameter(buffer: SSAValue) -> bool:
    if not isinstance(buffer, BlockArgument) or buffer.block.prev_block is not None:
        return False
    return (function := buffer.block.parent_op()) is not None and is_function(function)


def final_uses(
    buffer: SSAValue, seen: set[SSAValue] | None = None, *, into_calls: bool = True
) -> Iterator[Use]:
    """
    The uses of `buffer`, of its views and, with `into_calls`, of the parameters and loops that it
    is passed to, but for those that only pass it on or ask its shape. It skips the values in
    `seen`, and adds the others to it once every use has been yielded.
    """
    reached, pending = {buffer}, [buffer]
    while pending:
        for use in (value := pending.pop()).uses:
            if (view := ViewOf.find(op := use.operation)) and view.source(op) is value:
                receivers = op.results[:1]
            else:
                receivers = (_parameter(use) or _carried(use)) if into_calls else ()
            if not receivers and not ReadsShape.find(op):
                yield use
            for same in receivers:
                if same not in reached and same not in (seen or ()):
                    reached.add(same)
                    pending.append(same)
    if seen is not None:
        seen |= reached


def only_compares_address(op: Operation) -> bool:
    """Whether `op` takes the address of a buffer for nothing but sums that are compared."""
    if not isinstance(op, memref.ExtractAlignedPointerAsIndexOp):
        return False
    pending, seen = list[Operation]([op]), set[Operation]()
    while pending:
        for user in (use.operation for use in pending.pop().results[0].uses):
            if user not in seen and not IntegerComparison.find(user):
                if not IntegerOperation.find(user):
                    return False
                seen.add(user)
                pending.append(user)
    return True


def _carried(use: Use) -> Sequence[SSAValue]:
    """The argument and the result of the loop that starts with the value, or hands it on."""
    op, value = use.operation, use.operation.operands[use.index]
    loop = op.parent_op() if op.next_op is None else op
    if loop is None or (trait := CountedLoop.find(loop)) is None:
        return ()
    return [
        receiver
        for each, result in zip(trait.carried(loop), loop.results, strict=True)
        if value is (each.initial if loop is op else each.yielded)
        for receiver in (each.argument, result)
    ]


def _parameter(use: Use) -> Sequence[SSAValue]:
    name = (call := Call.find(op := use.operation)) and call.callee(op)
    callee = name and lookup_symbol(op, name)
    entry = callee.regions[0].first_block if callee and is_function(callee) else None
    return entry.args[use.index : use.index + 1] if entry else ()


class _Kind(Enum):
    ALLOCATION = auto()
    GLOBAL = auto()
    PARAMETER = auto()
    NOALIAS_PARAMETER = auto()
    DISTINCT_PARAMETER = auto()
    UNKNOWN = auto()


def _kind(buffer: SSAValue) -> _Kind:
    if is_allocation(buffer):
        return _Kind.ALLOCATION
    if (address := GlobalAddress.find(buffer.owner)) and address.symbol:
        return _Kind.GLOBAL
    if not isinstance(buffer, BlockArgument) or not is_parameter(buffer):
        return _Kind.UNKNOWN
    attributes = (function := buffer.block.parent_op()) and function.properties.get("arg_attrs")
    listed = attributes.data if isa(attributes, ArrayAttr[DictionaryAttr]) else ()
    own = listed[buffer.index].data if buffer.index < len(listed) else ()
    if DISTINCT in own:
        return _Kind.DISTINCT_PARAMETER
    return _Kind.NOALIAS_PARAMETER if "llvm.noalias" in own else _Kind.PARAMETER


def _is_attribution(buffer: SSAValue) -> bool:
    owner = buffer.block.parent_op() if isinstance(buffer, BlockArgument) else None
    if not isinstance(owner, gpu.FuncOp | gpu.LaunchOp):
        return False
    return buffer in owner.workgroup_attributions or buffer in owner.private_attributions


def _global_of(buffer: SSAValue) -> object:
    """The global behind `buffer`, or `None` for empty ones, which are all dynamic memory."""
    address, type = GlobalAddress.find(op := buffer.owner), memref.as_ranked(buffer.type)
    assert address is not None
    assert isinstance(op, Operation)
    return address.reference(op) if type and 0 not in memref.static_shape(type) else None


class Aliasing:
    """Tells which buffers may overlap. It caches escapes: make a new one after changing uses."""

    def __init__(self, *, knows_attributions: bool = False) -> None:
        """Unless it `knows_attributions` to be allocations, it is as cautious as MLIR's."""
        self._knows_attributions = knows_attributions
        self._escapes: dict[SSAValue, bool] = {}

    def may_alias(self, one: SSAValue, other: SSAValue) -> bool:
        """Whether two memrefs of one function may have an element in common."""
        if (one := origin(one)) is (other := origin(other)):
            return True
        first, second = (
            _Kind.ALLOCATION if self._knows_attributions and _is_attribution(each) else _kind(each)
            for each in (one, other)
        )
        kinds = {first, second}
        if kinds == {_Kind.GLOBAL}:
            return _global_of(one) == _global_of(other)
        if _Kind.DISTINCT_PARAMETER in kinds and is_parameter(one) and is_parameter(other):
            return False
        if _Kind.ALLOCATION not in kinds:
            return kinds != {_Kind.NOALIAS_PARAMETER}
        return _Kind.UNKNOWN in kinds and self._may_escape(
            one if first is _Kind.ALLOCATION else other
        )

    def _may_escape(self, buffer: SSAValue) -> bool:
        """Whether the address of `buffer` can reach a value that is no view of it."""
        if buffer not in self._escapes:
            self._escapes[buffer] = any(
                effects_on(use.operation, use.operation.operands[use.index]) is None
                for use in final_uses(buffer, into_calls=False)
            )
        return self._escapes[buffer]
