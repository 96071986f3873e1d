"""How much integers and addresses grow from one lane to the next."""

from collections.abc import Sequence

from xdsl.ir import Operation, SSAValue
from xdsl.ir.affine import (
    AffineBinaryOpExpr,
    AffineBinaryOpKind,
    AffineConstantExpr,
    AffineDimExpr,
    AffineExpr,
    AffineMap,
    AffineSymExpr,
)

from xgpu.dialects import gpu
from xgpu.dialects.core import affine, memref
from xgpu.ir import (
    CountedLoop,
    IndexedAccess,
    IntegerCast,
    IntegerOperation,
    Loop,
    Selection,
    Uniformity,
    ViewOf,
)
from xgpu.ir.control_flow import Carried
from xgpu.ir.effects import BufferEffect

from .integer_ranges import IntegerRanges
from .threads import ThreadIds
from .uniformity import Uniformities

_MAX_WALKS = 4


class LaneStrides:
    """
    The difference of each integer, and of each memref's start in elements, between two threads
    that are neighbours along the block's first axis with more than one. It is `None` where it is
    not one constant. Wrapping is ignored, so a stride tells speed and proves nothing.
    """

    def __init__(self, ranges: IntegerRanges, uniformities: Uniformities, ids: ThreadIds) -> None:
        self._ranges, self._uniformities, self._ids = ranges, uniformities, ids
        self._strides: dict[SSAValue, int | None] = {}
        self._irregular = set[SSAValue]()
        """The carried values that do not keep the stride that they start with."""
        for walk in range(_MAX_WALKS + 1):
            carried = [each for op in ranges.ops for each in self._visit(op)]
            broken = {
                each.argument
                for each in carried
                if self.of(each.argument) not in (None, self.of(each.yielded))
            }
            if not broken:
                break
            self._irregular |= broken if walk + 1 < _MAX_WALKS else {c.argument for c in carried}

    def of(self, value: SSAValue | int) -> int | None:
        if isinstance(value, int) or self._uniformities.of(value) >= Uniformity.SUBGROUP:
            return 0
        if (axis := self._ids.axis(value)) is None:
            return self._strides.get(value)
        return int(all(size.most.value == 1 for size in self._ids.block(value)[:axis]))

    def of_access(self, op: Operation) -> int | None:
        """The stride, in elements, of the first element that a load or a store touches."""
        if access := IndexedAccess.find(op):
            buffer, indices, map = access.buffer(op), access.indices(op), access.affine_map(op)
        elif (effect := BufferEffect.find(op)) and hasattr(op, "indices"):
            buffer, indices, map = getattr(op, effect.buffer), getattr(op, "indices"), None  # noqa: B009
        else:
            return None
        if memref.as_ranked(buffer.type) is None:
            return None
        steps = [*(self._of_map(map, indices) if map else (self.of(each) for each in indices))]
        return self._moved(buffer, steps)

    def _moved(self, buffer: SSAValue, steps: Sequence[int | None]) -> int | None:
        """The stride of an element of `buffer` whose indices have the strides `steps`."""
        total = self.of(buffer)
        for step, stride in zip(steps, self._ranges.layout(buffer).strides, strict=False):
            total = _sum(total, _product(step, stride.exact))
        return total

    def _visit(self, op: Operation) -> Sequence[Carried]:
        """Record the strides that `op` defines, and return what it carries on trust."""
        if not (loop := Loop.find(op)):
            if op.results:
                self._strides[op.results[0]] = self._of_result(op)
            return ()
        if type(loop) is CountedLoop and self.of(op.operands[2]) == 0:
            self._strides[op.regions[0].block.args[0]] = self.of(op.operands[0])
        carried = loop.carried(op)
        for each in carried:
            is_regular = each.argument not in self._irregular
            self._strides[each.argument] = self.of(each.initial) if is_regular else None
        return carried

    def _of_result(self, op: Operation) -> int | None:
        strides = [self.of(value) for value in op.operands]
        if isinstance(op, gpu.LaneIdOp):
            return 1
        if isinstance(op, affine.ApplyOp):
            return self._of_map(op.map.data, op.operands)[0]
        if view := ViewOf.find(op):
            return self._of_view(op, view)
        if IntegerCast.find(op):
            return strides[0]
        if Selection.find(op):
            return strides[1] if strides[0] == 0 and strides[1] == strides[2] else None
        if not (operation := IntegerOperation.of(op)) or not self._ranges.bits(op.results[0].type):
            return None
        left, right = (self._ranges.of(value).exact for value in op.operands)
        if operation in ("add", "sub"):
            return _sum(strides[0], _product(strides[1], 1 if operation == "add" else -1))
        if operation == "mul" and (left, right) != (None, None):
            return _product(strides[0], right) if left is None else _product(strides[1], left)
        if operation == "shl" and right is not None and 0 <= right < 64:
            return _product(strides[0], 1 << right)
        return 0 if strides == [0, 0] else None

    def _of_view(self, op: Operation, view: ViewOf) -> int | None:
        source = view.source(op)
        offsets = op.mixed_offsets if isinstance(op, memref.SubviewOp) else []
        if any(self.of(each) != 0 for each in op.operands if each not in (source, *offsets)):
            return None
        if offsets:
            return self._moved(source, [self.of(each) for each in offsets])
        # Another view may have other elements, or start again at the allocation's base.
        types = (memref.as_ranked(each.type) for each in (source, op.results[0]))
        is_alike = len({type and type.element_type for type in types}) == 1
        keeps_start = is_alike and view.keeps_base and not view.reaches_further
        return self.of(source) if keeps_start or self.of(source) == 0 else None

    def _of_map(self, map: AffineMap, operands: Sequence[SSAValue]) -> list[int | None]:
        def stride(expression: AffineExpr) -> int | None:
            if isinstance(expression, AffineDimExpr):
                return self.of(operands[expression.position])
            if isinstance(expression, AffineSymExpr):
                return self.of(operands[map.num_dims + expression.position])
            if not isinstance(expression, AffineBinaryOpExpr):
                return 0
            left, right = stride(expression.lhs), stride(expression.rhs)
            if expression.kind is AffineBinaryOpKind.Add:
                return _sum(left, right)
            if expression.kind is AffineBinaryOpKind.Mul and right == 0:
                return _product(left, constant(expression.rhs))
            if expression.kind is AffineBinaryOpKind.Mul and left == 0:
                return _product(right, constant(expression.lhs))
            return 0 if left == right == 0 else None

        def constant(expression: AffineExpr) -> int | None:
            if isinstance(expression, AffineSymExpr):
                return self._ranges.of(operands[map.num_dims + expression.position]).exact
            return expression.value if isinstance(expression, AffineConstantExpr) else None

        return [stride(each) for each in map.results]


def _sum(one: int | None, other: int | None) -> int | None:
    return None if one is None or other is None else one + other


def _product(stride: int | None, factor: int | None) -> int | None:
    """The stride of a product with a factor that all lanes share, and that may be unknown."""
    if 0 in (stride, factor):
        return 0
    return None if stride is None or factor is None else stride * factor
