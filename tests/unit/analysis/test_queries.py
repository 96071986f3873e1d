import cProfile
import runpy
import warnings
from pathlib import Path

import pytest
from xdsl.dialects.builtin import IndexType, IntegerAttr
from xdsl.rewriter import Rewriter

import xgpu
from xgpu.analysis import Uniformity
from xgpu.dialects.core import arith

VARYING, SUBGROUP, BLOCK, GRID = Uniformity
ROWS = "memref<64x72xindex>"
TILE = "memref<64xindex, #gpu.address_space<workgroup>>"
OWN = "memref<4xindex, #gpu.address_space<private>>"


class Kernel:
    def __init__(self, body, block=(64, 2, 1), target="sm_90"):
        constants = "\n".join(f"%c{n} = arith.constant {n} : index" for n in (0, 1, 3, 16, 32, 64))
        self.module = xgpu.parse(f"""gpu.module @m {{
          gpu.func @k(%a: {ROWS}, %b: {ROWS}, %apart: {ROWS} {{xgpu.distinct}}, %n: index,
                      %open: memref<?x?xindex>)
              workgroup(%tile: {TILE}) private(%own: {OWN})
              kernel attributes {{known_block_size = array<i32: {str(block)[1:-1]}>}} {{
            %x = gpu.thread_id x
            %y = gpu.thread_id y
            %z = gpu.thread_id z
            %bx = gpu.block_id x
            {constants}
            %some = arith.cmpi ult, %x, %c3 : index
            %all = arith.cmpi ult, %bx, %c3 : index
            {body}
            gpu.return
          }}
        }}""")
        self.values = named_values(self.module)
        self.facts = xgpu.analysis.of(self["x"], target)

    def __getitem__(self, name):
        return self.values[name]


def named_values(module):
    results = [result for op in module.walk() for result in op.results]
    arguments = [argument for block in module.walk_blocks() for argument in block.args]
    return {value.name_hint: value for value in (*results, *arguments)}


def loop(lower, upper, initial, update):
    return f"""%r = scf.for %i = {lower} to {upper} step %c64 iter_args(%p = {initial}) -> index {{
      {update}
      scf.yield %next : index
    }}"""


def choice(condition):
    return (
        f"%r = scf.if {condition} -> index {{scf.yield %n : index}} else {{scf.yield %c1 : index}}"
    )


def jump(condition):
    return f"cf.cond_br {condition}, ^join(%n : index), ^join(%c1 : index)\n^join(%r: index):"


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("%r = arith.addi %n, %z : index", GRID),
        ("%r = arith.addi %n, %bx : index", BLOCK),
        ("%r = arith.addi %y, %bx : index", SUBGROUP),
        ("%r = arith.addi %x, %n : index", VARYING),
        ("%r = arith.divui %x, %c32 : index", SUBGROUP),
        ("%r = arith.divui %x, %c16 : index", VARYING),
        ("%s = arith.addi %x, %c1 : index\n%r = arith.divui %s, %c32 : index", VARYING),
        ("%r = gpu.subgroup_id : index", SUBGROUP),
        ("%r = gpu.lane_id", VARYING),
        ("%r = gpu.subgroup_broadcast %x, first_active_lane : index", SUBGROUP),
        ("%r = gpu.all_reduce add %some {} : (i1) -> i1", BLOCK),
        ("%r = gpu.subgroup_reduce add %some cluster(size = 4) : (i1) -> i1", VARYING),
        ("%k = arith.constant 1 : i32\n%r = rocdl.mbcnt.lo %k, %k : (i32, i32) -> i32", VARYING),
        ("%r = nvvm.read.ptx.sreg.tid.x : i32", VARYING),
        (f"gpu.barrier\n%r = memref.load %tile[%c0] : {TILE}", BLOCK),
        (f"%r = memref.load %own[%c0] : {OWN}", VARYING),
        ("%r = memref.alloca() : memref<4xindex>", VARYING),
        (f"llvm.fence acquire\n%r = memref.load %tile[%c0] : {TILE}", SUBGROUP),
        (choice("%all"), BLOCK),
        (choice("%some"), VARYING),
        (jump("%all"), BLOCK),
        (jump("%some"), VARYING),
        (loop("%c0", "%n", "%n", "%next = arith.addi %p, %i : index"), GRID),
        (loop("%c0", "%n", "%n", "%next = arith.addi %p, %x : index"), VARYING),
        (loop("%x", "%n", "%n", "%next = arith.addi %p, %c1 : index"), VARYING),
        (
            """%r = scf.while (%p = %n) : (index) -> index {
              %more = arith.cmpi ult, %p, %x : index
              scf.condition(%more) %p : index
            } do {
            ^body(%q: index):
              %next = arith.addi %q, %c1 : index
              scf.yield %next : index
            }""",
            VARYING,
        ),
    ],
)
def test_uniformity(body, expected):
    kernel = Kernel(body)
    assert kernel.facts.uniformity(kernel["r"]) == expected


