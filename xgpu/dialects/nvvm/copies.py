"""Asynchronous copies of bytes, prefetches and other memory ops."""

from xdsl.dialects.builtin import I32, I64, IntegerAttr, UnitAttr, i1, i16, i32, i64
from xdsl.ir import SSAValue
from xdsl.irdl import operand_def, opt_operand_def, opt_prop_def, prop_def, result_def, traits_def
from xdsl.traits import Pure

from xgpu.dialects.utils import SEGMENTED, IntrinsicCall, one_of, require
from xgpu.ir import Convergent

from .base import (
    CONSTANT,
    GENERIC,
    GLOBAL,
    LOCAL,
    SHARED,
    SHARED_CLUSTER,
    BareOp,
    NVVMOp,
    expect_result,
    flagged,
    llvm_nvvm,
)
from .enums import (
    CacheEvictionPriority,
    CacheEvictionPriorityAttr,
    LoadCacheModifierKind,
    LoadCacheModifierKindAttr,
    PrefetchCacheLevel,
    PrefetchCacheLevelAttr,
)
from .requirements import RequiresSM

_BULK = RequiresSM(90, 80)
_HINT = "(`l2_cache_hint` `=` $l2CacheHint^)?"


class CpAsyncOp(NVVMOp, op="nvvm.cp.async.shared.global"):
    """Starts a copy of `size` bytes. Those past `cpSize` are not read, and become zero."""

    dst = operand_def(SHARED)
    src = operand_def(GLOBAL)
    cpSize = opt_operand_def(i32)
    size = prop_def(IntegerAttr[I32])
    modifier = prop_def(LoadCacheModifierKindAttr)
    traits = traits_def(RequiresSM(80, 70))
    assembly_format = (
        "$dst `,` $src `,` $size `,` `cache` `=` $modifier (`,` $cpSize^)? attr-dict `:` "
        "type(operands)"
    )

    def __init__(
        self,
        dst: SSAValue,
        src: SSAValue,
        size: int,
        modifier: LoadCacheModifierKind,
        cp_size: SSAValue | None = None,
    ) -> None:
        super().__init__([dst, src, cp_size], size=size, modifier=modifier)

    def verify_(self) -> None:
        size, modifier = self.size.value.data, self.modifier.data
        require(
            modifier in (LoadCacheModifierKind.CA, LoadCacheModifierKind.CG),
            f"caches as 'ca' or 'cg', not '{modifier}'",
        )
        require(size in (4, 8, 16), f"copies 4, 8 or 16 bytes, not {size}")
        require(
            size == 16 or modifier is LoadCacheModifierKind.CA,
            f"copies 16 bytes with 'cg', not {size}",
        )

    def intrinsic_name(self) -> str:
        return llvm_nvvm(
            "cp.async", self.modifier, "shared.global", self.size.value.data, self.cpSize and "s"
        )


class CpAsyncCommitGroupOp(BareOp, op="nvvm.cp.async.commit.group"):
    """Makes a group of this thread's copies that are in none yet."""

    traits = traits_def(RequiresSM(80, 70))


class CpAsyncWaitGroupOp(NVVMOp, op="nvvm.cp.async.wait.group"):
    """Waits until at most `n` groups of copies are pending."""

    IMMEDIATES = ("n",)

    n = prop_def(IntegerAttr[I32])
    traits = traits_def(RequiresSM(80, 70))
    assembly_format = "$n attr-dict"

    def __init__(self, n: int) -> None:
        super().__init__(n=n)


class CpAsyncBulkCommitGroupOp(BareOp, op="nvvm.cp.async.bulk.commit.group"):
    """Makes a group of this thread's bulk copies that are in none yet."""

    traits = traits_def(_BULK)


