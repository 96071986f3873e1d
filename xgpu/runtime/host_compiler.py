"""Compiles a module's host functions to LLVM IR whose external calls come back to the runtime."""

from collections.abc import Callable, Iterator

from xdsl.builder import Builder
from xdsl.dialects.builtin import FunctionType, ModuleOp, i64
from xdsl.ir import Block, Region, SSAValue
from xdsl.rewriter import InsertPoint, Rewriter

from xgpu.analysis.aliasing import final_uses, only_compares_address
from xgpu.analysis.launch_sites import launch_sites
from xgpu.backend.llvm_ir import to_llvm_ir
from xgpu.dialects import gpu, llvm
from xgpu.dialects.core import func
from xgpu.dialects.utils import lookup_symbol, referenced_symbols, symbol_name
from xgpu.ir import UsesOnDevice
from xgpu.support.errors import Error, blaming
from xgpu.syntax.verifier import verify
from xgpu.transforms.conversion import (
    ForeignRules,
    Patterns,
    RuleSet,
    RulesOnDemand,
    UserTypes,
    convert,
    extension_rules,
)
from xgpu.transforms.gpu_common.argument_attributes import KEPT_FIELDS
from xgpu.transforms.gpu_to_llvm import Settings, host_rules
from xgpu.transforms.gpu_to_llvm.calls import POINTER
from xgpu.transforms.reconcile_casts import reconcile_casts
from xgpu.transforms.structured import lower_structured
from xgpu.transforms.to_llvm.math import EXPANSIONS
from xgpu.transforms.to_llvm.vector import simplify_vectors
from xgpu.transforms.utils.signatures import wrapper_of

from .host_accesses import watch_accesses
from .host_code import CALL_RUNTIME, External, HostCode, HostFunction
from .host_externals import Externals, field_at, outputs_of
from .host_rules import RULES
from .mlir_types import describe, runtime_types
from .signature import Record


def compile_host(
    outlined: ModuleOp, find_function: Callable[[External], object], patterns: Patterns
) -> HostCode:
    """
    `find_function` gives the implementation of an external function, or `None`. `patterns` are the
    user's.
    """
    # The module's own attributes describe the device.
    module = ModuleOp(
        [op.clone() for op in outlined.ops if not isinstance(op, gpu.ModuleOp | gpu.BinaryOp)]
    )
    _lower_to_loops(module)
    entries = dict(_entries(module, UserTypes(patterns)))
    functions = {name: _signature(op) for name, op in entries.items()}
    externals = Externals(module, _bare_kernels(outlined))
    _lower(module, externals, ForeignRules([*patterns, *extension_rules()]))
    externals.define_declarations()
    accesses = watch_accesses(module)
    unknown = {name: each for name, each in externals.all.items() if find_function(each) is None}
    missing = _missing_functions(module, unknown)
    for number, (name, function) in enumerate(list(functions.items())):
        lowered = lookup_symbol(module, entries[name].sym_name.data)
        assert isinstance(lowered, llvm.FuncOp)
        functions[name] = function._replace(
            symbol=f"xgpu.entry.{number}", missing=missing.get(name)
        )
        module.body.block.add_op(_entry(functions[name], lowered))
    module.body.block.add_op(llvm.FuncOp(CALL_RUNTIME, llvm.FunctionType([i64, POINTER], None)))
    verify(module)
    return HostCode(to_llvm_ir(module), functions, tuple(externals.all.values()), accesses)


def _bare_kernels(outlined: ModuleOp) -> set[str]:
    """The kernels that are lowered already, and take each memref as one pointer."""
    return {
        launch.kernel_name
        for kernel, (launch, *_) in launch_sites(outlined).items()
        if isinstance(kernel, llvm.FuncOp)
        and KEPT_FIELDS not in launch.attributes
        and len(kernel.function_type.inputs) == len(launch.kernelOperands)
    }


def _entries(module: ModuleOp, types: UserTypes) -> Iterator[tuple[str, func.FuncOp | llvm.FuncOp]]:
    """The function to call for each definition: itself or, if it has users' types, a wrapper."""
    for op in list(module.ops):
        if isinstance(op, func.FuncOp | llvm.FuncOp) and op.body.first_block is not None:
            name, wrapper = op.sym_name.data, None
            if isinstance(op, func.FuncOp):
                wrapper = wrapper_of(op, f"xgpu.typed.{name}", types.substitute)
            if wrapper is not None:
                module.body.block.add_op(wrapper)
            yield name, wrapper or op


