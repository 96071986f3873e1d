"""
Signatures, bodies, returns and calls of any kind of function. `bare=None` means as the type
converter has it.
"""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from itertools import islice

from xdsl.dialects.builtin import ArrayAttr, DictionaryAttr
from xdsl.ir import Attribute, Region, SSAValue, TypeAttribute

from xgpu.dialects import llvm
from xgpu.transforms.conversion import (
    ConversionRewriter,
    MemRefDescriptor,
    TypeConverter,
    copy_unranked,
    fields_of,
    pack_argument,
    struct_from,
    unpack_argument,
)

Attributes = Mapping[str, Attribute]

_HOLD_TYPES = ("llvm.byref", "llvm.byval", "llvm.elementtype", "llvm.inalloca", "llvm.sret")


def parameter_attributes(
    types: TypeConverter, dictionaries: ArrayAttr[DictionaryAttr] | None, count: int
) -> list[Attributes]:
    """The attributes of each of `count` parameters, with the types in them converted."""
    if dictionaries is None:
        return [{}] * count
    return [
        {
            name: types.convert(value)
            if name in _HOLD_TYPES and isinstance(value, TypeAttribute)
            else value
            for name, value in dictionary.data.items()
        }
        for dictionary in dictionaries
    ]


def argument_attributes(
    types: TypeConverter,
    inputs: Sequence[Attribute],
    dictionaries: ArrayAttr[DictionaryAttr] | None,
    bare: bool | None = None,
) -> list[Attributes]:
    """The attributes of each lowered argument. A memref that becomes several loses its own."""
    lowered: list[Attributes] = []
    for type, own in zip(
        inputs, parameter_attributes(types, dictionaries, len(inputs)), strict=True
    ):
        count = len(types.argument_types(type, bare))
        lowered += [own] if count == 1 else [{}] * count
    return lowered


def pack_arguments(
    rewriter: ConversionRewriter,
    inputs: Sequence[Attribute],
    arguments: Sequence[SSAValue],
    bare: bool | None = None,
) -> list[Callable[[], SSAValue]]:
    """For each of `inputs`, what makes its lowered value of the arguments that it was passed as."""
    rest, types = iter(arguments), rewriter.types
    groups = [list(islice(rest, len(types.argument_types(type, bare)))) for type in inputs]
    return [
        partial(pack_argument, rewriter, type, group, bare)
        for type, group in zip(inputs, groups, strict=True)
    ]


def move_body(
    rewriter: ConversionRewriter, body: Region, function: llvm.FuncOp, bare: bool | None = None
) -> None:
    """
    Make `body` that of `function`, which must be inserted already. The entry block takes the
    lowered arguments, and starts by rebuilding the memrefs.
    """
    body.move_blocks(function.body)
    if (entry := function.body.first_block) is None:
        return
    if (inputs := entry.arg_types) != (lowered := function.function_type.inputs):
        rewriter.replace_arguments(
            entry, lowered, lambda new: pack_arguments(rewriter, inputs, new, bare)
        )


def unpack_arguments(
    rewriter: ConversionRewriter, originals: Sequence[SSAValue], bare: bool | None = None
) -> list[SSAValue]:
    """The operands of a lowered call."""
    return [each for value in originals for each in unpack_argument(rewriter, value, bare)]


def pack_results(
    rewriter: ConversionRewriter, originals: Sequence[SSAValue], bare: bool | None = None
) -> SSAValue | None:
    """The operand of a lowered return: nothing, the one result, or a struct of them."""
    values = [
        MemRefDescriptor.of(rewriter, value).allocated()
        if rewriter.types.is_bare(value.type, bare)
        else copy_unranked(rewriter, value.type, rewriter.lowered(value), to_heap=True)
        for value in originals
    ]
    if len(values) < 2:
        return next(iter(values), None)
    return struct_from(rewriter, llvm.StructType([value.type for value in values]), values)


def unpack_results(
    rewriter: ConversionRewriter,
    outputs: Sequence[Attribute],
    returned: Sequence[SSAValue],
    bare: bool | None = None,
) -> list[SSAValue]:
    """A lowered value for each of `outputs`, from the results of a lowered call."""
    if len(outputs) > 1:
        returned = fields_of(rewriter, returned[0])
    return [
        MemRefDescriptor.from_static_shape(rewriter, type, value).value
        if rewriter.types.is_bare(type, bare)
        else copy_unranked(rewriter, type, value, to_heap=False)
        for type, value in zip(outputs, returned, strict=True)
    ]
