import pickle
import subprocess
import sys

import numpy as np
import pytest
from simulator.harness import (
    ALL_WIDTHS,
    BOTH_VENDORS,
    WORKGROUP,
    Kernel,
    lower,
    results,
    source,
    zeros,
)

from xgpu import Error
from xgpu.dialects import llvm, nvvm, rocdl
from xgpu.simulator.build import build_image, can_simulate
from xgpu.targets import find_chip


@pytest.mark.parametrize("target", ALL_WIDTHS)
def test_ids_in_three_dimensions(target):
    reads = [f"gpu.{op} {axis}" for op in ("block_dim", "grid_dim") for axis in "xyz"]
    body = "%ty = gpu.thread_id y %tz = gpu.thread_id z %by = gpu.block_id y %bz = gpu.block_id z"
    for n, read in enumerate([*reads, "gpu.lane_id"]):
        body += f"""
        %v{n} = {read} %w{n} = arith.index_cast %v{n} : index to i32
        memref.store %w{n}, %out[%bz, %by, %bid, %tz, %ty, %tid, %c{n}]
          : memref<2x3x4x3x5x7x7xi32>"""
    kernel = Kernel(target, body, "%out: memref<2x3x4x3x5x7x7xi32>")
    out = kernel.launch((4, 3, 2), (7, 5, 3), zeros(2, 3, 4, 3, 5, 7, 7))
    assert (out[..., :6] == [7, 5, 3, 4, 3, 2]).all()
    lanes = np.arange(105) % find_chip(target).subgroup_size
    assert (out[..., 6].reshape(24, 105) == lanes).all()


@pytest.mark.parametrize("target", BOTH_VENDORS)
def test_static_and_dynamic_workgroup_memory_and_a_private_array(target):
    static, private = f"memref<96xi32, {WORKGROUP}>", "memref<4xi32, #gpu.address_space<private>>"
    body = f"""
    %bytes = gpu.dynamic_shared_memory : memref<?xi8, {WORKGROUP}>
    %dynamic = memref.view %bytes[%c16][] : memref<?xi8, {WORKGROUP}> to {static}
    %slot = arith.remui %tid, %c4 : index
    %v = arith.addi %t, %blk : i32
    memref.store %v, %own[%slot] : {private}
    memref.store %t, %static[%tid] : {static}
    memref.store %v, %dynamic[%tid] : {static}
    gpu.barrier
    %other = arith.subi %c95, %tid : index
    %x = memref.load %static[%other] : {static}
    %y = memref.load %dynamic[%other] : {static}
    %z = memref.load %own[%slot] : {private}
    %xy = arith.muli %x, %y : i32
    %r = arith.addi %xy, %z : i32
    memref.store %r, %out[%bid, %tid] : memref<3x96xi32>"""
    parts = {"workgroup": f"%static: {static}", "private": f"%own: {private}"}
    t, b = np.arange(96), np.arange(3)[:, None]
    for check in (False, True):
        kernel = Kernel(target, body, "%out: memref<3x96xi32>", check=check, **parts)
        out = kernel.launch(3, 96, zeros(3, 96), dynamic_bytes=400)
        assert (out == (95 - t) * (95 - t + b) + t + b).all()
    with pytest.raises(Error, match=r"out of bounds.*byte 396 of dynamic workgroup memory"):
        kernel.launch(3, 96, zeros(3, 96), dynamic_bytes=396)
    with pytest.raises(Error, match="bytes of workgroup memory"):
        kernel.launch(3, 96, zeros(3, 96), dynamic_bytes=300_000)


