"""The attributes and types of the nvgpu dialect."""

from collections.abc import Mapping
from enum import StrEnum
from typing import ClassVar

from xdsl.dialects.builtin import IntAttr, IntegerAttr, MemRefType, VectorType, i64
from xdsl.ir import Attribute, ParametrizedAttribute, TypeAttribute
from xdsl.utils.hints import isa

from xgpu.dialects import gpu
from xgpu.dialects.core import memref
from xgpu.dialects.utils import CodedEnum, KeywordAttr, StructAttr, require
from xgpu.xdsl_ext.deferred import attr_definition

WARP_SIZE = 32
_SHARED_SPACE = 3


def is_shared(space: Attribute | None) -> bool:
    """Whether a memory space is NVIDIA's shared memory, by its name or its number."""
    if isa(space, IntegerAttr):
        return space.value.data == _SHARED_SPACE
    return space == gpu.AddressSpaceAttr(gpu.AddressSpace.WORKGROUP)


def verify_shared(type: memref.Ranked, role: str) -> None:
    is_there = is_shared(memref.memory_space(type))
    require(is_there, f"needs its {role} in workgroup memory, but has {type}")


# The codes of these four are the CUDA driver's.
class Swizzle(CodedEnum):
    NONE = "none", 0
    BYTES_32 = "swizzle_32b", 1
    BYTES_64 = "swizzle_64b", 2
    BYTES_128 = "swizzle_128b", 3

    @property
    def bytes(self) -> int:
        """The length of the rows within which 16-byte pieces change places."""
        return self.code and 16 << self.code


class L2Promotion(CodedEnum):
    NONE = "none", 0
    BYTES_64 = "l2promo_64b", 1
    BYTES_128 = "l2promo_128b", 2
    BYTES_256 = "l2promo_256b", 3


class OutOfBounds(CodedEnum):
    ZERO = "zero", 0
    NAN = "nan", 1


class Interleave(CodedEnum):
    NONE = "none", 0
    BYTES_16 = "interleave_16b", 1
    BYTES_32 = "interleave_32b", 2


RcpRounding = StrEnum("RcpRounding", "APPROX RN RZ RM RP")


class SwizzleAttr(KeywordAttr[Swizzle], name="nvgpu.swizzle"): ...


class L2PromotionAttr(KeywordAttr[L2Promotion], name="nvgpu.l2promo"): ...


class OutOfBoundsAttr(KeywordAttr[OutOfBounds], name="nvgpu.oob"): ...


class InterleaveAttr(KeywordAttr[Interleave], name="nvgpu.interleave"): ...


class RcpRoundingAttr(KeywordAttr[RcpRounding], name="nvgpu.rcp_rounding_mode"): ...


@attr_definition
class DeviceAsyncTokenType(ParametrizedAttribute, TypeAttribute):
    """Ties asynchronous copies to their group and its wait. It holds nothing."""

    name = "nvgpu.device.async.token"


@attr_definition
class MBarrierTokenType(ParametrizedAttribute, TypeAttribute):
    """The state of a barrier at an arrival, which names the phase to wait for."""

    name = "nvgpu.mbarrier.token"


@attr_definition
class MBarrierGroupType(StructAttr, TypeAttribute):
    """An array of barriers in memory."""

    name = "nvgpu.mbarrier.group"
    DEFAULTS: ClassVar[Mapping[str, Attribute]] = {"num_barriers": IntAttr(1)}

    memorySpace: Attribute
    num_barriers: IntAttr

    def verify(self) -> None:
        count = self.num_barriers.data
        require(0 <= count < 2**32, f"a group cannot have {count} barriers")

    @property
    def storage(self) -> memref.Ranked:
        """The memref that holds the barriers."""
        shape = [self.num_barriers.data]
        if is_shared(self.memorySpace):
            return MemRefType(i64, shape, memory_space=IntegerAttr(_SHARED_SPACE, i64))
        return MemRefType(i64, shape)


@attr_definition
class TensorMapDescriptorType(StructAttr, TypeAttribute):
    """A tensor map. `tensor` is the box that one copy moves, as it is in shared memory."""

    name = "nvgpu.tensormap.descriptor"

    tensor: MemRefType[Attribute]
    swizzle: SwizzleAttr
    l2promo: L2PromotionAttr
    oob: OutOfBoundsAttr
    interleave: InterleaveAttr

    @property
    def modes(self) -> tuple[int, ...]:
        """The numbers of its modes, in the order in which the CUDA driver takes them."""
        modes = (self.interleave, self.swizzle, self.l2promo, self.oob)
        return tuple(mode.data.code for mode in modes)


@attr_definition
class WarpgroupMatrixDescriptorType(StructAttr, TypeAttribute):
    """The place and layout of a matrix in shared memory, as `wgmma` takes them."""

    name = "nvgpu.warpgroup.descriptor"

    tensor: MemRefType[Attribute]


@attr_definition
class WarpgroupAccumulatorType(StructAttr, TypeAttribute):
    """A matrix that is spread over the registers of four warps."""

    name = "nvgpu.warpgroup.accumulator"

    fragmented: VectorType[Attribute]
