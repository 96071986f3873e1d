"""`inline`, `mem2reg` and `sroa` are linear where a plain algorithm is not."""

import cProfile
from collections import Counter

import pytest

import xgpu
from xgpu.compiler.passes import find_pass

BRANCHING = """func.func private @g(%x: i32, %c: i1) -> i32 {
  cf.cond_br %c, ^a, ^b
^a: return %x : i32
^b: %y = arith.muli %x, %x : i32
  return %y : i32 }"""


def repeated(count, text):
    return "\n".join(text.replace("#", str(n)).replace("$", str(n + 1)) for n in range(count))


def chain_of_functions(count):
    link = """func.func private @f#(%x: i32) -> i32 { %y = arith.muli %x, %x : i32
      %z = call @f$(%y) : (i32) -> i32  return %z : i32 }"""
    links = repeated(count, link).replace("private ", "", 1)
    return f"{links} func.func private @f{count}(i32) -> i32"


def calls_in_one_block(count):
    calls = repeated(count, "%x$ = call @g(%x#, %c) : (i32, i1) -> i32")
    return f"{BRANCHING} func.func @f(%x0: i32, %c: i1) -> i32 {{ {calls} return %x{count} : i32 }}"


def slots(count, middle):
    allocations = repeated(count, "%s# = memref.alloca() : memref<i32>")
    sums = repeated(count, "%l# = memref.load %s#[] : memref<i32> %x$ = arith.addi %x#, %l# : i32")
    body = f"{allocations} {middle} {sums} return %x{count} : i32"
    return f"func.func @f(%x0: i32, %c: i1) -> i32 {{ {body} }}"


def slots_that_meet_in_one_block(count):
    stores = repeated(count, "memref.store %x0, %s#[] : memref<i32>")
    return slots(count, f"cf.cond_br %c, ^a, ^b ^a: {stores} cf.br ^b ^b:")


def a_branch_for_each_slot(count):
    branch = "cf.cond_br %c, ^a#, ^b# ^a#: memref.store %x0, %s#[] : memref<i32> cf.br ^b# ^b#:"
    return slots(count, repeated(count, branch))


def fields_of_one_struct(count):
    type = f"!llvm.struct<({', '.join(['i32'] * count)})>"
    store = """%p# = llvm.getelementptr %s[0, #] : (!llvm.ptr) -> !llvm.ptr, !t
      llvm.store %x, %p# : i32, !llvm.ptr"""
    return f"""!t = {type} llvm.func @f(%x: i32) {{ %one = llvm.mlir.constant(1 : i32) : i32
      %s = llvm.alloca %one x !t : (i32) -> !llvm.ptr {repeated(count, store)} llvm.return }}"""


def calls(name, text):
    module, each = xgpu.parse(text), find_pass(name)()
    with cProfile.Profile() as profile:
        each.run(module)
    return Counter({entry.code: entry.callcount for entry in profile.getstats()})


@pytest.mark.parametrize(
    ("name", "shape"),
    [
        ("inline", chain_of_functions),
        ("inline", calls_in_one_block),
        ("mem2reg", slots_that_meet_in_one_block),
        ("mem2reg", a_branch_for_each_slot),
        ("sroa", fields_of_one_struct),
    ],
)
def test_four_times_the_input_calls_nothing_eight_times_as_often(name, shape):
    calls(name, shape(4))  # imports, and fills caches
    small, large = calls(name, shape(30)), calls(name, shape(120))
    assert {code: n for code, n in large.items() if n > max(8 * small[code], 200)} == {}
