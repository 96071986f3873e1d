"""Compiles a module's host functions to LLVM IR whose external calls come back to the runtime."""

from collections.abc import Iterator, Sequence
from math import prod
from typing import Any

from xdsl.builder import Builder
from xdsl.dialects.builtin import FunctionType, IndexType, ModuleOp, f32, f64, i8, i32, i64
from xdsl.ir import Attribute, Block, Operation, Region, SSAValue
from xdsl.rewriter import InsertPoint, Rewriter

from xgpu.analysis.launch_sites import launch_sites
from xgpu.backend.llvm_ir import to_llvm_ir
from xgpu.dialects import gpu, llvm
from xgpu.dialects.core import cf, func, math, memref
from xgpu.dialects.utils import lookup_symbol, referenced_symbols, symbol_name
from xgpu.errors import Error, Location, blaming
from xgpu.syntax.verifier import verify
from xgpu.transforms.base import ops_within
from xgpu.transforms.complex_to_standard import ConvertComplexToStandardPass
from xgpu.transforms.conversion import (
    ConversionRewriter,
    Replacement,
    RuleSet,
    TypeConverter,
    convert,
    integer_constant,
    size_in_bytes,
    unpack_argument,
)
from xgpu.transforms.expand_strided_metadata import ExpandStridedMetadataPass
from xgpu.transforms.gpu_common.argument_attributes import KEPT_FIELDS, still_passed
from xgpu.transforms.gpu_common.math_calls import float_type, lower_to_call
from xgpu.transforms.gpu_to_llvm import Settings, host_rules
from xgpu.transforms.lower_affine import LowerAffinePass
from xgpu.transforms.reconcile_casts import reconcile_casts
from xgpu.transforms.round_once import RoundOncePass
from xgpu.transforms.scf_to_cf import ConvertSCFToCFPass
from xgpu.transforms.to_llvm.math import EXPANSIONS
from xgpu.transforms.to_llvm.vector import simplify_vectors

from . import library
from .device import External, HostCode, HostFunction
from .host_executor import CALL_RUNTIME
from .mlir_types import describe, describe_scalar, runtime_types
from .signature import Record

_POINTER = llvm.PointerType()
_LEAVES_ELEMENTS_ALONE = (gpu.LaunchFuncOp, gpu.MemcpyOp, gpu.MemsetOp, memref.DimOp, memref.RankOp)
_VIEWS = {
    "cast",
    "subview",
    "view",
    "reinterpret_cast",
    "transpose",
    "collapse_shape",
    "expand_shape",
    "memory_space_cast",
}

_LARGE_COUNT = 2**32
"""Of fewer elements, the size in bytes cannot wrap."""

_RULES = RuleSet[["_Externals"]]()


def compile_host(outlined: ModuleOp) -> HostCode:
    # The module's own attributes describe the device.
    module = ModuleOp(
        [op.clone() for op in outlined.ops if not isinstance(op, gpu.ModuleOp | gpu.BinaryOp)]
    )
    types = runtime_types()
    functions = {name: _signature(op, types) for name, op in _definitions(module)}
    externals = _Externals(module, types, _bare_kernels(outlined))
    _lower(module, types, externals)
    externals.define_declarations()
    missing = _missing_functions(module, externals.unknown)
    for number, (name, function) in enumerate(list(functions.items())):
        lowered = lookup_symbol(module, name)
        assert isinstance(lowered, llvm.FuncOp)
        functions[name] = function._replace(
            symbol=f"xgpu.entry.{number}", missing=missing.get(name)
        )
        module.body.block.add_op(_entry(functions[name], lowered))
    module.body.block.add_op(llvm.FuncOp(CALL_RUNTIME, llvm.FunctionType([i64, _POINTER], None)))
    verify(module)
    return HostCode(to_llvm_ir(module), functions, tuple(externals.all))


def _bare_kernels(outlined: ModuleOp) -> set[str]:
    """Those that are lowered already, and take each memref as one pointer."""
    return {
        launch.kernel_name
        for kernel, (launch, *_) in launch_sites(outlined).items()
        if isinstance(kernel, llvm.FuncOp)
        and KEPT_FIELDS not in launch.attributes
        and len(kernel.function_type.inputs) == len(launch.kernelOperands)
    }


def _definitions(module: ModuleOp) -> Iterator[tuple[str, func.FuncOp | llvm.FuncOp]]:
    for op in module.ops:
        if isinstance(op, func.FuncOp | llvm.FuncOp) and op.body.first_block is not None:
            yield op.sym_name.data, op


def _signature(op: func.FuncOp | llvm.FuncOp, types: TypeConverter) -> HostFunction:
    type = op.function_type
    outputs = type.outputs.data if isinstance(type, FunctionType) else _outputs(type)
    arguments = op.body.blocks[0].args
    with blaming(op):
        return HostFunction(
            "",
            tuple(describe(argument.type, types) for argument in arguments),
            tuple(describe(output, types) for output in outputs),
            frozenset(each.index for each in arguments if _is_used_on_host(each, set())),
            None,
        )


