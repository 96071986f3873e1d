import pytest

import xgpu
from xgpu.analysis.integer_ranges import IntegerRanges
from xgpu.analysis.launch_bounds import BoundsAnalysis
from xgpu.ir import Interval

EVERY = Interval.signed(32)


def ranges_in(body):
    """The range of each named value of a function."""
    constants = "\n".join(f"%c{n} = arith.constant {n} : i32" for n in (0, 1, 2, 3, 7, 10, 100))
    text = f"func.func @f(%n: i32, %flag: i1) {{\n{constants}\n{body}\nreturn\n}}"
    (function,) = xgpu.parse(text).ops
    ranges = IntegerRanges(function, 64, BoundsAnalysis())
    blocks = [block for op in function.walk() for region in op.regions for block in region.blocks]
    values = [v for b in blocks for v in (*b.args, *(r for op in b.ops for r in op.results))]
    return {value.name_hint: ranges.of(value) for value in values}


def counted(update, upper="%c10", initial="%c0"):
    return f"""
    %end = scf.for %i = %c0 to {upper} step %c1 iter_args(%x = {initial}) -> (i32) : i32 {{
      {update}
      scf.yield %next : i32
    }}"""


@pytest.mark.parametrize(
    ("update", "upper", "inside", "after"),
    [
        ("%next = arith.addi %x, %c3 : i32", "%c10", (0, 27), (0, 30)),
        ("%next = arith.addi %i, %x : i32", "%c10", (0, 81), (0, 90)),
        ("%next = arith.subi %x, %c2 : i32", "%c10", (-18, 0), (-20, 0)),
        ("%next = arith.addi %x, %c3 : i32", "%c0", (0, 0), (0, 0)),
        ("%next = arith.xori %x, %c1 : i32", "%n", None, None),
        ("%a = arith.addi %x, %c1 : i32\n%next = arith.remsi %a, %c7 : i32", "%n", (0, 6), (0, 6)),
        (
            "%a = arith.addi %x, %c1 : i32\n%next = arith.select %flag, %a, %x : i32",
            "%c10",
            (0, 9),
            (0, 10),
        ),
        # Each of these can wrap, or is not a sum of steps.
        ("%next = arith.addi %x, %c3 : i32", "%n", EVERY, EVERY),
        ("%next = arith.addi %x, %n : i32", "%c10", EVERY, EVERY),
        ("%a = arith.addi %x, %x : i32\n%next = arith.addi %a, %c1 : i32", "%c100", EVERY, EVERY),
    ],
)
def test_a_counted_loop(update, upper, inside, after):
    found = ranges_in(counted(update, upper))
    if inside is None:
        assert found["x"].low == found["end"].low == 0
    else:
        assert (found["x"], found["end"]) == (inside, after)


def test_a_difference_from_the_carried_value_is_no_step():
    found = ranges_in(counted("%next = arith.subi %c100, %x : i32", "%c2"))
    assert Interval(0, 100).within(found["x"])


def test_a_while_loop_is_bounded_by_its_condition():
    found = ranges_in("""
    %end = scf.while (%x = %c1) : (i32) -> i32 {
      %more = arith.cmpi slt, %x, %c100 : i32
      scf.condition(%more) %x : i32
    } do {
    ^body(%y: i32):
      %next = arith.muli %y, %c2 : i32
      scf.yield %next : i32
    }""")
    assert (found["x"], found["y"], found["end"]) == ((1, 198), (1, 99), (100, 198))


def test_values_that_feed_each_other_for_too_long_may_be_anything():
    names = [f"%v{letter}" for letter in "abcdefghijklmnop"]
    types = ", ".join(["i32"] * len(names))
    found = ranges_in(f"""
    %end:16 = scf.for %i = %c0 to %n step %c1 iter_args({", ".join(f"{v} = %c0" for v in names)})
        -> ({types}) : i32 {{
      scf.yield %n, {", ".join(names[:-1])} : {types}
    }}""")
    assert found["vp"] == EVERY
