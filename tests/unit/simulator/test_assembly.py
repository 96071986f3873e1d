"""Inline PTX. The expected values follow the PTX manual's descriptions."""

import os
import re
import struct
from contextlib import suppress
from random import Random

import llvmlite.binding
import numpy as np
import pytest
from simulator.harness import WORKGROUP, Kernel, lower, results, source, zeros
from xdsl.dialects.builtin import StringAttr

import xgpu
from xgpu.simulator.build import build_image
from xgpu.targets import find_chip

TYPES = {"b": "i1", "h": "i16", "r": "i32", "l": "i64"}
SHARED = f"%tile: memref<64xi32, {WORKGROUP}>"


def asm(text, constraints="", operands="", signature="() -> ()"):
    text = text.replace("\n", r"\0A")
    return f'llvm.inline_asm has_side_effects "{text}", "{constraints}" {operands} : {signature}'


def f32(value):
    return struct.unpack("I", struct.pack("f", value))[0]


def f64(value):
    return struct.unpack("Q", struct.pack("d", value))[0]


NAN, INF, TINY = 0x7FC0_0000, f32(np.inf), 2.0**-30
COMPUTATIONS = [
    # The text, a letter for the register of the result and of each input, the inputs, the result.
    ("add.s32 $0, $1, -7;", "rr", [3], -4),
    ("add.sat.s32 $0, $1, $1;", "rr", [2**30], 2**31 - 1),
    ("add.u16x2 $0, $1, $1;", "rr", [0x0001_8000], 0x0002_0000),
    ("sub.s64 $0, $1, (1 << 33) + 2 * 010;", "ll", [16], -(2**33)),
    ("{.reg .u32 t; add.cc.u32 t, $1, $1; addc.u32 $0, 5, 0;}", "rr", [-1], 6),
    ("{.reg .u32 t; sub.cc.u32 t, $1, 2; subc.u32 $0, 5, 0;}", "rr", [1], 4),
    ("{.reg .u32 t; mad.lo.cc.u32 t, $1, 1, 1; madc.hi.u32 $0, $1, $1, 0;}", "rr", [-1], -1),
    ("mul.hi.s32 $0, $1, 4;", "rr", [-(2**31)], -2),
    ("mul.wide.u32 $0, $1, $1;", "lr", [-1], (2**32 - 1) ** 2),
    ("mad.wide.s16 $0, $1, $1, 1;", "rh", [-300], 90001),
    ("mul24.lo.s32 $0, $1, 2;", "rr", [0x7F_FFFFFF], -2),
    ("mul24.hi.u32 $0, $1, $1;", "rr", [0x80_0000], 2**30),
    ("div.s32 $0, $1, 2;", "rr", [-7], -3),
    ("rem.u32 $0, $1, 10;", "rr", [-1], 5),
    ("sad.s32 $0, $1, 4, 100;", "rr", [-3], 107),
    ("abs.s16 $0, $1;", "hh", [-5], 5),
    ("neg.s32 $0, $1;", "rr", [5], -5),
    ("min.u32 $0, $1, 3;", "rr", [-1], 3),
    ("min.relu.s32 $0, $1, 3;", "rr", [-1], 0),
    ("dp4a.s32.u32 $0, $1, 0x01020304, 1;", "rr", [0xFF00_0002], 8),
    ("dp2a.hi.u32.u32 $0, $1, 0x01020304, 0;", "rr", [0x0010_0003], 22),
    ("vadd4.s32.s32.s32.sat $0, $1, $1, $2;", "rrr", [0x7080_FF01, 0], 0x7F80_FE02),
    ("vabsdiff2.u32.u32.u32.add $0, $1, $2, $2;", "rrr", [0x0005_0001, 4], 12),
    ("vavrg4.s32.s32.s32 $0, $1, $2, $2;", "rrr", [0xFD03, 0], 0xFE02),
    ("vset4.u32.u32.gt $0, $1, $2, $2;", "rrr", [0xFF00_0100, 0], 0x0100_0100),
    ("fns.b32 $0, $1, 3, 2;", "rr", [0xAAAA_AAAA], 5),
    ("fns.b32 $0, $1, 2, -1;", "rr", [0xAAAA_AAAA], 1),
    ("fns.b32 $0, $1, 2, 0;", "rr", [0xAAAA_AAAA], -1),
    ("lop3.b32 $0, $1, 0xCC, 0xAA, 0x1A;", "rr", [0xF0], 0x1A),
    ("cnot.b32 $0, $1;", "rr", [0], 1),
    ("shl.b32 $0, $1, 32;", "rr", [1], 0),
    ("shr.s32 $0, $1, 99;", "rr", [-8], -1),
    ("shf.l.wrap.b32 $0, $1, 1, 36;", "rr", [0xA000_0000], 0x1A),
    ("shf.r.clamp.b32 $0, $1, 9, 36;", "rr", [1], 9),
    ("popc.b64 $0, $1;", "rl", [-1], 64),
    ("clz.b32 $0, $1;", "rr", [0], 32),
    ("brev.b32 $0, $1;", "rr", [6], 0x6000_0000),
    ("bfind.s32 $0, $1;", "rr", [-5], 2),
    ("bfind.shiftamt.u32 $0, $1;", "rr", [0], -1),
    ("bfe.s32 $0, $1, 4, 4;", "rr", [0xC0], -4),
    ("bfe.s32 $0, $1, 28, 9;", "rr", [0x9000_0000], -7),
    ("bfe.s32 $0, $1, 4, 0;", "rr", [-1], 0),
    ("bfi.b32 $0, $1, 0x1111, 4, 8;", "rr", [0xABC], 0x1BC1),
    ("szext.wrap.s32 $0, $1, 35;", "rr", [5], -3),
    ("bmsk.clamp.b32 $0, $1, 8;", "rr", [28], 0xF000_0000),
    ("prmt.b32 $0, $1, 0x88776655, 0xF740;", "rr", [0x44332211], 0xFF88_5511),
    ("prmt.b32.b4e $0, $1, 0x88776655, 1;", "rr", [0x44332211], 0x7788_1122),
    ("{.reg .b16 a, b; mov.b32 {a, b}, $1; mov.b32 $0, {b, a};}", "rr", [0x1_0002], 0x2_0001),
    ("{.reg .v2 .u32 v; mov.b64 v, $1; mov.u32 $0, v.y;}", "rl", [7 << 32], 7),
    ("mov.b64 {_, $0}, $1;", "rl", [7 << 32], 7),
    ("mov.f32 $0, 1.5;", "r", [], f32(1.5)),
    ("mov.u32 $0, %ntid.x;", "r", [], 1),
    ("add.rp.f32 $0, $1, 0f3F800000;", "rr", [f32(TINY)], f32(1) + 1),
    ("sub.rz.f32 $0, 1.0, $1;", "rr", [f32(TINY)], f32(1) - 1),
    ("add.f32 $0, 1.0, $1;", "rr", [f32(TINY)], f32(1)),
    ("fma.rm.f64 $0, $1, $1, -1.0;", "ll", [f64(TINY)], f64(-1)),
    ("fma.rp.f64 $0, $1, $1, -1.0;", "ll", [f64(TINY)], f64(-1) - 1),
    ("div.rz.f32 $0, 1.0, $1;", "rr", [f32(3)], f32(1 / 3) - 1),
    ("sqrt.rp.f32 $0, $1;", "rr", [f32(2)], f32(2**0.5) + 1),
    ("mul.ftz.f32 $0, $1, 4.0;", "rr", [1 << 31 | 1], 1 << 31),
    ("mul.sat.f32 $0, $1, 4.0;", "rr", [NAN], 0),
    ("ex2.approx.ftz.f32 $0, $1;", "rr", [f32(3)], f32(8)),
    ("div.full.f32 $0, $1, 4.0;", "rr", [f32(3)], f32(0.75)),
    ("add.f16x2 $0, $1, $1;", "rr", [0x3C00_C000], 0x4000_C400),
    ("fma.rn.relu.bf16x2 $0, $1, $2, $1;", "rrr", [0x3F80_BF80, 0x3F80_3F80], 0x4000_0000),
    ("neg.bf16 $0, $1;", "hh", [0x3F80], 0xBF80),
    ("max.f32 $0, $1, 2.0;", "rr", [NAN], f32(2)),
    ("min.xorsign.abs.f32 $0, $1, 2.0;", "rr", [f32(-3)], f32(-2)),
    ("copysign.f32 $0, $1, 2.0;", "rr", [f32(-3)], f32(-2)),
    ("setp.ltu.f32 $0, $1, 2.0;", "br", [NAN], 1),
    ("setp.ne.f32 $0, $1, 2.0;", "br", [NAN], 0),
    ("setp.lt.and.s32 _|$0, $1, 2, !$2;", "brb", [5, 0], 1),
    ("setp.hi.u32 $0, $1, 2;", "br", [-1], 1),
    ("set.gt.f32.s32 $0, $1, 2;", "rr", [3], f32(1)),
    ("set.eq.u32.f16x2 $0, $1, $1;", "rr", [0x7E00_3C00], 0xFFFF),
    ("selp.s32 $0, 4, -4, $1;", "rb", [0], -4),
    ("slct.s32.f32 $0, 4, -4, $1;", "rr", [1 << 31], 4),
    ("testp.finite.f32 $0, $1;", "br", [INF], 0),
    ("cvt.s32.s8 $0, $1;", "rr", [0x180], -128),
    ("cvt.sat.u8.s32 $0, $1;", "rr", [300], 255),
    ("cvt.sat.s8.s32 $0, $1;", "rr", [-300], -128),
    ("cvt.rni.s32.f32 $0, $1;", "rr", [f32(2.5)], 2),
    ("cvt.rmi.s16.f32 $0, $1;", "hr", [f32(-1e9)], -(2**15)),
    ("cvt.rzi.u32.f32 $0, $1;", "rr", [NAN], 0),
    ("cvt.rpi.f32.f32 $0, $1;", "rr", [f32(2.1)], f32(3)),
    ("cvt.rz.f32.u32 $0, $1;", "rr", [-1], f32(2**32) - 1),
    ("cvt.rm.f64.u64 $0, $1;", "ll", [0], 0),
    ("cvt.rp.f16.s32 $0, $1;", "hr", [2049], 0x6801),
    ("cvt.rm.f32.f64 $0, $1;", "rl", [f64(-1e-300)], 1 << 31 | 1),
    ("cvt.rz.f16.f32 $0, $1;", "hr", [f32(1e9)], 0x7BFF),
    ("cvt.f32.bf16 $0, $1;", "rh", [0x3FC0], f32(1.5)),
    ("cvt.rn.bf16x2.f32 $0, $1, 2.0;", "rr", [f32(1)], 0x3F80_4000),
    ("cvt.rn.relu.satfinite.f16x2.f32 $0, $1, -2.0;", "rr", [INF], 0x7BFF_0000),
    ("cvt.rna.tf32.f32 $0, $1;", "rr", [0x3F80_1000], 0x3F80_2000),
    ("cvt.pack.sat.s8.s32.b32 $0, $1, 5, 0xAB;", "rr", [-200], 0xAB_8005),
    ("mov.u32 $0, 1; @$1 mov.u32 $0, 2; @!$1 add.u32 $0, $0, 10;", "rb", [0], 11),
    ("{.reg .u32 t; mov.u32 t, 1; {.reg .u32 t; mov.u32 t, 2;} mov.u32 $0, t;}", "r", [], 1),
    (
        """{ .reg .pred p; .reg .u32 %r<2>;  // the sum of 1 to n
        mov.u32 %r0, $1; mov.u32 %r1, 0;
        $$again${:uid}: setp.eq.u32 p, %r0, 0; @p bra done; /* forwards */
        add.u32 %r1, %r1, %r0; sub.u32 %r0, %r0, 1; bra.uni $$again${:uid};
        done: mov.u32 $0, %r1; }""",
        "rr",
        [10],
        55,
    ),
]


