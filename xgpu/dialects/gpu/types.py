"""Tokens, handles and matrix fragments."""

from collections.abc import Sequence
from typing import Literal

from xdsl.dialects.builtin import (
    AnyFloatConstr,
    ArrayAttr,
    IntAttr,
    IntegerType,
    Signedness,
    StringAttr,
    f16,
    f32,
    f64,
    i32,
)
from xdsl.ir import Attribute, ParametrizedAttribute, TypeAttribute
from xdsl.irdl import base
from xdsl.parser import AttrParser
from xdsl.printer import Printer
from xdsl.utils.exceptions import VerifyException

from xgpu.xdsl_ext.deferred import attr_definition

INTEGER_OR_FLOAT = base(IntegerType) | AnyFloatConstr
si8 = IntegerType(8, Signedness.SIGNED)
ui8 = IntegerType(8, Signedness.UNSIGNED)


@attr_definition
class AsyncTokenType(ParametrizedAttribute, TypeAttribute):
    """Stands for the completion of an asynchronous op."""

    name = "gpu.async.token"


@attr_definition
class SparseDnTensorHandleType(ParametrizedAttribute, TypeAttribute):
    name = "gpu.sparse.dntensor_handle"


@attr_definition
class SparseSpMatHandleType(ParametrizedAttribute, TypeAttribute):
    name = "gpu.sparse.spmat_handle"


@attr_definition
class SparseSpGEMMOpHandleType(ParametrizedAttribute, TypeAttribute):
    name = "gpu.sparse.spgemmop_handle"


@attr_definition
class MMAMatrixType(ParametrizedAttribute, TypeAttribute):
    """A matrix spread over a subgroup, in the role of A, B or C of `C += A * B`."""

    name = "gpu.mma_matrix"

    dimensions: ArrayAttr[IntAttr]
    element_type: Attribute
    role: StringAttr

    def __init__(
        self, shape: Sequence[int], element_type: Attribute, operand: Literal["AOp", "BOp", "COp"]
    ) -> None:
        super().__init__(ArrayAttr(map(IntAttr, shape)), element_type, StringAttr(operand))

    @property
    def shape(self) -> tuple[int, ...]:
        return tuple(size.data for size in self.dimensions)

    @property
    def operand(self) -> str:
        return self.role.data

    def verify(self) -> None:
        if self.operand not in ("AOp", "BOp", "COp"):
            raise VerifyException(f"a matrix is an AOp, a BOp or a COp, not '{self.operand}'")
        if len(self.shape) != 2 or min(self.shape) < 0:
            raise VerifyException("a matrix has exactly two dimensions, both static")
        if self.element_type not in (si8, ui8, i32, f16, f32, f64):
            raise VerifyException(
                f"a matrix holds si8, ui8, i32, f16, f32 or f64, not {self.element_type}"
            )

    @classmethod
    def parse_parameters(cls, parser: AttrParser) -> Sequence[Attribute]:
        with parser.in_angle_brackets():
            shape, element_type = parser.parse_ranked_shape()
            parser.parse_punctuation(",")
            operand = parser.parse_str_literal()
        return ArrayAttr(map(IntAttr, shape)), element_type, StringAttr(operand)

    def print_parameters(self, printer: Printer) -> None:
        with printer.in_angle_brackets():
            printer.print_string("".join(f"{size}x" for size in self.shape))
            printer.print_list((self.element_type, self.role), printer.print_attribute)
