"""Matrix multiplications by a whole wavefront, in which each lane holds a part of each matrix."""

from collections.abc import Sequence
from typing import ClassVar, cast

from xdsl.dialects.builtin import (
    AnyFloat,
    IntegerAttr,
    IntegerType,
    Signedness,
    UnitAttr,
    bf16,
    f4E2M1FN,
    f8E4M3FN,
    f8E8M0FNU,
    f16,
    f32,
    f64,
    i8,
    i16,
    i32,
    i64,
)
from xdsl.ir import Attribute, SSAValue
from xdsl.irdl import (
    IRDLOperation,
    VarConstraint,
    operand_def,
    opt_prop_def,
    prop_def,
    result_def,
    traits_def,
)
from xdsl.irdl.declarative_assembly_format import (
    AttributeVariable,
    CustomDirective,
    ParsingState,
    PrintingState,
    irdl_custom_directive,
)
from xdsl.parser import Parser
from xdsl.printer import Printer
from xdsl.utils.exceptions import VerifyException

from xgpu.dialects.utils import DialectOp, bit_width, element_count, one_of, scalar_of
from xgpu.ir import Convergent

from .attributes import MFMAPermB, MFMAPermBAttr
from .base import (
    FLOAT6,
    FLOAT8,
    FNUZ_FLOAT8,
    MICROSCALING_FLOATS,
    OCP_FLOAT8,
    integer_def,
    integers,
    units,
    vectors,
    verify_same_element,
)

_WAVE = 64
_SMALL_FLOATS = (*FNUZ_FLOAT8, *MICROSCALING_FLOATS)
_PRODUCT = "custom<_Shape>($m, $n, $k) $sourceA `*` $sourceB `+` $destC"
_TYPES = "`:` type($sourceA) `,` type($sourceB) `,` type($destC)"

Shape = tuple[int, int, int]


@irdl_custom_directive
class _Shape(CustomDirective):
    """The syntax of a product's shape, as in `32x32x8`."""

    m: AttributeVariable
    n: AttributeVariable
    k: AttributeVariable

    def parse(self, parser: Parser, state: ParsingState) -> None:
        for variable in (self.m, self.n, self.k):
            if variable is not self.m:
                parser.parse_shape_delimiter()
            if (size := parser.parse_shape_dimension(allow_dynamic=False)) >= 2**31:
                parser.raise_error("this dimension is too large")
            variable.set(state, IntegerAttr(size, i32))

    def print(self, printer: Printer, state: PrintingState, op: IRDLOperation) -> None:
        assert isinstance(op, MatrixOp)
        state.print_whitespace(printer)
        printer.print_string("x".join(map(str, op.shape)))


class MatrixOp(DialectOp):
    """`destD = sourceA * sourceB + destC`, for an A of `m` by `k` and a B of `k` by `n`."""

    traits = traits_def(Convergent())
    custom_directives = (_Shape,)

    def __init__(
        self, operands: Sequence[SSAValue], shape: Shape, properties: dict[str, Attribute | None]
    ) -> None:
        m, n, k = shape
        properties = properties | integers(m=m, n=n, k=k)
        super().__init__(operands=operands, result_types=[operands[2].type], properties=properties)

    @property
    def shape(self) -> Shape:
        m, n, k = (cast(IntegerAttr, self.properties[name]).value.data for name in "mnk")
        return m, n, k


def _verify_length(role: str, length: int, expected: int) -> None:
    if length != expected:
        raise VerifyException(f"needs {expected} elements of {role} in each lane, but has {length}")


