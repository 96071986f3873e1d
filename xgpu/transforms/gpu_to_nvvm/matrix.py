"""Lowers the `gpu.subgroup_mma_*` ops to `nvvm.wmma`."""

from collections.abc import Callable, Sequence
from math import nan
from typing import NamedTuple, cast

from xdsl.dialects.builtin import IndexType, IntegerAttr, VectorType, f16, f32, f64, i8, i32
from xdsl.ir import Attribute, Operation, SSAValue

from xgpu.dialects import gpu, llvm, nvvm
from xgpu.dialects.core.memref import ranked_type
from xgpu.dialects.gpu.types import si8, ui8
from xgpu.dialects.nvvm.fragments import Fragment, extent, spread_evenly
from xgpu.support.errors import Error
from xgpu.transforms.conversion import (
    ConversionRewriter,
    MemRefDescriptor,
    Replacement,
    RuleSet,
    bitcast,
    struct_from,
)
from xgpu.transforms.conversion.packing import elements, vector_from

RULES = RuleSet[[]]()

_T = nvvm.MMATypes
_Kind = gpu.MMAElementwiseOp
_ROLES = {"AOp": nvvm.MMAFrag.A, "BOp": nvvm.MMAFrag.B, "COp": nvvm.MMAFrag.C}
_ELEMENTS: dict[Attribute, nvvm.MMATypes] = {
    f16: _T.F16,
    f32: _T.F32,
    f64: _T.F64,
    si8: _T.S8,
    ui8: _T.U8,
    i32: _T.S32,
}
_PACKED: dict[nvvm.MMATypes, Attribute] = {
    _T.TF32: f32,
    _T.S8: VectorType(i8, [4]),
    _T.U8: VectorType(i8, [4]),
}
"""The type that an i32 register holds, where that is not an i32."""


class _Matrix(NamedTuple):
    """A `!gpu.mma_matrix` as `nvvm.wmma` sees it."""

    shape: nvvm.Shape
    frag: nvvm.MMAFrag
    element: nvvm.MMATypes

    @staticmethod
    def of(type: Attribute) -> "_Matrix":
        assert isinstance(type, gpu.MMAMatrixType)
        frag, element = _ROLES[type.operand], _ELEMENTS[type.element_type]
        if element is _T.F32 and frag is not nvvm.MMAFrag.C:
            element = _T.TF32
        shapes = {extent(shape, frag): shape for shape in reversed(nvvm.wmma_shapes(frag, element))}
        if (shape := shapes.get(cast(tuple[int, int], type.shape))) is None:
            known = ", ".join(f"{rows}x{columns}" for rows, columns in sorted(shapes)) or "no shape"
            hint = f"it has {known} for a {type.operand} of {type.element_type}"
            raise Error(f"NVVM has no matrix of type {type}", hint=hint)
        return _Matrix(shape, frag, element)

    @property
    def fragment(self) -> Fragment:
        return nvvm.wmma_fragment(self.shape, self.frag, self.element)

    @property
    def lowered_type(self) -> Attribute:
        return nvvm.wmma_load_type(self.shape, self.frag, self.element)

    @property
    def part_type(self) -> Attribute:
        """The element, or the vector of them, that one register holds."""
        return _PACKED.get(self.element, self.fragment.register)

    def registers(self, rewriter: ConversionRewriter, matrix: SSAValue) -> list[SSAValue]:
        return [self.register(rewriter, matrix, index) for index in range(self.fragment.length)]

    def register(self, rewriter: ConversionRewriter, matrix: SSAValue, index: int) -> SSAValue:
        value = rewriter.lowered(matrix)
        return value if value.type == f64 else rewriter.emit(llvm.ExtractValueOp(value, index))

    def part(self, rewriter: ConversionRewriter, matrix: SSAValue, index: int) -> SSAValue:
        return bitcast(rewriter, self.register(rewriter, matrix, index), self.part_type)

    def build(self, rewriter: ConversionRewriter, part: Callable[[int], SSAValue]) -> SSAValue:
        """The lowered matrix whose registers hold `part(0)`, `part(1)` and so on."""
        if self.lowered_type == f64:
            return part(0)
        parts = map(part, range(self.fragment.length))
        registers = (bitcast(rewriter, each, self.fragment.register) for each in parts)
        return struct_from(rewriter, self.lowered_type, registers)