class CpAsyncBulkWaitGroupOp(NVVMOp, op="nvvm.cp.async.bulk.wait_group"):
    """Waits until at most `group` groups are pending or, with `read`, still reading."""

    IMMEDIATES = ("group",)

    group = prop_def(IntegerAttr[I32])
    read = opt_prop_def(UnitAttr)
    traits = traits_def(RequiresSM(90, 80, verified=True))
    assembly_format = "$group attr-dict"

    def __init__(self, group: int, *, read: bool = False) -> None:
        super().__init__(group=group, read=read)

    def verify_(self) -> None:
        require(self.group.value.data >= 0, "cannot wait for a negative number of groups")

    def intrinsic_name(self) -> str:
        return llvm_nvvm("cp.async.bulk.wait.group", self.read and "read")


class CpAsyncBulkGlobalToSharedClusterOp(NVVMOp, op="nvvm.cp.async.bulk.shared.cluster.global"):
    """Starts a copy from global to shared memory, which counts its bytes on `mbar`."""

    dstMem = operand_def(one_of(SHARED, SHARED_CLUSTER))
    srcMem = operand_def(GLOBAL)
    mbar = operand_def(SHARED)
    size = operand_def(i32)
    multicastMask = opt_operand_def(i16)
    l2CacheHint = opt_operand_def(i64)
    irdl_options = SEGMENTED
    traits = traits_def(Convergent(), _BULK)
    assembly_format = (
        "$dstMem `,` $srcMem `,` $mbar `,` $size (`multicast_mask` `=` $multicastMask^)? "
        f"{_HINT} attr-dict `:` type($dstMem) `,` short(type($srcMem))"
    )

    def __init__(
        self,
        dst: SSAValue,
        src: SSAValue,
        mbar: SSAValue,
        size: SSAValue,
        *,
        multicast_mask: SSAValue | None = None,
        l2_cache_hint: SSAValue | None = None,
    ) -> None:
        super().__init__([dst, src, mbar, size, multicast_mask, l2_cache_hint])

    def verify_(self) -> None:
        require(
            not self.multicastMask or self.dstMem.type == SHARED_CLUSTER,
            f"multicasts only to {SHARED_CLUSTER}",
        )

    def requires(self) -> RequiresSM:
        return RequiresSM(90, 86) if self.dstMem.type == SHARED else _BULK

    def intrinsic_call(self) -> IntrinsicCall:
        name = llvm_nvvm("cp.async.bulk.global.to.shared")
        copy = [self.dstMem, self.mbar, self.srcMem, self.size]
        hint, has_hint = flagged(self.l2CacheHint, i64)
        if self.dstMem.type == SHARED:
            return IntrinsicCall(f"{name}.cta", [*copy, hint, has_hint])
        mask, has_mask = flagged(self.multicastMask, i16)
        return IntrinsicCall(f"{name}.cluster", [*copy, mask, hint, has_mask, has_hint])


class CpAsyncBulkSharedCTAToSharedClusterOp(
    NVVMOp, op="nvvm.cp.async.bulk.shared.cluster.shared.cta"
):
    """Starts a copy to another block's shared memory, which counts its bytes on `mbar`."""

    dstMem = operand_def(SHARED_CLUSTER)
    srcMem = operand_def(SHARED)
    mbar = operand_def(SHARED)
    size = operand_def(i32)
    traits = traits_def(Convergent(), _BULK)
    assembly_format = (
        "$dstMem `,` $srcMem `,` $mbar `,` $size attr-dict `:` "
        "short(type($dstMem)) `,` short(type($srcMem))"
    )

    def __init__(self, dst: SSAValue, src: SSAValue, mbar: SSAValue, size: SSAValue) -> None:
        super().__init__([dst, src, mbar, size])

    def intrinsic_call(self) -> IntrinsicCall:
        return IntrinsicCall(
            llvm_nvvm("cp.async.bulk.shared.cta.to.cluster"),
            [self.dstMem, self.mbar, self.srcMem, self.size],
        )


