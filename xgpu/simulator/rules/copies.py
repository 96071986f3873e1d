"""`cp.async`, bulk and tensor copies, and the waits for their groups."""

from collections.abc import Iterator, Sequence

from xgpu.runtime import tensor_maps
from xgpu.simulator.asynchronous import bulk
from xgpu.simulator.asynchronous.lifetime import take_off
from xgpu.simulator.asynchronous.moves import (
    add_move,
    all_but,
    announce,
    begin_operation,
    complete_groups,
    complete_reads,
)
from xgpu.simulator.asynchronous.records import CHUNK, Group, MBarrier
from xgpu.simulator.core.events import Mode, Proxy, Wait
from xgpu.simulator.core.memory import stay_inside
from xgpu.simulator.core.observing import notify
from xgpu.simulator.core.state import Space, the_launch
from xgpu.simulator.emit.control import Variable, counting, leave, set_bits
from xgpu.simulator.emit.functions import address_of, defining
from xgpu.simulator.emit.unit import active_unit
from xgpu.simulator.emit.values import (
    BF16,
    F16,
    F32,
    F64,
    I32,
    I64,
    NULL,
    PTR,
    Int,
    Ptr,
    Value,
    integer,
    scratch,
    select,
)

from . import rounding
from .base import Call, Origin, Pointer, Transfer, expect, rule
from .mbarriers import mbarrier_at
from .memory import updated
from .pointers import Memory, from_host, offset_of, to_host

_FLOATS = {"f16": F16, "bf16": BF16, "f32": F32, "f64": F64}
_BITWISE = "u32 s32 u64 s64"
REDUCTIONS = {
    "add": "u32 s32 u64 f16 bf16 f32 f32.ftz f64",
    **dict.fromkeys(("min", "max"), f"{_BITWISE} f16 bf16"),
    **dict.fromkeys(("inc", "dec"), "u32"),
    **dict.fromkeys(("and", "or", "xor"), _BITWISE),
}
"""The types that each operation of a reducing copy takes."""
_READ = Mode.READ | Mode.COPY
_REDUCE = Mode.READ | Mode.WRITE | Mode.ATOMIC


def _located(pointer: Pointer, size: Int, site: Int) -> tuple[Ptr, Origin]:
    if pointer.memory is Memory.WORKGROUP:
        stay_inside(Space.WORKGROUP, offset_of(pointer.value), size.to(I64), site)
    return to_host(pointer.value, pointer.memory), pointer.origin or Origin.unknown()


def _issue(call: Call, pointer: Pointer, size: Int, alignment: int, mode: Mode) -> Ptr:
    """Announces one small asynchronous access, and gives its address on the host."""
    site = call.site(f"asynchronous {'store' if Mode.WRITE in mode else 'load'}")
    address, (origin, promises) = _located(pointer, size, site)
    notify(Transfer(call, pointer, size if Mode.READ in mode else alignment, mode))
    announce(site, promises | mode, address, size, origin, alignment)
    return address


@rule("llvm.nvvm.cp.async.c[ag].shared.global.(4|8|16)(.s)?", ops="nvvm.cp.async.shared.global")
def _copy(call: Call) -> None:
    queue, length = take_off().queues[Group.COPIES], int(call[1])
    size = call.integer(2) if call[2] else I32(length)
    call.assume(size <= length, f"out of bounds: a copy of {length} bytes reads {{}}", size)
    begin_operation(Wait.COPY_GROUP)
    move = add_move(queue, call.site())
    move.size, move.length = size.min(length), length
    move.target = _issue(call, call.pointer(0), move.length, length, Mode.WRITE)
    move.source = _issue(call, call.pointer(1), move.size, length, Mode.READ)


@rule("llvm.nvvm.cp.async(.bulk)?.commit.group")
def _commit(call: Call) -> None:
    take_off().queues[Group.READS if call[1] else Group.COPIES].committed += 1


@rule("llvm.nvvm.cp.async.wait.(group|all)")
def _wait(call: Call) -> None:
    queue = take_off().queues[Group.COPIES]
    queue.committed += int(call[1] == "all")
    pending = I32(0) if call[1] == "all" else call.integer(0)
    complete_groups(queue, all_but(queue, pending), I32(0))


@rule("llvm.nvvm.cp.async.bulk.wait.group(.read)?", ops="nvvm.cp.async.bulk.wait_group")
def _wait_for_bulk(call: Call) -> None:
    queues = take_off().queues
    groups = all_but(queues[Group.READS], call.integer(0))
    complete_reads(queues, groups)
    if not call[1]:
        complete_groups(queues[Group.WRITES], groups, I32(0))


