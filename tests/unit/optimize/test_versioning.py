"""Emitted code, which no launch by xgpu runs otherwise, on arguments of every kind."""

import numpy as np
import pytest
from numpy.lib.stride_tricks import as_strided
from xdsl.rewriter import InsertPoint, Rewriter

import xgpu
from xgpu.compiler.compilation import Compilation
from xgpu.dialects import gpu
from xgpu.dialects.core import scf

ROW, STRIDED = "memref<?xf32>", "memref<?xf32, strided<[?], offset: ?>>"


@pytest.fixture(autouse=True)
def emitted_code(monkeypatch):
    monkeypatch.setattr(Compilation, "_compile_variant", lambda self, *_: self.code)


class AnnounceFastBody(xgpu.Pass):
    name = "announce-fast-body"

    def run(self, root):
        for op in list(root.walk()):
            if isinstance(op, scf.IfOp) and isinstance(op.parent_op(), gpu.FuncOp):
                end = op.true_region.block.last_op
                Rewriter.insert_op(gpu.PrintfOp("fast\n"), InsertPoint.before(end))


def compiled(parameters, body, target="sm_90"):
    constants = "\n".join(f"%c{n} = arith.constant {n} : index" for n in (0, 1, 4, 8))
    text = f"""gpu.module @m {{
      gpu.func @k({parameters}) kernel attributes {{known_block_size = array<i32: 1, 1, 1>}} {{
        {constants}
        {body}
        gpu.return
      }}
    }}"""
    pipeline = xgpu.pipeline(target).insert_after("gpu-version-kernels", AnnounceFastBody())
    return xgpu.compile(text, target, pipeline=pipeline)


def is_fast(program, capfd, *arguments, check=True):
    program.kernels["k"].launch(1, 1, *arguments, device="sim", check=check)
    return "fast" in capfd.readouterr().out


def adding(type, target="sm_90"):
    body = f"""scf.for %i = %c0 to %c8 step %c1 {{
      %a = memref.load %x[%i] : {type}
      %b = memref.load %y[%i] : {type}
      %sum = arith.addf %a, %b : f32
      memref.store %sum, %y[%i] : {type}
    }}"""
    return compiled(f"%x: {type}, %y: {type}", body, target)