class CpAsyncBulkSharedCTAToGlobalOp(NVVMOp, op="nvvm.cp.async.bulk.global.shared.cta"):
    """Starts a copy from shared to global memory. `byteMask` picks from each 16 bytes."""

    dstMem = operand_def(GLOBAL)
    srcMem = operand_def(SHARED)
    size = operand_def(i32)
    l2CacheHint = opt_operand_def(i64)
    byteMask = opt_operand_def(i16)
    irdl_options = SEGMENTED
    traits = traits_def(Convergent(), _BULK)
    assembly_format = (
        f"$dstMem `,` $srcMem `,` $size {_HINT} (`byte_mask` `=` $byteMask^)? attr-dict `:` "
        "short(type($dstMem)) `,` short(type($srcMem))"
    )

    def __init__(
        self,
        dst: SSAValue,
        src: SSAValue,
        size: SSAValue,
        *,
        l2_cache_hint: SSAValue | None = None,
        byte_mask: SSAValue | None = None,
    ) -> None:
        super().__init__([dst, src, size, l2_cache_hint, byte_mask])

    def requires(self) -> RequiresSM:
        return RequiresSM(100, 86) if self.byteMask else _BULK

    def intrinsic_call(self) -> IntrinsicCall:
        name = llvm_nvvm("cp.async.bulk.shared.cta.to.global")
        copy = [self.dstMem, self.srcMem, self.size, *flagged(self.l2CacheHint, i64)]
        if self.byteMask:
            return IntrinsicCall(f"{name}.bytemask", [*copy, self.byteMask])
        return IntrinsicCall(name, copy)


class CpAsyncBulkPrefetchOp(NVVMOp, op="nvvm.cp.async.bulk.prefetch"):
    """Starts to bring `size` bytes into the L2 cache."""

    srcMem = operand_def(GLOBAL)
    size = operand_def(i32)
    l2CacheHint = opt_operand_def(i64)
    traits = traits_def(Convergent(), _BULK)
    assembly_format = f"$srcMem `,` $size {_HINT} attr-dict `:` short(type($srcMem))"

    def __init__(
        self, src: SSAValue, size: SSAValue, *, l2_cache_hint: SSAValue | None = None
    ) -> None:
        super().__init__([src, size, l2_cache_hint])

    def intrinsic_call(self) -> IntrinsicCall:
        return IntrinsicCall(
            llvm_nvvm("cp.async.bulk.prefetch.L2"),
            [self.srcMem, self.size, *flagged(self.l2CacheHint, i64)],
        )


