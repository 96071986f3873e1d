"""The attributes and types of the amdgpu dialect."""

from enum import IntFlag, StrEnum, auto

from xdsl.dialects.builtin import i16, i32
from xdsl.ir import Data, ParametrizedAttribute, TypeAttribute
from xdsl.parser import AttrParser
from xdsl.printer import Printer
from xdsl.utils.exceptions import VerifyException

from xgpu.dialects.utils import AngleEnumAttr, CodedEnum, KeywordAttr
from xgpu.xdsl_ext.deferred import attr_definition

from .base import verify_movable


class AddressSpace(CodedEnum):
    """The kinds of buffer pointer, with LLVM's numbers for them."""

    FAT_RAW_BUFFER = "fat_raw_buffer", 7
    BUFFER_RSRC = "buffer_rsrc", 8
    FAT_STRUCTURED_BUFFER = "fat_structured_buffer", 9


class AddressSpaceAttr(AngleEnumAttr[AddressSpace], name="amdgpu.address_space"): ...


class DPPPerm(StrEnum):
    """Which lane each lane reads from. A row has 16 lanes."""

    QUAD_PERM = auto()
    ROW_SHL = auto()
    ROW_SHR = auto()
    ROW_ROR = auto()
    WAVE_SHL = auto()
    WAVE_SHR = auto()
    WAVE_ROR = auto()
    WAVE_ROL = auto()
    ROW_MIRROR = auto()
    ROW_HALF_MIRROR = auto()
    ROW_BCAST_15 = auto()
    ROW_BCAST_31 = auto()


class DPPPermAttr(KeywordAttr[DPPPerm], name="amdgpu.dpp_perm"): ...


class MFMAPermB(CodedEnum):
    """How the lanes that hold B are rearranged before a multiplication."""

    NONE = "none", 0
    BCAST_FIRST_32 = "bcast_first_32", 1
    BCAST_SECOND_32 = "bcast_second_32", 2
    ROTATE_16_RIGHT = "rotate_16_right", 3
    BCAST_FIRST_16 = "bcast_first_16", 4
    BCAST_SECOND_16 = "bcast_second_16", 5
    BCAST_THIRD_16 = "bcast_third_16", 6
    BCAST_FOURTH_16 = "bcast_fourth_16", 7


class MFMAPermBAttr(KeywordAttr[MFMAPermB], name="amdgpu.mfma_perm_b"): ...


class SchedBarrierOpt(IntFlag):
    """Kinds of instruction, as bits of the mask of `rocdl.sched.barrier`."""

    NONE = 0
    NON_MEM_NON_SIDEFFECT = auto()
    VALU = auto()
    SALU = auto()
    MFMA_WMMA = auto()
    ALL_VMEM = auto()
    VMEM_READ = auto()
    VMEM_WRITE = auto()
    ALL_DS = auto()
    DS_READ = auto()
    DS_WRITE = auto()
    TRANSCENDENTAL = auto()


@attr_definition
class SchedBarrierOptAttr(Data[SchedBarrierOpt]):
    """`#amdgpu.sched_barrier_opt<valu|salu>`"""

    name = "amdgpu.sched_barrier_opt"

    @classmethod
    def parse_parameter(cls, parser: AttrParser) -> SchedBarrierOpt:
        known = {name.lower(): flag for name, flag in SchedBarrierOpt.__members__.items()}

        def parse_flag() -> SchedBarrierOpt:
            if (keyword := parser.parse_optional_keyword_in(known)) is None:
                parser.raise_error(f"expected one of: {', '.join(known)}")
            return known[keyword]

        with parser.in_angle_brackets():
            flags = parse_flag()
            while parser.parse_optional_punctuation("|"):
                flags |= parse_flag()
        return flags

    def print_parameter(self, printer: Printer) -> None:
        printer.print_string(f"<{str(self.data.name).lower()}>")


@attr_definition
class TDMBaseType(ParametrizedAttribute, TypeAttribute):
    """The two addresses that the tensor data mover copies between."""

    name = "amdgpu.tdm_base"

    element_type: TypeAttribute


@attr_definition
class TDMGatherBaseType(ParametrizedAttribute, TypeAttribute):
    """The two addresses of a copy that picks rows by their indices."""

    name = "amdgpu.tdm_gather_base"

    element_type: TypeAttribute
    index_type: TypeAttribute

    def verify(self) -> None:
        verify_movable(self.element_type)
        if self.index_type not in (i16, i32):
            raise VerifyException(f"needs i16 or i32 indices, not {self.index_type}")


@attr_definition
class TDMDescriptorType(ParametrizedAttribute, TypeAttribute):
    """The descriptor of one copy by the tensor data mover."""

    name = "amdgpu.tdm_descriptor"
