"""LLVM IR as an input of xgpu. `tests/filecheck/Target/LLVMIR/Import` has what MLIR does too."""

import cProfile
import gc
import re
import subprocess
import sys
from collections import Counter

import llvmlite.binding as binding
import numpy as np
import pytest

import xgpu
from xgpu.backend.importer import ImportOptions, import_llvm
from xgpu.backend.llvm_ir import to_llvm_ir
from xgpu.tools.main import main

CUDA = """\
target triple = "nvptx64-nvidia-cuda"
@tile = internal addrspace(3) global [64 x i32] undef

define ptx_kernel void @rotate(ptr %data) "target-cpu"="sm_80" "nvvm.maxntid"="64" {
  %id = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %mine = getelementptr i32, ptr %data, i32 %id
  %value = load i32, ptr %mine
  %slot = getelementptr i32, ptr addrspace(3) @tile, i32 %id
  store i32 %value, ptr addrspace(3) %slot

  call void @llvm.nvvm.barrier0() ; which LLVM upgrades
  %next = add i32 %id, 1
  %wrapped = and i32 %next, 63
  %other = getelementptr i32, ptr addrspace(3) @tile, i32 %wrapped
  %rotated = load i32, ptr addrspace(3) %other
  store i32 %rotated, ptr %mine
  ret void
}
"""

HIP = """\
define amdgpu_kernel void @size(ptr addrspace(1) %out) "target-cpu"="gfx942" {
  %hidden = call align 8 ptr addrspace(4) @llvm.amdgcn.implicitarg.ptr()
  %field = getelementptr i8, ptr addrspace(4) %hidden, i64 12
  %size = load i16, ptr addrspace(4) %field
  %old = atomicrmw max ptr addrspace(1) %out, i16 %size monotonic, !amdgpu.no.remote.memory !{}
  ret void
}
"""


def rotated(source, target=None):
    data = np.arange(64, dtype=np.int32)
    xgpu.compile(source, target).kernels["rotate"].launch(1, 64, data, device="sim", check=True)
    return data.tolist()


def test_text_files_and_bitcode_run_alike(tmp_path):
    (text := tmp_path / "kernel.ll").write_text(CUDA)
    (bitcode := tmp_path / "kernel.bc").write_bytes(binding.parse_assembly(CUDA).as_bitcode())
    for source in (CUDA, text, bitcode, bitcode.read_bytes()):
        assert rotated(source) == [*range(1, 64), 0]


def test_a_race_is_reported_at_the_lines_of_the_input():
    with pytest.raises(xgpu.Error, match="data race") as caught:
        rotated(CUDA.replace("call void @llvm.nvvm.barrier0()", ""))
    assert {caught.value.location.line, caught.value.notes[0].location.line} == {9, 15}


def test_places_survive_instructions_that_llvm_adds():
    old = "define i32 @f(i32 %a) {\n %b = call i32 @llvm.nvvm.abs.i(i32 %a)\n\n ret i32 %b\n}\n"
    function = import_llvm(old + "declare i32 @llvm.nvvm.abs.i(i32)").body.block.first_op
    assert len(function.body.ops) > 2
    assert function.body.block.last_op.location.line.data == 4


def test_the_chip_is_the_one_named_unless_another_is_given():
    assert ".target sm_80" in xgpu.compile(CUDA).assembly
    assert ".target sm_90" in xgpu.compile(CUDA, "sm_90").assembly
    assert "gfx90a" in xgpu.compile(HIP, "gfx90a").assembly


@pytest.mark.parametrize(
    ("source", "chip", "message"),
    [
        (CUDA, "gfx942", "is for NVIDIA's chips"),
        (CUDA.replace("nvptx64", "nvptx"), "sm_80", "is for nvptx-nvidia-cuda"),
        (HIP, "gfx1100", "waves of 64 threads"),
        (CUDA.replace("sreg.tid.x", "sreg.clusterid.x"), "sm_80", "needs sm_90"),
    ],
)
def test_a_chip_that_does_not_fit_is_refused(source, chip, message):
    with pytest.raises(xgpu.Error, match=message):
        xgpu.compile(source, chip)


