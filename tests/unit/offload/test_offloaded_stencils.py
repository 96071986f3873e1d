"""Stencils as kernels, on the simulator with its checks, against NumPy."""

import random

import numpy as np
import pytest
from xdsl.transforms.experimental.convert_stencil_to_ll_mlir import ConvertStencilToLLMLIRPass
from xdsl.transforms.shape_inference import ShapeInferencePass

import xgpu
from xgpu.api.program import host_function

FIELD, TEMP = "!stencil.field<[-4,20]xi32>", "!stencil.temp<?xi32>"
HALO = 4


class Stencils:
    """Writes a function on four fields, and meanwhile computes what it should do to them."""

    def __init__(self):
        self.given = np.random.default_rng(0).integers(-99, 99, (4, 24), np.int32)
        self.expected, self.lines, self.values = self.given.copy(), [], {}

    def _define(self, text, value):
        self.values[name := f"%t{len(self.values)}"] = value
        self.lines.append(f"{name} = {text}")
        return name

    def load(self, field):
        text = f"stencil.load %f{field} : {FIELD} -> {TEMP}"
        return self._define(text, self.expected[field].copy())

    def apply(self, one, offset, other, other_offset=0):
        text = f"""stencil.apply(%x = {one} : {TEMP}, %y = {other} : {TEMP}) -> ({TEMP}) {{
          %a = stencil.access %x[{offset}] : {TEMP}
          %b = stencil.access %y[{other_offset}] : {TEMP}
          %twice = arith.addi %a, %a : i32
          %r = arith.subi %twice, %b : i32
          stencil.return %r : i32
        }}"""
        a, b = np.roll(self.values[one], -offset), np.roll(self.values[other], -other_offset)
        return self._define(text, 2 * a - b)

    def combine(self, lower, at, upper):
        text = f"stencil.combine 0 at {at} lower = ({lower} : {TEMP}) upper = ({upper} : {TEMP})"
        value = np.where(np.arange(-HALO, 20) < at, self.values[lower], self.values[upper])
        return self._define(f"{text} : {TEMP}", value)

    def store(self, temp, field, low=0, high=16):
        self.lines.append(
            f"stencil.store {temp} to %f{field}(<[{low}], [{high}]>) : {TEMP} to {FIELD}"
        )
        part = slice(low + HALO, high + HALO)
        self.expected[field, part] = self.values[temp][part]

    @property
    def source(self):
        arguments = ", ".join(f"%f{number}: {FIELD}" for number in range(4))
        return "\n".join([f"func.func @f({arguments}) {{", *self.lines, "return", "}"])

    def check(self, target="sm_90"):
        program = xgpu.compile(self.source, target, offload=True)
        program.run("f", *self.given, check=True)
        np.testing.assert_array_equal(self.given, self.expected, self.source)
        return len(program.kernels)


@pytest.mark.parametrize("target", ["sm_90", "gfx942"])
def test_independent_stencils_need_no_copy(target):
    s = Stencils()
    a, b = s.load(0), s.load(1)
    first, second = s.apply(a, -1, b, 1), s.apply(b, 2, a)
    s.store(first, 2)
    s.store(second, 3)
    assert s.check(target) == 2


@pytest.mark.parametrize(("offset", "kernels"), [(0, 1), (1, 2)])
def test_a_field_is_updated_in_place_only_if_each_point_reads_its_own(offset, kernels):
    s = Stencils()
    s.store(s.apply(s.load(0), offset, s.load(1), -1), 0)
    assert s.check() == kernels


def test_a_result_that_another_stencil_reads_is_stored_only_within_the_bounds_of_its_store():
    s = Stencils()
    first = s.apply(a := s.load(0), 1, a)
    s.store(first, 1)
    s.store(s.apply(first, -1, first, 1), 2)
    s.check()


def test_a_load_keeps_the_values_that_a_later_store_overwrites():
    s = Stencils()
    a, b = s.load(0), s.load(1)
    s.store(a, 1)
    s.store(b, 0)
    s.check()


def test_the_halves_of_a_combination_go_straight_to_the_field():
    s = Stencils()
    a = s.load(0)
    s.store(s.combine(s.apply(a, 1, a), 5, s.apply(a, -1, a)), 1)
    assert s.check() == 2


def random_stencils(seed):
    choose, s = random.Random(seed), Stencils()
    depths = {s.load(0): 0}
    for _ in range(12):
        one, other = (choose.choice([t for t in depths if depths[t] < HALO]) for _ in range(2))
        depth = max(depths[one], depths[other]) + 1
        match choose.choice(["load", "apply", "apply", "combine", "store", "store"]):
            case "load":
                depths[s.load(choose.randrange(3))] = 0
            case "apply":
                depths[s.apply(one, choose.randint(-1, 1), other, choose.choice([0, 0, 1]))] = depth
            case "combine":
                depths[s.combine(one, choose.randint(-2, 18), other)] = depth - 1
            case _:
                bounds = choose.choice([(0, 16), (0, 16), (3, 9)])
                s.store(choose.choice([one, list(depths)[-1]]), choose.randrange(3), *bounds)
    s.store(list(depths)[-1], 3)
    return s


@pytest.mark.parametrize("seed", range(4))
def test_loads_applies_and_stores_in_any_order(seed):
    random_stencils(seed).check()


