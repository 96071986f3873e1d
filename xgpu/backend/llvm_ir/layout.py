"""Turns a `#dlti.dl_spec` into the layout string of LLVM."""

from collections.abc import Iterator
from typing import cast

from xdsl.dialects.builtin import DenseIntOrFPElementsAttr, IndexType, StringAttr, bf16
from xdsl.ir import Attribute

from xgpu.backend.mappings import LAYOUT_SETTINGS
from xgpu.dialects import llvm
from xgpu.dialects.core import dlti
from xgpu.support.errors import Error

from .properties import integer, integers, string


def layout_string(specification: dlti.DataLayoutSpecAttr) -> str:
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
    if key not in LAYOUT_SETTINGS:
        raise Error(f"LLVM's data layout has no entry like '{key}'")
    setting = string(value) if key == "dlti.mangling_mode" else integer(value)
    return f"{LAYOUT_SETTINGS[key]}{setting}" if setting else None


def _type_layout(type: Attribute, value: Attribute) -> str:
    is_float = llvm.is_float(type) and type != bf16  # its entry would be that of f16
    if not (llvm.is_integer(type) or is_float or isinstance(type, llvm.PointerType)):
        raise Error(f"LLVM's data layout has no entry for {type}")
    numbers = list(cast(DenseIntOrFPElementsAttr, value).get_values())
    if isinstance(type, llvm.PointerType):
        return ":".join(map(str, [f"p{type.address_space}", *numbers, numbers[0]][:5]))
    name = f"{'i' if llvm.is_integer(type) else 'f'}{llvm.DataLayout().bits(type)}"
    return ":".join(map(str, [name, *dict.fromkeys(numbers)]))
