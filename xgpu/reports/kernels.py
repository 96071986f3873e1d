"""The facts about each kernel of one compilation."""

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from xdsl.dialects.builtin import UnitAttr
from xdsl.ir import Operation

from xgpu.analysis.bounds import Size
from xgpu.analysis.coarsening import coarsenings
from xgpu.analysis.launch_bounds import function_bounds
from xgpu.analysis.launch_sites import launch_sites
from xgpu.analysis.register_budget import REGISTERS, RESIDENT_BLOCKS
from xgpu.backend import toolchain
from xgpu.backend.resources import KernelResources, amd_kernel_metadata, static_workgroup_bytes
from xgpu.compiler.compilation import Compilation
from xgpu.dialects import gpu
from xgpu.dialects.utils import lookup_symbol
from xgpu.dialects.utils.constants import constant_integer
from xgpu.support.errors import Error
from xgpu.targets import Chip
from xgpu.targets.chips import SIMDS
from xgpu.targets.occupancy import Occupancy, occupancy

from .bounds import Bound, kernel_bounds

_PTX_HEADER = re.compile(r"^(?:\.\w+ )?\.entry ([\w$%]+)\([^{]*?\)(?:[ \t]*//.*)?\n([^{]*)\{", re.M)
_PTX_DIRECTIVE = re.compile(r"^\s*(\.\w+[^/\n]*?)\s*(?://.*)?$", re.M)
_AMD_LAUNCH_KEYS = ("reqd_workgroup_size", "max_flat_workgroup_size", "max_num_workgroups")


class KernelReport(NamedTuple):
    """docs/reports.md describes the fields. A figure that needs a missing tool is `None`."""

    kernel: str
    target: str
    bounds: tuple[Bound, ...]
    attributes: Mapping[str, str]
    directives: tuple[str, ...]
    registers: int | None
    scalar_registers: int | None
    spills: int | None
    spill_unit: str
    stack_bytes: int | None
    workgroup_bytes: int
    dynamic_workgroup_bytes: int | None
    occupancy: Occupancy | None
    notes: tuple[str, ...]


def report_kernels(compilation: Compilation) -> list[KernelReport]:
    with compilation.quoted_in_errors():
        assembled = _Assembled(compilation)
        return [assembled.report(name) for name in compilation.kernels]


class _Listing(NamedTuple):
    """The facts that the assembly states of one kernel."""

    directives: tuple[str, ...]
    spill_unit: str
    has_scalars: bool = False
    subgroup_size: int | None = None
    workgroup_bytes: int | None = None
    """Given if the other resources are unknown, for want of ptxas."""


def _read_ptx(ptx: str) -> Iterator[tuple[str, _Listing]]:
    shared = None if toolchain.PTXAS.find() else dict(static_workgroup_bytes(ptx))
    for name, header in _PTX_HEADER.findall(ptx):
        size = None if shared is None else shared.get(name, 0)
        yield name, _Listing(tuple(_PTX_DIRECTIVE.findall(header)), "bytes", workgroup_bytes=size)


def _read_amdgcn(assembly: str) -> Iterator[tuple[str, _Listing]]:
    for name, entries in amd_kernel_metadata(assembly).items():
        (width,) = entries["wavefront_size"]
        keys = (key for key in entries if key.startswith(_AMD_LAUNCH_KEYS))
        directives = tuple(f".{key} {', '.join(map(str, entries[key]))}" for key in keys)
        yield name, _Listing(directives, "registers", has_scalars=True, subgroup_size=width)


_READERS = {"ptx": _read_ptx, "amdgcn": _read_amdgcn}


