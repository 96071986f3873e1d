"""Writes a lit test from an input and a pipeline."""

import re
import shlex
import subprocess
import sys
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory

from xgpu.compiler.inputs import Input
from xgpu.compiler.pipeline import Passes, Pipeline, is_stock
from xgpu.notebook.cells import as_written
from xgpu.notebook.check_lines import check_lines
from xgpu.notebook.listings import Listing, code
from xgpu.notebook.script import MOVE_IT, pipeline_script
from xgpu.support.errors import Error
from xgpu.syntax.printer import to_text
from xgpu.syntax.source import Source
from xgpu.tools.console import write_output

_DIRECTIVE = re.compile(
    r"^[ \t]*//[ \t]*(?:RUN|END\.|REQUIRES|UNSUPPORTED|XFAIL|CHECK[\w-]*(?:\{\w+\})?)(?::.*|$)\n?",
    re.MULTILINE,
)
_LIT_KEYWORD = re.compile(r"(?:RUN|REQUIRES|UNSUPPORTED|XFAIL|DEFINE|ALLOW_RETRIES):|END\.")


def write_test(path: str | Path, source: Input, pipeline: Passes) -> Listing:
    """
    Write a lit test that expects the current output of `pipeline` on `source`, and return it for
    display. Your own passes and patterns go into a script, `Inputs/NAME.py`, which the test runs.
    """
    path, pipeline = Path(path), Pipeline.of(pipeline)
    text = _input_text(source, pipeline)
    script_path = None if all(map(is_stock, pipeline)) else Path("Inputs", f"{path.stem}.py")
    prefixes = (f"CHECK{number or ''}" for number in count())
    prefix = next(each for each in prefixes if not re.search(rf"{each}[\w{{}}-]*:", text))
    # The input comes before its checks, and by standard input, as assertions embed its locations.
    end = "// END.\n" if _LIT_KEYWORD.search(text) else ""
    stated = f"{_run_lines(pipeline, path, script_path, prefix)}\n{end}\n{text}\n"
    output = to_text(pipeline.run(Source.of(stated, "<bytes>" if script_path else "<stdin>")))
    test = "\n".join([stated, *check_lines(output, prefix), ""])
    if script_path is not None:
        script = pipeline_script(pipeline)
        _try_script(script, stated, output)
        _write(path.parent / script_path, script)
    _write(path, test)
    return code(test, "mlir")


def _input_text(source: Input, pipeline: Pipeline) -> str:
    given = as_written(source)
    # So that a failure points into the user's text, and not into the test's.
    pipeline.run(given)
    return _DIRECTIVE.sub("", given.text).strip("\n").rstrip()


def _run_lines(pipeline: Pipeline, path: Path, script: Path | None, prefix: str) -> str:
    # lit puts paths in as they are.
    is_plain = shlex.quote(absolute := path.absolute().as_posix()) == absolute
    test, folder = ("%s", "%S") if is_plain else ('"%s"', '"%S"')
    rest = f"< {test} | FileCheck {test}" + f" --check-prefix={prefix}" * (prefix != "CHECK")
    if script is not None:
        return f"// RUN: python3 {folder}/{_argument(script.as_posix())} {rest}"
    command = f"xgpu-opt --pass-pipeline={_argument(f'builtin.module({pipeline})')} {rest}"
    if len(command) > 90:
        passes = ", \\\n// RUN:   ".join(map(str, pipeline))
        wrapped = _argument(f"builtin.module( \\\n// RUN:   {passes})")
        command = f"xgpu-opt --pass-pipeline={wrapped} \\\n// RUN:   {rest}"
    return f"// RUN: {command}"


def _argument(text: str) -> str:
    return shlex.quote(text).replace("%", "%%")


def _try_script(script: str, text: str, expected: str) -> None:
    with TemporaryDirectory() as folder:
        (file := Path(folder, "pipeline.py")).write_text(script, encoding="utf-8")
        given = text.encode(errors="surrogateescape")
        result = subprocess.run([sys.executable, file], input=given, capture_output=True)
    if result.returncode != 0:
        reason = result.stderr.decode(errors="replace").strip().rpartition("\n")[2]
        raise Error(f"the pipeline fails outside this session: {reason}", hint=MOVE_IT)
    if result.stdout.decode(errors="surrogateescape").splitlines() != expected.splitlines():
        hint = "its passes must not print, nor depend on anything but the module"
        raise Error("the pipeline gives another output outside this session", hint=hint)


def _write(path: Path, text: str) -> None:
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
    except OSError as problem:
        raise Error(f"cannot write '{path}': {problem.strerror}") from None
    write_output(text, str(path))
