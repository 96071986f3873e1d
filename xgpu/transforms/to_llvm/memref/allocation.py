"""Rules for making and freeing buffers, and for globals."""

import math
from collections.abc import Sequence
from typing import NamedTuple, cast

from xdsl.dialects.builtin import (
    AnyFloat,
    ComplexType,
    DenseIntOrFPElementsAttr,
    IndexType,
    IntegerAttr,
    IntegerType,
    UnitAttr,
    i8,
)
from xdsl.ir import Attribute, Block, Region, SSAValue
from xdsl.rewriter import BlockInsertPoint, InsertPoint
from xdsl.utils.hints import isa

from xgpu.dialects import llvm
from xgpu.dialects.core import memref
from xgpu.support.errors import Error
from xgpu.transforms.conversion import (
    ConversionRewriter,
    MemRefDescriptor,
    Replacement,
    RuleSet,
    address_space_of,
    call_function,
    index_constant,
    size_in_bytes,
    stack_allocate,
    to_address_space,
)
from xgpu.transforms.conversion.control_flow import add_block_after, split_block
from xgpu.xdsl_ext.builtin.literals import float_from_bits

from .common import RULES, alignment_of, save_stack, without_casts
from .unranked import pointers_of

_MALLOC_ALIGNMENT = 16
_NEVER_ALLOCATED = 0xDEADBEEF
"""The allocated pointer of a global, so that freeing it fails at once."""


class Heap(NamedTuple):
    """Which functions manage the heap."""

    aligned_alloc: bool = False
    generic: bool = False

    def function(self, name: str) -> str:
        return f"_mlir_memref_to_llvm_{name.replace('malloc', 'alloc')}" if self.generic else name


HEAP_RULES = RuleSet[[Heap]]()
_LIBC = Heap()


class Shape(NamedTuple):
    sizes: list[SSAValue]
    strides: list[SSAValue]
    elements: SSAValue

    @staticmethod
    def contiguous(
        rewriter: ConversionRewriter, type: memref.Ranked, dynamic_sizes: Sequence[SSAValue]
    ) -> "Shape":
        if not memref.has_identity_layout(type):
            raise Error(
                f"cannot allocate {type}, which does not have the identity layout",
                hint="allocate a plain memref, and take a view of it",
            )
        shape, dynamic = memref.static_shape(type), iter(rewriter.lowered_all(dynamic_sizes))
        sizes = [next(dynamic) if n is None else index_constant(rewriter, n) for n in shape]
        strides: list[SSAValue] = []
        count, known = index_constant(rewriter, 1), cast(memref.Extent, 1)
        for size, static in zip(reversed(sizes), reversed(shape), strict=True):
            strides.insert(0, count)
            was_one, known = known == 1, memref.product(known, static)
            if was_one:
                count = size
            elif known is None:
                count = rewriter.emit(llvm.MulOp(count, size))
            else:
                count = index_constant(rewriter, known)
        return Shape(sizes, strides, count)

    def describe(
        self, rewriter: ConversionRewriter, type: Attribute, allocated: SSAValue, aligned: SSAValue
    ) -> SSAValue:
        descriptor = MemRefDescriptor.poison(rewriter, type)
        descriptor.set_allocated(allocated)
        descriptor.set_aligned(aligned)
        descriptor.set_offset(0)
        for dimension, size in enumerate(self.sizes):
            descriptor.set_size(dimension, size)
        for dimension, stride in enumerate(self.strides):
            descriptor.set_stride(dimension, stride)
        return descriptor.value


def _round_up(rewriter: ConversionRewriter, value: SSAValue, multiple: SSAValue) -> SSAValue:
    slack = rewriter.emit(llvm.SubOp(multiple, index_constant(rewriter, 1)))
    bumped = rewriter.emit(llvm.AddOp(value, slack))
    return rewriter.emit(llvm.SubOp(bumped, rewriter.emit(llvm.URemOp(bumped, multiple))))


