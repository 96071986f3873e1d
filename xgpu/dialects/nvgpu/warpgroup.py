"""Matrix products of a warpgroup, which is four warps, with A and B in shared memory."""

from typing import cast

from xdsl.dialects.builtin import (
    I64,
    IntegerAttr,
    IntegerType,
    MemRefType,
    UnitAttr,
    VectorType,
    f32,
    i64,
)
from xdsl.ir import Attribute, SSAValue
from xdsl.irdl import operand_def, opt_prop_def, result_def, traits_def
from xdsl.traits import MemoryReadEffect

from xgpu.dialects.core import memref
from xgpu.dialects.utils import DialectOp, require, unit_if
from xgpu.ir import Convergent, Writes

from .attributes import (
    Swizzle,
    TensorMapDescriptorType,
    WarpgroupAccumulatorType,
    WarpgroupMatrixDescriptorType,
)
from .tensor_copies import map_type, verify_map

WARPGROUP_ROWS = 64
"""The rows of the accumulator that one instruction computes."""

_FLOAT8 = ("f8E4M3FN", "f8E5M2")
_PRODUCTS = (
    (("f16",), ("f16", "f32")),
    (("bf16",), ("f32",)),
    (("tf32",), ("f32",)),
    (_FLOAT8, ("f16", "f32")),
    (("i8", "si8", "ui8"), ("i32", "si32")),
    (("i1",), ("i32", "si32")),
)
"""The element types that can be multiplied by each other, and those of their accumulators."""


def accumulated_type(value: SSAValue) -> VectorType[Attribute]:
    """The whole matrix of a value that is known to be an accumulator."""
    return cast(WarpgroupAccumulatorType, value.type).fragmented


def described_type(value: SSAValue) -> memref.Ranked:
    """The matrix of a value that is known to be a matrix descriptor."""
    return cast(WarpgroupMatrixDescriptorType, value.type).tensor


def verify_accumulator(type: VectorType[Attribute]) -> None:
    require(len(type.shape) == 2, f"needs an accumulator with two dimensions, not {type}")
    rows, columns = type.get_shape()
    require(
        str(type.element_type) in {name for _, names in _PRODUCTS for name in names},
        f"cannot accumulate {type.element_type}",
    )
    is_whole = rows % WARPGROUP_ROWS == 0
    require(is_whole, f"needs an accumulator with a multiple of {WARPGROUP_ROWS} rows, not {type}")
    step = 16 if isinstance(type.element_type, IntegerType) and columns > 32 else 8
    require(
        0 < columns <= 256 and columns % step == 0,
        f"needs an accumulator with a multiple of {step} columns, at most 256, not {type}",
    )


class WarpgroupGenerateDescriptorOp(DialectOp, op="nvgpu.warpgroup.generate.descriptor"):
    """Describes a matrix that is made of boxes of `tensorMap`, one after another in memory."""

    tensor = operand_def(MemRefType)
    tensorMap = operand_def(TensorMapDescriptorType)
    descriptor = result_def(WarpgroupMatrixDescriptorType)
    # Not `Reads`, as the result keeps the tensor's address.
    traits = traits_def(MemoryReadEffect())
    assembly_format = (
        "$tensor `,` $tensorMap attr-dict `:` type($tensor) `,` short(type($tensorMap)) `->` "
        "short(type($descriptor))"
    )

    def __init__(self, tensor: SSAValue, map: SSAValue) -> None:
        type = WarpgroupMatrixDescriptorType(memref.ranked_type(tensor))
        super().__init__(operands=[tensor, map], result_types=[type])

    def verify_(self) -> None:
        verify_map(self.tensorMap)
        swizzle = map_type(self.tensorMap).swizzle.data
        require(swizzle is Swizzle.BYTES_128, f"needs {Swizzle.BYTES_128}, not {swizzle}")


