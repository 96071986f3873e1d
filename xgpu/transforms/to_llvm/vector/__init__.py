"""Lowers the vector dialect to the llvm dialect, by way of simpler vector ops."""

from dataclasses import dataclass

from xdsl.ir import Operation

from xgpu.transforms.conversion import ConversionPass, TypeConverter, convert

from . import arithmetic, elements, masks, memory, printing, rearranging, reductions, transfers
from .rules import REWRITES, RULES, TUNABLE, ContractLowering, Options, TransposeLowering

__all__ = [
    "RULES",
    "ConvertVectorToLLVMPass",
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
    force_32bit_vector_indices: bool = True
    """Assume that the bounds of masks fit in 32 bits."""
    use_vector_alignment: bool = False
    """Assume that a vector in memory is aligned as a vector, not only as its elements."""
    vector_contract_lowering: ContractLowering = "dot"
    vector_transpose_lowering: TransposeLowering = "eltwise"

    def run(self, root: Operation) -> None:
        options = Options(
            self.reassociate_fp_reductions,
            self.force_32bit_vector_indices,
            self.use_vector_alignment,
            self.vector_contract_lowering,
            self.vector_transpose_lowering,
        )
        convert(root, [*self.patterns, TUNABLE.bind(options), RULES], TypeConverter(root))