def _signature(op: func.FuncOp | llvm.FuncOp) -> HostFunction:
    type = op.function_type
    outputs = type.outputs.data if isinstance(type, FunctionType) else outputs_of(type)
    arguments = op.body.blocks[0].args
    with blaming(op):
        return HostFunction(
            "",
            tuple(describe(argument.type) for argument in arguments),
            tuple(map(describe, outputs)),
            frozenset(each.index for each in arguments if _is_used_on_host(each)),
            None,
        )


def _is_used_on_host(buffer: SSAValue) -> bool:
    users = (use.operation for use in final_uses(buffer))
    return not all(UsesOnDevice.find(op) or only_compares_address(op) for op in users)


def _lower_to_loops(module: ModuleOp) -> None:
    """Few programs have these dialects, so their lowerings are imported late."""
    dialects = {op.dialect_name() for op in module.walk()}
    if "stencil" in dialects:
        from xgpu.transforms.stencil_to_loops import lower_stencils

        lower_stencils(module)
    if "linalg" in dialects:
        from xgpu.transforms.linalg_to_loops import lower_linalg

        lower_linalg(module)


def _lower(module: ModuleOp, externals: Externals, users: ForeignRules) -> None:
    types = runtime_types()
    convert(module, [users], types)
    for op in module.ops:
        # The runtime is called without C wrappers.
        op.attributes.pop("llvm.emit_c_interface", None)
    _put_on_streams(module)
    simplify_vectors(module)
    lower_structured(module)
    maps = RulesOnDemand("nvgpu", lambda: _tensor_map_rules().bind(externals))
    rules = [RULES.bind(externals), maps, EXPANSIONS, *host_rules(Settings(for_own_runtime=True))]
    convert(module, [users, *rules], types)
    reconcile_casts(module)
    left = [op for op in module.body.walk() if op.dialect_name() != "llvm"]
    for op in sorted(left, key=lambda op: op.dialect_name() == "builtin"):
        hint = "xgpu has no sparse library" if isinstance(op, gpu.SparseOp) else None
        raise Error.at(op, f"cannot run '{op.name}' in host code", hint=hint)


def _put_on_streams(module: ModuleOp) -> None:
    """Give each `async` op exactly one token, which is its stream, and any other op none."""
    for op in [each for each in module.walk() if isinstance(each, gpu.AsyncOp)]:
        tokens, is_async = list(op.asyncDependencies), op.asyncToken is not None
        if not isinstance(op, gpu.WaitOp) and len(tokens) != is_async:
            wait = gpu.WaitOp(tokens, is_async=is_async)
            wait.location = op.location
            Rewriter.insert_op(wait, InsertPoint.before(op))
            op.depend_on(wait.results)


def _tensor_map_rules() -> RuleSet[[Externals]]:
    from . import tensor_map_rules

    return tensor_map_rules.RULES


def _entry(function: HostFunction, lowered: llvm.FuncOp) -> llvm.FuncOp:
    """Calls `lowered` with the arguments in a record, and puts its results in their place."""
    block = Block(arg_types=[POINTER])
    builder, (record,) = Builder(InsertPoint.at_end(block)), block.args
    arguments = [
        builder.insert(llvm.LoadOp(field_at(builder, record, offset), type, alignment=8))
        for type, offset in zip(
            lowered.function_type.inputs, Record(function.inputs).offsets, strict=True
        )
    ]
    call = builder.insert(llvm.CallOp.to(lowered, arguments))
    for index in range(count := len(function.outputs)):
        result = call if count == 1 else builder.insert(llvm.ExtractValueOp(call, index))
        offset = Record(function.outputs[:index]).size
        builder.insert(llvm.StoreOp(result, field_at(builder, record, offset), alignment=8))
    builder.insert(llvm.ReturnOp())
    return llvm.FuncOp(function.symbol, llvm.FunctionType([POINTER], None), Region(block))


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
