"""Writes a lit test from an input and a pipeline."""

import json
import re
import shlex
import subprocess
import sys
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory

from xdsl.context import Context

from xgpu.compiler.inputs import Input, own_copy
from xgpu.compiler.pipeline import Passes, Pipeline
from xgpu.notebook.cells import as_written
from xgpu.notebook.check_lines import check_lines
from xgpu.notebook.listings import Listing, code
from xgpu.notebook.script import MOVE_IT, is_named, pipeline_script, unknown_kinds
from xgpu.support.errors import Error
from xgpu.syntax.printer import to_text
from xgpu.syntax.source import Source
from xgpu.syntax.vocabulary import Vocabulary
from xgpu.tools.console import write_output

_DIRECTIVE = re.compile(
    r"^[ \t]*//[ \t]*(?:RUN|END\.|REQUIRES|UNSUPPORTED|XFAIL|CHECK[\w-]*(?:\{\w+\})?)(?::.*|$)\n?",
    re.MULTILINE,
)
_LIT_KEYWORD = re.compile(r"(?:RUN|REQUIRES|UNSUPPORTED|XFAIL|DEFINE|ALLOW_RETRIES):|END\.")

_CONFIGURATIONS = ("lit.cfg.py", "lit.cfg", "lit.site.cfg.py", "lit.site.cfg")
_CONFIGURATION = '''\
"""Runs the tests with the tools of lit's own Python environment, or else those on the path."""

import os
import shutil
import sys

import lit.formats

config.name = os.path.basename(os.path.dirname(os.path.abspath(__file__)))
config.test_format = lit.formats.ShTest()
config.suffixes = {suffixes}
config.excludes = ["Inputs", "Output"]

path = os.pathsep.join([os.path.dirname(sys.executable), os.environ["PATH"]])
config.environment["PATH"] = path
config.environment["PYTHONPATH"] = os.environ.get("PYTHONPATH", "")
if shutil.which("filecheck", path=path):
    config.substitutions.append((r"(?<=[|] )FileCheck ", "filecheck "))
'''


def write_test(
    path: str | Path, source: Input, pipeline: Passes, *, context: Context | None = None
) -> Listing:
    """
    Write a lit test that expects the current output of `pipeline` on `source`, and return it for
    display. Your own dialects, passes and patterns go into a script, `Inputs/NAME.py`, which the
    test runs. A folder that is in no suite gets a `lit.cfg.py`.
    """
    path, pipeline = Path(path), Pipeline.of(pipeline)
    given, context = as_written(source, context)
    pipeline.run(given, context=context)  # so that a failure points into the user's own text
    text = _DIRECTIVE.sub("", given.text).strip("\n").rstrip()
    vocabulary = unknown_kinds(Vocabulary.of(own_copy(given, context)))
    is_plain = vocabulary == Vocabulary() and all(map(is_named, pipeline))
    script_path = None if is_plain else Path("Inputs", f"{path.stem}.py")
    prefixes = (f"CHECK{number or ''}" for number in count())
    prefix = next(each for each in prefixes if not re.search(rf"{each}[\w{{}}-]*:", text))
    # The input comes before its checks, and by standard input, as assertions embed its locations.
    end = "// END.\n" if _LIT_KEYWORD.search(text) else ""
    stated = f"{_run_lines(pipeline, path, script_path, prefix)}\n{end}\n{text}\n"
    as_read = Source.of(stated, "<stdin>" if is_plain else "<bytes>")
    output = to_text(pipeline.run(as_read, context=context))
    test = "\n".join([stated, *check_lines(output, prefix), ""])
    if script_path is not None:
        script = pipeline_script(pipeline, vocabulary)
        _try_script(script, stated, output)
        _write(path.parent / script_path, script)
    _write(path, test)
    folders = path.absolute().parents
    if not any((folder / name).exists() for folder in folders for name in _CONFIGURATIONS):
        suffixes = sorted({".mlir", path.suffix or ".mlir"})
        _write(path.with_name("lit.cfg.py"), _CONFIGURATION.format(suffixes=json.dumps(suffixes)))
    return code(test, "mlir")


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