def combiner(operation: str, kind: str) -> Ptr:
    """The `Move.combine` of an operation on one of its types."""
    name, scalar = f"xgpu.combine.{operation}.{kind}", kind.removesuffix(".ftz")
    type = _FLOATS.get(scalar) or integer(int(scalar[1:]))

    def flush(value: Value) -> Value:
        return value if kind == scalar else rounding.flushed(value)

    if name not in active_unit().symbols:
        with defining(name, [PTR, PTR, I32], None, "nounwind") as (target, data, length):
            for index in counting(expect(length, Int) // type.bytes):
                places = [expect(each, Ptr) + index * type.bytes for each in (target, data)]
                old, value = (flush(each.load(type)) for each in places)
                places[0].store(flush(updated(operation, old, value, signed=kind[0] == "s")))
            leave()
    return address_of(name)


def _end(site: Int, mode: Mode, address: Ptr, origin: Origin) -> bulk.End:
    end = bulk.End.at(scratch(bulk.End.SIZE))
    end.start, end.origin = address, origin.address
    end.site, end.mode = site, origin.promises | mode
    return end


def _in_each_block(call: Call, mask: Int | None, *pointers: Pointer) -> Iterator[list[Pointer]]:
    """A native loop over the blocks of a multicast, with what `pointers` are in each."""
    if mask is None:
        yield list(pointers)
        return
    launch = the_launch()
    stride = launch.workgroup_stride.to(I64)
    for rank in set_bits(mask):
        message = "out of bounds: the cluster has no block {}"
        call.require(rank < launch.cluster_blocks, message, rank)
        offsets = ((to_host(p.value, p.memory) - launch.workgroup) % stride for p in pointers)
        places = (launch.workgroup + (each + rank.to(I64) * stride) for each in offsets)
        yield [Pointer(from_host(p, Memory.WORKGROUP, PTR), Memory.WORKGROUP) for p in places]


def _begin(call: Call, target: Pointer | None, mbarrier: Pointer | None) -> bulk.Copy:
    """A copy that signals `mbarrier`, which is in the block of `target`, or else joins a group."""
    copy = bulk.Copy.at(scratch(bulk.Copy.SIZE))
    copy.clear()
    copy.queue = take_off().queues[Group.READS]
    if mbarrier is not None and target is not None:
        copy.queue = _signalled(call, target, mbarrier).moves
    begin_operation(Wait.BULK_GROUP if mbarrier is None else Wait.MBARRIER, Proxy.ASYNC)
    return copy


def _signalled(call: Call, target: Pointer, mbarrier: Pointer) -> MBarrier:
    launch = the_launch()
    ours, theirs = (
        (to_host(each.value, each.memory) - launch.workgroup) // launch.workgroup_stride.to(I64)
        for each in (target, mbarrier)
    )
    message = "invalid mbarrier: a copy to block {} of the cluster signals one in block {}"
    call.assume(ours == theirs, message, ours, theirs)
    return mbarrier_at(call, mbarrier)


def copy_bytes(
    call: Call,
    target: Pointer,
    source: Pointer,
    size: Int,
    mbarrier: Pointer | None = None,
    mask: Int | None = None,
    combine: Ptr | None = None,
) -> None:
    """A bulk copy. With an `mbarrier`, a `mask` names the blocks that it goes to."""
    call.require(size % CHUNK == 0, "misaligned address: a bulk copy of {} bytes", size)
    for own, *signalled in _in_each_block(call, mask, target, *filter(None, [mbarrier])):
        copy, ends = _begin(call, own, next(iter(signalled), None)), list[bulk.End]()
        written = Mode.WRITE if combine is None else _REDUCE
        for pointer, mode, what in ((source, _READ, "load"), (own, written, "store")):
            site = call.site(f"bulk {what}")
            address, origin = _located(pointer, size, site)
            message = f"misaligned address: a bulk {what} is {{}} bytes past a multiple of {CHUNK}"
            call.assume((excess := address.address() % CHUNK) == 0, message, excess)
            ends.append(_end(site, mode, address, origin))
        (copy.source, copy.target), copy.combine = ends, NULL if combine is None else combine
        bulk.copy_bytes(copy, size)


def store_and_signal(
    call: Call, target: Pointer, value: Value, mbarrier: Pointer, combine: Ptr | None
) -> None:
    """`st.async`, or with `combine`, `red.async`."""
    queue, length = _signalled(call, target, mbarrier).moves, value.type.bytes
    begin_operation(Wait.MBARRIER)
    move = add_move(queue, call.site())
    move.data.start.store(value)
    move.length, move.combine = length, NULL if combine is None else combine
    mode = Mode.WRITE if combine is None else _REDUCE
    move.target = _issue(call, target, move.length, length, mode)


def _flagged(call: Call, value: int, flag: int) -> Int | None:
    return call.integer(value) if call.constant(flag) else None


@rule(
    "llvm.nvvm.cp.async.bulk.(?:global.to.shared.(cluster|cta)|shared.cta.to.cluster)",
    ops="nvvm.cp.async.bulk.shared.cluster.global nvvm.cp.async.bulk.shared.cluster.shared.cta",
)
def _load_bytes(call: Call) -> None:
    mask = _flagged(call, 4, 6) if call[1] == "cluster" else None
    copy_bytes(call, call.pointer(0), call.pointer(2), call.integer(3), call.pointer(1), mask)


@rule("llvm.nvvm.cp.async.bulk.shared.cta.to.global", ops="nvvm.cp.async.bulk.global.shared.cta")
def _store_bytes(call: Call) -> None:
    copy_bytes(call, call.pointer(0), call.pointer(1), call.integer(2))


def _read_map(call: Call, pointer: Pointer, rank: int) -> Ptr:
    take_off()
    site, size = call.site("load of a tensor map"), I32(tensor_maps.SIZE)
    map, (origin, promises) = _located(pointer, size, site)
    begin_operation(Wait.NONE, Proxy.TENSOR_MAP)
    announce(site, promises | Mode.READ, map, size, origin, tensor_maps.ALIGNMENT)
    bulk.check_map(map, I32(rank), site)
    return map


def _box_ends(
    call: Call, copy: bulk.Copy, map: Ptr, shared: Pointer, corner: Sequence[Int], mode: Mode
) -> None:
    """Describes a copy whose access to the tensor has `mode`."""
    for axis, coordinate in enumerate(corner):
        copy.corner[axis] = coordinate
    load, store = call.site("tensor copy's load"), call.site("tensor copy's store")
    tensor = bulk.field(map, "global_address").to_pointer()
    box = to_host(shared.value, shared.memory)
    in_tensor, in_box = Origin(tensor, I32(0)), shared.origin or Origin(box, I32(0))
    if Mode.WRITE in mode:
        copy.source = _end(load, _READ, box, in_box)
        copy.target = _end(store, mode, tensor, in_tensor)
    else:
        copy.source = _end(load, mode, tensor, in_tensor)
        copy.target = _end(store, Mode.WRITE, box, in_box)


_TENSOR = "llvm.nvvm.cp.async.bulk.tensor"


@rule(f"{_TENSOR}.g2s(.cta)?.tile.([1-5])d", ops="nvvm.cp.async.bulk.tensor.shared.cluster.global")
def _load_box(call: Call) -> None:
    rank = int(call[2])
    mask = None if call[1] else _flagged(call, 3 + rank, 5 + rank)
    corner = [call.integer(3 + axis) for axis in range(rank)]
    if len(call.arguments) > 7 + rank:
        call.require(call.integer(7 + rank) < 2, "cannot simulate a copy for a pair of blocks")
    map = _read_map(call, call.pointer(2), rank)
    for target, mbarrier in _in_each_block(call, mask, call.pointer(0), call.pointer(1)):
        copy = _begin(call, target, mbarrier)
        _box_ends(call, copy, map, target, corner, _READ)
        bulk.load_box(copy, map)


@rule(
    f"{_TENSOR}.(?:s2g|reduce.({'|'.join(REDUCTIONS)})).tile.([1-5])d",
    ops="nvvm.cp.async.bulk.tensor.global.shared.cta nvvm.cp.async.bulk.tensor.reduce",
)
def _store_box(call: Call) -> None:
    operation, rank = call[1], int(call[2])
    map = _read_map(call, call.pointer(1), rank)
    copy, corner = _begin(call, None, None), [call.integer(2 + axis) for axis in range(rank)]
    _box_ends(call, copy, map, call.pointer(0), corner, _REDUCE if operation else Mode.WRITE)
    if operation:
        combine, type = Variable(NULL), bulk.field(map, "elemtype")
        for number, element in enumerate(tensor_maps.ELEMENTS):
            if element.name in REDUCTIONS[operation].split():
                function = combiner(operation, element.name)
                combine.value = select(type == number, function, combine.value)
        message = f"invalid tensor map: '{operation}' does not take its element type, {{}}"
        call.require(~combine.value.is_null(), message, type)
        copy.combine = combine.value
    bulk.store_box(copy, map)


@rule(
    r"llvm.nvvm.cp.async.bulk.(prefetch.L2|tensor.prefetch.[\w.]+)",
    ops="nvvm.cp.async.bulk.prefetch nvvm.cp.async.bulk.tensor.prefetch",
)
def _prefetch(call: Call) -> None:
    """There are no caches."""
