"""
Rules for a warpgroup's matrix ops. A matrix in shared memory is cut along its innermost dimension
into strips of 128 bytes, which lie one after another, as the copies of swizzled boxes leave them.
"""

from typing import cast

from xdsl.dialects.builtin import IndexType, i64
from xdsl.ir import Attribute, SSAValue

from xgpu.analysis.bounds import Size
from xgpu.dialects import llvm, nvgpu, nvvm
from xgpu.dialects.core import arith, memref
from xgpu.dialects.nvgpu import WARP_SIZE, WARPGROUP_ROWS
from xgpu.dialects.utils import bit_width
from xgpu.support.errors import Error
from xgpu.transforms.conversion import (
    ConversionRewriter,
    Replacement,
    integer_constant,
)
from xgpu.transforms.to_llvm.common import splat

from .rules import RULES, Settings, checked
from .tensor_copies import tile_address, wide_constant

_STRIP_BYTES = 128
_STEP_BYTES = 32
"""The length of k in one instruction."""
_UNIT_BYTES = 16
"""A descriptor counts addresses and strides in this unit."""
_WARPGROUP_SIZE = 4 * WARP_SIZE

_TYPES = {"f8E4M3FN": "e4m3", "f8E5M2": "e5m2", "i1": "b1", "i8": "s8", "si8": "s8", "ui8": "u8"}
_TYPES |= {"i32": "s32", "si32": "s32"}


def _ptx_type(element: Attribute) -> nvvm.WGMMATypes:
    return nvvm.WGMMATypes(_TYPES.get(str(element), str(element)))


