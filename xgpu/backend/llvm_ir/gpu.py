"""Embeds binaries in host code, and launches their kernels through MLIR's `mgpu*` runtime."""

from collections.abc import Mapping, Sequence

from xdsl.dialects.builtin import DictionaryAttr, IntegerAttr, NoneAttr, i32, i64
from xdsl.ir import Attribute
from xdsl.utils.hints import isa

from xgpu.dialects import gpu, llvm
from xgpu.dialects.utils import lookup_symbol
from xgpu.support.errors import Error

from .builder import Builder
from .extension import Extension
from .module import Module
from .properties import integer, string
from .values import Value, identifier, quote, to_bytes

EXTENSION = Extension()

_POINTER = llvm.PointerType()
_LOAD_PRIORITY = 123


def _selected(op: gpu.BinaryOp) -> gpu.ObjectAttr:
    handler, objects = op.offloading_handler, op.objects.data
    if handler is not None and not isinstance(handler, gpu.SelectObjectAttr):
        raise Error(f"cannot embed a binary with the handler {handler}")
    if handler is None or isinstance(handler.target, NoneAttr):
        found = objects[:1]
    elif isa(handler.target, IntegerAttr):
        found = objects[integer(handler.target) :][:1]
    else:
        found = [each for each in objects if each.target == handler.target]
    if not found:
        raise Error(f"the binary has no object for {handler}")
    return found[-1]


def _bytes(data: bytes) -> str:
    return f"[{len(data)} x i8] c{quote(data)}"


@EXTENSION.definition(gpu.BinaryOp)
def _embed(op: gpu.BinaryOp, module: Module) -> None:
    selected = _selected(op)
    properties: Mapping[str, Attribute] = {}
    if isinstance(selected.properties, DictionaryAttr):
        properties = selected.properties.data
    binary, handle, load, unload = (
        identifier("@", f"{op.sym_name.data}_{part}")
        for part in ("binary", "module", "load", "unload")
    )
    data = selected.object.data
    if selected.format.data is gpu.CompilationTarget.ASSEMBLY:
        data += b"\0"
        loader, type, argument = "@mgpuModuleLoadJIT", "i32", integer(properties.get("O"))
    else:
        loader, type, argument = "@mgpuModuleLoad", "i64", len(data)
    section = string(properties.get("section"))
    placement = f", section {quote(section)}" if section else ""
    module.define(
        module.globals, binary, f"{binary} = internal constant {_bytes(data)}{placement}, align 8"
    )
    module.define(module.globals, handle, f"{handle} = internal global ptr null")
    module.declarations[loader] = f"declare ptr {loader}(ptr, {type})"
    module.declarations["@mgpuModuleUnload"] = "declare void @mgpuModuleUnload(ptr)"
    loading = (
        f"%0 = call ptr {loader}(ptr {binary}, {type} {argument})",
        f"store ptr %0, ptr {handle}",
    )
    unloading = f"%0 = load ptr, ptr {handle}", "call void @mgpuModuleUnload(ptr %0)"
    for key, name, lines in (("ctors", load, loading), ("dtors", unload, unloading)):
        body = "\n  ".join(["entry:", *lines, "ret void"])
        header = f'define internal void {name}() section ".text.startup"'
        module.define(module.functions, name, f"{header} {{\n{body}\n}}")
        module.lifetime_hooks.setdefault(key, []).append((_LOAD_PRIORITY, name, "null"))


def _pack_arguments(arguments: Sequence[Value], builder: Builder) -> Value:
    """An array of pointers to the arguments."""
    struct = builder.module.types.numbered_struct([argument.type for argument in arguments])
    storage = builder.emit(f"alloca {struct}", _POINTER)
    pointers = builder.emit(f"alloca ptr, i64 {len(arguments)}", _POINTER)
    for index, argument in enumerate(arguments):
        field = builder.emit(
            f"getelementptr inbounds nuw {struct}, {storage}, i32 0, i32 {index}", _POINTER
        )
        builder.emit(f"store {argument}, {field}")
        slot = builder.emit(f"getelementptr ptr, {pointers}, i32 {index}", _POINTER)
        builder.emit(f"store {field}, {slot}")
    return pointers


def _kernel(op: gpu.LaunchFuncOp, builder: Builder) -> Value:
    binary, kernel = op.kernel.root_reference.data, string(op.kernel)
    if not isinstance(lookup_symbol(op, binary), gpu.BinaryOp):
        raise Error(
            f"the kernel's module '{binary}' is not compiled", hint="run --gpu-module-to-binary"
        )
    name, text = identifier("@", f"{binary}_{kernel}_name"), _bytes(to_bytes(kernel) + b"\0")
    module = builder.module
    module.define(module.globals, name, f"{name} = private unnamed_addr constant {text}, align 1")
    handle = builder.emit(f"load ptr, ptr {identifier('@', f'{binary}_module')}", _POINTER)
    arguments = handle, builder.constant(_POINTER, name)
    return builder.call_intrinsic("mgpuModuleGetFunction", arguments, _POINTER)


@EXTENSION.op(gpu.LaunchFuncOp)
def _launch(op: gpu.LaunchFuncOp, builder: Builder) -> None:
    if op.asyncDependencies or op.results:
        raise Error("cannot translate a launch with async tokens", hint="run --gpu-to-llvm")
    sizes = [
        builder.cast("zext", size, i64)
        for size in (*op.cluster_size, *op.grid_size, *op.block_size)
    ]
    pointers = _pack_arguments([builder.value(each) for each in op.kernelOperands], builder)
    kernel = _kernel(op, builder)
    if op.asyncObject is None:
        stream = builder.call_intrinsic("mgpuStreamCreate", [], _POINTER)
    else:
        stream = builder.value(op.asyncObject)
    shared = op.dynamicSharedMemorySize or IntegerAttr(0, i32)
    arguments = [kernel, *sizes, shared, stream, pointers, builder.constant(_POINTER, "null")]
    if op.cluster_size:
        builder.call_intrinsic("mgpuLaunchClusterKernel", arguments)
    else:
        count = IntegerAttr(len(op.kernelOperands), i64)
        builder.call_intrinsic("mgpuLaunchKernel", [*arguments, count])
    if op.asyncObject is None:
        builder.call_intrinsic("mgpuStreamSynchronize", [stream])
        builder.call_intrinsic("mgpuStreamDestroy", [stream])
