"""NVIDIA's exchanges within a warp, after the pseudocode of the PTX manual."""

from xgpu.simulator.emit.control import Variable, set_bits, when
from xgpu.simulator.emit.values import BOOL, I32, Value, composite, intrinsic, select

from .arithmetic import combine
from .base import Call, Effect, rule
from .waiting import Meeting


@rule("llvm.nvvm.shfl.sync.(idx|up|down|bfly).[if]32(p?)", Effect.SUSPENDS, ops="nvvm.shfl.sync")
def _shuffle(call: Call) -> Value:
    value, offset, control = call.argument(1), call.integer(2) & 31, call.integer(3)
    meeting = Meeting(call, value, mask=call.integer(0))
    lane, segment = meeting.lane, control >> 8 & 31
    limit = lane & segment | control & 31 & ~segment
    source = {
        "up": lane - offset,
        "down": lane + offset,
        "bfly": lane ^ offset,
        "idx": lane & segment | offset & ~segment,
    }[call[1]]
    is_valid = source.compare("sge" if call[1] == "up" else "sle", limit)
    received = meeting.read(select(is_valid, source, lane), value.type, may_be_absent=False)
    return composite(call.result, [received, is_valid])


@rule("llvm.nvvm.vote.(all|any|uni|ballot).sync", Effect.SUSPENDS, ops="nvvm.vote.sync")
def _vote(call: Call) -> Value:
    mask = call.integer(0)
    meeting = Meeting(call, call.integer(1), mask=mask)
    voters = meeting.active.to(I32) & mask
    votes = meeting.ballot(BOOL, lambda vote: vote).to(I32) & mask
    all, any = votes == voters, votes != 0
    return {"all": all, "any": any, "uni": all | ~any, "ballot": votes}[call[1]]


@rule("llvm.nvvm.match.(any|all).sync.i(?:32|64)p?", Effect.SUSPENDS, ops="nvvm.match.sync")
def _match(call: Call) -> Value:
    mask, value = call.integer(0), call.integer(1)
    meeting = Meeting(call, value, mask=mask)
    alike = meeting.ballot(value.type, lambda other: other.compare("eq", value)).to(I32) & mask
    if call[1] == "any":
        return alike
    agree = alike == meeting.active.to(I32) & mask
    return composite(call.result, [select(agree, alike, 0), agree])


@rule(
    "llvm.nvvm.redux.sync.(add|and|or|xor|min|max|umin|umax|fmin|fmax)(.abs)?(.NaN)?",
    Effect.SUSPENDS,
    ops="nvvm.redux.sync",
)
def _reduce(call: Call) -> Value:
    kind, value, mask = call[1], call.argument(0), call.integer(1)
    value = intrinsic("fabs", value) if call[2] else value
    if kind[0] == "f":
        kind = kind[1:] + ("imum" if call[3] else "imumnum")
    kind = {"min": "smin", "max": "smax"}.get(kind, kind)
    meeting = Meeting(call, value, mask=mask)
    total = Variable(I32(0) if kind in ("add", "xor") else value)
    for lane in set_bits(meeting.active):
        with when(mask.bit(lane)):
            total.value = combine(kind, total.value, meeting.read(lane, value.type))
    return total.value


@rule("llvm.nvvm.elect.sync", Effect.SUSPENDS)
def _elect(call: Call) -> Value:
    meeting = Meeting(call, mask=call.integer(0))
    leader = (meeting.active.to(I32) & call.integer(0)).lowest_bit()
    is_leader = leader == meeting.lane
    return is_leader if call.result == BOOL else composite(call.result, [leader, is_leader])


@rule("llvm.nvvm.activemask", Effect.CONVERGES)
def _active_mask(call: Call) -> Value:
    return Meeting(call).active.to(I32)
