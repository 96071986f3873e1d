"""Lowers the vector dialect to the llvm dialect, by way of simpler vector ops."""

from dataclasses import dataclass
from typing import Literal

from xdsl.ir import Operation

from xgpu.dialects.core import vector
from xgpu.transforms.conversion import ConversionPass, TypeConverter, convert
from xgpu.transforms.to_llvm.common import convert_partly

from . import arithmetic, elements, masks, memory, printing, rearranging, reductions, transfers
from .rules import REFUSALS, REWRITES, RULES, TUNABLE, ContractLowering, Options, TransposeLowering

__all__ = [
    "RULES",
    "ConvertVectorToLLVMPass",
    "ConvertVectorToSCFPass",
    "arithmetic",
    "elements",
    "masks",
    "memory",
    "printing",
    "rearranging",
    "reductions",
    "simplify_vectors",
    "transfers",
]


def simplify_vectors(root: Operation) -> None:
    """Leave only the vector ops that LLVM has equivalents for. `RULES` does this on its way."""
    convert(root, [REWRITES])


@dataclass(frozen=True)
class ConvertVectorToLLVMPass(ConversionPass):
    """
    Lowers vector ops, and unrolls those on several dimensions. The arith, memref and ub ops that
    this makes are left for their own passes.
    """

    name = "convert-vector-to-llvm"

    reassociate_fp_reductions: bool = False
    """Let a reduction of floats take its elements in any order."""
    force_32bit_vector_indices: bool = True
    """Assume that the bounds of masks fit in 32 bits."""
    use_vector_alignment: bool = False
    """Assume that a vector in memory is aligned as a vector, not only as its elements."""
    vector_contract_lowering: ContractLowering = "dot"
    """What `vector.contract` is expanded into."""
    vector_transpose_lowering: TransposeLowering = "eltwise"
    """What `vector.transpose` is expanded into."""

    def run(self, root: Operation) -> None:
        options = Options(
            self.reassociate_fp_reductions,
            self.force_32bit_vector_indices,
            self.use_vector_alignment,
            self.vector_contract_lowering,
            self.vector_transpose_lowering,
        )
        first = [*self.patterns, REFUSALS]
        convert_partly(root, first, [TUNABLE.bind(options), RULES], TypeConverter(root))


@dataclass(frozen=True)
class ConvertVectorToSCFPass(ConversionPass):
    """Unrolls transfers into loads and stores of rows, and prints of vectors into elements."""

    name = "convert-vector-to-scf"

    full_unroll: bool = False
    """No effect: it is always on."""
    target_rank: Literal[1] = 1
    """The rank of the transfers that are left."""

    def run(self, root: Operation) -> None:
        kinds = (vector.TransferReadOp, vector.TransferWriteOp, vector.PrintOp, vector.MaskOp)
        convert(root, [*self.patterns, REWRITES.where(lambda op: isinstance(op, kinds))])