def computing(cases):
    """A kernel's body that stores the result of each case."""
    lines = []
    for n, (text, (result, *letters), inputs, _) in enumerate(cases):
        names, types = [f"%in{n}_{i}" for i in range(len(inputs))], [TYPES[c] for c in letters]
        for name, value, type in zip(names, inputs, types, strict=True):
            lines.append(f"{name} = arith.constant {value} : {type}")
        signature = f"({', '.join(types)}) -> {TYPES[result]}"
        call = asm(text, ",".join([f"={result}", *letters]), ", ".join(names), signature)
        cast = "bitcast" if result == "l" else "extui"
        lines.append(f"%got{n} = {call} %wide{n} = arith.{cast} %got{n} : {TYPES[result]} to i64")
        lines.append(f"memref.store %wide{n}, %out[%c{n}] : memref<?xi64>")
    return "\n".join(lines)


def test_computations():
    kernel = Kernel("sm_90", computing(COMPUTATIONS), "%out: memref<?xi64>", check=True)
    found = kernel.launch(1, 1, zeros(len(COMPUTATIONS), dtype=np.uint64)).tolist()
    wrong = [
        (text, hex(value))
        for value, (text, letters, _, expected) in zip(found, COMPUTATIONS, strict=True)
        if value != expected % 2 ** int(TYPES[letters[0]][1:])
    ]
    assert not wrong


