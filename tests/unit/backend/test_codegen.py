import re

import pytest

from xgpu.backend import codegen, toolchain
from xgpu.backend.codegen import CodegenOptions, MachineCode
from xgpu.support.errors import Error
from xgpu.targets import AMD, CHIPS, find_chip
from xgpu.targets.vendors import AMD_DATA_LAYOUT


def needs(*tools):
    missing = [tool.name for tool in tools if tool.find() is None]
    return pytest.mark.skipif(bool(missing), reason=f"needs {', '.join(missing)}")


def kernel(target, body="", prelude="", attributes="", **options):
    chip = find_chip(target)
    convention = "amdgpu_kernel" if chip.vendor == AMD else "ptx_kernel"
    header = f"define {convention} void @k(ptr addrspace(1) %p, i32 %n) {attributes}"
    return MachineCode(
        f"{prelude}\n{header} {{\n{body}\nret void\n}}", chip, CodegenOptions(**options)
    )


def calling(target, function, type="float", **options):
    body = f"""%x = load {type}, ptr addrspace(1) %p
        %y = call {type} @{function}({type} %x)
        store {type} %y, ptr addrspace(1) %p"""
    return kernel(target, body, f"declare {type} @{function}({type})", **options)


def with_workgroup_memory(target, size):
    body = """%at = getelementptr i8, ptr addrspace(3) @tile, i32 %n
        store volatile i8 1, ptr addrspace(3) %at"""
    return kernel(target, body, f"@tile = internal addrspace(3) global [{size} x i8] undef")


def test_the_amd_layout_is_the_back_ends_but_for_mangling():
    parts = codegen.data_layout(find_chip("gfx942")).split("-")
    assert [part for part in parts if part != "m:e"] == AMD_DATA_LAYOUT.split("-")


def test_every_chip_gets_code():
    for name, chip in CHIPS.items():
        assembly = kernel(name).assembly
        if chip.vendor == AMD:
            assert f"amdhsa--{name}" in assembly
        else:
            assert ".version {}.{}\n.target {}\n".format(*str(chip.ptx_version), name) in assembly


def test_default_alignments_come_from_the_targets_layout():
    code = kernel("sm_90", "store i64 7, ptr addrspace(1) %p", opt_level=0)
    assert "align 8" in code.optimized_llvm_ir


@pytest.mark.parametrize(
    ("target", "body", "options", "version"),
    [
        ("sm_80", "", {"features": ("+ptx60",)}, "7.0"),
        ("sm_80", "", {"ptx_version": 82}, "8.2"),
        ("sm_80", "%a = alloca i8, i32 %n\nstore volatile i8 0, ptr %a", {}, "7.3"),
        ("sm_90", "call {i32, i1} @llvm.nvvm.elect.sync(i32 -1)", {}, "8.0"),
    ],
)
def test_the_ptx_version_is_the_least_that_serves(target, body, options, version):
    assert f".version {version}\n" in kernel(target, body, **options).assembly


@pytest.mark.parametrize(
    ("target", "function", "other"),
    [
        pytest.param("sm_90", "__nv_expf", "__nv_sinf", marks=needs(toolchain.LIBDEVICE)),
        pytest.param("gfx942", "__ocml_exp_f32", "__ocml_sin_f32", marks=needs(toolchain.OCML)),
    ],
)
def test_only_what_is_used_is_linked(target, function, other):
    plain = calling(target, function, opt_level=0).optimized_llvm_ir
    assert other not in plain
    assert not re.search(
        r"^(define (?!internal|\w+_kernel)|declare .* @__[a-z]+_(?!reflect))", plain, re.M
    )
    assert function not in calling(target, function).assembly
    with pytest.raises(
        Error, match=rf"'{function}' is declared as double \(double\), but is float"
    ):
        _ = calling(target, function, "double").assembly
    with pytest.raises(Error, match="does not have it"):
        _ = calling(target, f"{function}_").assembly


@needs(toolchain.LIBDEVICE)
def test_flushing_denormals_reaches_libdevice():
    assert "sqrt.rn.ftz" not in calling("sm_90", "__nv_fsqrt_rn").assembly
    assert "sqrt.rn.ftz" in calling("sm_90", "__nv_fsqrt_rn", flush_denormals=True).assembly


def test_a_users_library_comes_first_and_may_change(tmp_path):
    library = tmp_path / "own.ll"
    for value, bits in (("2.0", 0x40000000), ("16.0", 0x41800000)):
        library.write_text(f"define float @__nv_expf(float) {{ ret float {value} }}")
        assert str(bits) in calling("sm_90", "__nv_expf", libraries=(str(library),)).assembly
    with pytest.raises(Error, match="cannot link"):
        _ = calling("sm_90", "f", libraries=(str(tmp_path / "absent.bc"),)).assembly


@pytest.mark.parametrize(("abi", "size_at", "count_at"), [(600, 14, 4), (400, 6, 16)])
def test_amd_sizes_need_no_library(abi, size_at, count_at, monkeypatch):
    monkeypatch.setenv("XGPU_OCKL", "nowhere")

    def reading(name, attributes=""):
        body = f"%y = call i64 @{name}(i32 1)\nstore i64 %y, ptr addrspace(1) %p"
        prelude = f"declare i64 @{name}(i32)\n!0 = !{{i32 8, i32 4, i32 1}}"
        attributes = f'"uniform-work-group-size"="true" {attributes}'
        return kernel("gfx942", body, prelude, attributes, abi_version=abi)

    def offsets(name):
        found = re.findall(r"getelementptr .* i64 (\d+)", reading(name).optimized_llvm_ir)
        return set(map(int, found))

    assert size_at in offsets("__ockl_get_local_size")
    assert count_at in offsets("__ockl_get_num_groups")
    required = reading("__ockl_get_local_size", "!reqd_work_group_size !0")
    assert abi == 400 or "store i64 4," in required.optimized_llvm_ir
    assert f".amdhsa_code_object_version {abi // 100}" in required.assembly


