"""LLVM's data layout strings, and the sizes and alignments that follow from them."""

import re

from xdsl.dialects.builtin import AnyFloat, IntegerType
from xdsl.ir import Attribute
from xdsl.utils.hints import isa

from xgpu.dialects.utils import as_vector, is_scalable
from xgpu.support.errors import Error

from .types import ArrayType, PointerType, PPCFP128Type, StructType

_DEFAULTS = "p:64:64-i8:8-i16:16-i32:32-i64:32:64-f16:16-f32:32-f64:64-f128:128-v64:64-v128:128"
_NUMBER = r"\d{1,8}"
_POINTER = re.compile(rf"p[eu]*({_NUMBER})?((?::{_NUMBER}){{2,4}})")
_PRIMITIVE = re.compile(rf"([ifv])({_NUMBER})((?::{_NUMBER}){{1,2}})")
_AGGREGATE = re.compile(rf"a0*((?::{_NUMBER}){{1,2}})")
_SPACE = re.compile(rf"([AGP])({_NUMBER})")
_CODE_ALIGNMENT = re.compile(rf"(?:S|F[in])({_NUMBER})")
_NO_BEARING_ON_SIZES = re.compile(r"m:[aelmowx]|n(?:i|0*[1-9]\d*)(?::0*[1-9]\d*)*|s.*")


