"""The chips that xgpu generates code for."""

from collections.abc import Iterator
from typing import NamedTuple

from xgpu.support.errors import Error, did_you_mean

from .chipset import Chipset
from .vendors import AMD, NVIDIA, Vendor

_KIB = 1024


class Chip(NamedTuple):
    name: str
    """As LLVM spells it: `sm_90a`, `gfx942`."""
    vendor: Vendor
    subgroup_size: int
    max_static_workgroup_bytes: int
    max_workgroup_bytes: int
    """Static and dynamic together."""
    ptx_version: int = 0
    """The oldest PTX that can name the chip, as in `+ptx78`."""
    features: tuple[str, ...] = ()
    """LLVM's spelling of the settings in a name such as `gfx942:xnack-`."""

    @property
    def sm(self) -> int:
        """90 for `sm_90a`."""
        return int(self.name.removeprefix("sm_").rstrip("af"))

    @property
    def sm_suffix(self) -> str:
        """`a` for one architecture, `f` for one family, or nothing."""
        return self.name.removeprefix(f"sm_{self.sm}")

    @property
    def chipset(self) -> Chipset:
        return Chipset.parse(self.name)

    @property
    def has_clusters(self) -> bool:
        return self.vendor == NVIDIA and self.sm >= 90

    @property
    def max_grid(self) -> tuple[int, int, int]:
        """gfx12 gives a block its y and z ids in the two halves of one register."""
        x, y, z = self.vendor.max_grid
        return (x, 2**16, 2**16) if self.vendor == AMD and self.chipset.major >= 12 else (x, y, z)

    @property
    def address_spaces(self) -> tuple[int, ...]:
        """As LLVM numbers them."""
        if self.vendor == AMD:
            has_gds = self.chipset.major < 12 and not (9, 0, 10) <= self.chipset < (10, 0, 0)
            return (0, 1, *[2] * has_gds, *range(3, 10))
        has_tensor_memory = bool(self.sm_suffix) and 100 <= self.sm < 120
        return (0, 1, 3, 4, 5, *[6] * has_tensor_memory, *[7] * self.has_clusters, 101)

    def __str__(self) -> str:
        return ":".join([self.name, *(feature[1:] + feature[0] for feature in self.features)])


def _chips() -> Iterator[Chip]:
    for names, workgroup_kib, ptx_version in (
        ("sm_75", 64, 63),
        ("sm_80", 163, 70),
        ("sm_86", 99, 71),
        ("sm_87", 163, 74),
        ("sm_89", 99, 78),
        ("sm_90", 227, 78),
        ("sm_90a", 227, 80),
        ("sm_100 sm_100a", 227, 86),
        ("sm_100f sm_103 sm_103a sm_103f", 227, 88),
        ("sm_110 sm_110a sm_110f", 227, 90),
        ("sm_120 sm_120a", 99, 87),
        ("sm_120f sm_121 sm_121a sm_121f", 99, 88),
    ):
        for name in names.split():
            yield Chip(name, NVIDIA, 32, 48 * _KIB, workgroup_kib * _KIB, ptx_version)
    for names, subgroup_size, workgroup_kib in (
        ("gfx900 gfx906 gfx908 gfx90a gfx942", 64, 64),
        ("gfx950", 64, 160),
        ("gfx1030 gfx1100 gfx1101 gfx1102 gfx1103 gfx1150 gfx1151 gfx1200 gfx1201", 32, 64),
        ("gfx1250", 32, 320),
    ):
        for name in names.split():
            yield Chip(name, AMD, subgroup_size, workgroup_kib * _KIB, workgroup_kib * _KIB)


CHIPS = {chip.name: chip for chip in _chips()}


def find_chip(target: str) -> Chip:
    """The chip that a user means by `sm_90`, `SM_90` or `gfx942:sramecc+:xnack-`."""
    name, *settings = str(target).strip().lower().split(":")
    if (chip := CHIPS.get(name)) is None:
        hint = did_you_mean(name, CHIPS) or f"the chips are {', '.join(CHIPS)}"
        raise Error(f"unknown chip '{target}'", hint=hint)
    features: dict[str, str] = {}
    for setting in settings:
        feature, sign = setting[:-1], setting[-1:]
        if feature not in _settings_of(chip) or sign not in ("+", "-") or feature in features:
            known = ", ".join(f"{each}+ or {each}-" for each in _settings_of(chip)) or "none"
            raise Error(f"{name} cannot take the setting '{setting}'", hint=f"it takes {known}")
        features[feature] = sign
    return chip._replace(features=tuple(sign + name for name, sign in sorted(features.items())))


def _settings_of(chip: Chip) -> tuple[str, ...]:
    if chip.vendor != AMD or chip.chipset.major != 9:
        return ()
    return ("xnack",) if chip.name == "gfx900" else ("sramecc", "xnack")
