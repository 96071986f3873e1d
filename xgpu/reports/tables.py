"""The figures of kernels as cells, for a terminal and for a notebook."""

from collections.abc import Sequence

from xgpu.support.tables import Cell

from .kernels import KernelReport


def figure_columns(kernels: Sequence[KernelReport | None]) -> dict[str, list[Cell]]:
    """The columns by heading. A column that says nothing about any kernel is left out."""
    rows = [{} if kernel is None else _figures(kernel) for kernel in kernels]
    headings = next(filter(None, rows), dict[str, Cell]())
    columns = {heading: [row.get(heading, "") for row in rows] for heading in headings}
    always = ("registers", "spills", "workgroup bytes", "occupancy")
    return {name: cells for name, cells in columns.items() if name in always or any(cells)}


def _figures(kernel: KernelReport) -> dict[str, Cell]:
    resident = kernel.occupancy
    static, dynamic = kernel.workgroup_bytes, kernel.dynamic_workgroup_bytes
    return {
        "registers": _known(kernel.registers),
        "scalar": kernel.scalar_registers or "",
        "spills": f"{kernel.spills} {kernel.spill_unit}"
        if kernel.spills
        else _known(kernel.spills),
        "stack bytes": "" if kernel.stack_bytes is None else kernel.stack_bytes,
        "workgroup bytes": static if dynamic == 0 else f"{static} + {_known(dynamic)}",
        "resident": f"{resident.blocks} x {resident.threads}" if resident else "",
        "occupancy": f"{resident.fraction:.0%}" if resident else "?",
        "limited by": ", ".join(resident.limited_by) if resident else "",
    }


def _known(figure: int | None) -> Cell:
    return "?" if figure is None else figure
