"""Tensor maps, and the copies of their boxes. Coordinates start with the innermost."""

from collections.abc import Sequence
from typing import cast

from xdsl.dialects.builtin import IndexType, MemRefType, UnrankedMemRefType, i1, i16
from xdsl.ir import SSAValue
from xdsl.irdl import operand_def, opt_operand_def, result_def, traits_def, var_operand_def

from xgpu.dialects.core.memref import ranked_type
from xgpu.dialects.utils import SEGMENTED, DialectOp, bit_width, require
from xgpu.ir import Convergent, UsesOnDevice

from .attributes import Interleave, MBarrierGroupType, TensorMapDescriptorType, verify_shared
from .mbarrier import PREDICATE

_MAX_RANK, _MAX_BOX_SIZE = 5, 256
_MAP = "short(type($tensorMapDescriptor))"


def map_type(value: SSAValue) -> TensorMapDescriptorType:
    """The type of a value that is known to be a tensor map."""
    return cast(TensorMapDescriptorType, value.type)


def _row_bytes(type: TensorMapDescriptorType) -> int:
    return bit_width(type.tensor.element_type) * type.tensor.get_shape()[-1] // 8


def verify_map(value: SSAValue) -> None:
    type = map_type(value)
    box, shape = type.tensor, type.tensor.get_shape()
    require(type.interleave.data is Interleave.NONE, "takes no tensor map that interleaves")
    verify_shared(box, "tensor map's box")
    require(
        0 < len(shape) <= _MAX_RANK and all(0 < size <= _MAX_BOX_SIZE for size in shape),
        f"needs a box of 1 to {_MAX_RANK} static sizes, each at most {_MAX_BOX_SIZE}, not {box}",
    )
    if len(shape) > 1 and (span := type.swizzle.data.bytes):
        row = _row_bytes(type)
        require(row == span, f"needs rows of {span} bytes for {type.swizzle.data}, not {row}")


def _verify_copy(map: SSAValue, buffer: SSAValue, coordinates: Sequence[SSAValue]) -> None:
    verify_map(map)
    box, type = map_type(map).tensor, ranked_type(buffer)
    verify_shared(type, "memref")
    is_box = (type.element_type, type.shape) == (box.element_type, box.shape)
    require(is_box, f"copies a box of {box}, which does not match {type}")
    row = _row_bytes(map_type(map))
    require(row % 16 == 0, f"needs rows that are a multiple of 16 bytes, not {row}")
    rank = len(box.shape)
    require(len(coordinates) == rank, f"needs {rank} coordinates, not {len(coordinates)}")


class TmaCreateDescriptorOp(DialectOp, op="nvgpu.tma.create.descriptor"):
    """Makes a tensor map in device memory. Only host code can."""

    tensor = operand_def(UnrankedMemRefType)
    boxDimensions = var_operand_def(IndexType)
    tensorMap = result_def(TensorMapDescriptorType)
    traits = traits_def(UsesOnDevice())
    assembly_format = (
        "$tensor `box` `[` $boxDimensions `]` attr-dict `:` type($tensor) `->` "
        "short(type($tensorMap))"
    )

    def __init__(
        self, tensor: SSAValue, box: Sequence[SSAValue], type: TensorMapDescriptorType
    ) -> None:
        super().__init__(operands=[tensor, box], result_types=[type])

    def verify_(self) -> None:
        rank = len(self.boxDimensions)
        require(rank <= _MAX_RANK, f"takes at most {_MAX_RANK} sizes of a box, not {rank}")
        verify_map(self.tensorMap)


class TmaFenceOp(DialectOp, op="nvgpu.tma.fence.descriptor"):
    """Makes the copy engine see a tensor map that was written with ordinary stores."""

    tensorMapDescriptor = operand_def(TensorMapDescriptorType)
    assembly_format = f"$tensorMapDescriptor attr-dict `:` {_MAP}"

    def __init__(self, map: SSAValue) -> None:
        super().__init__(operands=[map])


class TmaPrefetchOp(DialectOp, op="nvgpu.tma.prefetch.descriptor"):
    """Brings a tensor map to the copy engine."""

    tensorMapDescriptor = operand_def(TensorMapDescriptorType)
    predicate = opt_operand_def(i1)
    assembly_format = f"$tensorMapDescriptor {PREDICATE} attr-dict `:` {_MAP}"

    def __init__(self, map: SSAValue, predicate: SSAValue | None = None) -> None:
        super().__init__(operands=[map, predicate])


# These two state no effects: the tensor that they reach is none of their operands.
class TmaAsyncLoadOp(DialectOp, op="nvgpu.tma.async.load"):
    """Starts to load a box into shared memory, and counts its bytes on a barrier."""

    dst = operand_def(MemRefType)
    barriers = operand_def(MBarrierGroupType)
    tensorMapDescriptor = operand_def(TensorMapDescriptorType)
    coordinates = var_operand_def(IndexType)
    mbarId = operand_def(IndexType)
    multicastMask = opt_operand_def(i16)
    predicate = opt_operand_def(i1)
    traits = traits_def(Convergent())
    irdl_options = SEGMENTED
    assembly_format = (
        "$tensorMapDescriptor `[` $coordinates `]` `,` $barriers `[` $mbarId `]` `to` $dst "
        f"(`multicast_mask` `=` $multicastMask^)? {PREDICATE} attr-dict "
        f"`:` {_MAP} `,` short(type($barriers)) `->` type($dst)"
    )

    def __init__(
        self,
        map: SSAValue,
        coordinates: Sequence[SSAValue],
        barriers: SSAValue,
        index: SSAValue,
        dst: SSAValue,
        *,
        multicast_mask: SSAValue | None = None,
        predicate: SSAValue | None = None,
    ) -> None:
        super().__init__(
            operands=[dst, barriers, map, coordinates, index, multicast_mask, predicate]
        )

    def verify_(self) -> None:
        _verify_copy(self.tensorMapDescriptor, self.dst, self.coordinates)


class TmaAsyncStoreOp(DialectOp, op="nvgpu.tma.async.store"):
    """Starts to store a box from shared memory, as part of the thread's next bulk group."""

    src = operand_def(MemRefType)
    tensorMapDescriptor = operand_def(TensorMapDescriptorType)
    coordinates = var_operand_def(IndexType)
    predicate = opt_operand_def(i1)
    traits = traits_def(Convergent())
    irdl_options = SEGMENTED
    assembly_format = (
        f"$src `to` $tensorMapDescriptor `[` $coordinates `]` {PREDICATE} attr-dict "
        f"`:` type($src) `->` {_MAP}"
    )

    def __init__(
        self,
        src: SSAValue,
        map: SSAValue,
        coordinates: Sequence[SSAValue],
        predicate: SSAValue | None = None,
    ) -> None:
        super().__init__(operands=[src, map, coordinates, predicate])

    def verify_(self) -> None:
        _verify_copy(self.tensorMapDescriptor, self.src, self.coordinates)
