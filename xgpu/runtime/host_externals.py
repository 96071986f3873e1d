"""Makes the external functions of host code call back into the runtime."""

from collections.abc import Sequence
from typing import Any

from xdsl.builder import Builder
from xdsl.dialects.builtin import ModuleOp, i8, i64
from xdsl.ir import Attribute, Block, Operation, SSAValue
from xdsl.rewriter import InsertPoint, Rewriter

from xgpu.dialects import llvm
from xgpu.dialects.utils import lookup_symbol, referenced_symbols
from xgpu.support.errors import Location
from xgpu.transforms.base import ops_within

from .host_code import CALL_RUNTIME, External, is_native
from .mlir_types import describe_scalar
from .signature import Record


class Externals:
    """Defines each external function as one that passes its arguments to the runtime."""

    def __init__(self, module: ModuleOp, bare_kernels: set[str]) -> None:
        self._module, self.bare_kernels = module, bare_kernels
        self._functions: dict[tuple[str, Attribute, Operation | None], llvm.FuncOp] = {}
        self.all: dict[str, External] = {}
        """The externals by their symbols. Host code calls them by position."""

    def call(
        self,
        op: Operation,
        name: str,
        arguments: Sequence[SSAValue],
        output: Attribute | None,
        *constants: Any,
    ) -> llvm.CallOp:
        """Calls a function of its own for `op`, to locate a failure; printing cannot fail."""
        type = llvm.FunctionType([value.type for value in arguments], output)
        key = (name, type, None if name.startswith("print") else op)
        if (function := self._functions.get(key)) is None:
            function = self._functions[key] = llvm.FuncOp(f"xgpu.external.{len(self.all)}", type)
            self._define(function, name, Location.of(op), constants)
            self._module.body.block.add_op(function)
        return llvm.CallOp.to(function, arguments)

    def define_declarations(self) -> None:
        """Give each call of a declared function, and each use of its address, a definition."""
        for call in ops_within(self._module, llvm.CallOp):
            callee = call.callee and lookup_symbol(self._module, call.callee)
            if isinstance(callee, llvm.FuncOp) and self._is_external(callee):
                output = next(iter(call.result_types), None)
                new = self.call(call, callee.sym_name.data, call.arguments, output)
                new.location = call.location
                Rewriter.replace_op(call, new)
        addressed = {each.root_reference.data for each in referenced_symbols(self._module)}
        for op in list(self._module.ops):
            if (
                isinstance(op, llvm.FuncOp)
                and self._is_external(op)
                and op.sym_name.data in addressed
            ):
                self._define(op, op.sym_name.data, Location.of(op), ())

    def _is_external(self, op: llvm.FuncOp) -> bool:
        name = op.sym_name.data
        return op.is_declaration and not is_native(name) and not name.startswith("llvm.")

    def _define(
        self, op: llvm.FuncOp, name: str, location: Location | None, constants: tuple[Any, ...]
    ) -> None:
        type = op.function_type
        inputs = tuple(map(describe_scalar, type.inputs))
        outputs = list(map(describe_scalar, outputs_of(type)))
        external = External(name, inputs, next(iter(outputs), None), location, constants)
        op.body.add_block(block := Block(arg_types=type.inputs))
        builder = Builder(InsertPoint.at_end(block))
        size = max(Record(inputs).size, Record(outputs).size, 1)
        count = builder.insert(llvm.ConstantOp.integer(size, i64))
        record = builder.insert(llvm.AllocaOp(count, i8, alignment=8)).res
        for argument, offset in zip(block.args, Record(inputs).offsets, strict=True):
            builder.insert(llvm.StoreOp(argument, field_at(builder, record, offset), alignment=8))
        number = builder.insert(llvm.ConstantOp.integer(len(self.all), i64))
        builder.insert(llvm.CallOp(CALL_RUNTIME, [number, record]))
        result = builder.insert(llvm.LoadOp(record, type.output, alignment=8)) if outputs else None
        builder.insert(llvm.ReturnOp(result))
        self.all[op.sym_name.data] = external


def field_at(builder: Builder, record: SSAValue, offset: int) -> SSAValue:
    return builder.insert(llvm.GEPOp(record, i8, [offset])).res


def outputs_of(type: llvm.FunctionType) -> Sequence[Attribute]:
    return () if isinstance(type.output, llvm.VoidType) else (type.output,)
