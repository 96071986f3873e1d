"""How many blocks of a kernel a chip keeps resident on one multiprocessor."""

from typing import NamedTuple

from .chips import Chip
from .vendors import NVIDIA

SIMDS = 4
"""In each multiprocessor of every chip. A subgroup stays on one, and uses its registers alone."""


class Multiprocessor(NamedTuple):
    """NVIDIA's SM, AMD's compute unit or, on RDNA, the pair of them that a block can span."""

    subgroups: int
    blocks: int
    barriers: int | None
    registers: int
    """The 32-bit words of one SIMD."""
    register_granule: int
    """A subgroup gets a multiple of this many words."""
    workgroup_bytes: int
    workgroup_granule: int
    reserved_bytes: int = 0
    """Workgroup memory that the system takes for each block."""
    scalar_registers: int | None = None
    """Of one SIMD, where subgroups compete for them."""


class Occupancy(NamedTuple):
    threads: int
    """The size of block that this is for."""
    blocks: int
    subgroups: int
    max_subgroups: int
    limited_by: tuple[str, ...]
    """What has no room for another block. Nothing, when every place for a subgroup is taken."""

    @property
    def fraction(self) -> float:
        return self.subgroups / self.max_subgroups


def multiprocessor(chip: Chip) -> Multiprocessor:
    return _nvidia(chip) if chip.vendor == NVIDIA else _amd(chip)


def _nvidia(chip: Chip) -> Multiprocessor:
    warps, blocks, barriers = {
        75: (32, 16, None),
        80: (64, 32, None),
        86: (48, 16, None),
        87: (48, 16, None),
        89: (48, 24, None),
        90: (64, 32, 64),
        100: (64, 32, 64),
        103: (64, 32, 32),
        110: (48, 24, 24),
        120: (48, 24, 24),
        121: (48, 24, 24),
    }[chip.sm]
    granule, reserved = (128, 1024) if chip.sm >= 80 else (256, 0)
    memory = chip.max_workgroup_bytes + reserved
    return Multiprocessor(warps, blocks, barriers, 16384, 256, memory, granule, reserved)


def _amd(chip: Chip) -> Multiprocessor:
    # Waves and vector registers are for one SIMD, and registers for the chip's own width of wave.
    for names, waves, registers, register_granule, barriers, kib, granule in (
        ("gfx900 gfx906 gfx908", 10, 256, 4, 16, 64, 512),
        ("gfx90a gfx942", 8, 512, 8, 16, 64, 512),
        ("gfx950", 8, 512, 8, 16, 160, 1280),
        ("gfx1030 gfx1102 gfx1103 gfx1150", 16, 1024, 16, 32, 128, 1024),
        ("gfx1100 gfx1101 gfx1151 gfx1200 gfx1201", 16, 1536, 24, 32, 128, 1024),
        ("gfx1250", 16, 1024, 16, 16, 320, 2048),
    ):
        if chip.name in names.split():
            return Multiprocessor(
                subgroups=waves * SIMDS,
                blocks=waves * SIMDS,
                barriers=barriers,
                registers=registers * chip.subgroup_size,
                register_granule=register_granule * chip.subgroup_size,
                workgroup_bytes=kib * 1024,
                workgroup_granule=granule,
                scalar_registers=800 if chip.chipset.major == 9 else None,
            )
    raise KeyError(chip.name)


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
    """`registers` are for each thread. `barriers` counts NVIDIA's named barriers."""
    unit, width = multiprocessor(chip), subgroup_size or chip.subgroup_size
    subgroups = _round_up(threads, width) // width
    if chip.vendor != NVIDIA:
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
    return -(-number // step) * step
