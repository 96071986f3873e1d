"""The arithmetic of `wgmma`, and the canonical layouts that its descriptors name."""

from collections.abc import Callable

from xgpu.simulator.core.events import Access, Mode
from xgpu.simulator.core.memory import allocate, stay_inside
from xgpu.simulator.core.observing import is_observed
from xgpu.simulator.core.state import Space, the_launch, this_thread
from xgpu.simulator.emit.control import counting, when
from xgpu.simulator.emit.functions import Bool, Int32, Int64, constant_bytes, native
from xgpu.simulator.emit.values import F64, I8, I16, I32, I64, Float, Int, Ptr, call, select, vector

from .bulk import swizzled
from .moves import add_move, announce
from .records import CHUNK, Flight, Queue

ROW_BYTES = 32
"""The length of k in one instruction."""
WARP_ROWS, MAX_COLUMNS = 16, 256
"""Each warp multiplies 16 rows of A with all of B, which is kept transposed below them."""
_ROWS = WARP_ROWS + MAX_COLUMNS
_ADDRESS_MASK = (1 << 18) - 1
_LANES = 8


def packed_rows() -> Ptr:
    """Room for the rows of A and B as they are stored, and after that, as `f64`."""
    flight = Flight.current()
    with when(flight.factors.is_null()):
        flight.factors = allocate(I64(_ROWS * ROW_BYTES * (1 + 8 * F64.bytes)), I64(64))
    return flight.factors


def _decoded_rows() -> Ptr:
    return Flight.current().factors + _ROWS * ROW_BYTES


@native()
def gather_rows(
    rows: Ptr,
    descriptor: Int64,
    first: Int32,
    count: Int32,
    is_transposed: Bool,
    queue: Queue,
    site: Int32,
) -> None:
    """Reads `count` rows of a matrix, from `first` on. The reads join `queue`, if there is one."""
    launch, own = the_launch(), this_thread().block.workgroup_offset
    start, leading, stride = ((descriptor >> bit & 0x3FFF).to(I32) * CHUNK for bit in (0, 16, 32))
    span = (constant_bytes(bytes((CHUNK, 128, 64, 32))) + (descriptor >> 62)).load(I8).to(I32)
    is_plain, per_span = span == CHUNK, span // CHUNK
    # The field is too short for the part of an address that tells the blocks of a cluster apart.
    start = start - own & _ADDRESS_MASK
    origin = launch.workgroup + (own + start)
    for index in counting(count * (ROW_BYTES // CHUNK)):
        # A chunk is half of a row or, transposed, one k of eight rows.
        row, half, k = first + (index >> 1), index & 1, index & 15
        by_row = (row >> 3) * stride + (row & 7) * span + half * select(is_plain, leading, CHUNK)
        tile = (first >> 3) + (index >> 4)
        along, across = select(is_plain, stride, leading), select(is_plain, leading, stride)
        by_k = tile % per_span * CHUNK + tile // per_span * along + (k & 7) * span
        by_k += (k >> 3) * across
        linear = start + select(is_transposed, by_k, by_row)
        offset = own + swizzled(linear, span, (descriptor >> 49 & 7).to(I32))
        stay_inside(Space.WORKGROUP, offset.to(I64), I64(CHUNK), site)
        chunk = launch.workgroup + offset
        if is_observed(Access):
            announce(site, I32(Mode.READ), chunk, I32(CHUNK), origin)
            with when(~queue.is_null()):
                move = add_move(queue, site)
                move.source, move.size = chunk, CHUNK
        with when(~is_transposed):
            (rows + index * CHUNK).copy_from(chunk, I64(CHUNK))
        with when(is_transposed):
            for each in counting(8):
                place = rows + (((index >> 4) * 8 + each) * ROW_BYTES + k * 2)
                place.store((chunk + each * 2).load(I16))


def decode_rows(first: int, count: int, depth: int, element: Callable[[Ptr, Int], Float]) -> None:
    """Widens rows of `depth` elements. `element` takes the first row, and an element's index."""
    packed, decoded = packed_rows() + first * ROW_BYTES, _decoded_rows() + first * depth * F64.bytes
    for index in counting(count * depth):
        (decoded + index * F64.bytes).store(element(packed, index))


@native()
def add_products(sums: Ptr, count: Int32, depth: Int32) -> None:
    """Adds the running lane's share of the product to its `count` accumulators, which are `f64`."""
    rows, lane, part = _decoded_rows(), this_thread().lane, vector(_LANES, F64)
    for index in counting(count):
        row = (lane >> 2) + (index & 2) * 4
        column = (index >> 2) * 8 + (lane & 3) * 2 + (index & 1)
        a, b = (rows + each * depth * F64.bytes for each in (row, column + WARP_ROWS))
        total = sums + index * F64.bytes
        for offset in (step * part.bytes for step in counting(depth // _LANES)):
            products = (a + offset).load(part).binary("fmul", (b + offset).load(part))
            name = f"llvm.vector.reduce.fadd.{part.mangled}"
            total.store(call(name, F64, total.load(F64), products))
