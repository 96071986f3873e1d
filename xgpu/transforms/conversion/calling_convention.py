"""How memrefs cross function boundaries. `bare=None` means as the type converter has it."""

from collections.abc import Sequence

from xdsl.dialects.builtin import UnrankedMemRefType, i8
from xdsl.ir import Attribute, SSAValue

from xgpu.dialects import llvm
from xgpu.dialects.core import memref

from .builders import call_function, stack_allocate
from .memref_descriptor import MemRefDescriptor, UnrankedMemRefDescriptor
from .rewriter import ConversionRewriter


def pack_argument(
    rewriter: ConversionRewriter,
    type: Attribute,
    arguments: Sequence[SSAValue],
    bare: bool | None = None,
) -> SSAValue:
    """The lowered value of `type`, from the arguments that it was passed as."""
    if rewriter.types.is_bare(type, bare):
        return MemRefDescriptor.from_static_shape(rewriter, type, arguments[0]).value
    if memref.as_ranked(type) is not None:
        return MemRefDescriptor.pack(rewriter, type, arguments).value
    if memref.as_any(type) is not None:
        return UnrankedMemRefDescriptor.pack(rewriter, type, arguments).value
    return arguments[0]


def unpack_argument(
    rewriter: ConversionRewriter, original: SSAValue, bare: bool | None = None
) -> list[SSAValue]:
    """The arguments that a value is passed as."""
    if rewriter.types.is_bare(original.type, bare):
        return [MemRefDescriptor.of(rewriter, original).aligned()]
    if memref.as_ranked(original.type) is not None:
        return MemRefDescriptor.of(rewriter, original).unpack()
    if memref.as_any(original.type) is not None:
        return UnrankedMemRefDescriptor.of(rewriter, original).unpack()
    return [rewriter.lowered(original)]


def copy_unranked(
    rewriter: ConversionRewriter, type: Attribute, value: SSAValue, *, to_heap: bool
) -> SSAValue:
    """
    Copy an unranked memref's descriptor to the heap, or back. An unranked memref points into the
    stack, so a function returns a copy on the heap, which its caller moves to its own stack. Values
    of other types stay as they are.
    """
    if type.__class__ is not UnrankedMemRefType:
        return value
    old = UnrankedMemRefDescriptor(rewriter, value, type)
    size = old.ranked_size_in_bytes()
    if to_heap:
        (copy,) = call_function(rewriter, "malloc", [size], llvm.PointerType())
    else:
        copy = stack_allocate(rewriter, i8, size)
    source = old.pointer()
    rewriter.insert(llvm.MemcpyOp(copy, source, size))
    if not to_heap:
        call_function(rewriter, "free", [source])
    new = UnrankedMemRefDescriptor.poison(rewriter, type)
    new.set_rank(old.rank())
    new.set_pointer(copy)
    return new.value
