"""The amdgpu dialect's constructors, and what its lowering refuses."""

import pytest
from xdsl.dialects import builtin as b
from xdsl.dialects.builtin import MemRefType, VectorType, f16, f32, i8, i16, i32
from xdsl.ir import Block

import xgpu
from xgpu.dialects import amdgpu, gpu
from xgpu.transforms.amdgpu_to_rocdl import AMDGPUToROCDLPass


def value(type, length=None):
    return Block(arg_types=[VectorType(type, [length]) if length else type]).args[0]


def test_constructors_build_valid_ops():
    x, word, index = value(f32), value(i32), value(b.IndexType())
    fp8, scales, halves = value(b.f8E4M3FN, 4), value(b.f8E8M0FNU, 4), value(f16, 4)
    workgroup = gpu.AddressSpaceAttr(gpu.AddressSpace.WORKGROUP)
    buffer = value(MemRefType(f32, [8], b.StridedLayoutAttr([1], 4)))
    tile = value(MemRefType(f32, [8], memory_space=workgroup))
    base, picks = amdgpu.TDMBaseType(f32), amdgpu.TDMGatherBaseType(f32, i16)
    sizes = {"global_sizes": [index, 8], "global_strides": [8, 1], "shared_sizes": [2, 8]}
    fp4, fp4_rows, pair = value(b.f4E2M1FN, 32), value(b.f4E2M1FN, 64), VectorType(f32, [2])
    c4, c8 = value(f32, 4), value(f32, 8)
    for op, text in [
        (amdgpu.FatRawBufferCastOp(buffer, reset_offset=True), "to memref<8xf32, #amdgpu"),
        (amdgpu.RawBufferLoadOp([], buffer, [word], f32, index_offset=2), "indexOffset = 2"),
        (amdgpu.RawBufferStoreOp([x], buffer, [word], sgpr_offset=word), "sgprOffset"),
        (amdgpu.RawBufferAtomicCmpswapOp([x, x], buffer, [word], f32), "f32 -> memref"),
        (amdgpu.DPPOp(x, x, amdgpu.DPPPerm.QUAD_PERM, [1, 0, 3, 2]), "quad_perm([1 : i32, 0"),
        (amdgpu.DPPOp(x, x, amdgpu.DPPPerm.ROW_SHL, 2), "row_shl(2 : i32)"),
        (amdgpu.SwizzleBitModeOp(x, xor_mask=1), "31 0 1"),
        (amdgpu.PermlaneSwapOp(x, 32, bound_ctrl=True), "32 {bound_ctrl = true}"),
        (amdgpu.SchedBarrierOp(amdgpu.SchedBarrierOpt.VALU), "<valu>"),
        (amdgpu.MemoryCounterWaitOp(ds=0), "wait ds(0)"),
        (amdgpu.ExtPackedFp8Op(fp8, index=3), "[3]"),
        (amdgpu.ScaledExtPackedOp(fp8, x, pair, index=1), "[1]"),
        (amdgpu.ScaledExtPackedMatrixOp(value(b.f8E5M2, 8), scales, c8.type), "blockSize(32)"),
        (amdgpu.PackedTrunc2xFp8Op(x, None, fp8, fp8.type, word=1), "undef into"),
        (amdgpu.PackedStochRoundFp8Op(x, word, None, fp8.type, index=2), "undef"),
        (amdgpu.PackedScaledTruncOp(value(pair), x, fp8, fp8.type), "into vector<4x"),
        (amdgpu.MFMAOp(halves, halves, c4, shape=(16, 16, 16)), "16x16x16"),
        (amdgpu.SparseMFMAOp(halves, value(f16, 8), c4, value(i8, 4), shape=(16, 16, 32)), "x32"),
        (amdgpu.ScaledMFMAOp(fp4, fp4, c4, (scales, scales), shape=(16, 16, 128)), "x128"),
        (amdgpu.WMMAOp(value(i8, 8), value(i8, 8), value(i32, 8), clamp=True), "{clamp}"),
        (amdgpu.ScaledWMMAOp(fp4_rows, fp4_rows, c8, (scales, scales)), "a_first_scale_lane = 0"),
        (amdgpu.GatherToLDSOp((buffer, [index]), (tile, [index]), f32), ": f32,"),
        (amdgpu.TransposeLoadOp((tile, [index]), halves.type), "-> vector<4xf16>"),
        (amdgpu.MakeDmaBaseOp((buffer, [index]), (tile, [index]), base), "tdm_base<f32>"),
        (amdgpu.MakeDmaDescriptorOp(value(base), **sizes, padding=(word, word)), "padShared"),
        (amdgpu.MakeGatherDmaDescriptorOp(value(picks), value(i16, 2), **sizes), "[2, 8]"),
        (amdgpu.TensorLoadToLDSOp(value(amdgpu.TDMDescriptorType())), "tdm_descriptor"),
    ]:
        op.verify()
        assert text in str(op)


DESCRIBE = "amdgpu.make_dma_descriptor %base {} : !amdgpu.tdm_base<i8> -> !amdgpu.tdm_descriptor"
FOUR_DIMENSIONS = "globalSize [2, 2, 2, 2] globalStride [8, 4, 2, 1] sharedSize [2, 2, 2, 2]"


@pytest.mark.parametrize(
    ("chipset", "op", "message"),
    [
        ("sm_90", "amdgpu.dpp %n %n row_mirror : i32", "invalid chipset name 'sm_90'"),
        ("gfx803", "amdgpu.raw_buffer_load %m[] : memref<f32> -> f32", "needs gfx9 or later"),
        (
            "gfx90a",
            "amdgpu.mfma 4x4x4 %d * %d + %d {blocks = 4 : i32, negateA} blgp = none"
            " : f64, f64, f64",
            "negation needs gfx942",
        ),
        (
            "gfx1250",
            DESCRIBE.format("globalSize [8] globalStride [1] sharedSize [65536]"),
            "65536 does not fit in its 16 bits",
        ),
        (
            "gfx1250",
            DESCRIBE.format(f"{FOUR_DIMENSIONS} iterate %i, %n, %i"),
            "iterates over at most 3 dimensions",
        ),
    ],
)
def test_lowering_refuses(chipset, op, message):
    arguments = "%m: memref<f32>, %d: f64, %n: i32, %i: index, %base: !amdgpu.tdm_base<i8>"
    module = xgpu.parse(f"func.func @f({arguments}) {{\n%0 = {op}\nreturn\n}}")
    with pytest.raises(xgpu.Error, match=message):
        AMDGPUToROCDLPass(chipset=chipset).run(module)