def _round_up(size: int, alignment: int) -> int:
    return -(-size // alignment) * alignment


def _numbers(fields: str) -> list[int]:
    return [int(field) for field in fields.split(":")[1:]]


def _abi_alignment(abi: int, preferred: int | None = None) -> int:
    """The ABI alignment in bytes, from the ABI and the preferred alignments in bits."""
    for bits in (abi, abi if preferred is None else preferred):
        if not 8 <= bits < 2**16 or bits.bit_count() != 1:
            raise ValueError("an alignment must be a power of two, from 8 to 32768 bits")
    if preferred is not None and preferred < abi:
        raise ValueError("the preferred alignment is less than the required one")
    return abi // 8


def _checked(number: int, *, least: int) -> int:
    if not least <= number < 2**24:
        raise ValueError(f"{number} is out of range")
    return number


class DataLayout:
    """A parsed data layout string, which answers in bytes. A malformed string is an `Error`."""

    def __init__(self, text: str = "") -> None:
        self._spaces = {"A": 0, "G": 0, "P": 0}
        self._pointers: dict[int, tuple[int, int, int]] = {}
        self._alignments: dict[str, dict[int, int]] = {"i": {}, "f": {}, "v": {}}
        self.is_big_endian = False
        self.stack_alignment = 0
        """In bytes, or 0 if the layout does not say."""
        self._aggregate_alignment = 1
        self._preferred: dict[tuple[str, int], int] = {("a", 0): 8}
        self._structs: dict[StructType, tuple[list[int], int, int]] = {}
        for part in (f"{_DEFAULTS}-{text}" if text else _DEFAULTS).split("-"):
            try:
                self._read(part)
            except ValueError as problem:
                raise Error(f"invalid data layout at '{part}': {problem}") from None

    def _read(self, part: str) -> None:
        if match := _POINTER.fullmatch(part):
            bits, *rest = _numbers(match[2])
            index_bits = rest.pop() if len(rest) == 3 else bits
            if _checked(index_bits, least=1) > _checked(bits, least=1):
                raise ValueError("the index is wider than the pointer")
            space = _checked(int(match[1] or 0), least=0)
            self._preferred["p", space] = rest[-1] // 8
            self._pointers[space] = bits, index_bits, _abi_alignment(*rest)
        elif match := _PRIMITIVE.fullmatch(part):
            bits, alignment = _checked(int(match[2]), least=1), _abi_alignment(*_numbers(match[3]))
            if (match[1], bits) == ("i", 8) and alignment != 1:
                raise ValueError("i8 must be aligned to 8 bits")
            self._alignments[match[1]][bits] = alignment
            self._preferred[match[1], bits] = _numbers(match[3])[-1] // 8
        elif match := _AGGREGATE.fullmatch(part):
            abi, *preferred = _numbers(match[1])
            self._aggregate_alignment = _abi_alignment(abi or 8, *preferred)
            self._preferred["a", 0] = max(abi, *preferred, 8) // 8
        elif match := _SPACE.fullmatch(part):
            self._spaces[match[1]] = _checked(int(match[2]), least=0)
        elif match := _CODE_ALIGNMENT.fullmatch(part):
            _abi_alignment(int(match[1]) or 8)
            if part[0] == "S":
                self.stack_alignment = int(match[1]) // 8
        elif part in ("e", "E"):
            self.is_big_endian = part == "E"
        elif not _NO_BEARING_ON_SIZES.fullmatch(part):
            raise ValueError("LLVM has no such specification")

    @property
    def stack_space(self) -> int:
        return self._spaces["A"]

    @property
    def global_space(self) -> int:
        return self._spaces["G"]

    def _pointer(self, address_space: int) -> tuple[int, int, int]:
        return self._pointers.get(address_space, self._pointers[0])

    def pointer_bits(self, address_space: int = 0) -> int:
        return self._pointer(address_space)[0]

    def index_bits(self, address_space: int = 0) -> int:
        """The width in which `llvm.getelementptr` computes."""
        return self._pointer(address_space)[1]

    def bits(self, type: Attribute) -> int:
        """The bits that a value has. Those of an array or struct include padding."""
        match type:
            case PointerType():
                return self.pointer_bits(type.address_space)
            case PPCFP128Type():
                return 128
            case ArrayType():
                return type.size * self.size(type.element_type) * 8
            case StructType():
                return self._struct(type)[1] * 8
            case _ if isinstance(type, IntegerType | AnyFloat):
                return type.bitwidth
            case _ if (vector := as_vector(type)) is not None and not is_scalable(type):
                return vector.element_count() * self.bits(vector.element_type)
            case _:
                raise Error(f"{type} has no fixed size in memory")

    def store_size(self, type: Attribute) -> int:
        """The bytes that a store may write."""
        return _round_up(self.bits(type), 8) // 8

    def size(self, type: Attribute) -> int:
        """The distance between two elements of an array."""
        return _round_up(self.store_size(type), self.alignment(type))

    def alignment(self, type: Attribute) -> int:
        """The alignment that the ABI requires."""
        if isinstance(type, PointerType):
            return self._pointer(type.address_space)[2]
        if isinstance(type, ArrayType):
            return self.alignment(type.element_type)
        if isinstance(type, StructType):
            return 1 if type.is_packed else max(self._struct(type)[2], self._aggregate_alignment)
        bits = self.bits(type)
        if isinstance(type, IntegerType):
            widths = self._alignments["i"]
            return widths[min((width for width in widths if width >= bits), default=max(widths))]
        natural = 1 << (_round_up(bits, 8) // 8 - 1).bit_length()
        return self._alignments["f" if as_vector(type) is None else "v"].get(bits, natural)

    def preferred_alignment(self, type: Attribute) -> int:
        """The alignment that a stack slot gets, in bytes."""
        if isinstance(type, ArrayType):
            return self.preferred_alignment(type.element_type)
        if isinstance(type, PointerType):
            key = "p", type.address_space if type.address_space in self._pointers else 0
        elif isinstance(type, StructType):
            key = "a", 0
        elif isa(type, IntegerType):
            widths, bits = self._alignments["i"], self.bits(type)
            key = "i", min((width for width in widths if width >= bits), default=max(widths))
        else:
            key = "f" if as_vector(type) is None else "v", self.bits(type)
        return max(self.alignment(type), self._preferred.get(key, 1))

    def offsets(self, type: StructType) -> list[int]:
        """Where each field starts."""
        return list(self._struct(type)[0])

    def _struct(self, type: StructType) -> tuple[list[int], int, int]:
        """The offsets, the size, and the alignment of the fields."""
        if (known := self._structs.get(type)) is not None:
            return known
        if type.is_opaque or type.is_self_reference:
            raise Error(f"{type} has no fixed size in memory")
        offsets: list[int] = []
        end, greatest = 0, 1
        for field in type.fields:
            alignment = 1 if type.is_packed else self.alignment(field)
            offsets.append(_round_up(end, alignment))
            end, greatest = offsets[-1] + self.size(field), max(greatest, alignment)
        known = self._structs[type] = offsets, _round_up(end, greatest), greatest
        return known