class PrefetchOp(NVVMOp, op="nvvm.prefetch"):
    """Brings a line into a cache, or a tensor map to the copy engine."""

    addr = operand_def(one_of(GENERIC, GLOBAL, CONSTANT, LOCAL))
    predicate = opt_operand_def(i1)
    cache_level = opt_prop_def(PrefetchCacheLevelAttr, prop_name="cacheLevel")
    evict_priority = opt_prop_def(CacheEvictionPriorityAttr, prop_name="evictPriority")
    tensormap = opt_prop_def(UnitAttr)
    uniform = opt_prop_def(UnitAttr)
    in_param_space = opt_prop_def(UnitAttr)
    # PTX has had most forms for longer, but LLVM selects none of them before sm_90.
    traits = traits_def(RequiresSM(90, 80))
    assembly_format = (
        "(`level` `=` $cacheLevel^ (`uniform` $uniform^)? `,`)? "
        "(`tensormap` $tensormap^ (`in_param_space` $in_param_space^)? `,`)? "
        "(`evict_priority` `=` $evictPriority^ `,`)? $addr (`,` `predicate` `=` $predicate^)? "
        "attr-dict `:` type(operands)"
    )

    def __init__(
        self,
        addr: SSAValue,
        cache_level: PrefetchCacheLevel | None = None,
        *,
        evict_priority: CacheEvictionPriority | None = None,
        uniform: bool = False,
        in_param_space: bool = False,
        predicate: SSAValue | None = None,
    ) -> None:
        """Without a `cache_level`, `addr` points to a tensor map."""
        super().__init__(
            [addr, predicate],
            cache_level=cache_level,
            evict_priority=evict_priority,
            tensormap=cache_level is None,
            uniform=uniform,
            in_param_space=in_param_space,
        )

    def verify_(self) -> None:
        require(
            bool(self.tensormap) != bool(self.cache_level), "needs either a 'level' or 'tensormap'"
        )
        type = self.addr.type
        if self.cache_level is None:
            require(type in (GENERIC, CONSTANT), f"cannot find a tensor map in {type}")
            require(not self.evict_priority, "takes no 'evict_priority' for a tensor map")
            require(
                type == GENERIC or not self.in_param_space, f"needs {GENERIC} with 'in_param_space'"
            )
            return
        is_l1 = self.cache_level.data is PrefetchCacheLevel.L1
        require(type != CONSTANT, f"cannot cache {type}")
        require(not self.predicate, "takes a predicate only for a tensor map")
        require(
            not self.uniform or (is_l1 and type == GENERIC),
            f"needs level L1 and {GENERIC} with 'uniform'",
        )
        if self.evict_priority:
            require(
                not is_l1 and type == GLOBAL, f"needs level L2 and {GLOBAL} with 'evict_priority'"
            )
            require(
                self.evict_priority.data
                in (CacheEvictionPriority.EVICT_NORMAL, CacheEvictionPriority.EVICT_LAST),
                "has the priority 'evict_normal' or 'evict_last'",
            )

    def needs_inline_ptx(self) -> bool:
        return self.predicate is not None

    def intrinsic_call(self) -> IntrinsicCall:
        if self.tensormap:
            return IntrinsicCall(llvm_nvvm("prefetch.tensormap"), [self.addr], [self.addr.type])
        space = "global" if self.addr.type == GLOBAL else self.addr.type == LOCAL and "local"
        priority = self.evict_priority and self.evict_priority.data.replace("_", ".")
        return IntrinsicCall(
            llvm_nvvm(
                "prefetchu" if self.uniform else "prefetch", space, self.cache_level, priority
            ),
            [self.addr],
        )


class BulkStoreOp(NVVMOp, op="nvvm.st.bulk"):
    """Fills `size` bytes of shared memory with zeros."""

    IMMEDIATES = ("init_val",)

    addr = operand_def(one_of(GENERIC, SHARED))
    size = operand_def(i64)
    init_val = prop_def(IntegerAttr[I64], IntegerAttr(0, i64), prop_name="initVal")
    traits = traits_def(RequiresSM(100, 86))
    assembly_format = (
        "$addr `,` `size` `=` $size (`,` `init` `=` $initVal^)? attr-dict `:` type($addr)"
    )

    def __init__(self, addr: SSAValue, size: SSAValue) -> None:
        super().__init__([addr, size])

    def verify_(self) -> None:
        require(not self.init_val, f"can only fill with 0, not {self.init_val.value.data}")

    def intrinsic_name(self) -> str:
        return llvm_nvvm("st.bulk", self.addr.type == SHARED and "shared.cta")


class MapaOp(NVVMOp, op="nvvm.mapa"):
    """The address that matches `a` in the shared memory of the block with rank `b`."""

    a = operand_def(one_of(GENERIC, SHARED))
    b = operand_def(i32)
    res = result_def()
    traits = traits_def(Pure(), RequiresSM(90, 78, verified=True))
    assembly_format = "$a `,` $b attr-dict `:` type($a) `->` type($res)"

    def __init__(self, a: SSAValue, b: SSAValue) -> None:
        super().__init__([a, b], [SHARED_CLUSTER if a.type == SHARED else GENERIC])

    def verify_(self) -> None:
        expect_result(self, SHARED_CLUSTER if self.a.type == SHARED else GENERIC)

    def intrinsic_name(self) -> str:
        return llvm_nvvm("mapa", self.a.type == SHARED and "shared.cluster")
