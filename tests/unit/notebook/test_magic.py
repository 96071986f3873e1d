import re

import pytest

import xgpu
from xgpu.notebook import source_view


def plain(text):
    return re.sub(r"\x1b\[[\d;]*m", "", text)


def shown(captured):
    assert all("text/html" in output.data for output in captured.outputs)
    return [output.data["text/plain"] for output in captured.outputs]


def test_passes_run_and_the_module_is_bound(shell, scale):
    passes = "'gpu-kernel-outlining,nvvm-attach-target{chip=sm_80 O=1}'"
    (text,) = shown(shell.run(f"%%xgpu -p {passes} -o module\n{scale}"))
    assert '#nvvm.target<O = 1, chip = "sm_80">' in text
    assert xgpu.to_text(shell.user_ns["module"]).rstrip() == text.rstrip()


def test_a_target_gives_a_program(shell, scale):
    assert "Program for gfx942" in shown(shell.run(f"%%xgpu -t gfx942 -o program\n{scale}"))[0]
    assert "s_endpgm" in shell.user_ns["program"].assembly


def test_each_view(shell, scale):
    views = shown(
        shell.run(f"%%xgpu -t sm_90 -s mlir llvm llvm-opt asm source trace report\n{scale}")
    )
    marks = [
        "llvm.fmul",
        "fmul float",
        "unnamed_addr",
        ".entry",
        "9  \tmul.rn.f32",
        " ms  ",
        "bounds",
    ]
    assert all(mark in view for mark, view in zip(marks, views, strict=True))
    assert shown(shell.run(f"%%xgpu -t sm_90 -s none\n{scale}")) == []


def test_pipeline_until_and_options(shell, scale):
    shell.run("mine = xgpu.pipeline('sm_90').insert_after('outline', 'nvvm-attach-target')")
    (text,) = shown(shell.run(f"%%xgpu --pipeline mine --until outline\n{scale}"))
    assert "#nvvm.target" in text
    assert "arith.mulf" in text
    (trace,) = shown(shell.run(f"%%xgpu -t sm_90 -p cse --no-infer -s trace\n{scale}"))
    assert trace.split()[2] == "cse"
    assert "gpu-infer-launch-bounds" not in trace


def test_an_error_has_the_cell_s_line_and_no_traceback(shell, scale):
    output = shell.run("%%xgpu\n" + scale.replace("%v, %three", "%v, %four"), fails=True).stdout
    message, line, caret = plain(output).splitlines()[:3]
    assert re.match(r"<cell 2[.\d]*>:9:\d+: error: ", message)
    assert line[caret.index("^") :].startswith("%four")
    assert "Traceback" not in output


def test_a_later_cell_s_error_quotes_the_module_s_cell(shell, scale):
    shell.run("%%xgpu -o module\n" + scale.replace("constant 64", "constant 4096"))
    output = plain(shell.run("xgpu.compile(module, 'sm_90')", fails=True).stdout)
    assert output.startswith("<cell ")
    assert "gpu.launch blocks" in output
    assert "Traceback" not in output


def test_views_show_a_module_as_its_cell_has_it_until_it_changes(shell, scale):
    shell.run(f"%%xgpu -o module\n{scale}")
    module = shell.user_ns["module"]
    assert "%three" in source_view(module, "sm_90")._repr_html_()
    xgpu.Pipeline.of("gpu-kernel-outlining").apply(module)
    assert "%three" not in source_view(module, "sm_90")._repr_html_()


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ("-t sm90x", "did you mean 'sm_90"),
        ("--show asm", "give --target"),
        ("--show nothing", "invalid choice"),
        ("--pipeline SCALE", "not a variable that holds a Pipeline"),
        ("-o 1x", "cannot be the name"),
        ("-p 'cse", "closing quote"),
    ],
)
def test_bad_flags(shell, scale, flags, message):
    assert message in shell.run(f"%%xgpu {flags}\n{scale}", fails=True).stdout


def test_a_warning_is_shown_once(shell):
    cell = """%%xgpu -p convert-arith-to-llvm -s none trace
func.func @f(%a: tensor<4xf32>) -> tensor<4xf32> {
  %b = arith.addf %a, %a : tensor<4xf32>
  return %b : tensor<4xf32>
}"""
    warning, _ = shell.run(cell).outputs
    assert "warning:" in warning.data["text/html"]