@pytest.mark.parametrize(("target", "size"), [("sm_90", 8), ("gfx942", 4)])
def test_workgroup_pointers_have_the_size_of_the_chip(target, size):
    body = """
    %null = llvm.mlir.zero : !llvm.ptr
    %next = llvm.getelementptr %null[1] : (!llvm.ptr) -> !llvm.ptr, !llvm.ptr<3>
    %size = llvm.ptrtoint %next : !llvm.ptr to i32
    %base = llvm.mlir.addressof @shared : !llvm.ptr<3>
    %p = llvm.getelementptr %base[%t] : (!llvm.ptr<3>, i32) -> !llvm.ptr<3>, i32
    %number = llvm.ptrtoint %p : !llvm.ptr<3> to i32
    %back = llvm.inttoptr %number : i32 to !llvm.ptr<3>
    %generic = llvm.addrspacecast %back : !llvm.ptr<3> to !llvm.ptr
    llvm.store %t, %generic : i32, !llvm.ptr
    %narrow = llvm.addrspacecast %generic : !llvm.ptr to !llvm.ptr<3>
    %v = llvm.load %narrow : !llvm.ptr<3> -> i32"""
    shared = "llvm.mlir.global internal @shared() {addr_space = 3 : i32} : !llvm.array<4 x i32>"
    assert results(target, body, "size v", 4, functions=shared) == [[size] * 4, [0, 1, 2, 3]]


@pytest.mark.parametrize("target", BOTH_VENDORS)
def test_atomics_and_globals_that_outlive_a_launch(target):
    body = """
    %total = memref.get_global @total : memref<1xi32>
    %old = memref.atomic_rmw addi %i1, %total[%c0] : (i32, memref<1xi32>) -> i32
    %_ = memref.atomic_rmw maxs %old, %out[%c0] : (i32, memref<?xi32>) -> i32
    %__ = memref.generic_atomic_rmw %out[%c1] : memref<?xi32> {
    ^bb0(%seen: i32):
      %more = arith.addi %seen, %t : i32
      memref.atomic_yield %more : i32
    }"""
    total = 'memref.global "private" @total : memref<1xi32> = dense<7>'
    kernel = Kernel(target, body, check=True, functions=total)
    assert kernel.launch(5, 100, zeros(2)).tolist() == [506, 5 * 4950]
    assert kernel.launch(1, 1, zeros(2)).tolist() == [507, 0]


@pytest.mark.parametrize("target", BOTH_VENDORS)
def test_math_needs_no_vendor_library(target):
    functions = {"exp": np.exp, "tanh": np.tanh, "log1p": np.log1p, "cbrt": np.cbrt}
    functions |= {"rsqrt": lambda x: x**-0.5, "atan": np.arctan, "ceil": np.ceil}
    types = {"f16": np.float16, "f32": np.float32, "f64": np.float64}
    body, parameters = "", [f"%{name}: memref<?x8x{name}>" for name in types]
    for type in types:
        body += f"%x{type} = memref.load %{type}[%c0, %tid] : memref<?x8x{type}>\n"
        for row, name in enumerate(functions):
            body += f"""%{name}{type} = math.{name} %x{type} : {type}
            memref.store %{name}{type}, %{type}[%c{row}, %tid] : memref<?x8x{type}>\n"""
    x = np.arange(1, 9) * 0.375
    arrays = [np.tile(x, (len(functions), 1)).astype(dtype) for dtype in types.values()]
    Kernel(target, body, ", ".join(parameters)).launch(1, 8, *arrays)
    for array in arrays:
        expected = [function(x) for function in functions.values()]
        np.testing.assert_allclose(array, expected, rtol=4 * np.finfo(array.dtype).eps)


