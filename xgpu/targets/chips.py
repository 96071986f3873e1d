"""The chips that xgpu generates code for."""

from collections.abc import Iterator
from typing import NamedTuple

from xgpu.support.errors import Error, did_you_mean

from .chipset import Chipset
from .vendors import AMD, NVIDIA, Vendor

_KIB = 1024


SIMDS = 4
"""The SIMDs in a multiprocessor of any chip. A subgroup uses the registers of only one."""


class Multiprocessor(NamedTuple):
    """NVIDIA's SM, AMD's compute unit or, on RDNA, the pair of them that a block can span."""

    subgroups: int
    blocks: int
    barriers: int | None
    registers: int
    """The 32-bit words in the register file of one SIMD."""
    register_granule: int
    """A subgroup gets a multiple of this many words."""
    workgroup_bytes: int
    workgroup_granule: int
    reserved_bytes: int = 0
    """Workgroup memory that the system takes for each block."""
    scalar_registers: int | None = None
    """The scalar registers of one SIMD, on chips where subgroups compete for them."""


class Chip(NamedTuple):
    name: str
    """The chip's name as LLVM spells it: `sm_90a`, `gfx942`."""
    vendor: Vendor
    subgroup_size: int
    subgroup_sizes: tuple[int, ...]
    """The subgroup sizes that a kernel can ask for. `subgroup_size` is the default."""
    max_static_workgroup_bytes: int
    max_workgroup_bytes: int
    """The most workgroup memory of a block, static and dynamic together."""
    max_grid: tuple[int, int, int]
    address_spaces: tuple[int, ...]
    """The chip's address spaces, as LLVM numbers them."""
    multiprocessor: Multiprocessor
    has_clusters: bool = False
    ptx_version: int = 0
    """The oldest PTX that can name the chip, as in `+ptx78`."""
    settings: tuple[str, ...] = ()
    """The settings that may follow the name, as in `gfx942:xnack-`."""
    features: tuple[str, ...] = ()
    """The settings that were given, in LLVM's spelling."""

    @property
    def sm(self) -> int:
        """The number of an NVIDIA architecture: 90 for `sm_90a`."""
        return _sm(self.name)

    @property
    def sm_suffix(self) -> str:
        """The suffix of the name: `a` for one architecture, `f` for one family, or nothing."""
        return self.name.removeprefix(f"sm_{self.sm}")

    @property
    def chipset(self) -> Chipset:
        return Chipset.parse(self.name)

    def __str__(self) -> str:
        return ":".join([self.name, *(feature[1:] + feature[0] for feature in self.features)])


def _sm(name: str) -> int:
    return int(name.removeprefix("sm_").rstrip("af"))


def _nvidia_chips() -> Iterator[Chip]:
    # Warps, blocks and barriers are the most that one multiprocessor holds.
    for names, ptx_version, workgroup_kib, warps, blocks, barriers in (
        ("sm_75", 63, 64, 32, 16, None),
        ("sm_80", 70, 163, 64, 32, None),
        ("sm_86", 71, 99, 48, 16, None),
        ("sm_87", 74, 163, 48, 16, None),
        ("sm_89", 78, 99, 48, 24, None),
        ("sm_90", 78, 227, 64, 32, 64),
        ("sm_90a", 80, 227, 64, 32, 64),
        ("sm_100 sm_100a", 86, 227, 64, 32, 64),
        ("sm_100f", 88, 227, 64, 32, 64),
        ("sm_103 sm_103a sm_103f", 88, 227, 64, 32, 32),
        ("sm_110 sm_110a sm_110f", 90, 227, 48, 24, 24),
        ("sm_120 sm_120a", 87, 99, 48, 24, 24),
        ("sm_120f sm_121 sm_121a sm_121f", 88, 99, 48, 24, 24),
    ):
        for name in names.split():
            sm = _sm(name)
            has_clusters, has_tensor_memory = sm >= 90, name[-1] in "af" and 100 <= sm < 120
            granule, reserved = (128, 1024) if sm >= 80 else (256, 0)
            memory = workgroup_kib * _KIB + reserved
            yield Chip(
                name,
                NVIDIA,
                subgroup_size=32,
                subgroup_sizes=(32,),
                max_static_workgroup_bytes=48 * _KIB,
                max_workgroup_bytes=workgroup_kib * _KIB,
                max_grid=NVIDIA.max_grid,
                address_spaces=(0, 1, 3, 4, 5, *[6] * has_tensor_memory, *[7] * has_clusters, 101),
                multiprocessor=Multiprocessor(
                    warps, blocks, barriers, 16384, 256, memory, granule, reserved
                ),
                has_clusters=has_clusters,
                ptx_version=ptx_version,
            )


