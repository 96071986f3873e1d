"""Matrix products of one warp. A vector is one thread's part of a matrix, a register to a row."""

from collections.abc import Sequence
from typing import ClassVar, cast

from xdsl.dialects.builtin import (
    I32,
    I64,
    ArrayAttr,
    BoolAttr,
    IndexType,
    IntegerAttr,
    IntegerType,
    MemRefType,
    UnitAttr,
    VectorType,
    bf16,
    f16,
    f32,
    f64,
    i16,
    i32,
    i64,
)
from xdsl.ir import Attribute, SSAValue
from xdsl.irdl import operand_def, opt_prop_def, prop_def, result_def, traits_def, var_operand_def

from xgpu.dialects.core.memref.base import ranked_type, verify_indices
from xgpu.dialects.utils import (
    DialectOp,
    Satisfies,
    as_vector,
    bit_width,
    require,
    scalar_of,
    unit_if,
)
from xgpu.ir import Convergent, Exchanges, Reads, RowAccess

from .attributes import WARP_SIZE, verify_shared

VECTOR = Satisfies(
    "a vector with dimensions",
    lambda type: (vector := as_vector(type)) is not None and len(vector.shape) > 0,
)
_SIGNATURE = "`:` `(` type($matrixA) `,` type($matrixB) `,` type($matrixC) `)` `->` type($res)"


def _shape_of(value: SSAValue) -> tuple[int, ...]:
    return cast(VectorType[Attribute], value.type).get_shape()


class LdMatrixOp(DialectOp, op="nvgpu.ldmatrix"):
    """Loads tiles of 8 rows of 16 bytes. Each lane gives the start of one row."""

    srcMemref = operand_def(MemRefType)
    indices = var_operand_def(IndexType)
    transpose = prop_def(BoolAttr)
    numTiles = prop_def(IntegerAttr[I32])
    res = result_def(VECTOR)
    traits = traits_def(
        Convergent(),
        Reads("srcMemref"),
        RowAccess("srcMemref", lambda op: 4 * _shape_of(op.res)[1]),
    )
    assembly_format = "$srcMemref `[` $indices `]` attr-dict `:` type($srcMemref) `->` type($res)"

    def __init__(
        self,
        source: SSAValue,
        indices: Sequence[SSAValue],
        type: VectorType[Attribute],
        *,
        transpose: bool = False,
    ) -> None:
        super().__init__(
            operands=[source, indices],
            result_types=[type],
            properties={
                "transpose": BoolAttr.from_bool(transpose),
                "numTiles": IntegerAttr(type.get_shape()[0], i32),
            },
        )

    def verify_(self) -> None:
        source, element = ranked_type(self.srcMemref), scalar_of(self.res)
        require(source.element_type == element, f"cannot load {element} from {source}")
        verify_shared(source, "source")
        verify_indices(self.srcMemref, self.indices)
        bits = bit_width(element)
        require(0 < bits <= 32, f"loads elements of at most 32 bits, not {element}")
        require(bits == 16 or not self.transpose, f"transposes elements of 16 bits, not {element}")
        expected = VectorType(element, [max(self.numTiles.value.data, 0), 32 // bits])
        require(self.res.type == expected, f"gives {expected}, not {self.res.type}")


class MmaOp(DialectOp):
    """`A * B + C` of the shape `[m, n, k]`. Products of f32 round to tf32, and must say so."""

    SPARSITY: ClassVar[int] = 1
    """The elements of A for each one that is stored."""

    mmaShape = prop_def(ArrayAttr[IntegerAttr[I64]])
    tf32Enabled = opt_prop_def(UnitAttr)
    res = result_def(VECTOR)
    traits = traits_def(Exchanges())

    def __init__(
        self, operands: Sequence[SSAValue], shape: Sequence[int], **properties: Attribute | None
    ) -> None:
        sizes = ArrayAttr(IntegerAttr(size, i64) for size in shape)
        super().__init__(
            operands=operands,
            result_types=[operands[2].type],
            properties={"mmaShape": sizes, **properties},
        )

    @property
    def shape(self) -> list[int]:
        return [size.value.data for size in self.mmaShape]

    def verify_(self) -> None:
        a, b, c = self.operands[:3]
        element = scalar_of(a)
        require(element == scalar_of(b), f"cannot multiply {element} by {scalar_of(b)}")
        require(len(self.shape) == 3, "needs m, n and k in 'mmaShape'")
        bits = bit_width(element)
        floats = (f16, bf16, f32, *([f64] if self.SPARSITY == 1 else []))
        is_integer = isinstance(element, IntegerType) and bits in (4, 8)
        require(is_integer or element in floats, f"cannot multiply {element}")
        require(element == f32 or not self.tf32Enabled, "takes 'tf32Enabled' only for f32")
        m, n, k = self.shape
        packed = max(32 // bits, 1)
        for name, matrix, elements, columns in (
            ("A", a, m * k // self.SPARSITY, packed),
            ("B", b, k * n, packed),
            ("C", c, m * n, 2),
        ):
            rows, rest = divmod(elements, WARP_SIZE * columns)
            is_tiled = not (rest or m % 8 or n % 8 or k % (4 * packed))
            require(is_tiled, f"has no shape {self.shape} for {element}")
            require(
                _shape_of(matrix) == (rows, columns),
                f"needs {rows}x{columns} elements of {name} in each thread, not {matrix.type}",
            )


class MmaSyncOp(MmaOp, op="nvgpu.mma.sync"):
    matrixA = operand_def(VECTOR)
    matrixB = operand_def(VECTOR)
    matrixC = operand_def(VECTOR)
    assembly_format = f"`(` $matrixA `,` $matrixB `,` $matrixC `)` attr-dict {_SIGNATURE}"

    def __init__(
        self, a: SSAValue, b: SSAValue, c: SSAValue, shape: Sequence[int], *, tf32: bool = False
    ) -> None:
        super().__init__([a, b, c], shape, tf32Enabled=unit_if(tf32))


class MmaSparseSyncOp(MmaOp, op="nvgpu.mma.sp.sync"):
    """A holds half of its elements, and `sparseMetadata` says where they belong."""

    SPARSITY = 2

    matrixA = operand_def(VECTOR)
    matrixB = operand_def(VECTOR)
    matrixC = operand_def(VECTOR)
    sparseMetadata = operand_def(VectorType(i16, [2]))
    sparsitySelector = prop_def(IntegerAttr[I32], IntegerAttr(0, i32))
    assembly_format = (
        "`(` $matrixA `,` $matrixB `,` $matrixC `)` `metadata` `(` $sparseMetadata `)` "
        f"attr-dict {_SIGNATURE}"
    )

    def __init__(
        self,
        a: SSAValue,
        b: SSAValue,
        c: SSAValue,
        metadata: SSAValue,
        shape: Sequence[int],
        *,
        selector: int = 0,
        tf32: bool = False,
    ) -> None:
        super().__init__(
            [a, b, c, metadata],
            shape,
            sparsitySelector=IntegerAttr(selector, i32),
            tf32Enabled=unit_if(tf32),
        )

    def verify_(self) -> None:
        selector = self.sparsitySelector.value.data
        require(selector in (0, 1), f"has a 'sparsitySelector' of 0 or 1, not {selector}")
        super().verify_()