@pytest.mark.parametrize(
    ("block", "target", "expected"),
    [
        ((32, 2, 1), "sm_90", SUBGROUP),
        ((32, 2, 1), "gfx942", VARYING),
        ((32, 2, 1), None, VARYING),
        ((48, 2, 1), "sm_90", VARYING),
    ],
)
def test_a_row_is_uniform_only_if_it_fills_subgroups(block, target, expected):
    kernel = Kernel("%r = arith.divui %x, %c32 : index", block, target)
    assert kernel.facts.uniformity(kernel["y"]) == expected


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        (f"%v = memref.load %a[%y, %x] : {ROWS}", 1),
        (f"%v = memref.load %a[%x, %y] : {ROWS}", 72),
        (f"%v = memref.load %a[%y, %n] : {ROWS}", 0),
        (f"%v = vector.load %a[%x, %c0] : {ROWS}, vector<4xindex>", 72),
        (f"%v = affine.load %a[%x, 71 - %x * 2] : {ROWS}".replace("%x", "symbol(%x)"), 70),
        (f"%s = arith.muli %c3, %x : index\n%v = memref.load %a[%y, %s] : {ROWS}", 3),
        (f"%s = arith.muli %n, %x : index\n%v = memref.load %a[%y, %s] : {ROWS}", None),
        (f"%s = arith.remui %x, %c3 : index\n%v = memref.load %a[%y, %s] : {ROWS}", None),
        ("%v = memref.load %open[%y, %x] : memref<?x?xindex>", 1),
        ("%v = memref.load %open[%x, %y] : memref<?x?xindex>", None),
        (
            f"""%row = memref.subview %a[%x, 0][1, 72][1, 1]
                : {ROWS} to memref<72xindex, strided<[1], offset: ?>>
            %v = memref.load %row[%x] : memref<72xindex, strided<[1], offset: ?>>""",
            73,
        ),
        *(
            (loop("%x", "%n", "%x", f"%v = memref.load %a[{at}] : {ROWS}\n%next = {next}"), stride)
            for at, next, stride in [
                ("%i, %p", "arith.addi %p, %n : index", 73),
                ("%c0, %p", "arith.addi %p, %x : index", None),
            ]
        ),
    ],
)
def test_lane_stride(body, expected):
    kernel = Kernel(body)
    assert kernel.facts.lane_stride(kernel["v"].owner) == expected


def test_lanes_run_along_y_in_a_block_that_is_one_wide():
    kernel = Kernel("", block=(1, 64, 1))
    assert [kernel.facts.lane_stride(kernel[id]) for id in "xyz"] == [0, 1, 0]


def test_aliasing():
    kernel = Kernel(f"%view = memref.cast %a : {ROWS} to memref<?x?xindex>")
    names = ("a", "b", "apart", "tile", "own")
    found = [name for name in names if kernel.facts.may_alias(kernel["view"], kernel[name])]
    assert found == ["a", "b"]


def test_accesses_include_nested_ops_and_admit_what_is_unknown():
    copy = f"""%next = memref.load %a[%c0, %c0] : {ROWS}
    memref.store %next, %tile[%c0] : {TILE}"""
    for extra, is_complete in (("", True), ("\ngpu.barrier", False)):
        kernel = Kernel(loop("%c0", "%n", "%n", copy + extra))
        found = kernel.facts.accesses(kernel["r"].owner)
        assert found == ({kernel["a"]}, {kernel["tile"]}, is_complete)


def test_a_launch_is_analysed_before_outlining():
    module = xgpu.parse("""func.func @f(%n: index) {
      %c1 = arith.constant 1 : index
      %c64 = arith.constant 64 : index
      gpu.launch blocks(%bx, %by, %bz) in (%gx = %n, %gy = %c1, %gz = %c1)
                 threads(%tx, %ty, %tz) in (%sx = %c64, %sy = %c1, %sz = %c1) {
        %base = arith.addi %bx, %n : index
        %i = arith.addi %base, %tx : index
        gpu.terminator
      }
      return
    }""")
    values = named_values(module)
    facts = xgpu.analysis.of(values["i"], "sm_90")
    assert (facts.range(values["tx"]), facts.range(values["bx"])) == ((0, 63), (0, 2**31 - 2))
    assert (facts.uniformity(values["base"]), facts.lane_stride(values["i"])) == (BLOCK, 1)
    assert facts.launch_bounds(values["i"].owner).exact("block") == (64, 1, 1)


def set_operand(kernel):
    kernel["r"].owner.operands[1] = kernel["c16"]


def set_property(kernel):
    kernel["c3"].owner.properties["value"] = IntegerAttr(16, IndexType())


def replace(kernel):
    Rewriter.replace_op(kernel["c3"].owner, arith.ConstantOp(IntegerAttr(16, IndexType())))


@pytest.mark.parametrize("change", [set_operand, set_property, replace])
def test_results_are_kept_until_the_function_changes(change):
    kernel = Kernel("%r = arith.addi %x, %c3 : index")
    assert kernel.facts.range(kernel["r"]) == (3, 66)
    assert xgpu.analysis.of(kernel["r"], "sm_90") is kernel.facts
    change(kernel)
    assert xgpu.analysis.of(kernel["r"], "sm_90").range(kernel["r"]) == (16, 79)


def test_mistakes_are_explained():
    kernel = Kernel("")
    with pytest.raises(xgpu.Error, match="only an integer or an index has a range"):
        kernel.facts.range(kernel["a"])
    with pytest.raises(xgpu.Error, match="only a function"):
        xgpu.analysis.of(kernel.module)


@pytest.mark.parametrize("shape", ["straight_line", "structured", "blocks", "functions"])
def test_the_work_is_linear(shape):
    make = runpy.run_path(str(Path(__file__).parents[3] / "benchmarks/scaling.py"))["SHAPES"][shape]

    def calls(ops):
        module = xgpu.parse(make(ops))
        with warnings.catch_warnings(record=True), cProfile.Profile() as profile:
            xgpu.Pipeline.of("gpu-print-analyses").apply(module)
        return sum(entry.callcount for entry in profile.getstats())

    calls(20)
    assert calls(400) < 4.6 * calls(100)
