"""Buffer atomics that a chip lacks, as loops of compare-and-swap."""

from dataclasses import dataclass
from typing import ClassVar

from xdsl.dialects.builtin import IntegerType, VectorType, bf16, f16, f64
from xdsl.ir import Operation, SSAValue
from xdsl.rewriter import InsertPoint

from xgpu.dialects import amdgpu, llvm
from xgpu.dialects.core import arith, cf, vector
from xgpu.dialects.utils import as_vector, scalar_of
from xgpu.targets import Chipset
from xgpu.transforms.conversion import (
    ConversionPass,
    ConversionRewriter,
    Replacement,
    RuleSet,
    convert,
)
from xgpu.transforms.conversion.control_flow import add_block_after, split_block

_GFX908, _GFX90A, _GFX950 = Chipset(9, 0, 8), Chipset(9, 0, 10), Chipset(9, 5, 0)
_FloatAtomic = amdgpu.RawBufferAtomicFaddOp | amdgpu.RawBufferAtomicFmaxOp

RULES = RuleSet[[Chipset]]()


@dataclass(frozen=True)
class EmulateAtomicsPass(ConversionPass):
    """
    Turns each `amdgpu.raw_buffer_atomic_fadd` and `fmax` that the chip has no instruction for into
    a loop around `raw_buffer_atomic_cmpswap`. It makes blocks, so run it after `convert-scf-to-cf`.
    """

    name: ClassVar[str] = "amdgpu-emulate-atomics"

    chipset: str = "gfx000"
    """The chip, such as gfx942."""

    def run(self, root: Operation) -> None:
        convert(root, [*self.patterns, RULES.bind(Chipset.parse(self.chipset))])


def _has_instruction(op: _FloatAtomic, chipset: Chipset) -> bool:
    element = scalar_of(op.value)
    if isinstance(op, amdgpu.RawBufferAtomicFmaxOp):
        return chipset.major != 9 or (chipset >= _GFX90A and element == f64)
    if chipset < _GFX908 or chipset.major == 10:
        return False
    if chipset.major == 11:
        return element not in (f16, bf16)
    return element != bf16 or chipset >= _GFX950


@RULES.on(amdgpu.RawBufferAtomicFaddOp, amdgpu.RawBufferAtomicFmaxOp)
def emulate(op: _FloatAtomic, rewriter: ConversionRewriter, chipset: Chipset) -> Replacement:
    if _has_instruction(op, chipset):
        return None
    emit = rewriter.emit

    def access(kind: type[amdgpu.RawBufferOp], *data: SSAValue) -> SSAValue:
        new = kind(
            data,
            op.memref,
            op.indices,
            op.value.type,
            sgpr_offset=op.sgprOffset,
            index_offset=None if op.indexOffset is None else op.indexOffset.value.data,
            bounds_check=bool(op.boundsCheck.value.data),
        )
        new.attributes |= op.attributes
        return emit(new)

    def bits(value: SSAValue) -> SSAValue:
        """Floats would not do: a NaN differs from itself, and the two zeros are equal."""
        integer = IntegerType(llvm.bit_width(value.type))
        if as_vector(value.type) is None:
            return emit(arith.BitcastOp(value, integer))
        return emit(vector.ExtractOp(emit(vector.BitcastOp(value, VectorType(integer, [1]))), [0]))

    first = access(amdgpu.RawBufferLoadOp)
    rest = split_block(rewriter)
    loop = add_block_after(rewriter.insertion_point.block, [first.type])
    rewriter.insert(cf.BranchOp(loop, first))
    rewriter.insertion_point, (expected,) = InsertPoint.at_end(loop), loop.args
    combine = arith.AddfOp if isinstance(op, amdgpu.RawBufferAtomicFaddOp) else arith.MaximumfOp
    found = access(amdgpu.RawBufferAtomicCmpswapOp, emit(combine(op.value, expected)), expected)
    expected_bits = bits(expected)
    is_done = emit(arith.CmpiOp(bits(found), expected_bits, "eq"))
    rewriter.insert(cf.ConditionalBranchOp(is_done, rest, [], loop, [found]))
    return ()
