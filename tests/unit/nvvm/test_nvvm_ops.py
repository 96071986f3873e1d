"""Constructors and chip requirements of the nvvm ops."""

import pytest
from xdsl.dialects import builtin
from xdsl.dialects.builtin import bf16, f16, f32, f64, i1, i8, i16, i32, i64, i128
from xdsl.utils.test_value import create_ssa_value as value

from xgpu.dialects import llvm
from xgpu.dialects import nvvm as n
from xgpu.dialects.nvvm.base import vector

T = n.MMATypes


def constructed():
    p, b, s, x, w, f, d = map(value, (i1, i8, i16, i32, i64, f32, f64))
    ptr, glob, shared, tmem, remote = (value(llvm.PointerType(i)) for i in (0, 1, 3, 6, 7))
    h2, b2, b4, f4 = (value(vector(*each)) for each in ((2, f16), (2, i8), (4, i8), (4, f32)))
    e4m3, e2m3 = builtin.Float8E4M3FNType(), builtin.Float6E2M3FNType()
    e2m1, e8m0 = builtin.Float4E2M1FNType(), builtin.Float8E8M0FNUType()
    row, col, rn = n.MMALayout.ROW, n.MMALayout.COL, n.FPRoundingMode.RN
    scope, signed = n.MemScopeKind.CLUSTER, n.DotAccumulateType.SIGNED
    doubles, m8n8, b16 = n.Shape(8, 8, 4), n.LdStMatrixShapeAttr(8, 8), n.LdStMatrixEltType.B16
    floats, fp4, scale = llvm.StructType([f32] * 4), (T.E2M1, T.E2M1), [x, s, s]
    scaling = n.BlockScaling(n.MMABlockScaleKind.MXF4, n.ScaleVecSize.X2, n.BlockScaleFormat.UE8M0)
    dense, sparse = n.Tcgen05Product(tmem, w, w, x, p), n.Tcgen05Product(tmem, w, w, x, p, tmem)
    tf32 = n.WgmmaMatrix(w, n.WGMMATypes.TF32, row), n.WgmmaMatrix(w, n.WGMMATypes.TF32, col)
    return [
        *(
            kind()
            for kind in n.DIALECT.operations
            if issubclass(kind, n.registers.RegisterOp | n.barriers.ClusterBarrierOp)
        ),
        *(kind() for kind in n.base.BareOp.__subclasses__()),
        n.ThreadIdXOp(llvm.ConstantRangeAttr(32, 0, 8)),
        n.ShflOp(x, f, x, x, n.ShflKind.UP, return_value_and_is_valid=True),
        n.VoteSyncOp(x, p, n.VoteSyncKind.BALLOT),
        n.MatchSyncOp(x, w, n.MatchSyncKind.ALL),
        n.ReduxOp(f, x, n.ReduxKind.FMAX, nan=True),
        n.SyncWarpOp(x),
        n.ElectSyncOp(),
        n.BarrierOp(reduction=(n.BarrierReduction.OR, x)),
        n.BarrierArriveOp(None, x),
        n.MembarOp(scope),
        n.FenceProxyOp(n.ProxyKind.ASYNC_SHARED, n.SharedSpace.CTA),
        n.FenceProxyAcquireOp(ptr, x, scope),
        n.FenceProxyReleaseOp(scope),
        *(kind(n.MemOrderKind.RELEASE) for kind in n.barriers.RestrictedFenceOp.__subclasses__()),
        n.MBarrierInitOp(ptr, x, predicate=p),
        n.MBarrierInvalOp(ptr),
        n.CpAsyncMBarrierArriveOp(ptr, noinc=True),
        n.MBarrierTryWaitParityOp(ptr, x, x),
        *(kind(shared, x) for kind in n.mbarrier.MBarrierNocompleteOp.__subclasses__()),
        *(kind(remote, x, scope=scope) for kind in n.mbarrier.MBarrierTxOp.__subclasses__()),
        *(kind(remote, x) for kind in (n.MBarrierArriveOp, n.MBarrierArriveDropExpectTxOp)),
        *(
            kind(ptr, x, relaxed=True)
            for kind in (n.MBarrierArriveDropOp, n.MBarrierArriveExpectTxOp)
        ),
        *(kind(ptr, w) for kind in n.mbarrier.MBarrierWaitOp.__subclasses__()),
        n.CpAsyncOp(shared, glob, 16, n.LoadCacheModifierKind.CG, x),
        *(
            kind(1)
            for kind in (n.CpAsyncWaitGroupOp, n.CpAsyncBulkWaitGroupOp, n.WgmmaWaitGroupSyncOp)
        ),
        n.CpAsyncBulkGlobalToSharedClusterOp(remote, glob, shared, x, multicast_mask=s),
        n.CpAsyncBulkSharedCTAToSharedClusterOp(remote, shared, shared, x),
        n.CpAsyncBulkSharedCTAToGlobalOp(glob, shared, x, byte_mask=s),
        n.CpAsyncBulkPrefetchOp(glob, x, l2_cache_hint=w),
        n.PrefetchOp(ptr, in_param_space=True),
        n.BulkStoreOp(shared, w),
        n.MapaOp(shared, x),
        n.CpAsyncBulkTensorGlobalToSharedClusterOp(shared, ptr, [x], shared),
        n.CpAsyncBulkTensorPrefetchOp(ptr, [x] * 3, mode=n.TMALoadMode.IM2COL, im2col_offsets=[s]),
        n.CpAsyncBulkTensorSharedCTAToGlobalOp(ptr, shared, [x], predicate=p),
        n.CpAsyncBulkTensorReduceOp(ptr, shared, [x], n.TMAReduxKind.ADD),
        n.ConvertFloatToTF32Op(f, rn),
        *(kind(f, f, rn) for kind in n.conversions.ConvertToHalvesOp.__subclasses__()),
        n.ConvertF32x2ToF4x2Op(f, f, i8, e2m1),
        n.ConvertF32x2ToF6x2Op(f, f, i16, e2m3),
        n.ConvertF32x2ToF8x2Op(f, f, i16, e4m3, rn),
        n.ConvertF16x2ToF8x2Op(h2, i16, e4m3),
        n.ConvertBF16x2ToF8x2Op(value(vector(2, bf16)), i16, e8m0, n.FPRoundingMode.RZ),
        n.ConvertF32x4ToF8x4Op(f4, x, e4m3),
        n.ConvertF32x4ToF6x4Op(f4, x, e2m3),
        n.ConvertF32x4ToF4x4Op(f4, x, e2m1),
        n.ConvertF8x2ToF16x2Op(b2, e4m3),
        n.ConvertF6x2ToF16x2Op(b2, e2m3),
        n.ConvertF4x2ToF16x2Op(b, e2m1, relu=True),
        n.ConvertF8x2ToBF16x2Op(b2, e8m0),
        n.RcpApproxFtzF32Op(f),
        n.PermuteOp(x, None, x, n.PermuteMode.RC8),
        n.DotAccumulate4WayOp(b4, b4, x, signed, signed),
        n.DotAccumulate2WayOp(value(vector(2, i16)), b4, x, signed, signed),
        n.NanosleepOp(x),
        n.PMEventOp(mask=0),
        n.SetMaxRegisterOp(n.SetMaxRegisterAction.DECREASE, 40),
        n.GriddepcontrolOp(n.GridDepActionKind.WAIT),
        n.ClusterLaunchControlTryCancelOp(shared, shared),
        n.ClusterLaunchControlQueryCancelOp(
            value(i128), n.ClusterLaunchControlQueryType.IS_CANCELED
        ),
        n.InlinePtxOp("mov.b32 {$w0}, {$r0};", [x], [f32]),
        n.WMMALoadOp(ptr, x, doubles, n.MMAFrag.A, T.F64, row),
        n.WMMAStoreOp(ptr, [d, d], x, doubles, T.F64, row),
        n.WMMAMmaOp([d] * 4, doubles, T.F64, T.F64, row, col),
        n.LdMatrixOp(shared, 2, row, m8n8, b16),
        n.StMatrixOp(shared, [x], col, m8n8, b16),
        n.MmaOp([h2] * 2, [h2], [f] * 4, floats, n.Shape(16, 8, 8), (T.F16, T.F16)),
        n.MmaSpOp([x] * 2, [x] * 2, [f] * 4, x, x, floats, n.Shape(16, 8, 8), (T.TF32, T.TF32)),
        n.MmaBlockScaleOp([x] * 4, [x] * 2, [f] * 4, scale * 2, n.Shape(16, 8, 64), fp4, scaling),
        n.MmaSpBlockScaleOp(
            [x] * 4, [x] * 4, [f] * 4, [x, x, *scale * 2], n.Shape(16, 8, 128), fp4, scaling
        ),
        n.WgmmaMmaAsyncOp(value(floats), *tf32, n.Shape(64, 8, 8), n.WGMMATypes.F32),
        n.Tcgen05AllocOp(shared, x, group=n.CTAGroupKind.CTA_2),
        n.Tcgen05DeallocOp(tmem, x),
        n.Tcgen05RelinquishAllocPermitOp(),
        n.Tcgen05CommitOp(shared, multicast_mask=s),
        n.Tcgen05ShiftOp(tmem),
        n.Tcgen05CpOp(tmem, w, n.Tcgen05CpShape.SHAPE_4X256B),
        n.Tcgen05FenceOp(n.Tcgen05FenceKind.AFTER),
        n.Tcgen05WaitOp(n.Tcgen05WaitKind.STORE),
        n.Tcgen05LdOp(tmem, i32, n.Tcgen05LdStShape.SHAPE_16X32BX2, offset=w),
        n.Tcgen05StOp(tmem, x, n.Tcgen05LdStShape.SHAPE_32X32B, unpack=True),
        n.Tcgen05MmaSmemDescOp(x, x, x, b, p, b),
        n.Tcgen05MMAOp(dense, n.Tcgen05MMAKind.F16, scale_input_d=w),
        n.Tcgen05MMASparseOp(sparse, n.Tcgen05MMAKind.I8),
        n.Tcgen05MMABlockScaleOp(dense, tmem, tmem, scaling.kind),
        n.Tcgen05MMASparseBlockScaleOp(sparse, tmem, tmem, scaling.kind),
        n.Tcgen05MMAWsOp(dense, n.Tcgen05MMAKind.F16, zero_col_mask=w),
        n.Tcgen05MMAWsSparseOp(sparse, n.Tcgen05MMAKind.TF32),
    ]