def _amd_chips() -> Iterator[Chip]:
    # Waves and vector registers are for one SIMD, and registers for the first width of wave.
    for names, widths, kib, waves, registers, register_granule, barriers, unit_kib, granule in (
        ("gfx900 gfx906 gfx908", (64,), 64, 10, 256, 4, 16, 64, 512),
        ("gfx90a gfx942", (64,), 64, 8, 512, 8, 16, 64, 512),
        ("gfx950", (64,), 160, 8, 512, 8, 16, 160, 1280),
        ("gfx1030", (32, 64), 64, 16, 1024, 16, 32, 128, 1024),
        ("gfx1100 gfx1101", (32, 64), 64, 16, 1536, 24, 32, 128, 1024),
        ("gfx1102 gfx1103 gfx1150", (32, 64), 64, 16, 1024, 16, 32, 128, 1024),
        ("gfx1151 gfx1200 gfx1201", (32, 64), 64, 16, 1536, 24, 32, 128, 1024),
        ("gfx1250", (32,), 320, 16, 1024, 16, 16, 320, 2048),
    ):
        for name in names.split():
            chipset = Chipset.parse(name)
            has_gds = chipset.major < 12 and not (9, 0, 10) <= chipset < (10, 0, 0)
            settings = ("xnack",) if name == "gfx900" else ("sramecc", "xnack")
            yield Chip(
                name,
                AMD,
                subgroup_size=widths[0],
                subgroup_sizes=widths,
                max_static_workgroup_bytes=kib * _KIB,
                max_workgroup_bytes=kib * _KIB,
                # gfx12 gives a block its y and z ids in the two halves of one register.
                max_grid=(AMD.max_grid[0], 2**16, 2**16) if chipset.major >= 12 else AMD.max_grid,
                address_spaces=(0, 1, *[2] * has_gds, *range(3, 10)),
                multiprocessor=Multiprocessor(
                    subgroups=waves * SIMDS,
                    blocks=waves * SIMDS,
                    barriers=barriers,
                    registers=registers * widths[0],
                    register_granule=register_granule * widths[0],
                    workgroup_bytes=unit_kib * _KIB,
                    workgroup_granule=granule,
                    scalar_registers=800 if chipset.major == 9 else None,
                ),
                settings=settings if chipset.major == 9 else (),
            )


CHIPS = {chip.name: chip for chip in (*_nvidia_chips(), *_amd_chips())}


def find_chip(target: str) -> Chip:
    """The chip that a user means by `sm_90`, `SM_90` or `gfx942:sramecc+:xnack-`."""
    name, *settings = str(target).strip().lower().split(":")
    if (chip := CHIPS.get(name)) is None:
        hint = did_you_mean(name, CHIPS) or f"the chips are {', '.join(CHIPS)}"
        raise Error(f"unknown chip '{target}'", hint=hint)
    features: dict[str, str] = {}
    for setting in settings:
        feature, sign = setting[:-1], setting[-1:]
        if feature not in chip.settings or sign not in ("+", "-") or feature in features:
            known = ", ".join(f"{each}+ or {each}-" for each in chip.settings) or "none"
            raise Error(f"{name} cannot take the setting '{setting}'", hint=f"it takes {known}")
        features[feature] = sign
    return chip._replace(features=tuple(sign + name for name, sign in sorted(features.items())))