def _outputs(type: llvm.FunctionType) -> Sequence[Attribute]:
    return () if isinstance(type.output, llvm.VoidType) else (type.output,)


def _is_used_on_host(buffer: SSAValue, seen: set[SSAValue]) -> bool:
    if buffer in seen:
        return False
    seen.add(buffer)
    for use in buffer.uses:
        op = use.operation
        if isinstance(op, _LEAVES_ELEMENTS_ALONE):
            continue
        if op.dialect_name() == "memref" and op.name.removeprefix("memref.") in _VIEWS:
            same = op.results[0]
        elif (
            isinstance(op, func.CallOp)
            and (callee := lookup_symbol(op, op.callee))
            and (entry := callee.regions[0].first_block)
        ):
            same = entry.args[use.index]
        else:
            return True
        if _is_used_on_host(same, seen):
            return True
    return False


def _lower(module: ModuleOp, types: TypeConverter, externals: "_Externals") -> None:
    for op in module.ops:
        # The runtime is called without C wrappers.
        op.attributes.pop("llvm.emit_c_interface", None)
    simplify_vectors(module)
    for kind in (
        ExpandStridedMetadataPass,
        LowerAffinePass,
        ConvertComplexToStandardPass,
        RoundOncePass,
        ConvertSCFToCFPass,
    ):
        kind().run(module)
    convert(
        module,
        [_RULES.bind(externals), EXPANSIONS, *host_rules(Settings(for_own_runtime=True))],
        types,
    )
    reconcile_casts(module)
    left = [op for op in module.body.walk() if op.dialect_name() != "llvm"]
    for op in sorted(left, key=lambda op: op.dialect_name() == "builtin"):
        hint = "xgpu has no sparse library" if isinstance(op, gpu.SparseOp) else None
        raise Error.at(op, f"cannot run '{op.name}' in host code", hint=hint)


class _Externals:
    """Defines each external function as one that passes its arguments to the runtime."""

    def __init__(self, module: ModuleOp, types: TypeConverter, bare_kernels: set[str]) -> None:
        self._module, self._types, self.bare_kernels = module, types, bare_kernels
        self._functions: dict[tuple[str, Attribute, Operation | None], llvm.FuncOp] = {}
        self.all: list[External] = []
        self.unknown: dict[str, External] = {}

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
        return op.is_declaration and not library.is_native(name) and not name.startswith("llvm.")

    def _define(
        self, op: llvm.FuncOp, name: str, location: Location | None, constants: tuple[Any, ...]
    ) -> None:
        type = op.function_type
        inputs = tuple(describe_scalar(each, self._types) for each in type.inputs)
        outputs = [describe_scalar(each, self._types) for each in _outputs(type)]
        external = External(name, inputs, next(iter(outputs), None), location, constants)
        if library.find_function(external) is None:
            self.unknown[op.sym_name.data] = external
        op.body.add_block(block := Block(arg_types=type.inputs))
        builder = Builder(InsertPoint.at_end(block))
        size = max(Record(inputs).size, Record(outputs).size, 1)
        count = builder.insert(llvm.ConstantOp.integer(size, i64))
        record = builder.insert(llvm.AllocaOp(count, i8, alignment=8)).res
        for argument, offset in zip(block.args, Record(inputs).offsets, strict=True):
            builder.insert(llvm.StoreOp(argument, _field(builder, record, offset), alignment=8))
        number = builder.insert(llvm.ConstantOp.integer(len(self.all), i64))
        builder.insert(llvm.CallOp(CALL_RUNTIME, [number, record]))
        result = builder.insert(llvm.LoadOp(record, type.output, alignment=8)) if outputs else None
        builder.insert(llvm.ReturnOp(result))
        self.all.append(external)


def _field(builder: Builder, record: SSAValue, offset: int) -> SSAValue:
    return builder.insert(llvm.GEPOp(record, i8, [offset])).res


def _entry(function: HostFunction, lowered: llvm.FuncOp) -> llvm.FuncOp:
    """Calls `lowered` with the arguments in a record, and puts its results in their place."""
    block = Block(arg_types=[_POINTER])
    builder, (record,) = Builder(InsertPoint.at_end(block)), block.args
    arguments = [
        builder.insert(llvm.LoadOp(_field(builder, record, offset), type, alignment=8))
        for type, offset in zip(
            lowered.function_type.inputs, Record(function.inputs).offsets, strict=True
        )
    ]
    call = builder.insert(llvm.CallOp.to(lowered, arguments))
    for index in range(count := len(function.outputs)):
        result = call if count == 1 else builder.insert(llvm.ExtractValueOp(call, index))
        offset = Record(function.outputs[:index]).size
        builder.insert(llvm.StoreOp(result, _field(builder, record, offset), alignment=8))
    builder.insert(llvm.ReturnOp())
    return llvm.FuncOp(function.symbol, llvm.FunctionType([_POINTER], None), Region(block))


