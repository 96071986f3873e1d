"""Attributes, types, locations and aliases: what MLIR 22 has beyond xDSL, within limits."""

import math
import re
from collections.abc import Container, Generator
from contextlib import contextmanager
from functools import cached_property
from typing import NamedTuple, cast

from typing_extensions import override
from xdsl.context import Context
from xdsl.dialect_interfaces.op_asm import OpAsmDialectInterface
from xdsl.dialects.builtin import (
    AffineMapAttr,
    ContainerType,
    FileLineColLoc,
    IntAttr,
    IntegerAttr,
    IntegerType,
    LocationAttr,
    MemRefType,
    NoneAttr,
    ShapedType,
    StridedLayoutAttr,
    StringAttr,
    UnitAttr,
    UnrankedMemRefType,
    VectorType,
)
from xdsl.ir import Attribute, TypeAttribute
from xdsl.ir.affine import AffineMap, AffineSet
from xdsl.parser import ParserState
from xdsl.utils.exceptions import VerifyException
from xdsl.utils.hints import isa
from xdsl.utils.lexer import Input
from xdsl.utils.mlir_lexer import MLIRTokenKind

from xgpu.support import limits
from xgpu.xdsl_ext.builtin import affine_syntax
from xgpu.xdsl_ext.builtin.attributes import Distinct, DistinctAttr
from xgpu.xdsl_ext.builtin.locations import fuse
from xgpu.xdsl_ext.parser.lexer import LazyToken, Lexer
from xgpu.xdsl_ext.parser.literal_parser import LiteralParser
from xgpu.xdsl_ext.parser.resources import ResourceNames

_BUILTIN_TYPE = re.compile(
    r"(?:memref|vector)<(?:[^<>/\"]|<[^<>/\"]*(?<!-)>)*(?<!-)>|\w+\b(?!\s*<)"
)
_LINE_WITHOUT_COLUMN = re.compile(r'"(?:[^"\\\n]|\\.)*+"\s*:\s*(\d{1,10}+)(?!\s*:)')
_LONG_SHAPE = re.compile(rf"\w+\s*<\s*(?:[\d?\[\]]++x){{{limits.MAX_RANK + 1}}}")
_TOO_MANY_DIMENSIONS = f"types have at most {limits.MAX_RANK} dimensions"
_ALIAS_DEFINITION = re.compile(r"^[ \t]*([#!][\w$.-]+)[ \t]*=", re.MULTILINE)


class _Extent(NamedTuple):
    """The size of an alias once it is written out, and where its definition stands."""

    characters: int
    depth: int
    start: int
    end: int


