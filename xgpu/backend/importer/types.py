"""Reads types."""

import re
from collections.abc import Callable, Hashable, Sequence

from xdsl.dialects.builtin import ArrayAttr, BoolAttr, IntegerType, VectorType
from xdsl.ir import Attribute

from xgpu.backend.mappings import SIMPLE_TYPES
from xgpu.dialects import llvm
from xgpu.support import limits
from xgpu.support.errors import Error

from .listing import Listing
from .tokens import Tokens, name_of, unquote

_KEYWORDS = {keyword: kind for kind, (keyword, _) in SIMPLE_TYPES.items()}
_INTEGER = re.compile("i[0-9]+")
_STARTS = frozenset((*_KEYWORDS, "ptr", "target", "[", "{", "<"))


def starts_type(token: str) -> bool:
    return token in _STARTS or token.startswith("%") or bool(_INTEGER.fullmatch(token))


def check_depth(depth: int) -> None:
    if depth > limits.MAX_NESTING:
        raise Error(f"nesting is deeper than the limit of {limits.MAX_NESTING}")


class TypeReader:
    """Equal types are one object, so `id` can stand for a type's slow hash."""

    def __init__(self, listing: Listing, *, structs_as_literals: bool) -> None:
        self._definitions = listing.definitions["%"]
        self._structs_as_literals = structs_as_literals
        self._interned: dict[Hashable, Attribute] = {}
        self._measures: dict[int, tuple[int, int]] = {}
        """For each type, its depth and the number of types in it once it is written out."""
        self._budget = limits.MAX_ALIAS_EXPANSION + limits.MAX_ALIAS_GROWTH * len(listing.text)
        self._depth = 0
        self._unnamed = 0

    def read(self, tokens: Tokens) -> Attribute:
        """A type, which may be that of a function."""
        type = self.read_value_type(tokens)
        if not tokens.accept("("):
            return type
        parts = tokens.until(")", lambda: None if tokens.accept("...") else self.read(tokens))
        inputs = [part for part in parts if part is not None]
        return self.function(inputs, type, is_variadic=len(inputs) < len(parts))

    def read_value_type(self, tokens: Tokens) -> Attribute:
        """For where a parenthesis may follow."""
        check_depth(self._depth + 1)
        self._depth += 1
        try:
            return self._read(tokens)
        finally:
            self._depth -= 1

    def function(
        self, inputs: Sequence[Attribute], output: Attribute, *, is_variadic: bool = False
    ) -> llvm.FunctionType:
        type = self._intern(
            ("(", is_variadic),
            lambda: llvm.FunctionType(inputs, output, is_variadic),
            [output, *inputs],
        )
        assert isinstance(type, llvm.FunctionType)
        return type

    def pointer(self, space: int = 0) -> Attribute:
        return self._intern(("ptr", space), lambda: llvm.PointerType(space))

    def integer(self, width: int) -> Attribute:
        if width > limits.MAX_INTEGER_WIDTH:
            raise Error(f"an integer has at most {limits.MAX_INTEGER_WIDTH} bits")
        return self._intern(f"i{width}", lambda: IntegerType(width))

    def _read(self, tokens: Tokens) -> Attribute:
        if not starts_type(token := tokens.peek()):
            raise tokens.unexpected()
        match tokens.next():
            case "ptr":
                return self.pointer(tokens.address_space())
            case "[":
                size, element = self._sequence(tokens, "]")
                return self._intern(("[", size), lambda: llvm.ArrayType(size, element), [element])
            case "{":
                return self._struct(tokens.until("}", lambda: self.read(tokens)))
            case "<":
                return self._packed_struct(tokens) if tokens.accept("{") else self._vector(tokens)
            case "target":
                return self._target_type(tokens)
            case _ if token[0] == "%":
                return self._named(token)
            case _ if token in _KEYWORDS:
                return self._intern(token, _KEYWORDS[token])
            case _:
                return self.integer(int(token[1:]))

    def _sequence(self, tokens: Tokens, closer: str) -> tuple[int, Attribute]:
        size = tokens.integer()
        tokens.expect("x")
        element = self.read(tokens)
        tokens.expect(closer)
        return size, element

    def _vector(self, tokens: Tokens) -> Attribute:
        is_scalable = tokens.accept("vscale") and tokens.accept("x")
        size, element = self._sequence(tokens, ">")
        if size > limits.MAX_VECTOR_ELEMENTS:
            raise Error(f"a vector has at most {limits.MAX_VECTOR_ELEMENTS} elements")
        scalable = ArrayAttr([BoolAttr.from_bool(is_scalable)])
        return self._intern(
            ("<", size, is_scalable), lambda: VectorType(element, [size], scalable), [element]
        )

    def _packed_struct(self, tokens: Tokens) -> Attribute:
        fields = tokens.until("}", lambda: self.read(tokens))
        tokens.expect(">")
        return self._struct(fields, is_packed=True)

    def _struct(self, fields: Sequence[Attribute], *, is_packed: bool = False) -> Attribute:
        return self._intern(
            ("{", is_packed), lambda: llvm.StructType(fields, packed=is_packed), fields
        )

    def _target_type(self, tokens: Tokens) -> Attribute:
        tokens.expect("(")
        name, types, numbers = unquote(tokens.next()), list[Attribute](), list[int]()
        while tokens.accept(","):
            if starts_type(tokens.peek()):
                types.append(self.read(tokens))
            else:
                numbers.append(tokens.integer())
        tokens.expect(")")
        key = ("target", name, *numbers)
        return self._intern(key, lambda: llvm.TargetExtType(name, types, numbers), types)

    def _named(self, token: str) -> Attribute:
        if (type := self._interned.get(token)) is None:
            type = self._interned[token] = self._define(token)
        self._budget -= self._measures[id(type)][1]
        if self._budget < 0:
            raise Error("the named structs are too large once each use of them is written out")
        return type

    def _define(self, token: str) -> Attribute:
        tokens = Tokens(self._definitions[token].text.removeprefix("type"))
        body = None if tokens.accept("opaque") else self._read(tokens)
        if self._structs_as_literals:
            return body or self._struct([])
        name = name_of(token)
        if token[1:].isdigit():
            name, self._unnamed = f".{self._unnamed}" if self._unnamed else "", self._unnamed + 1
            while name and f"%{name}" in self._definitions:
                name += "_"
        if not isinstance(body, llvm.StructType):
            return self._intern(("%", token), lambda: llvm.StructType(None, name=name))
        fields, packed = body.fields, body.is_packed
        return self._intern(
            ("%", token), lambda: llvm.StructType(fields, name=name, packed=packed), fields
        )

    def _intern(
        self, kind: Hashable, make: Callable[[], Attribute], parts: Sequence[Attribute] = ()
    ) -> Attribute:
        key = (kind, *map(id, parts)) if parts else kind
        if (type := self._interned.get(key)) is None:
            measures = [self._measures[id(part)] for part in parts]
            depth = 1 + max((depth for depth, _ in measures), default=0)
            check_depth(depth)
            type = self._interned[key] = make()
            self._measures[id(type)] = depth, 1 + sum(size for _, size in measures)
        return type
