"""What a device function does with the buffers that it is given."""

from dataclasses import dataclass, field
from typing import cast

from xdsl.dialects.builtin import SymbolRefAttr
from xdsl.ir import Attribute, Operation, SSAValue
from xdsl.traits import IsTerminator, NoMemoryEffect

from xgpu.dialects import llvm
from xgpu.dialects.core import memref
from xgpu.dialects.core.elementwise import element_of
from xgpu.dialects.utils import symbol_name
from xgpu.ir import Convergent

from .functions import defined_functions
from .references import CALLS, reachable, references


def _names(dialect: str, ops: str) -> frozenset[str]:
    return frozenset(f"{dialect}.{op}" for op in ops.split())


VIEWS = _names(
    "memref",
    "assume_alignment cast collapse_shape expand_shape extract_strided_metadata "
    "memory_space_cast reinterpret_cast reshape subview transpose view",
) | _names("vector", "type_cast")
"""The first result of each is in the same allocation as its first operand."""

READS = (
    _names("memref", "dim load prefetch rank")
    | _names("vector", "expandload gather load maskedload transfer_read")
    | _names("affine", "load prefetch vector_load")
    | _names("gpu", "subgroup_mma_load_matrix")
)
_WRITES = (
    _names("memref", "copy store")
    | _names("vector", "compressstore maskedstore scatter store transfer_write")
    | _names("affine", "store vector_store")
)
_HARMLESS = frozenset(("gpu.printf", "cf.assert", "vector.print", "llvm.intr.assume"))
_OWN_MEMORY = (
    _names("memref", "alloc alloca get_global")
    | _names("llvm", "alloca mlir.addressof")
    | _names("gpu", "dynamic_shared_memory")
)
_FORWARDING = _names("llvm", "addrspacecast getelementptr select") | _names("arith", "select")
_UNSEEN = frozenset((*CALLS, "func.call_indirect", "llvm.inline_asm", "nvvm.inline_ptx"))


@dataclass
class BufferEffects:
    written: set[SSAValue] = field(default_factory=set[SSAValue])
    """Has each argument that is written through, or that goes where it cannot be followed."""
    synchronises: bool = False
    """A thread may see what another wrote: there is a barrier, an atomic or the like."""
    is_opaque: bool = False
    """Memory may be reached by a pointer that is made from an integer, or found in memory."""


def buffer_effects(module: Operation) -> dict[Operation, BufferEffects]:
    """Of each function in `module` that has a body."""
    order = functions = defined_functions(module)
    if len(functions) > 1:
        defined = set(functions)
        order = [op for op in reversed(reachable(references(module), functions)) if op in defined]
    effects: dict[Operation, BufferEffects] = {}
    callees: dict[str | None, tuple[Operation, BufferEffects]] = {}
    for function in order:
        effects[function] = _effects_of(function, callees)
        callees[symbol_name(function)] = function, effects[function]
    return effects


def is_pointer_like(type: Attribute) -> bool:
    return memref.as_any(type) is not None or isinstance(element_of(type), llvm.PointerType)


def _effects_of(
    function: Operation, callees: dict[str | None, tuple[Operation, BufferEffects]]
) -> BufferEffects:
    """A function that is not among `callees` is external, or is part of a recursion."""
    effects, viewed = BufferEffects(), dict[SSAValue, SSAValue]()
    for op in function.regions[0].walk():
        name = op.name
        if name in VIEWS:
            viewed[op.results[0]] = op.operands[0]
            continue
        buffers = [value for value in op.operands if is_pointer_like(value.type)]
        if name in CALLS and (callee := callees.get(_callee(op))) is not None:
            entry, own = callee[0].regions[0].first_block, callee[1]
            assert entry is not None
            pairs = zip(op.operands, entry.args, strict=False)
            effects.written.update(value for value, argument in pairs if argument in own.written)
            effects.synchronises |= own.synchronises
            effects.is_opaque |= own.is_opaque
            continue
        if name not in READS:
            effects.written.update(buffers[1:] if name == "memref.copy" else buffers)
        is_structural = bool(op.regions) and op.dialect_name() in ("scf", "affine")
        if is_structural or name in _OWN_MEMORY or name in _FORWARDING or name in _HARMLESS:
            continue
        if name in _UNSEEN or any(is_pointer_like(result.type) for result in op.results):
            effects.is_opaque = True
        if name in READS or name in _WRITES:
            continue
        if op.has_trait(Convergent, value_if_unregistered=False):
            effects.synchronises = True
        elif not _is_inert(op):
            effects.synchronises = True
            effects.is_opaque |= not buffers and name != "llvm.fence"
    pending = list(effects.written)
    while pending:
        if (source := viewed.get(pending.pop())) is not None and source not in effects.written:
            effects.written.add(source)
            pending.append(source)
    return effects


def _is_inert(op: Operation) -> bool:
    return any(op.has_trait(t, value_if_unregistered=False) for t in (NoMemoryEffect, IsTerminator))


def _callee(op: Operation) -> str:
    callee = cast(SymbolRefAttr | None, op.properties.get("callee"))
    return "" if callee is None else callee.root_reference.data
