"""Makes an image of a lowered module. Nothing here needs llvmlite."""

from collections.abc import Iterable

from xdsl.dialects.builtin import ModuleOp
from xdsl.ir import Operation, Region

from xgpu.analysis.functions import defined_functions, is_kernel
from xgpu.analysis.memory_layout import chip_layout
from xgpu.backend.llvm_ir import to_llvm_ir
from xgpu.dialects import llvm
from xgpu.support.errors import Error, Location, blaming
from xgpu.targets import Chip

from .core.coroutines import define_suspension
from .core.events import Access
from .core.library import core_for
from .core.observing import ObservedUnit, Observer, is_observed
from .core.state import WORKGROUP_ALIGNMENT
from .image import DYNAMIC_STACK_BYTES, Buffer, Image, KernelInfo, host_name
from .observers import CHECKS
from .rewrite.copier import Copier, Output
from .rewrite.function import FunctionCopier
from .rewrite.kernels import define_entry, with_launch_bounds
from .rewrite.meaning import can_simulate, meaning_of
from .rewrite.plan import Plan, plan_functions
from .rewrite.types import HostTypes
from .rules.base import Target
from .rules.memory import RED_ZONE
from .rules.pointers import Memory

__all__ = ["build_image", "can_simulate"]

_MAX_STACK_BYTES = 1 << 24
_GLOBAL_ALIGNMENT = 64
_TILE_ALIGNMENT = 128
_CONSTANT_SPACE = 4
"""The address space that kernels only read, for both vendors."""


def build_image(
    module: Operation,
    chip: Chip,
    *,
    check: bool = False,
    is_speculative: bool = False,
    observers: Iterable[Observer] = (),
) -> Image:
    """
    Makes an image of a `gpu.module` or a `builtin.module` of llvm, nvvm and rocdl ops, which stays
    as it is. Whatever its kernels can reach and the simulator cannot run is refused here. `check`
    turns on `CHECKS`, ahead of any other `observers`. Code `is_speculative` if LLVM may have
    optimised it, and so computes values that break their promises but are not used.
    """
    ops = list(module.regions[0].ops)
    for op in ops:
        if op.dialect_name() != "llvm" or not can_simulate(type(op)):
            meaning_of(op, chip)
    kernels = [
        op for op in defined_functions(module) if isinstance(op, llvm.FuncOp) and is_kernel(op)
    ]
    plans = plan_functions(kernels, chip)
    used = {target for plan in plans.values() for target in plan.references}
    variables = [op for op in ops if isinstance(op, llvm.GlobalOp) and op in used]
    shared = [op for op in variables if op.address_space == chip.vendor.workgroup_space]
    shared.sort(key=lambda op: not _starts_as_zero(op))
    types = HostTypes(chip, chip_layout(module, chip.vendor))
    layout, dynamic_offset = _lay_out(shared, types)
    offsets: dict[Operation, int] = {
        op: layout[op].address if op in layout else dynamic_offset for op in shared
    }
    zeroed = [each.address + each.size for op, each in layout.items() if _starts_as_zero(op)]
    output = Output(Target(chip, is_speculative), types, offsets)

    core = core_for((*CHECKS, *observers) if check else tuple(observers))
    with (support := ObservedUnit(core.observers, core)).active():
        define_suspension()
        others = {
            op.sym_name.data: _copy_global(op, output) for op in variables if op not in offsets
        }
        copiers = {
            f: FunctionCopier(output, plan, is_kernel=is_kernel(f)) for f, plan in plans.items()
        }
        for copier in copiers.values():
            copier.run()
        entries: dict[str, KernelInfo] = {}
        for function in kernels:
            name, reached = function.sym_name.data, _reached(plans[function], plans)
            static = {layout[op] for plan in reached for op in plan.references if op in layout}
            kernel = KernelInfo(
                name,
                Location.of(function),
                entry=f"xgpu.entry.{len(entries)}",
                variables=tuple(sorted(static)),
                dynamic_offset=dynamic_offset,
                zeroed_bytes=max(zeroed, default=0),
                stack_bytes=_stack_bytes(function, [(p, copiers[p.function]) for p in reached]),
                max_threads=chip.vendor.max_threads,
            )
            define_entry(kernel.entry, function, types, waits=plans[function].waits)
            entries[name] = with_launch_bounds(kernel, function, chip)
        granule = output.target.granule if is_observed(Access) else None
    # With neither a triple nor a layout, the text takes those of the machine that loads it.
    kernel_ir = to_llvm_ir(ModuleOp(output.ops), triple="")
    constants = frozenset(op.sym_name.data for op in variables if _is_constant(op))
    tables = entries, others, constants, tuple(output.target.sites), tuple(support.counters)
    return Image(chip, str(core), kernel_ir, str(support), *tables, granule)


