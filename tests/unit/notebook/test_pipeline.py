from dataclasses import dataclass

import numpy as np
import pytest
from xdsl.builder import ImplicitBuilder
from xdsl.dialects import arith as stock_arith
from xdsl.dialects.builtin import FloatAttr, MemRefType, ModuleOp, f32
from xdsl.pattern_rewriter import RewritePattern, op_type_rewrite_pattern
from xdsl.rewriter import Rewriter

import xgpu
from xgpu.compiler.compilation import Compilation
from xgpu.compiler.passes import PASS_NAMES, find_pass
from xgpu.compiler.phases import Phases
from xgpu.compiler.pipeline import Stage
from xgpu.dialects import gpu, llvm
from xgpu.dialects.core import arith, memref
from xgpu.transforms.base import ProgramPass

START = np.arange(64, dtype=np.float32)


def names(pipeline):
    return [each.name for each in pipeline]


def scaled(source, pipeline, target="sm_90"):
    x = START.copy()
    xgpu.compile(source, target, pipeline=pipeline).run("scale", x, device="sim")
    return x


@dataclass(frozen=True)
class AddInstead(xgpu.Pass):
    name = "add-instead"

    def run(self, root):
        for op in [op for op in root.walk() if isinstance(op, arith.MulfOp)]:
            Rewriter.replace_op(op, stock_arith.AddfOp(op.lhs, op.rhs))


def test_until_and_after_split_at_every_stage_and_pass():
    whole = xgpu.pipeline("gfx942")
    for name in [*(stage.name for stage in whole.stages), *names(whole)]:
        assert [*whole.until(name), *whole.after(name)] == list(whole)
    assert names(whole.until("lower-affine"))[-1] == "lower-affine"
    assert names(whole.after("finish")) == []


def test_edits_give_new_pipelines():
    base = xgpu.Pipeline.of("cse,lower-affine,cse")
    assert str(base.insert_before("cse", "canonicalize")) == "canonicalize,cse,lower-affine,cse"
    assert str(base.insert_after("cse", AddInstead())) == "cse,add-instead,lower-affine,cse"
    assert str(base.replace("lower-affine", base)) == "cse,cse,lower-affine,cse,cse"
    assert str(base.replace("cse")) == "lower-affine,cse"
    assert str(base) == "cse,lower-affine,cse"


def test_an_empty_stage_takes_passes():
    pipeline = xgpu.pipeline("sm_90", infer=False).insert_after("infer", "cse")
    assert [each.name for each in dict(pipeline.stages)["infer"]] == ["cse"]


def test_text_round_trips():
    pipelines = [xgpu.pipeline("sm_90"), xgpu.pipeline("gfx942:xnack-")]
    pipelines += [xgpu.Pipeline.of(find_pass(name)()) for name in PASS_NAMES]
    odd = "nvvm-attach-target{l=a.bc,'b \"c\".bc' module='a, b' fast},gpu.module(cse)"
    for pipeline in [*pipelines, xgpu.Pipeline.of(odd)]:
        assert list(xgpu.Pipeline.of(str(pipeline))) == list(pipeline)


@pytest.mark.parametrize(
    ("edit", "message"),
    [
        (lambda p: p.until("lowr"), "did you mean 'lower'"),
        (lambda p: p.replace("lower", AddInstead), "is not a pass"),
        (lambda p: p.replace("lower", "csee"), "did you mean 'cse'"),
        (lambda p: p.with_patterns("outline", xgpu.RuleSet()), "these passes do: .*convert-gpu-to"),
        (lambda p: p.with_patterns("lower", print), "is not a pattern"),
        (lambda p: p.run(3), "expected MLIR text"),
    ],
)
def test_mistakes_are_explained(edit, message):
    with pytest.raises(xgpu.Error, match=message):
        edit(xgpu.pipeline("sm_90"))


def test_run_and_trace_leave_their_input_alone(scale):
    module, pipeline = xgpu.parse(scale), xgpu.pipeline("sm_90")
    before = xgpu.to_text(module)
    lowered, trace = xgpu.to_text(pipeline.run(module)), pipeline.trace(module)
    assert xgpu.to_text(module) == before == trace[0].before
    assert "llvm.fmul" in lowered
    assert trace[-1].after == lowered == xgpu.to_text(pipeline.run(scale))
    assert [step.name for step in trace.steps] == names(pipeline)
    step = trace["gpu-kernel-outlining"]
    assert (step.stage, "gpu.func" in step.before, "gpu.func" in step.after) == ("outline", 0, 1)


@pytest.mark.parametrize("stage", [stage.name for stage in xgpu.pipeline("sm_90").stages])
def test_start_from_edited_ir(scale, stage):
    pipeline = xgpu.pipeline("sm_90")
    edited = xgpu.to_text(pipeline.until(stage).run(scale)).replace("3.0", "5.0")
    assert np.array_equal(scaled(edited, pipeline.after(stage)), START * 5)


def test_a_list_of_passes_compiles(scale):
    passes = "gpu-kernel-outlining,convert-gpu-to-nvvm,gpu-select-chip{chip=sm_90}"
    assert np.array_equal(scaled(scale, xgpu.Pipeline.of(passes)), START * 3)


def test_own_pass_may_build_stock_ops(scale):
    pipeline = xgpu.pipeline("gfx942").insert_before("lower", AddInstead())
    assert np.array_equal(scaled(scale, pipeline, "gfx942"), START + 3)


