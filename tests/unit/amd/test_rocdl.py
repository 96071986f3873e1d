"""The rocdl dialect: what each chip has, and the constructors."""

import os
import subprocess
from pathlib import Path

import pytest
from xdsl.dialects.builtin import VectorType, f16, f32, i1, i16, i32, i64
from xdsl.ir import Block

import xgpu
from xgpu.backend.llvm_ir import to_llvm_ir
from xgpu.dialects import llvm, rocdl

FILECHECK = Path(__file__).parents[2] / "filecheck"
LLC = Path(os.environ.get("LLVM_BIN", "/usr/lib/llvm-22/bin"), "llc")


def values(*types):
    return Block(arg_types=types).args


def selects(op, chip):
    """The cases have gfx12's WMMA operands and an f64 maximum, which some chips lack."""
    if op.name.startswith("rocdl.mfma.") and op.res.type != op.args[2].type:
        return False  # the case of a mistyped result, which must stay unused
    if chip.startswith("gfx11") and isinstance(op, rocdl.WmmaOp):
        return False
    if op.name.endswith("atomic.fmax") and chip in ("gfx1100", "gfx1201"):
        return False
    only_on = op.get_trait(rocdl.OnlyOn)
    return only_on is None or only_on.missing_on(chip) is None


@pytest.mark.skipif(not LLC.exists(), reason="needs LLVM 22's llc")
@pytest.mark.parametrize("chip", ["gfx90a", "gfx942", "gfx950", "gfx1100", "gfx1201", "gfx1250"])
def test_llvm_selects_what_a_chip_is_said_to_have(chip):
    module = xgpu.parse((FILECHECK / "Target/LLVMIR/rocdl.mlir").read_text())
    for op in [op for op in module.walk() if op.name.startswith("rocdl.")]:
        if not selects(op, chip):
            op.parent.erase_op(op)
        elif op.results:
            sink = op.parent.insert_arg(llvm.PointerType(1), len(op.parent.args))
            op.parent.insert_op_after(llvm.StoreOp(op.results[0], sink, volatile=True), op)
    for function in module.ops:
        function.function_type = llvm.FunctionType(function.body.block.arg_types)
    command = [
        LLC,
        "-mtriple=amdgcn-amd-amdhsa",
        f"-mcpu={chip}",
        "-filetype=obj",
        "-o",
        os.devnull,
    ]
    result = subprocess.run(command, input=to_llvm_ir(module), capture_output=True, text=True)
    assert result.returncode == 0, result.stderr[:500]


def test_a_missing_op_names_the_chips_that_have_it():
    only_on = rocdl.Permlane16SwapOp.get_trait(rocdl.OnlyOn)
    assert only_on.missing_on("gfx1250") is None
    assert only_on.missing_on("gfx942") == "needs gfx950 or gfx125x, not gfx942"


def test_constructors_build_valid_ops():
    x, word, wide, short, lds, memory, resource = values(
        f32, i32, i64, i16, *map(llvm.PointerType, (3, 1, 8))
    )
    halves, four, eight = values(VectorType(f16, [2]), VectorType(i32, [4]), VectorType(i32, [8]))
    for op, text in [
        (rocdl.ThreadIdXOp(range=llvm.ConstantRangeAttr(32, 0, 8)), "range <i32, 0, 8> : i32"),
        (rocdl.GridDimZOp(), "grid.dim.z : i64"),
        (rocdl.BallotOp(*values(i1), i64), ": i64"),
        (rocdl.ReadlaneOp(x, word), "(f32, i32) -> f32"),
        (rocdl.ReadfirstlaneOp(x), ": f32"),
        (rocdl.PermlaneX16Op(x, x, word, word, type=f32, bound_control=True), "false, true"),
        (rocdl.BarrierInitOp(lds, members=4), "member_cnt = 4"),
        (rocdl.BarrierJoinOp(lds), "!llvm.ptr<3>"),
        (rocdl.BarrierSignalIsfirstOp(-1), "id = -1 -> i1"),
        (rocdl.GetBarrierStateOp(2), "id = 2 -> i32"),
        (rocdl.GetNamedBarrierStateOp(lds), "-> i32"),
        (rocdl.SchedGroupBarrier(8, 2, 1), "8, 2, 1"),
        (rocdl.SSleepOp(3), "sleep 3"),
        (rocdl.SNopOp(3), "nop 3"),
        (rocdl.SetPrioOp(3), "setprio 3"),
        (rocdl.IglpOpt(1), "opt 1"),
        (rocdl.GlobalLoadLDSOp(memory, lds, size=4, offset=8), "4, 8, 0"),
        (rocdl.GlobalLoadAsyncToLDSB8Op(memory, lds, aux=1), "0, 1 :"),
        (rocdl.ClusterLoadAsyncToLDSB8Op(memory, lds, word, offset=4), "4, 0, %"),
        (rocdl.TensorLoadToLDSD2Op(four, eight, cache_policy=2), "cachepolicy 2"),
        (rocdl.GlobalPrefetchOp(memory, scope=8), "scope 8"),
        (rocdl.DsAtomicBarrierArriveRtnOp(lds, wide), "-> i64"),
        (rocdl.DsAtomicAsyncBarrierArriveOp(lds), "!llvm.ptr<3>"),
        (rocdl.MakeBufferRsrcOp(memory, short, wide, word), "to <8>"),
        (rocdl.RawBufferLoadOp(four, word, word, word, f32), ": f32"),
        (rocdl.RawPtrBufferLoadLdsOp(resource, lds, *[word] * 5), "load.lds"),
        (rocdl.CvtPkRtzOp(x, x), "vector<2xf16>"),
        (rocdl.CvtScaleF32F16Fp8Op(halves, word, x, select=(2, 1)), "[true] : vector<2xf16>"),
        (rocdl.FMed3Op(x, x, x), ": f32"),
        (rocdl.RcpOp(x), "f32 -> f32"),
    ]:
        op.verify()
        assert text in str(op)
