"""Spells the entries of a `#dlti.dl_spec` as the parts of LLVM's layout string."""

from typing import cast

from xdsl.dialects.builtin import (
    DenseArrayBase,
    DenseIntOrFPElementsAttr,
    IndexType,
    IntegerAttr,
    IntegerType,
    StringAttr,
    bf16,
)
from xdsl.ir import Attribute
from xdsl.utils.hints import isa

from xgpu.dialects.core import dlti
from xgpu.support.errors import Error

from .layout import DataLayout
from .types import PointerType, is_float, is_integer

LAYOUT_SETTINGS = {
    "dlti.mangling_mode": "m:",
    "dlti.program_memory_space": "P",
    "dlti.global_memory_space": "G",
    "dlti.alloca_memory_space": "A",
    "dlti.stack_alignment": "S",
}


def layout_string(specification: dlti.DataLayoutSpecAttr, *, is_strict: bool = True) -> str:
    """An entry that LLVM has no part for is an error if `is_strict`, and otherwise left out."""
    parts: list[str] = []
    for entry in sorted(specification.entries, key=lambda e: not isinstance(e.key, StringAttr)):
        if isinstance(key := entry.key, StringAttr):
            part, what = _setting(key.data, entry.value), f"like '{key.data}'"
        else:
            part, what = _type_layout(key, entry.value), f"for {key}"
        if part is None and is_strict:
            raise Error(f"LLVM's data layout has no entry {what}")
        parts += [part] if part else []
    return "-".join(parts)


def _setting(key: str, value: Attribute) -> str | None:
    if key == "dlti.endianness":
        return "E" if value == StringAttr("big") else "e"
    if key == "dlti.legal_int_widths" and isinstance(value, DenseArrayBase):
        return "n" + ":".join(map(str, cast(DenseArrayBase[IntegerType], value).get_values()))
    if isinstance(value, dlti.FunctionPointerAlignmentAttr):
        bits = value.alignment.data
        return f"F{'n' if value.function_dependent else 'i'}{bits}" if bits else ""
    if key not in LAYOUT_SETTINGS:
        return None
    number = value.value.data if isa(value, IntegerAttr) else 0
    setting = value.data if isinstance(value, StringAttr) else number
    return f"{LAYOUT_SETTINGS[key]}{setting}" if setting else ""


def _type_layout(type: Attribute, value: Attribute) -> str | None:
    if isinstance(type, IndexType):
        return ""
    is_number = is_integer(type) or (is_float(type) and type != bf16)  # LLVM would read f16
    if not (is_number or isinstance(type, PointerType)) or not isa(value, DenseIntOrFPElementsAttr):
        return None
    numbers = list(value.get_values())
    if isinstance(type, PointerType):
        return ":".join(map(str, [f"p{type.address_space}", *numbers, numbers[0]][:5]))
    name = f"{'i' if is_integer(type) else 'f'}{DataLayout().bits(type)}"
    return ":".join(map(str, [name, *dict.fromkeys(numbers)]))
