"""Makes the memory that host code allocates usable by the new kernels."""

from collections.abc import Sequence

from xdsl.dialects.builtin import ModuleOp, UnrankedMemRefType
from xdsl.ir import Operation, SSAValue
from xdsl.rewriter import InsertPoint

from xgpu.analysis.aliasing import final_uses, only_compares_address
from xgpu.analysis.effects import effects_on
from xgpu.dialects import gpu
from xgpu.dialects.core import memref
from xgpu.dialects.utils import lookup_symbol, reachable_symbols
from xgpu.transforms.base import ops_within
from xgpu.transforms.loop_invariants import move_before
from xgpu.transforms.utils.editing import Emitter, replace_op

from .host import host_ops

_DEVICE_ALIGNMENT = 256
"""That of all memory from `gpu.alloc`."""


def place_buffers(module: ModuleOp, launches: Sequence[gpu.LaunchOp]) -> None:
    """What only kernels use moves to the device. What the host uses too is registered."""
    for launch in launches:
        _place_globals(launch)
    in_kernels = {op for launch in launches for op in launch.body.walk()}
    called = set[Operation]()
    for launch in ops_within(module, gpu.LaunchOp):
        called.update(reachable_symbols(launch, module, called))
    on_host = (op for op in module.ops if op not in called and not isinstance(op, gpu.ModuleOp))
    for op in [op for function in on_host for op in host_ops(function)]:
        if isinstance(op, memref.AllocLikeOp | memref.ReallocOp | memref.GetGlobalOp):
            _place(op, in_kernels)


def _is_constant(op: memref.GetGlobalOp) -> bool:
    return (
        variable := lookup_symbol(op, op.name_)
    ) is not None and "constant" in variable.properties


def _place_globals(launch: gpu.LaunchOp) -> None:
    """A kernel gets its own copy of a constant, and the address of any other global."""
    for op in ops_within(launch, memref.GetGlobalOp):
        if not _is_constant(op):
            move_before(op, launch)
    emit, copies = (
        Emitter(InsertPoint.at_start(launch.entry), launch.location),
        dict[Operation, SSAValue](),
    )
    for op in list(launch.body.walk()):
        for position, value in enumerate(op.operands):
            if isinstance(source := value.owner, memref.GetGlobalOp) and _is_constant(source):
                if source not in copies:
                    copies[source] = emit(source.clone())
                op.operands[position] = copies[source]


def _place(op: Operation, in_kernels: set[Operation]) -> None:
    buffer = op.results[0]
    uses = list(final_uses(buffer))
    users = [use.operation for use in uses]
    frees = [each for each in users if isinstance(each, memref.DeallocOp)]
    on_host = [
        use
        for use in uses
        if use.operation not in in_kernels
        and not isinstance(use.operation, memref.DeallocOp | gpu.MemcpyOp | gpu.MemsetOp)
        and not only_compares_address(use.operation)
    ]
    may_escape = any(
        effects_on(use.operation, use.operation.operands[use.index]) is None for use in on_host
    )
    if in_kernels.isdisjoint(users) and not may_escape:
        return
    if any(isinstance(each, gpu.HostRegisterOp) for each in users):
        return
    is_freed_here = all(each.memref is buffer for each in frees)
    if isinstance(op, memref.AllocOp) and not on_host and is_freed_here and _fits_device(op):
        for free in frees:
            Emitter.before(free).op(gpu.DeallocOp(buffer))
            replace_op(free, ())
        type = memref.ranked_type(buffer)
        moved = Emitter.before(op).op(
            gpu.AllocOp(type, op.dynamic_sizes, symbols=op.symbol_operands)
        )
        moved.memref.name_hint = buffer.name_hint
        replace_op(op, [moved.memref])
        return
    emit = Emitter(InsertPoint.after(op), op.location)
    emit.op(gpu.HostRegisterOp(_unranked(emit, buffer)))
    for free in frees:
        emit = Emitter.before(free)
        emit.op(gpu.HostUnregisterOp(_unranked(emit, free.memref)))


def _fits_device(op: memref.AllocOp) -> bool:
    return op.alignment is None or op.alignment.value.data <= _DEVICE_ALIGNMENT


def _unranked(emit: Emitter, buffer: SSAValue) -> SSAValue:
    if (type := memref.as_ranked(buffer.type)) is None:
        return buffer
    unranked = UnrankedMemRefType.from_type(type.element_type, type.memory_space)
    return emit(memref.CastOp(buffer, unranked))