def test_constraints_tie_results_and_splice_constants():
    call = asm("add.u$3 $0, $0, $2; mov.b32 $1, ${4};", "=r,=&f,0,n,r,~{memory}", "%t, %i32, %i9",
               "(i32, i32, i32) -> !llvm.struct<(i32, i32)>")  # fmt: skip
    body = f"""%both = {call}
    %twice = llvm.extractvalue %both[0] : !llvm.struct<(i32, i32)>
    %nine = llvm.extractvalue %both[1] : !llvm.struct<(i32, i32)>"""
    assert results("sm_90", body, "twice nine", 3) == [[0, 2, 4], [9, 9, 9]]


def test_warp_instructions():
    texts = {
        "down": "{.reg .pred p; shfl.sync.down.b32 $0|p, $1, 30, 31, -1; @!p mov.u32 $0, 99;}",
        "odd": "{.reg .pred p; .reg .b32 b; and.b32 b, $1, 1; setp.ne.b32 p, b, 0;"
        "vote.sync.ballot.b32 $0, p, 0xffffffff;}",
        "alike": "{.reg .b32 b; shr.b32 b, $1, 4; match.any.sync.b32 $0, b, -1;}",
        "most": "redux.sync.max.u32 $0, $1, -1;",
        "leader": "{.reg .pred p; elect.sync _|p, -1; selp.u32 $0, 1, 0, p;}",
        "active": "{.reg .pred p; setp.lt.u32 p, $1, 2; mov.u32 $0, 0; @p activemask.b32 $0;}",
        "turned": "movmatrix.sync.aligned.m8n8.trans.b16 $0, $1;",
        "count": "{.reg .pred p; setp.lt.u32 p, $1, 5; bar.red.popc.u32 $0, 0, p;}",
    }
    body = "\n".join(f"%{k} = {asm(v, '=r,r', '%t', '(i32) -> i32')}" for k, v in texts.items())
    assert results("sm_90", body, " ".join(texts), 32) == [
        [30, 31] + [99] * 30,
        [0xAAAA_AAAA - 2**32] * 32,
        [0xFFFF] * 16 + [-0x10000] * 16,
        [31] * 32,
        [1] + [0] * 31,
        [3, 3] + [0] * 30,
        [0 if t & 4 else (t % 4 * 8 + t // 8) * 0x10001 + (4 << 16) for t in range(32)],
        [5] * 32,
    ]


def on_pointer(text, **options):
    """A kernel in which `$0` is its argument, `$1` the thread's number and `$2` a shared tile."""
    body = f"""%tile = llvm.mlir.addressof @tile : !llvm.ptr<3>
    {asm(text, "l,r,r", "%p, %t, %tile", "(!llvm.ptr, i32, !llvm.ptr<3>) -> ()")}"""
    tile = "llvm.mlir.global internal @tile() {addr_space = 3 : i32} : !llvm.array<64 x i32>"
    return Kernel("sm_90", body, "%p: !llvm.ptr", functions=tile, **{"check": True} | options)


def test_loads_and_stores():
    kernel = on_pointer("""{ .reg .b32 a, b, c, d; .reg .b64 generic, policy;
    createpolicy.fractional.L2::evict_last.b64 policy, 1.0;
    ld.global.nc.L1::evict_last.L2::cache_hint.v4.b32 {a, b, c, d}, [ $0 + 0 ], policy;
    st.shared::cta.v2.b32 [$2+8], {d, a};
    cvt.u64.u32 generic, $2; cvta.shared.u64 generic, generic;
    ld.v2.s8 {a, b}, [generic + 16 - 8];
    cp.async.ca.shared.global [$2 + 16], [$0], 8, 4; cp.async.wait_all;
    ld.shared.v2.b32 {c, d}, [$2 + 16];
    st.global.cs.v4.b32 [$0 + 16], {a, b, c, d}; }""")
    data = zeros(8)
    data[:4] = 1, 2, 3, 0x7F80
    assert kernel.launch(1, 1, data)[4:].tolist() == [-128, 127, 1, 0]


def test_atomics():
    kernel = on_pointer("""{ .reg .b32 old, ones;
    atom.global.gpu.acq_rel.add.u32 old, [$0], 2;
    red.max.relaxed.sys.s32 [$0 + 4], old;
    atom.inc.u32 _, [$0 + 8], 2;
    atom.cas.b32 old, [$0 + 12], $1, 7;
    red.global.add.f32 [$0 + 16], 0.5;
    mov.b32 ones, 0x3C003C00; red.add.noftz.f16x2 [$0 + 20], ones; }""")
    assert kernel.launch(1, 8, zeros(6)).tolist() == [16, 14, 2, 7, f32(4), 0x4800_4800]


EXCHANGE = """{{ .reg .b32 own, other; .reg .b64 out;
mad.lo.u32 own, $1, 4, $2; xor.b32 other, own, 128; st.shared.u32 [own], $1; {}
ld.shared.u32 other, [other]; mad.wide.u32 out, $1, 4, $0; st.u32 [out], other; }}"""


def test_a_barrier_orders_accesses():
    found = on_pointer(EXCHANGE.format("bar.sync 0;")).launch(1, 64, zeros(64))
    assert found.tolist() == [t ^ 32 for t in range(64)]


HANDOVER = """{{ .reg .pred p; .reg .b32 v; setp.eq.u32 p, $1, 32; @p bra produce;
wait: ld.{}.gpu.u32 v, [$0]; setp.eq.u32 p, v, 0; @p bra wait;
ld.u32 v, [$0 + 4]; red.add.u32 [$0 + 8], v; bra end;
produce: st.u32 [$0 + 4], 3; st.release.gpu.u32 [$0], 1; end: }}"""


def test_a_spin_loop_lets_others_run():
    assert on_pointer(HANDOVER.format("acquire")).launch(1, 33, zeros(3))[2] == 96


@pytest.mark.parametrize(
    ("text", "threads", "message"),
    [
        (EXCHANGE.format(""), 64, "data race in workgroup memory"),
        (HANDOVER.format("relaxed"), 33, "data race in global memory, at byte 4"),
        (HANDOVER.format("acquire"), 32, "deadlock: .* spins on memory"),
        ("st.global.u32 [$0 + 256], 1;", 1, "out of bounds: 4-byte store .* byte 256"),
        ("st.v2.u32 [$0 + 4], {1, 2};", 1, "misaligned address: 8-byte store"),
        (
            "{.reg .pred p; setp.eq.u32 p, $1, 0; @p bar.sync 0; @!p bar.sync 0;}",
            2,
            "divergent barrier",
        ),
    ],
)
def test_findings(text, threads, message):
    with pytest.raises(xgpu.Error, match=message):
        on_pointer(text).launch(1, threads, zeros(64))


def test_a_loop_around_a_load_only_waits():
    body = f"""scf.while : () -> () {{
      %seen = {asm("ld.acquire.gpu.u32 $0, [$1];", "=r,l", "%p", "(!llvm.ptr) -> i32")}
      %waits = arith.cmpi eq, %seen, %i0 : i32
      scf.condition(%waits)
    }} do {{ scf.yield }}"""
    with pytest.raises(xgpu.Error, match="deadlock"):
        Kernel("sm_90", body, "%p: !llvm.ptr").launch(1, 1, zeros(1))


def test_matrix_instructions():
    """A is one in its even columns, and each row of B holds its own number."""
    kernel = on_pointer("""{ .reg .b32 at, row, b<2>, a; .reg .f32 d<4>; .reg .b64 out; .reg .b16 h;
    shr.u32 row, $1, 1; cvt.rn.f16.u32 h, row; mov.b32 row, {h, h};
    mad.lo.u32 at, $1, 8, $2; st.shared.v2.b32 [at], {row, row}; bar.warp.sync -1;
    and.b32 at, $1, 15; mad.lo.u32 at, at, 16, $2;
    ldmatrix.sync.aligned.m8n8.x2.trans.shared.b16 {b0, b1}, [at]; mov.b32 a, 0x3C00;
    mma.sync.aligned.m16n8k16.row.col.f32.f16.f16.f32
      {d0, d1, d2, d3}, {a, a, a, a}, {b0, b1}, {0.0, 1.0, 2.0, 3.0};
    mad.wide.u32 out, $1, 16, $0; st.v4.f32 [out], {d0, d1, d2, d3}; }""")
    found = kernel.launch(1, 32, zeros(32, 4, dtype=np.float32))
    assert found.tolist() == [[56, 57, 58, 59]] * 32


@pytest.mark.parametrize(
    ("text", "constraints", "message"),
    [
        ("tex.1d.v4.s32.s32 $0, [$1];", "=r,r", "the instruction 'tex.1d.v4.s32.s32'"),
        ("s_barrier;", "=r,r", "the instruction 's_barrier'"),
        ("ld.param.u32 $0, [$1];", "=r,r", "'ld.param.u32': '.param' is unknown here"),
        ("add.e9 $0, $1, 1;", "=r,r", "'.e9' is unknown here"),
        ("mul.u32 $0, $1, 1;", "=r,r", "it lacks a modifier"),
        ("sin.rn.f32 $0, $1;", "=r,r", "this form of it is unknown"),
        ("mov.u32 $0;", "=r,r", "too few operands"),
        ("mov.u32 $0, $1, $1;", "=r,r", "too many operands"),
        ("mov.u64 $0, $1;", "=r,r", "a register of 32 bits stands for a value of 64"),
        ("mov.u32 $1, $0;", "=r,r", "writes operand 0, which is only an input"),
        ("mov.u32 $0, %pm0;", "=r,r", "'%pm0' is neither"),
        ("{.reg .u32 t;} mov.u32 t, 1;", "=r,r", "'t' is neither"),
        ("{ inside: } bra inside;", "=r,r", "'bra' to no label"),
        ("mov.u32 $0, $2;", "=r,r", "uses $2, which has no constraint"),
        ("mov.u32 $0, $1", "=r,r", "expected ';', but found the end"),
        ("{ mov.u32 $0, $1;", "=r,r", "expected '}'"),
        ("mov.u32 $0, 1 / 0;", "=r,r", "divides by the constant 0"),
        ("mov.u32 $0, " + "(" * 999, "=r,r", "levels of nesting"),
        (".shared .u32 x;", "=r,r", "the PTX directive '.shared'"),
        ("", "=r,*m", "the constraint '*m'"),
        ("", "=r", "has 1 operands, but constraints for 0"),
        ("", "=r,=r,r", "constraints for 2 results"),
        ("", "=r,1", "no result 1 to tie"),
    ],
)
def test_refusals_are_located(text, constraints, message):
    with pytest.raises(xgpu.Error, match=re.escape(message)) as caught:
        Kernel("sm_90", f"%x = {asm(text, constraints, '%t', '(i32) -> i32')}")
    assert caught.value.location[:2] == ("test.mlir", 5)


def test_amd_assembly():
    waits = asm("; a comment\ns_waitcnt lgkmcnt(0)\ns_barrier")
    body = f"""memref.store %t, %tile[%tid] : memref<64xi32, {WORKGROUP}> {waits}
    %mirror = arith.subi %c63, %tid : index
    %other = memref.load %tile[%mirror] : memref<64xi32, {WORKGROUP}>
    %same = {asm("; kept $0", "=v,0", "%other", "(i32) -> i32")}"""
    assert results("gfx1100", body, "same", 64, workgroup=SHARED) == [list(range(63, -1, -1))]
    with pytest.raises(xgpu.Error, match="the instruction 'v_mov_b32'"):
        Kernel("gfx942", asm("v_mov_b32 v0, 0"))


def test_mutated_text_runs_or_is_refused():
    random = Random(0)
    texts = [text for text, *_ in COMPUTATIONS] + [EXCHANGE.format(""), HANDOVER.format("acquire")]
    words = [re.findall(r"\$\d|\.?\w+|\s+|.", text) for text in texts]
    everything = sorted({word for each in words for word in each})
    call = asm("HOLE", "=r,r,l", "%t, %p", "(i32, !llvm.ptr) -> i32")
    module = lower(source(f"%x = {call}", "%p: !llvm.ptr"), "sm_90")
    (op,) = [op for op in module.walk() if op.name == "llvm.inline_asm"]
    built = 0
    for _ in range(150 * int(os.environ.get("XGPU_FUZZ", "1"))):
        mutant = list(random.choice(words))
        mutant[random.randrange(len(mutant))] = random.choice([*everything, ""])
        op.asm_string = StringAttr("".join(mutant))
        with suppress(xgpu.Error):
            image = build_image(module, find_chip("sm_90"))
            llvmlite.binding.parse_assembly(image.support_ir).verify()
            built += 1
    assert built
