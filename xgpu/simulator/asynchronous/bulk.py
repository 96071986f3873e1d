"""Cuts bulk and tensor copies into moves."""

from collections.abc import Iterator

from xgpu.runtime import tensor_maps
from xgpu.simulator.core.events import Precondition
from xgpu.simulator.core.memory import stay_inside
from xgpu.simulator.core.observing import notify
from xgpu.simulator.core.reporting import Problem, fail
from xgpu.simulator.core.state import Space, the_launch
from xgpu.simulator.emit.control import Variable, counting, when
from xgpu.simulator.emit.functions import Int32, constant_bytes, native
from xgpu.simulator.emit.records import Array, Field, Link, Record
from xgpu.simulator.emit.values import I8, I32, I64, PTR, Int, Ptr, integer, select

from .moves import add_move, announce
from .records import CHUNK, Move, Queue

_NAN_FILL = 0x7FF7
"""Repeated, these bits are a NaN of every width."""
_BOX_ALIGNMENT = 128


class End(Record):
    """The source or the target of a copy."""

    start = Field(PTR)
    origin = Field(PTR)
    site = Field(I32)
    mode = Field(I32)


class Copy(Record):
    queue = Link(lambda: Queue)
    source = Link(lambda: End)
    target = Link(lambda: End)
    combine = Field(PTR)
    """See `Move.combine`."""
    corner = Array(I32, tensor_maps.MAX_RANK)
    """A tensor copy's coordinates, innermost first."""


def _add(copy: Copy, source: Ptr, size: Int, target: Ptr, length: Int) -> Move:
    for end, address, bytes in ((copy.source, source, size), (copy.target, target, length)):
        announce(end.site, end.mode, address, bytes, end.origin)
    move = add_move(copy.queue, copy.source.site)
    move.source, move.size, move.target, move.length = source, size, target, length
    move.combine = copy.combine
    return move


