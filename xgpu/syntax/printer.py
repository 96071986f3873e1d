"""From IR to text, with MLIR's choices of names, which FileCheck tests rely on."""

import re
from functools import cache

from xdsl.context import Context
from xdsl.dialects.builtin import Builtin, LocationAttr
from xdsl.ir import Attribute, Operation

from xgpu.support.limits import room_for_large_input
from xgpu.syntax.result_names import named_results
from xgpu.xdsl_ext.printer.op_printer import OpPrinter

_ALIASED = re.compile(
    r"affine_(map|set)|llvm\.(di_(?!expression|annotation|\w*subrange)\w+|loop_\w+|mmra_tag"
    r"|tbaa_(?:root|tag|type_desc)"
    r"|access_group|alias_scope(?:_domain)?)"
)


@room_for_large_input
def to_text(
    op: Operation,
    context: Context | None = None,
    *,
    generic: bool = False,
    locations: bool = False,
    aliases: bool = True,
) -> str:
    """`op` as `mlir-opt` would print it. A `context` adds its dialects' resources."""
    alias_stem = _alias_stem if aliases else None
    printer = OpPrinter(named_results, alias_stem, generic=generic, locations=locations)
    printer.print_op(op)
    printer.print_metadata([Builtin] if context is None else context.loaded_dialects)
    return printer.text()


@cache
def _alias_stem(kind: type[Attribute]) -> str | None:
    if issubclass(kind, LocationAttr):
        return "loc"
    match = _ALIASED.fullmatch(kind.name)
    return match and (match[1] or match[2])