def test_narrow_floats_round_to_nearest_even_and_keep_subnormals():
    body = """
    %x = memref.load %in[%bid] : memref<?xf64>
    %single = arith.truncf %x : f64 to f32
    %half = arith.truncf %x : f64 to f16
    %brain = arith.truncf %single : f32 to bf16
    %twice = arith.addf %brain, %brain : bf16
    memref.store %half, %halves[%bid] : memref<?xf16>
    memref.store %twice, %brains[%bid] : memref<?xbf16>"""
    random = np.random.default_rng(1)
    x = random.normal(size=4000) * 2.0 ** random.integers(-140, 40, 4000)
    x[:8] = [
        1 + 2**-11,
        1 + 3 * 2**-11,
        1 + 2**-11 + 2**-40,
        65520,
        1 + 2**-8,
        2**-25,
        -0.0,
        np.inf,
    ]
    halves, brains = np.zeros(4000, np.float16), np.zeros(4000, np.uint16)
    parameters = "%in: memref<?xf64>, %halves: memref<?xf16>, %brains: memref<?xbf16>"
    Kernel("sm_90", body, parameters).launch(4000, 1, x, halves, brains)
    with np.errstate(over="ignore"):
        assert halves.tobytes() == x.astype(np.float16).tobytes()
    bits = x.astype(np.float32).view(np.uint32)
    rounded = (bits + 0x7FFF + (bits >> 16 & 1) & 0xFFFF0000).view(np.float32)
    assert (brains == (rounded * 2).view(np.uint32) >> 16).all()


@pytest.mark.parametrize("target", BOTH_VENDORS)
def test_printf(target):
    body = r"""
    %f = arith.constant -2.5 : f32
    %big = arith.constant 5000000000 : i64
    gpu.printf "%d|%5.2f|%lld|%#x|%c|%%|%u\n", %t, %f, %big, %i255, %i65, %m1
      : i32, f32, i64, i32, i32, i32"""
    kernel = Kernel(target, body)
    kernel.launch(1, 2, zeros(1))
    assert kernel.printed == b"".join(
        b"%d|-2.50|5000000000|0xff|A|%%|4294967295\n" % t for t in (0, 1)
    )


@pytest.mark.parametrize("target", BOTH_VENDORS)
def test_a_failed_assertion_names_its_thread_and_the_next_launch_works(target):
    body = '%ok = arith.cmpi ult, %t, %i5 : i32\ncf.assert %ok, "too many threads"'
    kernel = Kernel(target, body)
    with pytest.raises(
        Error, match=r"assertion.*thread \(5, 0, 0\) of block \(0, 0, 0\)"
    ) as caught:
        kernel.launch(1, 8, zeros(1))
    assert "too many threads" in caught.value.message
    assert pickle.loads(pickle.dumps(caught.value)).location.line == kernel.line_of("cf.assert")
    kernel.launch(1, 5, zeros(1))


@pytest.mark.parametrize(
    ("body", "words"),
    [
        ("llvm.intr.trap", "the kernel trapped"),
        (
            "%n = arith.addi %tid, %c999999 : index %_ = memref.alloca(%n) : memref<?xi8>",
            "stack overflow",
        ),
    ],
)
def test_faults_that_need_no_check(body, words):
    with pytest.raises(Error, match=words):
        Kernel("sm_90", body).launch(1, 1, zeros(1))


