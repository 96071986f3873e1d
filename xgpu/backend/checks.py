"""Refuses what LLVM would let pass in silence, and turn into wrong or missing code."""

import re
from collections.abc import Iterable

from xgpu.support.errors import Error
from xgpu.targets import AMD, Chip

from .resources import static_workgroup_bytes

_COMMON_SPACES = range(6)


def _target_line(text: str, key: str) -> str:
    return match[1] if (match := re.search(rf'^[ \t]*target +{key} *= *"(.*)"', text, re.M)) else ""


def _pointer_bits(layout: str, space: int) -> int:
    sizes = {int(key or 0): int(bits) for key, bits in re.findall(r"\bp[ue]*(\d*):(\d+)", layout)}
    return sizes.get(space, sizes.get(0, 64))


def check_target(text: str, chip: Chip, layout: str) -> None:
    """`layout` is the chip's. The module's own has already decided sizes and offsets in it."""
    triple = _target_line(text, "triple")
    if triple and triple.partition("-")[0] != chip.vendor.triple.partition("-")[0]:
        raise Error(f"the module is for {triple}, so it cannot be compiled for {chip.name}")
    used = set(
        map(int, re.findall(r"\bptr addrspace\((\d{1,8})\)", re.sub(r'"[^"\n]*"', "", text)))
    )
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


def check_amd_attributes(text: str, chip: Chip, features: Iterable[str]) -> None:
    limit = AMD.max_threads
    for size in set(re.findall(r'"amdgpu-flat-work-group-size"="([^"]*)"', text)):
        bounds = re.fullmatch(r"\s*(\d{1,9})\s*,\s*(\d{1,9})\s*", size)
        if bounds is None or not 1 <= int(bounds[1]) <= int(bounds[2]) <= limit:
            raise Error(f'a flat work-group size is "min,max" within 1 and {limit}, not "{size}"')
    sizes = (64,) if chip.chipset.major < 10 else (32,) if chip.chipset >= (12, 5, 0) else (32, 64)
    for given in {",".join(features), *re.findall(r'"target-features"="([^"]*)"', text)}:
        asked = {size for size in (32, 64) if f"+wavefrontsize{size}" in given.split(",")}
        if len(asked) > 1:
            raise Error("the features ask for waves of both 32 and 64 lanes")
        if lacking := asked.difference(sizes):
            raise Error(f"{chip.name} has no waves of {lacking.pop()} lanes")


def check_amd_kernels(optimized: str, assembly: str, chip: Chip) -> None:
    """LLVM drops a function whose features the chip lacks."""
    defined = len(re.findall(r"^define [^@\n]*\bamdgpu_kernel ", optimized, re.M))
    if (emitted := len(re.findall(r"^\s*\.amdhsa_kernel ", assembly, re.M))) < defined:
        raise Error(
            f"{defined - emitted} of {defined} kernels need features that {chip.name} lacks",
            hint="check their 'target_features' and 'target_cpu'",
        )


def check_shared_memory(ptx: str, chip: Chip) -> None:
    limit = chip.max_workgroup_bytes if chip.sm_suffix == "a" else chip.max_static_workgroup_bytes
    for kernel, size in static_workgroup_bytes(ptx):
        if size > limit:
            raise Error(
                f"kernel '{kernel}' has {size} bytes of static workgroup memory, "
                f"and {chip.name} allows {limit}",
                hint=f"with dynamic shared memory, it allows {chip.max_workgroup_bytes}",
            )
