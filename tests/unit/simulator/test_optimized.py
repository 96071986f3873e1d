"""The simulator on code that LLVM has optimised: xgpu's own, and that of other compilers."""

import math
import re
from pathlib import Path

import numpy as np
import pytest
from simulator.harness import BOTH_VENDORS

import xgpu
from xgpu.backend import toolchain
from xgpu.tools.main import main

FALSE_NOALIAS = """
gpu.module @m {
  llvm.func @update(%a: !llvm.ptr {llvm.noalias}, %b: !llvm.ptr {llvm.noalias}) -> i32 {
    %one = llvm.mlir.constant(1 : i32) : i32
    %two = llvm.mlir.constant(2 : i32) : i32
    llvm.store %one, %a : i32, !llvm.ptr
    llvm.store %two, %b : i32, !llvm.ptr
    %seen = llvm.load %a : !llvm.ptr -> i32
    llvm.return %seen : i32
  }
  gpu.func @k(%x: memref<2xi32>) kernel {
    %c1 = arith.constant 1 : index
    %start = memref.extract_aligned_pointer_as_index %x : memref<2xi32> -> index
    %address = arith.index_cast %start : index to i64
    %p = llvm.inttoptr %address : i64 to !llvm.ptr
    %seen = llvm.call @update(%p, %p) : (!llvm.ptr, !llvm.ptr) -> i32
    memref.store %seen, %x[%c1] : memref<2xi32>
    gpu.return
  }
}
func.func @main(%x: memref<2xi32>) {
  %c1 = arith.constant 1 : index
  gpu.launch_func @m::@k blocks in (%c1, %c1, %c1) threads in (%c1, %c1, %c1)
    args(%x : memref<2xi32>)
  return
}
"""
FALSE_NOALIAS = f"module attributes {{gpu.container_module}} {{{FALSE_NOALIAS}}}"


def kernel(body, target, parameters="%x: memref<?xi32>", more=""):
    text = f"""gpu.module @m {{ gpu.func @k({parameters}) kernel {{ %tid = gpu.thread_id x
    {body}
    gpu.return }} {more} }}"""
    return xgpu.compile(text, target).kernels["k"]


@pytest.mark.parametrize("target", BOTH_VENDORS)
def test_a_false_noalias_gives_the_wrong_result(target):
    program, x = xgpu.compile(FALSE_NOALIAS, target), np.zeros(2, np.int32)
    program.run("main", x, device="sim")
    assert x[1] == 2
    program.run("main", x, optimized=True)
    assert x[1] == 1


def test_bisection_ends_with_the_optimiser():
    found = xgpu.bisect(FALSE_NOALIAS, "sm_90", np.zeros(2, np.int32), pipeline="cse")
    assert found.culprit == "llvm-optimizer"
    assert "element [1]" in found.reason
    assert " load " in found.step.before
    assert " load " not in found.step.after


@pytest.mark.parametrize("target", BOTH_VENDORS)
def test_findings_keep_their_lines(target):
    body = """%v = memref.load %x[%tid] : memref<?xi32>
    %w = arith.muli %v, %v : i32
    memref.store %w, %x[%tid] : memref<?xi32>"""
    with pytest.raises(xgpu.Error, match=r"out of bounds: 4-byte load by thread \(3") as caught:
        kernel(body, target).launch(1, 4, np.zeros(3, np.int32), check=True, optimized=True)
    assert caught.value.location[:2] == ("<string>", 2)
    assert "memref.load" in str(caught.value)


@pytest.mark.parametrize("target", BOTH_VENDORS)
def test_printing(target, capsys):
    kernel('gpu.printf "thread %lld\\n", %tid : index', target, "").launch(1, 2, optimized=True)
    assert capsys.readouterr().out == "thread 0\nthread 1\n"


@pytest.mark.parametrize("target", BOTH_VENDORS)
def test_the_vendors_math_runs(target):
    if (toolchain.LIBDEVICE if target == "sm_90" else toolchain.OCML).find(None) is None:
        pytest.skip("needs the vendor's math library")
    names, inputs = ["sin", "tan", "log1p", "erf", "cbrt", "atan"], [0.3, 2.5, 1e4, 1e22, math.nan]
    types = {"f32": np.float32, "f64": np.float64}
    body = "\n".join(
        f"""%row{row}{t} = arith.constant {row} : index
        %in{row}{t} = memref.load %{t}[%row{row}{t}, %tid] : memref<?x?x{t}>
        %out{row}{t} = math.{name} %in{row}{t} : {t}
        memref.store %out{row}{t}, %{t}[%row{row}{t}, %tid] : memref<?x?x{t}>"""
        for row, name in enumerate(names)
        for t in types
    )
    arrays = [np.array([inputs] * len(names), each) for each in types.values()]
    expected = [[[getattr(math, f)(x) for x in each[0].tolist()] for f in names] for each in arrays]
    parameters = ", ".join(f"%{t}: memref<?x?x{t}>" for t in types)
    kernel(body, target, parameters).launch(1, len(inputs), *arrays, check=True, optimized=True)
    for found, wanted in zip(arrays, expected, strict=True):
        np.testing.assert_allclose(found, wanted, rtol=4 * np.finfo(found.dtype).eps)


def test_only_the_simulator_has_the_option():
    with pytest.raises(xgpu.Error, match="'optimized' is an option of the simulator"):
        kernel("", "sm_90", "").launch(1, 1, device="cuda", optimized=True)


