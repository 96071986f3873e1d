"""Chooses the block and the grid of a launch, within what every chip allows."""

from collections.abc import Sequence
from functools import reduce
from math import prod

from xdsl.ir import SSAValue

from xgpu.dialects.core import arith
from xgpu.dialects.utils import Mixed
from xgpu.support.errors import Error
from xgpu.support.integers import ceil_divide, next_power_of_two
from xgpu.targets import AMD, NVIDIA
from xgpu.transforms.utils.editing import Emitter

THREADS = 256
_FEWEST_THREADS = 128
_WARP = 32
_MAX_BLOCK = tuple(map(min, NVIDIA.max_block, AMD.max_block))
_MAX_GRID = NVIDIA.max_grid[0], 65535, 65535


def check_tile_sizes(sizes: Sequence[int]) -> None:
    fit = all(1 <= size <= most for size, most in zip(sizes, _MAX_BLOCK, strict=False))
    if not fit or len(sizes) > 3 or prod(sizes) > NVIDIA.max_threads:
        raise Error(
            f"no block can have the tile sizes {', '.join(map(str, sizes))}",
            hint=f"give one to three positive sizes, for at most {NVIDIA.max_threads} threads, "
            f"with at most {_MAX_BLOCK[2]} in z",
        )


def block_for(trips: Sequence[Mixed], tile_sizes: Sequence[int]) -> list[int]:
    """The threads along each of one to three axes."""
    if tile_sizes:
        last = len(trips) - 1
        # The last axis also gets the threads of those that the nest has no loop for.
        return [*(*tile_sizes, 1, 1)[:last], prod(tile_sizes[last:])]
    useful = [next_power_of_two(each) if isinstance(each, int) else THREADS for each in trips]
    block = [min(_WARP, useful[0])]
    for most, limit in zip(useful[1:], _MAX_BLOCK[1:], strict=False):
        block.append(min(THREADS // prod(block), most, limit))
    others = prod(block[1:])
    block[0] = max(min(THREADS // others, useful[0]), _FEWEST_THREADS // others, 1)
    return block


def most_blocks(axis: int, threads: int) -> int:
    return min(_MAX_GRID[axis], AMD.max_grid_threads // threads)


def blocks_for(emit: Emitter, trips: Mixed, threads: int, most: int) -> Mixed:
    if isinstance(trips, int):
        return min(ceil_divide(trips, threads), most)
    needed = trips if threads == 1 else emit(arith.CeilDivSIOp(trips, emit.as_index(threads)))
    return emit(arith.MinSIOp(needed, emit.as_index(most)))


def product(emit: Emitter, factors: Sequence[Mixed]) -> Mixed:
    static = prod(each for each in factors if isinstance(each, int))
    if not (dynamic := [each for each in factors if isinstance(each, SSAValue)]):
        return static
    dynamic += [emit.as_index(static)] if static != 1 else []
    return reduce(lambda a, b: emit(arith.MuliOp(a, b)), dynamic)


def split_index(emit: Emitter, index: SSAValue, sizes: Sequence[Mixed]) -> list[SSAValue]:
    """One index for each size, of which the first changes fastest."""
    parts: list[SSAValue] = []
    for size in map(emit.as_index, sizes[:-1]):
        parts.append(emit(arith.RemUIOp(index, size)))
        index = emit(arith.DivUIOp(index, size))
    return [*parts, index]


def has_trips(emit: Emitter, trips: Sequence[Mixed]) -> SSAValue | None:
    """Whether no dynamic count is zero or less, if there is one. No grid can be empty."""
    dynamic = [each for each in trips if isinstance(each, SSAValue)]
    tests = [emit(arith.CmpiOp(each, emit.as_index(0), "sgt")) for each in dynamic]
    return reduce(lambda a, b: emit(arith.AndIOp(a, b)), tests) if tests else None