class _Assembled:
    def __init__(self, compilation: Compilation) -> None:
        self.compilation, self.chip, self.code = compilation, compilation.chip, compilation.code
        module = compilation.outlined_to_emit
        self.sites = launch_sites(module)
        self.outlined = next(op for op in module.ops if isinstance(op, gpu.ModuleOp))
        self.listings = dict(_READERS[self.chip.vendor.assembly_language](self.code.assembly))

    def report(self, name: str) -> KernelReport:
        kernel, lowered = lookup_symbol(self.outlined, name), lookup_symbol(self.code.module, name)
        assert kernel is not None
        if lowered is None or (listing := self.listings.get(name)) is None:
            raise Error.at(kernel, f"the assembly has no kernel '{name}'")
        launches = self.sites.get(kernel, ())
        dynamic_bytes = _dynamic_bytes(launches)
        used = self.code.resources[name] if listing.workgroup_bytes is None else None
        steps = coarsenings(lowered)[len(coarsenings(kernel)) :]
        threads = function_bounds(lowered if steps else kernel, self.chip.vendor).threads
        resident = used and self._occupancy(name, used, threads, dynamic_bytes or 0)
        return KernelReport(
            kernel=name,
            target=str(self.chip),
            bounds=kernel_bounds(kernel, launches, self.chip),
            attributes=_vendor_attributes(lowered, self.chip),
            directives=listing.directives,
            registers=used.registers if used else None,
            scalar_registers=used.scalar_registers if used and listing.has_scalars else None,
            spills=used.spills if used else None,
            spill_unit=listing.spill_unit,
            stack_bytes=used.stack_bytes if used else None,
            workgroup_bytes=used.workgroup_bytes if used else listing.workgroup_bytes or 0,
            dynamic_workgroup_bytes=dynamic_bytes,
            occupancy=resident,
            notes=(
                *(f"{name} is coarsened, so a launch's {each}" for each in steps),
                *self._notes(name, threads, resident, dynamic_bytes),
                *(self._unmet(name, kernel, used, resident) if used and resident else ()),
            ),
        )

    def _occupancy(
        self, name: str, used: KernelResources, threads: Size, dynamic_bytes: int
    ) -> Occupancy:
        """The occupancy of the largest block that the bounds allow and that fits."""
        width = self.listings[name].subgroup_size or self.chip.subgroup_size
        most, least = threads.most.value, threads.least.value
        candidates = [
            occupancy(
                self.chip,
                size,
                used.registers,
                used.workgroup_bytes + dynamic_bytes,
                scalar_registers=used.scalar_registers,
                barriers=used.barriers,
                subgroup_size=width,
            )
            for size in (most, *range((most - 1) // width * width, least - 1, -width))
        ]
        found = next((each for each in candidates if each.blocks), candidates[0])
        if used.occupancy is None or used.occupancy * SIMDS >= found.subgroups:
            return found
        # LLVM honours a cap on waves by claiming registers that the metadata does not count.
        each = found.subgroups // found.blocks
        blocks = used.occupancy * SIMDS // each
        limits = ("amdgpu-waves-per-eu",)
        return found._replace(blocks=blocks, subgroups=blocks * each, limited_by=limits)

    def _notes(
        self, name: str, threads: Size, resident: Occupancy | None, dynamic_bytes: int | None
    ) -> Iterator[str]:
        if resident is None:
            error = toolchain.PTXAS.missing("for NVIDIA's registers, spills and occupancy")
            yield f"{error.message}; {error.hint}"
            return
        subject = f"{name} on {self.chip}"
        if not resident.blocks:
            yield f"{subject} cannot be launched, for lack of {' and '.join(resident.limited_by)}"
        elif resident.threads < threads.most.value:
            yield f"{subject} has registers for at most {resident.threads} threads in a block"
        if dynamic_bytes is None:
            yield f"the occupancy of {name} leaves out dynamic workgroup memory of unknown size"

    def _unmet(
        self, name: str, kernel: Operation, used: KernelResources, resident: Occupancy
    ) -> Iterator[str]:
        """Notes on the bounds that the vendor's compiler did not keep."""
        subject = f"{name} on {self.chip}"
        blocks = RESIDENT_BLOCKS.stated(kernel, self.chip.vendor)
        if blocks and resident.blocks < blocks.value:
            yield f"{subject} has fewer resident blocks than the {blocks.value} of {blocks.origin}"
        registers = REGISTERS.stated(kernel, self.chip.vendor)
        if registers and used.registers > registers.value:
            yield f"{subject} has more registers than the {registers.value} of {registers.origin}"


def _dynamic_bytes(launches: Sequence[gpu.LaunchFuncOp]) -> int | None:
    """The most dynamic workgroup memory that a launch asks for."""
    sizes = [constant_integer(size) for each in launches if (size := each.dynamicSharedMemorySize)]
    return None if None in sizes else max(filter(None, sizes), default=0)


def _vendor_attributes(kernel: Operation, chip: Chip) -> dict[str, str]:
    dialect = chip.vendor.dialect
    return {
        name: "" if isinstance(value, UnitAttr) else str(value)
        for name, value in sorted((kernel.attributes | kernel.properties).items())
        if name.startswith((f"{dialect}.", "passthrough")) and name != f"{dialect}.kernel"
    }
