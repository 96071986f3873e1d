"""What a launch must know of a kernel, and the native function that starts one of its threads."""

from collections.abc import Sequence
from math import prod

from xdsl.dialects.builtin import DenseArrayBase, IntegerType
from xdsl.utils.exceptions import VerifyException
from xdsl.utils.hints import isa

from xgpu.dialects import llvm, rocdl
from xgpu.errors import Error
from xgpu.simulator import emit
from xgpu.simulator.core.scheduler import ALLOCATE_FRAME
from xgpu.simulator.core.state import the_launch
from xgpu.simulator.image import Dimensions, Kernel
from xgpu.targets import AMD, Chip

from .copier import host_name
from .function import passed_in_memory
from .types import HostTypes

_MARKS = ("gpu.kernel", "nvvm.kernel", "rocdl.kernel")
_CONVENTIONS = (llvm.CConv.PTX_KERNEL, llvm.CConv.AMDGPU_KERNEL)


def is_kernel(function: llvm.FuncOp) -> bool:
    is_marked = any(mark in function.attributes for mark in _MARKS)
    return (is_marked or function.cconv.data in _CONVENTIONS) and not function.is_declaration


def _sizes(function: llvm.FuncOp, name: str) -> Dimensions | None:
    if not isa(sizes := function.attributes.get(name), DenseArrayBase[IntegerType]):
        return None
    x, y, z, *_ = (*sizes.get_values(), 1, 1, 1)
    return x, y, z


def with_launch_bounds(kernel: Kernel, function: llvm.FuncOp, chip: Chip) -> Kernel:
    """Those that the vendor's driver would enforce, or its compiler count on."""
    if chip.vendor != AMD:
        most = _sizes(function, "nvvm.maxntid")
        return kernel._replace(
            max_threads=min(prod(most), kernel.max_threads) if most else kernel.max_threads,
            exact_block=_sizes(function, "nvvm.reqntid"),
            cluster=_sizes(function, "nvvm.cluster_dim"),
        )
    try:
        flat_size, exact_block, max_grid = rocdl.LaunchAttributes.of(function)
    except VerifyException as error:
        raise Error.at(function, f"the kernel {error}") from None
    fewest, most = flat_size or rocdl.DEFAULT_FLAT_SIZE
    return kernel._replace(
        min_threads=fewest, max_threads=most, exact_block=exact_block, max_grid=max_grid
    )


def define_entry(name: str, function: llvm.FuncOp, types: HostTypes, *, waits: bool) -> None:
    """
    The entry gives the function that resumes the thread, or null when it has ended, and so does
    that function: LLVM's returned-continuation coroutines need no code at a suspension point
    besides the call, so rules can suspend from anywhere that gets inlined here.
    """
    attributes = "nounwind presplitcoroutine" if waits else "nounwind"
    with emit.defining(name, [emit.PTR], emit.PTR, attributes) as (storage,):
        handle = _begin_coroutine(storage) if waits else None
        arguments: list[emit.Value] = []
        described = zip(function.function_type.inputs, function.argument_attributes, strict=True)
        for index, (type, given) in enumerate(described):
            address = (the_launch().parameters + 8 * index).load(emit.PTR)
            arguments.append(
                address if passed_in_memory(given) else address.load(types.layout(type))
            )
        results = [types.layout(type) for type in function.function_type.outputs]
        emit.call(host_name(function.sym_name.data), results[0] if results else None, *arguments)
        if handle is None:
            emit.leave(emit.NULL)
        else:
            emit.call("llvm.coro.end", None, handle, emit.BOOL(0), _TOKEN.named("none"))


_TOKEN = emit.Type("token", "", 0, 1, emit.Value)


def _begin_coroutine(storage: emit.Value) -> emit.Ptr:
    emit.declare("xgpu.resume", "declare ptr @xgpu.resume(ptr)")
    emit.declare(ALLOCATE_FRAME, f"declare ptr @{ALLOCATE_FRAME}(i64)")
    with emit.defining("xgpu.keep_frame", [emit.PTR], None, "alwaysinline nounwind"):
        emit.leave()
    functions: Sequence[str] = ("xgpu.resume", ALLOCATE_FRAME, "xgpu.keep_frame")
    size = emit.I32(emit.PTR.bytes)
    id = emit.call(
        "llvm.coro.id.retcon", _TOKEN, size, size, storage, *map(emit.address_of, functions)
    )
    return emit.call("llvm.coro.begin", emit.PTR, id, emit.NULL)
