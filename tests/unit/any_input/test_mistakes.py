"""A mistake gets a short error in the user's terms, with the nearest right name."""

import numpy as np
import pytest
from any_input.commands import PROGRAM, READERS, command, kernel
from xdsl.passes import ModulePass
from xdsl.utils.exceptions import DiagnosticException

import xgpu


@pytest.mark.parametrize(
    ("target", "expected"),
    [
        ("SM_90", ".target sm_90"),
        (" sm_90a ", ".target sm_90a"),
        ("gfx942:xnack-", "--gfx942:xnack-"),
        ("GFX942:xnack-:sramecc+", "--gfx942:sramecc+:xnack-"),
    ],
)
def test_spellings_of_a_target(target, expected):
    text = kernel("")
    assert expected in command("xgpu", "compile", "--target", target, stdin=text.encode()).output
    assert expected in xgpu.compile(text, target).assembly


@pytest.mark.parametrize(
    "flag",
    [
        "--gpu-lower-to-nvvm-pipeline=cubin-chip=SM_90 cubin-format=isa",
        "--gpu-lower-to-rocdl-pipeline=chip=GFX942:xnack- format=isa",
        "--convert-gpu-to-rocdl=chipset=gfx942:xnack-",
        "--convert-gpu-to-rocdl=chipset=GFX942",
    ],
)
def test_spellings_of_a_target_as_an_option(flag):
    assert command("xgpu-opt", flag, stdin=kernel("").encode()).errors == ""


@pytest.mark.parametrize("target", ["SM_90", "gfx942:xnack-"])
def test_spellings_of_a_target_to_run_on(target):
    assert READERS["run"]("-", "--target", target, stdin=PROGRAM.encode()).output == "answer 42\n"


@pytest.mark.parametrize(
    ("words", "nearest"),
    [
        ("xgpu compil", "compile"),
        ("xgpu compile --target sm90", "sm_90"),
        ("xgpu compile --target compute_90", "sm_90"),
        ("xgpu compile --target gfx94", "gfx942"),
        ("xgpu compile --traget sm_90", "--target"),
        ("xgpu compile --target sm_90 --emit=lvm", "llvm"),
        ("xgpu compile --target sm_90 --no-optimise", "--no-optimize"),
        ("xgpu run - --target sm90", "sm_90"),
        ("xgpu run - --chek", "--check"),
        ("xgpu run - --device simulator", "sim"),
        ("xgpu run - --device sim --entry mian", "main"),
        ("xgpu-opt --canonicalise", "canonicalize"),
        ("xgpu-opt -p cse,canonicalise", "canonicalize"),
        ("xgpu-opt --split-input-files", "--split-input-file"),
        ("xgpu-opt --mlir-print-debug-info", "--mlir-print-debuginfo"),
        ("xgpu-opt --convert-gpu-to-rocdl=chip=gfx942", "chipset"),
        ("xgpu-opt --convert-gpu-to-rocdl=runtime=hip", "HIP"),
        ("xgpu-opt --gpu-lower-to-nvvm-pipeline=cubin-chip=sm90", "sm_90"),
        ("xgpu-translate --mlir-to-llvm", "--mlir-to-llvmir"),
        ("xgpu-translate --mlir-to-llvmir --linetables", "--line-tables"),
    ],
)
def test_the_nearest_name_is_suggested(words, nearest):
    status, output, errors = command(*words.split(), stdin=PROGRAM.encode())
    assert (status, output) == (1, "")
    assert f"did you mean '{nearest}'?" in errors


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: xgpu.compile(PROGRAM, "sm90"), "did you mean 'sm_90'?"),
        (lambda: xgpu.compile(PROGRAM, 90), "did you mean 'sm_90'?"),
        (lambda: xgpu.compile(PROGRAM, "sm_90", optimise=False), "did you mean 'optimize'?"),
        (lambda: xgpu.compile(PROGRAM, "sm_90", optimize="no"), "takes True or False"),
        (lambda: xgpu.compile(PROGRAM, "sm_90", buffer_alignment="16"), "takes an integer"),
        (lambda: xgpu.compile(PROGRAM, "sm_90", buffer_alignment=-3), "power of two"),
        (lambda: xgpu.compile(PROGRAM, "sm_90", pipeline="cse"), "Pipeline"),
        (lambda: xgpu.compile(None, "sm_90"), "expected MLIR text or a Path"),
        (lambda: xgpu.compile("kernel.mlir", "sm_90"), "pass a pathlib.Path"),
        (lambda: xgpu.parse("\ud800"), "unexpected character"),
        (lambda: xgpu.parse('module attributes {a.b = "\ud800"} {}'), "surrogates not allowed"),
        (lambda: xgpu.pipeline("sm_90").until("lowr"), "did you mean 'lower'?"),
        (lambda: xgpu.compile(PROGRAM, "sm_90").run("mian"), "did you mean 'main'?"),
        (lambda: xgpu.compile(PROGRAM, "sm_90").run(3), "no host function"),
        (lambda: xgpu.compile(PROGRAM, "sm_90").run("main", np.ones(3)), "takes 0 arguments"),
        (lambda: xgpu.compile(PROGRAM, "sm_90").run("main", device="gpu"), "'gpu'"),
        (lambda: xgpu.compile(PROGRAM, "sm_90").kernels["main"], "did you mean 'main_kernel'?"),
    ],
)
def test_mistakes_in_python(call, message):
    with pytest.raises(xgpu.Error) as caught:
        call()
    assert message in str(caught.value)


