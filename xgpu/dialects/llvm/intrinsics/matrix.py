"""Matrices that are held in flat vectors, column by column."""

from xdsl.dialects.builtin import BoolAttr, IntegerAttr, i32
from xdsl.ir import Attribute
from xdsl.irdl import operand_def, prop_def, result_def, traits_def
from xdsl.traits import MemoryReadEffect, MemoryWriteEffect, Pure

from xgpu.dialects.llvm.constraints import INTEGER, VECTOR
from xgpu.dialects.llvm.syntax import Value, type_of
from xgpu.dialects.llvm.types import PointerType

from .base import I1_ATTR, I32_ATTR, LLVMIntrinsicOp


def _sizes(**sizes: int) -> dict[str, Attribute]:
    return {name: IntegerAttr(size, i32) for name, size in sizes.items()}


class MatrixAccessOp(LLVMIntrinsicOp):
    is_volatile = prop_def(I1_ATTR, prop_name="isVolatile")
    rows = prop_def(I32_ATTR)
    columns = prop_def(I32_ATTR)
    traits = traits_def(MemoryReadEffect(), MemoryWriteEffect())
    IMMEDIATES = ("is_volatile", "rows", "columns")


class MatrixColumnMajorLoadOp(MatrixAccessOp, op="llvm.intr.matrix.column.major.load"):
    """Loads columns that start `stride` elements apart."""

    data = operand_def(PointerType)
    stride = operand_def(INTEGER)
    res = result_def(VECTOR)
    assembly_format = (
        "$data `,` `<` `stride` `=` $stride `>` attr-dict"
        " `:` type($res) `from` type($data) `stride` type($stride)"
    )
    OVERLOADS = ("res", "stride")

    def __init__(
        self,
        data: Value,
        stride: Value,
        result_type: Attribute,
        *,
        rows: int,
        columns: int,
        is_volatile: bool = False,
    ) -> None:
        sizes, volatile = _sizes(rows=rows, columns=columns), BoolAttr.from_bool(is_volatile)
        self._build([data, stride], result_type, isVolatile=volatile, **sizes)


class MatrixColumnMajorStoreOp(MatrixAccessOp, op="llvm.intr.matrix.column.major.store"):
    """Stores columns that start `stride` elements apart."""

    matrix = operand_def(VECTOR)
    data = operand_def(PointerType)
    stride = operand_def(INTEGER)
    assembly_format = (
        "$matrix `,` $data `,` `<` `stride` `=` $stride `>` attr-dict"
        " `:` type($matrix) `to` type($data) `stride` type($stride)"
    )
    OVERLOADS = ("matrix", "stride")

    def __init__(
        self,
        matrix: Value,
        data: Value,
        stride: Value,
        *,
        rows: int,
        columns: int,
        is_volatile: bool = False,
    ) -> None:
        sizes, volatile = _sizes(rows=rows, columns=columns), BoolAttr.from_bool(is_volatile)
        self._build([matrix, data, stride], None, isVolatile=volatile, **sizes)


class MatrixMultiplyOp(LLVMIntrinsicOp, op="llvm.intr.matrix.multiply"):
    """The product of two matrices."""

    lhs = operand_def(VECTOR)
    rhs = operand_def(VECTOR)
    lhs_rows = prop_def(I32_ATTR)
    lhs_columns = prop_def(I32_ATTR)
    rhs_columns = prop_def(I32_ATTR)
    res = result_def(VECTOR)
    traits = traits_def(Pure())
    assembly_format = "$lhs `,` $rhs attr-dict `:` functional-type(operands, results)"
    IMMEDIATES = ("lhs_rows", "lhs_columns", "rhs_columns")
    OVERLOADS = ("res", "lhs", "rhs")

    def __init__(
        self,
        lhs: Value,
        rhs: Value,
        result_type: Attribute,
        *,
        lhs_rows: int,
        lhs_columns: int,
        rhs_columns: int,
    ) -> None:
        sizes = _sizes(lhs_rows=lhs_rows, lhs_columns=lhs_columns, rhs_columns=rhs_columns)
        self._build([lhs, rhs], result_type, **sizes)


class MatrixTransposeOp(LLVMIntrinsicOp, op="llvm.intr.matrix.transpose"):
    """Swaps the rows and the columns."""

    matrix = operand_def(VECTOR)
    rows = prop_def(I32_ATTR)
    columns = prop_def(I32_ATTR)
    res = result_def(VECTOR)
    traits = traits_def(Pure())
    assembly_format = "$matrix attr-dict `:` type($matrix) `into` type($res)"
    IMMEDIATES = ("rows", "columns")
    OVERLOADS = ("res",)

    def __init__(self, matrix: Value, *, rows: int, columns: int) -> None:
        self._build([matrix], type_of(matrix), **_sizes(rows=rows, columns=columns))