def test_launches_are_held_to_the_bounds_that_llvm_would_assume():
    with pytest.raises(xgpu.Error, match="maxntid"):
        xgpu.compile(CUDA).kernels["rotate"].launch(1, 65, np.zeros(65, np.int32), device="sim")
    out = np.zeros(1, np.int16)
    xgpu.compile(HIP).kernels["size"].launch(1, 1024, out, device="sim", check=True)
    assert out[0] == 1024


def test_kernels_that_older_compilers_mark_with_metadata():
    marks = '!nvvm.annotations = !{!0}\n!0 = !{ptr @rotate, !"kernel", i32 1}'
    assert rotated(CUDA.replace("ptx_kernel", "") + marks)[0] == 1


def test_short_pointers_to_shared_memory_stay_short():
    layout = 'target datalayout = "e-p3:32:32-p4:32:32-p5:32:32-p6:32:32-p7:32:32-i64:64"\n'
    address = r"ld\.shared\.b32\s+%r\d+, \[(%rd?)\d"
    assert re.search(address, xgpu.compile(layout + CUDA).assembly)[1] == "%r"
    assert re.search(address, xgpu.compile(CUDA).assembly)[1] == "%rd"


@pytest.mark.parametrize(
    ("call", "op"),
    [
        (
            "float @llvm.nvvm.shfl.sync.up.f32(i32 -1, float 1.0, i32 %n, i32 0)",
            "nvvm.shfl.sync up",
        ),
        ("void @llvm.nvvm.barrier.cta.sync.aligned.all(i32 0)", "nvvm.barrier"),
        ("void @llvm.nvvm.barrier.cta.sync.aligned.all(i32 %n)", "nvvm.barrier id = %arg0"),
        ("void @llvm.nvvm.membar.gl()", "nvvm.memory.barrier <gpu>"),
        ("i32 @llvm.nvvm.ldmatrix.sync.aligned.m8n8.x1.trans.b16(ptr addrspace(3) null)", "<col>"),
        ("i32 @llvm.amdgcn.ds.bpermute(i32 %n, i32 %n)", "rocdl.ds_bpermute"),
        (
            "i32 @llvm.amdgcn.update.dpp(i32 0, i32 %n, i32 273, i32 15, i32 7, i1 1)",
            "with 273, 15",
        ),
        ("{i32, i1} @llvm.nvvm.elect.sync(i32 -1)", "llvm.call_intrinsic"),
    ],
)
def test_a_vendors_intrinsic_becomes_the_op_that_gives_the_same_call(call, op):
    assert op in xgpu.to_text(import_llvm(f"define void @f(i32 %n) {{ call {call} ret void }}"))


@pytest.mark.parametrize(
    ("line", "kept"),
    [
        ('call void asm sideeffect "bar.sync 0;", ""() convergent', "{ convergent }"),
        ('call void asm "", "r,*m"(i32 1, ptr elementtype(i32) null)', "ptr elementtype(i32)"),
        ('call i64 @llvm.read_register.i64(metadata !{!"exec"})', '!{!"exec"}'),
        ("load i8, ptr null, !amdgpu.last.use !{}", "!amdgpu.last.use"),
        ("store x86_fp80 0xK3FFF8CCCCCCCCCCCCCCD, ptr null", str(0x3FFF8CCCCCCCCCCCCCCD)),
    ],
)
def test_what_the_dialect_has_no_property_for_is_kept(line, kept):
    text = f"define void @f() {{\n  {line}\n  ret void\n}}"
    assert kept in str(binding.parse_assembly(to_llvm_ir(import_llvm(text))))


def test_bytes_that_are_not_text_stay_in_strings():
    module = import_llvm('; \udcff\0\n@s = global [2 x i8] c"\udcff\0"\n@t = global i8 1')
    assert 'c"\\FF\\00"\n@t' in to_llvm_ir(module)