@pytest.mark.parametrize("chip", ["sm_90", "gfx942"])
@pytest.mark.parametrize(
    ("body", "arguments", "message"),
    [
        ("%0 = xegpu.alloc_nbarrier 1", "", "does not have the xegpu dialect"),
        ('"xegpu.fence"() : () -> ()', "", "does not have the xegpu dialect"),
        ("", "%t: !xegpu.nbarrier", "does not have the xegpu dialect"),
        ("", "%t: tensor<4xf32>", "bufferize"),
        ("%0 = tensor.empty() : tensor<4xf32>", "", "tensor"),
        ("%0 = arith.constant dense<1.0> : tensor<4xf32>", "", "bufferize"),
        ("%0 = arith.addf %v, %v : vector<[4]xf32>", "%v: vector<[4]xf32>", "scalable"),
        ("%0 = vector.vscale", "", "scalable"),
        ("", "%v: vector<[4]xf32>", "scalable"),
        (
            "%0 = llvm.mlir.zero : vector<[4]xf32>\nllvm.store %0, %p : vector<[4]xf32>, !llvm.ptr",
            "%p: !llvm.ptr",
            "scalable",
        ),
        (
            "%0 = memref.alloca() : memref<99999xf32, #gpu.address_space<workgroup>>",
            "",
            "workgroup",
        ),
    ],
)
def test_what_is_not_supported(body, arguments, message, chip):
    flags = ["--no-optimize", "--target", chip]
    status, output, errors = command(
        "xgpu", "compile", *flags, stdin=kernel(body, arguments).encode()
    )
    assert (status, output) == (1, "")
    assert errors.startswith("<stdin>:")
    assert message in errors.replace(errors.splitlines()[1], "")
    assert len(errors.splitlines()) <= 6


def test_a_failure_in_one_of_xdsls_passes_does_not_dump_the_module():
    class Failing(ModulePass):
        name = "failing"

        def apply(self, ctx, op):
            op.emit_error("it went wrong", DiagnosticException(f"it went wrong in\n{op}"))

    with pytest.raises(xgpu.Error) as caught:
        xgpu.Pipeline.of(Failing()).run(PROGRAM)
    assert str(caught.value) == "error: pass 'failing' failed: it went wrong in"