def test_every_op_has_a_constructor_that_builds_it_valid():
    ops = constructed()
    for op in ops:
        op.verify()
    assert set(map(type, ops)) == set(n.DIALECT.operations)


@pytest.mark.parametrize(
    ("chips", "have", "lack"),
    [
        (90, "sm_90 sm_90a sm_120f", "sm_89 gfx942"),
        ("90a", "sm_90a", "sm_90 sm_100a"),
        ("100f 110a", "sm_100a sm_100f sm_103a sm_101a sm_110a", "sm_100 sm_110f sm_120a sm_90a"),
    ],
)
def test_chips_that_have_an_instruction(chips, have, lack):
    missing_on = n.RequiresSM(chips).missing_on
    assert not any(map(missing_on, have.split()))
    assert all(map(missing_on, lack.split()))


def test_a_variant_can_need_more_than_its_op():
    mask = value(i32)
    integer = n.ReduxOp(mask, mask, n.ReduxKind.MAX).requires()
    floating = n.ReduxOp(value(f32), mask, n.ReduxKind.FMAX).requires()
    assert integer.missing_on("sm_75") == "sm_80 or later"
    assert integer.missing_on("sm_90") is None
    assert (floating.missing_on("sm_90"), floating.ptx) == ("sm_100a or sm_100f", 86)
