"""The bounds on resident blocks and on registers, on both vendors."""

import warnings

import numpy as np
import pytest

import xgpu
from xgpu.backend import toolchain

needs_ptxas = pytest.mark.skipif(toolchain.PTXAS.find() is None, reason="needs ptxas")
CHIPS = [pytest.param("sm_90", marks=needs_ptxas), "gfx908", "gfx942", "gfx1100", "gfx1250"]
BLOCK = "known_block_size = array<i32: 256, 1, 1>"


def hungry(*attributes, values=14):
    """A kernel that holds eight registers for each of `values` across a barrier."""
    vector = "memref<?xf32>, vector<8xf32>"
    loads = "\n".join(
        f"""%c{i} = arith.constant {i * 2048} : index
        %i{i} = arith.addi %t, %c{i} : index
        %v{i} = vector.load %a[%i{i}] : {vector}"""
        for i in range(values)
    )
    stores = (f"vector.store %v{i}, %a[%i{values - 1 - i}] : {vector}" for i in range(values))
    return f"""gpu.module @m {{
      gpu.func @k(%a: memref<?xf32>) kernel attributes {{{", ".join(attributes)}}} {{
        %t = gpu.thread_id x
        {loads}
        gpu.barrier
        {chr(10).join(stores)}
        gpu.return
      }}
    }}"""


def reported(source, chip, **options):
    with warnings.catch_warnings():
        warnings.simplefilter("error", xgpu.CompileWarning)
        (kernel,) = xgpu.report(source, chip, **options).kernels
    return kernel


@pytest.mark.parametrize("chip", CHIPS)
def test_both_bounds_are_kept(chip):
    free = reported(hungry(BLOCK), chip)
    blocks = free.occupancy.blocks + 1
    resident = reported(hungry(BLOCK, f"xgpu.min_resident_blocks = {blocks}"), chip)
    assert resident.occupancy.blocks >= blocks
    limited = reported(hungry(BLOCK, "xgpu.max_registers = 64"), chip)
    assert 56 <= limited.registers <= 64 < free.registers
    assert not resident.notes + limited.notes


def test_nvidias_attributes_count_for_amd():
    kernel = reported(hungry(BLOCK, "nvvm.minctasm = 5 : i32", "nvvm.maxnreg = 64 : i32"), "gfx942")
    assert kernel.attributes["rocdl.waves_per_eu"] == "5 : i32"
    assert kernel.registers <= 64
    blocks, registers = kernel.bounds[-2:]
    assert (blocks.name, blocks.least[:2]) == ("resident blocks", (5, "'nvvm.minctasm'"))
    assert (registers.name, registers.most[:2]) == ("registers", (64, "'nvvm.maxnreg'"))


@pytest.mark.filterwarnings("error")
def test_a_vendors_own_attribute_overrides_the_others():
    stated = ("xgpu.min_resident_blocks = 2", "nvvm.minctasm = 3 : i32", "rocdl.waves_per_eu = 4")
    source = hungry(BLOCK, *stated, values=1)
    assert ".minnctapersm 3" in xgpu.compile(source, "sm_90").assembly
    assert '"amdgpu-waves-per-eu"="4"' in xgpu.compile(source, "gfx942").llvm_ir
    replaced = xgpu.compile(source, "gfx942", min_resident_blocks=6)
    assert '"amdgpu-waves-per-eu"="6"' in replaced.llvm_ir


@pytest.mark.parametrize(
    ("chip", "attributes", "message"),
    [
        (
            "sm_90",
            [BLOCK, "rocdl.waves_per_eu = 2"],
            "'rocdl.waves_per_eu' has no effect on NVIDIA",
        ),
        ("sm_90", ["nvvm.minctasm = 2 : i32"], "without a bound on the block size"),
        ("sm_86", [BLOCK, "xgpu.min_resident_blocks = 7"], "which is 6 x 256 threads"),
        ("gfx942", [BLOCK, "xgpu.min_resident_blocks = 9"], "which is 8 x 256 threads"),
        ("gfx942", [BLOCK, "rocdl.waves_per_eu = 9"], "'rocdl.waves_per_eu' asks for more"),
    ],
)
def test_a_bound_without_effect_is_a_warning(chip, attributes, message):
    with pytest.warns(xgpu.CompileWarning, match=message):
        xgpu.compile(hungry(*attributes, values=1), chip)


@pytest.mark.parametrize("value", ["-1", '"4"', "true", "2.0"])
def test_a_bound_must_be_a_count(value):
    with pytest.raises(xgpu.Error, match=r":2:.*'xgpu.max_registers' must be a count"):
        xgpu.compile(hungry(f"xgpu.max_registers = {value}", values=1), "gfx942")


@needs_ptxas
def test_a_report_notes_a_bound_that_was_not_kept():
    (note,) = reported(hungry(BLOCK, values=4), "sm_90", max_registers=8).notes
    assert note == "k on sm_90 has more registers than the 8 of 'xgpu.max_registers'"


def test_a_launch_states_them_for_its_kernel():
    source = """func.func @f(%a: memref<f32>) {
      %c1 = arith.constant 1 : index
      %c128 = arith.constant 128 : index
      gpu.launch blocks(%x, %y, %z) in (%gx = %c1, %gy = %c1, %gz = %c1)
                 threads(%i, %j, %k) in (%bx = %c128, %by = %c1, %bz = %c1) {
        %one = arith.constant 1.0 : f32
        memref.store %one, %a[] : memref<f32>
        gpu.terminator
      } {xgpu.min_resident_blocks = 5, xgpu.max_registers = 40}
      return
    }"""
    assert ".minnctapersm 5\n.maxnreg 40" in xgpu.compile(source, "sm_90").assembly
    program = xgpu.compile(source, "gfx942")
    assert '"amdgpu-waves-per-eu"="3"' in program.llvm_ir
    program.run("f", out := np.zeros((), np.float32))
    assert out == 1


def test_both_are_axes_of_a_sweep_with_any_pipeline():
    over = {"min_resident_blocks": [0, 8], "max_registers": [0, 96]}
    pipeline = xgpu.pipeline("gfx942")
    rows = xgpu.sweep(hungry(BLOCK), "gfx942", over=over, pipeline=pipeline, progress=False).rows
    free, limited, resident, both = (row["registers"] for row in rows)
    assert free > 96 >= limited > 64 >= max(resident, both)
    with pytest.raises(xgpu.Error, match="the option 'max_registers' cannot be -1"):
        xgpu.compile(hungry(BLOCK, values=1), "sm_90", max_registers=-1)