def test_recursion_with_stack_memory_and_division_by_zero():
    functions = """
    func.func @sum(%n: i32) -> i32 {
      %zero = arith.constant 0 : i32 %one = arith.constant 1 : i32
      %kept = memref.alloca() : memref<i32>
      memref.store %n, %kept[] : memref<i32>
      %more = arith.cmpi sgt, %n, %zero : i32
      %rest = scf.if %more -> (i32) {
        %less = arith.subi %n, %one : i32
        %inner = func.call @sum(%less) : (i32) -> i32
        scf.yield %inner : i32
      } else { scf.yield %zero : i32 }
      %own = memref.load %kept[] : memref<i32>
      %total = arith.addi %own, %rest : i32
      return %total : i32
    }"""
    body = """
    %s = func.call @sum(%t) : (i32) -> i32
    %q = arith.divsi %s, %t : i32
    memref.store %q, %out[%tid] : memref<?xi32>"""
    out = Kernel("gfx942", body, functions=functions).launch(1, 40, zeros(40))
    assert out[1:].tolist() == [(n + 1) // 2 for n in range(1, 40)]


@pytest.mark.parametrize("target", BOTH_VENDORS)
def test_masked_accesses_touch_only_enabled_elements(target):
    body = """
    %start = arith.muli %tid, %c4 : index
    %left = arith.subi %c6, %start : index
    %mask = vector.create_mask %left : vector<4xi1>
    %ones = arith.constant dense<1> : vector<4xi32>
    %v = vector.maskedload %out[%start], %mask, %ones
      : memref<?xi32>, vector<4xi1>, vector<4xi32> into vector<4xi32>
    %sum = vector.reduction <add>, %v : vector<4xi32> into i32
    %w = vector.broadcast %sum : i32 to vector<4xi32>
    vector.maskedstore %out[%start], %mask, %w : memref<?xi32>, vector<4xi1>, vector<4xi32>"""
    out = Kernel(target, body, check=True).launch(1, 2, np.arange(6, dtype=np.int32))
    assert out.tolist() == [6, 6, 6, 6, 11, 11]


def test_structures_by_value_function_pointers_and_globals_that_point_to_others():
    functions = """
    llvm.func @twice(%x: i32) -> i32 { %y = llvm.add %x, %x : i32 llvm.return %y : i32 }
    llvm.mlir.global internal constant @table() {addr_space = 1 : i32} : !llvm.ptr {
      %f = llvm.mlir.addressof @twice : !llvm.ptr
      llvm.return %f : !llvm.ptr
    }"""
    body = """
    %field = llvm.getelementptr %pair[1] : (!llvm.ptr) -> !llvm.ptr, i32
    %v = llvm.load %field : !llvm.ptr -> i32
    llvm.store %t, %field : i32, !llvm.ptr
    %table = llvm.mlir.addressof @table : !llvm.ptr<1>
    %f = llvm.load %table : !llvm.ptr<1> -> !llvm.ptr
    %r = llvm.call %f(%v) : !llvm.ptr, (i32) -> i32
    memref.store %r, %out[%tid] : memref<?xi32>"""
    parameters = "%out: memref<?xi32>, %pair: !llvm.ptr {llvm.byval = !llvm.array<2 x i32>}"
    kernel = Kernel("sm_90", body, parameters, check=True, functions=functions)
    assert kernel.launch(1, 3, zeros(3), np.int64(21 << 32)).tolist() == [42] * 3


def test_opencl_printf():
    functions = r"""
    llvm.func @printf(!llvm.ptr<4>, ...) -> i32
    llvm.mlir.global internal constant @format("%d %.1f\0A\00") {addr_space = 4 : i32}"""
    body = """
    %format = llvm.mlir.addressof @format : !llvm.ptr<4> %x = arith.constant 0.5 : f32
    %_ = llvm.call @printf(%format, %m3, %x) vararg(!llvm.func<i32 (ptr<4>, ...)>)
      : (!llvm.ptr<4>, i32, f32) -> i32"""
    kernel = Kernel("gfx942", body, functions=functions)
    kernel.launch(1, 1, zeros(1))
    assert kernel.printed == b"-3 0.5\n"


def test_an_asynchronous_copy_fills_up_with_zeros():
    body = """
    %slot = llvm.mlir.addressof @slot : !llvm.ptr<3>
    %global = llvm.addrspacecast %p : !llvm.ptr to !llvm.ptr<1>
    nvvm.cp.async.shared.global %slot, %global, 16, cache = ca, %i8
      : !llvm.ptr<3>, !llvm.ptr<1>, i32
    nvvm.cp.async.commit.group nvvm.cp.async.wait.group 0
    %v = llvm.load %slot : !llvm.ptr<3> -> vector<4xi32>
    llvm.store %v, %p : vector<4xi32>, !llvm.ptr"""
    slot = "llvm.mlir.global internal @slot() {addr_space = 3 : i32} : vector<4xi32>"
    memory = zeros(4)
    memory[:] = 1, 2, 3, 4
    Kernel("sm_90", body, "%p: !llvm.ptr", check=True, functions=slot).launch(1, 1, memory)
    assert memory.tolist() == [1, 2, 0, 0]


def test_a_thread_that_exits_holds_up_nobody():
    body = """
    %leaves = arith.cmpi eq, %t, %i1 : i32 scf.if %leaves { nvvm.exit }
    gpu.barrier
    memref.store %i7, %out[%bid, %tid] : memref<2x3xi32>"""
    out = Kernel("sm_90", body, "%out: memref<2x3xi32>").launch(2, 3, zeros(2, 3))
    assert out.tolist() == [[7, 0, 7]] * 2


def test_a_barrier_that_the_optimiser_removes():
    body = """
    %never = arith.cmpi ne, %t, %t : i32 scf.if %never { gpu.barrier }
    memref.store %t, %out[%tid] : memref<?xi32>"""
    assert Kernel("sm_90", body).launch(1, 3, zeros(3)).tolist() == [0, 1, 2]


def test_clusters_share_workgroup_memory():
    body = """
    %rank = nvvm.read.ptx.sreg.cluster.ctarank : i32
    %cluster = nvvm.read.ptx.sreg.clusterid.y : i32
    %by = gpu.block_id y
    %own = llvm.mlir.addressof @slot : !llvm.ptr<3>
    %hundreds = arith.muli %cluster, %i100 : i32
    %tag = arith.addi %hundreds, %rank : i32
    llvm.store %tag, %own : i32, !llvm.ptr<3>
    FIRST
    %next = arith.xori %rank, %i3 : i32
    %theirs = nvvm.mapa %own, %next : !llvm.ptr<3> -> !llvm.ptr<7>
    %v = llvm.load %theirs : !llvm.ptr<7> -> i32
    nvvm.cluster.arrive nvvm.cluster.wait
    memref.store %v, %out[%by, %bid] : memref<4x2xi32>"""
    slot = "llvm.mlir.global internal @slot() {addr_space = 3 : i32} : i32"

    def run(first):
        text = body.replace("FIRST", first)
        kernel = Kernel("sm_90", text, "%out: memref<4x2xi32>", check=True, functions=slot)
        return kernel.launch((2, 4, 1), 1, zeros(4, 2), cluster=(2, 2, 1))

    expected = [[3, 2], [1, 0], [103, 102], [101, 100]]
    assert run("nvvm.cluster.arrive nvvm.cluster.wait").tolist() == expected
    with pytest.raises(Error, match="race in workgroup memory"):
        run("nvvm.barrier0")


@pytest.mark.parametrize(
    ("target", "body", "functions", "named"),
    [
        ("sm_90", "nvvm.tcgen05.fence <before>", "", "'nvvm.tcgen05.fence'"),
        ("sm_90", 'llvm.inline_asm has_side_effects "brkpt;", "" : () -> ()', "", "'brkpt'"),
        ("sm_90", 'llvm.call_intrinsic "llvm.nvvm.shfl.sync.up.i32"(%t) : (i32) -> ()', "", "few"),
        ("gfx942", "llvm.call @f() : () -> ()", "llvm.func @f()", "'f', which has no body"),
        (
            "gfx942",
            'llvm.call_intrinsic "llvm.amdgcn.s.ttracedata"(%t) : (i32) -> ()',
            "",
            "ttrace",
        ),
        (
            "sm_90",
            "llvm.call @f() : () -> ()",
            "llvm.func @f() { nvvm.barrier0 llvm.call @f() : () -> () llvm.return }",
            "'f', which is recursive",
        ),
    ],
)
def test_what_cannot_be_simulated_is_refused_by_name(target, body, functions, named):
    module = lower(source(body, "", functions=functions), target)
    with pytest.raises(Error, match=f"cannot simulate.*{named}") as caught:
        build_image(module, find_chip(target))
    assert caught.value.location.file == "test.mlir"


@pytest.mark.parametrize(
    ("name", "arguments", "result"),
    [
        ("llvm.nvvm.bar.warp.sync", "", "()"),
        ("llvm.nvvm.barrier.cta.arrive.count", "t wide", "()"),
        ("llvm.nvvm.shfl.sync.up.i32", "t t wide t", "i32"),
        ("llvm.nvvm.shfl.sync.up.i32", "t t t t", "vector<4xi32>"),
        ("llvm.nvvm.mma.m16n8k4.row.col.s8", "t t t", "i32"),
        ("llvm.masked.load", "null t four", "vector<4xi32>"),
        ("llvm.amdgcn.fmed3", "t t four", "i32"),
    ],
)
def test_a_call_with_a_wrong_signature_is_a_located_error(name, arguments, result):
    types = {"t": "i32", "wide": "i64", "four": "vector<4xi32>", "null": "!llvm.ptr"}
    body = "".join(f"%{each} = llvm.mlir.zero : {types[each]}\n" for each in list(types)[1:])
    values = ", ".join(f"%{each}" for each in arguments.split())
    signature = ", ".join(types[each] for each in arguments.split())
    body += f'llvm.call_intrinsic "{name}"({values}) : ({signature}) -> {result}'
    with pytest.raises(Error, match="cannot simulate") as caught:
        Kernel("sm_90", body)
    assert caught.value.location.file == "test.mlir"


def test_a_fault_in_a_rule_is_not_blamed_on_the_kernel(monkeypatch):
    monkeypatch.setattr("xgpu.simulator.rules.registers._read", lambda *_: [][0])
    with pytest.raises(IndexError):
        Kernel("sm_90", "memref.store %t, %out[%tid] : memref<?xi32>")


def test_support_query():
    runs = [llvm.AddOp, llvm.MemcpyOp, nvvm.ShflOp, nvvm.WMMALoadOp, rocdl.BlockDimXOp]
    runs += [nvvm.ThreadIdXOp, rocdl.DsSwizzleOp, rocdl.RawPtrBufferLoadOp, rocdl.BarrierOp]
    ops = [op for dialect in (llvm, nvvm, rocdl) for op in dialect.DIALECT.operations]
    assert set(runs) <= set(filter(can_simulate, ops))
    assert not any(map(can_simulate, [llvm.InvokeOp, nvvm.MmaSpOp, rocdl.BarrierJoinOp]))


def test_an_image_is_a_value_and_each_half_imports_only_what_it_needs():
    module = lower(source("gpu.barrier", ""), "gfx942")
    before = str(module)
    image = build_image(module, find_chip("gfx942"))
    assert str(module) == before
    assert pickle.loads(pickle.dumps(image)) == image == build_image(module, find_chip("gfx942"))
    for half, unwanted in (("launch", "xdsl"), ("build", "llvmlite")):
        script = f"import sys, xgpu.simulator.{half}; sys.exit('{unwanted}' in sys.modules)"
        subprocess.run([sys.executable, "-c", script], check=True)


@pytest.mark.parametrize(
    ("flags", "expected"), [("", [9, 1, 1, 8]), ("fastmath<afn>", [np.nan, np.nan, np.nan, 8])]
)
def test_a_fast_power_is_nan_where_the_hardwares_is(flags, expected):
    body = f"""%a = memref.load %x[%tid] : memref<?xf32> %b = memref.load %y[%tid] : memref<?xf32>
    %r = math.powf %a, %b {flags} : f32 memref.store %r, %x[%tid] : memref<?xf32>"""
    kernel = Kernel("sm_90", body, "%x: memref<?xf32>, %y: memref<?xf32>")
    x, y = np.array([[-3, 0, 1, 2], [2, 0, np.inf, 3]], np.float32)
    np.testing.assert_array_equal(kernel.launch(1, 4, x, y), expected)


@pytest.mark.parametrize(("linkage", "expected"), [("private", 0), ("internal", -1)])
def test_only_a_memref_global_in_workgroup_memory_starts_as_zero(linkage, expected):
    variable = f"llvm.mlir.global {linkage} @v() {{addr_space = 3 : i32}} : i32"
    body = """%p = llvm.mlir.addressof @v : !llvm.ptr<3> %v = llvm.load %p : !llvm.ptr<3> -> i32
    memref.store %v, %out[%c0] : memref<?xi32>"""
    assert Kernel("sm_90", body, functions=variable).launch(1, 1, zeros(1)) == expected