def _missing_functions(module: ModuleOp, unknown: dict[str, External]) -> dict[str, External]:
    """For each symbol that can reach an unknown function, one such function."""
    users: dict[str, list[str]] = {}
    for op in module.ops:
        for reference in referenced_symbols(op):
            users.setdefault(reference.root_reference.data, []).append(symbol_name(op) or "")
    missing, pending = dict(unknown), list(unknown)
    while pending:
        for user in users.get(used := pending.pop(), ()):
            if user not in missing:
                missing[user] = missing[used]
                pending.append(user)
    return missing


@_RULES.on(gpu.LaunchFuncOp)
def lower_launch(
    op: gpu.LaunchFuncOp, rewriter: ConversionRewriter, externals: _Externals
) -> Replacement:
    shared_bytes = op.dynamicSharedMemorySize
    arguments = rewriter.lowered_all(
        (*op.grid_size, *op.block_size, *(op.cluster_size or op.grid_size))
    )
    arguments.append(
        rewriter.lowered(shared_bytes) if shared_bytes else integer_constant(rewriter, 0, i32)
    )
    bare = op.kernel_name in externals.bare_kernels
    fields = [
        each for value in op.kernelOperands for each in unpack_argument(rewriter, value, bare)
    ]
    arguments += still_passed(op, fields)
    constants = (op.kernel_name, Location.of(op), op.asyncToken is None, bool(op.cluster_size))
    rewriter.insert(externals.call(op, library.LAUNCH, arguments, None, *constants))
    return _token(op)


@_RULES.on(cf.AssertOp)
def lower_assert(
    op: cf.AssertOp, rewriter: ConversionRewriter, externals: _Externals
) -> Replacement:
    return externals.call(op, library.ASSERT, [rewriter.lowered(op.arg)], None, op.msg.data)


@_RULES.on(gpu.AllocOp, memref.AllocOp, memref.AllocaOp, memref.ReallocOp)
def check_size(op: Operation, rewriter: ConversionRewriter, externals: _Externals) -> Replacement:
    """It declines, so that the usual rule follows."""
    type = memref.ranked_type(op.results[0])
    shape = memref.static_shape(type)
    if prod(size or _LARGE_COUNT for size in shape) >= _LARGE_COUNT:
        indices = [each for each in op.operands if isinstance(each.type, IndexType)]
        sizes = rewriter.lowered_all(indices[: shape.count(None)])
        arguments = [size_in_bytes(rewriter, type.element_type), *sizes]
        rewriter.insert(externals.call(op, library.CHECK_SIZE, arguments, None, tuple(shape)))
    return None


@_RULES.on(gpu.MemcpyOp)
def lower_memcpy(
    op: gpu.MemcpyOp, rewriter: ConversionRewriter, externals: _Externals
) -> Replacement:
    _copy(op, op.dst, op.src, rewriter, externals)
    return _token(op)


@_RULES.on(memref.CopyOp)
def lower_copy(
    op: memref.CopyOp, rewriter: ConversionRewriter, externals: _Externals
) -> Replacement:
    """Static shapes are known to agree, and such a copy is quicker as native code."""
    types = [memref.as_ranked(each.type) for each in op.operands]
    if None in types or not any(None in memref.static_shape(each) for each in types if each):
        return None
    source, destination = op.operands
    _copy(op, destination, source, rewriter, externals)
    return ()


def _copy(
    op: Operation,
    destination: SSAValue,
    source: SSAValue,
    rewriter: ConversionRewriter,
    externals: _Externals,
) -> None:
    size = size_in_bytes(rewriter, memref.ranked_type(source).element_type)
    fields = [*unpack_argument(rewriter, destination), *unpack_argument(rewriter, source)]
    rewriter.insert(externals.call(op, library.COPY, [size, *fields], None, op.name))


@_RULES.on(gpu.MemsetOp)
def lower_memset(
    op: gpu.MemsetOp, rewriter: ConversionRewriter, externals: _Externals
) -> Replacement:
    value, size = rewriter.lowered(op.value), size_in_bytes(rewriter, op.value.type)
    bits = describe_scalar(value.type, rewriter.types).bits
    arguments = [size, value, *unpack_argument(rewriter, op.dst)]
    rewriter.insert(externals.call(op, library.FILL, arguments, None, bits))
    return _token(op)


def _token(op: gpu.AsyncOp) -> Replacement:
    return () if op.asyncToken is None else llvm.ZeroOp(_POINTER)


@_RULES.on(math.AcoshOp, math.AsinhOp, math.AtanhOp, math.CbrtOp, math.ErfOp, math.ErfcOp)
@_RULES.on(math.ExpM1Op, math.Log1pOp)
def lower_to_c_library(op: Operation, rewriter: ConversionRewriter, _: _Externals) -> Replacement:
    """LLVM has no intrinsic for these, and formulas for the last two are inexact near zero."""
    if (type := float_type(op)) is None:
        return None
    name = op.name.removeprefix("math.")
    return lower_to_call(op, rewriter, *((name, f64) if type == f64 else (f"{name}f", f32)))
