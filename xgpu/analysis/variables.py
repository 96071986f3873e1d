"""Finds the globals that carry values from one launch or call to the next."""

from xdsl.dialects.builtin import IntegerAttr
from xdsl.ir import Operation, SSAValue
from xdsl.utils.hints import isa

from xgpu.dialects import gpu, llvm
from xgpu.dialects.core import func, memref
from xgpu.dialects.utils import lookup_symbol
from xgpu.targets import NVIDIA

from .buffer_effects import READS, VIEWS


def written_globals(root: Operation) -> dict[Operation, Operation]:
    """Those that code in `root` may change, each with an op that may do so."""
    found: dict[Operation, Operation] = {}
    seen = set[SSAValue]()
    for op in root.walk():
        if isinstance(op, memref.GetGlobalOp | llvm.AddressOfOp):
            name = op.global_name if isinstance(op, llvm.AddressOfOp) else op.name_
            variable = lookup_symbol(op, name)
            if variable is None or variable in found or not _outlives_a_launch(variable):
                continue
            if (writer := _writer(op.results[0], seen)) is not None:
                found[variable] = writer
    return found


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
    reached, pending = {buffer}, [buffer]
    while pending:
        for use in pending.pop().uses:
            if _only_reads(use.operation, use.index):
                continue
            if (same := _passed_on(use.operation, use.index)) is None:
                return use.operation
            if same not in reached and same not in only_read:
                reached.add(same)
                pending.append(same)
    only_read |= reached
    return None


def _only_reads(op: Operation, index: int) -> bool:
    if isinstance(op, memref.CopyOp):
        return index == 0
    if isinstance(op, gpu.MemcpyOp):
        return index == len(op.operands) - 1
    return op.name in READS or isinstance(op, llvm.LoadOp | gpu.HostRegisterOp)


def _passed_on(op: Operation, index: int) -> SSAValue | None:
    if op.name in VIEWS or isinstance(op, llvm.GEPOp | llvm.AddrSpaceCastOp):
        return op.results[0]
    callee = lookup_symbol(op, op.callee) if isinstance(op, func.CallOp) else None
    entry = callee and callee.regions[0].first_block
    return entry.args[index] if entry else None
