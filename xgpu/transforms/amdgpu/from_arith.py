"""Conversions of small floats, as the packed instructions of AMD's chips."""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import product
from math import gcd, inf, prod
from typing import ClassVar

from xdsl.dialects.builtin import (
    VectorType,
    bf16,
    f4E2M1FN,
    f8E4M3FN,
    f8E4M3FNUZ,
    f8E5M2,
    f8E5M2FNUZ,
    f16,
    f32,
    i32,
)
from xdsl.ir import Attribute, Operation, SSAValue

from xgpu.dialects import amdgpu, llvm, rocdl
from xgpu.dialects.core import arith, vector
from xgpu.dialects.core.elementwise import element_of
from xgpu.dialects.core.vector import shape_of
from xgpu.dialects.utils import as_vector, scalar_of
from xgpu.targets import Chipset
from xgpu.transforms.canonicalize import canonicalize
from xgpu.transforms.conversion import (
    ConversionPass,
    ConversionRewriter,
    Replacement,
    RuleSet,
    convert,
)
from xgpu.transforms.utils.editing import constant_of

_GFX942, _GFX950 = Chipset(9, 4, 2), Chipset(9, 5, 0)
# With the largest finite number of each.
_FNUZ: dict[Attribute, float] = {f8E4M3FNUZ: 240, f8E5M2FNUZ: 57344}
_OCP: dict[Attribute, float] = {f8E4M3FN: 448, f8E5M2: 57344}
_WIDE = (f32, f16, bf16)

FLOAT8_RULES = RuleSet[[dict[Attribute, float], bool]]()
"""They take the chip's kinds of 8-bit float, and whether to saturate."""
HALF_RULES = RuleSet[[]]()
SCALING_RULES = RuleSet[[]]()


@dataclass(frozen=True)
class ConvertArithToAMDGPUPass(ConversionPass):
    """
    Turns `arith.extf` and `truncf` on the chip's 8-bit floats, and the scaling casts on gfx950,
    into packed conversions. These go by way of f32, so an f64 is rounded twice.
    """

    name: ClassVar[str] = "convert-arith-to-amdgpu"

    chipset: str = "gfx000"
    """The chip, such as gfx942."""
    saturate_fp8_truncf: bool = False
    """Give the largest 8-bit float for a finite number that is too large."""
    allow_packed_f16_round_to_zero: bool = False
    """Truncate f32 to f16 in pairs, towards zero, unless the op names another rounding mode."""

    def run(self, root: Operation) -> None:
        chipset = Chipset.parse(self.chipset)
        has_ocp = chipset.major >= 12 or (chipset.major == 9 and chipset >= _GFX950)
        kinds = _FNUZ if chipset == _GFX942 else _OCP if has_ocp else {}
        rules = [
            FLOAT8_RULES.bind(kinds, self.saturate_fp8_truncf),
            *([HALF_RULES] if self.allow_packed_f16_round_to_zero else []),
            *([SCALING_RULES] if chipset == _GFX950 else []),
        ]
        convert(root, [*self.patterns, *(each.where(_has_fixed_shape) for each in rules)])
        canonicalize(root, rewrites=False, simplify_regions=False)


def _has_fixed_shape(op: Operation) -> bool:
    type = op.result_types[0]
    return element_of(type) is type or (
        (shaped := as_vector(type)) is not None and not shaped.get_num_scalable_dims()
    )


class _Builder:
    """Takes vectors apart and puts them together, without the ops that would change nothing."""

    def __init__(self, rewriter: ConversionRewriter) -> None:
        self.emit = rewriter.emit

    def zeros(self, element: Attribute, *shape: int) -> SSAValue:
        return self.emit(constant_of(VectorType(element, shape), 0))

    def element(self, source: SSAValue, *position: int) -> SSAValue:
        return self.emit(vector.ExtractOp(source, position))

    def slice(self, row: SSAValue, start: int, most: int) -> SSAValue:
        size = min(most, _length(row) - start)
        if size == _length(row):
            return row
        return self.emit(vector.ExtractStridedSliceOp(row, [start], [size]))

    def place(self, part: SSAValue, whole: SSAValue, *offsets: int) -> SSAValue:
        if part.type == whole.type:
            return part
        kind = vector.InsertOp if as_vector(part.type) is None else vector.InsertStridedSliceOp
        return self.emit(kind(part, whole, offsets))

    def reshape(self, value: SSAValue, *shape: int) -> SSAValue:
        type = VectorType(scalar_of(value), shape)
        return value if value.type == type else self.emit(vector.ShapeCastOp(value, type))

    def convert(self, value: SSAValue, element: Attribute) -> SSAValue:
        if (old := scalar_of(value)) == element:
            return value
        is_wider = llvm.bit_width(element) > llvm.bit_width(old)
        type = element if as_vector(value.type) is None else VectorType(element, shape_of(value))
        return self.emit((arith.ExtFOp if is_wider else arith.TruncFOp)(value, type))

    def each_shape(
        self,
        op: Operation,
        source: SSAValue,
        on_scalar: Callable[[SSAValue], SSAValue],
        on_row: Callable[[SSAValue, SSAValue], SSAValue],
    ) -> SSAValue:
        """The result of `op`. `on_row` takes the flattened source, and a row of zeros to fill."""
        if as_vector(source.type) is None:
            return on_scalar(source)
        element, shape = scalar_of(op.results[0]), shape_of(source)
        if not shape:
            blank = self.zeros(element)
            return self.place(on_scalar(self.element(source)), blank)
        blank = self.zeros(element, prod(shape))
        return self.reshape(on_row(self.reshape(source, prod(shape)), blank), *shape)


