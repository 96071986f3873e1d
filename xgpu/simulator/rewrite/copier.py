"""Copies ops for the host, and puts calls of native code among them."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import TypeVar

from xdsl.dialects.builtin import IntegerAttr, SymbolRefAttr
from xdsl.ir import Attribute, Block, Operation, SSAValue, TypeAttribute
from xdsl.utils.hints import isa

from xgpu.dialects import llvm
from xgpu.dialects.utils.constants import constant_attribute
from xgpu.simulator.emit.control import leave
from xgpu.simulator.emit.functions import defining
from xgpu.simulator.emit.values import I32, Int, MismatchError, Ptr, Value
from xgpu.simulator.image import host_name
from xgpu.simulator.rules.base import Call, Origin, Pointer, Target, expect
from xgpu.simulator.rules.pointers import Memory, memory_of, to_host
from xgpu.support.errors import Error

from .types import HostTypes

OpT = TypeVar("OpT", bound=Operation)

_LEFT_BEHIND = frozenset(
    (
        *("overflowFlags", "isExact", "isDisjoint", "nonNeg", "noWrapFlags", "fastmathFlags"),
        *("invariant", "invariantGroup", "dereferenceable", "nontemporal", "syncscope"),
        *("alias_scopes", "noalias_scopes", "tbaa", "access_groups", "loop_annotation"),
        *("arg_attrs", "res_attrs", "branch_weights", "var_callee_type"),
    )
)
"""The properties that a copy drops: promises, which are only checked, and hints."""


@dataclass
class Output:
    """The host module that is being built, and what all of its copiers share."""

    target: Target
    types: HostTypes
    workgroup_offsets: dict[Operation, int]
    ops: list[Operation] = field(default_factory=list[Operation])


@dataclass
class Copier:
    """Appends copies of ops, and calls of native code, to a block of the host module."""

    output: Output
    block: Block = field(default_factory=Block)
    values: dict[SSAValue, SSAValue] = field(default_factory=dict[SSAValue, SSAValue])
    blocks: dict[Block, Block] = field(default_factory=dict[Block, Block])
    origins: dict[SSAValue, SSAValue] = field(default_factory=dict[SSAValue, SSAValue])
    promises: dict[SSAValue, int] = field(default_factory=dict[SSAValue, int])
    """The `Origin.promises` of each pointer parameter of a kernel."""
    inherited: dict[SSAValue, SSAValue] = field(default_factory=dict[SSAValue, SSAValue])
    """The `Origin` that the caller passed for each pointer parameter of any other function."""
    checked: set[Operation] = field(default_factory=set[Operation])
    """In speculative code, the ops whose promises are checked at a use of their result."""

    def add(self, op: OpT) -> OpT:
        self.block.add_op(op)
        return op

    def memory(self, type: Attribute) -> Memory | None:
        is_pointer = isinstance(llvm.scalar_type(type), llvm.PointerType)
        return memory_of(type, self.output.target.chip) if is_pointer else None

    def copy(self, op: Operation, replaced: dict[int, SSAValue] | None = None) -> Operation:
        """Copies `op`, with the operands of `replaced`, by index, in place of its own."""
        convert = self.output.types.convert
        properties = {
            name: convert(value)
            if name == "elem_type" and isinstance(value, TypeAttribute)
            else value
            for name, value in op.properties.items()
            if name not in _LEFT_BEHIND
        }
        if isinstance(op, llvm.AddressOfOp):
            properties["global_name"] = SymbolRefAttr(host_name(op.global_name.root_reference.data))
        elif isinstance(op, llvm.IntToPtrOp):
            convert = self.output.types.convert_stored
        operands = [self.values[operand] for operand in op.operands]
        for index, value in (replaced or {}).items():
            operands[index] = value
        copy = op.create(
            operands=operands,
            result_types=[convert(type) for type in op.result_types],
            properties=properties,
            successors=[self.blocks[successor] for successor in op.successors],
        )
        copy.location = op.location
        self.values.update(zip(op.results, copy.results, strict=True))
        return self.add(copy)

    def native(
        self,
        op: Operation,
        body: Callable[[Call], Value | None],
        arguments: Sequence[SSAValue | Attribute] = (),
        result: Attribute | None = None,
        *,
        position: int = 0,
        match: re.Match[str] | None = None,
    ) -> Sequence[SSAValue]:
        """
        Adds a call of a new function that `body` emits. `result` is one of the chip's types, and
        the arguments are values of the original or of the copy, or constants.
        """
        types = self.output.types
        given = [each for each in arguments if isinstance(each, SSAValue)]
        origins = [root for each in given if (root := self.origins.get(each)) is not None]
        roots = [self.inherited.get(root, root) for root in origins]
        passed = [self.values.get(each, each) for each in (*given, *roots)]
        returned = None if result is None else types.convert(result)
        result_type = None if returned is None else types.native(returned)
        name = f"xgpu.op.{len(self.output.ops)}"
        signature = [types.native(each.type) for each in passed]
        with defining(name, signature, result_type, "alwaysinline") as parameters:
            natives = dict(zip((*given, *roots), parameters, strict=True))
            values = [
                natives[each] if isinstance(each, SSAValue) else self._constant(each)
                for each in arguments
            ]
            pointers = {
                index: Pointer(natives[each], memory, self._origin(each, natives))
                for index, each in enumerate(arguments)
                if isinstance(each, SSAValue) and (memory := self.memory(each.type))
            }
            constants = [constant_of(each) for each in arguments]
            memory = None if result is None else self.memory(result)
            facts = (values, pointers, constants, result_type, memory, position, match)
            try:
                value = body(Call(self.output.target, op, *facts))
            # A call by name can have any signature, and nothing has verified it.
            except MismatchError as error:
                if match is None:
                    raise
                given_types = ", ".join(str(each.type) for each in given)
                raise Error(f"cannot simulate '{match[0]}' on ({given_types})") from error
            if result_type is not None and (value is None or value.type.text != result_type.text):
                raise Error(f"cannot simulate '{op.name}' with a result of type {result}")
            leave(None if result_type is None else value)
        type = llvm.FunctionType([each.type for each in passed], returned)
        self.output.ops.append(llvm.FuncOp(name, type))
        return self.add(llvm.CallOp(name, passed, returned)).results

    def _constant(self, attribute: Attribute) -> Value:
        if not isa(attribute, IntegerAttr):
            raise Error(f"cannot simulate an intrinsic with the argument {attribute}")
        return self.output.types.layout(attribute.type)(attribute.value.data)

    def _origin(self, pointer: SSAValue, natives: dict[SSAValue, Value]) -> Origin | None:
        if (root := self.origins.get(pointer)) is None:
            return None
        memory = self.memory(root.type)
        if memory not in (Memory.HOST, Memory.WORKGROUP, Memory.PRIVATE):
            return None
        if root in self.inherited:
            address, promises = natives[self.inherited[root]].scalars()
            return Origin(expect(address, Ptr), expect(promises, Int))
        return Origin(to_host(natives[root], memory), I32(self.promises.get(root, 0)))


def constant_of(value: SSAValue | Attribute) -> int | None:
    known = constant_attribute(value) if isinstance(value, SSAValue) else value
    return known.value.data if isa(known, IntegerAttr) else None
