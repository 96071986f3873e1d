"""Builds what one trip of a structured linalg op does."""

from collections.abc import Sequence
from dataclasses import replace

from xdsl.dialects.builtin import AffineMapAttr, IndexType, MemRefType, TensorType
from xdsl.ir import Block, Operation, SSAValue
from xdsl.ir.affine import AffineDimExpr

from xgpu.dialects.core import affine, linalg, memref
from xgpu.dialects.missing_passes import BUFFERIZE
from xgpu.dialects.utils import Mixed
from xgpu.support.errors import Error
from xgpu.transforms.base import ops_within
from xgpu.transforms.utils.affine_maps import simplified
from xgpu.transforms.utils.editing import Emitter, clone_body, replace_op


class Trip:
    """A trip loads its operands, runs the op's body on them, and stores what that yields."""

    def __init__(self, op: linalg.LinalgStructuredOperation, *, is_affine: bool = False) -> None:
        if any(isinstance(type, TensorType) for type in op.operand_types):
            raise Error.at(op, f"cannot lower '{op.name}' on tensors", hint=BUFFERIZE)
        self.op, self._is_affine = op, is_affine
        self.maps = [each.data for each in op.get_indexing_maps()]
        parallel = linalg.IteratorType.PARALLEL
        self.is_parallel = [each.data is parallel for each in op.get_iterator_types()]
        self.outputs = range(len(op.inputs), len(op.operands))
        """The positions of the outputs among the operands."""
        self.body = _body_with_counters(op, len(self.is_parallel))
        """Its arguments are the elements of the operands, and then the counters."""
        self.stores = set[Operation]()
        """The ops that `store` has built."""

    def finish(self) -> None:
        """Erase the op, whose loops have been built."""
        self.body.drop_all_references()
        replace_op(self.op, ())

    def dimensions_of(self, loop: int) -> list[tuple[SSAValue, int]]:
        """Each operand and dimension whose size is the loop's count of trips."""
        return [
            (operand, dimension)
            for operand, map in zip(self.op.operands, self.maps, strict=True)
            for dimension, result in enumerate(map.results)
            if result == AffineDimExpr(loop)
        ]

    def emit(self, emit: Emitter, counters: Sequence[SSAValue]) -> None:
        values = self.compute(emit, counters)
        for position, value in zip(self.outputs, values, strict=True):
            self.store(emit, position, value, counters)

    def compute(
        self, emit: Emitter, counters: Sequence[SSAValue], outputs: Sequence[SSAValue] = ()
    ) -> list[SSAValue]:
        """What the body yields. `outputs` are the present values, if they need no loading."""
        loaded = self.body.args[: len(self.maps) - len(outputs)]
        values = [self.load(emit, each.index, counters) if each.uses else each for each in loaded]
        return clone_body(emit, self.body, [*values, *outputs, *counters])

    def load(self, emit: Emitter, position: int, counters: Sequence[SSAValue]) -> SSAValue:
        if not isinstance((buffer := self.op.operands[position]).type, MemRefType):
            return buffer
        indices = self._indices(emit, position, counters)
        return emit((affine.LoadOp if self._is_affine else memref.LoadOp)(buffer, indices))

    def store(
        self, emit: Emitter, position: int, value: SSAValue, counters: Sequence[SSAValue]
    ) -> None:
        kind = affine.StoreOp if self._is_affine else memref.StoreOp
        indices = self._indices(emit, position, counters)
        self.stores.add(emit.op(kind(value, self.op.operands[position], indices)))

    def _indices(self, emit: Emitter, position: int, loops: Sequence[SSAValue]) -> list[SSAValue]:
        indices: list[SSAValue] = []
        for result in (whole := self.maps[position]).results:
            if isinstance(result, AffineDimExpr):
                indices.append(loops[result.position])
            else:
                map, operands = simplified(replace(whole, results=(result,)), loops)
                indices.append(emit(affine.ApplyOp(operands, AffineMapAttr(map))))
        return indices


def _body_with_counters(op: linalg.LinalgStructuredOperation, loops: int) -> Block:
    region = op.scalar_body() if isinstance(op, linalg.StructuredOp) else op.body.clone()
    block = region.block
    counters = [block.insert_arg(IndexType(), len(block.args)) for _ in range(loops)]
    for index in ops_within(region, linalg.IndexOp):
        if index.structured_op() is None:  # or else it is that of a nested op
            replace_op(index, [counters[index.dim.value.data]])
    return block


def size_of(emit: Emitter, buffer: SSAValue, dimension: int) -> Mixed:
    size = memref.static_shape(memref.ranked_type(buffer))[dimension]
    return emit(memref.DimOp(buffer, emit.as_index(dimension))) if size is None else size
