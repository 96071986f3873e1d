"""What a module needs of a chip, and which functions are its kernels."""

import re

import numpy as np
import pytest

import xgpu
from xgpu.backend import toolchain


def storing_in(space):
    return f"""gpu.module @m {{ gpu.func @k(%v: i32, %address: i64) kernel {{
      %p = llvm.inttoptr %address : i64 to !llvm.ptr<{space}>
      llvm.store %v, %p : i32, !llvm.ptr<{space}> gpu.return }} }}"""


@pytest.mark.parametrize(
    ("space", "lacking", "having"),
    [
        (2, "sm_90", "gfx1100"),
        (7, "sm_80", "sm_90"),
        (6, "sm_120a", "sm_100a"),
        (2, "gfx1201", "gfx900"),
    ],
)
def test_an_address_space_that_the_chip_lacks(space, lacking, having):
    assert f"addrspace({space})" in xgpu.compile(storing_in(space), having).llvm_ir
    with pytest.raises(xgpu.Error, match=f":2:12: error: {lacking} has no address space {space}"):
        xgpu.compile(storing_in(space), lacking)


def test_code_generation_alone_refuses_it_too():
    passes = "nvvm-attach-target{chip=sm_90},convert-gpu-to-nvvm,gpu-module-to-binary{format=isa}"
    with pytest.raises(xgpu.Error, match="sm_90 has no address space 9"):
        xgpu.Pipeline.of(passes).run(storing_in(9))


@pytest.mark.parametrize("has_ptxas", [False, True])
def test_the_ptx_version_suits_inline_assembly(has_ptxas, monkeypatch):
    if not has_ptxas:
        monkeypatch.setenv("XGPU_PTXAS", "nothing")
    elif toolchain.PTXAS.find() is None:
        pytest.skip("needs ptxas")

    def version(instruction):
        text = f"""gpu.module @m {{ gpu.func @k() kernel {{
          llvm.inline_asm has_side_effects "{instruction};", "" : () -> () gpu.return }} }}"""
        return re.search(r"\.version (.*)", xgpu.compile(text, "sm_90").assembly)[1]

    found = [version(each) for each in ("membar.gl", "fence.proxy.async")]
    assert found == (["7.8", "8.0"] if has_ptxas else ["9.0", "9.0"])


@pytest.mark.parametrize("convention", ["ptx_kernelcc", "amdgpu_kernelcc"])
@pytest.mark.parametrize(
    ("target", "mark"), [("sm_90", ".entry k"), ("gfx942", ".amdhsa_kernel k")]
)
def test_a_calling_convention_makes_a_kernel(convention, target, mark):
    text = f"""llvm.func {convention} @k(%p: !llvm.ptr, %v: i32) {{
      llvm.store %v, %p : i32, !llvm.ptr llvm.return }}"""
    program, out = xgpu.compile(text, target), np.zeros(1, np.int32)
    program.kernels["k"].launch(1, 1, out, 5, check=True)
    assert (mark in program.assembly, out[0]) == (True, 5)


REDUCTIONS = {
    "f16": {
        "add": np.sum,
        "mul": np.prod,
        "minnumf": np.min,
        "maxnumf": np.max,
        "maximumf": np.max,
    },
    "i32": {
        "add": np.sum,
        "mul": np.prod,
        "minsi": np.min,
        "maxsi": np.max,
        "xor": np.bitwise_xor.reduce,
    },
}


@pytest.mark.parametrize(("type", "dtype"), [("f16", "float16"), ("i32", "int32")])
def test_masked_reductions_run_on_the_simulator(type, dtype):
    kinds, row = REDUCTIONS[type], f"vector<6x{type}>"
    body = "\n".join(
        f"""%r{n} = vector.mask %mask {{ vector.reduction <{kind}>, %v : {row} into {type} }}
          : vector<6xi1> -> {type} %c{n} = arith.constant {n} : index
        memref.store %r{n}, %out[%c{n}] : memref<?x{type}>"""
        for n, kind in enumerate(kinds)
    )
    text = f"""gpu.module @m {{
      gpu.func @k(%in: memref<6x{type}>, %n: index, %out: memref<?x{type}>) kernel {{
      %mask = vector.create_mask %n : vector<6xi1> %t = gpu.thread_id x
      %v = vector.load %in[%t] : memref<6x{type}>, {row} {body} gpu.return }} }}"""
    given, out = np.array([3, -2, 5, 1, -9, 20], dtype), np.zeros(len(kinds), dtype)
    kernel = xgpu.compile(text, "sm_90").kernels["k"]
    for count in (4, 3):
        kernel.launch(1, 1, given, count, out, check=True)
        assert out.tolist() == [reduce(given[:count]) for reduce in kinds.values()]


@pytest.mark.parametrize(
    "type",
    ["vector<32xf32>", "vector<128xi8>", "i1024", '!llvm.struct<"big", (ptr, array<2000 x i8>)>'],
)
def test_a_large_load_stays_before_the_store_that_overwrites_it(type):
    """LLVM's NVPTX back end would make each load and its store one loop, at the store."""
    text = f"""gpu.module @m {{ gpu.func @swap(%x: !llvm.ptr, %y: !llvm.ptr) kernel {{
      %a = llvm.load %x : !llvm.ptr -> {type} %b = llvm.load %y : !llvm.ptr -> {type}
      llvm.store %b, %x : {type}, !llvm.ptr llvm.store %a, %y : {type}, !llvm.ptr
      gpu.return }} }}"""
    assembly = xgpu.compile(text, "sm_90").assembly
    assert assembly.rindex("ld.global") < assembly.index("st.global")


@pytest.mark.parametrize("initial", ["", "= uninitialized"])
def test_an_empty_workgroup_global_is_the_dynamic_memory(initial):
    source = f"""gpu.module @kernels {{
      memref.global "private" @rest : memref<0xf32, 3> {initial}
      gpu.func @k(%i: index, %x: f32) kernel {{
        %0 = memref.get_global @rest : memref<0xf32, 3>
        %1 = memref.reinterpret_cast %0 to offset: [0], sizes: [64], strides: [1]
            : memref<0xf32, 3> to memref<64xf32, 3>
        memref.store %x, %1[%i] : memref<64xf32, 3>
        gpu.return
      }}
    }}"""
    assembly = xgpu.compile(source, "sm_90").assembly
    assert ".extern .shared" in assembly
    assert "st.shared" in assembly


def test_ldmatrix_refuses_elements_that_a_memref_pads():
    source = """gpu.module @kernels {
      gpu.func @k(%i: index) workgroup(%tile: memref<64xi4, 3>) kernel {
        %0 = nvgpu.ldmatrix %tile[%i] {numTiles = 1 : i32, transpose = false}
            : memref<64xi4, 3> -> vector<1x8xi4>
        gpu.return
      }
    }"""
    with pytest.raises(xgpu.Error, match="elements of 4 bits, which a memref pads"):
        _ = xgpu.compile(source, "sm_90").llvm_ir