class AttributeParser(LiteralParser):
    def __init__(self, context: Context, text: str, name: str = "<attribute>") -> None:
        super().__init__(context, "", name)
        self._resume_from(ParserState(Lexer(Input(text, name))))
        self._text = text
        self._complete: Container[str] = ()
        """The dialects that have nothing unknown, even where unknown things are allowed."""
        self._depth = self._deepest = self._expanded = 0
        self._depth_of_brackets = -1
        self._expansion_left: float = limits.MAX_ALIAS_EXPANSION
        self._expansion_left += limits.MAX_ALIAS_GROWTH * len(text)
        self._types: dict[str, TypeAttribute] = {}
        self._distinct: dict[int, DistinctAttr] = {}
        self._aliases: dict[str, _Extent] = {}
        self._being_read_ahead = set[str]()
        self._resources = ResourceNames(text)

    @property
    @override
    def pos(self) -> int:
        return cast(LazyToken, self._parser_state.current_token).start

    def _descend(self, levels: int = 1) -> None:
        self._depth += levels
        if self._depth > self._deepest:
            self._deepest = self._depth
            if self._depth > limits.MAX_NESTING:
                self.raise_error(f"nesting is deeper than the limit of {limits.MAX_NESTING}")

    @contextmanager
    @override
    def in_angle_brackets(self) -> Generator[None]:
        """Count the nesting that a dialect parses itself: `!llvm.array<2 x array<2 x i8>>`."""
        outer = self._depth, self._depth_of_brackets
        self._descend(self._depth == self._depth_of_brackets)
        self._depth_of_brackets = self._depth
        try:
            with super().in_angle_brackets():
                yield
        finally:
            self._depth, self._depth_of_brackets = outer

    @override
    def _parse_dialect_resource_handle(
        self, dialect_name: str, interface: OpAsmDialectInterface
    ) -> str:
        return self._resources.declare(self.parse_identifier(), interface)

    @override
    def parse_attribute(self) -> Attribute:
        return self.parse_optional_location() or super().parse_attribute()

    @override
    def parse_optional_attribute(self) -> Attribute | None:
        if self._current_token.text == "loc":
            return None  # where an op may end, this is the op's own location
        self._descend()
        try:
            if self.parse_optional_keyword("distinct"):
                return self._parse_distinct()
            if self.parse_optional_keyword("sparse"):
                return self._parse_sparse()
            return super().parse_optional_attribute()
        finally:
            self._depth -= 1

    @override
    def parse_optional_type(self) -> TypeAttribute | None:
        spelling = _BUILTIN_TYPE.match(self._text, self.pos)
        if spelling and (known := self._types.get(spelling[0])):
            self._resume_from(spelling.end())
            return known
        start = self.pos
        if _LONG_SHAPE.match(self._text, start):
            self.raise_error(_TOO_MANY_DIMENSIONS)  # xDSL would lex its rest anew at each 'x'
        self._descend()
        try:
            type = super().parse_optional_type()
        finally:
            self._depth -= 1
        if type is None:
            return None
        type = self._checked(type, start)
        if spelling:
            self._types[spelling[0]] = type
        return type

    @override
    def parse_ranked_shape(self) -> tuple[list[int], Attribute]:
        """Read a shape, also with the space that xDSL refuses in `4 x f32`."""
        sizes: list[int] = []
        while self._current_token.kind in (MLIRTokenKind.INTEGER_LIT, MLIRTokenKind.QUESTION):
            sizes.append(self.parse_shape_dimension())
            self.parse_shape_delimiter()
        return sizes, self.expect(self.parse_optional_type, "expected the type of the elements")

    def _checked(self, type: TypeAttribute, start: int) -> TypeAttribute:
        if isa(type, IntegerType) and type.bitwidth > limits.MAX_INTEGER_WIDTH:
            self.raise_error(f"integers have at most {limits.MAX_INTEGER_WIDTH} bits", start)
        if isinstance(type, ShapedType) and type.get_num_dims() > limits.MAX_RANK:
            self.raise_error(_TOO_MANY_DIMENSIONS, start)
        if isa(type, VectorType) and not (
            0 < math.prod(type.get_shape()) <= limits.MAX_VECTOR_ELEMENTS
        ):
            self.raise_error(f"vectors have 1 to {limits.MAX_VECTOR_ELEMENTS} elements", start)
        if isa(type, VectorType) and isinstance(type.element_type, ContainerType):
            self.raise_error("the elements of a vector must be scalars", start)
        if isa(type, MemRefType):
            if _layout_rank(type.layout) not in (None, len(type.shape)):
                self.raise_error("the layout must have as many dimensions as the memref", start)
            return _canonical_memref(type)
        if isa(type, UnrankedMemRefType):
            return UnrankedMemRefType.from_type(type.element_type, _space(type.memory_space))
        return type

    def _parse_distinct(self) -> DistinctAttr:
        start = self.pos
        with self.in_square_brackets():
            number = self.parse_integer(allow_boolean=False, allow_negative=False)
        with self.in_angle_brackets():
            referenced = UnitAttr() if self._current_token.text == ">" else self.parse_attribute()
        attribute = self._distinct.setdefault(number, DistinctAttr(Distinct(referenced)))
        if attribute.data.referenced != referenced:
            self.raise_error(f"distinct[{number}] already refers to another attribute", start)
        return attribute

    @override
    def parse_affine_map(self) -> AffineMap:
        return affine_syntax.parse_map(self)

    @override
    def parse_affine_set(self) -> AffineSet:
        return affine_syntax.parse_set(self)

    @override
    def _parse_location(self) -> LocationAttr:
        self._descend()
        try:
            return self._parse_location_body()
        finally:
            self._depth -= 1

    def _parse_location_body(self) -> LocationAttr:
        if self._current_token.kind is MLIRTokenKind.HASH_IDENT:
            self._depth -= 1  # the alias is this location, and not one within it
            try:
                self._read_ahead(self._current_token.text)
                return super()._parse_location()
            finally:
                self._depth += 1
        if self.parse_optional_keyword("fused"):
            metadata = self.parse_optional_comma_separated_list(
                self.Delimiter.ANGLE, self.parse_attribute
            )
            parts = self.parse_comma_separated_list(self.Delimiter.SQUARE, self._parse_location)
            return fuse(parts, metadata[0] if metadata else None)
        if line_only := _LINE_WITHOUT_COLUMN.match(self._text, self.pos):
            file = StringAttr(self.parse_str_literal())
            self._resume_from(line_only.end())
            return FileLineColLoc(file, IntAttr(int(line_only[1])), IntAttr(0))
        location = super()._parse_location()
        # Of a range, `1:2 to 3:4` or `1:2 to :4`, only the start is kept.
        if self.parse_optional_keyword("to"):
            self.parse_optional_integer()
            self.parse_punctuation(":")
            self.parse_integer()
        return location

    @cached_property
    def _alias_definitions(self) -> dict[str, int]:
        found = _ALIAS_DEFINITION.finditer(self._text)
        return {match[1]: match.start(1) for match in found}

    def _read_ahead(self, alias: str) -> None:
        """Read the definition of `alias` now. MLIR puts those of locations after their uses."""
        if alias in self._aliases or alias not in self._alias_definitions:
            return
        if alias in self._being_read_ahead:
            self.raise_error(f"'{alias}' is defined in terms of itself")
        resume = self.pos
        self._being_read_ahead.add(alias)
        self._resume_from(self._alias_definitions[alias])
        self._parse_alias_def()
        self._resume_from(resume)
        self._being_read_ahead.remove(alias)

    @override
    def _parse_alias_def(self) -> None:
        name, start = self._current_token.text, self.pos
        if (known := self._aliases.get(name)) and known.start == start:
            self._resume_from(known.end)
            return
        outer = self._expanded, self._deepest, self._expansion_left
        self._expansion_left = math.inf
        self._expanded, self._deepest = 0, self._depth
        super()._parse_alias_def()
        characters = self._expanded + self.pos - start
        if self._expanded > limits.MAX_ALIAS_EXPANSION:
            limit = limits.MAX_ALIAS_EXPANSION >> 20
            self.raise_error(f"'{name}' expands to more than the limit of {limit} MiB", start)
        self._aliases[name] = _Extent(characters, self._deepest - self._depth, start, self.pos)
        self._expanded, self._deepest, self._expansion_left = outer

    def _count_use(self, name: str, alias: _Extent) -> None:
        self._expanded += alias.characters
        self._descend(alias.depth - 1)
        self._depth -= alias.depth - 1
        if not _stays_shared(self.attribute_aliases[name]):
            self._expansion_left -= alias.characters
        if self._expansion_left < 0:
            limit = f"{limits.MAX_ALIAS_EXPANSION >> 20} MiB"
            limit += f" plus {limits.MAX_ALIAS_GROWTH} times its size"
            self.raise_error(f"with aliases written out, the file exceeds the limit of {limit}")

    @override
    def _parse_extended_type_or_attribute(  # pyright: ignore[reportIncompatibleMethodOverride]
        self, attr_or_dialect_name: str, is_type: bool
    ) -> Attribute:
        name = ("!" if is_type else "#") + attr_or_dialect_name
        if self._being_read_ahead:
            self._read_ahead(name)
        if alias := self._aliases.get(name):
            self._count_use(name, alias)
        after = self.pos
        try:
            if "." in name and not alias:
                self._require_known(attr_or_dialect_name, is_type)
            return super()._parse_extended_type_or_attribute(attr_or_dialect_name, is_type)
        except VerifyException as problem:
            self.raise_error(str(problem), self._text.rfind(name, 0, after))

    def _require_known(self, name: str, is_type: bool) -> None:
        dialect, spelt = name.partition(".")[0], ("!" if is_type else "#") + name
        allowed = self.ctx.allow_unregistered
        if not allowed and self.ctx.get_optional_dialect(dialect) is None:
            raise VerifyException(
                f"cannot read '{spelt}': xgpu does not have the {dialect} dialect"
            )
        if dialect in self._complete:
            self.ctx.allow_unregistered = False
            known = (self.ctx.get_optional_type if is_type else self.ctx.get_optional_attr)(name)
            self.ctx.allow_unregistered = allowed
            if known is None:
                raise VerifyException(f"the {dialect} dialect has no '{spelt}'")


def _stays_shared(attribute: Attribute) -> bool:
    """Whether `attribute` is debug information, which no stage writes out for each use."""
    return isinstance(attribute, LocationAttr) or attribute.name.startswith("llvm.di_")


def _space(memory_space: Attribute) -> Attribute:
    is_default = isa(memory_space, IntegerAttr) and memory_space.value.data == 0
    return NoneAttr() if is_default else memory_space


def _layout_rank(layout: Attribute) -> int | None:
    if isinstance(layout, AffineMapAttr):
        return layout.data.num_dims
    return len(layout.strides) if isinstance(layout, StridedLayoutAttr) else None


def _canonical_memref(type: MemRefType) -> MemRefType:
    """`type` without an identity map or memory space 0, which MLIR takes to be none."""
    is_identity = type.layout == AffineMapAttr(AffineMap.identity(type.get_num_dims()))
    layout = NoneAttr() if is_identity else type.layout
    return MemRefType(type.element_type, type.shape, layout, _space(type.memory_space))
