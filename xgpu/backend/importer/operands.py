"""Reads operands: the names of local values, and constants."""

import struct
from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from xdsl.dialects.builtin import AnyFloat, f32
from xdsl.ir import Attribute

from xgpu.backend.llvm_ir.types import integer_width
from xgpu.dialects import llvm
from xgpu.support.errors import Error
from xgpu.xdsl_ext.builtin.literals import float_bits

from .tokens import Tokens, string_bytes
from .types import TypeReader, check_depth

NO_WRAP_FLAGS = {
    "inbounds": llvm.GEPNoWrap.INBOUNDS,
    "nusw": llvm.GEPNoWrap.NUSW,
    "nuw": llvm.GEPNoWrap.NUW,
}
_BINARY = ("add", "sub", "xor", "mul", "shl")
_CASTS = ("trunc", "ptrtoint", "inttoptr", "bitcast", "addrspacecast")
_ON_VECTORS = ("extractelement", "insertelement", "shufflevector")
_CLOSERS = {"[": "]", "{": "}", "<": ">"}


@dataclass(frozen=True, eq=False, slots=True)
class Constant:
    """Equal constants are one object, as in LLVM."""

    type: Attribute
    kind: str
    """`number`, `string`, `aggregate`, `symbol`, or LLVM's keyword, such as `undef` or `add`."""
    operands: tuple["Constant", ...] = ()
    bits: int = 0
    """Those of a number, unsigned."""
    data: bytes = b""
    words: tuple[str, ...] = ()
    """The names of a symbol or a block, or the flags of an expression."""
    element_type: Attribute | None = None
    """What a `getelementptr` indexes."""


class Local(NamedTuple):
    type: Attribute
    name: str


Operand = Constant | Local


def _float_bits(literal: str, type: Attribute) -> int:
    if literal[2:3] in ("L", "M"):
        return int(literal[19:] + literal[3:19], 16)
    if literal[2:3] in ("H", "R", "K"):
        return int(literal[3:], 16)
    assert isinstance(type, AnyFloat)
    if not literal.startswith("0x"):
        return float_bits(float(literal), type)
    bits = int(literal, 16)
    return (
        float_bits(*struct.unpack("<d", bits.to_bytes(8, "little")), f32) if type == f32 else bits
    )


class OperandReader:
    def __init__(self, types: TypeReader) -> None:
        self.types = types
        self._interned: dict[Hashable, Constant] = {}
        self._depth = 0

    def typed(self, tokens: Tokens) -> Operand:
        return self.read(tokens, self.types.read(tokens))

    def read(self, tokens: Tokens, type: Attribute) -> Operand:
        if tokens.peek().startswith("%"):
            return Local(type, tokens.next())
        return self.constant(tokens, type)

    def typed_constant(self, tokens: Tokens) -> Constant:
        return self.constant(tokens, self.types.read(tokens))

    def constant(self, tokens: Tokens, type: Attribute) -> Constant:
        check_depth(self._depth + 1)
        self._depth += 1
        try:
            return self._constant(tokens, type)
        finally:
            self._depth -= 1

    def untyped_address(self, tokens: Tokens) -> Constant:
        """An alias leaves out the type of an expression."""
        return self._expression(tokens, tokens.next(), None)

    def number(self, type: Attribute, bits: int) -> Constant:
        return self.make(type, "number", bits=bits)

    def zero(self, type: Attribute) -> Constant:
        if llvm.is_integer(type) or llvm.is_float(type):
            return self.number(type, 0)
        return self.make(type, "null" if isinstance(type, llvm.PointerType) else "zeroinitializer")

    def make(
        self,
        type: Attribute,
        kind: str,
        operands: Sequence[Constant] = (),
        *,
        bits: int = 0,
        data: bytes = b"",
        words: tuple[str, ...] = (),
        element_type: Attribute | None = None,
    ) -> Constant:
        parts = tuple(operands)
        key = id(type), kind, parts, bits, data, words, id(element_type)
        if (constant := self._interned.get(key)) is None:
            constant = Constant(type, kind, parts, bits, data, words, element_type)
            self._interned[key] = constant
        return constant

    def _constant(self, tokens: Tokens, type: Attribute) -> Constant:
        token = tokens.next()
        if token[0].isdigit() or token[0] == "-":
            width = integer_width(type)
            return self.number(type, int(token) % 2**width if width else _float_bits(token, type))
        match token:
            case "true" | "false":
                return self.number(type, int(token == "true"))
            case "null" | "none" | "undef" | "poison" | "zeroinitializer":
                return self.make(type, token)
            case "[" | "{" | "<":
                is_packed = token == "<" and tokens.accept("{")
                closer = "}" if is_packed else _CLOSERS[token]
                elements = tokens.until(closer, lambda: self.typed_constant(tokens))
                tokens.expect(*[">"] * is_packed)
                return self.make(type, "aggregate", elements)
            case "blockaddress":
                function, _, label = tokens.bracketed()
                return self.make(type, token, words=(function, label))
            case "dso_local_equivalent":
                return self.make(type, token, [self.constant(tokens, type)])
            case _ if token[0] == "@":
                return self.make(type, "symbol", words=(token,))
            case _ if token.startswith('c"'):
                return self.make(type, "string", data=string_bytes(token))
            case _ if token in ("splat", "getelementptr", *_BINARY, *_CASTS, *_ON_VECTORS):
                return self._expression(tokens, token, type)
            case _:
                raise Error(f"cannot import a '{token[:80]}' constant")

    def _expression(self, tokens: Tokens, opcode: str, type: Attribute | None) -> Constant:
        flags = tuple(sorted(tokens.accept_all(("nsw", *NO_WRAP_FLAGS))))
        if tokens.accept("inrange"):
            tokens.bracketed()
        tokens.expect("(")
        element_type = None
        if opcode == "getelementptr":
            element_type = self.types.read(tokens)
            tokens.expect(",")
        operands = [self.typed_constant(tokens)]
        while tokens.accept(","):
            operands.append(self.typed_constant(tokens))
        if tokens.accept("to"):
            type = self.types.read(tokens)
        tokens.expect(")")
        type = type or operands[0].type
        return self.make(type, opcode, operands, words=flags, element_type=element_type)
