"""Attributes that older versions of MLIR spelt another way."""

from xdsl.dialects.builtin import ArrayAttr, DenseArrayBase, IntegerAttr, i32
from xdsl.ir import Operation
from xdsl.utils.hints import isa

_ONCE_LISTS = ("nvvm.maxntid", "nvvm.reqntid")


def upgrade(op: Operation) -> None:
    for name in _ONCE_LISTS:
        if isa(sizes := op.attributes.get(name), ArrayAttr[IntegerAttr]):
            op.attributes[name] = DenseArrayBase.from_list(i32, [size.value.data for size in sizes])
