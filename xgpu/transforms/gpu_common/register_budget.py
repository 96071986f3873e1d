"""Turns a kernel's bounds on registers and resident blocks into its vendor's attributes."""

from collections.abc import Iterator

from xdsl.dialects.builtin import IntegerAttr, i32
from xdsl.ir import Attribute, Operation

from xgpu.analysis.launch_bounds import function_bounds
from xgpu.analysis.register_budget import BUDGET_ATTRIBUTES, REGISTERS, RESIDENT_BLOCKS, count
from xgpu.support.errors import blaming, warn
from xgpu.support.integers import ceil_divide
from xgpu.targets import NVIDIA, Chip
from xgpu.targets.chips import SIMDS
from xgpu.targets.occupancy import occupancy

from .vendor import VendorLowering


def lower_budget(kernel: Operation, lowering: VendorLowering) -> None:
    """Call it once the kernel has the vendor's attributes for its block."""
    with blaming(kernel):
        kernel.attributes |= dict(_vendor_attributes(kernel, lowering))


def _vendor_attributes(
    kernel: Operation, lowering: VendorLowering
) -> Iterator[tuple[str, Attribute]]:
    vendor = lowering.vendor
    for spellings in (RESIDENT_BLOCKS, REGISTERS):
        if spellings.of(vendor) in kernel.attributes:
            continue
        if (limit := spellings.stated(kernel, vendor)) is None:
            if spellings.amd in kernel.attributes:
                instead = f"'{spellings.portable}' holds for both vendors"
                warn(kernel, f"'{spellings.amd}' has no effect on {vendor.name}; {instead}")
            continue
        if spellings is REGISTERS:
            value = lowering.register_limit(limit.value)
        else:
            threads = function_bounds(kernel, vendor).threads.most.value
            value = lowering.residency(limit.value, threads)
        yield spellings.portable, IntegerAttr(limit.value, i32)
        yield spellings.of(vendor), IntegerAttr(min(value, 2**31 - 1), i32)


def warn_of_stray_budget(function: Operation) -> None:
    """For a function that is no kernel, whose registers are those of the kernels that call it."""
    for name in filter(function.attributes.__contains__, BUDGET_ATTRIBUTES):
        warn(function, f"'{name}' belongs on a kernel")


def check_residency(kernel: Operation, chip: Chip, width: int, workgroup_bytes: int) -> None:
    """Warn if a lowered kernel asks for what cannot be, as both vendors' compilers ignore that."""
    if (asked := count(kernel, RESIDENT_BLOCKS.of(chip.vendor))) is None:
        return
    origin = (count(kernel, RESIDENT_BLOCKS.portable) or asked).origin
    threads = function_bounds(kernel, chip.vendor).threads.most
    if chip.vendor == NVIDIA and not threads.is_stated:
        warn(kernel, f"{origin} has no effect on {chip.name} without a bound on the block size")
        return
    room = occupancy(chip, threads.value, 0, workgroup_bytes, subgroup_size=width)
    most = room.blocks if chip.vendor == NVIDIA else ceil_divide(room.subgroups, SIMDS)
    if asked.value > most:
        memory = f" and {workgroup_bytes} bytes of workgroup memory" if workgroup_bytes else ""
        warn(
            kernel,
            f"{origin} asks for more than {chip.name} can keep resident, which is "
            f"{room.blocks} x {threads.value} threads{memory}",
        )
