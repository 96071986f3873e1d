"""The base of the `mma` ops: their syntax, and the intrinsics' way of naming types."""

from collections.abc import Mapping, Sequence
from typing import ClassVar, Self

from xdsl.dialects.builtin import IntegerType
from xdsl.ir import Attribute, SSAValue
from xdsl.irdl import (
    AttrSizedOperandSegments,
    VarOperand,
    opt_prop_def,
    prop_def,
    result_def,
    traits_def,
)
from xdsl.parser import Parser, UnresolvedOperand
from xdsl.printer import Printer
from xdsl.utils.exceptions import VerifyException

from xgpu.dialects.llvm.types import StructType
from xgpu.dialects.utils import SEGMENTED, require
from xgpu.ir import Convergent

from .base import NVVMOp, dotted
from .fragments import FP8_AND_SMALLER, implied_type
from .matrix_attributes import MMAShapeAttr, MMATypes, MMATypesAttr

_MULTIPLICAND_TYPES = ("multiplicandAPtxType", "multiplicandBPtxType")


class MmaFamilyOp(NVVMOp):
    """`A * B + C` over a warp, in the fragment layouts that the PTX manual gives."""

    CLAUSES: ClassVar[Mapping[str, Sequence[IntegerType]]] = {}
    """The `keyword[operands]` that follow A, B and C."""

    shape = prop_def(MMAShapeAttr)
    multiplicand_a_ptx_type = opt_prop_def(MMATypesAttr, prop_name=_MULTIPLICAND_TYPES[0])
    multiplicand_b_ptx_type = opt_prop_def(MMATypesAttr, prop_name=_MULTIPLICAND_TYPES[1])
    res = result_def(StructType)
    irdl_options = SEGMENTED
    traits = traits_def(Convergent())

    @property
    def matrices(self) -> tuple[VarOperand, VarOperand, VarOperand]:
        a, b, c = (getattr(self, f"operand{name}") for name in "ABC")
        return a, b, c

    @property
    def element_types(self) -> tuple[MMATypes, MMATypes, MMATypes, MMATypes]:
        """The element types of A, B, C and the result."""
        stated = (self.multiplicand_a_ptx_type, self.multiplicand_b_ptx_type, None, None)
        registers = (*(matrix.types for matrix in self.matrices), self.res.type.fields)
        found: list[MMATypes] = []
        for name, given, types in zip("ABCD", stated, registers, strict=True):
            require(types, f"has no registers for matrix {name}")
            type = given.data if given else implied_type(types[0], is_accumulator=name in "CD")
            if type is None:
                hint = f"; give 'multiplicand{name}PtxType'" if name in "AB" else ""
                raise VerifyException(f"cannot tell the elements of {name} from {types[0]}{hint}")
            found.append(type)
        a, b, c, d = found
        return a, b, c, d

    def _signature(self) -> str:
        a, b, c, d = self.element_types
        if a in FP8_AND_SMALLER:
            return dotted(d, a, b, c)
        return dotted(d, c) if a is MMATypes.F16 else dotted(a, b is not a and b)

    def _implied_types(self) -> dict[str, Attribute]:
        """The properties that the custom syntax may leave out."""
        implied: dict[str, Attribute] = {}
        for name, matrix in zip(_MULTIPLICAND_TYPES, self.matrices, strict=False):
            if matrix and (type := implied_type(matrix[0].type, is_accumulator=False)):
                implied[name] = MMATypesAttr(type)
        return implied

    @classmethod
    def parse(cls, parser: Parser) -> Self:
        def parse_clause(keyword: str) -> list[UnresolvedOperand]:
            parser.parse_keyword(keyword)
            return parser.parse_comma_separated_list(
                parser.Delimiter.SQUARE, parser.parse_unresolved_operand
            )

        matrices = [parse_clause(name) for name in "ABC"]
        scalars: list[SSAValue] = []
        for keyword, types in cls.CLAUSES.items():
            start = parser.pos
            scalars += parser.resolve_operands(parse_clause(keyword), types, start)
        attributes = parser.parse_optional_attr_dict()
        parser.parse_punctuation(":")
        start = parser.pos
        signature = parser.parse_function_type()
        if (len(signature.inputs), len(signature.outputs)) != (3, 1):
            parser.raise_error("expected the register types of A, B and C, and a result", start)
        registers = [
            [parser.resolve_operand(each, type) for each in matrix]
            for matrix, type in zip(matrices, signature.inputs, strict=True)
        ]
        known = cls.get_irdl_definition().properties
        properties = {name: attributes.pop(name) for name in known if name in attributes}
        op = cls.build(
            operands=[*registers, *scalars],
            result_types=signature.outputs.data,
            properties=properties,
            attributes=attributes,
        )
        op.properties = op._implied_types() | op.properties
        return op

    def print(self, printer: Printer) -> None:
        operands = iter(self.operands)
        for keyword, members in (*zip("ABC", self.matrices, strict=True), *self.CLAUSES.items()):
            printer.print_string(f" {keyword}")
            with printer.in_square_brackets():
                printer.print_list([next(operands) for _ in members], printer.print_operand)
        implied = self._implied_types()
        shown = {
            name: value
            for name, value in self.properties.items()
            if name != AttrSizedOperandSegments.attribute_name and implied.get(name) != value
        }
        printer.print_op_attributes(dict(sorted((shown | self.attributes).items())))
        printer.print_string(" : ")
        printer.print_function_type(
            [matrix[0].type for matrix in self.matrices if matrix], self.result_types
        )
