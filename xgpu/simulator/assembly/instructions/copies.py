"""Asynchronous copies, and tensor maps."""

from xgpu.runtime import tensor_maps
from xgpu.simulator.assembly.instruction import Instruction, instruction
from xgpu.simulator.assembly.syntax import Address, Vector
from xgpu.simulator.core.events import ProxyFence, ProxyOrder
from xgpu.simulator.core.observing import notify
from xgpu.simulator.emit.control import when
from xgpu.simulator.emit.values import BOOL, I16, I32, I64, Int, Ptr, integer, select
from xgpu.simulator.rules import copies
from xgpu.simulator.rules.base import Effect, Pointer
from xgpu.simulator.rules.memory import copy
from xgpu.simulator.rules.pointers import Memory
from xgpu.simulator.rules.waiting import synchronise_subgroup
from xgpu.support.errors import Error

from .memory import take_cache_hints

_SIGNALS = "mbarrier::complete_tx::bytes"
_OPERATIONS = "|".join(copies.REDUCTIONS)


@instruction("cp.async.ca cp.async.cg")
def _copy(it: Instruction) -> None:
    it.need("shared(::cta)?")
    it.need("global")
    size, has_source_size = it.constant(2), len(it.operands) - take_cache_hints(it) > 3
    present = I32(size)
    if has_source_size:
        is_switch = it.is_predicate(3)
        present = select(it.read(3, BOOL), I32(0), size) if is_switch else it.read(3, I32)
    places = it.pointer(0, Memory.WORKGROUP), it.pointer(1, Memory.HOST)
    it.run(f"llvm.nvvm.{it.opcode}.shared.global.{size}.s", None, *places, present)


@instruction("cp.async.commit_group cp.async.wait_all cp.async.wait_group")
@instruction("cp.async.bulk.commit_group cp.async.bulk.wait_group")
def _group(it: Instruction) -> None:
    pending = [I32(it.constant(0))] if it.opcode.endswith("wait_group") else []
    it.run(f"llvm.nvvm.{it.opcode.replace('_', '.')}{it.options('read')}", None, *pending)


def _direction(it: Instruction) -> tuple[Memory, Memory]:
    """Takes the spaces of the target and of the source, and how the copy completes."""
    spaces = [it.need("global|shared::(cta|cluster)") for _ in range(2)]
    target, source = (Memory.HOST if each == "global" else Memory.WORKGROUP for each in spaces)
    if target is source is Memory.HOST:
        raise Error("it copies within global memory")
    it.need("bulk_group" if target is Memory.HOST else _SIGNALS)
    take_cache_hints(it)
    return target, source


def _combiner(it: Instruction) -> Ptr:
    operation, kind = it.need(_OPERATIONS), it.kind().name.replace("b32", "u32")
    it.take("noftz")
    if (kind := kind.replace("b64", "u64")) not in copies.REDUCTIONS[operation].split():
        raise Error(f"'{operation}' does not take '{kind}'")
    return copies.combiner(operation, kind)


@instruction("cp.async.bulk cp.reduce.async.bulk")
def _copy_bytes(it: Instruction) -> None:
    target, source = _direction(it)
    combine = _combiner(it) if "reduce" in it.opcode else None
    mbarrier = mask = None
    if target is Memory.WORKGROUP:
        mbarrier = it.pointer(3, target)
        mask = it.read(4, I16) if it.take("multicast::cluster") else None
    places = it.pointer(0, target), it.pointer(1, source)
    copies.copy_bytes(it.call, *places, it.read(2, I32), mbarrier, mask, combine)


