"""Files as people save, name and pipe them give the same result as clean ones."""

import codecs
import os
import resource
import shutil
import subprocess
import sys
from functools import cache
from pathlib import Path

import pytest
from any_input.commands import PROGRAM, READERS, command, program_for

each_reader = pytest.mark.parametrize("reader", READERS)
MLIR_OPT = shutil.which("mlir-opt-22")
needs_mlir = pytest.mark.skipif(MLIR_OPT is None, reason="mlir-opt-22 is not installed")

SAVED = {
    "crlf": lambda text: text.replace("\n", "\r\n").encode(),
    "cr": lambda text: text.replace("\n", "\r").encode(),
    "bom": lambda text: text.encode("utf-8-sig"),
    "powershell": lambda text: codecs.BOM_UTF16_LE + text.replace("\n", "\r\n").encode("utf-16-le"),
    "utf-16-be": lambda text: codecs.BOM_UTF16_BE + text.encode("utf-16-be"),
    "latin-1 comment": lambda text: text.replace("A comment", "Größe\x85 à").encode("latin-1"),
    "separators in a comment": lambda text: text.replace("A c", "\u2028 \f \0 c").encode(),
    "tabs, no last newline": lambda text: text.replace("  ", "\t").strip().encode(),
}


@cache
def clean_result(reader):
    outcome = READERS[reader]("-", stdin=program_for(reader).encode())
    assert (outcome.status, outcome.errors) == (0, "")
    assert {"run": "answer 42", "translate": "@identity"}.get(reader, "answer %d") in outcome.output
    return outcome


@each_reader
@pytest.mark.parametrize("form", SAVED)
def test_a_file_as_it_was_saved(reader, form, tmp_path):
    (path := tmp_path / "input.mlir").write_bytes(SAVED[form](program_for(reader)))
    assert READERS[reader](path) == clean_result(reader)


@each_reader
def test_standard_input_is_decoded_like_a_file(reader):
    assert READERS[reader]("-", stdin=SAVED["powershell"](program_for(reader))) == clean_result(
        reader
    )


@each_reader
@pytest.mark.parametrize(
    "name", ['it\'s "my" $(file) <b>é\\n.mlir', os.fsdecode(b"gr\xf6\xdfe.mlir")]
)
def test_any_path(reader, name, tmp_path):
    (path := tmp_path / name).write_text(program_for(reader))
    assert READERS[reader](path) == clean_result(reader)


@pytest.mark.parametrize("form", SAVED)
def test_an_error_keeps_its_line_and_column(form):
    data = SAVED[form](PROGRAM.replace("gpu.printf", "gpu.print"))
    first, line, caret, hint = command("xgpu-opt", stdin=data).errors.splitlines()
    assert first.startswith("<stdin>:10:")
    assert line[caret.index("^") :].startswith("gpu.print ")
    assert hint == "hint: did you mean 'gpu.printf'?"


def test_latin_1_in_a_string_is_kept_as_bytes():
    data = PROGRAM.replace("answer %d", "Größe %d").encode("latin-1")
    assert r'"Gr\F6\DFe %d\0A"' in READERS["opt"]("-", stdin=data).output
    assert r'c"Gr\F6\DFe %d\0A\00"' in READERS["compile"]("-", stdin=data).output


@needs_mlir
@pytest.mark.parametrize("flags", [[], ["--mlir-print-local-scope"], ["--mlir-print-op-generic"]])
@each_reader
def test_locations_as_mlir_prints_them(reader, flags):
    data = mlir_opt(program_for(reader), "--mlir-print-debuginfo", *flags)
    assert b"loc(" in data
    assert READERS[reader]("-", stdin=data) == clean_result(reader)


@needs_mlir
def test_locations_after_mlirs_lowering():
    passes = ["--gpu-kernel-outlining", "--canonicalize", "--convert-gpu-to-nvvm", "--cse"]
    passes.append("--ensure-debug-info-scope-on-llvm-func")
    plain = READERS["compile"]("-", stdin=mlir_opt(PROGRAM, *passes))
    data = mlir_opt(PROGRAM, *passes, "--mlir-print-debuginfo")
    located = READERS["compile"]("-", stdin=data)
    assert "@vprintf" in plain.output
    assert "@vprintf" in located.output
    assert "!DILocation(line: 10, column: 5" in located.output
    assert READERS["run"]("-", stdin=data) == clean_result("run")


def mlir_opt(text, *flags):
    return subprocess.run(
        [MLIR_OPT, *flags], input=text.encode(), capture_output=True, check=True
    ).stdout


