"""Rules for a warp's matrix ops, and for `rcp`. Each row of a vector is a register or two."""

from collections.abc import Sequence
from itertools import count, islice
from typing import cast

from xdsl.dialects.builtin import IntegerType, VectorType, f16, f32, f64, i32, i64
from xdsl.ir import Attribute, SSAValue

from xgpu.dialects import llvm, nvgpu, nvvm
from xgpu.dialects.nvvm.base import dotted
from xgpu.dialects.utils import bit_width, scalar_of
from xgpu.support.errors import Error
from xgpu.transforms.conversion import (
    ConversionRewriter,
    Replacement,
    bitcast,
    fields_of,
    integer_constant,
    struct_from,
)
from xgpu.transforms.to_llvm.unrolling import per_element, per_row

from .rules import RULES, Settings, address_of, checked, require_whole_bytes

_MULTIPLICANDS = {"f32": "tf32", "i8": "s8", "si8": "s8", "ui8": "u8", "i4": "s4"}
_MULTIPLICANDS |= {"si4": "s4", "ui4": "u4"}


def _array_type(rewriter: ConversionRewriter, value: SSAValue) -> tuple[int, VectorType[Attribute]]:
    """The number of rows that a vector is lowered to, and their type."""
    array = cast(llvm.ArrayType, rewriter.types.convert(value.type))
    return array.size, cast(VectorType[Attribute], array.element_type)


@RULES.on(nvgpu.LdMatrixOp)
def lower_ldmatrix(
    op: nvgpu.LdMatrixOp, rewriter: ConversionRewriter, settings: Settings
) -> Replacement:
    require_whole_bytes(op, bit_width(scalar_of(op.res)), settings)
    emit, (tiles, row_type) = rewriter.emit, _array_type(rewriter, op.res)
    load = nvvm.LdMatrixOp(
        address_of(rewriter, op.srcMemref, op.indices),
        tiles,
        nvvm.MMALayout.COL if op.transpose else nvvm.MMALayout.ROW,
        nvvm.LdStMatrixShapeAttr(8, 8),
        nvvm.LdStMatrixEltType.B16,
    )
    words = emit(checked(load, op))
    rows = (
        bitcast(rewriter, emit(llvm.ExtractValueOp(words, tile)) if tiles > 1 else words, row_type)
        for tile in range(tiles)
    )
    return struct_from(rewriter, rewriter.types.convert(op.res.type), rows)


def _registers(
    rewriter: ConversionRewriter, matrix: SSAValue, *, is_accumulator: bool = False
) -> list[SSAValue]:
    emit, (rows, row_type) = rewriter.emit, _array_type(rewriter, matrix)
    registers: list[SSAValue] = []
    for position in range(rows):
        row = emit(llvm.ExtractValueOp(rewriter.lowered(matrix), position))
        if row_type.element_type == f16:
            registers.append(row)
        elif is_accumulator or row_type.element_type == f64:
            registers += (
                emit(llvm.ExtractElementOp(row, integer_constant(rewriter, index, i64)))
                for index in range(row_type.element_count())
            )
        else:
            registers.append(bitcast(rewriter, row, i32))
    return registers


def _from_registers(rewriter: ConversionRewriter, struct: SSAValue, like: SSAValue) -> SSAValue:
    emit, (length, row_type) = rewriter.emit, _array_type(rewriter, like)
    if row_type.element_type == f16:
        rows = fields_of(rewriter, struct)
    else:
        rows: list[SSAValue] = []
        for first in range(0, 2 * length, 2):
            row = emit(llvm.PoisonOp(row_type))
            pair = [emit(llvm.ExtractValueOp(struct, first + index)) for index in range(2)]
            for index, element in enumerate(pair):
                row = emit(llvm.InsertElementOp(row, element, integer_constant(rewriter, index)))
            rows.append(row)
    return struct_from(rewriter, rewriter.types.convert(like.type), rows)


@RULES.on(nvgpu.MmaOp)
def lower_mma(op: nvgpu.MmaOp, rewriter: ConversionRewriter, settings: Settings) -> Replacement:
    left, right, added = op.operands[:3]
    if (element := scalar_of(left)) == f32 and op.tf32Enabled is None:
        hint = "add 'tf32Enabled' to accept 10 bits of precision"
        raise Error(f"cannot lower '{op.name}': tensor cores round f32 to tf32", hint=hint)
    if op.res.type != added.type:
        raise Error(f"cannot lower '{op.name}': it adds {added.type}, but gives {op.res.type}")
    type = nvvm.MMATypes(_MULTIPLICANDS.get(str(element), str(element)))
    overflow = nvvm.MMAIntOverflow.SATFINITE if isinstance(element, IntegerType) else None
    a, b = _registers(rewriter, left), _registers(rewriter, right)
    c = _registers(rewriter, added, is_accumulator=True)
    described = llvm.StructType([each.type for each in c]), nvvm.Shape(*op.shape), (type, type)
    if not isinstance(op, nvgpu.MmaSparseSyncOp):
        product = checked(nvvm.MmaOp(a, b, c, *described, overflow=overflow), op)
        return _from_registers(rewriter, rewriter.emit(product), op.res)
    metadata = bitcast(rewriter, rewriter.lowered(op.sparseMetadata), i32)
    selector = llvm.ConstantOp(op.sparsitySelector, i32)
    sparse = nvvm.MmaSpOp(a, b, c, metadata, selector.results[0], *described, overflow=overflow)
    checked(sparse, op)
    if settings.follows_mlir:
        result = rewriter.emit(_sparse_assembly(sparse, op.sparsitySelector.value.data))
        sparse.erase()
    else:
        rewriter.insert(selector)
        result = rewriter.emit(sparse)
    return _from_registers(rewriter, result, op.res)


def _sparse_assembly(op: nvvm.MmaSpOp, selector: int) -> llvm.InlineAsmOp:
    a, b, c = op.matrices
    numbers = count()
    groups = [",".join(f"${n}" for n in islice(numbers, len(each))) for each in (c, a, b, c)]
    left, right, added, result = op.element_types
    saturation = op.int_overflow_behavior and "satfinite"
    name = dotted("mma.sp.sync.aligned", op.shape.data, "row.col", saturation)
    name = dotted(name, result, left, right, added)
    ptx = f"{name} {{{'},{'.join(groups)}}},${next(numbers)},{selector:#x};"
    inputs = [*a, *b, *c, op.sparseMetadata]
    constraints = ",".join(["=r"] * len(c) + ["r"] * len(inputs))
    return llvm.InlineAsmOp(
        ptx, constraints, inputs, op.res.type, has_side_effects=True, dialect=llvm.AsmDialect.ATT
    )


@RULES.on(nvgpu.RcpOp)
def lower_rcp(op: nvgpu.RcpOp, rewriter: ConversionRewriter, _: Settings) -> Replacement:
    def reciprocal(operands: Sequence[SSAValue]) -> Sequence[SSAValue]:
        return rewriter.insert(nvvm.RcpApproxFtzF32Op(*operands)).results

    return per_row(rewriter, op, lambda row, type: per_element(rewriter, row, [type], reciprocal))