def _allocate(
    op: memref.AllocOp, rewriter: ConversionRewriter, function: str, *arguments: SSAValue
) -> SSAValue:
    (pointer,) = call_function(rewriter, function, arguments, llvm.PointerType())
    space = rewriter.types.address_space(memref.ranked_type(op.memref))
    return to_address_space(rewriter, pointer, space)


def _with_malloc(
    op: memref.AllocOp, rewriter: ConversionRewriter, heap: Heap, size: SSAValue
) -> tuple[SSAValue, SSAValue]:
    element = memref.ranked_type(op.memref).element_type
    if op.alignment is not None:
        alignment = index_constant(rewriter, op.alignment.value.data)
    elif llvm.is_integer(element) or isinstance(element, AnyFloat | IndexType):
        pointer = _allocate(op, rewriter, heap.function("malloc"), size)
        return pointer, pointer
    else:
        alignment = size_in_bytes(rewriter, element)
    padded = rewriter.emit(llvm.AddOp(size, alignment))
    pointer = _allocate(op, rewriter, heap.function("malloc"), padded)
    types = rewriter.types
    address = rewriter.emit(llvm.PtrToIntOp(pointer, types.index_type))
    aligned = _round_up(rewriter, address, alignment)
    if types.index_bitwidth >= types.pointer_bitwidth(address_space_of(pointer)):
        return pointer, rewriter.emit(llvm.IntToPtrOp(aligned, pointer.type))
    # The index has lost the high bits of the address, so only the distance can be trusted.
    gap = rewriter.emit(llvm.SubOp(aligned, address))
    return pointer, rewriter.emit(llvm.GEPOp(pointer, i8, [gap]))


def _with_aligned_alloc(
    op: memref.AllocOp, rewriter: ConversionRewriter, heap: Heap, size: SSAValue
) -> tuple[SSAValue, SSAValue]:
    type = memref.ranked_type(op.memref)
    element_size = rewriter.types.layout.sizes.size(rewriter.types.convert(type.element_type))
    bytes = max(_MALLOC_ALIGNMENT, 1 << (element_size - 1).bit_length())
    if op.alignment is not None:
        bytes = op.alignment.value.data
    alignment = index_constant(rewriter, bytes)
    if element_size * math.prod(filter(None, memref.static_shape(type))) % bytes:
        size = _round_up(rewriter, size, alignment)
    pointer = _allocate(op, rewriter, heap.function("aligned_alloc"), alignment, size)
    return pointer, pointer


@RULES.on(memref.AllocOp)
@HEAP_RULES.on(memref.AllocOp)
def lower_alloc(
    op: memref.AllocOp, rewriter: ConversionRewriter, heap: Heap = _LIBC
) -> Replacement:
    type = memref.ranked_type(op.memref)
    shape = Shape.contiguous(rewriter, type, op.dynamic_sizes)
    size = size_in_bytes(rewriter, type.element_type, shape.elements)
    allocate = _with_aligned_alloc if heap.aligned_alloc else _with_malloc
    return shape.describe(rewriter, type, *allocate(op, rewriter, heap, size))


@RULES.on(memref.DeallocOp)
@HEAP_RULES.on(memref.DeallocOp)
def lower_dealloc(
    op: memref.DeallocOp, rewriter: ConversionRewriter, heap: Heap = _LIBC
) -> Replacement:
    allocated = next(pointers_of(rewriter, without_casts(op.memref)))
    call_function(rewriter, heap.function("free"), [to_address_space(rewriter, allocated, 0)])
    return ()


@RULES.on(memref.ReallocOp)
def lower_realloc(op: memref.ReallocOp, rewriter: ConversionRewriter) -> Replacement:
    """Lower a reallocation, which always moves the buffer."""
    emit, sizes = rewriter.emit, [] if op.dynamic_result_size is None else [op.dynamic_result_size]
    new = emit(memref.AllocOp(sizes, (), op.result.type, op.alignment))
    source, target = (MemRefDescriptor.of(rewriter, each) for each in (op.source, new))
    kept = emit(llvm.UMinOp(source.size(0), target.size(0)))
    size = size_in_bytes(rewriter, source.element_type, kept)
    rewriter.insert(llvm.MemcpyOp(target.aligned(), source.aligned(), size))
    rewriter.insert(memref.DeallocOp.get(op.source))
    return new


