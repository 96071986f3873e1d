"""`gpu.func` and the memory that it owns."""

from collections.abc import Mapping, Sequence
from math import prod

from xdsl.dialects.builtin import ArrayAttr, DictionaryAttr, IntegerAttr, i8, i64
from xdsl.ir import Attribute, BlockArgument, SSAValue
from xdsl.rewriter import InsertPoint
from xdsl.utils.hints import isa

from xgpu.dialects import gpu, llvm
from xgpu.dialects.core import memref
from xgpu.dialects.utils import symbol_name
from xgpu.support.errors import Error, warn
from xgpu.transforms.conversion import (
    ConversionRewriter,
    MemRefDescriptor,
    Replacement,
    RuleSet,
    TypeConverter,
    can_be_bare,
    index_constant,
    integer_constant,
    stack_allocate,
)
from xgpu.transforms.conversion.control_flow import inserting_at
from xgpu.transforms.conversion.rewriter import Rebuilt
from xgpu.transforms.to_llvm.functions import pack_arguments, pack_results, parameter_attributes

from .argument_attributes import split_own
from .placement import function_around
from .vendor import VendorLowering

RULES = RuleSet[[VendorLowering]]()

_Attributes = Mapping[str, Attribute]

_FOR_POINTERS = (
    "llvm.align",
    "llvm.dereferenceable",
    "llvm.dereferenceable_or_null",
    "llvm.nonnull",
    "llvm.readonly",
    "llvm.writeonly",
)
_FOR_ANY_FIELD = ("llvm.inreg", "llvm.noundef", "llvm.returned")


@RULES.on(gpu.FuncOp)
def lower_func(op: gpu.FuncOp, rewriter: ConversionRewriter, _: VendorLowering) -> Replacement:
    types, name = rewriter.types, op.sym_name.data
    inputs, outputs = op.function_type.inputs.data, op.function_type.outputs.data
    shared = [
        _workgroup_global(rewriter, f"__wg_{name}_{index}", buffer, alignment)
        for index, (buffer, alignment) in enumerate(
            _aligned(op.workgroup_attributions, op.workgroup_attrib_attrs)
        )
    ]
    private = _aligned(op.private_attributions, op.private_attrib_attrs)
    attributes = {f"gpu.{key}": value for key, value in op.properties.items() if "known" in key}
    attributes |= op.attributes
    for own in ("sym_name", "workgroup_attributions"):
        attributes.pop(own, None)
    given = zip(inputs, parameter_attributes(types, op.arg_attrs, len(inputs)), strict=True)
    function = llvm.FuncOp(
        name,
        types.function_type(inputs, outputs),
        arg_attrs=[each for type, own in given for each in _field_attributes(op, types, type, own)],
        res_attrs=parameter_attributes(types, op.res_attrs, 1) if len(outputs) == 1 else (),
        attributes=attributes,
    )
    entry, buffers = op.entry, [each.type for each in op.workgroup_attributions]

    def rebuild(arguments: Sequence[SSAValue]) -> list[Rebuilt]:
        values: list[Rebuilt] = [*pack_arguments(rewriter, inputs, arguments)]
        for type, variable in zip(buffers, shared, strict=True):
            values.append(_view_of(rewriter, variable, type))
        for buffer, alignment in private:
            array, space = _storage(types, buffer)
            count = integer_constant(rewriter, array.size, i64)
            start = stack_allocate(rewriter, array.element_type, count, space, alignment)
            values.append(MemRefDescriptor.from_static_shape(rewriter, buffer.type, start).value)
        return values

    op.body.move_blocks(rewriter.insert(function).body)
    rewriter.replace_arguments(entry, function.function_type.inputs, rebuild)
    return ()


def _field_attributes(
    op: gpu.FuncOp, types: TypeConverter, type: Attribute, given: _Attributes
) -> list[_Attributes]:
    """The attributes that each field of an unpacked argument keeps."""
    fields = types.argument_types(type)
    given, for_data = split_own(given)
    if len(fields) == 1:
        return [_joined(given, for_data)]
    if "llvm.noalias" in given:
        warn(op, "'llvm.noalias' is dropped from a memref that is not passed as a bare pointer")
    pointer_names = (*_FOR_ANY_FIELD, *_FOR_POINTERS) if memref.as_ranked(type) else _FOR_ANY_FIELD
    kept = [pointer_names if isinstance(f, llvm.PointerType) else _FOR_ANY_FIELD for f in fields]
    result = [{name: given[name] for name in names if name in given} for names in kept]
    if memref.as_ranked(type):
        result[1] = _joined(result[1], for_data)
    return [*result]


def _joined(given: _Attributes, found: _Attributes) -> dict[str, Attribute]:
    """Merge two sets of attributes, and keep the greater alignment."""
    joined = {**found, **given}
    one, other = given.get("llvm.align"), found.get("llvm.align")
    if isa(one, IntegerAttr) and isa(other, IntegerAttr) and other.value.data > one.value.data:
        joined["llvm.align"] = other
    return joined


