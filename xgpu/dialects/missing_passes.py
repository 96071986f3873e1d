"""Hints that name the pass which a leftover op was waiting for. No pass decides by them."""

from xdsl.ir import Operation

from xgpu.support.errors import Error
from xgpu.support.extensions import is_users

BUFFERIZE = (
    "turn tensors into memrefs first: mlir-opt --one-shot-bufferize="
    "'bufferize-function-boundaries function-boundary-type-conversion=identity-layout-map'"
)
"""The hint for tensors."""

_GPU_LOWERING = "convert-gpu-to-nvvm or convert-gpu-to-rocdl"

_PASSES = {
    "affine": "lower-affine",
    "amdgpu": "convert-amdgpu-to-rocdl",
    "builtin.unrealized_conversion_cast": "reconcile-unrealized-casts",
    "complex": "convert-complex-to-standard",
    "gpu": _GPU_LOWERING,
    "gpu.launch": "gpu-kernel-outlining",
    "gpu.module": "gpu-module-to-binary",
    "gpu.terminator": "gpu-kernel-outlining",
    "linalg": "convert-linalg-to-loops or gpu-offload-pipeline",
    "memref": "finalize-memref-to-llvm",
    "nvgpu": "convert-nvgpu-to-nvvm",
    "scf": "convert-scf-to-cf",
    "stencil": "gpu-offload-pipeline",
    **{f"complex.{op}": "convert-complex-to-llvm" for op in ("constant", "create", "im", "re")},
    **{
        f"memref.{op}": "expand-strided-metadata"
        for op in ("collapse_shape", "expand_shape", "subview")
    },
    **{
        f"gpu.{op}": "gpu-to-llvm"
        for op in ("alloc", "dealloc", "host_register", "launch_func", "memcpy", "memset", "wait")
    },
    **{
        each: f"convert-{each}-to-llvm"
        for each in ("arith", "cf", "func", "index", "math", "ub", "vector")
    },
}


def pass_that_lowers(op: Operation) -> str | None:
    return _PASSES.get(op.name) or _PASSES.get(op.dialect_name())


def missing_pass_hint(op: Operation) -> str:
    if is_users(type(op)):
        return "give it a rule in an xgpu.RuleSet, or expand it in a pass that runs first"
    if (name := pass_that_lowers(op)) is None:
        return f"xgpu has no pass that lowers the {op.dialect_name()} dialect"
    if name == "gpu-to-llvm" and _is_on_device(op):
        return "only host code can do this"
    return f"such ops are for {name}, which has not run or has no rule for this one"


def _is_on_device(op: Operation) -> bool:
    around = op.parent_op()
    return around is not None and (around.name == "gpu.module" or _is_on_device(around))


def cannot_lower(op: Operation) -> Error:
    return Error.at(op, f"cannot lower '{op.name}'", hint=missing_pass_hint(op))