def convert_matrix_type(type: gpu.MMAMatrixType) -> Attribute:
    """The registers in which each lane holds its share of a matrix."""
    return _Matrix.of(type).lowered_type


def _layout(transpose: Attribute | None) -> nvvm.MMALayout:
    return nvvm.MMALayout.ROW if transpose is None else nvvm.MMALayout.COL


def _address_and_stride(
    op: gpu.SubgroupMmaLoadMatrixOp | gpu.SubgroupMmaStoreMatrixOp,
    rewriter: ConversionRewriter,
    memref: SSAValue,
) -> tuple[SSAValue, SSAValue]:
    if (rank := len(ranked_type(memref).shape)) != len(op.indices):
        raise Error(f"'{op.name}' op has {len(op.indices)} indices for a memref of rank {rank}")
    address = MemRefDescriptor.of(rewriter, memref).element_address(
        rewriter.lowered_all(op.indices)
    )
    if cast(llvm.PointerType, address.type).address_space not in (0, 1, 3):
        raise Error(f"'{op.name}' op needs global or workgroup memory, not {memref.type}")
    if not 0 <= (stride := op.lead_dimension.value.data) < 2**31:
        raise Error(f"'{op.name}' op has a 'leadDimension' of {stride}, which NVVM cannot take")
    return address, rewriter.emit(llvm.ConstantOp(IntegerAttr(stride, IndexType()), i32))


@RULES.on(gpu.SubgroupMmaLoadMatrixOp)
def lower_load(op: gpu.SubgroupMmaLoadMatrixOp, rewriter: ConversionRewriter) -> Replacement:
    shape, frag, element = _Matrix.of(op.res.type)
    address, stride = _address_and_stride(op, rewriter, op.srcMemref)
    return nvvm.WMMALoadOp(address, stride, shape, frag, element, _layout(op.transpose))


@RULES.on(gpu.SubgroupMmaStoreMatrixOp)
def lower_store(op: gpu.SubgroupMmaStoreMatrixOp, rewriter: ConversionRewriter) -> Replacement:
    matrix = _Matrix.of(op.src.type)
    registers = matrix.registers(rewriter, op.src)
    address, stride = _address_and_stride(op, rewriter, op.dstMemref)
    layout = _layout(op.transpose)
    return nvvm.WMMAStoreOp(address, registers, stride, matrix.shape, matrix.element, layout)


@RULES.on(gpu.SubgroupMmaComputeOp)
def lower_compute(op: gpu.SubgroupMmaComputeOp, rewriter: ConversionRewriter) -> Replacement:
    a, b, c = matrices = [_Matrix.of(operand.type) for operand in op.operands]
    if a.element is not b.element or a.shape not in nvvm.wmma_products(a.element, c.element):
        raise Error(f"NVVM cannot multiply {a.element} by {b.element} into {c.element}")
    registers = [
        register
        for matrix, operand in zip(matrices, op.operands, strict=True)
        for register in matrix.registers(rewriter, operand)
    ]
    layouts = _layout(op.a_transpose), _layout(op.b_transpose)
    return nvvm.WMMAMmaOp(registers, a.shape, a.element, c.element, *layouts)


@RULES.on(gpu.SubgroupMmaConstantMatrixOp)
def lower_constant(
    op: gpu.SubgroupMmaConstantMatrixOp, rewriter: ConversionRewriter
) -> Replacement:
    matrix, part = _Matrix.of(op.res.type), rewriter.lowered(op.value)
    if (vector := llvm.as_vector(matrix.part_type)) is not None:
        part = vector_from(rewriter, [part] * vector.element_count())
    return matrix.build(rewriter, lambda _: part)


_BINARY: dict[_Kind, Callable[[SSAValue, SSAValue], Operation]] = {
    _Kind.ADDF: llvm.FAddOp,
    _Kind.SUBF: llvm.FSubOp,
    _Kind.MULF: llvm.FMulOp,
    _Kind.DIVF: llvm.FDivOp,
    _Kind.ADDI: llvm.AddOp,
    _Kind.SUBI: llvm.SubOp,
    _Kind.MULI: llvm.MulOp,
    _Kind.DIVS: llvm.SDivOp,
    _Kind.DIVU: llvm.UDivOp,
}


