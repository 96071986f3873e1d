"""Quotes, backslashes, newlines and markup in names, formats and paths stay text."""

import re

import numpy as np
import pytest
from any_input.commands import PROGRAM, command, kernel

import xgpu
from xgpu.backend import toolchain
from xgpu.syntax.printer import to_text

TEXTS = ['a"b', "a\\22b\\", "a\nb\t;", "größe→", "<b>&'$(x) {0}", "-o x", "a.b", "0", "\x01a"]
CHIPS = ["sm_90", "gfx942"]


def quoted(text):
    return '"' + "".join(f"\\{byte:02X}" for byte in text.encode(errors="surrogateescape")) + '"'


def with_names(text):
    """A host function, a kernel, a device function, a global and their module, all named oddly."""
    host, device, entry, helper, table = (f"@{quoted(text + role)}" for role in ("", *"mkfg"))
    return f"""module attributes {{gpu.container_module}} {{
      gpu.module {device} {{
        memref.global constant {table} : memref<i32> = dense<7>
        func.func {helper}() -> i32 attributes {{no_inline}} {{
          %0 = memref.get_global {table} : memref<i32>
          %1 = memref.load %0[] : memref<i32>
          return %1 : i32
        }}
        gpu.func {entry}(%out: memref<i32>) workgroup(%w: memref<i32, 3>) kernel {{
          %0 = func.call {helper}() : () -> i32
          memref.store %0, %w[] : memref<i32, 3>
          gpu.barrier
          %1 = memref.load %w[] : memref<i32, 3>
          memref.store %1, %out[] : memref<i32> loc({quoted(text)}:3:4)
          gpu.return
        }}
      }}
      func.func {host}(%out: memref<i32>) attributes {{{quoted(text)} = {quoted(text)}}} {{
        %c1 = arith.constant 1 : index
        gpu.launch_func {device}::{entry} blocks in (%c1, %c1, %c1) threads in (%c1, %c1, %c1)
          args(%out : memref<i32>)
        return
      }}
    }}"""


@pytest.mark.parametrize("generic", [False, True])
@pytest.mark.parametrize("text", TEXTS)
def test_names_survive_printing(text, generic):
    module = xgpu.parse(with_names(text))
    again = xgpu.parse(to_text(module, generic=generic, locations=True))
    assert again.is_structurally_equivalent(module)
    assert again.body.block.last_op.sym_name.data == text


@pytest.mark.parametrize("chip", CHIPS)
@pytest.mark.parametrize("text", ["".join(TEXTS)], ids=["all at once"])
def test_names_reach_the_simulator(text, chip):
    out = np.zeros((), np.int32)
    source = with_names(text)
    if chip == "sm_90":
        source = source.replace(f"@{quoted(text + 'k')}", "@plain")
    xgpu.compile(source, chip).run(text, out, device="sim")
    assert out == 7


def machine_code(program, chip):
    if chip == "sm_90" and toolchain.PTXAS.find() is None:
        pytest.skip("ptxas is not installed")
    return program.compilation.code.object


@pytest.mark.parametrize("chip", CHIPS)
@pytest.mark.parametrize("text", ["".join(TEXTS), "a.b", "0", "a\0"])
def test_only_a_kernels_name_must_suit_the_assembler(text, chip):
    source = with_names(text).replace(f"@{quoted(text + 'k')}", "@plain")
    assert b"plain" in machine_code(xgpu.compile(source, chip, line_tables=True), chip)


NOT_FOR_PTX = [*TEXTS[:-1], "_", "$", "WARP_SZ"]
FOR_NONE = ["", "a\0b", "\x01a", "llvm.k", ".La", "gr\udcf6\udcdfe"]


@pytest.mark.parametrize(
    ("name", "chip"),
    [*((name, "gfx942") for name in NOT_FOR_PTX), ("a$b", "sm_90"), ("_1", "sm_90")],
)
def test_a_kernel_keeps_its_name(name, chip):
    program = xgpu.compile(kernel("", name=f"@{quoted(name)}"), chip)
    assert name.encode() + b"\0" in machine_code(program, chip)
    assert list(program.compilation.code.resources) == [name]


@pytest.mark.parametrize(
    ("name", "chip"),
    [*((name, "sm_90") for name in NOT_FOR_PTX + FOR_NONE), *((n, "gfx942") for n in FOR_NONE)],
)
def test_a_name_that_the_assembler_lacks_is_refused(name, chip):
    with pytest.raises(xgpu.Error, match=r"<string>:3:\d+: error: .*name"):
        xgpu.compile(kernel("", name=f"@{quoted(name)}"), chip)


def test_a_declaration_cannot_be_renamed():
    text = kernel('func.call @"\\F6"() : () -> ()', before='func.func private @"\\F6"()')
    with pytest.raises(xgpu.Error, match="is not UTF-8"):
        xgpu.compile(text, "gfx942")


@pytest.mark.parametrize("chip", CHIPS)
def test_a_format_is_printed_as_it_is(chip, capsys):
    text = "".join(TEXTS)
    source = PROGRAM.replace('"answer %d\\n"', quoted(text + " 100%% %d\n"))
    xgpu.compile(source, chip).run("main", device="sim")
    assert capsys.readouterr().out == text + " 100% 42\n"


@pytest.mark.parametrize("chip", CHIPS)
def test_paths_in_line_tables_and_for_tools(chip, tmp_path, monkeypatch):
    if (toolchain.PTXAS if chip == "sm_90" else toolchain.LLD).find() is None:
        pytest.skip("the vendor's tools are not installed")
    (folder := tmp_path / 'it\'s "é" \\ $HOME; @x\n\udcf6').mkdir()
    monkeypatch.setattr("tempfile.tempdir", str(folder))
    (path := folder / 'a "b".mlir').write_text(kernel("gpu.barrier"))
    flags = ["compile", path, "--target", chip, "--line-tables"]
    assert r"a \22b\22.mlir" in command("xgpu", *flags, "--emit=llvm").output
    assert re.search(r'\.file\s.*a \\("|042)b\\("|042)\.mlir', command("xgpu", *flags).output)
    assert command("xgpu", *flags, "--emit=bin", "-o", folder / "-o").errors == ""
    assert (folder / "-o").read_bytes().startswith(b"\x7fELF")