def test_a_pass_that_breaks_the_module_is_named(scale):
    class Breaker(xgpu.Pass):
        name = "breaker"

        def run(self, root):
            load = next(op for op in root.walk() if isinstance(op, memref.LoadOp))
            store = load.next_op.next_op
            load.detach()
            store.parent.insert_op_after(load, store)

    with pytest.raises(xgpu.Error, match="the pass 'breaker' left") as caught:
        xgpu.Pipeline.of(Breaker(), "cse").run(scale)
    assert "%r = arith.mulf" in str(caught.value)


def test_rules_and_patterns_come_before_the_lowering_s_own(scale):
    rules = xgpu.RuleSet()
    rules.on(arith.MulfOp)(lambda op, rewriter: llvm.FSubOp(*rewriter.lowered_all(op.operands)))

    class Add(RewritePattern):
        @op_type_rewrite_pattern
        def match_and_rewrite(self, op: arith.MulfOp, rewriter):
            rewriter.replace(op, arith.AddfOp(op.lhs, op.rhs))

    subtracting = xgpu.pipeline("sm_90").with_patterns("convert-gpu-to-nvvm", rules)
    assert np.array_equal(scaled(scale, subtracting), START - 3)
    assert np.array_equal(scaled(scale, subtracting.with_patterns("lower", Add())), START + 3)


def test_a_rule_defined_again_replaces_itself_but_not_in_older_pipelines(shell, scale):
    cell = """
@rules.on(arith.MulfOp)
def instead(op, rewriter):
    return arith.{}(op.lhs, op.rhs)
pipelines.append(xgpu.pipeline("sm_90").with_patterns("lower", rules))"""
    shell.run("from xgpu.dialects.core import arith\nrules, pipelines = xgpu.RuleSet(), []")
    shell.run(cell.format("AddfOp"))
    shell.run(cell.format("SubfOp"))
    first, second = shell.user_ns["pipelines"]
    assert np.array_equal(scaled(scale, first), START + 3)
    assert np.array_equal(scaled(scale, second), START - 3)


@pytest.mark.parametrize("target", ["sm_90", "gfx942"])
def test_a_kernel_built_in_python(target):
    kernel = gpu.FuncOp("shift", [MemRefType(f32, [64])], kernel=True, known_block_size=(64, 1, 1))
    with ImplicitBuilder(kernel.body) as (x,):
        i = gpu.ThreadIdOp("x").result
        total = arith.AddfOp(memref.LoadOp(x, [i]), arith.ConstantOp(FloatAttr(1.5, f32)))
        memref.StoreOp(total, x, [i])
        gpu.ReturnOp()
    program = xgpu.compile(ModuleOp([gpu.ModuleOp("kernels", [kernel])]), target)
    x = START.copy()
    program.kernels["shift"].launch(1, 64, x, device="sim")
    assert np.array_equal(x, START + 1.5)


def regrouped(pipeline):
    """The same passes, as text, in one stage, and in stages whose names mislead."""
    passes = list(pipeline)
    odd = Stage("lower", tuple(passes[:2])), Stage("outline", tuple(passes[2:]))
    return [xgpu.Pipeline.of(str(pipeline)), xgpu.Pipeline.of(pipeline), xgpu.Pipeline(odd)]


@pytest.mark.parametrize("options", [{}, {"infer": False}, {"distinct_buffers": True}])
def test_pipelines_that_print_alike_compile_alike(scale, options, monkeypatch):
    variants, compile_variant = [], Compilation._compile_variant

    def record(*arguments):
        variants.append(compile_variant(*arguments))
        return variants[-1]

    monkeypatch.setattr(Compilation, "_compile_variant", record)

    def code(pipeline):
        program = xgpu.compile(scale, "sm_90", pipeline=pipeline)
        x = START.copy()
        variants.clear()
        program.run("scale", x, device="sim")
        return program.llvm_ir, [each.llvm_ir for each in variants], list(x)

    usual = xgpu.pipeline("sm_90", **options)
    expected = code(usual)
    assert "noalias" in expected[1][-1]
    assert [code(each) for each in regrouped(usual)] == [expected] * 3


@pytest.mark.parametrize(
    ("passes", "once"),
    [
        ("cse,gpu-kernel-outlining,cse,lower-affine,cse", 3),
        ("gpu-kernel-outlining,lower-affine,cse,gpu-propagate-arguments,cse", 3),
        ("gpu-propagate-arguments,lower-affine,gpu-infer-launch-bounds,cse", 4),
        ("gpu-kernel-outlining,gpu.module(cse),gpu.module(cse,convert-gpu-to-nvvm)", 2),
        ("cse", 1),
    ],
)
def test_the_types_of_passes_decide_the_phases(passes, once):
    pipeline = xgpu.Pipeline.of(passes)
    program, device = Phases.of(pipeline)
    assert (list(program), list(device)) == (list(pipeline)[:once], list(pipeline)[once:])


def test_a_program_pass_sees_host_code_in_any_stage(scale):
    seen = []

    class Looks(ProgramPass):
        name = "looks"

        def run(self, root):
            seen.append(any(isinstance(op, gpu.LaunchFuncOp) for op in root.walk()))

    pipeline = xgpu.pipeline("sm_90").insert_after("optimize", Looks())
    assert np.array_equal(scaled(scale, pipeline), START * 3)
    assert set(seen) == {True}
