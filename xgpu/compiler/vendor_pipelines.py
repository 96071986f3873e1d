"""Everything from the gpu dialect to host code in llvm with the kernels embedded, as one pass."""

from abc import ABC
from dataclasses import dataclass
from typing import Any, ClassVar

from xdsl.dialects.builtin import ModuleOp
from xdsl.ir import Operation
from xdsl.passes import ModulePass

from xgpu.compiler.default_pipeline import default_pipeline
from xgpu.compiler.options import Options
from xgpu.compiler.pipeline_syntax import make_pass
from xgpu.support.errors import Error
from xgpu.targets import AMD, NVIDIA, Vendor, find_chip
from xgpu.transforms.attach_target import NVVMAttachTargetPass, ROCDLAttachTargetPass
from xgpu.transforms.base import Pass
from xgpu.transforms.gpu_to_llvm import GpuToLLVMPass
from xgpu.transforms.gpu_to_rocdl.system_calls import Runtime
from xgpu.transforms.parallel_loops_to_gpu import refuse_mapped_loops
from xgpu.transforms.to_llvm.math import EXPANSIONS


@dataclass(frozen=True)
class _VendorPipeline(Pass, ABC):
    vendor: ClassVar[Vendor]

    opt_level: int = 3
    """LLVM's optimisation level."""
    optimize: bool = True
    """Run xgpu's own optimisations."""
    infer: bool = True
    """Take the launches in the module to be the only ones of the kernels that they launch."""
    index_bitwidth: int = 64
    """The width of `index`. A kernel that takes an `index` or a descriptor needs the host's 64."""
    host_bare_ptr_calling_convention: bool = False
    """No effect on host functions, as in MLIR. Give one `llvm.bareptr` to pass it pointers."""
    kernel_bare_ptr_calling_convention: bool = False
    """Pass memrefs to kernels as one pointer each. They need static layouts."""

    def lower(
        self, root: Operation, target: str, attach: ModulePass, format: str, **lowering: Any
    ) -> None:
        if not isinstance(root, ModuleOp):
            raise Error.at(root, f"pass '{self.name}' runs on whole modules")
        if (chip := find_chip(target)).vendor != self.vendor:
            hint = f"use gpu-lower-to-{chip.vendor.dialect}-pipeline"
            raise Error(f"{chip.name} is not one of {self.vendor.name}'s chips", hint=hint)
        refuse_mapped_loops(root)
        is_bare = self.kernel_bare_ptr_calling_convention
        pipeline = default_pipeline(
            chip,
            Options(optimize=self.optimize, infer=self.infer),
            index_bitwidth=self.index_bitwidth,
            use_bare_ptr_memref_call_conv=is_bare,
            **lowering,
        )
        host = GpuToLLVMPass(use_bare_pointers_for_kernels=is_bare, patterns=[EXPANSIONS])
        to_binary = make_pass("gpu-module-to-binary", f"format={format}")
        pipeline = pipeline.insert_after("outline", attach)
        pipeline = pipeline.insert_after("finish", host, "reconcile-unrealized-casts", to_binary)
        pipeline.apply_to_own(root)


@dataclass(frozen=True)
class LowerToNVVMPipeline(_VendorPipeline):
    """What `xgpu compile` runs for NVIDIA, then `gpu-to-llvm` and `gpu-module-to-binary`."""

    name: ClassVar[str] = "gpu-lower-to-nvvm-pipeline"
    vendor: ClassVar[Vendor] = NVIDIA

    cubin_chip: str = "sm_75"
    """The chip, such as sm_90."""
    cubin_triple: str = NVIDIA.triple
    """LLVM's target triple."""
    cubin_features: str = ""
    """LLVM's features. The PTX version is raised to what the chip and the ops need."""
    cubin_format: str = "isa"
    """A format of `gpu-module-to-binary`. The default, PTX, needs no tool of NVIDIA's."""
    ptxas_cmd_options: str = ""
    """Further arguments for ptxas."""
    allow_pattern_rollback: bool = True
    """No effect: xgpu never rolls back."""

    def run(self, root: Operation) -> None:
        attach = NVVMAttachTargetPass(
            triple=self.cubin_triple,
            chip=find_chip(self.cubin_chip).name,
            features=self.cubin_features,
            O=self.opt_level,
            ptxas_cmd_options=self.ptxas_cmd_options,
        )
        self.lower(root, self.cubin_chip, attach, self.cubin_format)


@dataclass(frozen=True)
class LowerToROCDLPipeline(_VendorPipeline):
    """What `xgpu compile` runs for AMD, then `gpu-to-llvm` and `gpu-module-to-binary`."""

    name: ClassVar[str] = "gpu-lower-to-rocdl-pipeline"
    vendor: ClassVar[Vendor] = AMD

    chip: str = ""
    """The chip, such as gfx942. It may also be given as `chipset`."""
    chipset: str = ""
    """MLIR's name for `chip`."""
    features: str = ""
    """LLVM's features, such as `+wavefrontsize64`."""
    format: str = "isa"
    """A format of `gpu-module-to-binary`. The default, assembly, needs no tool of AMD's."""
    runtime: Runtime = "HIP"
    """The runtime whose `printf` the kernels call."""

    def run(self, root: Operation) -> None:
        if not (target := self.chip or self.chipset):
            raise Error(f"pass '{self.name}' needs a chip", hint="add an option like chip=gfx942")
        chip = find_chip(target).name
        attach = ROCDLAttachTargetPass(chip=chip, features=self.features, O=self.opt_level)
        self.lower(root, target, attach, self.format, runtime=self.runtime)