@native()
def copy_bytes(copy: Copy, size: Int32) -> None:
    for offset in (index * CHUNK for index in counting(size // CHUNK)):
        _add(copy, copy.source.start + offset, I32(CHUNK), copy.target.start + offset, I32(CHUNK))


def swizzled(offset: Int, span: Int, first_row: Int | int = 0) -> Int:
    """Where a byte of workgroup memory lies, when the chunks of each `span` bytes are permuted."""
    return offset ^ ((offset >> 7) - first_row << 4 & span.max(CHUNK) - CHUNK)


def field(map: Ptr, name: str, index: Int | int = 0) -> Int:
    offset, size, _ = tensor_maps.LAYOUT[name]
    return (map + offset + index * size).load(integer(8 * size))


def _looked_up(table: list[int], index: Int) -> Int:
    return (constant_bytes(bytes(table)) + index).load(I8).to(I32)


def _element_bytes(map: Ptr) -> Int:
    return _looked_up([each.size for each in tensor_maps.ELEMENTS], field(map, "elemtype"))


def _span(map: Ptr) -> Int:
    return _looked_up([*tensor_maps.SWIZZLE_BYTES], field(map, "swizzle_mode"))


@native()
def check_map(map: Ptr, rank: Int32, site: Int32) -> None:
    """Refuses what the driver would refuse to encode, as a kernel can build any map."""

    def need(holds: Int, what: str, *values: Int) -> None:
        with when(~holds):
            fail(Problem(f"invalid tensor map: {what}, in {{thread}}"), site, *values)

    stated, address = field(map, "rank") + 1, field(map, "global_address")
    need(stated == rank, "it has {} dimensions, but the copy has {}", stated, rank)
    need((address != 0) & (address % CHUNK == 0), "its tensor is at address {:#x}", address)
    limits = {"elemtype": len(tensor_maps.ELEMENTS), "swizzle_mode": 4, "fill_mode": 2}
    for name, limit in (limits | {"interleave_layout": 1, "swizzle_atomicity": 1}).items():
        need(field(map, name) < limit, f"cannot simulate its '{name}' of {{}}", field(map, name))
    for axis in counting(rank):
        box, step = field(map, "box_dim", axis), field(map, "element_stride", axis)
        need(box - 1 < 256, "its box has the size {}, not 1 to 256", box)
        need(step - 1 < 8, "it has the element stride {}, not 1 to 8", step)
    for axis in counting(rank - 1):
        stride = field(map, "global_stride", axis)
        need(stride % CHUNK == 0, "its stride of {:bytes} is no multiple of 16", stride)
    row, span = field(map, "box_dim") * _element_bytes(map), _span(map)
    need(row % CHUNK == 0, "a row of its box has {:bytes}, which is no multiple of 16", row)
    need((span == 0) | (row <= span), "a row has {:bytes}, and its swizzle only {}", row, span)


def _chunks(copy: Copy, map: Ptr, shared: End) -> Iterator[tuple[Ptr, Ptr, Int, Int]]:
    """
    A native loop over the chunks of a box. Each has its place in workgroup memory, that of its
    part inside the tensor, and that part's offset and size.
    """
    launch, outer, element, span = the_launch(), field(map, "rank"), _element_bytes(map), _span(map)
    row_bytes, base = field(map, "box_dim") * element, (shared.start - launch.workgroup).to(I32)
    left = copy.corner[0].to(I64, signed=True) * element.to(I64)
    width = field(map, "global_dim").to(I64) * element.to(I64)
    for excess, multiple, what in (
        (base % _BOX_ALIGNMENT, _BOX_ALIGNMENT, "in workgroup memory"),
        (left % CHUNK, CHUNK, "in its tensor"),
    ):
        message = "misaligned address: the box of {thread} starts {:bytes} past a multiple of "
        problem = Problem(f"{message}{multiple} {what}")
        notify(Precondition(shared.site, excess == 0, problem, [excess]))

    def rows_along(axis: Int) -> Int:
        step = field(map, "element_stride", axis + 1)
        return (field(map, "box_dim", axis + 1) + step - 1) // step

    rows = Variable(I32(1))
    for axis in counting(outer):
        rows.value = (rows.value * rows_along(axis)).min(1 << 20)
    for row in counting(rows.value):
        rest, start = Variable(row), Variable(field(map, "global_address"))
        extent = Variable(width)
        for axis in counting(outer):
            steps = rest.value % rows_along(axis) * field(map, "element_stride", axis + 1)
            index = copy.corner[axis + 1].to(I64, signed=True) + steps.to(I64)
            is_inside = index < field(map, "global_dim", axis + 1).to(I64)
            extent.value = select(is_inside, extent.value, 0)
            start.value += index * field(map, "global_stride", axis)
            rest.value //= rows_along(axis)
        for column in (index * CHUNK for index in counting(row_bytes // CHUNK)):
            offset = swizzled(base + row * span.max(row_bytes) + column, span).to(I64)
            stay_inside(Space.WORKGROUP, offset, I64(CHUNK), shared.site)
            first = left + column.to(I64)
            low, high = (
                select(edge.is_negative(), I64(0), edge).min(extent.value)
                for edge in (first, first + CHUNK)
            )
            skip = select(high == low, I64(0), low - first).to(I32)
            inside = (start.value + low).to_pointer()
            yield launch.workgroup + offset, inside, skip, (high - low).to(I32)


@native()
def load_box(copy: Copy, map: Ptr) -> None:
    fill = select(field(map, "fill_mode") != 0, I64(_NAN_FILL * 0x0001_0001_0001_0001), 0)
    for shared, inside, skip, size in _chunks(copy, map, copy.target):
        move = _add(copy, inside, size, shared, I32(CHUNK))
        move.skip = skip
        for half in (0, 8):
            (move.data.start + half).store(fill)


@native()
def store_box(copy: Copy, map: Ptr) -> None:
    for axis in counting(field(map, "rank") + 1):
        corner = copy.corner[axis]
        problem = Problem("out of bounds: {thread} stores a box at the negative coordinate {}")
        values = [corner.to(I64, signed=True)]
        notify(Precondition(copy.source.site, ~corner.is_negative(), problem, values))
    for shared, inside, skip, size in _chunks(copy, map, copy.source):
        with when(size != 0):
            _add(copy, shared + skip, size, inside, size)
