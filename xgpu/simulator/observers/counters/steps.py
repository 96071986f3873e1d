"""Makes each thread log its steps: requests to memory, and the ends of runs of instructions."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial, reduce
from itertools import accumulate

from xdsl.dialects.builtin import CallSiteLoc, FusedLoc, IntegerAttr, NameLoc
from xdsl.ir import Attribute, Block, Operation, SSAValue
from xdsl.traits import Pure
from xdsl.utils.hints import isa

from xgpu.analysis.functions import is_kernel
from xgpu.backend.llvm_ir.properties import elements
from xgpu.backend.requests import request_of
from xgpu.dialects import llvm
from xgpu.dialects.utils import IntrinsicOp
from xgpu.simulator.core.events import Mode
from xgpu.simulator.core.observing import observed_unit
from xgpu.simulator.emit.control import Loop, Variable, when
from xgpu.simulator.emit.values import I64, Int, select
from xgpu.simulator.image import BRANCH, Site
from xgpu.simulator.rewrite.accesses import AccessOp, describe_access
from xgpu.simulator.rewrite.copier import Copier
from xgpu.simulator.rewrite.events import FunctionPlanned, OpExecuted, OpReached
from xgpu.simulator.rewrite.flow import Cycle, blocks_of
from xgpu.simulator.rewrite.plan import Plan
from xgpu.simulator.rules.base import Call, Effect, Target, Transfer
from xgpu.simulator.rules.pointers import Memory, to_host
from xgpu.support.errors import Location
from xgpu.targets import NVIDIA
from xgpu.targets.requests import WIDEST_VECTOR, request_sizes

from .log import OBSERVER, change_depth, log_access, log_piece, log_step, order_of, take_turns

_NVIDIA_CONSTANT_BANKS = (4, 101)
_COPIES = ("llvm.memcpy", "llvm.memmove", "llvm.memset")


@dataclass
class _Function:
    """The function that is being copied."""

    plan: Plan
    file: str
    can_suspend: bool
    ranks: dict[Block, int] = field(default_factory=dict[Block, int])
    """The order in which blocks go, when lanes are in several."""
    ends: dict[Block, int] = field(default_factory=dict[Block, int])
    """The rank at which lanes wait for those inside a loop, by the header that they go to."""
    has_loops: bool = False
    constants: set[SSAValue] = field(default_factory=set[SSAValue])
    instructions: Counter[Location | None] = field(default_factory=Counter[Location | None])
    """The instructions since the last step that counts some."""
    merged: dict[int, list[AccessOp]] = field(default_factory=dict[int, list[AccessOp]])
    """The accesses of each wide one, as far as they have been reached."""
    pieces: dict[Mode, tuple[Call, Int]] = field(default_factory=dict[Mode, tuple[Call, Int]])
    """The latest intrinsic to read or to write, with the order of its step."""

    def rank(self, parts: Sequence[Block | Cycle]) -> None:
        for part in parts:
            if isinstance(part, Block):
                self.ranks[part] = len(self.ranks) + len(self.ends)
                continue
            self.rank(part.parts)
            self.has_loops = True
            if not _joins_in_last_block(part):
                self.ends[part.header] = len(self.ranks) + len(self.ends)

    def line_of(self, op: Operation) -> Location | None:
        """The innermost line of the function's own file that `op` came from, if there is one."""
        frames = [each for each in _frames(op.location) if each.line]
        found = next((each for each in frames if each.file == self.file), None)
        found = found or next(iter(frames), None) or Location.of(self.plan.function)
        return found and found._replace(column=0)

    def step(self, target: Target, op: Operation, what: str) -> Int:
        """The order of a new step at `op`."""
        assert op.parent is not None
        number, run = len(target.sites), tuple(self.instructions.items()) if what else ()
        target.sites[Site(self.line_of(op), what, number, run)] = number
        if run:
            self.instructions.clear()
        return order_of(self.ranks[op.parent], number)


