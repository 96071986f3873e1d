"""Finds what would make it wrong for one thread to do the work of several."""

from xdsl.dialects.builtin import IndexType, IntegerAttr, IntegerType
from xdsl.ir import Attribute, Operation
from xdsl.traits import ConstantLike
from xdsl.utils.hints import isa

from xgpu.analysis.buffer_effects import is_pointer_like
from xgpu.analysis.functions import is_function
from xgpu.dialects import gpu, llvm
from xgpu.dialects.core import memref
from xgpu.dialects.utils import lookup_symbol
from xgpu.ir import Allocates, Call, Convergent, CountedLoop, GlobalAddress, Loop, Uniform
from xgpu.support.errors import Error
from xgpu.transforms.index_checks import is_index_check

from .common import has_unknown_effects, is_atomic_or_fence, is_subgroup_op

_OF_CLUSTERS = (gpu.ClusterIdOp, gpu.ClusterDimOp, gpu.ClusterBlockIdOp, gpu.ClusterDimBlocksOp)

_WORKGROUP, _PRIVATE = 3, 5
"""Address spaces, which both vendors number alike."""
_NAMED_SPACES = {gpu.AddressSpace.WORKGROUP: _WORKGROUP, gpu.AddressSpace.PRIVATE: _PRIVATE}


class Checker:
    """Refuses kernels. It looks at each function that they call once."""

    def __init__(self, *, merges_threads: bool) -> None:
        self._merges_threads = merges_threads
        self._seen = set[tuple[Operation, bool]]()

    def refusal(self, op: Operation, reason: str, hint: str | None = None) -> Error:
        merged = "threads" if self._merges_threads else "blocks"
        return Error.at(op, f"cannot coarsen {merged}: {reason}", hint=hint)

    def check(self, kernel: gpu.FuncOp) -> None:
        if kernel.entry.next_block is not None:
            raise self.refusal(kernel, "the kernel has 'cf' branches", "write them with 'scf'")
        pending: list[tuple[Operation, bool, bool]] = [(kernel, False, False)]
        while pending:
            parent, is_called, may_spin = pending.pop()
            loop = Loop.find(parent)
            may_spin |= loop is not None and not isinstance(loop, CountedLoop)
            for region in parent.regions:
                spins = may_spin or region.first_block is not region.last_block
                for op in (each for block in region.blocks for each in block.ops):
                    if (callee := _callee(op)) is None:
                        self._check(op, is_called=is_called, may_spin=spins)
                        pending += [(op, is_called, spins)] if op.regions else []
                    elif (callee, spins) not in self._seen:
                        self._seen.add((callee, spins))
                        pending.append((callee, True, spins))

    def _check(self, op: Operation, *, is_called: bool, may_spin: bool) -> None:
        is_collective = is_subgroup_op(op) or isinstance(op, gpu.BarrierOp | gpu.AllReduceOp)
        name = f"'{op.name}'"
        if is_collective or isinstance(op, gpu.BoundedOp):
            if is_called:
                raise self.refusal(op, f"{name} is in a called function", "run inline first")
        elif has_unknown_effects(op) or Convergent.find(op) or _may_read_register(op):
            if _awaits_all_copies(op) or is_index_check(op):
                return
            raise self.refusal(op, f"{name} may depend on which thread runs it")
        if may_spin and is_atomic_or_fence(op):
            raise self.refusal(op, f"the loop around {name} may wait for another thread")
        if isinstance(op, gpu.AllReduceOp) and op.body.first_block is not op.body.last_block:
            raise self.refusal(op, f"the region of {name} has branches")
        unknown = (gpu.SubgroupIdOp, gpu.NumSubgroupsOp) if self._merges_threads else _OF_CLUSTERS
        if isinstance(op, unknown):
            raise self.refusal(op, f"{name} would give another number")
        space = _space(op.results[0].type) if op.results else None
        # Each copy runs an allocation anew, and gets the same global.
        is_wrongly_shared = space == _PRIVATE or (space == _WORKGROUP and not self._merges_threads)
        if (GlobalAddress.find(op) and is_wrongly_shared) or (
            Allocates.find(op) and space == _WORKGROUP
        ):
            hint = "use a workgroup or private attribution of the kernel"
            raise self.refusal(op, f"the memory of {name} cannot be dealt to the copies", hint)


def _callee(op: Operation) -> Operation | None:
    """The function that `op` calls, if its body is at hand and has no buffers of its own."""
    name = (call := Call.find(op)) and call.callee(op)
    callee = name and lookup_symbol(op, name)
    if not callee or not is_function(callee) or callee.regions[0].first_block is None:
        return None
    return None if isinstance(callee, gpu.FuncOp) and callee.workgroup_attributions else callee


def _awaits_all_copies(op: Operation) -> bool:
    """Whether `op` groups or awaits asynchronous copies, in a way that counts no groups."""
    from xgpu.dialects import nvgpu

    if isinstance(op, nvgpu.DeviceAsyncWaitOp):
        return op.numGroups is None or op.numGroups.value.data == 0
    return isinstance(op, nvgpu.DeviceAsyncCreateGroupOp)


def _may_read_register(op: Operation) -> bool:
    """Whether `op` has a result that comes from nowhere, as a vendor's ids and sizes do."""
    if Uniform.find(op):
        return True
    is_plain = op.has_trait(ConstantLike) or GlobalAddress.find(op) or Allocates.find(op)
    if op.operands or op.regions or is_plain:
        return False
    return any(
        isinstance(t, IntegerType | IndexType) or is_pointer_like(t) for t in op.result_types
    )


def _space(type: Attribute) -> int | None:
    if isinstance(type, llvm.PointerType):
        return type.address_space
    space = (buffer := memref.as_any(type)) and memref.memory_space(buffer)
    if isinstance(space, gpu.AddressSpaceAttr):
        return _NAMED_SPACES.get(space.data)
    return space.value.data if isa(space, IntegerAttr) else None
