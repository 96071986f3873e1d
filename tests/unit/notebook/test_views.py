import re
import subprocess
import sys
from html.parser import HTMLParser
from pathlib import Path

import pytest
from xdsl.dialects.builtin import ModuleOp

import xgpu
from xgpu.dialects import gpu
from xgpu.notebook import code, source_view
from xgpu.notebook.diff import compare
from xgpu.notebook.highlighting import MAX_LINES
from xgpu.notebook.html import table, tag
from xgpu.support.display import repr_html

MARKUP = "<i x='1'>&amp;</pre></style>"
ODD = f"""
gpu.module @"{MARKUP}" {{
  gpu.func @k(%x: memref<4xf32>) kernel attributes {{note = "{MARKUP}"}} {{
    gpu.printf "{MARKUP} \\22 \\\\ %d"  // {MARKUP}
    gpu.return
  }}
}}"""


class Page(HTMLParser):
    def __init__(self, value):
        super().__init__()
        self.tags, self.text = [], ""
        self.feed(value if isinstance(value, str) else value._repr_html_())

    def handle_starttag(self, tag, attributes):
        self.tags.append(tag)

    def handle_data(self, data):
        if self.lasttag != "style":
            self.text += data


def test_strings_are_text_wherever_they_go():
    markup = tag("p", MARKUP, table([MARKUP], [[MARKUP]]), title=f'"{MARKUP}').markup
    assert "i" not in Page(markup).tags
    assert Page(markup).text == MARKUP * 3


def test_a_plain_import_is_enough_and_views_load_when_first_shown():
    script = """
import sys, xgpu
module, error = xgpu.parse("module {}"), xgpu.Error("no")
assert "xgpu.notebook" not in sys.modules
assert "xg-code" in module._repr_html_()
assert "error:" in error._render_traceback_()[0]
"""
    subprocess.run([sys.executable, "-c", script], check=True)


def test_markup_in_a_module_stays_text():
    class Odd(xgpu.Pass):
        name = MARKUP

        def run(self, root):
            pass

    with pytest.raises(xgpu.Error) as caught:
        xgpu.parse(ODD.replace("gpu.printf", "gpu.prinf"))
    pipeline = xgpu.pipeline("sm_90").insert_after("outline", Odd())
    views = xgpu.parse(ODD), xgpu.compile(ODD, "sm_90"), source_view(ODD, "sm_90"), caught.value
    for value in (*views, pipeline, pipeline.trace(ODD)):
        page = Page(value)
        assert MARKUP in page.text
        assert not {"i", "script"} & set(page.tags)


def test_bytes_that_are_not_utf8_can_be_stored(scale):
    view = source_view(f"// caf\xe9\n{scale}".encode("latin-1"), "sm_90")
    assert "caf?" in view._repr_html_().encode().decode()


@pytest.mark.parametrize(
    ("language", "target", "text", "word"),
    [
        ("mlir", "sm_90", lambda p: xgpu.to_text(p.compilation.lowered), "llvm.fmul"),
        ("llvm", "sm_90", lambda p: p.llvm_ir, "fmul"),
        ("ptx", "sm_90", lambda p: p.assembly, "mul.rn.f32"),
        ("amdgcn", "gfx942", lambda p: p.assembly, "s_endpgm"),
    ],
)
def test_highlighting_marks_instructions_and_keeps_the_text(scale, language, target, text, word):
    pytest.importorskip("pygments")
    text = text(xgpu.compile(scale, target))
    assert Page(code(text, language)).text.rstrip("\n") == text.rstrip("\n")
    assert re.search(rf'xg-purple">\s*{word}<', code(text, language)._repr_html_())


def test_without_pygments_code_is_plain(monkeypatch, scale):
    monkeypatch.delitem(sys.modules, "xgpu.notebook.lexers", raising=False)
    monkeypatch.setitem(sys.modules, "pygments.lexer", None)
    assert 'class="xg-purple"' not in code(scale, "mlir")._repr_html_()
    assert Page(code(scale, "mlir")).text == scale


def test_long_listings_are_cut():
    assert Page(code("a\n" * (MAX_LINES + 7), "ptx")).text.endswith("a\n… 7 more lines\n")


def test_a_half_built_module_shows_what_is_wrong():
    text = Page(repr_html(ModuleOp([gpu.ModuleOp("m", [gpu.FuncOp("k", [], kernel=True)])]))).text
    assert "error:" in text
    assert '"gpu.func"' in text


def test_a_diff_ignores_renumbering_but_not_other_operands():
    before = "%0 = a\n%1 = b\n%2 = c %0\nd %1\ne %2\nf %0"
    after = "%0 = new\n%1 = a\n%2 = b\n%3 = c %1\nd %2\ne %3\nf %2"
    changes = [sign + text for sign, text in compare(before, after) if sign != " "]
    assert changes == ["+%0 = new", "-f %0", "+f %2"]


def test_a_trace_shows_changes_and_times(scale):
    text = Page(xgpu.Pipeline.of("gpu-kernel-outlining,lower-affine").trace(scale)).text
    assert re.search(r"\n\+ +gpu.launch_func", text)
    assert re.search(r"lower-affineno change[\d.]+ ms", text)


@pytest.mark.parametrize(("target", "multiply"), [("sm_90", "mul.rn.f32"), ("gfx942", "v_mul_f32")])
def test_the_source_view_links_a_line_to_its_instructions(scale, target, multiply, tmp_path):
    (path := Path(tmp_path, 'a "b".mlir')).write_text(scale)
    located = xgpu.to_text(xgpu.parse("\n" * 20 + scale), locations=True)
    for source, number in ((path, 8), (xgpu.parse(scale), 8), (located, 8)):
        html = source_view(source, target)._repr_html_()
        lines = html.split('<span class="xg-line')
        linked = [Page(f"<{line}").text for line in lines if line.startswith(f" xg-at{number} ")]
        assert "arith.mulf" in linked[0]
        assert any(multiply in line for line in linked[1:])
        assert f":has(.xg-at{number}:is(:hover,:focus)) .xg-at{number}" in html