def _starts_as_zero(op: Operation) -> bool:
    """Whether a workgroup variable is a `memref.global`, which programs take to start as zero."""
    return isinstance(op, llvm.GlobalOp) and op.linkage.data in ("private", "external")


def _is_constant(op: llvm.GlobalOp) -> bool:
    return op.constant is not None or op.address_space == _CONSTANT_SPACE


def _lay_out(
    variables: Iterable[llvm.GlobalOp], types: HostTypes
) -> tuple[dict[Operation, Buffer], int]:
    """Places the static workgroup variables, and gives the offset that the dynamic ones share."""
    layout: dict[Operation, Buffer] = {}
    end = 0
    for op in variables:
        with blaming(op):
            type = types.layout(op.global_type)
        if type.stride:
            # Tiles that state no alignment get what tensor copies and their swizzles need.
            usual = min(type.stride & -type.stride, WORKGROUP_ALIGNMENT)
            usual = usual if usual >= _TILE_ALIGNMENT else 16
            end += -end % max(op.alignment.value.data if op.alignment else usual, type.alignment)
            layout[op] = Buffer(end, type.stride, f"@{op.sym_name.data}")
            end += type.stride + RED_ZONE
    return layout, end + -(end + 1) % WORKGROUP_ALIGNMENT + 1


def _copy_global(op: llvm.GlobalOp, output: Output) -> int:
    """Adds a variable in global memory to the image, and gives its size."""
    name, initializer = op.sym_name.data, Region()
    with blaming(op):
        if (
            op.value is None
            and op.initializer.first_block is None
            and op.linkage.data == "external"
        ):
            raise Error(f"cannot simulate the global '{name}', which is defined elsewhere")
        type, copier = output.types.convert(op.global_type), Copier(output)
        for part in op.initializer.walk():
            if isinstance(part, llvm.AddrSpaceCastOp):
                copier.values[part.res] = copier.values[part.arg]
            else:
                copier.copy(part)
            if any(copier.memory(each) not in (None, Memory.HOST) for each in part.result_types):
                raise Error("cannot simulate a global that points to workgroup or private memory")
        if copier.block.first_op is not None:
            initializer.add_block(copier.block)
        alignment = max(op.alignment.value.data if op.alignment else 1, _GLOBAL_ALIGNMENT)
        if op.value is None and initializer.first_block is None:
            copier.add(llvm.ReturnOp(copier.add(llvm.ZeroOp(type))))
            initializer.add_block(copier.block)
        copy = llvm.GlobalOp(
            host_name(name), type, op.value, alignment=alignment, initializer=initializer
        )
        output.ops.append(copy)
        return output.types.native(type).stride


def _reached(kernel: Plan, plans: dict[llvm.FuncOp, Plan]) -> list[Plan]:
    reached, pending = {kernel.function: kernel}, [kernel]
    while pending:
        plan = pending.pop()
        addressed = [plans[each] for each in plan.references if isinstance(each, llvm.FuncOp)]
        for other in (*plan.callees.values(), *addressed):
            if other.function not in reached:
                reached[other.function] = other
                pending.append(other)
    return list(reached.values())


def _stack_bytes(kernel: llvm.FuncOp, reached: list[tuple[Plan, FunctionCopier]]) -> int:
    total = sum(copier.stack_bytes for _, copier in reached)
    calls_freely = any(
        plan.is_recursive or any(isinstance(each, llvm.FuncOp) for each in plan.references)
        for plan, _ in reached
    )
    if total and (calls_freely or any(copier.has_dynamic_stack for _, copier in reached)):
        total += DYNAMIC_STACK_BYTES
    if total > _MAX_STACK_BYTES:
        problem = (
            f"needs {total} bytes of stack for each thread, and the most is {_MAX_STACK_BYTES}"
        )
        raise Error.at(kernel, f"cannot simulate '{kernel.sym_name.data}', which {problem}")
    return total + -total % 64
