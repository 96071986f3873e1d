"""Enums, and the attributes that map loops to the device."""

from enum import StrEnum, auto

from xdsl.dialects.builtin import AffineMapAttr
from xdsl.ir import Attribute, Data
from xdsl.parser import AttrParser
from xdsl.printer import Printer

from xgpu.dialects.utils import AngleEnumAttr, KeywordAttr, StructAttr
from xgpu.xdsl_ext.builtin.affine_syntax import map_text, parse_map
from xgpu.xdsl_ext.deferred import attr_definition


class AddressSpace(StrEnum):
    """A kind of memory, before a vendor has given it a number."""

    GLOBAL = auto()
    WORKGROUP = auto()
    PRIVATE = auto()


class AddressSpaceAttr(AngleEnumAttr[AddressSpace], name="gpu.address_space"): ...


class Dimension(StrEnum):
    X = auto()
    Y = auto()
    Z = auto()


class DimensionAttr(KeywordAttr[Dimension], name="gpu.dim"): ...


class AllReduceOperation(StrEnum):
    ADD = auto()
    MUL = auto()
    MINUI = auto()
    MINSI = auto()
    MINNUMF = auto()
    MAXUI = auto()
    MAXSI = auto()
    MAXNUMF = auto()
    AND = auto()
    OR = auto()
    XOR = auto()
    MINIMUMF = auto()
    MAXIMUMF = auto()


class AllReduceOperationAttr(KeywordAttr[AllReduceOperation], name="gpu.all_reduce_op"): ...


class ShuffleMode(StrEnum):
    XOR = auto()
    DOWN = auto()
    UP = auto()
    IDX = auto()


class ShuffleModeAttr(KeywordAttr[ShuffleMode], name="gpu.shuffle_mode"): ...


class BroadcastType(StrEnum):
    FIRST_ACTIVE_LANE = auto()
    SPECIFIC_LANE = auto()


class BroadcastTypeAttr(KeywordAttr[BroadcastType], name="gpu.broadcast"): ...


class MMAElementwiseOp(StrEnum):
    ADDF = auto()
    MULF = auto()
    SUBF = auto()
    MAXF = auto()
    MINF = auto()
    DIVF = auto()
    ADDI = auto()
    MULI = auto()
    SUBI = auto()
    DIVS = auto()
    DIVU = auto()
    NEGATEF = auto()
    NEGATES = auto()
    EXTF = auto()


class MMAElementwiseOpAttr(KeywordAttr[MMAElementwiseOp], name="gpu.mma_element_wise"): ...


class Prune2To4SpMatFlag(StrEnum):
    NONE = "NONE"
    PRUNE_ONLY = "PRUNE_ONLY"
    PRUNE_AND_CHECK = "PRUNE_AND_CHECK"


class Prune2To4SpMatFlagAttr(KeywordAttr[Prune2To4SpMatFlag], name="gpu.prune_2to4_spmat_flag"): ...


class TransposeMode(StrEnum):
    NON_TRANSPOSE = "NON_TRANSPOSE"
    TRANSPOSE = "TRANSPOSE"
    CONJUGATE_TRANSPOSE = "CONJUGATE_TRANSPOSE"


class TransposeModeAttr(KeywordAttr[TransposeMode], name="gpu.mat_transpose_mode"): ...


class SpGEMMWorkEstimationOrComputeKind(StrEnum):
    WORK_ESTIMATION = "WORK_ESTIMATION"
    COMPUTE = "COMPUTE"


class SpGEMMWorkEstimationOrComputeKindAttr(
    KeywordAttr[SpGEMMWorkEstimationOrComputeKind],
    name="gpu.spgemm_work_estimation_or_compute_kind",
): ...


class MappingId(StrEnum):
    X = auto()
    Y = auto()
    Z = auto()
    LINEAR_DIM_0 = auto()
    LINEAR_DIM_1 = auto()
    LINEAR_DIM_2 = auto()
    LINEAR_DIM_3 = auto()
    LINEAR_DIM_4 = auto()
    LINEAR_DIM_5 = auto()
    LINEAR_DIM_6 = auto()
    LINEAR_DIM_7 = auto()
    LINEAR_DIM_8 = auto()
    LINEAR_DIM_9 = auto()


class Processor(StrEnum):
    BLOCK_X = auto()
    BLOCK_Y = auto()
    BLOCK_Z = auto()
    THREAD_X = auto()
    THREAD_Y = auto()
    THREAD_Z = auto()
    SEQUENTIAL = auto()


class BlockMappingAttr(AngleEnumAttr[MappingId], name="gpu.block"): ...


class WarpgroupMappingAttr(AngleEnumAttr[MappingId], name="gpu.warpgroup"): ...


class WarpMappingAttr(AngleEnumAttr[MappingId], name="gpu.warp"): ...


class ThreadMappingAttr(AngleEnumAttr[MappingId], name="gpu.thread"): ...


class LaneMappingAttr(AngleEnumAttr[MappingId], name="gpu.lane"): ...


class MemorySpaceMappingAttr(AngleEnumAttr[AddressSpace], name="gpu.memory_space"): ...


@attr_definition
class MappingMaskAttr(Data[int]):
    """A mask of the processing units that take part, one bit each."""

    name = "gpu.mask"

    @classmethod
    def parse_parameter(cls, parser: AttrParser) -> int:
        with parser.in_angle_brackets():
            return parser.parse_integer(allow_boolean=False) % 2**64

    def print_parameter(self, printer: Printer) -> None:
        printer.print_string(f"<{self.data}>")


class ProcessorAttr(KeywordAttr[Processor], name="gpu.processor"):
    """The hardware index that a loop is mapped to, inside `#gpu.loop_dim_map`."""


@attr_definition
class ParallelLoopDimMappingAttr(StructAttr):
    """Where one dimension of an `scf.parallel` runs."""

    name = "gpu.loop_dim_map"

    processor: ProcessorAttr
    map: AffineMapAttr
    bound: AffineMapAttr

    @classmethod
    def parse_value(cls, parser: AttrParser, key: str) -> Attribute:
        if key == "processor":
            return super().parse_value(parser, key)
        return AffineMapAttr(parse_map(parser))

    def print_value(self, printer: Printer, key: str, value: Attribute) -> None:
        if isinstance(value, AffineMapAttr):
            printer.print_string(map_text(value.data))
        else:
            super().print_value(printer, key, value)