def _joins_in_last_block(loop: Cycle) -> bool:
    """Whether lanes get into `loop` only at its header, and back there only from its last block."""
    inside = set(blocks_of(loop.parts))
    edges = [(use.operation.parent, block) for block in inside for use in block.uses]
    latches = {source for source, block in edges if block is loop.header and source in inside}
    has_side_entry = any(
        block is not loop.header and source not in inside for source, block in edges
    )
    return list(latches) == loop.parts[-1:] and not has_side_entry


def _current() -> _Function:
    return observed_unit().notes[OBSERVER]


def _frames(location: Attribute) -> Iterator[Location]:
    match location:
        case CallSiteLoc():
            yield from (*_frames(location.callee), *_frames(location.caller))
        case FusedLoc():
            yield from (each for part in elements(location.locations) for each in _frames(part))
        case NameLoc():
            yield from _frames(location.location)
        case _:
            yield from filter(None, [Location.within(location)])


@OBSERVER.on(FunctionPlanned)
def _start_function(event: FunctionPlanned) -> None:
    plan, start = event.plan, Location.of(event.plan.function)
    is_outermost = is_kernel(plan.function) and not (plan.is_recursive or plan.is_addressed)
    function = _Function(plan, start.file if start else "", plan.waits or is_outermost)
    function.rank(plan.structure)
    if function.has_loops and function.can_suspend:
        plan.effect |= Effect.SUSPENDS
    observed_unit().notes[OBSERVER] = function


def _is_constant(op: Operation, constants: set[SSAValue]) -> bool:
    """Whether LLVM IR spells `op` as a constant or a constant expression, and no instruction."""
    if not op.has_trait(Pure) or isinstance(op, IntrinsicOp) or not op.results:
        return False
    if not op.operands:
        return op.dialect_name() == "llvm"
    return constants.issuperset(op.operands)


@OBSERVER.on(OpReached)
def _log_op(event: OpReached) -> None:
    (copier, op), function, block = event, _current(), event.op.parent
    plan, target = function.plan, copier.output.target
    assert block is not None
    if _is_constant(op, function.constants):
        function.constants.update(op.results)
        return
    function.instructions[function.line_of(op)] += 1
    if op is block.last_op:
        _log_branch(copier, op, block)
    elif isinstance(op, AccessOp) and _is_plain(copier.memory(_pointer_of(op).type)):
        _log_plain_access(copier, op)
    elif _calls_a_body(op) or (op in plan.meanings and plan.meanings[op].rule.effect):
        # Lanes meet before a call. One that waits or ends has thus logged where it is.
        order = function.step(target, op, "wait")
        copier.native(op, lambda _: log_step(order, I64(0)))
        if _calls_a_body(op):
            copier.native(op, lambda _: change_depth(1))


@OBSERVER.on(OpExecuted)
def _log_return(event: OpExecuted) -> None:
    if _calls_a_body(event.op):
        event.copier.native(event.op, lambda _: change_depth(-1))


def _calls_a_body(op: Operation) -> bool:
    return isinstance(op, llvm.CallOp) and op not in _current().plan.meanings


def _log_branch(copier: Copier, op: Operation, block: Block) -> None:
    function, target, successors = _current(), copier.output.target, list(op.successors)
    if block is not function.plan.blocks[0] and block.args:
        first = next(each for each in block.ops if function.constants.isdisjoint(each.results))
        function.instructions[function.line_of(first)] += len(block.args)  # LLVM's `phi`s
    is_choice = len(set(successors)) > 1
    order = function.step(target, op, BRANCH if is_choice else "jump")
    goes_back = any(function.ranks[each] <= function.ranks[block] for each in successors)
    headers = (each for each in successors if each in function.ends)
    ends = {successors.index(each): order_of(function.ends[each], site=0) for each in headers}

    def log(call: Call) -> None:
        taken = _successor(call, successors) if is_choice else I64(0)
        log_step(order, taken)
        for index, end in ends.items():
            with when(taken == index):
                log_step(end, I64(0))
        if goes_back and function.can_suspend:
            take_turns()

    copier.native(op, log, op.operands[:1] if is_choice else ())


