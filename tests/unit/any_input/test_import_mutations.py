"""
Whatever is made of LLVM IR, the importer gives a valid module or a located `xgpu.Error`, and so
does each stage after it. `XGPU_FUZZ` and `XGPU_FUZZ_SEED` work as for the mutations of MLIR.
"""

import re
from collections import Counter
from contextlib import suppress
from functools import cache

import pytest
from any_input.corpus import LIT_TESTS, cases, mutated, replacing, seeded
from any_input.test_import_round_trips import printed
from any_input.test_mutations import must_be_valid, watchdog

import xgpu
from xgpu.backend.importer import ImportOptions, import_llvm
from xgpu.backend.llvm_ir import to_llvm_ir
from xgpu.syntax.source import Source

pytestmark = pytest.mark.filterwarnings("ignore::xgpu.support.errors.CompileWarning")

TYPES = ["i1", "i7", "i64", "i200", "half", "fp128", "ptr", "ptr addrspace(3)", "<2 x i8>", "{}"]
VALUES = ["undef", "poison", "zeroinitializer", "null", "0", "-1", "!{}", "!0", '!"\\00"']
MUTATIONS = (
    mutated,
    replacing(re.compile(r"\b(?:i\d+|half|float|double|ptr)\b"), TYPES),
    replacing(re.compile(r"(?<= )(?:-?\d+|![0-9]+|%\w+|null)(?=[,)}\]\n])"), VALUES),
    replacing(re.compile(r"(?<=[@%])[a-z_]\w*(?![\w.])"), ['"a\\22, (b"', '"\\FF"', "label", "77"]),
    replacing(re.compile(r"\b\w+: [^,()]+, |, ![\w.]+ !\d+| #\d+|\bdistinct "), [""]),
    replacing(re.compile(r'"[^"\n]*"'), ['""', '"\\FF"', '"1,2"', '"a\\0A\\5C"']),
)


@cache
def inputs():
    """The importer's lit tests, and what the printer's give, without comments."""
    parts = (part for path in sorted(LIT_TESTS.rglob("*.ll")) for part in Source.read(path).split())
    written = [re.sub(r"(?m)^ *;.*\n", "", part.text) for part in parts]
    translated = (printed(case) for case in cases() if case.file.startswith("Target/"))
    return 3 * written + [text for text in translated if text and len(text) < 6000]


def exercise(text, random, reached):
    options = ImportOptions(*(random.random() < chance for chance in (0.5, 0.5, 0.2, 0.2, 0.2)))
    try:
        module = import_llvm(Source(text, "mutant.ll"), options)
    except xgpu.Error as error:
        refusal = error
    else:
        refusal = None
    if refusal is not None:
        assert refusal.location is not None, refusal
        return
    reached["imported"] += 1
    with must_be_valid("the printed module"):
        xgpu.parse(xgpu.to_text(module, locations=True, generic=random.random() < 0.3))
    with suppress(xgpu.Error):
        to_llvm_ir(module)
        reached["translated"] += 1
    if "_kernel" in text:
        with suppress(xgpu.Error):
            assert xgpu.compile(Source(text, "mutant.ll"), "sm_90" if "ptx" in text else "gfx942")
            reached["compiled"] += 1


def test_mutated_llvm_ir(tmp_path):
    reached = Counter()
    for random in seeded("import mutations", 400):
        text = random.choice(MUTATIONS)(random.choice(inputs()), random)
        reached["mutants"] += 1
        try:
            with watchdog():
                exercise(text, random, reached)
        except BaseException as fault:
            (path := tmp_path / "mutant.ll").write_text(text, errors="surrogateescape")
            fault.add_note(f"the input is {path}")
            raise
    print(dict(reached))
    assert reached["translated"] > 0
    assert reached["compiled"] > 0