@RULES.on(gpu.SubgroupMmaElementwiseOp)
def lower_elementwise(
    op: gpu.SubgroupMmaElementwiseOp, rewriter: ConversionRewriter
) -> Replacement:
    kind, matrix = op.op_type.data, _Matrix.of(op.res.type)
    if kind is _Kind.EXTF:
        raise Error(
            "NVVM cannot convert a matrix in registers: the order of its elements is undefined",
            hint="store the matrix, convert it in memory and load it again",
        )
    arity = 1 if kind in (_Kind.NEGATEF, _Kind.NEGATES) else 2
    if list(op.args.types) != [op.res.type] * arity:
        raise Error(f"elementwise '{kind}' needs {arity} operand(s) of type {op.res.type}")
    if llvm.is_float(llvm.scalar_type(matrix.part_type)) != kind.endswith("f"):
        raise Error(f"elementwise '{kind}' does not apply to {op.res.type}")

    def compute(index: int) -> SSAValue:
        return _apply(rewriter, kind, [matrix.part(rewriter, each, index) for each in op.args])

    return matrix.build(rewriter, compute)


def _apply(rewriter: ConversionRewriter, kind: _Kind, parts: Sequence[SSAValue]) -> SSAValue:
    emit, a, b = rewriter.emit, parts[0], parts[-1]
    if kind in _BINARY:
        return emit(_BINARY[kind](a, b))
    if kind is _Kind.NEGATEF:
        return emit(llvm.FNegOp(a))
    if kind is _Kind.NEGATES:
        return emit(llvm.SubOp(emit(llvm.ConstantOp.integer(0, a.type)), a))
    is_first = emit(llvm.FCmpOp(a, b, "olt" if kind is _Kind.MINF else "ogt"))
    chosen = emit(llvm.SelectOp(is_first, a, b))
    has_nan = emit(llvm.FCmpOp(a, b, "uno"))
    return emit(llvm.SelectOp(has_nan, emit(llvm.ConstantOp.floating(nan, a.type)), chosen))


def _local_elements(
    op: gpu.SubgroupMmaExtractThreadLocalOp | gpu.SubgroupMmaInsertThreadLocalOp,
    rewriter: ConversionRewriter,
) -> tuple[SSAValue, SSAValue]:
    """A vector of the elements that this lane holds, and the position that `op` names in it."""
    matrix = _Matrix.of(op.matrix.type)
    if matrix.fragment != spread_evenly(*matrix):
        raise Error(
            f"NVVM gives each element of {op.matrix.type} to several lanes, in no set order"
        )
    if len(op.indices) != 1:
        raise Error(f"'{op.name}' op needs one index on NVVM, not {len(op.indices)}")
    parts = [matrix.part(rewriter, op.matrix, index) for index in range(matrix.fragment.length)]
    held = [element for part in parts for element in elements(rewriter, part)]
    return vector_from(rewriter, held), rewriter.lowered(op.indices[0])


@RULES.on(gpu.SubgroupMmaExtractThreadLocalOp)
def lower_extract(
    op: gpu.SubgroupMmaExtractThreadLocalOp, rewriter: ConversionRewriter
) -> Replacement:
    return llvm.ExtractElementOp(*_local_elements(op, rewriter))


@RULES.on(gpu.SubgroupMmaInsertThreadLocalOp)
def lower_insert(
    op: gpu.SubgroupMmaInsertThreadLocalOp, rewriter: ConversionRewriter
) -> Replacement:
    matrix = _Matrix.of(op.matrix.type)
    if op.res.type != op.matrix.type:
        raise Error(f"'{op.name}' op cannot turn {op.matrix.type} into {op.res.type}")
    vector, position = _local_elements(op, rewriter)
    changed = rewriter.emit(llvm.InsertElementOp(vector, rewriter.lowered(op.value), position))
    held = elements(rewriter, changed)
    each = len(held) // matrix.fragment.length

    def part(index: int) -> SSAValue:
        own = held[index * each : (index + 1) * each]
        return own[0] if each == 1 else vector_from(rewriter, own)

    return matrix.build(rewriter, part)
