"""A user's op is optimised like xgpu's if it describes itself, and is otherwise left alone."""

import pytest
from xdsl.irdl import IRDLOperation, irdl_op_definition, operand_def, result_def, traits_def
from xdsl.traits import Pure

import xgpu
from xgpu.dialects import make_context
from xgpu.ir import Interval, Reads, ResultRanges, ViewOf, Writes


def after(passes, body, **traits):
    context = make_context()
    for short, own in traits.items():

        @irdl_op_definition
        class MineOp(IRDLOperation):
            name = f"mine.{short}"
            input = operand_def()
            output = result_def()
            traits = traits_def(*own)

        context.load_op(MineOp)
    text = f"""
    gpu.module @m {{
      gpu.func @k(%a: memref<8xindex>, %n: index) workgroup(%w: memref<8xindex, 3>) kernel {{
        %c0 = arith.constant 0 : index
        %c8 = arith.constant 8 : index
        {body}
        gpu.return
      }}
    }}"""
    return xgpu.to_text(xgpu.Pipeline.of(passes).run(xgpu.parse(text, context)))


@pytest.mark.parametrize("traits", [[Pure(), ResultRanges(lambda op, _: [Interval(0, 7)])], []])
def test_a_range_removes_a_guard(traits):
    body = """
    %i = "mine.slot"(%n) : (index) -> index
    %inside = arith.cmpi ult, %i, %c8 : index
    scf.if %inside { memref.store %n, %a[%i] : memref<8xindex> }"""
    assert ("scf.if" in after("gpu-fold-launch-bounds", body, slot=traits)) == (not traits)


@pytest.mark.parametrize(
    ("traits", "stays"), [([Reads("input")], False), ([Writes("input")], True), ([], True)]
)
def test_effects_decide_whether_a_barrier_stays(traits, stays):
    body = """
    %0 = "mine.touch"(%w) : (memref<8xindex, 3>) -> index
    gpu.barrier
    %1 = memref.load %w[%c0] : memref<8xindex, 3>"""
    assert ("gpu.barrier" in after("gpu-eliminate-barriers", body, touch=traits)) == stays


@pytest.mark.parametrize(
    ("traits", "is_read_only"), [([Pure(), ViewOf("input")], True), ([], False)]
)
def test_a_view_is_followed_to_its_buffer(traits, is_read_only):
    body = """
    %v = "mine.view"(%a) : (memref<8xindex>) -> memref<8xindex>
    %0 = memref.load %v[%c0] : memref<8xindex>"""
    assert ("readonly" in after("gpu-annotate-buffers", body, view=traits)) == is_read_only
