"""xDSL's declarative op syntax, with the parts of MLIR's that it lacks."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import islice
from typing import cast

from typing_extensions import override
from xdsl.ir import Attribute, BuiltinAttribute, ParametrizedAttribute, SpacedOpaqueSyntaxAttribute
from xdsl.irdl import AttrConstraint, AttrSizedOperandSegments, IRDLOperation, OpDef
from xdsl.irdl.declarative_assembly_format import (
    AttrDictDirective,
    AttributeVariable,
    FormatDirective,
    FormatProgram,
    KeywordDirective,
    OperandsDirective,
    OperandVariable,
    OptionalOperandVariable,
    OptionalUnitAttrVariable,
    ParsingState,
    PrintingState,
    ResultVariable,
    TypeDirective,
    UniqueBaseAttributeVariable,
)
from xdsl.irdl.declarative_assembly_format_parser import FormatParser
from xdsl.parser import Parser
from xdsl.printer import Printer
from xdsl.utils.exceptions import ParseError, VerifyException
from xdsl.utils.mlir_lexer import MLIRTokenKind

from xgpu.xdsl_ext.internals import peek
from xgpu.xdsl_ext.printer.alias_printer import AliasPrinter


class SpeltConstraint(ABC):
    """A constraint on a property, which also says how a format spells the property."""

    @abstractmethod
    def parse_attr(self, parser: Parser) -> Attribute: ...

    @abstractmethod
    def print_attr(self, printer: Printer, attr: Attribute) -> None: ...


def compile_format(text: str, definition: OpDef) -> FormatProgram:
    """
    Compile an op's `assembly_format`. Beyond xDSL, and as in MLIR:

    - ``oilist(`a` $a | `b` $b)`` is a list of keyword clauses, optional and in any order;
    - a property that the format does not mention goes in `attr-dict`;
    - `type(operands)` can follow several optional or variadic operands;
    - a property with a `SpeltConstraint` is spelt as that says;
    - a dialect attribute is read with or without its `#dialect.name`, and may be optional;
      it is printed as its alias if it has one, and a keyword always follows a space;
    - a dialect type is read with or without its `!dialect.name`, and printed with it,
      unless the format says `short(type($a))`;
    - an attribute outside an optional group is printed even if it has its default value.
    """
    return _FormatParser(text, definition).parse_format()


@dataclass(frozen=True)
class _Attribute(AttributeVariable):
    """Wraps xDSL's directive for an attribute, or a constraint that stands in for it."""

    inner: AttributeVariable | SpeltConstraint

    @property
    def _is_unqualified(self) -> bool:
        return isinstance(self.inner, UniqueBaseAttributeVariable)

    @override
    def parse_attr(self, parser: Parser) -> Attribute | None:
        if self._is_unqualified and peek(parser).kind is MLIRTokenKind.HASH_IDENT:
            return parser.parse_attribute()
        return self.inner.parse_attr(parser)

    @override
    def parse(self, parser: Parser, state: ParsingState) -> None:
        start = parser.pos
        try:
            super().parse(parser, state)
        except ParseError:
            if not self.is_anchorable() or parser.pos != start:
                raise

    @override
    def print(self, printer: Printer, state: PrintingState, op: IRDLOperation) -> None:
        if (attribute := self.get(op)) is not None:
            if isinstance(attribute, SpacedOpaqueSyntaxAttribute) and self._is_unqualified:
                state.should_emit_space, state.last_was_punctuation = True, False
            state.print_whitespace(printer)
            self.print_attr(printer, attribute)

    @override
    def print_attr(self, printer: Printer, attr: Attribute) -> None:
        if self._is_unqualified and isinstance(printer, AliasPrinter) and printer.stem_of(attr):
            printer.print_attribute(attr)
        else:
            self.inner.print_attr(printer, attr)

    @override
    def can_start_optional_group(self) -> bool:
        return self.is_anchorable()


@dataclass(frozen=True)
class _ShortType(TypeDirective):
    """A type that MLIR may print as its parameters alone: `<3>` for `!llvm.ptr<3>`."""

    base: type[ParametrizedAttribute]
    prints_short: bool = False

    @override
    def parse(self, parser: Parser, state: ParsingState) -> None:
        if peek(parser).kind is MLIRTokenKind.LESS:
            self.set(state, (self.base.new(self.base.parse_parameters(parser)),))
        else:
            super().parse(parser, state)

    @override
    def print(self, printer: Printer, state: PrintingState, op: IRDLOperation) -> None:
        match self.get(op):
            case [ParametrizedAttribute() as type] if self.prints_short and "<" in str(type):
                state.print_whitespace(printer)
                type.print_parameters(printer)
            case _:
                super().print(printer, state, op)


@dataclass(frozen=True)
class _TypesOfParsedOperands(OperandsDirective):
    """`type(operands)`, divided among the groups of operands that came before it."""

    @override
    def set_types(self, state: ParsingState, types: Sequence[Attribute]) -> None:
        sizes = [len(group or ()) for group in state.operands]
        if len(types) != sum(sizes):
            raise VerifyException(f"expected {sum(sizes)} types, but got {len(types)}")
        remaining = iter(types)
        state.operand_types = [tuple(islice(remaining, size)) for size in sizes]


