"""AMD's exchanges within a wave. The active lanes are those that reconverge at the op."""

from xgpu.simulator.core.state import this_thread
from xgpu.simulator.emit.control import Variable, set_bits
from xgpu.simulator.emit.values import BOOL, I32, Int, Value, composite, integer, intrinsic, select
from xgpu.support.errors import Error

from .arithmetic import combine
from .base import Call, Effect, rule
from .waiting import Meeting


def _addressed_lane(call: Call, address: Int) -> Int:
    return address >> 2 & call.chip.subgroup_size - 1


@rule("llvm.amdgcn.ds.bpermute", Effect.CONVERGES)
def _pull(call: Call) -> Value:
    meeting = Meeting(call, call.integer(1))
    return meeting.read(_addressed_lane(call, call.integer(0)), I32)


@rule("llvm.amdgcn.ds.permute", Effect.CONVERGES)
def _push(call: Call) -> Value:
    """Of several lanes that send to one, the highest wins."""
    meeting = Meeting(call, call.integer(0), call.integer(1))
    received = Variable(I32(0))
    for lane, address in meeting.values(I32):
        is_mine = _addressed_lane(call, address) == meeting.lane
        received.value = select(is_mine, meeting.read(lane, I32, offset=4), received.value)
    return received.value


def _within_quad(lane: Int, selectors: int) -> Int:
    return lane & ~3 | I32(selectors) >> (lane & 3) * 2 & 3


@rule("llvm.amdgcn.ds.swizzle", Effect.CONVERGES)
def _swizzle(call: Call) -> Value:
    pattern = call.constant(1) & 0xFFFF
    meeting = Meeting(call, call.integer(0))
    lane, mask = meeting.lane, pattern & 31
    if pattern >= 0xE000:
        # The FFT mode: the lane's bits in reverse, above those that the mask keeps.
        source = intrinsic("bitreverse", lane & 31) >> 27 >> mask.bit_count() | lane & mask
    elif pattern >= 0xC000:
        step = (pattern >> 5 & 31) * (-1 if pattern & 0x400 else 1)
        source = lane & mask | lane + step & ~mask
    elif pattern >= 0x8000:
        source = _within_quad(lane, pattern & 0xFF)
    else:
        source = (lane & mask | pattern >> 5 & 31) ^ pattern >> 10
    return meeting.read(lane & 32 | source & 31, I32)


@rule("llvm.amdgcn.ballot", Effect.CONVERGES)
def _ballot(call: Call) -> Value:
    votes = Meeting(call, call.integer(0)).ballot(BOOL, lambda vote: vote)
    return votes.to(integer(call.result.bits))


_ORDERS = ("eq", "gt", "ge", "lt", "le", "ne")
_PREDICATES = {
    "i": dict(
        enumerate(["eq", "ne", *(sign + each for sign in "us" for each in _ORDERS[1:5])], 32)
    ),
    "f": {7: "ord", 8: "uno"}
    | {
        first + n: kind + each
        for kind, first in (("o", 1), ("u", 9))
        for n, each in enumerate(_ORDERS)
    },
}
"""LLVM's predicates, by their numbers."""


@rule("llvm.amdgcn.([if])cmp", Effect.CONVERGES)
def _compare_in_each_lane(call: Call) -> Value:
    if (predicate := _PREDICATES[call[1]].get(call.constant(2))) is None:
        raise Error(f"'{call[0]}' has no predicate {call.constant(2)}")
    read = call.integer if call[1] == "i" else call.real
    votes = Meeting(call, read(0).compare(predicate, read(1))).ballot(BOOL, lambda vote: vote)
    return votes.to(integer(call.result.bits))


@rule("llvm.amdgcn.inverse.ballot")
def _own_bit(call: Call) -> Value:
    return call.integer(0).bit(this_thread().lane)


@rule("llvm.amdgcn.writelane")
def _write_lane(call: Call) -> Value:
    is_chosen = call.integer(1) & call.chip.subgroup_size - 1 == this_thread().lane
    return select(is_chosen, call.argument(0), call.argument(2))