class MFMAOp(MatrixOp, op="amdgpu.mfma"):
    """
    `blocks` multiplications on a CDNA chip. `cbsz` and `abid` broadcast one block of A to
    2 ** `cbsz` blocks, and `blgp` rearranges B.
    """

    SOURCE: ClassVar = one_of(
        *(f32, f64, i32, i64, vectors([2], f32), vectors([4, 8], f16), vectors([2, 4, 8], bf16)),
        *(vectors([4, 8, 16], i8), vectors([8], *FLOAT8), vectors([32], *MICROSCALING_FLOATS)),
    )
    T: ClassVar = VarConstraint("T", one_of(f64, vectors([4, 16, 32], f32, i32), vectors([4], f64)))
    m = integer_def([4, 16, 32])
    n = integer_def([4, 16, 32])
    k = integer_def([1, 2, 4, 8, 16, 32, 64, 128])
    blocks = integer_def([1, 2, 4, 16], default=1)
    sourceA = operand_def(SOURCE)
    sourceB = operand_def(SOURCE)
    destC = operand_def(T)
    cbsz = integer_def(default=0)
    abid = integer_def(default=0)
    blgp = prop_def(MFMAPermBAttr, default_value=MFMAPermBAttr(MFMAPermB.NONE))
    reducePrecision = opt_prop_def(UnitAttr)
    negateA = opt_prop_def(UnitAttr)
    negateB = opt_prop_def(UnitAttr)
    negateC = opt_prop_def(UnitAttr)
    destD = result_def(T)
    assembly_format = f"{_PRODUCT} attr-dict `blgp` `=` $blgp {_TYPES}"

    def __init__(
        self,
        a: SSAValue,
        b: SSAValue,
        c: SSAValue,
        *,
        shape: Shape,
        blocks: int = 1,
        cbsz: int = 0,
        abid: int = 0,
        blgp: MFMAPermB = MFMAPermB.NONE,
        reduce_precision: bool = False,
        negate: tuple[bool, bool, bool] = (False, False, False),
    ) -> None:
        properties = integers(blocks=blocks, cbsz=cbsz, abid=abid) | {"blgp": MFMAPermBAttr(blgp)}
        properties |= units(negateA=negate[0], negateB=negate[1], negateC=negate[2])
        super().__init__([a, b, c], shape, properties | units(reducePrecision=reduce_precision))

    @property
    def negations(self) -> int:
        """The mask of negated matrices: a bit each for A, B and C."""
        flags = (self.negateA, self.negateB, self.negateC)
        return sum(1 << bit for bit, flag in enumerate(flags) if flag is not None)

    def verify_(self) -> None:
        a, b = self.sourceA, self.sourceB
        length = element_count(a.type)
        are_small = scalar_of(a) in _SMALL_FLOATS and scalar_of(b) in _SMALL_FLOATS
        if a.type != b.type and not (are_small and length == element_count(b.type)):
            raise VerifyException(f"cannot multiply {a.type} by {b.type}")
        if a.type in (i32, i64):
            length = bit_width(a.type) // 8
        (m, n, k), blocks = self.shape, self.blocks.value.data
        _verify_length("A", length, m * k * blocks // _WAVE)
        _verify_length("C", element_count(self.destC.type), m * n * blocks // _WAVE)
        cbsz, abid = self.cbsz.value.data, self.abid.value.data
        if scalar_of(self.destC) == f64:
            if cbsz or self.blgp.data is not MFMAPermB.NONE:
                raise VerifyException("cannot permute the lanes of f64 matrices")
        elif self.negations:
            raise VerifyException("can negate only f64 matrices")
        if abid < 0 or abid.bit_length() > cbsz:
            raise VerifyException(f"needs an abid below 2 ** cbsz, but has {abid} and {cbsz}")


class SparseMFMAOp(MatrixOp, op="amdgpu.sparse_mfma"):
    """A holds two of each four elements, and `sparseIdx` says which."""

    T: ClassVar = VarConstraint("T", vectors([4, 16], f32, i32))
    m = integer_def([16, 32])
    n = integer_def([16, 32])
    k = integer_def([16, 32, 64, 128])
    sourceA = operand_def(one_of(vectors([4, 8], f16, bf16), vectors([8, 16], i8, *FLOAT8)))
    sourceB = operand_def(one_of(vectors([8, 16], f16, bf16), vectors([16, 32], i8, *FLOAT8)))
    destC = operand_def(T)
    sparseIdx = operand_def(one_of(vectors([4], i8), vectors([2], i16)))
    cbsz = integer_def(default=0)
    abid = integer_def(default=0)
    destD = result_def(T)
    assembly_format = (
        f"{_PRODUCT} `sparse` `(` $sparseIdx `:` type($sparseIdx) `)` attr-dict {_TYPES}"
    )

    def __init__(
        self,
        a: SSAValue,
        b: SSAValue,
        c: SSAValue,
        positions: SSAValue,
        *,
        shape: Shape,
        cbsz: int = 0,
        abid: int = 0,
    ) -> None:
        super().__init__([a, b, c, positions], shape, integers(cbsz=cbsz, abid=abid))

    def verify_(self) -> None:
        a, b = scalar_of(self.sourceA), scalar_of(self.sourceB)
        if a not in FLOAT8 or b not in FLOAT8:
            verify_same_element(a, b)
        m, n, k = self.shape
        _verify_length("A", element_count(self.sourceA.type), m * k // 2 // _WAVE)
        _verify_length("B", element_count(self.sourceB.type), m * k // _WAVE)
        _verify_length("C", element_count(self.destC.type), m * n // _WAVE)
        sets = bit_width(a) // 4
        if element_count(self.sparseIdx.type) != sets:
            raise VerifyException(f"needs sparse indices of vector<{sets}xi{32 // sets}> for {a}")
        if self.cbsz.value.data == 0 and not 0 <= self.abid.value.data < sets:
            raise VerifyException(f"needs an abid below {sets} for {a}")


class ScaledMFMAOp(MatrixOp, op="amdgpu.scaled_mfma"):
    """Each lane's part of A and of B is first multiplied by one byte of its scales."""

    SOURCE: ClassVar = vectors([32], *MICROSCALING_FLOATS)
    SCALES: ClassVar = one_of(f8E8M0FNU, vectors([4], f8E8M0FNU))
    T: ClassVar = VarConstraint("T", vectors([4, 16], f32))
    m = integer_def([16, 32])
    n = integer_def([16, 32])
    k = integer_def([64, 128])
    sourceA = operand_def(SOURCE)
    sourceB = operand_def(SOURCE)
    destC = operand_def(T)
    scalesA = operand_def(SCALES)
    scalesB = operand_def(SCALES)
    scalesIdxA = integer_def(range(4))
    scalesIdxB = integer_def(range(4))
    destD = result_def(T)
    assembly_format = """
        custom<_Shape>($m, $n, $k) ` ` `(` $scalesA `[` $scalesIdxA `]` `*` $sourceA `)`
        `*` `(` $scalesB `[` $scalesIdxB `]` `*` $sourceB `)` `+` $destC attr-dict
        `:` type($scalesA) `,` type($sourceA) `,` type($scalesB) `,` type($sourceB) `,` type($destC)
    """

    def __init__(
        self,
        a: SSAValue,
        b: SSAValue,
        c: SSAValue,
        scales: tuple[SSAValue, SSAValue],
        *,
        shape: Shape,
        bytes: tuple[int, int] = (0, 0),
    ) -> None:
        properties = integers(scalesIdxA=bytes[0], scalesIdxB=bytes[1])
        super().__init__([a, b, c, *scales], shape, properties)


def _integers_of(width: int) -> list[IntegerType]:
    return [IntegerType(width, signedness) for signedness in Signedness]


class WMMAOp(MatrixOp, op="amdgpu.wmma"):
    """On an RDNA chip or gfx1250. On gfx11, 16-bit results go to every second element."""

    SOURCE: ClassVar = one_of(
        *(vectors([2], f32), vectors([4, 8, 16], f16, bf16, *_integers_of(4))),
        *(vectors([4, 8, 16, 32], *_integers_of(8)), vectors([4, 8, 32, 64], *OCP_FLOAT8)),
    )
    T: ClassVar = VarConstraint(
        "T", one_of(vectors([4, 8], f32, i32), vectors([4, 8, 16], f16, bf16))
    )
    m = integer_def([16])
    n = integer_def([16])
    k = integer_def([4, 16, 32, 64, 128])
    sourceA = operand_def(SOURCE)
    sourceB = operand_def(SOURCE)
    destC = operand_def(T)
    subwordOffset = integer_def([0, 1], default=0)
    unsignedA = opt_prop_def(UnitAttr)
    unsignedB = opt_prop_def(UnitAttr)
    clamp = opt_prop_def(UnitAttr)
    destD = result_def(T)
    assembly_format = f"{_PRODUCT} attr-dict {_TYPES}"

    def __init__(
        self,
        a: SSAValue,
        b: SSAValue,
        c: SSAValue,
        *,
        shape: Shape = (16, 16, 16),
        subword_offset: int = 0,
        unsigned: tuple[bool, bool] = (False, False),
        clamp: bool = False,
    ) -> None:
        flags = units(unsignedA=unsigned[0], unsignedB=unsigned[1], clamp=clamp)
        super().__init__([a, b, c], shape, flags | integers(subwordOffset=subword_offset))

    def verify_(self) -> None:
        a, b, c = map(scalar_of, self.operands)
        _verify_length("B", element_count(self.sourceB.type), element_count(self.sourceA.type))
        if isinstance(a, AnyFloat) != isinstance(c, AnyFloat):
            raise VerifyException(f"cannot accumulate products of {a} in {c}")
        if a not in FLOAT8 or b not in FLOAT8:
            verify_same_element(a, b)
        for flag in ("unsignedA", "unsignedB", "clamp"):
            if flag in self.properties and isinstance(a, AnyFloat):
                raise VerifyException(f"can have '{flag}' only for integers")


class ScaledWMMAOp(MatrixOp, op="amdgpu.scaled_wmma"):
    """A and B are first scaled in blocks: of 32 with four scales in a lane, of 16 with eight."""

    SOURCE: ClassVar = one_of(vectors([64], *OCP_FLOAT8, *FLOAT6), vectors([64, 128], f4E2M1FN))
    SCALES: ClassVar = vectors([4, 8], f8E8M0FNU, f8E4M3FN)
    T: ClassVar = VarConstraint("T", vectors([8, 16], f32))
    m = integer_def([16, 32])
    n = integer_def([16])
    k = integer_def([128])
    sourceA = operand_def(SOURCE)
    sourceB = operand_def(SOURCE)
    destC = operand_def(T)
    scaleA = operand_def(SCALES)
    a_first_scale_lane = integer_def([0, 16])
    scaleB = operand_def(SCALES)
    b_first_scale_lane = integer_def([0, 16])
    destD = result_def(T)
    assembly_format = """
        custom<_Shape>($m, $n, $k) ` ` `(` $scaleA `*` $sourceA `)`
        `*` `(` $scaleB `*` $sourceB `)` `+` $destC attr-dict
        `:` type($scaleA) `,` type($sourceA) `,` type($scaleB) `,` type($sourceB) `,` type($destC)
    """

    def __init__(
        self,
        a: SSAValue,
        b: SSAValue,
        c: SSAValue,
        scales: tuple[SSAValue, SSAValue],
        *,
        shape: Shape = (16, 16, 128),
        first_lanes: tuple[int, int] = (0, 0),
    ) -> None:
        properties = integers(a_first_scale_lane=first_lanes[0], b_first_scale_lane=first_lanes[1])
        super().__init__([a, b, c, *scales], shape, properties)

    def verify_(self) -> None:
        m, n, k = self.shape
        for role, matrix, size in zip("ABC", self.operands, (m * k, k * n, m * n), strict=False):
            _verify_length(role, element_count(matrix.type), size // 32)
        a, b, _, scale_a, scale_b = map(scalar_of, self.operands)
        if m == 32 and (b != f4E2M1FN or self.a_first_scale_lane.value.data):
            raise VerifyException("needs f4E2M1FN matrices and A's scales from lane 0 for 32 rows")
        # Only fp4 can take E4M3 scales, and two fp4 matrices must take the same kind.
        is_misfit = any(s == f8E4M3FN and e != f4E2M1FN for e, s in ((a, scale_a), (b, scale_b)))
        if is_misfit or (a == b == f4E2M1FN and scale_a != scale_b):
            raise VerifyException(f"cannot scale {a} by {scale_a} and {b} by {scale_b}")
