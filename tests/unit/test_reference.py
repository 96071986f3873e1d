"""The pages of docs/reference, and their generator."""

import re

import pytest

import xgpu
from docs.generator import DIALECT_NAMES, REFERENCE
from docs.generator.index import quick_pages
from docs.generator.ops import ops_of
from docs.generator.passes import option_docstrings
from docs.generator.trials import try_op
from xgpu.backend import toolchain
from xgpu.compiler.passes import PASS_NAMES, find_pass


def test_the_pages_are_up_to_date():
    stale = [
        name
        for name, text in quick_pages().items()
        if (REFERENCE / f"{name}.md").read_text(encoding="utf-8") != text
    ]
    assert stale == [], "run `python -m docs.generator --quick`"


@pytest.mark.parametrize("dialect", DIALECT_NAMES)
def test_the_support_table_has_every_op(dialect):
    section = (REFERENCE / "support.md").read_text(encoding="utf-8").split(f"## {dialect}\n")[1]
    rows = [line for line in section.split("## ")[0].splitlines() if line.startswith("|")]
    listed = sorted(f"{dialect}.{name}" for name in re.findall("`([^`]+)`", "".join(rows)))
    assert listed == [op.name for op in ops_of(dialect)], "run `make reference`"


def test_every_option_has_a_docstring():
    bare = [
        f"{name} {option}"
        for name in PASS_NAMES
        for option, field in find_pass(name).options().items()
        if field.name not in option_docstrings(find_pass(name))
    ]
    assert bare == []


@pytest.mark.parametrize(
    ("text", "compiles", "simulates"),
    [
        ("rocdl.rcp %x f32 -> f32", ["gfx90a"], ["gfx90a"]),
        ("rocdl.exp %x f32 -> f32", ["gfx90a"], ["gfx90a"]),
        ("rocdl.tanh %x f32 -> f32", ["gfx1250"], ["gfx1250"]),
        # The result is unused, yet it must be compiled, and LLVM has no such instruction.
        ("llvm.intr.acos(%x) : (f32) -> f32", [], ["sm_90", "gfx942"]),
        ("nvvm.mapa %p, %n : !llvm.ptr<3> -> !llvm.ptr<7>", ["sm_90"], ["sm_90"]),
        (
            "nvvm.read.ptx.sreg.envreg3 : i32",
            ["sm_75"],
            [],
        ),
    ],
)
def test_the_support_of_an_op_is_found_by_trying(text, compiles, simulates):
    if text.startswith("nvvm") and toolchain.PTXAS.find() is None:
        pytest.skip("needs ptxas")
    arguments = "%x: f32, %p: !llvm.ptr<3>, %n: i32"
    module = xgpu.parse(f"llvm.func @f({arguments}) {{ %0 = {text} llvm.return }}")
    outcome = try_op([op for op in module.walk() if op.results])
    assert (outcome.parses, outcome.translates) == (True, True)
    assert (outcome.compiles, outcome.simulates) == (compiles, simulates), outcome.errors