def aligned(count):
    memory = np.arange(count + 4, dtype=np.float32)
    return memory[-memory.ctypes.data % 16 // 4 :][:count]


def check_sum(program, capfd, views):
    actual = aligned(48)
    x, y = views(expected := actual.copy())
    for i in range(8):
        y[i] += x[i]
    was_fast = is_fast(program, capfd, *views(actual))
    np.testing.assert_array_equal(actual, expected)
    return was_fast


@pytest.mark.parametrize(("target", "step"), [("sm_90", 4), ("gfx942", 1)])
def test_only_buffers_that_are_apart_and_aligned_take_the_fast_body(target, step, capfd):
    program = adding(ROW, target)
    fast = [s for s in range(33) if check_sum(program, capfd, lambda a: (a[s : s + 8], a[16:24]))]  # noqa: B023
    assert fast == [*range(0, 9, step), *range(24, 33, step)]


@pytest.mark.parametrize(
    ("views", "expected"),
    [
        (lambda a: (a[:8], a[16:24]), True),
        (lambda a: (a[:16:2], a[16:24]), False),
        (lambda a: (a[:16:2], a[1:17:2]), False),
        (lambda a: (a[20:12:-1], a[8:16]), False),
    ],
)
def test_other_strides_take_the_general_body(views, expected, capfd):
    assert check_sum(adding(STRIDED), capfd, views) == expected


ONE, EIGHT = "memref<1xf32>", "memref<8xf32>"
WIDEN = f"memref.reinterpret_cast %from to offset: [0], sizes: [8], strides: [1] : {ONE} to {EIGHT}"
SHIFT = f"""scf.for %i = %c0 to %c8 step %c1 {{
  %a = memref.load %x[%i] : {EIGHT}
  memref.store %a, %to[%i] : {EIGHT}
}}"""


@pytest.mark.parametrize(
    "making",
    [
        f"%to = func.call @widen(%y) : ({ONE}) -> {EIGHT}",
        f"%from = arith.select %flag, %y, %z : {ONE}\n%to = {WIDEN}",
        f"%to = memref.get_global @g : {EIGHT}",
    ],
)
def test_memory_past_the_tested_views_keeps_loads_in_order(making):
    text = f"""gpu.module @m {{
      memref.global @g : {EIGHT} = dense<0.0>
      func.func private @widen(%from: {ONE}) -> {EIGHT} {{
        %to = {WIDEN}
        return %to : {EIGHT}
      }}
      gpu.func @k(%x: {EIGHT}, %y: {ONE}, %z: {ONE}, %flag: i1, %zero: f32) kernel {{
        %c0 = arith.constant 0 : index
        %c1 = arith.constant 1 : index
        %c8 = arith.constant 8 : index
        {making}
        memref.store %zero, %y[%c0] : {ONE}
        {SHIFT}
        gpu.return
      }}
    }}"""
    assert "ld.global.nc" not in xgpu.compile(text, "sm_90").assembly


@pytest.mark.parametrize(
    "making",
    [
        "%odd = ub.poison : index",
        "%n = llvm.mlir.undef : i64",
        "%n = llvm.add %wide, %wide overflow<nsw> : i64",
    ],
)
def test_the_entry_test_reads_nothing_that_may_be_poison(making):
    cast = "%odd = arith.index_cast %n : i64 to index" * ("%n" in making)
    text = f"""gpu.module @m {{
      gpu.func @k(%out: memref<?xindex>, %end: index, %wide: i64, %flag: i1) kernel {{
        %c1 = arith.constant 1 : index
        scf.for %i = %c1 to %end step %c1 {{
          %row = arith.divsi %i, %end : index
          memref.store %row, %out[%i] : memref<?xindex>
          scf.if %flag {{
            {making}
            {cast}
            memref.store %odd, %out[%i] : memref<?xindex>
          }}
        }}
        gpu.return
      }}
    }}"""
    versioned = str(xgpu.Pipeline.of("gpu-version-kernels").run(text))
    entry, _, bodies = versioned.partition("scf.if")
    name = making.split()[2]
    assert (entry.count(name), bodies.count(name)) == (0, 2)


def test_the_fast_body_keeps_its_facts_through_llvm():
    assembly = adding(ROW).assembly
    assert "ld.global.nc.v4" in assembly
    assert "st.global.b32" in assembly


@pytest.mark.parametrize(
    ("start", "width", "expected"),
    [
        (5, 3, True),
        (2**30 - 9, 2**29 + 1, True),
        (2**30 - 8, 3, False),
        (2**40, 2**33, False),
        (-9, 4, False),
        (5, -3, False),
    ],
)
def test_huge_and_negative_numbers_take_the_general_body(start, width, expected, capfd):
    program = compiled(
        "%out: memref<8xindex>, %start: index, %width: index",
        """%end = arith.addi %start, %c8 : index
        scf.for %i = %start to %end step %c1 {
          %at = arith.subi %i, %start : index
          %row = arith.divsi %i, %width : index
          memref.store %row, %out[%at] : memref<8xindex>
        }""",
    )
    out = np.zeros(8, np.int64)
    assert is_fast(program, capfd, out, start, width) == expected
    assert list(out) == [
        int(np.sign(i * width)) * (abs(i) // abs(width)) for i in range(start, start + 8)
    ]


@pytest.mark.parametrize(("stride", "expected"), [(100, True), (2**30 // 7 + 1, False)])
def test_a_buffer_of_many_elements_keeps_64_bit_addresses(stride, expected, capfd):
    type = "memref<?x?xi8, strided<[?, 1]>>"
    program = compiled(
        f"%out: {type}",
        f"""scf.for %i = %c0 to %c8 step %c1 {{
          %byte = arith.index_cast %i : index to i8
          memref.store %byte, %out[%i, %c1] : {type}
        }}""",
    )
    # Only eight pages of the allocation are ever touched.
    out = as_strided(np.zeros(8 * stride, np.int8), (8, 2), (stride, 1))
    assert is_fast(program, capfd, out, check=False) == expected
    assert list(out[:, 1]) == list(range(8))


EDGES = [0, 1, 2, 3, 7, 641, 2**16 + 1, 2**24 + 1, 2**30, 2**31 - 1, 2**32 + 1, 2**62, 2**63 - 1]


@pytest.mark.parametrize("sign", ["si", "ui"])
@pytest.mark.parametrize(("type", "mask"), [("i32", 2**31 - 1), ("i32", -1), ("i64", -1)])
def test_reciprocals_divide_exactly(type, mask, sign):
    bits, buffer = int(type[1:]), f"memref<?x{type}>"
    edges = [*EDGES, *np.random.default_rng(0).integers(0, 2**63, 40) >> np.arange(20, 60)]
    numbers = np.array([n * s + d for n in map(int, edges) for s, d in ((1, 0), (-1, 0), (-1, -1))])
    numbers = numbers.astype(f"int{bits}") & mask
    text = f"""gpu.module @m {{
      gpu.func @k(%x: {buffer}, %d: {buffer}, %out: memref<?x?x2x{type}>) kernel {{
        %c0 = arith.constant 0 : index
        %c1 = arith.constant 1 : index
        %mask = arith.constant {mask} : {type}
        %b = gpu.block_id x
        %n = memref.dim %x, %c0 : {buffer}
        %loaded = memref.load %d[%b] : {buffer}
        %divisor = arith.andi %loaded, %mask : {type}
        scf.for %i = %c0 to %n step %c1 {{
          %any = memref.load %x[%i] : {buffer}
          %dividend = arith.andi %any, %mask : {type}
          %q = arith.div{sign} %dividend, %divisor : {type}
          %r = arith.rem{sign} %dividend, %divisor : {type}
          memref.store %q, %out[%b, %i, %c0] : memref<?x?x2x{type}>
          memref.store %r, %out[%b, %i, %c1] : memref<?x?x2x{type}>
        }}
        gpu.return
      }}
    }}"""
    program = xgpu.compile(text, "sm_90")
    assert " sdiv " not in program.llvm_ir
    assert "rem " not in program.llvm_ir
    divisors = numbers[(numbers != 0) & ((numbers != -1) | (sign == "ui"))]
    out = np.zeros((len(divisors), len(numbers), 2), numbers.dtype)
    program.kernels["k"].launch(len(divisors), 1, numbers, divisors, out, device="sim", check=True)
    x, d, out = (a.view(f"{'u' * (sign == 'ui')}int{bits}") for a in (numbers, divisors, out))
    remainders = np.fmod(x, d[:, None])
    np.testing.assert_array_equal(out[..., 1], remainders)
    np.testing.assert_array_equal(out[..., 0], (x - remainders) // d[:, None])
    # The reciprocal is computed even where no division runs.
    program.kernels["k"].launch(
        1, 1, numbers[:0], numbers[:1] * 0, out.view(numbers.dtype), device="sim", check=True
    )


@pytest.mark.parametrize(("columns", "divides"), [(3, False), (4, True)])
def test_an_address_divides_only_if_its_rows_differ_from_the_divisor(columns, divides):
    type = f"memref<8x{columns}xindex>"
    program = compiled(
        f"%out: {type}",
        f"""%c3 = arith.constant 3 : index
        scf.for %i = %c0 to %c8 step %c1 {{
          %row = arith.divsi %i, %c3 : index
          %column = arith.remsi %i, %c3 : index
          memref.store %i, %out[%row, %column] : {type}
        }}""",
    )
    out = np.zeros((8, columns), np.int64)
    program.kernels["k"].launch(1, 1, out, device="sim", check=True)
    assert list(out[:, :3].flat)[:8] == list(range(8))
    assert (" udiv " in program.llvm_ir) == divides
