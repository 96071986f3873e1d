"""The rule set that the other modules fill, and what its rules share."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import TypeVar

from xdsl.dialects.builtin import i32
from xdsl.ir import Operation, SSAValue
from xdsl.utils.exceptions import VerifyException

from xgpu.analysis.launch_bounds import BoundsAnalysis
from xgpu.support.errors import Error
from xgpu.transforms.conversion import ConversionRewriter, MemRefDescriptor, RuleSet, resize

_OpT = TypeVar("_OpT", bound=Operation)


@dataclass(frozen=True)
class Settings:
    bounds: BoundsAnalysis
    follows_mlir: bool = False
    """
    Emit `mma.sp` as inline PTX, take a block whose size nothing states to be one warpgroup, and
    take a memref of elements below a byte to be packed.
    """
    tile_alignments: dict[int, int] = field(default_factory=dict[int, int])
    """Filled by the rules: the alignment that tiles in shared memory need, by their bytes."""


RULES = RuleSet[[Settings]]()


def address_of(
    rewriter: ConversionRewriter, memref: SSAValue, indices: Sequence[SSAValue] = ()
) -> SSAValue:
    """The address of an element of `memref`, by default the first."""
    descriptor = MemRefDescriptor.of(rewriter, memref)
    if not indices:
        return descriptor.buffer()
    return descriptor.element_address(rewriter.lowered_all(indices))


def require_whole_bytes(op: Operation, bits: int, settings: Settings) -> None:
    """A memref pads each element to a byte, but the instructions take such elements packed."""
    if bits % 8 and not settings.follows_mlir:
        message = f"cannot lower '{op.name}' on elements of {bits} bits, which a memref pads"
        raise Error(message, hint="keep packed data in a memref of i8, and use vector.bitcast")


def word_of(rewriter: ConversionRewriter, index: SSAValue) -> SSAValue:
    """An `index` as the i32 that an instruction takes."""
    return resize(rewriter, rewriter.lowered(index), i32, signed=True)


def checked(new: _OpT, op: Operation) -> _OpT:
    """`new`, if it is valid: the nvgpu ops allow more shapes than there are instructions."""
    try:
        new.verify_()
    except VerifyException as problem:
        raise Error(f"cannot lower '{op.name}': '{new.name}' {problem}") from None
    return new


def optional(rewriter: ConversionRewriter, value: SSAValue | None) -> SSAValue | None:
    return None if value is None else rewriter.lowered(value)
