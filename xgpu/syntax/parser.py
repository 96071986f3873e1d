"""From MLIR text to a verified module."""

from xdsl.context import Context
from xdsl.dialects.builtin import ArrayAttr, DenseArrayBase, IntegerAttr, ModuleOp, i32
from xdsl.ir import Operation
from xdsl.irdl import IRDLOperation
from xdsl.utils.hints import isa

from xgpu.dialects import DIALECTS, OPEN_DIALECTS
from xgpu.support.errors import Error
from xgpu.support.limits import room_for_large_input
from xgpu.syntax.source import Source
from xgpu.syntax.verifier import verify
from xgpu.xdsl_ext.builtin.module import displayable
from xgpu.xdsl_ext.parser.op_parser import OpParser

_ONCE_LISTS = ("nvvm.maxntid", "nvvm.reqntid")


@room_for_large_input
def parse(
    source: Source, context: Context, *, check: bool = True, implicit_module: bool = True
) -> ModuleOp:
    """Read a module and, unless `check` is off, verify it. Loose ops get an `implicit_module`."""
    if source.bitcode:
        hint = "convert it with xgpu-translate --import-llvm"
        raise Error(f"'{source.name}' is LLVM bitcode, not MLIR text", hint=hint)
    with source.quoted_in_errors():
        module = OpParser(
            context,
            source.text,
            source.name,
            source.first_line,
            complete=DIALECTS,
            open=OPEN_DIALECTS,
            upgrade=_upgrade,
        ).parse_source(implicit_module=implicit_module)
        if check:
            verify(module)
    return displayable(module)


def _upgrade(op: Operation) -> None:
    """Respell the attributes that older versions of MLIR wrote another way."""
    # xDSL's own formats do not expect a property in the dictionary of attributes.
    if isinstance(op, IRDLOperation) and op.dialect_name() in ("arith", "math"):
        for name in op.attributes.keys() & op.get_irdl_definition().properties.keys():
            op.properties[name] = op.attributes.pop(name)
    for name in _ONCE_LISTS:
        if isa(sizes := op.attributes.get(name), ArrayAttr[IntegerAttr]):
            op.attributes[name] = DenseArrayBase.from_list(i32, [size.value.data for size in sizes])