@each_reader
@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b"ML\xefR\rMLIR22.1.8\0\1\x0b", "convert it with: mlir-opt '"),
        (b"BC\xc0\xde5\x14\0\0", "is LLVM bitcode"),
        (b"\x7fELF\2\1\1\0", "is an object file"),
        (PROGRAM.encode("utf-16-le"), "save it as UTF-8"),
        (PROGRAM.encode("utf-32"), "save it as UTF-8"),
    ],
    ids=["bytecode", "bitcode", "elf", "utf-16 without a mark", "utf-32"],
)
def test_what_is_not_text_is_named(reader, data, message, tmp_path):
    (path := tmp_path / "my input.mlir").write_bytes(data)
    status, output, errors = READERS[reader](path)
    assert (status, output) == (1, "")
    assert message in errors


@each_reader
@pytest.mark.parametrize(
    ("name", "reason"), [(".", "Is a directory"), ("absent", "No such file"), ("a\0b", "null byte")]
)
def test_what_cannot_be_read(reader, name, reason, tmp_path):
    status, _, errors = READERS[reader](tmp_path / name)
    assert status == 1
    assert errors.startswith("error: cannot read '")
    assert reason in errors


@pytest.mark.parametrize(
    ("reader", "status", "message"),
    [
        ("opt", 0, "module {\n}"),
        ("translate", 0, "!llvm.module.flags"),
        ("compile", 1, "has no device code"),
        ("run", 1, "has no host function"),
    ],
)
def test_an_empty_file(reader, status, message):
    outcome = READERS[reader]("-")
    assert outcome.status == status
    assert message in outcome.output + outcome.errors


each_writer = pytest.mark.parametrize("writer", ["opt", "translate", "compile"])


@each_writer
def test_a_failure_keeps_the_old_output(writer, tmp_path):
    (old := tmp_path / "old").write_text("precious")
    for path in (old, tmp_path / "new"):
        assert READERS[writer]("-", "-o", path, stdin=b"nonsense").status == 1
    assert [(each.name, each.read_text()) for each in tmp_path.iterdir()] == [("old", "precious")]


def test_a_failure_in_a_later_part_keeps_the_old_output(tmp_path):
    (old := tmp_path / "old").write_text("precious")
    data = f"{PROGRAM}// -----\nnonsense".encode()
    assert command("xgpu-opt", "--split-input-file", "-o", old, stdin=data).status == 1
    assert old.read_text() == "precious"


def test_a_write_that_stops_half_way_keeps_the_old_output(tmp_path):
    (old := tmp_path / "old").write_text("precious")
    finished = subprocess.run(
        [sys.executable, "-B", "-c", "from xgpu.tools.opt import main; exit(main())", "-o", old],
        input=PROGRAM.encode(),
        capture_output=True,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100)),
    )
    assert finished.returncode == 1
    assert finished.stderr.decode() == f"error: cannot write '{old}': File too large\n"
    assert [(each.name, each.read_text()) for each in tmp_path.iterdir()] == [("old", "precious")]


@each_writer
def test_the_output_may_be_the_input_or_a_link_to_it(writer, tmp_path):
    (path := tmp_path / "it's mine.mlir").write_text(program_for(writer))
    path.chmod(0o640)
    (link := tmp_path / "link").symlink_to(path)
    assert READERS[writer](path, "-o", link).status == 0
    assert path.read_text() == clean_result(writer).output
    assert link.is_symlink()
    assert path.stat().st_mode & 0o777 == 0o640


@pytest.mark.parametrize("name", [".", "absent/output", "loop", "a\0b", "x" * 300])
def test_what_cannot_be_written(name, tmp_path):
    (tmp_path / "loop").symlink_to("loop")
    status, _, errors = READERS["opt"]("-", "-o", tmp_path / name)
    assert status == 1
    assert errors.startswith("error: cannot write '")


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="there is no /dev/full")
def test_a_full_disk_behind_standard_output():
    with open("/dev/full", "wb") as full:
        finished = subprocess.run(
            [sys.executable, "-c", "from xgpu.tools.opt import main; exit(main())"],
            input=b"",
            stdout=full,
            stderr=subprocess.PIPE,
        )
    assert (finished.returncode, finished.stderr) == (
        1,
        b"error: cannot write the output: No space left on device\n",
    )


@pytest.mark.parametrize("name", ["/dev/stdout", "/dev/fd/1", "/proc/self/fd/1", "link"])
@pytest.mark.parametrize("mode", ["w", "a"])
def test_the_file_behind_standard_output_is_not_replaced(name, mode, tmp_path):
    (tmp_path / "link").symlink_to("/dev/stdout")
    (source := tmp_path / "in.mlir").write_text(PROGRAM)
    arguments = ["compile", source, "--target", "sm_90", "-o", tmp_path / name]
    with (log := tmp_path / "log").open(mode) as file:
        print("before", file=file, flush=True)
        subprocess.run(
            [Path(sys.executable).with_name("xgpu"), *arguments], stdout=file, check=True
        )
        file.write("after")
    first, *output, last = log.read_text().splitlines()
    assert (first, ".target sm_90" in output, last) == ("before", True, "after")
