"""Barriers of a block or a cluster, and fences."""

from xdsl.dialects.builtin import IntegerAttr, UnitAttr, i32
from xdsl.ir import SSAValue
from xdsl.irdl import (
    operand_def,
    opt_operand_def,
    opt_prop_def,
    opt_result_def,
    prop_def,
    traits_def,
)

from xgpu.dialects.utils import SEGMENTED, IntrinsicCall, require
from xgpu.ir import Convergent

from .base import GENERIC, BareOp, NVVMOp, dotted, llvm_nvvm
from .enums import (
    BarrierReduction,
    BarrierReductionAttr,
    MemOrderKind,
    MemOrderKindAttr,
    MemScopeKind,
    MemScopeKindAttr,
    ProxyKind,
    ProxyKindAttr,
    SharedSpace,
    SharedSpaceAttr,
)
from .requirements import RequiresSM


class Barrier0Op(BareOp, op="nvvm.barrier0"):
    """Waits for every thread of the block, on barrier 0."""

    traits = traits_def(Convergent())

    def intrinsic_call(self) -> IntrinsicCall:
        return IntrinsicCall(llvm_nvvm("barrier.cta.sync.aligned.all"), [IntegerAttr(0, i32)])


class BarrierOp(NVVMOp, op="nvvm.barrier"):
    """Waits for some or all threads of the block, and optionally reduces a predicate over them."""

    barrierId = opt_operand_def(i32)
    numberOfThreads = opt_operand_def(i32)
    reductionPredicate = opt_operand_def(i32)
    reduction_op = opt_prop_def(BarrierReductionAttr, prop_name="reductionOp")
    res = opt_result_def(i32)
    irdl_options = SEGMENTED
    traits = traits_def(Convergent())
    assembly_format = (
        "(`id` `=` $barrierId^)? (`number_of_threads` `=` $numberOfThreads^)? "
        "(qualified($reductionOp)^ $reductionPredicate)? (`->` type($res)^)? attr-dict"
    )

    def __init__(
        self,
        barrier_id: SSAValue | None = None,
        number_of_threads: SSAValue | None = None,
        *,
        reduction: tuple[BarrierReduction, SSAValue] | None = None,
    ) -> None:
        kind, predicate = reduction or (None, None)
        super().__init__(
            [barrier_id, number_of_threads, predicate], [reduction and i32], reduction_op=kind
        )

    def verify_(self) -> None:
        require(
            self.barrierId or not self.numberOfThreads, "needs an 'id' with 'number_of_threads'"
        )
        require(
            bool(self.reduction_op) == bool(self.reductionPredicate),
            "needs a reduction and its predicate together",
        )
        require(self.reduction_op or not self.res, "gives a result only with a reduction")
        require(not (self.barrierId and self.reduction_op), "reduces only on the default barrier")

    def intrinsic_call(self) -> IntrinsicCall:
        action = dotted("red", self.reduction_op) if self.reduction_op else "sync"
        name = llvm_nvvm(
            "barrier.cta", action, "aligned.count" if self.numberOfThreads else "aligned.all"
        )
        return IntrinsicCall(
            name, self.operands if self.barrierId else [IntegerAttr(0, i32), *self.operands]
        )


class BarrierArriveOp(NVVMOp, op="nvvm.barrier.arrive"):
    """Arrives at a barrier of the block without waiting."""

    barrierId = opt_operand_def(i32)
    numberOfThreads = operand_def(i32)
    traits = traits_def(Convergent())
    assembly_format = "(`id` `=` $barrierId^)? `number_of_threads` `=` $numberOfThreads attr-dict"

    def __init__(self, barrier_id: SSAValue | None, number_of_threads: SSAValue) -> None:
        super().__init__([barrier_id, number_of_threads])

    def needs_inline_ptx(self) -> bool:
        return True


class ClusterBarrierOp(NVVMOp):
    """Half of the cluster's barrier. `aligned` promises that the whole warp runs this op."""

    aligned = opt_prop_def(UnitAttr)
    traits = traits_def(Convergent())
    assembly_format = "attr-dict"

    def __init__(self, *, aligned: bool = False) -> None:
        super().__init__(aligned=aligned)

    def intrinsic_name(self) -> str:
        return llvm_nvvm("barrier", self.name.removeprefix("nvvm."), self.aligned and "aligned")


class ClusterArriveOp(ClusterBarrierOp, op="nvvm.cluster.arrive"):
    traits = traits_def(RequiresSM(90, 78))


class ClusterArriveRelaxedOp(ClusterBarrierOp, op="nvvm.cluster.arrive.relaxed"):
    traits = traits_def(RequiresSM(90, 80, verified=True))


class ClusterWaitOp(ClusterBarrierOp, op="nvvm.cluster.wait"):
    traits = traits_def(RequiresSM(90, 78, verified=True))


class MembarOp(NVVMOp, op="nvvm.memory.barrier"):
    """Orders this thread's memory accesses, as the threads in `scope` see them."""

    scope = prop_def(MemScopeKindAttr)
    assembly_format = "$scope attr-dict"

    def __init__(self, scope: MemScopeKind) -> None:
        super().__init__(scope=scope)

    def requires(self) -> RequiresSM:
        return RequiresSM(90, 78) if self.scope.data is MemScopeKind.CLUSTER else RequiresSM()

    def intrinsic_name(self) -> str:
        if self.scope.data is MemScopeKind.CLUSTER:
            return llvm_nvvm("fence.sc.cluster")
        return llvm_nvvm("membar", "gl" if self.scope.data is MemScopeKind.GPU else self.scope)


