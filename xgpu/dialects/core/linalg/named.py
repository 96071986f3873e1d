"""The base of the ops whose name implies their body."""

from collections.abc import Mapping, Sequence
from typing import Any, ClassVar, Self

from typing_extensions import override
from xdsl.dialects.builtin import AffineMapAttr, ArrayAttr
from xdsl.ir import Attribute, Block, Region, SSAValue
from xdsl.ir.affine import AffineDimExpr, AffineExpr, AffineMap
from xdsl.parser import Parser
from xdsl.printer import Printer
from xdsl.utils.exceptions import VerifyException
from xdsl.utils.hints import isa

from xgpu.dialects.utils import SEGMENTED, parse_arrow_types, print_arrow_types, require

from .scalars import Scalars, TypeFn, TypeFnAttr
from .structured import (
    StructuredOp,
    YieldOp,
    element_type,
    parse_operands,
    print_operands,
    tensor_types,
)

__all__ = ["NamedOp"]

_LEADING = ("kind", "indexing_maps")
"""Properties that stand before the `attr-dict`."""


class NamedOp(StructuredOp):
    """
    `form` gives the subscripts as NumPy's `einsum` does, and `function` names what the op applies.
    The loops are the output's letters, and then the others from the last operand to the first,
    unless `loops` lists them.
    """

    FORM: ClassVar[str] = ""
    LOOPS: ClassVar[str] = ""
    FUNCTION: ClassVar[str] = ""

    irdl_options = SEGMENTED

    @override
    def __init_subclass__(
        cls, form: str = "", loops: str = "", function: str = "", **kwargs: Any
    ) -> None:
        if form:
            cls.FORM = form.replace("->", ",")
            letters = "".join(reversed(cls.FORM.split(",")))
            cls.LOOPS = loops or "".join(dict.fromkeys(letters))
        cls.FUNCTION = function or cls.FUNCTION
        super().__init_subclass__(**kwargs)

    def __init__(
        self,
        inputs: Sequence[SSAValue],
        outputs: Sequence[SSAValue] = (),
        res: Sequence[Attribute] | None = None,
        attributes: Mapping[str, Attribute] | None = None,
        **properties: Attribute,
    ) -> None:
        self.init_parts(
            operands=[inputs, outputs],
            result_types=[tensor_types(outputs) if res is None else res],
            properties=properties,
            regions=[Region()],
        )
        self.with_attributes(attributes or {})
        self.scalar_body().move_blocks(self.body)

    def input_count(self) -> int:
        return self.FORM.count(",")

    def compute(self, scalars: Scalars, inputs: Sequence[SSAValue], output: SSAValue) -> SSAValue:
        """The new value of an element of the output."""
        raise NotImplementedError

    def subscript(self, letter: str, operand: int) -> AffineExpr:
        return AffineDimExpr(self.LOOPS.index(letter))

    @override
    def implied_maps(self) -> Sequence[AffineMap]:
        return [
            AffineMap(len(self.LOOPS), 0, tuple(self.subscript(each, number) for each in letters))
            for number, letters in enumerate(self.FORM.split(","))
        ]

    @override
    def get_indexing_maps(self) -> ArrayAttr[AffineMapAttr]:
        stated = self.properties.get("indexing_maps")
        return stated if isa(stated, ArrayAttr[AffineMapAttr]) else super().get_indexing_maps()

    @override
    def scalar_body(self) -> Region:
        """It is built anew: xDSL's bodies lack casts, and that of its pooling is wrong."""
        self._verify_counts()
        block = Block(arg_types=map(element_type, self.operands))
        is_unsigned = self.properties.get("cast") == TypeFnAttr(TypeFn.CAST_UNSIGNED)
        scalars = Scalars(block, is_unsigned=is_unsigned or self.FUNCTION.endswith("unsigned"))
        block.add_op(YieldOp(self.compute(scalars, block.args[:-1], block.args[-1])))
        return Region(block)

    def _verify_counts(self) -> None:
        counts = len(self.inputs), len(self.outputs)
        require(counts == (self.input_count(), 1), f"needs {self.input_count()} ins and 1 out")

    @override
    def verify_(self) -> None:
        self._verify_counts()
        require(self.get_indexing_maps().data, "needs a map for each operand")
        StructuredOp.verify_(self)

    @override
    @classmethod
    def parse(cls, parser: Parser) -> Self:
        start, given = parser.pos, dict[str, Attribute]()
        for name in _LEADING:
            if parser.parse_optional_keyword(name):
                parser.parse_punctuation("=")
                given[name] = parser.parse_attribute()
        given |= parser.parse_optional_attr_dict()
        inputs, outputs = parse_operands(parser)
        if parser.parse_optional_keyword("attrs"):  # as xDSL prints them
            parser.parse_punctuation("=")
            given |= parser.parse_optional_attr_dict()
        given.pop("operandSegmentSizes", None)
        try:
            return cls(inputs, outputs, parse_arrow_types(parser), given)
        except VerifyException as problem:
            parser.raise_error(f"'{cls.name}' op {problem}", start)

    @override
    def print(self, printer: Printer) -> None:
        if (kind := self.properties.get("kind")) is not None:
            printer.print_string(" kind=")
            printer.print_attribute(kind)
        maps = self.get_indexing_maps()
        if [each.data for each in maps] != list(self.implied_maps()):
            printer.print_string(" indexing_maps = ")
            printer.print_attribute(maps)
        self.print_attributes(printer, ["cast", "dilations", "strides"])
        print_operands(printer, self)
        print_arrow_types(printer, self.result_types, bare=True)
