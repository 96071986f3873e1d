"""Finds the globals that carry values from one launch or call to the next."""

from xdsl.dialects.builtin import IntegerAttr, StringAttr
from xdsl.ir import Operation, SSAValue
from xdsl.utils.hints import isa

from xgpu.dialects import gpu, llvm
from xgpu.dialects.core import memref
from xgpu.dialects.utils import lookup_symbol
from xgpu.ir import GlobalAddress
from xgpu.targets import NVIDIA

from .aliasing import final_uses
from .effects import only_reads


def written_globals(root: Operation) -> dict[Operation, Operation]:
    """The globals that code in `root` may change, each with an op that may do so."""
    found: dict[Operation, Operation] = {}
    seen = set[SSAValue]()
    for op in root.walk():
        if (address := GlobalAddress.find(op)) and (name := address.reference(op)):
            if _is_for_the_linker(op.parent_op()):
                continue
            variable = lookup_symbol(op, name)
            if variable is None or variable in found or not _outlives_a_launch(variable):
                continue
            if (writer := _writer(op.results[0], seen)) is not None:
                found[variable] = writer
    return found


def _is_for_the_linker(op: Operation | None) -> bool:
    """Whether `op` is a list such as `llvm.used`, which no code can read."""
    return isinstance(op, llvm.GlobalOp) and op.section == StringAttr("llvm.metadata")


def _outlives_a_launch(op: Operation) -> bool:
    if not isinstance(op, memref.GlobalOp | llvm.GlobalOp) or "constant" in op.properties:
        return False
    if isinstance(op, llvm.GlobalOp):
        return op.address_space != NVIDIA.workgroup_space
    space = memref.memory_space(op.type)
    if isinstance(space, gpu.AddressSpaceAttr):
        return space.data != gpu.AddressSpace.WORKGROUP
    return not isa(space, IntegerAttr) or space.value.data != NVIDIA.workgroup_space


def _writer(buffer: SSAValue, only_read: set[SSAValue]) -> Operation | None:
    """An op that writes to `buffer`, or takes it where it cannot be followed."""
    for use in final_uses(buffer, only_read):
        if not only_reads(op := use.operation, op.operands[use.index]):
            return op
    return None
