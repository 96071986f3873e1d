"""`xgpu-opt` and `xgpu-translate`."""

import pytest

from xgpu.tools import opt, translate

GOOD = "func.func @f(%a: i32) -> i32 {\n  %0 = arith.addi %a, %a : i32\n  return %0 : i32\n}\n"
BAD = GOOD.replace("arith.addi", "arith.addf")


@pytest.fixture
def run(tmp_path, capsys):
    def run(text, *flags, tool=opt):
        (path := tmp_path / "input.mlir").write_text(text)
        return tool.main([str(path), *flags]), *capsys.readouterr()

    return run


@pytest.mark.parametrize(
    "flags",
    [
        ["--convert-arith-to-llvm"],
        ["-convert-arith-to-llvm=index-bitwidth=32"],
        ["-p", "convert-arith-to-llvm{index-bitwidth=32},dce"],
        ["--pass-pipeline=builtin.module(func.func(convert-arith-to-llvm))"],
    ],
)
def test_ways_to_name_passes(run, flags):
    status, output, _ = run(GOOD, *flags)
    assert status == 0
    assert "llvm.add" in output


@pytest.mark.parametrize(
    ("flag", "message"),
    [
        ("--convert-gpu-to-nvm", "did you mean 'convert-gpu-to-nvvm'?"),
        ("--convert-gpu-to-nvvm=index-bitwith=32", "did you mean 'index-bitwidth'?"),
        ("--convert-gpu-to-nvvm=index-bitwidth=wide", "takes an integer, not 'wide'"),
        ("--convert-gpu-to-rocdl=chipset=sm_90", "invalid chipset name 'sm_90'"),
        ("--convert-gpu-to-rocdl=runtime=CUDA", "takes one of unknown, HIP, OpenCL"),
        ("--pass-pipeline=builtin.module(cse", "a closing ) is missing"),
    ],
)
def test_bad_flags(run, flag, message):
    status, output, errors = run(GOOD, flag)
    assert (status, output) == (1, "")
    assert message in errors


def test_an_error_quotes_its_line(run):
    status, _, errors = run(GOOD + "// -----\n" + BAD, "--split-input-file")
    first, line, caret = errors.splitlines()[:3]
    assert status == 1
    assert "input.mlir:7:8: error:" in first
    assert line[caret.index("^") :].startswith("arith.addf")


@pytest.mark.parametrize(
    ("text", "status", "complaint"),
    [
        ("// expected-error @+2 {{i32}}\n" + BAD, 0, ""),
        ("// expected-error @+2 {{another message}}\n" + BAD, 1, "was not produced"),
        ("// expected-error @+1 {{i32}}\n" + BAD, 1, "unexpected error"),
        ("// expected-error @+2 {{arith.addi}}\n" + GOOD, 1, "was not produced"),
    ],
)
def test_verify_diagnostics(run, text, status, complaint):
    actual, _, errors = run(text, "--verify-diagnostics")
    assert actual == status
    assert complaint in errors


@pytest.mark.parametrize(
    ("expected", "status"),
    [
        ("// expected-error @+2 {{other words}}\n", 0),
        ("// expected-error @+3 {{one}}\n// expected-error @+2 {{and another}}\n", 0),
        ("// expected-note @+2 {{never made}}\n// expected-error @+2 {{other words}}\n", 0),
        ("// expected-error @+1 {{i32}}\n", 1),
        ("// expected-warning @+2 {{i32}}\n", 1),
        ("", 1),
    ],
)
def test_verify_diagnostics_by_lines(run, monkeypatch, expected, status):
    monkeypatch.setenv("XGPU_DIAGNOSTICS", "lines")
    assert run(expected + BAD, "--verify-diagnostics")[0] == status


def test_an_unknown_way_to_verify_diagnostics_is_an_error(run, monkeypatch):
    monkeypatch.setenv("XGPU_DIAGNOSTICS", "line")
    status, _, errors = run(GOOD, "--verify-diagnostics")
    assert status == 1
    assert "XGPU_DIAGNOSTICS must be 'text' or 'lines'" in errors


def test_translate_names_the_missing_pass(run):
    status, _, errors = run(GOOD, "--mlir-to-llvmir", tool=translate)
    assert status == 1
    assert "convert-func-to-llvm" in errors
