"""Copies one function for the host, with its waits and its events."""

from collections.abc import Mapping
from functools import partial

from xdsl.dialects.builtin import UnitAttr, i32
from xdsl.ir import Attribute, Block, Operation, Region, SSAValue

from xgpu.dialects import llvm
from xgpu.simulator.core.events import Access
from xgpu.simulator.core.observing import is_observed, notify
from xgpu.simulator.core.state import the_launch, this_thread
from xgpu.simulator.emit.values import BOOL, I64, Value, opaque
from xgpu.simulator.image import host_name
from xgpu.simulator.rules.arithmetic import safe_divisor
from xgpu.simulator.rules.base import Call, Effect
from xgpu.simulator.rules.memory import push, stack_cost
from xgpu.simulator.rules.pointers import from_host, to_host
from xgpu.simulator.rules.synchronisation import memory_fence
from xgpu.simulator.rules.waiting import Meeting, give_way, poll
from xgpu.support.errors import blaming

from . import accesses, origins
from .copier import Copier, Output, constant_of
from .events import FunctionEntered, FunctionPlanned, OpExecuted, OpReached
from .flow import pointer_origins
from .meaning import has_no_effect
from .plan import Plan


class FunctionCopier(Copier):
    def __init__(self, output: Output, plan: Plan, *, is_kernel: bool) -> None:
        super().__init__(output)
        self._plan, self._is_kernel = plan, is_kernel
        self._stack_top: SSAValue | None = None
        self.stack_bytes = 0
        self.has_dynamic_stack = False

    def run(self) -> None:
        plan, function, convert = self._plan, self._plan.function, self.output.types.convert
        notify(FunctionPlanned(plan))
        with blaming(function):
            type = convert(function.function_type)
            assert isinstance(type, llvm.FunctionType)
            for block in plan.blocks:
                copy = self.blocks[block] = Block(arg_types=map(convert, block.arg_types))
                self.values.update(zip(block.args, copy.args, strict=True))
            self.block = self.blocks[plan.blocks[0]]
            self._enter()
        for block in plan.blocks:
            self.block = self.blocks[block]
            self._head_of_loop(block)
            for op in block.ops:
                if has_no_effect(op.name):
                    continue
                with blaming(op):
                    notify(OpReached(self, op))
                    self._copy_op(op)
                    if op is not block.last_op:
                        notify(OpExecuted(self, op))
                if op in plan.pinned:
                    (result,) = op.results
                    (self.values[result],) = self.native(op, _pin, [result], result.type)
        host = llvm.FuncOp(host_name(function.sym_name.data), type, Region(self.blocks.values()))
        host.properties["always_inline" if plan.waits else "no_unwind"] = UnitAttr()
        self.output.ops.append(host)

    def _enter(self) -> None:
        plan, function = self._plan, self._plan.function
        described = list(zip(plan.blocks[0].args, function.argument_attributes, strict=True))
        copied = [(each, llvm.passed_in_memory(attributes)) for each, attributes in described]
        uses_stack = any(isinstance(op, llvm.AllocaOp) for op in plan.ops())
        if not self._is_kernel and (uses_stack or any(type for _, type in copied)):
            (self._stack_top,) = self.native(function, lambda _: this_thread().stack_top, [], i32)
        for argument, type in copied:
            if type is not None:
                self._copy_to_stack(argument, type)
        if is_observed(Access):
            self._trace_origins(dict(described))
        notify(FunctionEntered(self, function))

    def _trace_origins(self, attributes: Mapping[SSAValue, Mapping[str, Attribute]]) -> None:
        plan, arguments = self._plan, list(attributes)
        pointers = {
            each: index
            for index, each in enumerate(arguments)
            if isinstance(each.type, llvm.PointerType)
            and not llvm.passed_in_memory(attributes[each])
        }
        if self._is_kernel:
            for pointer, index in pointers.items():
                self.promises[pointer] = origins.promises_of(index, attributes[pointer])
        elif not plan.is_addressed:
            for slot, pointer in enumerate(origins.followed(arguments)):
                if pointer in pointers:
                    self.inherited[pointer] = origins.receive_origin(self, plan.function, slot)
        self.origins = pointer_origins(plan.blocks, [*self.promises, *self.inherited])

    def _copy_to_stack(self, argument: SSAValue, type: Attribute) -> None:
        layout = self.output.types.layout(type)
        size, alignment = layout.stride, max(layout.alignment, 64)

        def copy(call: Call) -> Value:
            source, memory = call.pointer(0), push(call, I64(size), alignment, is_written=True)
            memory.copy_from(to_host(source.value, source.memory), I64(size))
            return from_host(memory, source.memory, call.result)

        self.stack_bytes += stack_cost(size, alignment)
        (self.values[argument],) = self.native(self._plan.function, copy, [argument], argument.type)

    def _head_of_loop(self, block: Block) -> None:
        if (loop := self._plan.loops.get(block)) is None:
            return

        def wait(call: Call) -> None:
            if Effect.POLLS in loop.effect:
                poll(call, only_waits=loop.only_waits)
            if Effect.CONVERGES in loop.effect:
                Meeting(call)

        assert block.last_op is not None
        self.native(block.last_op, wait, position=loop.position)

    def _copy_op(self, op: Operation) -> None:
        plan = self._plan
        if (meaning := plan.meanings.get(op)) is not None:
            result = next((t for t in op.result_types if not isinstance(t, llvm.VoidType)), None)
            rule, match, arguments = meaning
            position = plan.positions[op]
            results = self.native(op, rule.body, arguments, result, position=position, match=match)
            self.values.update(zip(op.results, results, strict=False))
            return
        match op:
            case llvm.LoadOp() | llvm.StoreOp() | llvm.AtomicRMWOp() | llvm.AtomicCmpXchgOp():
                if op in plan.in_step:
                    self.native(op, _let_others_catch_up, position=plan.positions[op])
                accesses.copy_access(self, op, is_awaited=op in plan.awaited)
            case llvm.AllocaOp():
                self._count_stack(op)
                accesses.copy_alloca(self, op)
            case llvm.AddressOfOp():
                accesses.copy_address(self, op)
            case llvm.AddrSpaceCastOp():
                accesses.copy_space_cast(self, op)
            case llvm.FenceOp():
                self.native(op, partial(memory_fence, is_local=accesses.is_local(op)))
            case llvm.SDivOp() | llvm.SRemOp() | llvm.UDivOp() | llvm.URemOp():
                self._copy_division(op)
            case llvm.CallOp():
                self._copy_call(op)
            case llvm.UnreachableOp():
                self.native(op, lambda call: call.require(BOOL(0), "reached 'llvm.unreachable'"))
                self.copy(op)
            case llvm.ReturnOp() if self._stack_top is not None:
                self.native(op, _restore_stack, [self._stack_top])
                self.copy(op)
            case _ if accesses.is_wide(self, op):
                accesses.copy_wide(self, op)
            case _:
                self.copy(op)

    def _count_stack(self, op: llvm.AllocaOp) -> None:
        count = constant_of(op.arraySize)
        stride, alignment = accesses.allocation_of(self, op)
        self.stack_bytes += stack_cost(max(count or 0, 0) * stride, alignment)
        self.has_dynamic_stack |= count is None or op.parent is not self._plan.blocks[0]

    def _copy_division(self, op: llvm.IntegerArithmeticOp) -> None:
        if constant_of(op.rhs) not in (None, 0, -1):
            self.copy(op)
            return
        guard = partial(safe_divisor, signed=isinstance(op, llvm.SDivOp | llvm.SRemOp))
        self.copy(op, {1: self.native(op, guard, op.operands, op.res.type)[0]})

    def _copy_call(self, op: llvm.CallOp) -> None:
        callee = self._plan.callees.get(op)
        offset = self._plan.positions[op] if callee is not None and callee.waits else 0
        if offset:
            self.native(op, partial(_move_position, offset=offset))
        if is_observed(Access) and callee is not None:
            origins.pass_origins(self, op)
        target = (
            self.values[op.operands[0]]
            if callee is None
            else host_name(callee.function.sym_name.data)
        )
        result = None if op.result is None else self.output.types.convert(op.result.type)
        call = self.add(llvm.CallOp(target, [self.values[each] for each in op.arguments], result))
        if callee is None:
            call.no_unwind = UnitAttr()
        self.values.update(zip(op.results, call.results, strict=True))
        if offset:
            self.native(op, partial(_move_position, offset=-offset))


def _let_others_catch_up(call: Call) -> None:
    the_launch().progress += 1
    give_way(call)


def _pin(call: Call) -> Value:
    return opaque(call.argument(0))


def _restore_stack(call: Call) -> None:
    this_thread().stack_top = call.integer(0)


def _move_position(call: Call, offset: int) -> None:
    this_thread().call_position += offset
