"""Refuses a module that was lowered for another target, which LLVM would miscompile in silence."""

import re

from xgpu.support.errors import Error
from xgpu.targets import Chip

_COMMON_SPACES = range(6)


def _target_line(text: str, key: str) -> str:
    return match[1] if (match := re.search(rf'^[ \t]*target +{key} *= *"(.*)"', text, re.M)) else ""


def _pointer_bits(layout: str, space: int) -> int:
    sizes = {int(key or 0): int(bits) for key, bits in re.findall(r"\bp[ue]*(\d*):(\d+)", layout)}
    return sizes.get(space, sizes.get(0, 64))


def stated_pointer_bits(text: str, space: int) -> int:
    """The size of a pointer in the module's own data layout."""
    return _pointer_bits(_target_line(text, "datalayout"), space)


def check_target(text: str, chip: Chip, layout: str) -> None:
    """Raise an error unless the module's triple, address spaces and data layout suit `chip`."""
    triple = _target_line(text, "triple")
    if triple and triple.partition("-")[0] != chip.vendor.triple.partition("-")[0]:
        raise Error(f"the module is for {triple}, so it cannot be compiled for {chip.name}")
    unquoted = re.sub(r'"[^"\n]*"', "", text)
    used = set(map(int, re.findall(r"\bptr addrspace\((\d{1,8})\)", unquoted)))
    for space in sorted(used.difference(chip.address_spaces)):
        raise Error(f"{chip.name} has no address space {space}")
    if not (own := _target_line(text, "datalayout")):
        return
    hint = "leave out 'llvm.data_layout', and lower the module again"
    if "E" in own.split("-"):
        raise Error(f"the module was lowered as big-endian, which {chip.name} is not", hint=hint)
    for space in sorted({*_COMMON_SPACES, *used}):
        if (assumed := _pointer_bits(own, space)) != (actual := _pointer_bits(layout, space)):
            raise Error(
                f"the module was lowered with {assumed}-bit pointers in address space {space}, "
                f"but those of {chip.name} have {actual} bits",
                hint=hint,
            )
