"""
Which lane holds which element of a matrix.

A layout takes a lane and an index into the elements that it holds, lowest bits first. It gives a
block, which is one of several independent products, a row and a column. B is kept transposed, so
that in both A and B the column is the index that is summed over.
"""

from collections.abc import Callable

from xgpu.support.errors import Error

Layout = Callable[[int, int], tuple[int, int, int]]


def nvidia(rows: int, columns: int, packed: int, *, across: bool = False) -> Layout:
    """
    `mma.sync`, after "Matrix Fragments" in the PTX manual. A register is one tile of 8 rows, in
    which four lanes share a row and hold `packed` neighbours each. Tiles go down, then across.
    `wmma` promises no layout, so it gets the same, with tiles repeated if registers are left.
    """
    down, wide = rows // 8, columns // (4 * packed)
    if not wide:
        raise Error(f"cannot simulate a matrix of only {columns} columns of this type")

    def place(lane: int, index: int) -> tuple[int, int, int]:
        tile = index // packed % (down * wide)
        y, x = divmod(tile, wide) if across else divmod(tile, down)[::-1]
        return 0, 8 * y + lane // 4, (4 * x + lane % 4) * packed + index % packed

    return place


def quad_pair(*, along_row: bool) -> Layout:
    """A and B of `mma.m8n8k4` on f16, and its f16 result: four products of eight lanes each."""

    def place(lane: int, index: int) -> tuple[int, int, int]:
        row, column = (lane % 4, index) if along_row else (index, lane % 4)
        return lane // 4 % 4, row + lane // 16 * 4, column

    return place


def quad_pair_f32(lane: int, index: int) -> tuple[int, int, int]:
    row = (lane & 1) + (index & 2) + lane // 16 * 4
    return lane // 4 % 4, row, (index & 4) + (lane & 2) + (index & 1)


def amd_operand(rows: int, blocks: int, held: int) -> Layout:
    """A and B of MFMA and WMMA: lanes go down the rows, through the blocks, then along the rows."""

    def place(lane: int, index: int) -> tuple[int, int, int]:
        group, block = divmod(lane // rows, blocks)
        return block, lane % rows, group * held + index

    return place


def mfma_result(size: int) -> Layout:
    """MFMA's result, in which four rows of one column lie in neighbouring registers."""

    def place(lane: int, index: int) -> tuple[int, int, int]:
        group = index // 4 * (64 // size) + lane // size
        block, rows = divmod(group, size // 4)
        return block, 4 * rows + index % 4, lane % size

    return place


def mfma_f64_result(size: int) -> Layout:
    return lambda lane, index: (lane % 16 // size, 4 * index + lane // 16, lane % size)


def rdna3_result(lane: int, index: int) -> tuple[int, int, int]:
    """RDNA 3's result: each half of the wave has its own A and B, and gets every other row."""
    return lane // 16, 2 * index + lane // 16, lane % 16


def rdna4_result(lane: int, index: int) -> tuple[int, int, int]:
    return 0, index + 8 * (lane // 16), lane % 16