def doubling(count):
    types = "".join(f"%t{n + 1} = type {{ %t{n}, %t{n} }}\n" for n in range(count))
    return f"%t0 = type {{ i8 }}\n{types}@g = external global %t{count}"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("@g = external global " + "[1 x " * 300 + "i8" + "]" * 300, "deeper than the limit"),
        ("@g = external global i131073", "at most 131072 bits"),
        ("@g = external global <1048577 x i8>", "at most 1048576 elements"),
        (doubling(25), "too large once each use"),
    ],
    ids=["nesting", "integer", "vector", "structs"],
)
def test_limits(text, message):
    with pytest.raises(xgpu.Error, match=message) as caught:
        import_llvm(text)
    assert caught.value.location.line == text.count("\n") + 1


@pytest.mark.parametrize("like_mlir", [False, True])
def test_a_terabyte_of_zeros_is_not_written_out(like_mlir):
    text = "@g = global [1099511627776 x i8] zeroinitializer"
    assert text in to_llvm_ir(import_llvm(text, ImportOptions(like_mlir=like_mlir)))


def test_damaged_bitcode_is_an_error_and_the_next_import_works():
    whole = binding.parse_assembly(CUDA).as_bitcode()
    with pytest.raises(xgpu.Error, match="bitcode that LLVM 22 cannot read"):
        xgpu.compile(whole[: len(whole) // 8 * 4], "sm_80")
    assert list(xgpu.compile(whole).kernels) == ["rotate"]


def each(count, line):
    return "".join(line.format(n=n, m=n + 1) + "\n" for n in range(count))


SHAPES = {
    "constants": lambda n: (
        "define void @f(i32 %v0) {\n" + each(n, "%v{m} = add i32 %v{n}, {n}") + "ret void }"
    ),
    "blocks": lambda n: (
        "define i32 @f(i1 %c) {\n"
        + each(n, "b{n}:\nbr i1 %c, label %b{m}, label %end")
        + f"b{n}:\nret i32 0\nend:\n%v = phi i32 "
        + each(n, "[{n}, %b{n}],").rstrip(",\n")
        + "\nret i32 %v }"
    ),
    "symbols": lambda n: each(
        n, "@{n} = global ptr @f{n}\ndefine void @f{n}() {{ call void @f0() ret void }}"
    ),
    "scopes": lambda n: (
        "define void @f(ptr %p) {\n"
        + each(n, "store i8 0, ptr %p, !noalias !{{!{m}}}")
        + "ret void }\n!0 = distinct !{!0}\n"
        + each(n, "!{m} = distinct !{{!{m}, !0}}")
    ),
}


def calls(text):
    gc.disable()  # a collection would run the finalizers of whatever other tests have left
    try:
        with cProfile.Profile() as profile:
            import_llvm(text)
    finally:
        gc.enable()
    return Counter({entry.code: entry.callcount for entry in profile.getstats()})


@pytest.mark.parametrize("shape", SHAPES)
def test_four_times_the_input_calls_nothing_eight_times_as_often(shape):
    calls(SHAPES[shape](20))  # imports, and fills caches
    small, large = calls(SHAPES[shape](60)), calls(SHAPES[shape](240))
    assert {code: n for code, n in large.items() if n > max(8 * small[code], 200)} == {}


def test_the_commands_take_llvm_ir(tmp_path, capsys):
    (kernel := tmp_path / "kernel.ll").write_text(CUDA)
    np.save(data := tmp_path / "data.npy", np.arange(64, dtype=np.int32))
    launch = ["run", str(kernel), "--device", "sim", "--args", str(data), "--save"]
    assert main([*launch, "--grid", "1", "--block", "64,1"]) == 0
    assert np.load(data)[-2:].tolist() == [63, 0]
    assert main(launch) == 1
    assert "needs both --grid and --block" in capsys.readouterr().err


def test_mlir_is_compiled_without_the_importer():
    script = (
        "import sys, xgpu; xgpu.compile('gpu.module @m { gpu.func @f() kernel { gpu.return } }', "
        "'sm_90'); sys.exit('xgpu.backend.importer' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", script]).returncode == 0
