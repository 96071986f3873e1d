"""Recognising functions and kernels, whichever dialect defines them."""

from xdsl.ir import Operation
from xdsl.traits import CallableOpInterface

from xgpu.dialects import gpu

_KERNEL_MARKS = (gpu.KERNEL, "nvvm.kernel", "rocdl.kernel")


def is_kernel(op: Operation) -> bool:
    """Before or after lowering."""
    return any(mark in op.attributes for mark in _KERNEL_MARKS)


def is_function(op: Operation) -> bool:
    return bool(op.regions) and op.has_trait(CallableOpInterface, value_if_unregistered=False)


def defined_functions(module: Operation) -> list[Operation]:
    return [
        op for op in module.regions[0].block.ops if is_function(op) and op.regions[0].first_block
    ]