class WarpgroupMmaInitAccumulatorOp(DialectOp, op="nvgpu.warpgroup.mma.init.accumulator"):
    """An accumulator of zeros."""

    matrixC = result_def(WarpgroupAccumulatorType)
    assembly_format = "attr-dict `->` short(type($matrixC))"

    def __init__(self, type: VectorType[Attribute]) -> None:
        super().__init__(result_types=[WarpgroupAccumulatorType(type)])

    def verify_(self) -> None:
        verify_accumulator(accumulated_type(self.matrixC))


class WarpgroupMmaOp(DialectOp, op="nvgpu.warpgroup.mma"):
    """
    Starts `A * B + C` as a group, and waits until at most `waitGroup` groups are pending: by
    default one, which is this one. In memory k is the innermost dimension of A and of B, unless
    the matrix is transposed.
    """

    descriptorA = operand_def(WarpgroupMatrixDescriptorType)
    descriptorB = operand_def(WarpgroupMatrixDescriptorType)
    matrixC = operand_def(WarpgroupAccumulatorType)
    waitGroup = opt_prop_def(IntegerAttr[I64])
    transposeA = opt_prop_def(UnitAttr)
    transposeB = opt_prop_def(UnitAttr)
    matrixD = result_def(WarpgroupAccumulatorType)
    traits = traits_def(Convergent())
    assembly_format = (
        "$descriptorA `,` $descriptorB `,` $matrixC attr-dict `:` short(type($descriptorA)) `,` "
        "short(type($descriptorB)) `,` short(type($matrixC)) `->` short(type($matrixD))"
    )

    def __init__(
        self,
        a: SSAValue,
        b: SSAValue,
        c: SSAValue,
        *,
        wait_group: int | None = None,
        transpose_a: bool = False,
        transpose_b: bool = False,
    ) -> None:
        super().__init__(
            operands=[a, b, c],
            result_types=[c.type],
            properties={
                "waitGroup": None if wait_group is None else IntegerAttr(wait_group, i64),
                "transposeA": unit_if(transpose_a),
                "transposeB": unit_if(transpose_b),
            },
        )

    def verify_(self) -> None:
        require(self.transposeB or not self.transposeA, "transposes A only if it transposes B")
        a, b = described_type(self.descriptorA), described_type(self.descriptorB)
        c, d = accumulated_type(self.matrixC), accumulated_type(self.matrixD)
        require(c == d, f"cannot add {c} to give {d}")
        verify_accumulator(c)
        (m, n), k = c.get_shape(), a.get_shape()[-1:]
        do_fit = (a.get_shape(), b.get_shape()) == ((m, *k), (*k, n))
        first, second, total = (str(each.element_type) for each in (a, b, c))
        are_offered = any({first, second} <= {*ins} and total in outs for ins, outs in _PRODUCTS)
        require(do_fit and are_offered, f"cannot multiply {a} by {b} into {c}")


class WarpgroupMmaStoreOp(DialectOp, op="nvgpu.warpgroup.mma.store"):
    """Each thread of a warpgroup stores its part of an accumulator."""

    matrixD = operand_def(WarpgroupAccumulatorType)
    dstMemref = operand_def(MemRefType)
    traits = traits_def(Convergent(), Writes("dstMemref"))
    assembly_format = (
        "$matrixD `,` $dstMemref attr-dict `:` short(type($matrixD)) `to` type($dstMemref)"
    )

    def __init__(self, accumulator: SSAValue, destination: SSAValue) -> None:
        super().__init__(operands=[accumulator, destination])

    def verify_(self) -> None:
        matrix, buffer = accumulated_type(self.matrixD), memref.ranked_type(self.dstMemref)
        verify_accumulator(matrix)
        require(matrix.element_type == f32, f"stores only f32, not {matrix.element_type}")
        is_alike = (matrix.shape, matrix.element_type) == (buffer.shape, buffer.element_type)
        require(is_alike, f"cannot store {matrix} to {buffer}")
