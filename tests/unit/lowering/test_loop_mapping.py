"""Loops reach the GPU only if they compute the same there, and are never left behind unnoticed."""

import random
from itertools import product

import pytest

import xgpu

TYPE = "memref<?x?xf32>"


def is_refused(body, rows="0 to 100", columns="0 to 100"):
    text = f"""func.func @f(%a: {TYPE}, %b: {TYPE}, %n: index, %x: f32) {{
      affine.for %i = {rows} {{ affine.for %j = {columns} {{ {body} }} }} return }}"""
    try:
        xgpu.Pipeline.of("convert-affine-for-to-gpu").run(text)
    except xgpu.Error as error:
        if "depend on each other" not in error.message:
            raise
        return True
    return False


def move(to, source, buffer="a"):
    return f"%v = affine.load %{buffer}[{source}] : {TYPE} affine.store %v, %a[{to}] : {TYPE}"


def store(to):
    return f"affine.store %x, %a[{to}] : {TYPE}"


@pytest.mark.parametrize(
    ("body", "refused"),
    [
        (move("%i, %j", "%i, %j"), False),
        (move("%i, %j", "%j, %i", "b"), False),
        (move("%i, %j", "%j, %i"), True),
        (move("%i, 0", "%i, 0"), True),
        (move("%i + 50, %j", "%i, %j"), True),
        (move("%i + 100, %j", "%i, %j"), False),
        (move("%i, 99 - %j", "%i, %j"), True),
        (move("%i, 2 * %j", "%i, 2 * %j + 1"), False),
        (move("%i + symbol(%n), %j", "%i, %j"), False),
        (store("0, 100 * %i + %j"), False),
        (store("0, 99 * %i + %j"), True),
        (store("%i, %j floordiv 2"), True),
        (store("%i, %j mod 100"), False),
        (f"affine.for %k = 0 to 9 {{ {move('%i, %j', '%i, %k', 'b')} }}", False),
        (f"affine.for %k = 0 to 2 {{ {store('%i, %j + %k')} }}", True),
        (f"affine.if affine_set<(d) : (d == 0)>(%j) {{ {store('%i, 0')} }}", False),
        (f"affine.if affine_set<(d) : (d - 1 >= 0)>(%j) {{ }} else {{ {store('%i, 0')} }}", False),
        (f"affine.if affine_set<(d) : (1 - d >= 0)>(%j) {{ {store('%i, 0')} }}", True),
        (f"%k = arith.addi %i, %j : index memref.store %x, %a[%k, %n] : {TYPE}", True),
        (
            f"%c = arith.cmpi eq, %i, %j : index scf.if %c {{ {store('%i, 0')} }}",
            False,
        ),
        ("%t = memref.alloca() : memref<f32> affine.store %x, %t[] : memref<f32>", False),
    ],
)
def test_dependences(body, refused):
    assert is_refused(body) == refused


def test_bounds_that_are_known_only_at_run_time():
    assert is_refused(move("%i + 1, %j", "%i, %j"), rows="0 to %n")
    assert not is_refused(move("%i + 1, %j", "%i, %j"), rows="0 to %n step 2")
    assert not is_refused(move("%i, %j", "%i, %j"), rows="%n to 100", columns="0 to %n")


def test_random_subscripts_against_running_the_loops():
    choose, outcomes = random.Random(0).randint, []
    for _ in range(150):
        rows = [(choose(-2, 5), choose(-2, 3), choose(0, 9), choose(1, 2)) for _ in range(4)]
        texts = [f"({a} * %i + {b} * %j + {c}) floordiv {d}" for a, b, c, d in rows]
        points = list(product(range(1, 8, 2), range(5)))
        places = [[(a * i + b * j + c) // d for a, b, c, d in rows] for i, j in points]
        pairs = ((one, other) for one, other in product(places, repeat=2) if one is not other)
        outcomes.append(any(one[:2] in (other[:2], other[2:]) for one, other in pairs))
        body = move(", ".join(texts[:2]), ", ".join(texts[2:]))
        assert is_refused(body, "1 to 8 step 2", "0 to 5") == outcomes[-1], body
    assert 10 < sum(outcomes) < 140


SUM = """func.func @f(%x: f32, %out: memref<f32>) {
  %c0 = arith.constant 0 : index %c1 = arith.constant 1 : index
  %sum = scf.parallel (%i) = (%c0) to (%c1) step (%c1) init (%x) -> f32 {
    scf.reduce(%x : f32) { ^bb0(%a: f32, %b: f32):
      %c = arith.addf %a, %b : f32 scf.reduce.return %c : f32 }
  }
  scf.parallel (%i) = (%c0) to (%c1) step (%c1) { memref.store %sum, %out[] : memref<f32> }
  return
}"""


def test_a_mapped_loop_that_stays_on_the_host_fails_a_compile():
    with pytest.warns(xgpu.CompileWarning, match="stays on the host"):
        left = xgpu.Pipeline.of("gpu-map-parallel-loops,convert-parallel-loops-to-gpu").run(SUM)
    for compile in (
        lambda m: xgpu.compile(m, "sm_90"),
        xgpu.Pipeline.of("gpu-lower-to-nvvm-pipeline").run,
    ):
        with pytest.raises(xgpu.Error, match=r":3:10: .* on the host: blocks cannot reduce"):
            compile(left)
    mapped = xgpu.Pipeline.of("gpu-map-parallel-loops").run(
        SUM[: SUM.index("%sum =")] + SUM[SUM.rindex("scf.par") :].replace("%sum", "%x")
    )
    with pytest.raises(xgpu.Error, match="convert-parallel-loops-to-gpu has not run"):
        xgpu.compile(mapped, "sm_90")
    assert xgpu.compile(SUM, "sm_90").host_functions == ["f"]
