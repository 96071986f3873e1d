"""How many blocks of a kernel a chip keeps resident on one multiprocessor."""

from typing import NamedTuple

from xgpu.support.integers import ceil_divide

from .chips import SIMDS, Chip


class Occupancy(NamedTuple):
    threads: int
    """The threads in each block."""
    blocks: int
    subgroups: int
    max_subgroups: int
    limited_by: tuple[str, ...]
    """The resources that have no room for another block. Empty at full occupancy."""

    @property
    def fraction(self) -> float:
        return self.subgroups / self.max_subgroups


def occupancy(
    chip: Chip,
    threads: int,
    registers: int,
    workgroup_bytes: int,
    *,
    scalar_registers: int = 0,
    barriers: int = 0,
    subgroup_size: int | None = None,
) -> Occupancy:
    """The occupancy of a kernel with `registers` per thread and `barriers` named barriers."""
    unit, width = chip.multiprocessor, subgroup_size or chip.subgroup_size
    subgroups = ceil_divide(threads, width)
    if not chip.vendor.has_named_barriers:
        barriers = int(subgroups > 1)  # whether or not the kernel waits on it
    words = _round_up(registers * width, unit.register_granule)
    memory = _round_up(workgroup_bytes + unit.reserved_bytes, unit.workgroup_granule)
    room = {"block size": unit.subgroups // subgroups, "resident blocks": unit.blocks}
    if words:
        room["registers"] = unit.registers // words * SIMDS // subgroups
    if unit.scalar_registers and scalar_registers:
        room["scalar registers"] = unit.scalar_registers // scalar_registers * SIMDS // subgroups
    if memory:
        room["workgroup memory"] = unit.workgroup_bytes // memory
    if unit.barriers and barriers:
        room["barriers"] = unit.barriers // barriers
    blocks = min(room.values())
    is_full = blocks * subgroups == unit.subgroups
    limits = () if is_full else tuple(name for name, most in room.items() if most == blocks)
    return Occupancy(threads, blocks, blocks * subgroups, unit.subgroups, limits)


def _round_up(number: int, step: int) -> int:
    return ceil_divide(number, step) * step
