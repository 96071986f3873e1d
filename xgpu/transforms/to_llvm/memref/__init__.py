"""Lowers the memref dialect to the llvm dialect."""

from dataclasses import dataclass

from xdsl.ir import Operation

from xgpu.transforms.to_llvm.common import ToLLVMPass

from . import access, metadata, views
from .allocation import HEAP_RULES, Heap
from .common import RULES

__all__ = ["RULES", "FinalizeMemRefToLLVMPass", "access", "metadata", "views"]


@dataclass(frozen=True)
class FinalizeMemRefToLLVMPass(ToLLVMPass):
    """
    Lowers memref ops to operations on descriptors. Run `expand-strided-metadata` first for
    `subview`, `collapse_shape` and `expand_shape`.
    """

    name = "finalize-memref-to-llvm"

    use_aligned_alloc: bool = False
    """Call `aligned_alloc`, rather than align what `malloc` gives."""
    use_generic_functions: bool = False
    """Call `_mlir_memref_to_llvm_alloc` and its kin in place of the C library."""

    def run(self, root: Operation) -> None:
        heap = HEAP_RULES.bind(Heap(self.use_aligned_alloc, self.use_generic_functions))
        self.lower(root, heap, RULES)
