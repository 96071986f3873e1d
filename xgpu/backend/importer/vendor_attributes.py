"""Gives a function the nvvm attributes that LLVM holds as strings."""

import re

from xdsl.dialects.builtin import ArrayAttr, DenseArrayBase, IntegerAttr, UnitAttr, i32
from xdsl.ir import Attribute

from xgpu.backend.llvm_ir.properties import elements, is_array, string
from xgpu.backend.mappings import NVVM_STRINGS
from xgpu.dialects import llvm, nvvm

_NAMES = {key: name for name, key in NVVM_STRINGS.items()}


def lift_vendor_attributes(op: llvm.FuncOp) -> None:
    """Launches are checked against these. AMD's are read from `passthrough` as they are."""
    if op.cconv.data is not llvm.CConv.PTX_KERNEL:
        return
    op.attributes[nvvm.KERNEL] = UnitAttr()
    left: list[Attribute] = []
    for entry in elements(op.passthrough):
        key, text = map(string, elements(entry)) if is_array(entry) else ("", "")
        name, is_numbers = _NAMES.get(key, key), re.fullmatch(r"\d{1,9}(,\d{1,9}){0,2}", text)
        if is_numbers and name in nvvm.SIZE_ATTRIBUTES:
            op.attributes[name] = DenseArrayBase.from_list(i32, list(map(int, text.split(","))))
        elif is_numbers and name in nvvm.COUNT_ATTRIBUTES and text.isdigit():
            op.attributes[name] = IntegerAttr(int(text), i32)
        else:
            left.append(entry)
    op.passthrough = ArrayAttr(left) if left else None
