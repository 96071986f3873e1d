"""Every pass by name. Each is imported when it is first asked for."""

import re
from importlib import import_module

from xdsl.passes import ModulePass

from xgpu.support import extensions
from xgpu.support.errors import Error, did_you_mean

_MODULES = {
    "affine-loop-tile": "transforms.affine_tiling",
    "affine-parallelize": "transforms.affine_parallelize",
    "amdgpu-emulate-atomics": "transforms.amdgpu.emulate_atomics",
    "amdgpu-fold-memrefs-ops": "transforms.amdgpu.views",
    "amdgpu-maskedload-to-load": "transforms.amdgpu.masked_loads",
    "amdgpu-resolve-strided-metadata": "transforms.amdgpu.views",
    "arith-expand": "transforms.expand_arith",
    "arith-round-exactly": "transforms.round_exactly",
    "canonicalize": "transforms.canonicalize",
    "convert-affine-for-to-gpu": "transforms.affine_for_to_gpu",
    "convert-amdgpu-to-rocdl": "transforms.amdgpu_to_rocdl",
    "convert-arith-to-amdgpu": "transforms.amdgpu.from_arith",
    "convert-arith-to-llvm": "transforms.to_llvm.arith",
    "convert-cf-to-llvm": "transforms.to_llvm.cf",
    "convert-complex-to-llvm": "transforms.to_llvm.complex",
    "convert-complex-to-standard": "transforms.complex_to_standard",
    "convert-func-to-llvm": "transforms.to_llvm.func",
    "convert-gpu-to-nvvm": "transforms.gpu_to_nvvm",
    "convert-gpu-to-rocdl": "transforms.gpu_to_rocdl",
    "convert-index-to-llvm": "transforms.to_llvm.index",
    "convert-linalg-to-affine-loops": "transforms.linalg_to_loops",
    "convert-linalg-to-loops": "transforms.linalg_to_loops",
    "convert-linalg-to-parallel-loops": "transforms.linalg_to_loops",
    "convert-math-to-llvm": "transforms.to_llvm.math",
    "convert-nvgpu-to-nvvm": "transforms.nvgpu_to_nvvm",
    "convert-math-to-rocdl": "transforms.math_to_rocdl",
    "convert-nvvm-to-llvm": "transforms.nvvm_to_llvm",
    "convert-parallel-loops-to-gpu": "transforms.parallel_loops_to_gpu",
    "convert-scf-to-cf": "transforms.scf_to_cf",
    "convert-to-llvm": "transforms.to_llvm.everything",
    "convert-ub-to-llvm": "transforms.to_llvm.ub",
    "convert-vector-to-gpu": "transforms.vector_to_gpu",
    "convert-vector-to-llvm": "transforms.to_llvm.vector",
    "convert-vector-to-scf": "transforms.to_llvm.vector",
    "cse": "transforms.cse",
    "ensure-debug-info-scope-on-llvm-func": "transforms.llvm.debug_scopes",
    "expand-strided-metadata": "transforms.expand_strided_metadata",
    "finalize-memref-to-llvm": "transforms.to_llvm.memref",
    "fold-memref-alias-ops": "transforms.fold_alias_ops",
    "gpu-annotate-buffers": "transforms.optimize.annotate_buffers",
    "gpu-assume-buffers": "transforms.optimize.arguments",
    "gpu-async-region": "transforms.async_region",
    "gpu-coarsen-blocks": "transforms.tuning.coarsening",
    "gpu-coarsen-threads": "transforms.tuning.coarsening",
    "gpu-decompose-memrefs": "transforms.decompose_memrefs",
    "gpu-double-buffer": "transforms.tuning.double_buffering",
    "gpu-drop-unused-parameters": "transforms.optimize.interfaces",
    "gpu-eliminate-barriers": "transforms.eliminate_barriers",
    "gpu-expand-all-reduce": "transforms.expand_all_reduce",
    "gpu-fold-launch-bounds": "transforms.optimize.fold_launch_bounds",
    "gpu-hint-unrolling": "transforms.optimize.unroll_hints",
    "gpu-infer-launch-bounds": "transforms.optimize.infer_launch_bounds",
    "gpu-internalize-functions": "transforms.optimize.interfaces",
    "gpu-kernel-outlining": "transforms.kernel_outlining",
    "gpu-launch-sink-index-computations": "transforms.kernel_outlining",
    "gpu-lower-to-nvvm-pipeline": "compiler.vendor_pipelines",
    "gpu-lower-to-rocdl-pipeline": "compiler.vendor_pipelines",
    "gpu-map-parallel-loops": "transforms.map_parallel_loops",
    "gpu-mark-fast-bodies": "transforms.optimize.fast_bodies",
    "gpu-mark-invariant-loads": "transforms.optimize.interfaces",
    "gpu-merge-modules": "transforms.merge_modules",
    "gpu-module-to-binary": "compiler.module_to_binary",
    "gpu-multiply-by-reciprocals": "transforms.optimize.division",
    "gpu-narrow-integers": "transforms.optimize.narrow_integers",
    "gpu-offload-pipeline": "transforms.offload",
    "gpu-pad-workgroup-buffers": "transforms.tuning.padding",
    "gpu-print-analyses": "transforms.print_analyses",
    "gpu-propagate-arguments": "transforms.optimize.arguments",
    "gpu-select-chip": "transforms.select_chip",
    "gpu-set-fastmath": "transforms.optimize.fastmath",
    "gpu-to-llvm": "transforms.gpu_to_llvm",
    "gpu-version-kernels": "transforms.optimize.versioning",
    "inline": "compiler.inline",
    "int-range-optimizations": "transforms.fold_ranges",
    "llvm-add-comdats": "transforms.llvm.linkage",
    "llvm-legalize-for-export": "transforms.llvm.legalize",
    "llvm-optimize-for-nvvm-target": "transforms.llvm.half_division",
    "llvm-request-c-wrappers": "transforms.to_llvm.func",
    "llvm-target-to-data-layout": "compiler.target_layout",
    "llvm-use-default-visibility": "transforms.llvm.linkage",
    "loop-invariant-code-motion": "transforms.loop_invariants",
    "lower-affine": "transforms.lower_affine",
    "mem2reg": "transforms.slots.promotion",
    "nvgpu-optimize-shared-memory": "transforms.optimize_shared_memory",
    "nvvm-attach-target": "transforms.attach_target",
    "nvvm-require-block-size": "transforms.optimize.interfaces",
    "reconcile-unrealized-casts": "transforms.reconcile_casts",
    "rocdl-attach-target": "transforms.attach_target",
    "rocdl-read-implicit-arguments": "transforms.rocdl_implicit_arguments",
    "scf-forall-to-parallel": "transforms.scf_to_cf",
    "scf-parallel-loop-fusion": "transforms.parallel_loop_fusion",
    "scf-parallel-loop-tiling": "transforms.parallel_loop_tiling",
    "sroa": "transforms.slots.splitting",
    "strip-debuginfo": "transforms.strip_debuginfo",
    "symbol-dce": "transforms.symbol_dce",
}

