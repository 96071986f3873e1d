"""Gives each matrix product the one form that a target takes, and folds transposes into reads."""

from xdsl.dialects.builtin import AffineMapAttr, ArrayAttr, BoolAttr
from xdsl.ir import Operation, SSAValue
from xdsl.ir.affine import AffineMap

from xgpu.analysis.effects import Effects, effects_of
from xgpu.dialects.core import arith, vector
from xgpu.dialects.utils import is_scalable, scalar_of, with_scalar_type
from xgpu.transforms.base import ops_within
from xgpu.transforms.utils.editing import Emitter, constant_of, replace_op

from .target import is_scalar_broadcast, is_whole, splat_element

_SWAP = (1, 0)


def prepare(root: Operation, *, transposed_b: bool) -> None:
    for product in ops_within(root, vector.ContractionOp):
        _normalise(product, transposed_b=transposed_b)
    if transposes := list(ops_within(root, vector.TransposeOp)):
        folder = _TransposeFolder(root)
        for op in transposes:
            if not is_scalable(op.result.type) and (folded := folder.fold(op)) is not None:
                replace_op(op, [folded])


def _normalise(op: vector.ContractionOp, *, transposed_b: bool) -> None:
    loops = op.loops
    if list(map(len, loops)) != [2, 2, 2] or isinstance(op.parent_op(), vector.MaskOp):
        return
    (m, n), reduced = loops[2], {*loops[0], *loops[1]} - {*loops[2]}
    if len(reduced) != 1:
        return
    (k,), factors = reduced, [(op.lhs, loops[0]), (op.rhs, loops[1])]
    if m not in loops[0]:
        factors.reverse()
    wanted = [[m, k], [n, k] if transposed_b else [k, n]]
    standard = [[0, 2], [1, 2] if transposed_b else [2, 1], [0, 1]]
    if loops == standard or [sorted(each) for _, each in factors] != list(map(sorted, wanted)):
        return
    emit = Emitter.before(op)
    a, b = (
        value if order == needed else emit(vector.TransposeOp(value, _SWAP))
        for (value, order), needed in zip(factors, wanted, strict=True)
    )
    replace_op(op, [emit(vector.ContractionOp(a, b, op.acc, standard, op.kind.data))])


class _TransposeFolder:
    def __init__(self, root: Operation) -> None:
        self._last_write: dict[Operation, object] = {}
        """For each op, the latest earlier one in its block that may write, or else the block."""
        for block in root.walk_blocks():
            latest: object = block
            for op in block.ops:
                self._last_write[op] = latest
                latest = op if effects_of(op) >= Effects.OBSERVABLE else latest

    def fold(self, op: vector.TransposeOp) -> SSAValue | None:
        emit, order, type = Emitter.before(op), op.permutation.get_values(), op.result.type
        source = op.vector.owner
        if isinstance(source, vector.TransposeOp):
            first = source.permutation.get_values()
            is_undone = all(first[old] == new for new, old in enumerate(order))
            return source.vector if is_undone else None
        if (number := splat_element(source)) is not None:
            return emit(constant_of(type, number))
        if isinstance(source, vector.BroadcastOp) and is_scalar_broadcast(source):
            return emit(vector.BroadcastOp(source.source, type))
        if not isinstance(source, arith.ExtSIOp | arith.ExtUIOp | arith.ExtFOp):
            return self._read_again(source, op)
        if (read := self._read_again(source.operands[0].owner, op)) is None:
            return None
        properties = dict(source.properties)
        return emit(source.create(operands=[read], result_types=[type], properties=properties))

    def _read_again(self, read: object, op: vector.TransposeOp) -> SSAValue | None:
        if not isinstance(read, vector.TransferReadOp) or not is_whole(read):
            return None
        map, order = read.permutation_map.data, op.permutation.get_values()
        if len(map.results) != len(order):
            return None
        permuted = AffineMap(map.num_dims, 0, tuple(map.results[each] for each in order))
        type = with_scalar_type(op.result.type, scalar_of(read.vector))
        in_bounds = ArrayAttr([BoolAttr.from_bool(True)] * len(order))
        new = vector.TransferReadOp(
            read.base, read.indices, read.padding, type, in_bounds, AffineMapAttr(permuted)
        )
        place = op if self._last_write[op] is self._last_write[read] else read
        self._last_write[new] = self._last_write[place]
        return Emitter.before(place)(new)
