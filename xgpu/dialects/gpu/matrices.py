"""Matrix multiplication by a whole subgroup."""

from collections.abc import Sequence
from typing import ClassVar, Self

from xdsl.dialects.builtin import (
    IndexType,
    IntegerAttr,
    MemRefType,
    UnitAttr,
    VectorType,
    f16,
    f32,
    f64,
    i8,
    i32,
)
from xdsl.ir import Attribute, SSAValue
from xdsl.irdl import (
    VarConstraint,
    base,
    operand_def,
    opt_prop_def,
    prop_def,
    result_def,
    traits_def,
    var_operand_def,
)
from xdsl.parser import Parser
from xdsl.printer import Printer
from xdsl.traits import Pure
from xdsl.utils.exceptions import VerifyException
from xdsl.utils.hints import isa

from xgpu.dialects.core.memref.layout import has_unit_inner_stride
from xgpu.dialects.utils import DialectOp, print_types, unit_if
from xgpu.ir import Convergent, Exchanges, Reads, Writes

from .attributes import MMAElementwiseOp, MMAElementwiseOpAttr
from .types import MMAMatrixType, si8, ui8

_FLOATS = (f16, f32, f64)


def _matrix(value: SSAValue) -> MMAMatrixType:
    assert isinstance(value.type, MMAMatrixType)
    return value.type


def _verify_memory(type: Attribute) -> None:
    assert isa(type, MemRefType)
    element = type.element_type
    if isa(element, VectorType) and element.get_num_dims() == 1:
        element = element.element_type
    if element not in (i8, i32, *_FLOATS):
        raise VerifyException(
            f"needs memory of i8, i32, f16, f32, f64 or their vectors, not {type}"
        )
    if not has_unit_inner_stride(type):
        raise VerifyException(f"needs a stride of 1 in the last dimension of {type}")


def _verify_element(element: SSAValue, matrix: SSAValue) -> None:
    if element.type != _matrix(matrix).element_type:
        raise VerifyException(f"{element.type} is not the element type of {matrix.type}")


class SubgroupMmaLoadMatrixOp(DialectOp, op="gpu.subgroup_mma_load_matrix"):
    """Loads a matrix whose rows are `leadDimension` elements apart."""

    srcMemref = operand_def(MemRefType)
    indices = var_operand_def(IndexType)
    lead_dimension = prop_def(IntegerAttr[IndexType], prop_name="leadDimension")
    transpose = opt_prop_def(UnitAttr)
    res = result_def(MMAMatrixType)
    traits = traits_def(Convergent(), Reads("srcMemref"))
    assembly_format = "$srcMemref `[` $indices `]` attr-dict `:` type($srcMemref) `->` type($res)"

    def __init__(
        self,
        memref: SSAValue,
        indices: Sequence[SSAValue],
        type: MMAMatrixType,
        *,
        lead_dimension: int,
        transpose: bool = False,
    ) -> None:
        super().__init__(
            operands=[memref, indices],
            result_types=[type],
            properties={
                "leadDimension": IntegerAttr(lead_dimension, IndexType()),
                "transpose": unit_if(transpose),
            },
        )

    def verify_(self) -> None:
        _verify_memory(self.srcMemref.type)


class SubgroupMmaStoreMatrixOp(DialectOp, op="gpu.subgroup_mma_store_matrix"):
    """Stores an accumulator, with its rows `leadDimension` elements apart."""

    src = operand_def(MMAMatrixType)
    dstMemref = operand_def(MemRefType)
    indices = var_operand_def(IndexType)
    lead_dimension = prop_def(IntegerAttr[IndexType], prop_name="leadDimension")
    transpose = opt_prop_def(UnitAttr)
    traits = traits_def(Convergent(), Writes("dstMemref"))
    assembly_format = (
        "$src `,` $dstMemref `[` $indices `]` attr-dict `:` type($src) `,` type($dstMemref)"
    )

    def __init__(
        self,
        matrix: SSAValue,
        memref: SSAValue,
        indices: Sequence[SSAValue],
        *,
        lead_dimension: int,
        transpose: bool = False,
    ) -> None:
        super().__init__(
            operands=[matrix, memref, indices],
            properties={
                "leadDimension": IntegerAttr(lead_dimension, IndexType()),
                "transpose": unit_if(transpose),
            },
        )

    def verify_(self) -> None:
        _verify_memory(self.dstMemref.type)
        if _matrix(self.src).operand != "COp":
            raise VerifyException(f"can store only a COp, not {self.src.type}")


