"""`wgmma`, `setmaxnreg` and floats of 8 bits, against NumPy and the PTX manual's layouts."""

import numpy as np
import pytest
from simulator.harness import zeros
from simulator.ptx_kernels import SIGNALS, SYNC, PtxKernel, aligned, init, swizzled, wait
from xdsl.dialects.builtin import f8E4M3FN, f8E5M2

B_OFFSET, STAGED = 8192, 16384
STAGE = (
    f"@first mbarrier.arrive.expect_tx.shared.b64 _, [bar], {STAGED};"
    f"@first cp.async.bulk.shared::cluster.global.{SIGNALS} [tile], [in], {STAGED}, [bar];"
)
FENCE, COMMIT = "wgmma.fence.sync.aligned;", "wgmma.commit_group.sync.aligned;"
WAIT = "wgmma.wait_group.sync.aligned 0;"
FLOAT8 = {
    kind: np.array([type.decode_bits(byte) for byte in range(256)])
    for kind, type in (("e4m3", f8E4M3FN), ("e5m2", f8E5M2))
}
THREADS = np.arange(128)[:, None]
ROWS = THREADS // 32 * 16 + THREADS % 32 // 4


def encoded(values, kind):
    match kind:
        case "bf16":
            return (values.astype(np.float32).view(np.uint32) >> 16).astype(np.uint16)
        case "e4m3" | "e5m2":
            return (values[..., None] == FLOAT8[kind]).argmax(-1).astype(np.uint8)
        case "b1":
            return np.packbits(values, axis=-1, bitorder="little")
        case _:
            return values.astype({"f16": "f2", "tf32": "f4", "s8": "i1", "u8": "u1"}[kind])


def laid_out(matrix, span, is_transposed):
    """The bytes of a matrix whose rows run along k, and its descriptor without an address."""
    stored = np.ascontiguousarray(matrix.T if is_transposed else matrix).view(np.uint8)
    width = span or 16
    stored = np.pad(stored, ((0, 0), (0, -stored.shape[1] % width)))
    strips = stored.reshape(len(stored), -1, width).transpose(1, 0, 2)
    leading, stride = len(stored) * width, 8 * width
    if is_transposed and not span:
        leading, stride = stride, leading
    mode = {0: 0, 128: 1, 64: 2, 32: 3}[span]
    return swizzled(strips, span), mode << 62 | stride // 16 << 32 | leading // 16 << 16


def descriptor(name, offset, fields):
    address = f"cvt.u64.u32 {name}, tile; shr.u64 {name}, {name}, 4;"
    return f".reg .b64 {name}; {address} add.u64 {name}, {name}, {fields + offset // 16};"