class FenceScClusterOp(BareOp, op="nvvm.fence.sc.cluster"):
    """A sequentially consistent fence over the cluster."""

    traits = traits_def(RequiresSM(90, 78))


class FenceMbarrierInitOp(BareOp, op="nvvm.fence.mbarrier.init"):
    """Releases earlier `mbarrier.init` ops to the cluster."""

    INTRINSIC = "llvm.nvvm.fence.mbarrier_init.release.cluster"
    traits = traits_def(RequiresSM(90, 80))


class FenceProxyOp(NVVMOp, op="nvvm.fence.proxy"):
    """Orders accesses through the generic proxy and another, both ways."""

    kind = prop_def(ProxyKindAttr)
    space = opt_prop_def(SharedSpaceAttr)
    assembly_format = "attr-dict"

    def __init__(self, kind: ProxyKind, space: SharedSpace | None = None) -> None:
        super().__init__(kind=kind, space=space)

    def verify_(self) -> None:
        kind = self.kind.data
        require(
            kind not in (ProxyKind.TENSORMAP, ProxyKind.GENERIC), f"cannot fence the '{kind}' proxy"
        )
        require(
            (kind is ProxyKind.ASYNC_SHARED) == bool(self.space),
            "takes a 'space' with the 'async.shared' proxy, and with no other",
        )

    def requires(self) -> RequiresSM:
        return RequiresSM(70, 75) if self.kind.data is ProxyKind.ALIAS else RequiresSM(90, 80)

    def intrinsic_name(self) -> str:
        return llvm_nvvm("fence.proxy", self.kind) + (f"_{self.space.data}" if self.space else "")


def _verify_direction(source: ProxyKindAttr, destination: ProxyKindAttr, only: ProxyKind) -> None:
    require(
        (source.data, destination.data) == (ProxyKind.GENERIC, only),
        f"orders only from the 'generic' proxy to the '{only}' proxy",
    )


class TensorMapFenceOp(NVVMOp):
    """Orders writes to a tensor map before its use by the copy engine."""

    scope = prop_def(MemScopeKindAttr)
    from_proxy = prop_def(ProxyKindAttr, ProxyKindAttr(ProxyKind.GENERIC), prop_name="fromProxy")
    to_proxy = prop_def(ProxyKindAttr, ProxyKindAttr(ProxyKind.TENSORMAP), prop_name="toProxy")
    traits = traits_def(RequiresSM(90, 83))

    def verify_(self) -> None:
        _verify_direction(self.from_proxy, self.to_proxy, ProxyKind.TENSORMAP)

    def intrinsic_name(self) -> str:
        return llvm_nvvm("fence.proxy.tensormap_generic", self.name.rpartition(".")[2], self.scope)


_PROXIES = "(`from_proxy` `=` $fromProxy^)? (`to_proxy` `=` $toProxy^)? attr-dict"


class FenceProxyAcquireOp(TensorMapFenceOp, op="nvvm.fence.proxy.acquire"):
    addr = operand_def(GENERIC)
    size = operand_def(i32)
    assembly_format = f"$scope $addr `,` $size {_PROXIES}"

    def __init__(self, addr: SSAValue, size: SSAValue, scope: MemScopeKind) -> None:
        super().__init__([addr, size], scope=scope)


class FenceProxyReleaseOp(TensorMapFenceOp, op="nvvm.fence.proxy.release"):
    assembly_format = f"$scope {_PROXIES}"

    def __init__(self, scope: MemScopeKind) -> None:
        super().__init__(scope=scope)


class RestrictedFenceOp(NVVMOp):
    """Releases the block's shared memory to the cluster, or acquires the cluster's."""

    order = prop_def(MemOrderKindAttr)
    traits = traits_def(RequiresSM(90, 86))
    assembly_format = "attr-dict"

    def __init__(self, order: MemOrderKind) -> None:
        super().__init__(order=order)

    def verify_(self) -> None:
        require(
            self.order.data in (MemOrderKind.ACQUIRE, MemOrderKind.RELEASE),
            f"orders by 'acquire' or 'release', not '{self.order.data}'",
        )

    def _suffix(self) -> str:
        space = "cluster" if self.order.data is MemOrderKind.ACQUIRE else "cta"
        return dotted(self.order, "sync_restrict.space", space, "scope.cluster")


class FenceSyncRestrictOp(RestrictedFenceOp, op="nvvm.fence.sync_restrict"):
    def intrinsic_name(self) -> str:
        return llvm_nvvm("fence", self._suffix())


class FenceProxySyncRestrictOp(RestrictedFenceOp, op="nvvm.fence.proxy.sync_restrict"):
    from_proxy = prop_def(ProxyKindAttr, ProxyKindAttr(ProxyKind.GENERIC), prop_name="fromProxy")
    to_proxy = prop_def(ProxyKindAttr, ProxyKindAttr(ProxyKind.ASYNC), prop_name="toProxy")

    def verify_(self) -> None:
        super().verify_()
        _verify_direction(self.from_proxy, self.to_proxy, ProxyKind.ASYNC)

    def intrinsic_name(self) -> str:
        return llvm_nvvm("fence.proxy.async_generic", self._suffix())
