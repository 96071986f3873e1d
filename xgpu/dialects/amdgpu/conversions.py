"""Conversions to and from the floats of 8, 6 and 4 bits, which are packed into registers."""

from xdsl.dialects.builtin import bf16, f4E2M1FN, f8E8M0FNU, f16, f32, i32
from xdsl.ir import Attribute, SSAValue
from xdsl.irdl import (
    operand_def,
    opt_operand_def,
    result_def,
    traits_def,
)
from xdsl.traits import Pure
from xdsl.utils.exceptions import VerifyException

from xgpu.dialects.utils import SEGMENTED, DialectOp, element_count, one_of, scalar_of
from xgpu.ir import Convergent

from .base import FLOAT6, FLOAT8, OCP_FLOAT8, integer_def, integers, vectors

_WIDE = (f32, f16, bf16)
_FOUR_BYTES = vectors([4], *FLOAT8)
_ONE_REGISTER = one_of(vectors([4], *OCP_FLOAT8), vectors([8], f4E2M1FN))
_INTO = "`into` ($existing^):(`undef`)?"
_RESULT_TYPE = "`to` type($res) (`into` type($existing)^)?"


class ExtPackedFp8Op(DialectOp, op="amdgpu.ext_packed_fp8"):
    """Extends element `index` of `source` or, to give a vector, its pair `index`."""

    source = operand_def(one_of(*FLOAT8, vectors(range(1, 5), *FLOAT8)))
    index = integer_def(range(4))
    res = result_def(one_of(f32, vectors([2], f32)))
    traits = traits_def(Pure())
    assembly_format = "attr-dict $source `[` $index `]` `:` type($source) `to` type($res)"

    def __init__(self, source: SSAValue, type: Attribute = f32, *, index: int = 0) -> None:
        super().__init__(operands=[source], result_types=[type], properties=integers(index=index))


class ScaledExtPackedOp(DialectOp, op="amdgpu.scaled_ext_packed"):
    """Extends pair `index` of `source`, and multiplies it by the exponent of `scale`."""

    source = operand_def(one_of(vectors(range(1, 5), *OCP_FLOAT8), vectors(range(1, 9), f4E2M1FN)))
    scale = operand_def(f32)
    index = integer_def(range(8))
    res = result_def(vectors([2], *_WIDE))
    traits = traits_def(Pure())
    assembly_format = (
        "attr-dict $source `[` $index `]` `,` $scale `:` type($source) `to` type($res)"
    )

    def __init__(self, source: SSAValue, scale: SSAValue, type: Attribute, *, index: int = 0):
        properties = integers(index=index)
        super().__init__(operands=[source, scale], result_types=[type], properties=properties)


class ScaledExtPackedMatrixOp(DialectOp, op="amdgpu.scaled_ext_packed_matrix"):
    """Extends `source`, with scales that the 16 lanes from `firstScaleLane` hold."""

    source = operand_def(one_of(vectors([8], *OCP_FLOAT8, f4E2M1FN), vectors([16], *FLOAT6)))
    scale = operand_def(vectors([4], f8E8M0FNU))
    blockSize = integer_def([16, 32])
    firstScaleLane = integer_def([0, 16])
    firstScaleByte = integer_def(range(4))
    res = result_def(vectors([8, 16], *_WIDE))
    traits = traits_def(Convergent())
    assembly_format = """
        attr-dict $source `scale` `(` $scale `)` `blockSize` `(` $blockSize `)`
        `firstScaleLane` `(` $firstScaleLane `)` `firstScaleByte` `(` $firstScaleByte `)`
        `:` type($source) `,` type($scale) `->` type($res)
    """

    def __init__(
        self,
        source: SSAValue,
        scale: SSAValue,
        type: Attribute,
        *,
        block_size: int = 32,
        first_lane: int = 0,
        first_byte: int = 0,
    ) -> None:
        properties = integers(
            blockSize=block_size, firstScaleLane=first_lane, firstScaleByte=first_byte
        )
        super().__init__(operands=[source, scale], result_types=[type], properties=properties)

    def verify_(self) -> None:
        if element_count(self.source.type) != element_count(self.res.type):
            raise VerifyException("needs a result as long as its source")
        block, lane = self.blockSize.value.data, self.firstScaleLane.value.data
        if scalar_of(self.source) in OCP_FLOAT8:
            allowed = [0, 1, 2, 3] if block == 32 else [lane // 8]
        else:
            allowed = [0, block // 16]
        if self.firstScaleByte.value.data not in allowed:
            raise VerifyException(
                f"needs a firstScaleByte in {allowed} for blocks of {block} "
                f"{scalar_of(self.source)} from lane {lane}"
            )


class PackingOp(DialectOp):
    """Truncates into one part of `existing`. Without `existing`, the other parts are undefined."""

    existing = opt_operand_def()
    traits = traits_def(Pure())

    def verify_(self) -> None:
        if self.existing is not None and self.existing.type != self.results[0].type:
            raise VerifyException(
                f"packs into {self.existing.type}, so it cannot give {self.results[0].type}"
            )


class PackedTrunc2xFp8Op(PackingOp, op="amdgpu.packed_trunc_2xfp8"):
    """Rounds two floats into half `wordIndex`."""

    sourceA = operand_def(f32)
    sourceB = opt_operand_def(f32)
    wordIndex = integer_def(range(2))
    res = result_def(_FOUR_BYTES)
    irdl_options = SEGMENTED
    assembly_format = (
        f"attr-dict $sourceA `,` ($sourceB^):(`undef`)? {_INTO} `[` `word` $wordIndex `]`"
        f" `:` type($sourceA) {_RESULT_TYPE}"
    )

    def __init__(
        self,
        a: SSAValue,
        b: SSAValue | None,
        existing: SSAValue | None,
        type: Attribute,
        *,
        word: int = 0,
    ) -> None:
        properties = integers(wordIndex=word)
        super().__init__(operands=[a, b, existing], result_types=[type], properties=properties)


class PackedStochRoundFp8Op(PackingOp, op="amdgpu.packed_stoch_round_fp8"):
    """Rounds a float into byte `storeIndex`, by the random bits in `stochiasticParam`."""

    source = operand_def(f32)
    stochiasticParam = operand_def(i32)
    storeIndex = integer_def(range(4))
    res = result_def(_FOUR_BYTES)
    assembly_format = (
        f"attr-dict $source `+` $stochiasticParam {_INTO} `[` $storeIndex `]`"
        f" `:` type($source) {_RESULT_TYPE}"
    )

    def __init__(
        self,
        source: SSAValue,
        seed: SSAValue,
        existing: SSAValue | None,
        type: Attribute,
        *,
        index: int = 0,
    ) -> None:
        operands, properties = [source, seed, existing], integers(storeIndex=index)
        super().__init__(operands=operands, result_types=[type], properties=properties)


class PackedScaledTruncOp(PackingOp, op="amdgpu.packed_scaled_trunc"):
    """Divides up to two floats by the exponent of `scale`, and rounds them into pair `index`."""

    source = operand_def(vectors([1, 2], *_WIDE))
    scale = operand_def(f32)
    index = integer_def(range(8))
    res = result_def(_ONE_REGISTER)
    assembly_format = (
        f"attr-dict $source {_INTO} `[` $index `]` `,` $scale `:` type($source) {_RESULT_TYPE}"
    )

    def __init__(
        self,
        source: SSAValue,
        scale: SSAValue,
        existing: SSAValue | None,
        type: Attribute,
        *,
        index: int = 0,
    ) -> None:
        operands, properties = [source, scale, existing], integers(index=index)
        super().__init__(operands=operands, result_types=[type], properties=properties)
