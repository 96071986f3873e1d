"""Loads that transpose, copies between global memory and LDS, and prefetches."""

from xdsl.dialects.builtin import IntegerAttr, VectorType, i32, i64
from xdsl.ir import Attribute, SSAValue
from xdsl.irdl import operand_def, result_def, traits_def
from xdsl.traits import MemoryReadEffect, MemoryWriteEffect

from xgpu.dialects.llvm.aliasing import AliasAnalysisOp
from xgpu.dialects.llvm.constraints import ANY_TYPE
from xgpu.dialects.llvm.types import PointerType
from xgpu.ir import Convergent

from .availability import BEFORE_GFX11, GFX950, GFX1250
from .base import AMDGCNOp, Types, immediate

_GLOBAL, _LDS = PointerType(1), PointerType(3)
_V4I32, _V8I32 = VectorType(i32, [4]), VectorType(i32, [8])


class MemoryOp(AMDGCNOp, AliasAnalysisOp):
    """An intrinsic that can say what its accesses may alias."""

    def _i32_immediates(self, *values: int) -> dict[str, Attribute]:
        return {
            name: IntegerAttr(value, i32, truncate_bits=True)
            for name, value in zip(self.IMMEDIATES, values, strict=True)
        }


class TransposingLoadOp(MemoryOp, on=GFX1250):
    """The lanes load a matrix together, and each gets its part of the transpose."""

    ptr = operand_def(PointerType)
    res = result_def(ANY_TYPE)
    traits = traits_def(Convergent(), MemoryReadEffect())
    assembly_format = "$ptr attr-dict `:` type($ptr) `->` type($res)"
    OVERLOADS = ("res",)

    def __init__(self, ptr: SSAValue, type: Attribute) -> None:
        super().__init__(operands=[ptr], result_types=[type])

    @classmethod
    def types_named_by(cls, words: list[str]) -> Types:
        return {"ptr": _LDS if "ds" in words else _GLOBAL}


class _TransposingReadOp(TransposingLoadOp, on=GFX950):
    assembly_format = "$ptr attr-dict `:` short(type($ptr)) `->` type($res)"


class DsReadTr4B64Op(_TransposingReadOp, op="rocdl.ds.read.tr4.b64"): ...


class DsReadTr6B96Op(_TransposingReadOp, op="rocdl.ds.read.tr6.b96"): ...


class DsReadTr8B64Op(_TransposingReadOp, op="rocdl.ds.read.tr8.b64"): ...


class DsReadTr16B64Op(_TransposingReadOp, op="rocdl.ds.read.tr16.b64"): ...


class DsLoadTr4B64Op(TransposingLoadOp, op="rocdl.ds.load.tr4.b64"): ...


class DsLoadTr6B96Op(TransposingLoadOp, op="rocdl.ds.load.tr6.b96"): ...


class DsLoadTr8B64Op(TransposingLoadOp, op="rocdl.ds.load.tr8.b64"): ...


class DsLoadTr16B128Op(TransposingLoadOp, op="rocdl.ds.load.tr16.b128"): ...


class GlobalLoadTr4B64Op(TransposingLoadOp, op="rocdl.global.load.tr4.b64"): ...


class GlobalLoadTr6B96Op(TransposingLoadOp, op="rocdl.global.load.tr6.b96"): ...


class GlobalLoadTrB64Op(TransposingLoadOp, op="rocdl.global.load.tr.b64", on="gfx12??"): ...


class GlobalLoadTrB128Op(TransposingLoadOp, op="rocdl.global.load.tr.b128", on="gfx12??"): ...


