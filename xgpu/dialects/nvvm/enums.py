"""The enums of the ops outside the matrix families. A case is spelt as its name in lower case."""

from enum import StrEnum

from xgpu.dialects.utils import AngleEnumAttr, KeywordAttr

BarrierReduction = StrEnum("BarrierReduction", "POPC AND OR")
CacheEvictionPriority = StrEnum(
    "CacheEvictionPriority", "EVICT_NORMAL EVICT_FIRST EVICT_LAST EVICT_UNCHANGED NO_ALLOCATE"
)
ClusterLaunchControlQueryType = StrEnum(
    "ClusterLaunchControlQueryType",
    "IS_CANCELED GET_FIRST_CTA_ID_X GET_FIRST_CTA_ID_Y GET_FIRST_CTA_ID_Z",
)
CTAGroupKind = StrEnum("CTAGroupKind", "CTA_1 CTA_2")
DotAccumulateType = StrEnum("DotAccumulateType", "SIGNED UNSIGNED")
FPRoundingMode = StrEnum("FPRoundingMode", "NONE RN RM RP RZ RNA RS")
GridDepActionKind = StrEnum("GridDepActionKind", "WAIT LAUNCH_DEPENDENTS")
LoadCacheModifierKind = StrEnum("LoadCacheModifierKind", "CA CG CS LU CV")
MatchSyncKind = StrEnum("MatchSyncKind", "ANY ALL")
MemOrderKind = StrEnum("MemOrderKind", "WEAK RELAXED ACQUIRE RELEASE ACQ_REL SC MMIO VOLATILE")
MemScopeKind = StrEnum("MemScopeKind", "CTA CLUSTER GPU SYS")
PermuteMode = StrEnum("PermuteMode", "DEFAULT F4E B4E RC8 ECL ECR RC16")
ReduxKind = StrEnum("ReduxKind", "ADD AND MAX MIN OR UMAX UMIN XOR FMIN FMAX")
SaturationMode = StrEnum("SaturationMode", "NONE SATFINITE")
SetMaxRegisterAction = StrEnum("SetMaxRegisterAction", "INCREASE DECREASE")
SharedSpace = StrEnum("SharedSpace", "CTA CLUSTER")
ShflKind = StrEnum("ShflKind", "BFLY UP DOWN IDX")
TMALoadMode = StrEnum("TMALoadMode", "TILE IM2COL IM2COL_W IM2COL_W_128 TILE_GATHER4")
TMAReduxKind = StrEnum("TMAReduxKind", "ADD MIN MAX INC DEC AND OR XOR")
TMAStoreMode = StrEnum("TMAStoreMode", "TILE IM2COL TILE_SCATTER4")
VoteSyncKind = StrEnum("VoteSyncKind", "ANY ALL BALLOT UNI")
MemorySpace = StrEnum("MemorySpace", "GENERIC GLOBAL SHARED CONSTANT LOCAL TENSOR SHARED_CLUSTER")


class PrefetchCacheLevel(StrEnum):
    L1 = "L1"
    L2 = "L2"


class ProxyKind(StrEnum):
    ALIAS = "alias"
    ASYNC = "async"
    ASYNC_GLOBAL = "async.global"
    ASYNC_SHARED = "async.shared"
    TENSORMAP = "tensormap"
    GENERIC = "generic"


class BarrierReductionAttr(AngleEnumAttr[BarrierReduction], name="nvvm.reduction"): ...


class CacheEvictionPriorityAttr(
    KeywordAttr[CacheEvictionPriority], name="nvvm.cache_eviction_priority"
): ...


class ClusterLaunchControlQueryTypeAttr(
    KeywordAttr[ClusterLaunchControlQueryType], name="nvvm.cluster_launch_control_query_type"
): ...


class CTAGroupKindAttr(AngleEnumAttr[CTAGroupKind], name="nvvm.cta_group"):
    @property
    def size(self) -> int:
        """How many blocks take part."""
        return 1 if self.data is CTAGroupKind.CTA_1 else 2


class DotAccumulateTypeAttr(AngleEnumAttr[DotAccumulateType], name="nvvm.dot_accumulate_type"): ...


class FPRoundingModeAttr(AngleEnumAttr[FPRoundingMode], name="nvvm.fp_rnd_mode"): ...


class GridDepActionKindAttr(KeywordAttr[GridDepActionKind], name="nvvm.grid_dep_action"): ...


class LoadCacheModifierKindAttr(
    KeywordAttr[LoadCacheModifierKind], name="nvvm.load_cache_modifier"
): ...


class MatchSyncKindAttr(KeywordAttr[MatchSyncKind], name="nvvm.match_sync_kind"): ...


class MemOrderKindAttr(AngleEnumAttr[MemOrderKind], name="nvvm.mem_order"): ...


class MemScopeKindAttr(AngleEnumAttr[MemScopeKind], name="nvvm.mem_scope"): ...


class PermuteModeAttr(AngleEnumAttr[PermuteMode], name="nvvm.permute_mode"): ...


class PrefetchCacheLevelAttr(KeywordAttr[PrefetchCacheLevel], name="nvvm.prefetch_cache_level"): ...


class ProxyKindAttr(AngleEnumAttr[ProxyKind], name="nvvm.proxy_kind"): ...


class ReduxKindAttr(KeywordAttr[ReduxKind], name="nvvm.redux_kind"): ...


class SaturationModeAttr(AngleEnumAttr[SaturationMode], name="nvvm.sat_mode"): ...


class SetMaxRegisterActionAttr(KeywordAttr[SetMaxRegisterAction], name="nvvm.action"): ...


class SharedSpaceAttr(AngleEnumAttr[SharedSpace], name="nvvm.shared_space"): ...


class ShflKindAttr(KeywordAttr[ShflKind], name="nvvm.shfl_kind"): ...


class TMALoadModeAttr(AngleEnumAttr[TMALoadMode], name="nvvm.tma_load_mode"): ...


class TMAReduxKindAttr(AngleEnumAttr[TMAReduxKind], name="nvvm.tma_redux_kind"): ...


class TMAStoreModeAttr(AngleEnumAttr[TMAStoreMode], name="nvvm.tma_store_mode"): ...


class VoteSyncKindAttr(KeywordAttr[VoteSyncKind], name="nvvm.vote_sync_kind"): ...


class MemorySpaceAttr(AngleEnumAttr[MemorySpace], name="nvvm.memory_space"):
    @property
    def address_space(self) -> int:
        return dict(zip(MemorySpace, (0, 1, 3, 4, 5, 6, 7), strict=True))[self.data]
