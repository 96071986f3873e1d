"""How `mma.sync` spreads a matrix over the lanes of a warp. B is seen transposed, as n by k."""

from typing import NamedTuple

from xdsl.dialects.builtin import IntegerType, VectorType, bf16, f16, f32, f64, i8, i32
from xdsl.ir import Attribute, SSAValue
from xdsl.ir.affine import AffineExpr, AffineSymExpr

from xgpu.dialects.core.vector.base import shape_of
from xgpu.dialects.utils import bit_width, scalar_of
from xgpu.xdsl_ext.builtin.affine_algebra import add, floor_div, mod, mul

from .target import Role

_FACTORS = (IntegerType(4), i8, f16, bf16, f32, f64)
_ACCUMULATORS = (i32, f16, f32, f64)
_TILE_ROWS, _LANES_IN_ROW = 8, 4

LANE = AffineSymExpr(0)
"""The lane in the offsets of a `Fragment`."""


class Fragment(NamedTuple):
    """
    A matrix is cut into tiles of eight rows. Four lanes share each row of a tile, and a lane's
    part of it is one register, which is a row of the lane's vector.
    """

    rows: int
    columns: int
    element: Attribute
    role: Role

    @staticmethod
    def of(value: SSAValue, role: Role) -> "Fragment":
        rows, columns = shape_of(value)
        return Fragment(rows, columns, scalar_of(value), role)

    @property
    def exists(self) -> bool:
        if self.element not in (_ACCUMULATORS if self.role == "COp" else _FACTORS):
            return False
        return self.rows % _TILE_ROWS == self.columns % self.tile_columns == 0

    @property
    def register_length(self) -> int:
        return 2 if self.role == "COp" else max(32 // bit_width(self.element), 1)

    @property
    def tile_columns(self) -> int:
        return _LANES_IN_ROW * self.register_length

    @property
    def tiles(self) -> list[tuple[int, int]]:
        """The first row and column of each register's tile. B's go across, the others' down."""
        rows, columns = range(0, self.rows, _TILE_ROWS), range(0, self.columns, self.tile_columns)
        if self.role == "BOp":
            return [(row, column) for row in rows for column in columns]
        return [(row, column) for column in columns for row in rows]

    @property
    def type(self) -> VectorType[Attribute]:
        count = self.rows // _TILE_ROWS * (self.columns // self.tile_columns)
        return VectorType(self.element, [count, self.register_length])

    def offsets(self, tile: tuple[int, int], position: int = 0) -> tuple[AffineExpr, AffineExpr]:
        """The row and the column of an element of a lane's register."""
        row, length = floor_div(LANE, _LANES_IN_ROW), self.register_length
        # Both are `lane mod 4 * length`, as MLIR spells it.
        column = add(mul(LANE, length), mul(row, -self.tile_columns))
        column = mod(LANE, _LANES_IN_ROW) if length == 1 else column
        return add(row, tile[0]), add(column, tile[1] + position)

    def suits_ldmatrix(self, *, transposed: bool) -> bool:
        bits = bit_width(self.element)
        has_words = self.register_length * bits == 32
        return (
            has_words and self.type.get_shape()[0] in (1, 2, 4) and (bits == 16 or not transposed)
        )

    def ldmatrix_offsets(self, *, transposed: bool) -> tuple[AffineExpr, AffineExpr]:
        """The row and the column at which a lane points. Each eight lanes give one tile."""
        lines, length = (self.columns, self.rows) if transposed else (self.rows, self.columns)
        goes_along_lines = transposed != (self.role == "BOp")
        if goes_along_lines and lines > _TILE_ROWS and length > self.tile_columns:
            line = add(mul(floor_div(LANE, 2 * _TILE_ROWS), _TILE_ROWS), mod(LANE, _TILE_ROWS))
            along = mul(mod(floor_div(LANE, _TILE_ROWS), 2), self.tile_columns)
        else:
            line, along = mod(LANE, lines), mul(floor_div(LANE, lines), self.tile_columns)
        return (along, line) if transposed else (line, along)
