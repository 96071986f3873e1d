"""The sizes of the requests that a chip makes to its memories."""

from .chips import Chip
from .vendors import NVIDIA

SECTOR_BYTES = 32
BANK_BYTES = 4
WIDEST_VECTOR = 16
"""The most bytes for one lane, but for Blackwell's global accesses and AMD's scalar loads."""
WIDEST_REQUEST = 64


def workgroup_banks(chip: Chip) -> int:
    """The banks of workgroup memory that serve one subgroup."""
    return 64 if chip.name in ("gfx950", "gfx1250") else 32


def request_sizes(
    chip: Chip,
    size: int,
    alignment: int,
    *,
    in_workgroup: bool,
    is_load: bool,
    widest: int = WIDEST_VECTOR,
) -> list[int]:
    """The instructions that LLVM's back end splits an access into, as their sizes in bytes."""
    is_nvidia = chip.vendor == NVIDIA
    # AMD's `ds_read2` and `ds_write2` take two aligned halves. Nothing else there needs alignment.
    is_paired = not is_nvidia and in_workgroup and BANK_BYTES <= alignment < WIDEST_VECTOR
    if is_nvidia or is_paired:
        widest = min(widest, alignment * (1 + is_paired))
    has_three_words = not (is_nvidia or is_paired)
    sizes: list[int] = []
    while size:
        # A load may fetch more than it needs, up to the next multiple of its alignment.
        is_widened = is_load and size <= min(alignment, 8 if is_nvidia else widest)
        is_whole = size <= widest and (is_widened or (size == 12 and has_three_words))
        sizes.append(size if is_whole else min(widest, 1 << size.bit_length() - 1))
        size -= sizes[-1]
    return sizes