@pytest.mark.parametrize(
    ("code", "message"),
    [
        (calling("sm_90", "helper"), "uses 'helper', which is not defined"),
        (calling("gfx942", "__nv_expf"), "it is NVIDIA's"),
        (calling("sm_90", "llvm.nvvm.misspelt"), "LLVM has no intrinsic 'llvm.nvvm.misspelt'"),
        (kernel("sm_90", "store i8 0, ptr @g", "@g = external global i8"), "uses 'g'"),
        (kernel("sm_90", "frobnicate"), "LLVM refuses the generated IR"),
        (kernel("sm_90", features=("+fast",)), r"knows no feature '\+fast'"),
        (kernel("sm_90", prelude='target triple = "amdgcn-amd-amdhsa"'), "is for amdgcn"),
        (kernel("gfx942", prelude='target datalayout = "e"'), "64-bit pointers in address space 2"),
        (kernel("sm_90", prelude='target datalayout = "E"'), "big-endian"),
        (kernel("gfx942", features=("+wavefrontsize32",)), "no waves of 32 lanes"),
        (kernel("gfx942", attributes='"target-features"="+wavefrontsize32"'), "no waves of 32"),
        (
            kernel("gfx942", attributes='"target-features"="+gfx11-insts"'),
            "features that gfx942 lacks",
        ),
        (kernel("gfx942", attributes='"amdgpu-flat-work-group-size"="1,2048"'), 'not "1,2048"'),
        (with_workgroup_memory("sm_90", 49153), "49153 bytes of static workgroup memory"),
    ],
)
def test_what_llvm_lets_pass_is_an_error(code, message):
    with pytest.raises(Error, match=message):
        _ = code.assembly


@pytest.mark.parametrize(
    ("code", "message"),
    [
        (calling("sm_90", "llvm.exp.f32"), "no libcall"),
        (calling("gfx942", "llvm.amdgcn.tanh.f32"), "Cannot select.*llvm.amdgcn.tanh"),
        (with_workgroup_memory("gfx942", 65537), r"local memory \(65537\) exceeds limit"),
    ],
)
def test_an_abort_is_an_error_and_the_next_compile_works(code, message):
    with pytest.raises(Error, match=f"LLVM cannot compile this for {code.chip}: .*{message}"):
        _ = code.assembly
    assert ".entry k(" in kernel("sm_90").assembly


def test_a_missing_tool_is_named_only_when_it_is_needed(monkeypatch):
    for tool in toolchain.TOOLS:
        monkeypatch.setenv(tool.variable, "nowhere")
    assert kernel("gfx942").object.startswith(b"\x7fELF")
    for code, tool in (
        (calling("sm_90", "__nv_expf"), "libdevice, which is needed for '__nv_expf'"),
        (calling("gfx942", "__ocml_exp_f32"), "ocml"),
        (kernel("sm_90"), "ptxas"),
        (kernel("gfx942"), "ld.lld"),
    ):
        with pytest.raises(Error, match=f"cannot find {tool}.*\nhint: .*install"):
            _ = code.binary


@needs(toolchain.PTXAS, toolchain.FATBINARY)
def test_a_cubin_comes_with_its_figures():
    code = with_workgroup_memory("sm_90a", 4096)
    assert (code.object[16], code.binary[16]) == (1, 2), "relocatable, then executable"
    assert code.binary in code.fatbin
    assert code.resources["k"].workgroup_bytes == 4096
    assert code.resources["k"].registers > 0
    assert set(code.tools) == {toolchain.PTXAS, toolchain.FATBINARY}


@needs(toolchain.PTXAS)
def test_inline_ptx_gets_the_version_that_it_needs():
    body = 'call void asm sideeffect "fence.proxy.async;", ""()'
    assert kernel("sm_90", body).binary.startswith(b"\x7fELF")
    with pytest.raises(Error, match="ptxas failed"):
        _ = kernel("sm_90", 'call void asm sideeffect "nonsense;", ""()').binary


@needs(toolchain.LLD)
def test_a_code_object_comes_with_its_figures():
    code = with_workgroup_memory("gfx942:xnack-", 4096)
    assert (code.object[16], code.binary[16]) == (1, 3), "relocatable, then shared"
    assert b"gfx942:xnack-" in code.binary
    assert code.resources["k"][2:6] == (0, 0, 4096, 8)


@needs(toolchain.LLD, toolchain.LLVM_MC)
def test_inline_assembly_reaches_a_code_object():
    code = kernel("gfx908", 'call void asm sideeffect "s_sleep 5", ""()')
    assert bytes.fromhex("05008ebf") in code.binary


def test_llvm_options_stay_in_their_own_process():
    short = kernel("sm_90", llvm_options=("-nvptx-short-ptr",))
    assert "p3:32:32" in short.optimized_llvm_ir
    assert "p3:32:32" not in kernel("sm_90").optimized_llvm_ir


def test_an_intrinsic_that_once_had_another_signature_compiles():
    call = "call ptr addrspace(7) @llvm.nvvm.mapa.shared.cluster(ptr addrspace(3) null, i32 %n)"
    code = kernel("sm_90", f"%far = {call}\nstore i32 %n, ptr addrspace(7) %far")
    assert "mapa.shared::cluster" in code.assembly
