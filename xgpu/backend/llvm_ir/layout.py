"""Data layouts: the sizes and alignments that a layout string gives to types."""

import re
from collections.abc import Iterator
from typing import NamedTuple, cast

from xdsl.dialects.builtin import AnyFloat, DenseIntOrFPElementsAttr, IndexType, StringAttr
from xdsl.ir import Attribute

from xgpu.dialects import llvm
from xgpu.dialects.core import dlti
from xgpu.errors import Error

from .properties import integer, integers, string
from .types import integer_width

_DEFAULTS = "p:64:64-i1:8-i8:8-i16:16-i32:32-i64:32:64-f16:16-f32:32-f64:64-f128:128-a:0:64"
_SPECIFICATION = re.compile(r"([pifva])[ue]*([0-9]{0,9})((?::[0-9]{1,9})+)")
_SETTINGS = {
    "dlti.mangling_mode": "m:",
    "dlti.program_memory_space": "P",
    "dlti.global_memory_space": "G",
    "dlti.alloca_memory_space": "A",
    "dlti.stack_alignment": "S",
}


class Alignment(NamedTuple):
    """In bytes."""

    required: int
    preferred: int


class DataLayout:
    def __init__(self, text: str) -> None:
        self._pointer_bits: dict[int, int] = {}
        self._index_bits: dict[int, int] = {}
        self._alignments: dict[str, dict[int, Alignment]] = {kind: {} for kind in "pifva"}
        for part in f"{_DEFAULTS}-{text}".split("-"):
            if (match := _SPECIFICATION.fullmatch(part)) is None:
                continue
            kind, key = match[1], int(match[2] or 0)
            numbers = [int(number) for number in match[3].split(":")[1:]]
            if kind == "p":
                self._pointer_bits[key] = numbers[0]
                self._index_bits[key] = numbers[3] if len(numbers) > 3 else numbers[0]
                numbers = numbers[1:3] or numbers
            self._alignments[kind][key] = Alignment(
                max(numbers[0] // 8, 1), max(numbers[-1] // 8, 1)
            )

    def index_bits(self, address_space: int) -> int:
        return self._index_bits.get(address_space, self._index_bits[0])

    def bits(self, type: Attribute) -> int:
        if (vector := llvm.as_vector(type)) is not None:
            return vector.element_count() * self.bits(vector.element_type)
        match type:
            case llvm.PointerType():
                return self._pointer_bits.get(type.address_space, self._pointer_bits[0])
            case llvm.ArrayType():
                return 8 * type.size * self.size(type.element_type)
            case llvm.StructType():
                return 8 * self.offsets(type)[-1]
            case llvm.PPCFP128Type():
                return 128
            case _ if isinstance(type, AnyFloat):
                return type.bitwidth
            case _ if (width := integer_width(type)) is not None:
                return width
            case _:
                raise Error(f"{type} has no known size")

    def size(self, type: Attribute) -> int:
        """The distance between neighbours in an array."""
        return _round_up(-(-self.bits(type) // 8), self.alignment(type).required)

    def offsets(self, struct: llvm.StructType) -> list[int]:
        """Where each field starts, and where the last one ends."""
        offsets, end = list[int](), 0
        for field in struct.fields:
            offsets.append(
                _round_up(end, 1 if struct.is_packed else self.alignment(field).required)
            )
            end = offsets[-1] + self.size(field)
        return [*offsets, end]

    def alignment(self, type: Attribute) -> Alignment:
        match type:
            case llvm.PointerType():
                return self._alignments["p"].get(type.address_space, self._alignments["p"][0])
            case llvm.ArrayType():
                return self.alignment(type.element_type)
            case llvm.StructType():
                least = self._alignments["a"][0]
                if type.is_packed:
                    return Alignment(1, least.preferred)
                most = max((self.alignment(field).required for field in type.fields), default=1)
                return Alignment(max(most, least.required), max(most, least.preferred))
            case _ if (width := integer_width(type)) is not None:
                known = self._alignments["i"]
                return known[min((each for each in known if each >= width), default=max(known))]
            case _:
                bits = self.bits(type)
                natural = 1 << (-(-bits // 8) - 1).bit_length()
                kind = "f" if llvm.as_vector(type) is None else "v"
                return self._alignments[kind].get(bits, Alignment(natural, natural))


def _round_up(size: int, alignment: int) -> int:
    return -(-size // alignment) * alignment


def layout_string(specification: dlti.DataLayoutSpecAttr) -> str:
    """LLVM's spelling of a `#dlti.dl_spec`."""
    return "-".join(_layout_parts(specification))


def _layout_parts(specification: dlti.DataLayoutSpecAttr) -> Iterator[str]:
    for entry in specification.entries:
        if isinstance(entry.key, StringAttr) and (part := _setting(entry.key.data, entry.value)):
            yield part
    for entry in specification.entries:
        if not isinstance(entry.key, StringAttr | IndexType):
            yield _type_layout(entry.key, entry.value)


def _setting(key: str, value: Attribute) -> str | None:
    if key == "dlti.endianness":
        return "E" if string(value) == "big" else "e"
    if key == "dlti.legal_int_widths":
        return "n" + ":".join(map(str, integers(value)))
    if isinstance(value, dlti.FunctionPointerAlignmentAttr):
        bits = value.alignment.data
        return f"F{'n' if value.function_dependent else 'i'}{bits}" if bits else None
    if key not in _SETTINGS:
        raise Error(f"LLVM's data layout has no entry like '{key}'")
    setting = string(value) if key == "dlti.mangling_mode" else integer(value)
    return f"{_SETTINGS[key]}{setting}" if setting else None


def _type_layout(type: Attribute, value: Attribute) -> str:
    if not (llvm.is_integer(type) or llvm.is_float(type) or isinstance(type, llvm.PointerType)):
        raise Error(f"LLVM's data layout has no entry for {type}")
    numbers = list(cast(DenseIntOrFPElementsAttr, value).get_values())
    if isinstance(type, llvm.PointerType):
        return ":".join(map(str, [f"p{type.address_space}", *numbers, numbers[0]][:5]))
    name = f"{'i' if llvm.is_integer(type) else 'f'}{DataLayout('').bits(type)}"
    return ":".join(map(str, [name, *dict.fromkeys(numbers)]))
