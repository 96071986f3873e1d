"""What a launch must know of a kernel, and the native function that starts one of its threads."""

from math import prod

from xdsl.dialects.builtin import DenseArrayBase, IntegerType
from xdsl.utils.exceptions import VerifyException
from xdsl.utils.hints import isa

from xgpu.dialects import llvm, rocdl
from xgpu.simulator.core.coroutines import COROUTINE, run_as_coroutine
from xgpu.simulator.core.state import the_launch
from xgpu.simulator.emit.control import leave
from xgpu.simulator.emit.functions import defining
from xgpu.simulator.emit.values import PTR, Value, call
from xgpu.simulator.image import Dimensions, KernelInfo, host_name
from xgpu.support.errors import Error
from xgpu.targets import AMD, Chip

from .types import HostTypes


def _sizes(function: llvm.FuncOp, name: str) -> Dimensions | None:
    if not isa(sizes := function.attributes.get(name), DenseArrayBase[IntegerType]):
        return None
    x, y, z, *_ = (*sizes.get_values(), 1, 1, 1)
    return x, y, z


def with_launch_bounds(kernel: KernelInfo, function: llvm.FuncOp, chip: Chip) -> KernelInfo:
    """Adds the bounds that the vendor's driver would enforce, or its compiler count on."""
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
    """Defines the function that starts a thread: a coroutine, unless the kernel never waits."""
    with defining(name, [], None, COROUTINE if waits else "nounwind"):
        arguments: list[Value] = []
        described = zip(function.function_type.inputs, function.argument_attributes, strict=True)
        for index, (type, given) in enumerate(described):
            address = (the_launch().parameters + 8 * index).load(PTR)
            is_address = llvm.passed_in_memory(given) is not None
            arguments.append(address if is_address else address.load(types.layout(type)))
        kernel = host_name(function.sym_name.data)
        result = next(map(types.layout, function.function_type.outputs), None)
        if waits:
            run_as_coroutine(kernel, result, arguments)
        else:
            call(kernel, result, *arguments)
            leave()
