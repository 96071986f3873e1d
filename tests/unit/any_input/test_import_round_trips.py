"""Every module that xgpu prints as LLVM IR imports to one that prints the same."""

import re
from contextlib import suppress

import pytest
from any_input.corpus import cases, seeded

import xgpu
from xgpu.backend.importer import import_llvm
from xgpu.backend.llvm_client import normalize
from xgpu.backend.llvm_ir import to_llvm_ir

pytestmark = pytest.mark.filterwarnings("ignore::xgpu.support.errors.CompileWarning")


def canonical(text):
    """As LLVM prints it, without what LLVM adds or numbers by itself."""
    lists = re.findall(r"(?m)^!llvm\..*\n", text)
    text = re.sub(r"(?m)^!llvm\..*\n", "", text) + "".join(sorted(lists))
    # The dialect has no names for blocks, nor for structs that LLVM only numbers.
    text = re.sub(r"(?ms)^entry:(.*?^})", lambda body: body[1].replace("%0", "%1"), text)
    text = re.sub(r"\btag\d+", "tag", normalize(text, lambda _: None)).replace("%.", "%")
    groups = dict(re.findall(r"^attributes (#\d+) = (.*)", text, re.M))
    text = re.sub(
        r"^(attributes |declare .*@llvm\.|;).*| *; (preds =|No pred).*", "", text, flags=re.M
    )
    text = re.sub(r"(?<= )#\d+\b", lambda name: groups.get(name[0], name[0]), text)
    return [line for line in text.splitlines() if line]


def printed_again(text):
    return to_llvm_ir(import_llvm(text))


def check(text):
    if "No predecessors!" in normalize(text, lambda _: None):
        text = printed_again(text)  # without the blocks that nothing reaches
    assert canonical(printed_again(text)) == canonical(text)


def printed(case):
    """`None` for a case that is not LLVM IR yet, or is not meant to be valid."""
    with suppress(xgpu.Error):
        text = to_llvm_ir(xgpu.parse(case.text))
        normalize(text, lambda _: None)
        return text
    return None


@pytest.mark.parametrize(
    "file",
    sorted({c.file for c in cases() if c.file.startswith("Target/") and "invalid" not in c.file}),
)
def test_what_the_translation_tests_print(file):
    texts = list(filter(None, (printed(case) for case in cases() if case.file == file)))
    assert texts
    for text in texts:
        check(text)


def test_compiled_kernels_before_and_after_llvm_optimises_them():
    kernels = [c for c in cases() if "gpu.launch" in c.text or "gpu.func" in c.text]
    checked = 0
    for random in seeded("imports", 40):
        chip, case = random.choice(["sm_90", "gfx942", "gfx1100"]), random.choice(kernels)
        try:
            code = xgpu.compile(case.text, chip, line_tables=random.random() < 0.3).compilation.code
            texts = code.llvm_ir, code.optimized_llvm_ir
        except xgpu.Error:
            continue
        check(texts[0])
        # LLVM adds hints that the dialect has no place for, so the first import drops those.
        check(printed_again(texts[1]))
        checked += 1
    assert checked
