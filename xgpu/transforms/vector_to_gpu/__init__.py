"""Turns products of 2-D vectors into the matrix ops of a subgroup."""

from dataclasses import dataclass

from xdsl.ir import Operation

from xgpu.transforms.base import Pass
from xgpu.transforms.canonicalize import canonicalize

from .chains import convert_chains
from .mma_sync import MmaSync
from .preparation import prepare
from .subgroup_mma import SubgroupMma


@dataclass(frozen=True)
class ConvertVectorToGPUPass(Pass):
    """
    Makes each 2-D `vector.contract` the joint work of a subgroup, together with the transfers,
    constants, elementwise ops and `scf.for` that its matrices pass through. All lanes must run
    these ops with the same operands. If one of them has no counterpart, all stay as they are.
    """

    name = "convert-vector-to-gpu"

    use_nvgpu: bool = False
    """
    Give `nvgpu.mma.sync` in place of the `gpu.subgroup_mma_*` ops. Reads from
    `#gpu.address_space<workgroup>` may become `ldmatrix`, whose rows must be aligned to 16 bytes.
    """

    def run(self, root: Operation) -> None:
        target = MmaSync() if self.use_nvgpu else SubgroupMma()
        canonicalize(root, rewrites=False)
        prepare(root, transposed_b=self.use_nvgpu)
        canonicalize(root, rewrites=False)
        convert_chains(root, target)