def test_fields_that_overlap_are_refused_only_while_both_matter():
    s = Stencils()
    s.store(s.apply(a := s.load(0), 1, a), 1)
    s.store(s.apply(b := s.load(1), 1, b), 2)
    program, (a, b, _, d) = xgpu.compile(s.source, "sm_90", offload=True), s.given
    with pytest.raises(xgpu.Error, match=r":10:1: .*#1 is written, and overlaps argument #0"):
        program.run("f", a, a, b, d)
    program.run("f", a, b, a, d, check=True)
    np.testing.assert_array_equal(a[HALO:-HALO], s.expected[2, HALO:-HALO])


def test_reading_outside_a_field_is_a_located_error():
    s = Stencils()
    s.store(s.apply(a := s.load(0), -5, a), 1)
    with pytest.raises(xgpu.Error, match=r":4:\d+: error: reads \[-5,11\], but the field has only"):
        xgpu.compile(s.source, "sm_90", offload=True)


def test_a_stencil_runs_on_the_host_without_offloading():
    s = Stencils()
    s.store(s.apply(a := s.load(0), 1, a, -1), 0)
    xgpu.compile(s.source, "sm_90").run("f", *s.given)
    np.testing.assert_array_equal(s.given, s.expected)
    assert xgpu.bisect(s.source, "sm_90", *s.given, offload=True).culprit is None


def test_what_xdsl_has_lowered_is_accepted_with_its_views_out_of_bounds():
    s = Stencils()
    s.store(s.apply(a := s.load(0), 4, a, -4), 1)
    lowered = xgpu.parse(s.source)
    for each in ShapeInferencePass(), ConvertStencilToLLMLIRPass():
        each.apply(xgpu.make_context(), lowered)
    with pytest.raises(xgpu.Error, match="reaches index"):
        xgpu.parse(str(lowered))
    by_passes = xgpu.Pipeline.of("shape-inference,convert-stencil-to-ll-mlir").run(s.source)
    for source in lowered, str(lowered), by_passes:
        xgpu.compile(source, "sm_90", offload=True).run("f", *(got := s.given.copy()), check=True)
        np.testing.assert_array_equal(got, s.expected)


def test_time_steps_that_swap_their_fields():
    field, temp = "!stencil.field<[-1,9]x[-1,41]xf64>", "!stencil.temp<?x?xf64>"
    source = f"""func.func @f(%u: !stencil.field<?x?xf64>, %v: {field}, %steps: index) {{
      %c0 = arith.constant 0 : index
      %c1 = arith.constant 1 : index
      %first = stencil.cast %u : !stencil.field<?x?xf64> -> {field}
      scf.for %t = %c0 to %steps step %c1
          iter_args(%old = %first, %new = %v) -> ({field}, {field}) {{
        %in = stencil.load %old : {field} -> {temp}
        %out = stencil.apply(%x = %in : {temp}) -> ({temp}) {{
          %a = stencil.access %x[-1, 0] : {temp}
          %b = stencil.access %x[0, 1] : {temp}
          %r = arith.addf %a, %b : f64
          stencil.return %r : f64
        }}
        stencil.store %out to %new(<[0, 0], [8, 40]>) : {temp} to {field}
        scf.yield %new, %old : {field}, {field}
      }}
      return
    }}"""
    u, v = np.random.default_rng(0).random((2, 10, 42))
    old, new = u.copy(), v.copy()
    for _ in range(4):
        new[1:-1, 1:-1] = old[:-2, 1:-1] + old[1:-1, 2:]
        old, new = new, old
    program = xgpu.compile(source, "sm_90", offload=True)
    program.run("f", u, v, 4, check=True)
    np.testing.assert_array_equal([u, v], [old, new])
    assert host_function(program, "f").used_on_host <= {2}  # the fields may be a GPU's arrays
    with pytest.raises(xgpu.Error, match=r":4:\d+: .*must have the shape 10x42"):
        program.run("f", u[1:], v, 4)


def test_unrolling_dynamic_accesses_and_results_that_are_left_out():
    result = "!stencil.result<i32>"
    source = f"""func.func @f(%a: {FIELD}, %b: {FIELD}, %limit: i32) {{
      %in = stencil.load %a : {FIELD} -> {TEMP}
      %pairs = stencil.apply(%x = %in : {TEMP}) -> ({TEMP}) {{
        %even = stencil.access %x[0] : {TEMP}
        %odd = stencil.access %x[1] : {TEMP}
        %last = stencil.store_result %even : {result}
        stencil.return %odd, %last unroll <[2]> : i32, {result}
      }}
      stencil.store %pairs to %b(<[-4], [20]>) : {TEMP} to {FIELD}
      %capped = stencil.apply(%x = %in : {TEMP}, %most = %limit : i32) -> ({TEMP}) {{
        %before = stencil.index 0 <[-1]>
        %v = stencil.dyn_access %x[%before] in <[-1]> : <[0]> : {TEMP}
        %is_less = arith.cmpi slt, %v, %most : i32
        %some = stencil.store_result %v : {result}
        %r = scf.if %is_less -> {result} {{
          scf.yield %some : {result}
        }} else {{
          %none = stencil.store_result : {result}
          scf.yield %none : {result}
        }}
        stencil.return %r : {result}
      }}
      stencil.store %capped to %a(<[0], [16]>) : {TEMP} to {FIELD}
      return
    }}"""
    a, b, *_ = Stencils().given
    old = a.copy()
    xgpu.compile(source, "gfx942", offload=True).run("f", a, b, 0, check=True)
    np.testing.assert_array_equal(b, old.reshape(-1, 2)[:, ::-1].ravel())
    old[4:20] = np.where(old[3:19] < 0, old[3:19], old[4:20])
    np.testing.assert_array_equal(a, old)
