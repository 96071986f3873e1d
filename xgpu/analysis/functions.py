"""Recognising functions and kernels, whichever dialect defines them."""

from xdsl.ir import Operation, Region
from xdsl.traits import CallableOpInterface, ReturnLike

from xgpu.dialects import gpu, llvm

_KERNEL_MARKS = (gpu.KERNEL, "nvvm.kernel", "rocdl.kernel")
_KERNEL_CONVENTIONS = (llvm.CConv.PTX_KERNEL, llvm.CConv.AMDGPU_KERNEL)


def is_kernel(op: Operation) -> bool:
    """Whether `op` is a kernel, before or after lowering."""
    if isinstance(op, llvm.FuncOp) and op.cconv.data in _KERNEL_CONVENTIONS:
        return True
    return any(mark in op.attributes for mark in _KERNEL_MARKS)


def is_function(op: Operation) -> bool:
    return bool(op.regions) and op.has_trait(CallableOpInterface, value_if_unregistered=False)


def function_at(op: Operation | None) -> Operation | None:
    """The innermost function that is or holds `op`."""
    while op is not None and not is_function(op):
        op = op.parent_op()
    return op


def is_replaceable(function: Operation) -> bool:
    """Whether the linker may choose a body that does something else."""
    linkage = function.properties.get("linkage") or function.attributes.get("llvm.linkage")
    replaceable = (llvm.Linkage.WEAK, llvm.Linkage.LINKONCE)
    return isinstance(linkage, llvm.LinkageAttr) and linkage.data in replaceable


def returns_of(body: Region) -> list[Operation]:
    ends = filter(None, (block.last_op for block in body.blocks))
    return [op for op in ends if op.has_trait(ReturnLike, value_if_unregistered=False)]


def defined_functions(module: Operation) -> list[Operation]:
    return [
        op for op in module.regions[0].block.ops if is_function(op) and op.regions[0].first_block
    ]
