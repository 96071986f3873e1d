"""Conversions of the nvgpu dialect's types. The dialect is imported only when one is met."""

from xdsl.dialects.builtin import VectorType, f16, i32, i64
from xdsl.ir import Attribute
from xdsl.utils.exceptions import VerifyException

from xgpu.dialects import llvm
from xgpu.support.errors import Error
from xgpu.transforms.conversion import TypeConverter


def add_nvgpu_types(types: TypeConverter) -> None:
    types.add_dialect("nvgpu", _convert)


def _convert(type: Attribute) -> Attribute:
    from xgpu.dialects import nvgpu

    match type:
        case nvgpu.DeviceAsyncTokenType():
            return i32
        case nvgpu.MBarrierGroupType():
            return type.storage
        case nvgpu.TensorMapDescriptorType():
            return llvm.PointerType()
        case nvgpu.WarpgroupAccumulatorType():
            try:
                nvgpu.verify_accumulator(matrix := type.fragmented)
            except VerifyException as problem:
                raise Error(f"cannot lower {type}: a warpgroup {problem}") from None
            rows, columns = matrix.get_shape()
            if matrix.element_type == f16:
                registers = [VectorType(f16, [2])] * (columns // 4)
            else:
                registers = [matrix.element_type] * (columns // 2)
            return llvm.StructType([llvm.StructType(registers)] * (rows // nvgpu.WARPGROUP_ROWS))
        case _:
            return i64