PASS_NAMES = tuple(_MODULES)

_FIRST_IN_MLIR = "if it is one of MLIR's, run it with mlir-opt and give the result to xgpu"

_LIKENESS_OF_A_TYPO = 0.85
"""The least similarity at which a name is taken for a typo. Pass names share many words."""

# MLIR's passes that GPU pipelines often have. The nearest name would mislead.
_NOT_OFFERED = (
    ("^affine-fold-memref-alias-ops$", "use lower-affine, and then fold-memref-alias-ops"),
    ("^affine-loop-invariant-code-motion$", "loop-invariant-code-motion takes affine loops too"),
    ("^convert-math-to-(nvvm|rocdl|libm|funcs)$", "convert-gpu-to-nvvm and -rocdl lower math too"),
    ("^(convert-arith-to-amdgpu|arith-emulate-unsupported-floats)$", "use arith-expand"),
    ("^memref-expand$", "leave it out: later passes do its work"),
    ("-to-(amx|emitc|libm)$|-(async|openmp)-to-", _FIRST_IN_MLIR),
    ("spirv|xevm|xegpu|linalg|tensor|tosa|sparsi|buffer(iz|-)", _FIRST_IN_MLIR),
)


def find_pass(name: str) -> type[ModulePass]:
    """The pass of that name: xgpu's, a loaded file's, xDSL's or an installed package's."""
    loaded = extensions.find(name, extensions.LOADED, lambda each: each.passes)
    if (own := name.removeprefix("xgpu-")) in _MODULES:
        if loaded is not None:
            raise Error(f"a loaded file defines the pass '{name}', which is xgpu's")
        members = vars(import_module(f"xgpu.{_MODULES[own]}")).values()
        return next(m for m in members if isinstance(m, type) and vars(m).get("name") == own)
    from xdsl.transforms import get_all_passes

    found = loaded or get_all_passes().get(name)
    found = found or extensions.find(name, extensions.installed(), lambda each: each.passes)
    if found is None:
        added = (*extensions.LOADED, *extensions.installed())
        others = [*get_all_passes(), *(other for each in added for other in each.passes)]
        hint = next((hint for pattern, hint in _NOT_OFFERED if re.search(pattern, name)), None)
        hint = hint or did_you_mean(name, [*_MODULES, *others], likeness=_LIKENESS_OF_A_TYPO)
        raise Error(f"there is no pass '{name}'", hint=hint or _FIRST_IN_MLIR)
    return found()
