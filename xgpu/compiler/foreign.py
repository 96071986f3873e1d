"""Kernels from other compilers, which have chosen a vendor and perhaps a chip already."""

from xdsl.dialects.builtin import ArrayAttr, ModuleOp, StringAttr
from xdsl.ir import Attribute

from xgpu.backend.llvm_ir.properties import elements, is_array, string
from xgpu.dialects import llvm
from xgpu.support.errors import Error
from xgpu.targets import AMD, CHIPS, NVIDIA, Chip

_VENDORS = {llvm.CConv.PTX_KERNEL: NVIDIA, llvm.CConv.AMDGPU_KERNEL: AMD}
_BLOCK_SIZES = "amdgpu-flat-work-group-size"


def _kernels(module: ModuleOp) -> list[llvm.FuncOp]:
    return [op for op in module.ops if isinstance(op, llvm.FuncOp) and op.cconv.data in _VENDORS]


def _chip_of(function: llvm.FuncOp) -> Chip | None:
    return CHIPS.get(string(function.target_cpu))


def intended_chip(module: ModuleOp) -> Chip | None:
    """The chip that the `target-cpu` of the top-level kernels names."""
    return next(filter(None, map(_chip_of, _kernels(module))), None)


def retarget(module: ModuleOp, chip: Chip) -> None:
    """Check that `chip` can run the top-level kernels, and leave the choice of features to it."""
    if not (kernels := _kernels(module)):
        return
    triple = string(module.attributes.get("llvm.target_triple"))
    for kernel in kernels:
        name, vendor = kernel.sym_name.data, _VENDORS[kernel.cconv.data]
        # A calling convention alone only marks a kernel.
        if vendor != chip.vendor and (triple or kernel.target_cpu):
            raise Error.at(kernel, f"kernel '{name}' is for {vendor.name}'s chips, not {chip.name}")
        if triple and triple.partition("-")[0] != vendor.triple.partition("-")[0]:
            raise Error.at(kernel, f"kernel '{name}' is for {triple}, not {vendor.triple}")
        if (width := _subgroup_size(kernel)) not in (None, chip.subgroup_size):
            raise Error.at(
                kernel,
                f"kernel '{name}' is compiled for waves of {width} threads, "
                f"but those of {chip.name} have {chip.subgroup_size}",
                hint=f"make the LLVM IR for {chip.name}, with its default size of wave",
            )
        if vendor == chip.vendor == AMD and _BLOCK_SIZES not in map(
            _key, elements(kernel.passthrough)
        ):
            # LLVM's default, which is not that of `rocdl.kernel`.
            sizes = ArrayAttr(map(StringAttr, (_BLOCK_SIZES, f"1,{AMD.max_threads}")))
            kernel.passthrough = ArrayAttr([*elements(kernel.passthrough), sizes])
    module.attributes.pop("llvm.target_triple", None)
    for op in module.ops:
        if isinstance(op, llvm.FuncOp):
            kept = [entry for entry in elements(op.passthrough) if _key(entry) != "target-cpu"]
            op.passthrough = ArrayAttr(kept) if kept else None
            op.target_cpu = op.target_features = None


def _key(entry: Attribute) -> str:
    return string(next(iter(elements(entry)), None) if is_array(entry) else entry)


def _subgroup_size(kernel: llvm.FuncOp) -> int | None:
    features = () if kernel.target_features is None else kernel.target_features.features
    stated = (size for size in (32, 64) if StringAttr(f"+wavefrontsize{size}") in features)
    return next(stated, chip.subgroup_size if (chip := _chip_of(kernel)) else None)