class CopyToLDSOp(MemoryOp, on=BEFORE_GFX11):
    """Each lane copies `size` bytes from its `globalPtr` to its slot after the shared `ldsPtr`."""

    globalPtr = operand_def(PointerType)
    ldsPtr = operand_def(_LDS)
    size = immediate(i32)
    offset = immediate(i32)
    aux = immediate(i32)
    traits = traits_def(Convergent(), MemoryReadEffect(), MemoryWriteEffect())
    IMMEDIATES = ("size", "offset", "aux")

    def __init__(
        self, source: SSAValue, target: SSAValue, *, size: int, offset: int = 0, aux: int = 0
    ) -> None:
        properties = self._i32_immediates(size, offset, aux)
        super().__init__(operands=[source, target], properties=properties)

    @classmethod
    def types_named_by(cls, words: list[str]) -> Types:
        return {"globalPtr": _GLOBAL} if "global" in words else {}


class GlobalLoadLDSOp(CopyToLDSOp, op="rocdl.global.load.lds"):
    assembly_format = "$globalPtr `,` $ldsPtr `,` $size `,` $offset `,` $aux attr-dict"


class LoadToLDSOp(CopyToLDSOp, op="rocdl.load.to.lds"):
    assembly_format = (
        "$globalPtr `,` $ldsPtr `,` $size `,` $offset `,` $aux attr-dict"
        " `:` short(type($globalPtr))"
    )
    OVERLOADS = ("globalPtr",)


class GlobalLoadAsyncOp(MemoryOp, on=GFX1250):
    """Starts a copy from global memory to LDS, which `rocdl.s.wait.asynccnt` waits for."""

    globalPtr = operand_def(_GLOBAL)
    ldsPtr = operand_def(_LDS)
    offset = immediate(i32)
    aux = immediate(i32)
    traits = traits_def(MemoryReadEffect(), MemoryWriteEffect())
    assembly_format = (
        "$globalPtr `,` $ldsPtr `,` $offset `,` $aux attr-dict"
        " `:` type($globalPtr) `,` type($ldsPtr)"
    )
    IMMEDIATES = ("offset", "aux")

    def __init__(self, source: SSAValue, target: SSAValue, *, offset: int = 0, aux: int = 0):
        super().__init__(operands=[source, target], properties=self._i32_immediates(offset, aux))


class GlobalLoadAsyncToLDSB8Op(GlobalLoadAsyncOp, op="rocdl.global.load.async.to.lds.b8"): ...


class GlobalLoadAsyncToLDSB32Op(GlobalLoadAsyncOp, op="rocdl.global.load.async.to.lds.b32"): ...


class GlobalLoadAsyncToLDSB64Op(GlobalLoadAsyncOp, op="rocdl.global.load.async.to.lds.b64"): ...


class GlobalLoadAsyncToLDSB128Op(GlobalLoadAsyncOp, op="rocdl.global.load.async.to.lds.b128"): ...


class ClusterLoadOp(MemoryOp, on=GFX1250):
    """Starts a copy from global memory to the LDS of the cluster's workgroups in `mask`."""

    globalPtr = operand_def(_GLOBAL)
    ldsPtr = operand_def(_LDS)
    offset = immediate(i32)
    cpol = immediate(i32)
    mask = operand_def(i32)
    traits = traits_def(Convergent(), MemoryReadEffect(), MemoryWriteEffect())
    assembly_format = (
        "$globalPtr `,` $ldsPtr `,` $offset `,` $cpol `,` $mask attr-dict"
        " `:` type($globalPtr) `,` type($ldsPtr)"
    )
    IMMEDIATES = ("offset", "cpol")
    ARGUMENTS = ("globalPtr", "ldsPtr", "offset", "cpol", "mask")

    def __init__(
        self, source: SSAValue, target: SSAValue, mask: SSAValue, *, offset: int = 0, cpol: int = 0
    ) -> None:
        properties = self._i32_immediates(offset, cpol)
        super().__init__(operands=[source, target, mask], properties=properties)


class ClusterLoadAsyncToLDSB8Op(ClusterLoadOp, op="rocdl.cluster.load.async.to.lds.b8"): ...


class ClusterLoadAsyncToLDSB32Op(ClusterLoadOp, op="rocdl.cluster.load.async.to.lds.b32"): ...