@instruction("st.async red.async")
def _store_and_signal(it: Instruction) -> None:
    it.options("weak|relaxed", "cluster")
    it.need(_SIGNALS)
    memory, combine = it.space(), None
    bits = 64 if not {"b64", "u64", "s64", "f64"}.isdisjoint(it.modifiers) else 32
    if it.opcode == "red.async":
        combine = _combiner(it)
    else:
        bits = int(it.take("v2|v4" if bits == 32 else "v2")[1:] or 1) * bits
        it.kind("[bsuf](32|64)")
    value = it.read(1, integer(bits))
    copies.store_and_signal(it.call, it.pointer(0, memory), value, it.pointer(2, memory), combine)


def _box(it: Instruction, index: int) -> tuple[Pointer, list[Int]]:
    """The map and the coordinates of `[map, {x, y}]`."""
    it.take("tile")
    rank = int(it.need("[1-5]d")[0])
    match it.operand(index):
        case Address(base, offset, (Vector(corner),)) if len(corner) == rank:
            return it.pointer(base, Memory.HOST).moved(offset), [it.read(c, I32) for c in corner]
        case _:
            raise Error(f"it needs a tensor map with {rank} coordinates")


@instruction("cp.async.bulk.tensor cp.reduce.async.bulk.tensor")
def _copy_box(it: Instruction) -> None:
    target, source = _direction(it)
    if target is source:
        raise Error("it has no tensor in global memory")
    map, corner = _box(it, int(source is Memory.HOST))
    name, shape = "llvm.nvvm.cp.async.bulk.tensor", f"tile.{len(corner)}d"
    if target is Memory.HOST:
        action = f"reduce.{it.need(_OPERATIONS)}" if "reduce" in it.opcode else "s2g"
        return it.run(f"{name}.{action}.{shape}", None, it.pointer(1, source), map, *corner)
    if "reduce" in it.opcode:
        raise Error("it reduces to workgroup memory")
    it.take("cta_group::1")
    multicasts = bool(it.take("multicast::cluster"))
    options = it.read(3, I16) if multicasts else I16(0), I64(0), BOOL(multicasts)
    places = it.pointer(0, target), it.pointer(2, target)
    return it.run(f"{name}.g2s.{shape}", None, *places, map, *corner, *options)


@instruction("cp.async.bulk.prefetch", passive=True)
def _prefetch(it: Instruction) -> None:
    it.options("L2", "global")
    take_cache_hints(it)
    if it.take("tensor"):
        _box(it, 0)
    else:
        it.pointer(0, Memory.HOST)
        it.read(1, I32)


@instruction("tensormap.replace")
def _replace(it: Instruction) -> None:
    it.need("tile")
    offset, size, count = tensor_maps.LAYOUT[it.need("|".join(tensor_maps.LAYOUT))]
    it.need("b1024")
    it.need(f"b{8 * size}")
    map, index = it.pointer(0, it.space()), it.constant(1) if count > 1 else 0
    value = it.read(1 + (count > 1), integer(8 * size))
    # PTX takes an ordinal up to 4 for a stride too, though no tensor has so many.
    if index not in range(tensor_maps.MAX_RANK):
        raise Error(f"a tensor has no dimension {index}")
    if index < count:
        it.call.store(map.moved(offset + index * size), value)


@instruction("tensormap.cp_fenceproxy", Effect.SUSPENDS)
def _publish_map(it: Instruction) -> None:
    for modifier in ("global", "shared::cta", "tensormap::generic", "release", "sync", "aligned"):
        it.need(modifier)
    it.need("cta|cluster|gpu|sys")
    if it.constant(2) != tensor_maps.SIZE:
        raise Error(f"a tensor map has {tensor_maps.SIZE} bytes")
    places = it.pointer(0, Memory.HOST), it.pointer(1, Memory.WORKGROUP)
    meeting = synchronise_subgroup(it.call, I32(-1))
    with when(meeting.lane == meeting.active.lowest_bit().to(I32)):
        copy(it.call, *places, tensor_maps.SIZE, tensor_maps.ALIGNMENT)
        notify(ProxyFence(ProxyOrder.MAP_RELEASE))
    synchronise_subgroup(it.call, I32(-1))