@dataclass(frozen=True)
class _Clauses(FormatDirective):
    """`oilist`: each clause is a keyword, then the directives that it introduces."""

    clauses: tuple[tuple[KeywordDirective, tuple[FormatDirective, ...]], ...]

    @override
    def parse(self, parser: Parser, state: ParsingState) -> None:
        missing = {keyword.keyword: body for keyword, body in self.clauses}
        while (keyword := parser.parse_optional_keyword_in(missing)) is not None:
            for directive in missing.pop(keyword):
                directive.parse(parser, state)
        for body in missing.values():
            for directive in body:
                directive.set_empty(state)

    @override
    def print(self, printer: Printer, state: PrintingState, op: IRDLOperation) -> None:
        for keyword, body in self.clauses:
            if any(part.is_anchorable() and part.is_present(op) for part in body):
                for directive in (keyword, *body):
                    directive.print(printer, state, op)


@dataclass(frozen=True)
class _Dictionary(AttrDictDirective):
    """`attr-dict`, which also reads the properties that the format spells another way."""

    definition: OpDef

    @override
    def parse(self, parser: Parser, state: ParsingState) -> None:
        start, given = parser.pos, dict(state.attributes)
        AttrDictDirective(self.with_keyword, set(), set()).parse(parser, state)
        for name in sorted((state.attributes.keys() - given) & self.definition.properties.keys()):
            state.properties[name] = value = state.attributes.pop(name)
            constraint = self.definition.properties[name].constr
            if not constraint.verifies(value):
                parser.raise_error(f"'{name}' cannot be {value}", start)


class _FormatParser(FormatParser):
    @override
    def verify_directives(self, elements: list[FormatDirective]) -> None:
        """Accept any format: MLIR's are ambiguous by xDSL's rules, and are read greedily."""

    @override
    def verify_properties(self, elements: list[FormatDirective], attr_dict_idx: int) -> None:
        super().verify_properties(elements, attr_dict_idx)
        directive = cast(AttrDictDirective, elements[attr_dict_idx])
        reserved = directive.reserved_attr_names | self.seen_properties
        reserved.add(AttrSizedOperandSegments.attribute_name)
        elements[attr_dict_idx] = _Dictionary(
            directive.with_keyword, reserved, directive.expected_properties, self.op_def
        )

    @override
    def parse_format_directive(self, inside_ref: bool) -> FormatDirective:
        if self.parse_optional_keyword("short"):
            with self.in_parens():
                inner = self.parse_format_directive(inside_ref)
            return replace(inner, prints_short=True) if isinstance(inner, _ShortType) else inner
        if not self.parse_optional_keyword("oilist"):
            return super().parse_format_directive(inside_ref)
        with self.in_parens():
            clauses = [self._parse_clause()]
            while self.parse_optional_punctuation("|"):
                clauses.append(self._parse_clause())
        return _Clauses(tuple(clauses))

    def _parse_clause(self) -> tuple[KeywordDirective, tuple[FormatDirective, ...]]:
        keyword = self.parse_keyword_or_punctuation()
        if not isinstance(keyword, KeywordDirective):
            self.raise_error("a clause of 'oilist' starts with a keyword")
        body: list[FormatDirective] = []
        while peek(self).text not in ("|", ")"):
            body.append(self.parse_format_directive(False))
        return keyword, tuple(body)

    @override
    def create_operands_directive(self, inside_type: bool, inside_ref: bool) -> OperandsDirective:
        if inside_ref or not inside_type or not all(self.seen_operands):
            return super().create_operands_directive(inside_type, inside_ref)
        self.seen_operand_types = [True] * len(self.seen_operand_types)
        return _TypesOfParsedOperands()

    @override
    def parse_type_directive(self, inside_ref: bool) -> FormatDirective:
        directive = cast(TypeDirective, super().parse_type_directive(inside_ref))
        match directive.inner:
            case OperandVariable(index=index):
                constraint = self.op_def.operands[index][1].constr
            case OptionalOperandVariable(index=index):
                constraint = self.op_def.operands[index][1].constr
            case ResultVariable(index=index):
                constraint = self.op_def.results[index][1].constr
            case _:
                return directive
        # An operand's constraint is one on a range of types, inside one on its length.
        types = getattr(constraint, "constraint", constraint)
        element = cast(AttrConstraint | None, getattr(types, "constr", None))
        base, *others = (element and element.get_bases()) or (Attribute,)
        if others or not issubclass(base, ParametrizedAttribute):
            return directive
        return (
            directive if issubclass(base, BuiltinAttribute) else _ShortType(directive.inner, base)
        )

    @override
    def parse_optional_variable(
        self, inside_ref: bool, *, qualified: bool = False
    ) -> FormatDirective | None:
        variable = super().parse_optional_variable(inside_ref, qualified=qualified)
        if not isinstance(variable, AttributeVariable) or isinstance(
            variable, OptionalUnitAttrVariable
        ):
            return variable
        common = (variable.name, variable.is_property, variable.is_optional, variable.default_value)
        definitions = self.op_def.properties if variable.is_property else self.op_def.attributes
        spelling = definitions[variable.name].constr
        return _Attribute(*common, spelling if isinstance(spelling, SpeltConstraint) else variable)