def test_globals_do_not_move_between_the_two_forms():
    body = """%p = llvm.mlir.addressof @count : !llvm.ptr
    %one = llvm.mlir.constant(1 : i32) : i32
    %old = llvm.atomicrmw add %p, %one monotonic : !llvm.ptr, i32
    memref.store %old, %x[%tid] : memref<?xi32>"""
    counting = kernel(body, "sm_90", more="llvm.mlir.global internal @count(5 : i32) : i32")
    x = np.zeros(1, np.int32)
    for check in (False, True):
        counting.launch(1, 1, x, check=check, optimized=True)
    assert x[0] == 6
    with pytest.raises(xgpu.Error, match="globals are on the simulator of optimised code"):
        counting.launch(1, 1, x, device="sim")


SPECULATED = """
define ptx_kernel void @k(ptr %x) {{
  %t = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %left = sub nuw i32 1, %t
  %is.near = icmp ult i32 %t, {}
  %value = select i1 %is.near, i32 %left, i32 7
  %p = getelementptr i32, ptr %x, i32 %t
  store i32 %{}, ptr %p
  ret void
}}
"""


def test_a_value_that_is_discarded_may_break_its_flags():
    x = np.zeros(3, np.int32)
    xgpu.compile(SPECULATED.format(2, "value"), "sm_90").kernels["k"].launch(1, 3, x, check=True)
    assert x.tolist() == [1, 0, 7]
    with pytest.raises(xgpu.Error, match="broken assumption 'nuw'"):
        xgpu.compile(SPECULATED.format(2, "left"), "sm_90").kernels["k"].launch(1, 3, x, check=True)


AMD_CALLS = [
    ("class.f32(float -0.0, i32 %thirty.two)", "i1", 1),
    ("frexp.exp.i32.f32(float 48.0)", "i32", 6),
    ("sbfe.i32(i32 192, i32 4, i32 4)", "i32", -4),
    ("ubfe.i32(i32 -1, i32 28, i32 9)", "i32", 15),
    ("alignbyte(i32 1, i32 -1, i32 3)", "i32", 0x1FF),
    ("perm(i32 17, i32 32768, i32 u0x0C080D04)", "i32", 0xFFFF11),
    ("mul.i24.i32(i32 u0xFFFFFF, i32 3)", "i32", -3),
    ("sdot4(i32 u0x02FF, i32 u0x0403, i32 1, i1 false)", "i32", 6),
    ("udot8(i32 u0xF, i32 u0xF, i32 -2, i1 true)", "i32", -1),
    ("icmp.i64.i32(i32 %t, i32 2, i32 36)", "i64", 3),
    ("fcmp.i64.f32(float 1.0, float 2.0, i32 12)", "i64", 7),
    ("inverse.ballot.i64(i64 4)", "i1", 1),
    ("writelane.i32(i32 9, i32 2, i32 4)", "i32", 9),
    ("wave.reduce.umax.i32(i32 %t, i32 0)", "i32", 2),
]
NVIDIA_CALLS = [
    ("mulhi.ui(i32 -1, i32 4)", "i32", 3),
    ("d2i.hi(double 1.0)", "i32", 0x3FF0_0000),
    ("f2i.rm(float -0.5)", "i32", -1),
    ("reflect(ptr @arch)", "i32", 900),
    ("atomic.add.gen.i.cta.i32.p0(ptr %x, i32 0)", "i32", 3),
]


@pytest.mark.parametrize(
    ("target", "prefix", "convention", "id", "calls"),
    [
        ("gfx942", "amdgcn", "amdgpu_kernel", "workitem.id.x", AMD_CALLS),
        ("sm_90", "nvvm", "ptx_kernel", "read.ptx.sreg.tid.x", NVIDIA_CALLS),
    ],
)
def test_intrinsics_that_other_compilers_call(target, prefix, convention, id, calls):
    """The last of three threads has these results."""
    body = "\n".join(
        f"""%r{n} = call {type} @llvm.{prefix}.{text}
        %w{n} = {"bitcast" if type == "i64" else "zext"} {type} %r{n} to i64
        %p{n} = getelementptr i32, ptr %x, i32 {n}
        %n{n} = trunc i64 %w{n} to i32
        store i32 %n{n}, ptr %p{n}"""
        for n, (text, type, _) in enumerate(calls)
    )
    text = f"""@arch = constant [12 x i8] c"__CUDA_ARCH\\00"
    define {convention} void @k(ptr %x, i32 %thirty.two) {{
    %t = call i32 @llvm.{prefix}.{id}()
    {body}
    ret void }}"""
    x = np.zeros(len(calls), np.int32)
    xgpu.compile(text, target).kernels["k"].launch(1, 3, x, 32, device="sim")
    assert x.tolist() == [expected for _, _, expected in calls]


def test_the_command_takes_the_flag_and_prints_warnings(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    Path("k.mlir").write_text(FALSE_NOALIAS)
    np.save("x.npy", np.zeros(2, np.int32))
    assert main(["run", "k.mlir", "--args", "x.npy", "--save", "--optimized"]) == 0
    assert np.load("x.npy").tolist() == [2, 1]
    Path("k.ll").write_text("define ptx_kernel void @k(ptr %x) {\nstore i32 1, ptr %x\nret void }")
    launch = ["--grid", "1", "--block", "2", "--args", "x.npy"]
    assert main(["run", "k.ll", "--target", "sm_90", *launch, "--check", "--optimized"]) == 0
    assert re.match(r"k.ll:2:\d+: warning: redundant store.*\nstore i32 1", capsys.readouterr().err)
