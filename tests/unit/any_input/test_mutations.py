"""
Whatever is made of the lit tests' inputs, each stage gives a result or an `xgpu.Error`.

`XGPU_FUZZ=100` runs a hundred times as many cases, `XGPU_FUZZ_SEED` picks others, and
`pytest -s` shows how many reached each stage.
"""

import signal
import traceback
from collections import Counter
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path

import pytest
from any_input.corpus import cases, mutated, one_function, seeded

import xgpu
from xgpu.backend.llvm_ir import to_llvm_ir
from xgpu.compiler.passes import PASS_NAMES
from xgpu.compiler.pipeline_syntax import apply_pass, make_pass
from xgpu.syntax.parser import parse
from xgpu.syntax.printer import to_text
from xgpu.syntax.source import Source
from xgpu.syntax.verifier import verify

pytestmark = pytest.mark.filterwarnings("ignore::xgpu.support.errors.CompileWarning")


class Endless(BaseException):
    pass


@contextmanager
def watchdog():
    def give_up(*_):
        raise Endless

    previous = signal.signal(signal.SIGVTALRM, give_up)
    signal.setitimer(signal.ITIMER_VIRTUAL, 20)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)
        signal.signal(signal.SIGVTALRM, previous)


def read(text):
    return parse(Source.of(text), xgpu.make_context(allow_unregistered=True))


@cache
def generic(text):
    with suppress(xgpu.Error):
        return to_text(read(text), generic=True)
    return text


@contextmanager
def must_be_valid(what):
    try:
        yield
    except xgpu.Error as error:
        raise AssertionError(f"{what} is invalid: {error.message}") from None


def compile_somehow(text, random, reached):
    chip = random.choice(["sm_90", "gfx942", "gfx1100"])
    is_device_code = "gpu.module" in text or "gpu.launch" in text
    program = xgpu.compile(text if is_device_code else as_device_code(text), chip)
    if program.llvm_ir:
        reached["compiled to LLVM IR"] += 1
    if program.assembly:
        reached["compiled to assembly"] += 1


def as_device_code(text):
    module = read(text)
    body = "".join(to_text(op, aliases=False) for op in module.ops)
    return f"gpu.module @device {{\n{body}}}"


def exercise(text, pipeline, random, reached):
    module = read(text)
    reached["verified"] += 1
    with must_be_valid("the printed module"):
        read(to_text(module, generic=random.random() < 0.3))
    with suppress(xgpu.Error):
        compile_somehow(text, random, reached)
    for each in pipeline:
        apply_pass(make_pass(*each), xgpu.make_context(allow_unregistered=True), module)
        with must_be_valid(f"the output of {each[0]}"):
            verify(module)
    reached["went through passes"] += 1
    to_text(module)
    to_llvm_ir(module, line_tables=random.random() < 0.3)
    reached["translated"] += 1


def test_mutated_inputs(tmp_path):
    reached, faults = Counter(), {}
    by_size = [len(case.text) ** 0.7 for case in cases()]
    for random in seeded("mutations", 300):
        (case,) = random.choices(cases(), by_size)
        text = one_function(case.text, random)
        text = mutated(generic(text) if random.random() < 0.25 else text, random)
        pipeline = [(name,) for name in random.sample(PASS_NAMES, random.randrange(3))]
        pipeline += random.choice(case.pipelines or [[("canonicalize",), ("cse",)]])
        reached["mutants"] += 1
        try:
            with watchdog(), suppress(xgpu.Error):
                exercise(text, pipeline, random, reached)
        except (Exception, Endless) as fault:
            frames = traceback.extract_tb(fault.__traceback__)
            own = [
                frame for frame in frames if Path(xgpu.__path__[0]) in Path(frame.filename).parents
            ]
            place = f"{own[-1].filename}:{own[-1].lineno}" if own else str(fault)[:80]
            if place not in faults:
                path = tmp_path / f"{len(faults)}.mlir"
                header = f"{case.file} {pipeline}\n{traceback.format_exc(-8)}".splitlines()
                comments = "".join(f"// {line}\n" for line in header)
                path.write_text(comments + text, errors="surrogateescape")
                faults[place] = f"{path}: {place}: {fault!r:.200}"
    print(dict(reached))
    assert not faults, "\n".join(faults.values())
    assert reached["compiled to assembly"] > 0
    assert reached["translated"] > 0