class ClusterLoadAsyncToLDSB64Op(ClusterLoadOp, op="rocdl.cluster.load.async.to.lds.b64"): ...


class ClusterLoadAsyncToLDSB128Op(ClusterLoadOp, op="rocdl.cluster.load.async.to.lds.b128"): ...


class TensorCopyOp(MemoryOp, on=GFX1250):
    """Starts the copy of a tile between global memory and LDS, as its descriptor says."""

    cachePolicy = immediate(i32)
    traits = traits_def(Convergent())
    assembly_format = (
        "attr-dict operands `cachepolicy` $cachePolicy `:` type($dgroup0) `,` type($dgroup1)"
    )
    IMMEDIATES = ("cachePolicy",)

    def __init__(self, *groups: SSAValue, cache_policy: int = 0) -> None:
        super().__init__(operands=groups, properties=self._i32_immediates(cache_policy))


class TensorCopy2DOp(TensorCopyOp):
    dgroup0 = operand_def(_V4I32)
    dgroup1 = operand_def(_V8I32)


class TensorCopy5DOp(TensorCopyOp):
    dgroup0 = operand_def(_V4I32)
    dgroup1 = operand_def(_V8I32)
    dgroup2 = operand_def(_V4I32)
    dgroup3 = operand_def(_V4I32)


class TensorLoadToLDSOp(TensorCopy5DOp, op="rocdl.tensor.load.to.lds"): ...


class TensorStoreFromLDSOp(TensorCopy5DOp, op="rocdl.tensor.store.from.lds"): ...


class TensorLoadToLDSD2Op(TensorCopy2DOp, op="rocdl.tensor.load.to.lds.d2"): ...


class TensorStoreFromLDSD2Op(TensorCopy2DOp, op="rocdl.tensor.store.from.lds.d2"): ...


class PrefetchOp(MemoryOp, on=GFX1250):
    """Brings the line at `ptr` into the cache of `scope`."""

    ptr = operand_def(PointerType)
    scope = immediate(i32)
    assembly_format = "$ptr `,` `scope` $scope attr-dict `:` type($ptr)"
    IMMEDIATES = ("scope",)

    def __init__(self, ptr: SSAValue, *, scope: int = 0) -> None:
        super().__init__(operands=[ptr], properties=self._i32_immediates(scope))

    @classmethod
    def types_named_by(cls, words: list[str]) -> Types:
        return {"ptr": _GLOBAL if "global" in words else PointerType()}


class GlobalPrefetchOp(PrefetchOp, op="rocdl.global.prefetch"): ...


class FlatPrefetchOp(PrefetchOp, op="rocdl.flat.prefetch"): ...


class DsAtomicBarrierArriveRtnOp(MemoryOp, op="rocdl.ds.atomic.barrier.arrive.rtn.b64", on=GFX1250):
    """Counts `val` arrivals at a barrier in LDS, and gives its state from before."""

    barrierPtr = operand_def(_LDS)
    val = operand_def(i64)
    res = result_def(i64)
    traits = traits_def(Convergent(), MemoryReadEffect(), MemoryWriteEffect())
    assembly_format = (
        "$barrierPtr `,` $val attr-dict `:` type($barrierPtr) `,` type($val) `->` type($res)"
    )

    def __init__(self, barrier: SSAValue, count: SSAValue) -> None:
        super().__init__(operands=[barrier, count], result_types=[i64])


class DsAtomicAsyncBarrierArriveOp(
    MemoryOp, op="rocdl.ds.atomic.async.barrier.arrive.b64", on=GFX1250
):
    """Arrives at a barrier in LDS once the asynchronous copies so far are done."""

    barrierPtr = operand_def(_LDS)
    traits = traits_def(Convergent(), MemoryReadEffect(), MemoryWriteEffect())
    assembly_format = "$barrierPtr attr-dict `:` type($barrierPtr)"

    def __init__(self, barrier: SSAValue) -> None:
        super().__init__(operands=[barrier])