class SubgroupMmaComputeOp(DialectOp, op="gpu.subgroup_mma_compute"):
    """`opA * opB + opC`."""

    T: ClassVar = VarConstraint("T", base(MMAMatrixType))

    opA = operand_def(MMAMatrixType)
    opB = operand_def(MMAMatrixType)
    opC = operand_def(T)
    a_transpose = opt_prop_def(UnitAttr)
    b_transpose = opt_prop_def(UnitAttr)
    res = result_def(T)
    traits = traits_def(Exchanges())
    assembly_format = (
        "$opA `,` $opB `,` $opC attr-dict `:` type($opA) `,` type($opB) `->` type($res)"
    )

    def __init__(
        self,
        a: SSAValue,
        b: SSAValue,
        c: SSAValue,
        *,
        a_transpose: bool = False,
        b_transpose: bool = False,
    ) -> None:
        super().__init__(
            operands=[a, b, c],
            result_types=[c.type],
            properties={"a_transpose": unit_if(a_transpose), "b_transpose": unit_if(b_transpose)},
        )

    def verify_(self) -> None:
        a, b, c = map(_matrix, self.operands)
        if (a.operand, b.operand, c.operand) != ("AOp", "BOp", "COp"):
            raise VerifyException("takes an AOp, a BOp and a COp, in that order")
        if i32 in (a.element_type, b.element_type) or c.element_type in (si8, ui8):
            raise VerifyException("multiplies 8-bit integers or floats, into i32 or floats")
        if a.shape[1] != b.shape[0] or c.shape != (a.shape[0], b.shape[1]):
            raise VerifyException(f"cannot multiply shapes {a.shape} and {b.shape} into {c.shape}")


class SubgroupMmaConstantMatrixOp(DialectOp, op="gpu.subgroup_mma_constant_matrix"):
    """A matrix whose elements are all `value`."""

    value = operand_def()
    res = result_def(MMAMatrixType)
    traits = traits_def(Pure())

    def __init__(self, value: SSAValue, type: MMAMatrixType) -> None:
        super().__init__(operands=[value], result_types=[type])

    def verify_(self) -> None:
        _verify_element(self.value, self.res)

    @classmethod
    def parse(cls, parser: Parser) -> Self:
        value = parser.parse_unresolved_operand()
        attributes = parser.parse_optional_attr_dict()
        parser.parse_punctuation(":")
        if not isinstance(type := parser.parse_type(), MMAMatrixType):
            parser.raise_error("expected a !gpu.mma_matrix")
        return cls(parser.resolve_operand(value, type.element_type), type).with_attributes(
            attributes
        )

    def print(self, printer: Printer) -> None:
        printer.print_string(" ")
        printer.print_operand(self.value)
        printer.print_op_attributes(self.attributes)
        print_types(printer, self.res)


class SubgroupMmaElementwiseOp(DialectOp, op="gpu.subgroup_mma_elementwise"):
    """Applies an operation to each element."""

    args = var_operand_def(MMAMatrixType)
    op_type = prop_def(MMAElementwiseOpAttr, prop_name="opType")
    res = result_def(MMAMatrixType)
    traits = traits_def(Pure())
    assembly_format = "$opType $args attr-dict `:` functional-type($args, $res)"

    def __init__(
        self, args: Sequence[SSAValue], type: MMAMatrixType, operation: MMAElementwiseOp
    ) -> None:
        super().__init__(
            operands=[args],
            result_types=[type],
            properties={"opType": MMAElementwiseOpAttr(operation)},
        )


class SubgroupMmaExtractThreadLocalOp(DialectOp, op="gpu.subgroup_mma_extract_thread_local"):
    """One of the elements that this thread holds."""

    matrix = operand_def(MMAMatrixType)
    indices = var_operand_def(IndexType)
    res = result_def()
    traits = traits_def(Pure())
    assembly_format = "$matrix `[` $indices `]` attr-dict `:` type($matrix) `->` type($res)"

    def __init__(self, matrix: SSAValue, indices: Sequence[SSAValue]) -> None:
        super().__init__(operands=[matrix, indices], result_types=[_matrix(matrix).element_type])

    def verify_(self) -> None:
        _verify_element(self.res, self.matrix)


class SubgroupMmaInsertThreadLocalOp(DialectOp, op="gpu.subgroup_mma_insert_thread_local"):
    """`matrix`, with one of the elements that this thread holds replaced."""

    value = operand_def()
    matrix = operand_def(MMAMatrixType)
    indices = var_operand_def(IndexType)
    res = result_def(MMAMatrixType)
    traits = traits_def(Pure())
    assembly_format = (
        "$value `,` $matrix `[` $indices `]` attr-dict"
        " `:` type($value) `,` type($matrix) `->` type($res)"
    )

    def __init__(self, value: SSAValue, matrix: SSAValue, indices: Sequence[SSAValue]) -> None:
        super().__init__(operands=[value, matrix, indices], result_types=[matrix.type])

    def verify_(self) -> None:
        _verify_element(self.value, self.matrix)