@pytest.mark.parametrize(
    ("types", "n", "span", "transposed", "in_registers"),
    [
        *(("f32.f16.f16", 24, span, (0, 0), False) for span in (0, 32, 64, 128)),
        *(("f32.bf16.bf16", 72, span, (1, 1), False) for span in (0, 32, 64, 128)),
        ("f16.f16.f16", 16, 128, (0, 1), True),
        ("f32.tf32.tf32", 8, 32, (0, 0), True),
        ("f32.e4m3.e5m2", 16, 64, (0, 0), True),
        ("s32.s8.u8", 16, 128, (0, 0), False),
        ("s32.b1.b1", 8, 0, (0, 0), False),
    ],
)
def test_products(types, n, span, transposed, in_registers):
    total, left, right = types.split(".")
    k = {"f16": 16, "bf16": 16, "tf32": 8, "b1": 256}.get(left, 32)
    random, low, high = np.random.default_rng(0), -4 * (left != "b1"), 2 if left == "b1" else 5
    a, b = random.integers(low, high, (64, k)), random.integers(0, high, (n, k))
    memory, fields = zeros(STAGED + 2048, dtype=np.uint8), []
    for matrix, kind, offset, flag in zip(
        (a, b), (left, right), (0, B_OFFSET), transposed, strict=True
    ):
        data, field = laid_out(encoded(matrix, kind), span, flag)
        memory[offset : offset + len(data)] = data
        fields.append(field)
    register = np.arange(4)
    words = encoded(a, left).view(np.uint32)
    own = words[ROWS + register % 2 * 8, THREADS % 4 + register // 2 * 4]
    memory[STAGED:] = np.ascontiguousarray(own).view(np.uint8).ravel()

    count = n // (4 if total == "f16" else 2)
    flags = ["1, -1"] * (total != "s32")
    flags += map(str, transposed[in_registers:] if "f16" in left else ())
    name = f"wgmma.mma_async.sync.aligned.m64n{n}k{k}.{types}" + ".and.popc" * (left == "b1")
    sums = ", ".join(f"d{index}" for index in range(count))

    def product(adds):
        operands = [f"{{{sums}}}", "v" if in_registers else "a", "b", adds, *flags]
        return f"{name} {', '.join(operands)};"

    stores = "".join(f"st.global.b32 [own + {4 * index}], d{index};" for index in range(count))
    text = (
        f".reg .b32 d<{count}>; .reg .b64 own; mad.wide.u32 own, tid, {4 * count}, out;"
        f"{descriptor('a', 0, fields[0])} {descriptor('b', B_OFFSET, fields[1])} mov.b32 d0, -1;"
        f"ld.global.v4.b32 v, [own_in + {STAGED}];"
        f"{FENCE} {product('0')} {product('1')} {COMMIT} {WAIT} {stores}"
    )
    out = zeros(128, n // 2, dtype={"f32": "f4", "f16": "f2", "s32": "i4"}[total])
    got = PtxKernel(init(), STAGE, wait(), text).run(128, memory, out)
    index = np.arange(n // 2)
    expected = (a @ b.T)[ROWS + index // 2 % 2 * 8, index // 4 * 8 + THREADS % 4 * 2 + index % 2]
    assert (got == expected * (2 if total == "s32" else -2)).all()


SUMS = "!llvm.struct<(f32, f32, f32, f32)>"
MULTIPLY = (
    "{} = nvvm.wgmma.mma_async %matrix, %matrix, {}, #nvvm.shape<m = 64, n = 8, k = 16>, "
    "D [<f32>, <one>], A [<f16>, #nvvm.wgmma_scale_in<one>, <row>], "
    f"B [<f16>, #nvvm.wgmma_scale_in<one>, <col>] : {SUMS} -> {SUMS}"
)
START = (
    f"%zero = llvm.mlir.zero : {SUMS}",
    f"%matrix = llvm.mlir.constant({8 << 32 | 64 << 16} : i64) : i64",
    "nvvm.wgmma.fence.aligned",
)
ONES = aligned(np.ones(STAGED // 2, np.float16))


def use(sums):
    return (
        f"%part = llvm.extractvalue {sums}[3] : {SUMS}",
        "%own = llvm.getelementptr %out[%t] : (!llvm.ptr, i32) -> !llvm.ptr, f32",
        "llvm.store %part, %own : f32, !llvm.ptr",
    )


def test_an_accumulator_is_in_flight_until_its_own_group_is_awaited():
    def kernel(pending):
        return PtxKernel(
            *(init(), STAGE, wait(), *START),
            f"%last = scf.for %k = %c0 to %c3 step %c1 iter_args(%old = %zero) -> {SUMS} {{",
            MULTIPLY.format("%new", "%zero"),
            "nvvm.wgmma.commit.group.sync.aligned",
            f"nvvm.wgmma.wait.group.sync.aligned {pending}",
            *use("%old"),
            f"scf.yield %new : {SUMS} }}",
        )

    assert (kernel(1).run(128, ONES, zeros(128, dtype="f4")) == 16).all()
    error = (broken := kernel(2)).error(128, ONES)
    assert error.message.startswith("missing wait: 'llvm.store' by thread (0, 0, 0)")
    assert error.notes[0].location.line == broken.line_of("mma_async")


def test_a_product_needs_its_fences_and_its_warpgroup():
    product = MULTIPLY.format("%sums", "%zero")
    message = PtxKernel(init(), STAGE, wait(), *START[:2], product).error(128, ONES).message
    assert message.startswith("missing fence: no 'wgmma.fence'")
    kernel = PtxKernel("st.shared.v4.b32 [slot], v;", SYNC, *START, product)
    assert kernel.error(128).message.startswith("missing proxy fence in workgroup memory")
    assert "needs a warpgroup of 128 threads, but has 64" in kernel.error(64).message


def pipeline(leave_out=""):
    """A producer thread fills two stages in turn, and one thread of the warpgroup frees each."""
    start = "%bars = llvm.getelementptr %tile[30000] : (!llvm.ptr<3>) -> !llvm.ptr<3>, i8"
    stage = [
        "%stage = arith.andi %k, %i1 : i32 %round = arith.shrui %k, %i1 : i32",
        "%parity = arith.andi %round, %i1 : i32 %before = arith.xori %parity, %i1 : i32",
        "%full = llvm.getelementptr %bars[%stage] : (!llvm.ptr<3>, i32) -> !llvm.ptr<3>, i64",
        "%empty = llvm.getelementptr %full[2] : (!llvm.ptr<3>) -> !llvm.ptr<3>, i64",
        "%offset = arith.muli %stage, %i2048 : i32",
    ]
    lines = [
        *(init(1, f"tile + {30000 + 8 * index}") for index in range(4)),
        start,
        "%produces = arith.cmpi eq, %t, %i128 : i32 %consumes = arith.cmpi ult, %t, %i128 : i32",
        "scf.if %produces { scf.for %k = %i0 to %i6 step %i1 : i32 {",
        *stage,
        "nvvm.mbarrier.try_wait.parity %empty, %before, %i1 : !llvm.ptr<3>, i32, i32",
        "%state = nvvm.mbarrier.arrive.expect_tx %full, %i2048 : !llvm.ptr<3>, i32 -> i64",
        "%to = llvm.getelementptr %tile[%offset] : (!llvm.ptr<3>, i32) -> !llvm.ptr<3>, i8",
        "%from = llvm.addrspacecast %in : !llvm.ptr to !llvm.ptr<1>",
        "nvvm.cp.async.bulk.shared.cluster.global %to, %from, %full, %i2048"
        " : !llvm.ptr<3>, !llvm.ptr<1>",
        "} }",
        "scf.if %consumes {",
        START[0],
        f"%sums = scf.for %k = %i0 to %i6 step %i1 iter_args(%old = %zero) -> {SUMS} : i32 {{",
        *stage,
        "nvvm.mbarrier.try_wait.parity %full, %parity, %i1 : !llvm.ptr<3>, i32, i32",
        f"%fields = arith.constant {8 << 32 | 64 << 16} : i64",
        "%units = arith.muli %stage, %i128 : i32",
        "%wide = arith.extui %units : i32 to i64 %matrix = arith.ori %fields, %wide : i64",
        START[2],
        MULTIPLY.format("%new", "%old"),
        "nvvm.wgmma.commit.group.sync.aligned",
        "nvvm.wgmma.wait.group.sync.aligned 0",
        "%frees = arith.cmpi eq, %t, %i37 : i32",
        "scf.if %frees { %state = nvvm.mbarrier.arrive %empty : !llvm.ptr<3> -> i64 }",
        f"scf.yield %new : {SUMS} }}",
        *use("%sums"),
        "}",
    ]
    return PtxKernel(*(line for line in lines if not (leave_out and leave_out in line)))


def test_a_pipeline_of_specialised_warps_is_clean():
    assert (pipeline().run(160, ONES, zeros(128, dtype="f4")) == 6 * 16).all()


@pytest.mark.parametrize(
    ("left_out", "expected"),
    [
        ("parity %full", "with no wait for its mbarrier between"),
        ("parity %empty", "no room for 1 arrival"),
        ("wait.group", "with no 'wgmma.wait_group' between"),
        ("commit.group", "with no 'wgmma.wait_group' between"),
        ("scf.if %frees", "deadlock"),
    ],
)
def test_a_pipeline_needs_each_of_its_steps(left_out, expected):
    assert expected in pipeline(left_out).error(160, ONES).message


def test_warpgroups_share_the_registers():
    def kernel(most):
        return PtxKernel(
            ".reg .pred low; setp.lt.u32 low, tid, 256;"
            f"@low setmaxnreg.inc.sync.aligned.u32 {most};"
            "@!low setmaxnreg.dec.sync.aligned.u32 40;",
            SYNC,
        )

    kernel(232).run(384)
    assert kernel(256).error(384).message.startswith("deadlock")


@pytest.mark.parametrize("kind", FLOAT8)
def test_conversions_to_8_bits_round_to_even_and_saturate(kind):
    table = FLOAT8[kind][:128][np.isfinite(FLOAT8[kind][:128])]
    codes, middles = np.arange(len(table)), np.float32((table[:-1] + table[1:]) / 2)
    values = [table, middles, np.nextafter(middles, np.float32(np.inf)), [1e30, np.inf]]
    expected = np.concatenate([codes, codes[:-1] + codes[:-1] % 2, codes[1:], [codes[-1]] * 2])
    given = zeros(len(expected) + 1, 4, dtype="f4")
    given[:, 0] = [*np.concatenate(values), np.nan]
    given[:, 1] = -given[:, 0]
    text = (
        f".reg .b16 h, r; ld.global.v4.b32 v, [own_in]; cvt.rn.satfinite.{kind}x2.f32 h, v.y, v.x;"
        f"cvt.rn.f16x2.{kind}x2 v.z, h; cvt.rn.satfinite.relu.{kind}x2.f16x2 r, v.z;"
        "st.global.b16 [own_out], h; st.global.b16 [own_out + 2], r;"
        "st.global.b32 [own_out + 4], v.z;"
    )
    got = PtxKernel(text).run(len(given), given)
    assert (
        [expected, expected | 128, expected, 0 * expected] == got.view(np.uint8)[:-1, :4].T
    ).all()
    assert (got.view(np.float16)[:-1, 2] == table[expected]).all()
    assert got.view(np.uint8)[-1, 0] == 0x7F


def test_warps_leave_their_wait_in_step_though_a_check_wants_a_barrier():
    pieces = (
        "nvvm.wgmma.wait.group.sync.aligned 0",
        "%own = llvm.getelementptr %tile[%t] : (!llvm.ptr<3>, i32) -> !llvm.ptr<3>, i32",
        "llvm.store %t, %own : i32, !llvm.ptr<3>",
        "%last = llvm.getelementptr %tile[127] : (!llvm.ptr<3>) -> !llvm.ptr<3>, i32",
        "%seen = llvm.load %last : !llvm.ptr<3> -> i32",
        "%result = llvm.getelementptr %out[%t] : (!llvm.ptr, i32) -> !llvm.ptr, i32",
        "llvm.store %seen, %result : i32, !llvm.ptr",
    )
    assert (PtxKernel(*pieces, check=False).run(128, out=zeros(128)) == 127).all()
    assert PtxKernel(*pieces).error(128).message.startswith("data race")