def _length(row: SSAValue) -> int:
    return shape_of(row)[0]


@FLOAT8_RULES.on(arith.ExtFOp)
def extend_float8(
    op: arith.ExtFOp, rewriter: ConversionRewriter, kinds: dict[Attribute, float], _: bool
) -> Replacement:
    if scalar_of(op.input) not in kinds:
        return None
    build, wide = _Builder(rewriter), scalar_of(op.result)

    def extend(packed: SSAValue, type: Attribute = f32, index: int = 0) -> SSAValue:
        return build.convert(build.emit(amdgpu.ExtPackedFp8Op(packed, type, index=index)), wide)

    def extend_row(row: SSAValue, result: SSAValue) -> SSAValue:
        for start in range(0, _length(row), 4):
            packed = build.slice(row, start, 4)
            for first in range(0, _length(packed), 2):
                is_pair = first + 1 < _length(packed)
                pick = (VectorType(f32, [2]), first // 2) if is_pair else (f32, first)
                result = build.place(extend(packed, *pick), result, start + first)
        return result

    return build.each_shape(op, op.input, extend, extend_row)


@FLOAT8_RULES.on(arith.TruncFOp)
def truncate_to_float8(
    op: arith.TruncFOp, rewriter: ConversionRewriter, kinds: dict[Attribute, float], saturate: bool
) -> Replacement:
    narrow, source = scalar_of(op.result), op.input
    if narrow not in kinds or "roundingmode" in op.properties:
        return None
    build, register = _Builder(rewriter), VectorType(narrow, [4])

    def truncate(value: SSAValue) -> SSAValue:
        packing = amdgpu.PackedTrunc2xFp8Op(build.convert(value, f32), None, None, register)
        return build.element(build.emit(packing), 0)

    def truncate_row(row: SSAValue, result: SSAValue) -> SSAValue:
        def single(index: int) -> SSAValue:
            return build.convert(build.element(row, index), f32)

        for start in range(0, _length(row), 4):
            count, packed = min(4, _length(row) - start), None
            for first in range(0, count, 2):
                a, b = single(start + first), None
                if first + 1 < count:
                    b = single(start + first + 1)
                packing = amdgpu.PackedTrunc2xFp8Op(a, b, packed, register, word=first // 2)
                packed = build.emit(packing)
            assert packed is not None
            result = build.place(build.slice(packed, 0, count), result, start)
        return result

    if saturate:
        source = _saturated(rewriter, source, kinds[narrow])
    return build.each_shape(op, source, truncate, truncate_row)


def _saturated(rewriter: ConversionRewriter, value: SSAValue, largest: float) -> SSAValue:
    """Infinities and NaNs stay as they are."""
    emit = rewriter.emit
    low, high, above, below = (
        emit(constant_of(value.type, number)) for number in (-largest, largest, inf, -inf)
    )
    tests = [(above, "oeq"), (below, "oeq"), (value, "uno")]
    is_above, is_below, is_nan = (emit(arith.CmpfOp(value, *test)) for test in tests)
    is_special = emit(arith.OrIOp(emit(arith.OrIOp(is_above, is_below)), is_nan))
    clamped = emit(arith.MinimumfOp(emit(arith.MaximumfOp(value, low)), high))
    return emit(arith.SelectOp(is_special, value, clamped))


@HALF_RULES.on(arith.TruncFOp)
def truncate_to_half(op: arith.TruncFOp, rewriter: ConversionRewriter) -> Replacement:
    towards_zero = arith.RoundingMode.TOWARD_ZERO.attr(i32)
    is_allowed = op.properties.get("roundingmode", towards_zero) == towards_zero
    if (scalar_of(op.input), scalar_of(op.result)) != (f32, f16) or not is_allowed:
        return None
    build = _Builder(rewriter)

    def pack(a: SSAValue, b: SSAValue | None = None) -> SSAValue:
        return build.emit(rocdl.CvtPkRtzOp(a, b or build.emit(llvm.PoisonOp(f32))))

    def truncate_row(row: SSAValue, result: SSAValue) -> SSAValue:
        for start in range(0, _length(row), 2):
            pair = [build.element(row, i) for i in range(start, min(start + 2, _length(row)))]
            result = build.place(build.slice(pack(*pair), 0, len(pair)), result, start)
        return result

    return build.each_shape(op, op.input, lambda x: build.element(pack(x), 0), truncate_row)


_ScaleRow = Callable[[SSAValue, SSAValue], SSAValue]
"""Converts a row whose elements have one scale."""


@SCALING_RULES.on(arith.ScalingExtFOp)
def extend_scaled(op: arith.ScalingExtFOp, rewriter: ConversionRewriter) -> Replacement:
    narrow, wide = scalar_of(op.input), scalar_of(op.results[0])
    if narrow not in (*_OCP, f4E2M1FN) or wide not in _WIDE:
        return None
    build, in_a_register = _Builder(rewriter), 32 // llvm.bit_width(narrow)

    def extend(packed: SSAValue, scale: SSAValue, pair: int = 0) -> SSAValue:
        type = VectorType(wide, [2])
        return build.emit(amdgpu.ScaledExtPackedOp(packed, scale, type, index=pair))

    def extend_row(row: SSAValue, scale: SSAValue) -> SSAValue:
        result = build.zeros(wide, _length(row))
        for start in range(0, _length(row), in_a_register):
            packed = build.slice(row, start, in_a_register)
            for first in range(0, _length(packed), 2):
                pair = build.slice(extend(packed, scale, first // 2), 0, _length(packed) - first)
                result = build.place(pair, result, start + first)
        return result

    return _in_blocks(op, build, extend, extend_row)


@SCALING_RULES.on(arith.ScalingTruncFOp)
def truncate_scaled(op: arith.ScalingTruncFOp, rewriter: ConversionRewriter) -> Replacement:
    wide, narrow = scalar_of(op.input), scalar_of(op.results[0])
    if narrow not in (*_OCP, f4E2M1FN) or wide not in _WIDE or op.roundingmode is not None:
        return None
    build, in_a_register = _Builder(rewriter), 32 // llvm.bit_width(narrow)

    def truncate(
        source: SSAValue, scale: SSAValue, packed: SSAValue | None = None, pair: int = 0
    ) -> SSAValue:
        type = VectorType(narrow, [in_a_register])
        return build.emit(amdgpu.PackedScaledTruncOp(source, scale, packed, type, index=pair))

    def truncate_row(row: SSAValue, scale: SSAValue) -> SSAValue:
        result = build.zeros(narrow, _length(row))
        for start in range(0, _length(row), in_a_register):
            count = min(in_a_register, _length(row) - start)
            if count <= 2:
                packed = truncate(build.slice(row, start, 2), scale)
            else:
                packed = build.zeros(narrow, in_a_register)
                for first in range(0, count, 2):
                    packed = truncate(build.slice(row, start + first, 2), scale, packed, first // 2)
            result = build.place(build.slice(packed, 0, count), result, start)
        return result

    return _in_blocks(op, build, truncate, truncate_row)


def _in_blocks(op: Operation, build: _Builder, on_one: _ScaleRow, on_row: _ScaleRow) -> SSAValue:
    """Convert each block of elements that share a scale. `on_one` may give further elements."""
    source, scales = op.operands[0], build.convert(op.operands[1], f32)

    def on_scalar(value: SSAValue) -> SSAValue:
        scale = scales if as_vector(scales.type) is None else build.element(scales)
        single = build.emit(vector.BroadcastOp(value, VectorType(value.type, [1])))
        return build.element(on_one(single, scale), 0)

    if as_vector(source.type) is None or not (shape := shape_of(source)):
        return build.each_shape(op, source, on_scalar, on_row)
    block, result = _block_shape(op.operands[1]), build.zeros(scalar_of(op.results[0]), *shape)
    for offsets in product(*(range(0, n, step) for n, step in zip(shape, block, strict=True))):
        part = build.emit(vector.ExtractStridedSliceOp(source, offsets, block))
        row = on_row(build.reshape(part, prod(block)), build.element(scales, *offsets))
        result = build.place(build.reshape(row, *block), result, *offsets)
    return result


def _block_shape(scales: SSAValue) -> list[int]:
    """The shape of the aligned blocks in which a broadcast has made all scales the same."""
    shape, op = shape_of(scales), scales.owner
    if isinstance(op, vector.BroadcastOp):
        given = () if as_vector(op.source.type) is None else shape_of(op.source)
        padded = (1,) * (len(shape) - len(given)) + given
        return [size if old == 1 else 1 for size, old in zip(shape, padded, strict=True)]
    block, run = list[int](), 1
    if isinstance(op, vector.ShapeCastOp) and isinstance(op.source.owner, vector.BroadcastOp):
        # Only runs of neighbours in row-major order outlast a change of shape.
        for size, same in zip(
            shape_of(op.source)[::-1], _block_shape(op.source)[::-1], strict=True
        ):
            if size != same:
                break
            run *= size
    for size in reversed(shape):
        block.insert(0, gcd(size, run))
        run = run // size if block[0] == size else 1
    return block