@rule("llvm.amdgcn.wave.reduce.(add|and|or|xor|u?min|u?max)", Effect.CONVERGES)
def _reduce(call: Call) -> Value:
    value, kind = call.integer(0), {"min": "smin", "max": "smax"}.get(call[1], call[1])
    meeting = Meeting(call, value)
    total = Variable[Value](value.type(0) if kind in ("add", "xor") else value)
    for lane in set_bits(meeting.active):
        total.value = combine(kind, total.value, meeting.read(lane, value.type))
    return total.value


@rule("llvm.amdgcn.read(first)?lane", Effect.CONVERGES)
def _read_lane(call: Call) -> Value:
    value = call.argument(0)
    meeting = Meeting(call, value)
    first = meeting.active.lowest_bit().to(I32)
    lane = first if call[1] else call.integer(1) & call.chip.subgroup_size - 1
    return meeting.read(lane, value.type, may_be_absent=False)


def _dpp_source(call: Call, control: int, lane: Int) -> tuple[Int, Int]:
    """The lane to read, and whether there is one."""
    row, column, amount, always = lane & ~15, lane & 15, control & 15, BOOL(1)
    is_gcn = call.chip.chipset.major < 10
    if control < 0x100:
        return _within_quad(lane, control), always
    match control & ~15, amount:
        case 0x100, _ if amount:
            return lane + amount, column + amount < 16
        case 0x110, _ if amount:
            return lane - amount, column >= amount
        case 0x120, _ if amount:
            return row | lane - amount & 15, always
        case 0x130, 0 | 8 if is_gcn:
            source = lane + (1 if amount == 0 else -1)
            return source, source < 64
        case 0x130, 4 | 12 if is_gcn:
            return lane + (1 if amount == 4 else -1) & 63, always
        case 0x140, 0 | 1:
            return lane ^ (7 if amount else 15), always
        case 0x140, 2 if is_gcn:
            return row - 1, lane >= 16
        case 0x140, 3 if is_gcn:
            return I32(31), lane >= 32
        case 0x150, _ if not is_gcn or call.chip.chipset >= (9, 0, 10):
            return row | amount, always
        case 0x160, _ if not is_gcn:
            return lane ^ amount, always
        case _:
            raise Error(f"{call.chip} has no DPP control {control:#x}")


@rule("llvm.amdgcn.(update|mov).dpp", Effect.CONVERGES)
def _data_parallel_move(call: Call) -> Value:
    old, value = call.argument(0), call.argument(-5)
    control, rows, banks, bound_control = map(call.constant, range(-4, 0))
    meeting = Meeting(call, value)
    lane = meeting.lane
    source, exists = _dpp_source(call, control, lane)
    missing = value.type.zero if bound_control else old
    received = select(exists, meeting.read(source, value.type, missing), missing)
    return select(I32(rows).bit(lane >> 4) & I32(banks).bit(lane >> 2 & 3), received, old)


@rule("llvm.amdgcn.permlane(x?)16", Effect.CONVERGES)
def _permute_in_rows(call: Call) -> Value:
    old, value = call.argument(0), call.argument(1)
    fetch_inactive, bound_control = call.constant(4), call.constant(5)
    meeting = Meeting(call, value)
    lane = meeting.lane
    selectors = select(lane.bit(3), call.integer(3), call.integer(2))
    source = (lane & ~15 ^ (16 if call[1] else 0)) | selectors >> (lane & 7) * 4 & 15
    missing = value.type.zero if bound_control or fetch_inactive else old
    return meeting.read(source, value.type, missing)


@rule("llvm.amdgcn.permlane(16|32).swap", Effect.CONVERGES)
def _swap_rows(call: Call) -> Value:
    """The odd rows of the first operand change places with the even rows of the second."""
    first, second, width = call.integer(0), call.integer(1), int(call[1])
    keeps_own = not (call.constant(2) or call.constant(3))
    meeting = Meeting(call, first, second)
    partner, is_odd = meeting.lane ^ width, meeting.lane & width != 0
    from_even = meeting.read(partner, I32, first if keeps_own else None, offset=4)
    from_odd = meeting.read(partner, I32, second if keeps_own else None)
    return composite(
        call.result, [select(is_odd, from_even, first), select(is_odd, second, from_odd)]
    )


@rule("llvm.amdgcn.permlane64", Effect.CONVERGES)
def _swap_halves(call: Call) -> Value:
    value = call.argument(0)
    meeting = Meeting(call, value)
    return meeting.read(meeting.lane ^ 32, value.type) if call.chip.subgroup_size == 64 else value
