"""Describes xDSL's types as the runtime's."""

from xdsl.dialects.builtin import IndexType, IntegerType, ModuleOp, Signedness
from xdsl.ir import Attribute
from xdsl.utils.hints import isa

from xgpu.dialects import gpu, llvm
from xgpu.dialects.core import memref
from xgpu.support.errors import Error
from xgpu.transforms.conversion import TypeConverter
from xgpu.transforms.gpu_to_llvm import host_types

from .signature import INDEX, INTEGER_FORMATS, POINTER, MemRef, Scalar, Type

_LAYOUT = llvm.DataLayout("e-i64:64-i128:128")

# The narrow floats are those of the package ml_dtypes. Their bits will do as well.
_DTYPES = {
    "f16": ("float16",),
    "f32": ("float32",),
    "f64": ("float64",),
    "bf16": ("bfloat16", "uint16"),
    "complex<f32>": ("complex64",),
    "complex<f64>": ("complex128",),
}


def runtime_types() -> TypeConverter:
    """The host's type converter: an index has 64 bits, and there is one address space."""
    types = host_types(ModuleOp([]))
    types.add_memory_space(gpu.AddressSpaceAttr, lambda _: 0)
    return types


_TYPES = runtime_types()


def describe(type: Attribute) -> Type:
    if type.name == "nvgpu.tensormap.descriptor":
        return _describe_tensor_map(type)
    if (buffer := memref.as_any(type)) is None:
        return describe_scalar(type)
    element = describe_scalar(buffer.element_type)
    if (ranked := memref.as_ranked(type)) is None:
        return MemRef(str(type), element, is_ranked=False)
    if (layout := memref.strides_and_offset(ranked)) is None:
        raise Error(f"cannot pass {type}: its layout is not strided")
    shape, is_contiguous = memref.static_shape(ranked), memref.has_identity_layout(ranked)
    return MemRef(
        str(type), element, shape, layout.strides, layout.offset, is_contiguous=is_contiguous
    )


def describe_struct(type: Attribute, layout: llvm.DataLayout) -> Scalar:
    """A value that a kernel takes as bytes, which lie as the chip's `layout` says."""
    lowered = _TYPES.convert(type)
    name = (isinstance(type, llvm.StructType) and type.identifier) or f"{type!s:.80}"
    sizes = layout.size(lowered), layout.alignment(lowered)
    return Scalar(f"{name} by value", *sizes, is_struct=True)


def _describe_tensor_map(type: Attribute) -> Scalar:
    from xgpu.dialects import nvgpu

    from .tensor_map_types import tiling_of

    assert isinstance(type, nvgpu.TensorMapDescriptorType)
    unknown = (None,) * len(type.tensor.shape)
    tensor = MemRef("", describe_scalar(type.tensor.element_type), unknown, unknown)
    text = f"a tensor map with boxes of {type.tensor}"
    return POINTER._replace(text=text, mapped=(tensor, tiling_of(type)))


def describe_scalar(type: Attribute) -> Scalar:
    if isinstance(type, IndexType):
        return INDEX
    if isinstance(lowered := _TYPES.convert(type), llvm.PointerType):
        return POINTER
    scalar = Scalar(str(type), _LAYOUT.size(lowered), _LAYOUT.alignment(lowered))
    if (vector := llvm.as_vector(type)) is not None:
        lane = describe_scalar(vector.element_type)
        is_dense = lane.size * vector.element_count() == scalar.size and lane.bits != 1
        return scalar._replace(dtypes=lane.dtypes, lanes=vector.get_shape()) if is_dense else scalar
    if isa(type, IntegerType) and type.bitwidth in INTEGER_FORMATS:
        return scalar._replace(bits=type.bitwidth, dtypes=_integer_dtypes(type))
    if scalar.text.startswith("f8"):
        return scalar._replace(dtypes=(f"float8_{scalar.text[2:].lower()}", "uint8"))
    return scalar._replace(dtypes=_DTYPES.get(scalar.text, ()))


def _integer_dtypes(type: IntegerType) -> tuple[str, ...]:
    if type.bitwidth == 1:
        return ("bool",)
    both = (f"int{type.bitwidth}", f"uint{type.bitwidth}")
    return {Signedness.SIGNED: both[:1], Signedness.UNSIGNED: both[1:]}.get(
        type.signedness.data, both
    )
