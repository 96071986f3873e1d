"""Lowers the func dialect to llvm."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import ClassVar

from xdsl.dialects.builtin import ArrayAttr, DictionaryAttr, IntegerAttr, StringAttr, UnitAttr
from xdsl.ir import Attribute, Operation
from xdsl.utils.hints import isa

from xgpu.dialects import llvm
from xgpu.dialects.core import func
from xgpu.support.errors import Error
from xgpu.transforms.base import Pass, ops_within
from xgpu.transforms.conversion import ConversionRewriter, Replacement, RuleSet

from .c_interface import add_c_interface
from .common import ToLLVMPass, inherit_attributes
from .functions import (
    Attributes,
    argument_attributes,
    move_body,
    pack_results,
    parameter_attributes,
    unpack_arguments,
    unpack_results,
)

RULES = RuleSet[[]]()

BARE_POINTERS = "llvm.bareptr"
"""The attribute that makes a function pass bare pointers, whatever the pass's option is."""

C_INTERFACE = "llvm.emit_c_interface"


@dataclass(frozen=True)
class ConvertFuncToLLVMPass(ToLLVMPass):
    """Lowers functions, calls and returns. A memref is passed as the fields of its descriptor."""

    name: ClassVar[str] = "convert-func-to-llvm"

    use_bare_ptr_memref_call_conv: bool = False
    """Pass each memref, which must have a static shape and layout, as one pointer."""

    def run(self, root: Operation) -> None:
        self.lower(root, RULES, bare_pointers=self.use_bare_ptr_memref_call_conv)


@dataclass(frozen=True)
class RequestCWrappersPass(Pass):
    """Marks each function of the module, so that `convert-func-to-llvm` gives it a C wrapper."""

    name: ClassVar[str] = "llvm-request-c-wrappers"

    def run(self, root: Operation) -> None:
        for function in ops_within(root, func.FuncOp):
            if root in (function, function.parent_op()):
                function.attributes[C_INTERFACE] = UnitAttr()


def _is_bare(function: Operation | None, rewriter: ConversionRewriter) -> bool:
    return rewriter.types.bare_pointers or (
        function is not None and BARE_POINTERS in function.attributes
    )


def _is_variadic(function: Operation | None) -> bool:
    if isinstance(function, llvm.FuncOp):
        return function.function_type.is_variadic
    flag = function and function.attributes.get("func.varargs")
    return isa(flag, IntegerAttr) and flag.value.data != 0


@RULES.on(func.FuncOp)
def lower_func(op: func.FuncOp, rewriter: ConversionRewriter) -> Replacement:
    types, bare, attributes = rewriter.types, _is_bare(op, rewriter), dict(op.attributes)
    inputs, outputs = op.function_type.inputs.data, op.function_type.outputs.data
    attributes.pop("func.varargs", None)
    linkage = attributes.pop("llvm.linkage", llvm.LinkageAttr(llvm.Linkage.EXTERNAL))
    if not isinstance(linkage, llvm.LinkageAttr):
        raise Error(f"'llvm.linkage' must be an #llvm.linkage, not {linkage}")
    own: dict[str, Attribute] = {}
    if (readnone := attributes.pop("llvm.readnone", None)) is not None:
        if not isinstance(readnone, UnitAttr):
            raise Error("'llvm.readnone' takes no value")
        own["memory_effects"] = llvm.MemoryEffectsAttr(llvm.ModRefInfo.NONE)
    if op.no_inline is not None:
        own["no_inline"] = op.no_inline
    if op.sym_visibility not in (None, StringAttr("public")):
        attributes["sym_visibility"] = op.properties["sym_visibility"]
    function = llvm.FuncOp(
        op.sym_name.data,
        types.function_type(inputs, outputs, bare, variadic=_is_variadic(op)),
        linkage=linkage.data,
        arg_attrs=argument_attributes(types, inputs, op.arg_attrs, bare),
        res_attrs=parameter_attributes(types, op.res_attrs, 1) if len(outputs) == 1 else (),
        attributes=attributes | own,
    )
    move_body(rewriter, op.body, rewriter.insert(function), bare)
    if C_INTERFACE in attributes and not bare:
        add_c_interface(rewriter, op, function, attributes)
    return ()


@RULES.on(func.ReturnOp)
def lower_return(op: func.ReturnOp, rewriter: ConversionRewriter) -> Replacement:
    result = pack_results(rewriter, op.arguments, _is_bare(op.parent_op(), rewriter))
    return inherit_attributes(llvm.ReturnOp(result), op)


@RULES.on(func.CallOp, func.CallIndirectOp)
def lower_call(op: func.CallOp | func.CallIndirectOp, rewriter: ConversionRewriter) -> Replacement:
    callee = (
        op.callee.root_reference.data
        if isinstance(op, func.CallOp)
        else rewriter.lowered(op.callee)
    )
    function = rewriter.first_seen(callee) if isinstance(callee, str) else None
    types, bare, inputs = rewriter.types, _is_bare(function, rewriter), op.arguments.types
    variadic = types.function_type(inputs, op.result_types, bare, variadic=True)
    call = llvm.CallOp(
        callee,
        unpack_arguments(rewriter, op.arguments, bare),
        types.result_type(op.result_types, bare),
        variadic_type=variadic if _is_variadic(function) else None,
    )
    kept = {
        "CConv": function and function.get_attr_or_prop("CConv"),
        "no_inline": op.properties.get("no_inline"),
        "arg_attrs": op.arg_attrs
        and _packed(argument_attributes(types, inputs, op.arg_attrs, bare)),
        "res_attrs": op.res_attrs if len(op.results) == 1 else None,
    }
    call.properties |= {name: value for name, value in kept.items() if isinstance(value, Attribute)}
    returned = rewriter.insert(inherit_attributes(call, op)).results
    return unpack_results(rewriter, op.result_types, returned, bare)


def _packed(dictionaries: Sequence[Attributes]) -> Attribute:
    return ArrayAttr(map(DictionaryAttr, dictionaries))


@RULES.on(func.ConstantOp)
def lower_constant(op: func.ConstantOp, _: ConversionRewriter) -> Replacement:
    return inherit_attributes(llvm.AddressOfOp(op.value.root_reference.data), op)