def _successor(call: Call, successors: list[Block]) -> Int:
    """The first index of the block that a branch goes to."""
    op, value = call.op, call.integer(0)
    if not isinstance(op, llvm.SwitchOp):
        return (~value).to(I64)
    taken = I64(0)
    for case, block, _ in op.cases:
        taken = select(value == case, I64(successors.index(block)), taken)
    return taken


def _pointer_of(op: AccessOp) -> SSAValue:
    return op.operands[describe_access(op)[0]]


def _is_plain(memory: Memory | None) -> bool:
    """Whether an access to `memory` is logged as it stands, and not by what its rule does."""
    return memory is not Memory.BUFFER


def _log_plain_access(copier: Copier, op: AccessOp) -> None:
    function, target = _current(), copier.output.target
    pointer, (_, value, mode) = _pointer_of(op), describe_access(op)
    assert isinstance(pointer.type, llvm.PointerType)
    if target.chip.vendor == NVIDIA and pointer.type.address_space in _NVIDIA_CONSTANT_BANKS:
        return
    if (request := request_of(op)) is None:
        members, type = [op], copier.output.types.layout(value.type)
        sizes = request_sizes(
            target.chip,
            type.bytes,
            op.alignment.value.data if op.alignment else type.alignment,
            in_workgroup=copier.memory(pointer.type) is Memory.WORKGROUP,
            is_load=Mode.WRITE not in mode,
        )
    else:
        members, sizes = function.merged.setdefault(request.number, []), request.sizes
        members.append(op)
        if len(members) != request.members:
            return
    orders = [function.step(target, members[0], "") for _ in sizes]

    def log(call: Call) -> None:
        addresses = (to_host(each.value, each.memory).address() for each in call.pointers.values())
        start = reduce(Int.min, addresses).to_pointer()
        for order, size, offset in zip(orders, sizes, accumulate(sizes, initial=0), strict=False):
            log_access(order, start + offset, I64(size))

    copier.native(op, log, list(dict.fromkeys(map(_pointer_of, members))))


@OBSERVER.on(Transfer)
def _log_transfer(transfer: Transfer) -> None:
    """Logs an intrinsic's access. Pieces of one instruction count together, if they adjoin."""
    (call, pointer, size, mode), function = transfer, _current()
    mode &= Mode.READ | Mode.WRITE
    if not mode or (isinstance(call.op, AccessOp) and _is_plain(call.pointer(0).memory)):
        return
    name, start = call[0] if call.match else "", to_host(pointer.value, pointer.memory)
    if name.startswith("llvm.masked"):
        # The back ends make a branch and an access of each element.
        function.pieces.pop(mode, None)
    if mode not in function.pieces or function.pieces[mode][0] is not call:
        function.pieces[mode] = call, function.step(call.target, call.op, "")
    order, log, widest = function.pieces[mode][1], log_piece, WIDEST_VECTOR
    if name.startswith(_COPIES):
        in_workgroup = pointer.memory is Memory.WORKGROUP
        sizes = partial(request_sizes, call.chip, in_workgroup=in_workgroup, is_load=False)
        log, widest = log_access, sizes(WIDEST_VECTOR, _stated_alignment(call.op))[0]
    if isinstance(size, int) and 0 < size <= widest:
        log(order, start, I64(size))
        return
    total, done = size.to(I64) if isinstance(size, Int) else I64(size), Variable(I64(0))
    with Loop() as loop:
        loop.stop_if(done.value >= total)
        log(order, start + done.value, (total - done.value).min(widest))
        done.value += widest


def _stated_alignment(op: Operation) -> int:
    """The least alignment that a copy states for its pointers."""
    given = [getattr(each, "data", {}) for each in elements(op.properties.get("arg_attrs"))]
    pairs = zip(op.operand_types, given, strict=False)
    stated = [each.get("llvm.align") for type, each in pairs if isinstance(type, llvm.PointerType)]
    return min((each.value.data if isa(each, IntegerAttr) else 1 for each in stated), default=1)