@RULES.on(nvgpu.WarpgroupGenerateDescriptorOp)
def lower_descriptor(
    op: nvgpu.WarpgroupGenerateDescriptorOp, rewriter: ConversionRewriter, settings: Settings
) -> Replacement:
    def constant(value: int) -> SSAValue:
        return integer_constant(rewriter, value, i64)

    emit, rows = rewriter.emit, nvgpu.map_type(op.tensorMap).tensor.get_shape()[0]
    eight_rows = constant(8 * _STRIP_BYTES // _UNIT_BYTES)
    strip = constant(rows * _STRIP_BYTES // _UNIT_BYTES)
    address = emit(llvm.PtrToIntOp(tile_address(rewriter, op.tensor, op.tensorMap, settings), i64))
    # The descriptor holds bits 4 to 17 of the address.
    start = emit(llvm.LShrOp(emit(llvm.ShlOp(address, constant(46))), constant(50)))
    swizzle_128, base_offset = 1, 0
    descriptor = constant(0)
    for field, bit in (
        (swizzle_128, 62),
        (base_offset, 49),
        (eight_rows, 32),
        (strip, 16),
        (start, 0),
    ):
        value = constant(field) if isinstance(field, int) else field
        descriptor = emit(llvm.OrOp(descriptor, emit(llvm.ShlOp(value, constant(bit)))))
    return descriptor


@RULES.on(nvgpu.WarpgroupMmaInitAccumulatorOp)
def lower_init(
    op: nvgpu.WarpgroupMmaInitAccumulatorOp, rewriter: ConversionRewriter, _: Settings
) -> Replacement:
    emit, type = rewriter.emit, cast(llvm.StructType, rewriter.types.convert(op.matrixC.type))
    registers = cast(llvm.StructType, type.fields[0]).fields
    zero = splat(rewriter, registers[0], 0)
    whole = emit(llvm.PoisonOp(type))
    bands: list[SSAValue] = []
    for position in range(len(type.fields)):
        band = emit(llvm.ExtractValueOp(whole, position))
        for index in range(len(registers)):
            band = emit(llvm.InsertValueOp(band, zero, index))
        bands.append(band)
    for position, band in enumerate(bands):
        whole = emit(llvm.InsertValueOp(whole, band, position))
    return whole


def _byte_offset(rows: int, row: int, column_bytes: int) -> int:
    """The distance to an element from the start of a matrix that has `rows` in memory."""
    strip, within = divmod(column_bytes, _STRIP_BYTES)
    return (strip * rows + row) * _STRIP_BYTES + within


@RULES.on(nvgpu.WarpgroupMmaOp)
def lower_mma(op: nvgpu.WarpgroupMmaOp, rewriter: ConversionRewriter, _: Settings) -> Replacement:
    emit, layouts = rewriter.emit, nvvm.MMALayout
    a, b = nvgpu.described_type(op.descriptorA), nvgpu.described_type(op.descriptorB)
    (m, k), (_k, n), bits = a.get_shape(), b.get_shape(), bit_width(a.element_type)
    if k <= 0 or k % (depth := 8 * _STEP_BYTES // bits):
        step = f"{_STEP_BYTES} bytes"
        raise Error(f"cannot lower '{op.name}': the rows of {a} are no multiple of {step}")

    def part(descriptor: SSAValue, size: int, first: int, along_k: int, flipped: bool) -> SSAValue:
        """The descriptor of the part that starts at `first` of the `size` that is m or n."""
        rows, row, column = (k, along_k, first) if flipped else (size, first, along_k)
        start = rewriter.lowered(descriptor)
        if not (units := _byte_offset(rows, row, column * bits // 8) // _UNIT_BYTES):
            return start
        return emit(llvm.AddOp(start, wide_constant(rewriter, units)))

    flips_a, flips_b = op.transposeA is not None, op.transposeB is not None
    rewriter.insert(nvvm.WgmmaFenceAlignedOp())
    added = rewriter.lowered(op.matrixC)
    result = emit(llvm.PoisonOp(added.type))
    bands: list[SSAValue] = []
    for position, first in enumerate(range(0, m, WARPGROUP_ROWS)):
        band = emit(llvm.ExtractValueOp(added, position))
        for along_k in range(0, k, depth):
            left = nvvm.WgmmaMatrix(
                part(op.descriptorA, m, first, along_k, flips_a),
                _ptx_type(a.element_type),
                layouts.COL if flips_a else layouts.ROW,
            )
            right = nvvm.WgmmaMatrix(
                part(op.descriptorB, n, 0, along_k, flips_b),
                _ptx_type(b.element_type),
                layouts.ROW if flips_b else layouts.COL,
            )
            shape = nvvm.Shape(WARPGROUP_ROWS, n, depth)
            total = _ptx_type(nvgpu.accumulated_type(op.matrixC).element_type)
            wraps = nvvm.MMAIntOverflow.WRAPPED
            product = nvvm.WgmmaMmaAsyncOp(band, left, right, shape, total, satfinite=wraps)
            band = emit(checked(product, op))
        bands.append(band)
    for position, band in enumerate(bands):
        result = emit(llvm.InsertValueOp(result, band, position))
    rewriter.insert(nvvm.WgmmaGroupSyncAlignedOp())
    pending = 1 if op.waitGroup is None else op.waitGroup.value.data
    rewriter.insert(nvvm.WgmmaWaitGroupSyncOp(pending))
    return result


def _thread_in_warpgroup(
    op: nvgpu.WarpgroupMmaStoreOp, rewriter: ConversionRewriter, settings: Settings
) -> SSAValue:
    def may_exceed(size: Size, count: int) -> bool:
        return size.most.value > count and (size.most.is_stated or not settings.follows_mlir)

    emit, bounds = rewriter.emit, settings.bounds.at(op)
    thread = emit(nvvm.ThreadIdXOp())
    if any(may_exceed(size, 1) for size in bounds.block[1:]):
        plane = emit(llvm.MulOp(emit(nvvm.ThreadIdZOp()), emit(nvvm.BlockDimYOp())))
        row = emit(llvm.AddOp(plane, emit(nvvm.ThreadIdYOp())))
        thread = emit(llvm.AddOp(emit(llvm.MulOp(row, emit(nvvm.BlockDimXOp()))), thread))
    if may_exceed(bounds.threads, _WARPGROUP_SIZE):
        thread = emit(llvm.URemOp(thread, integer_constant(rewriter, _WARPGROUP_SIZE)))
    return thread


@RULES.on(nvgpu.WarpgroupMmaStoreOp)
def lower_store(
    op: nvgpu.WarpgroupMmaStoreOp, rewriter: ConversionRewriter, settings: Settings
) -> Replacement:
    """A warp has 16 rows of each 64. Of each 8x8 tile in them, a lane has two neighbours."""

    def constant(value: int) -> SSAValue:
        return integer_constant(rewriter, value)

    def in_tile(start: SSAValue, tile: int) -> SSAValue:
        return emit(llvm.AddOp(start, emit(llvm.MulOp(constant(tile), eight))))

    def as_index(value: SSAValue) -> SSAValue:
        return emit(arith.IndexCastOp(value, IndexType()))

    emit, (rows, columns) = rewriter.emit, nvgpu.accumulated_type(op.matrixD).get_shape()
    for position, first in enumerate(range(0, rows, WARPGROUP_ROWS)):
        band = emit(llvm.ExtractValueOp(rewriter.lowered(op.matrixD), position))
        one, two, four, eight, sixteen, warp_size = map(constant, (1, 2, 4, 8, 16, WARP_SIZE))
        thread = _thread_in_warpgroup(op, rewriter, settings)
        lane, warp = emit(llvm.URemOp(thread, warp_size)), emit(llvm.UDivOp(thread, warp_size))
        quad, in_quad = emit(llvm.UDivOp(lane, four)), emit(llvm.URemOp(lane, four))
        left = emit(llvm.MulOp(in_quad, two))
        top = emit(llvm.AddOp(quad, emit(llvm.MulOp(warp, sixteen))))
        top = emit(llvm.AddOp(top, constant(first))) if first else top
        for half in range(2):
            row = in_tile(top, half)
            for tile in range(columns // 8):
                column = in_tile(left, tile)
                y, x = as_index(row), as_index(column)
                places = (x, as_index(emit(llvm.AddOp(column, one))))
                pair = [emit(llvm.ExtractValueOp(band, 4 * tile + 2 * half + i)) for i in range(2)]
                for value, place in zip(pair, places, strict=True):
                    rewriter.insert(memref.StoreOp.get(value, op.dstMemref, [y, place]))
    return ()
