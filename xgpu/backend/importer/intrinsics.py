"""Imports calls of the intrinsics that have ops."""

from collections.abc import Callable, Sequence
from functools import lru_cache

from xdsl.dialects.builtin import IntegerAttr, i32
from xdsl.ir import Attribute, Operation

from xgpu.dialects import llvm
from xgpu.dialects.utils import IntrinsicOp

from .body import Body
from .call_site import CallSite, MetadataArgument
from .constants import scalar_attribute
from .intrinsic_forms import Form, Signature, find_form, ops_named_like
from .metadata import as_string
from .opcodes import flag_properties
from .operands import Constant
from .tokens import name_of

_MLIR_IMPORTS = ("llvm.nvvm.read.ptx.sreg.", "llvm.nvvm.rcp.approx.ftz.f")
"""Of the vendors' intrinsics."""


def has_op_in_mlir(name: str) -> bool:
    is_vendors = name.startswith(("llvm.nvvm.", "llvm.amdgcn."))
    return (not is_vendors or name.startswith(_MLIR_IMPORTS)) and any(ops_named_like(name))


def intrinsic_op(call: CallSite, body: Body) -> Operation | None:
    """`None` if only `llvm.call_intrinsic` can stand for the call."""
    name, options = name_of(call.symbol), body.context.options
    if options.unregistered_intrinsics or (options.like_mlir and not has_op_in_mlir(name)):
        return None
    kind = next(ops_named_like(name), IntrinsicOp)
    reader = next((read for family, read in _READERS if issubclass(kind, family)), _any_form)
    if (call.bundles and kind is not llvm.AssumeOp) or (form := reader(kind, call, body)) is None:
        return None
    positions = sorted(position for group in form.operands for position in group)
    arguments = [*call.arguments, *(each for _, bundle in call.bundles for each in bundle)]
    values = {
        position: body.value(argument)
        for position in positions
        if not isinstance(argument := arguments[position], MetadataArgument)
    }
    call = call._replace(argument_attributes=call.argument_attributes[: len(positions)])
    extra = call.parameter_properties() | flag_properties(form.kind, call.flags)
    known = call.result_attributes.get("llvm.range")
    if isinstance(known, llvm.ConstantRangeAttr) and 0 <= known.bounds[0] < known.bounds[1]:
        extra["range"] = known
    own = form.kind.get_irdl_definition().properties
    properties = {**form.properties, **{key: value for key, value in extra.items() if key in own}}
    # The op still has the result that the intrinsic once had.
    results = [call.type.output] if form.kind is llvm.CoroEndOp else call.type.outputs
    return form._replace(properties=properties).build(values, results)


_find_form = lru_cache(maxsize=4096)(find_form)


def _any_form(_: type[IntrinsicOp], call: CallSite, __: Body) -> Form | None:
    arguments = call.arguments
    if any(isinstance(each, MetadataArgument) for each in arguments):
        return None
    types = tuple(each.type for each in arguments)
    constants = tuple(scalar_attribute(a) if isinstance(a, Constant) else None for a in arguments)
    return _find_form(Signature(name_of(call.symbol), types, constants, call.type.outputs))


def _in_order(call: CallSite) -> list[list[int]]:
    return [[position] for position in range(len(call.arguments))]


def _masked(kind: type[IntrinsicOp], call: CallSite, _: Body) -> Form:
    """The alignment is an attribute of the address."""
    stated = call.argument_attributes[0 if call.type.outputs else 1].get("llvm.align")
    alignment = stated.value.data if isinstance(stated, IntegerAttr) else 1
    return Form(kind, _in_order(call), {"alignment": IntegerAttr(min(alignment, 2**30), i32)})


def _assumption(kind: type[IntrinsicOp], call: CallSite, _: Body) -> Form:
    count = sum(len(operands) for _, operands in call.bundles)
    return Form(kind, [[0], range(1, 1 + count)], {})


def _end_of_coroutine(kind: type[IntrinsicOp], call: CallSite, _: Body) -> Form:
    return Form(kind, _in_order(call), {})


def _constrained(kind: type[IntrinsicOp], call: CallSite, _: Body) -> Form:
    *rounding, exceptions = (
        as_string(each.item).partition(".")[2]
        for each in call.arguments
        if isinstance(each, MetadataArgument)
    )
    properties: dict[str, Attribute] = {
        "fpExceptionBehavior": llvm.FPExceptionBehavior(exceptions).attr()
    }
    if rounding:
        properties["roundingmode"] = llvm.RoundingMode(rounding[0]).attr()
    return Form(kind, [[0]], properties)


def _scope_declaration(kind: type[IntrinsicOp], call: CallSite, body: Body) -> Form:
    (argument,) = call.arguments
    assert isinstance(argument, MetadataArgument)
    return Form(kind, [], {"scope": body.context.annotations.scopes(argument.item).data[0]})


_READERS: Sequence[
    tuple[type[IntrinsicOp], Callable[[type[IntrinsicOp], CallSite, Body], Form | None]]
] = (
    (llvm.MaskedAccessOp, _masked),
    (llvm.AssumeOp, _assumption),
    (llvm.CoroEndOp, _end_of_coroutine),
    (llvm.ConstrainedOp, _constrained),
    (llvm.NoAliasScopeDeclOp, _scope_declaration),
)
"""For the ops whose properties are not plain arguments of their calls."""
