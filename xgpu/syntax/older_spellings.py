"""Attributes that older versions of MLIR spelt another way."""

from xdsl.dialects.builtin import ArrayAttr, DenseArrayBase, IntegerAttr, i32
from xdsl.ir import Operation
from xdsl.irdl import IRDLOperation
from xdsl.utils.hints import isa

_ONCE_LISTS = ("nvvm.maxntid", "nvvm.reqntid")


def upgrade(op: Operation) -> None:
    # xDSL's own formats do not expect a property in the dictionary of attributes.
    if isinstance(op, IRDLOperation) and op.dialect_name() in ("arith", "math"):
        for name in op.attributes.keys() & op.get_irdl_definition().properties.keys():
            op.properties[name] = op.attributes.pop(name)
    for name in _ONCE_LISTS:
        if isa(sizes := op.attributes.get(name), ArrayAttr[IntegerAttr]):
            op.attributes[name] = DenseArrayBase.from_list(i32, [size.value.data for size in sizes])