def _aligned(
    buffers: Sequence[BlockArgument], dictionaries: ArrayAttr[DictionaryAttr] | None
) -> list[tuple[BlockArgument, int | None]]:
    given = [each.data.get("llvm.align") for each in dictionaries or ()]
    alignments = [each.value.data if isa(each, IntegerAttr) else None for each in given]
    return list(zip(buffers, [*alignments, *[None] * len(buffers)], strict=False))


def _storage(types: TypeConverter, buffer: SSAValue) -> tuple[llvm.ArrayType, int]:
    """The array that holds an attribution, and its address space."""
    type = memref.as_ranked(buffer.type)
    layout = type and memref.strides_and_offset(type)
    if type is None or layout is None or not can_be_bare(type):
        raise Error(
            f"an attribution needs a static shape and layout, which {buffer.type} lacks",
            hint="for a size that the launch chooses, use gpu.dynamic_shared_memory",
        )
    shape = type.get_shape()
    steps = zip(shape, layout.strides, strict=True)
    last = (layout.offset or 0) + sum((size - 1) * (stride or 0) for size, stride in steps)
    count = max(last + 1, prod(shape)) if prod(shape) else 0
    return llvm.ArrayType(count, types.convert(type.element_type)), types.address_space(type)


def _workgroup_global(
    rewriter: ConversionRewriter, name: str, buffer: SSAValue, alignment: int | None
) -> llvm.GlobalOp:
    array, space = _storage(rewriter.types, buffer)
    variable = llvm.GlobalOp(
        rewriter.symbol_namer().unique(name),
        array,
        linkage=llvm.Linkage.INTERNAL,
        address_space=space,
        alignment=alignment,
    )
    return rewriter.insert(variable)


@RULES.on(memref.AllocaOp, memref.AllocOp)
def lower_shared_alloca(
    op: memref.AllocaOp | memref.AllocOp, rewriter: ConversionRewriter, lowering: VendorLowering
) -> Replacement:
    """
    Lower a buffer in workgroup memory, which has no stack or heap, to one for the whole block.
    """
    (buffer,) = op.results
    space = rewriter.types.address_space(memref.ranked_type(buffer))
    if space != lowering.vendor.workgroup_space or not can_be_bare(buffer.type):
        return None
    function = function_around(op)
    name = f"__wg_{symbol_name(function)}_alloca"
    alignment = op.alignment.value.data if op.alignment else None
    with inserting_at(rewriter, InsertPoint.before(function)):
        variable = _workgroup_global(rewriter, name, buffer, alignment)
    return _view_of(rewriter, variable, buffer.type)


@RULES.on(memref.DeallocOp)
def lower_shared_dealloc(
    op: memref.DeallocOp, rewriter: ConversionRewriter, lowering: VendorLowering
) -> Replacement:
    """Drop a deallocation of workgroup memory, which lasts as long as the block."""
    type = memref.as_ranked(op.memref.type)
    is_shared = type and rewriter.types.address_space(type) == lowering.vendor.workgroup_space
    return () if is_shared else None


def _view_of(rewriter: ConversionRewriter, variable: llvm.GlobalOp, type: Attribute) -> SSAValue:
    address = rewriter.emit(llvm.AddressOfOp(variable))
    start = rewriter.emit(llvm.GEPOp(address, variable.global_type, [0, 0]))
    return MemRefDescriptor.from_static_shape(rewriter, type, start).value


@RULES.on(gpu.ReturnOp)
def lower_return(op: gpu.ReturnOp, rewriter: ConversionRewriter, _: VendorLowering) -> Replacement:
    return llvm.ReturnOp(pack_results(rewriter, op.arguments))


@RULES.on(gpu.DynamicSharedMemoryOp)
def lower_dynamic_shared_memory(
    op: gpu.DynamicSharedMemoryOp, rewriter: ConversionRewriter, lowering: VendorLowering
) -> Replacement:
    space = lowering.vendor.workgroup_space
    name = rewriter.symbol_namer().name_for(gpu.DynamicSharedMemoryOp, "__dynamic_shmem__")
    # An internal array of no bytes would let LLVM delete every access to it.
    variable = llvm.GlobalOp(
        name,
        llvm.ArrayType(0, i8),
        linkage=llvm.Linkage.EXTERNAL,
        address_space=space,
        alignment=16,
    )
    rewriter.declare(name, lambda: variable)
    address = rewriter.emit(llvm.AddressOfOp(name, address_space=space))
    start = rewriter.emit(llvm.GEPOp(address, i8, [0]))
    zero, one = index_constant(rewriter, 0), index_constant(rewriter, 1)
    fields = [start, start, zero, zero, one]
    return MemRefDescriptor.pack(rewriter, op.resultMemref.type, fields).value