@RULES.on(memref.AllocaOp)
def lower_alloca(op: memref.AllocaOp, rewriter: ConversionRewriter) -> Replacement:
    type, types = memref.ranked_type(op.memref), rewriter.types
    shape = Shape.contiguous(rewriter, type, op.dynamic_sizes)
    element, space = types.convert(type.element_type), types.address_space(type)
    pointer = stack_allocate(rewriter, element, shape.elements, space, alignment_of(op.alignment))
    return shape.describe(rewriter, type, pointer, pointer)


@RULES.on(memref.AllocaScopeOp)
def lower_alloca_scope(op: memref.AllocaScopeOp, rewriter: ConversionRewriter) -> Replacement:
    after = rest = split_block(rewriter)
    before, first, last = rewriter.insertion_point.block, op.scope.blocks[0], op.scope.blocks[-1]
    stack = save_stack(rewriter)
    rewriter.insert(llvm.BrOp(first, ()))
    if op.results:
        after = add_block_after(before, rewriter.types.convert_all(op.result_types))
        rewriter.insert(llvm.BrOp(rest, ()), InsertPoint.at_end(after))
    rewriter.inline_region(op.scope, BlockInsertPoint.before(after))
    end = cast(memref.AllocaScopeReturnOp, last.last_op)
    leave = [llvm.StackRestoreOp(stack), llvm.BrOp(after, rewriter.lowered_all(end.operands))]
    rewriter.replace(end, leave, ())
    return after.args


def _array_type(rewriter: ConversionRewriter, type: memref.Ranked) -> Attribute:
    if not memref.has_identity_layout(type):
        raise Error(f"cannot lower a global of type {type}: it does not have the identity layout")
    array = rewriter.types.convert(type.element_type)
    for size in reversed(type.get_shape()):
        array = llvm.ArrayType(size, array)
    return array


def _only_element(value: DenseIntOrFPElementsAttr) -> Attribute:
    if isinstance(element := value.get_element_type(), AnyFloat):
        return float_from_bits(int.from_bytes(value.data.data, "little"), element)
    return value if isinstance(element, ComplexType) else next(iter(value.iter_attrs()))


@RULES.on(memref.GlobalOp)
def lower_global(op: memref.GlobalOp, rewriter: ConversionRewriter) -> Replacement:
    type, value, initializer = _array_type(rewriter, op.type), op.initial_value, None
    if isinstance(value, UnitAttr):
        undefined = llvm.UndefOp(type)
        value, initializer = None, Region(Block([undefined, llvm.ReturnOp(undefined)]))
    elif isa(value, DenseIntOrFPElementsAttr) and not op.type.shape.data:
        value = _only_element(value)
    return llvm.GlobalOp(
        op.sym_name.data,
        type,
        value,
        linkage=llvm.Linkage.EXTERNAL if op.is_public else llvm.Linkage.PRIVATE,
        constant=op.constant is not None,
        address_space=rewriter.types.address_space(op.type),
        alignment=alignment_of(op.alignment),
        initializer=initializer,
    )


@RULES.on(memref.GetGlobalOp)
def lower_get_global(op: memref.GetGlobalOp, rewriter: ConversionRewriter) -> Replacement:
    type, emit = memref.ranked_type(op.result), rewriter.emit
    array, space = _array_type(rewriter, type), rewriter.types.address_space(type)
    shape = Shape.contiguous(rewriter, type, ())
    address = emit(llvm.AddressOfOp(op.name_.root_reference.data, address_space=space))
    first = emit(llvm.GEPOp(address, array, [0] * (len(type.shape) + 1)))
    bits = IntegerType(rewriter.types.pointer_bitwidth(space))
    number = emit(llvm.ConstantOp(IntegerAttr(_NEVER_ALLOCATED, IndexType()), bits))
    marker = emit(llvm.IntToPtrOp(number, first.type))
    return shape.describe(rewriter, type, marker, first)
