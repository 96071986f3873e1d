"""Probes of mbarriers, bulk and tensor copies, `wgmma` and floats of 8 bits."""

import numpy as np
from hardware.probe import SHARED, encode, probe, struct

SIGNALS = "mbarrier::complete_tx::bytes"
CHUNK = "vector<4xi32>"
HOPPER = {"sm": 90, "is_specific": True}
_CLASSES = {"i1": "b", "i16": "h", "i32": "r", SHARED: "r", "f32": "f"}


def ptx(p, text, *inputs, results=()):
    codes = [f"={_CLASSES.get(type, 'l')}" for type in results]
    codes += [_CLASSES.get(each.type, "l") for each in inputs]
    codes.append("~{memory}")
    result = struct(*results) if len(results) > 1 else next(iter(results), None)
    values, types = (", ".join(each[part] for each in inputs) for part in (0, 1))
    head = f'llvm.inline_asm has_side_effects "{{{text}}}", "{",".join(codes)}"'
    return p.op(f"{head} {values} : ({types}) -> {result or '()'}", result)


def is_below(p, value, limit):
    return p.op(f'llvm.icmp "ult" {value}, {p.constant(limit)} : i32', "i1")


def staged(p, chunks):
    """Workgroup memory that holds `chunks`, of which each thread has equally many."""
    memory, source = p.shared(chunks.nbytes, 1024), p.buffer(chunks)
    for start in range(0, chunks.nbytes, 16 * p.block_threads):
        places = [p.at(p.at(each, start), p.thread, CHUNK) for each in (memory, source)]
        p.store(places[0], p.load(places[1], CHUNK))
    ptx(p, "fence.proxy.async; bar.sync 0;")
    return memory


def show_memory(p, label, memory, size):
    for start in range(0, size, 16 * p.block_threads):
        p.show(f"{label} from {start}", p.load(p.at(p.at(memory, start), p.thread, CHUNK), CHUNK))


def expecting(p, first, size):
    barrier = p.shared(8)
    text = "@$0 mbarrier.init.shared.b64 [$1], 1; fence.mbarrier_init.release.cluster;"
    text += f"@$0 mbarrier.arrive.expect_tx.shared.b64 _, [$1], {size}; fence.proxy.async;"
    ptx(p, text + "barrier.cluster.arrive; barrier.cluster.wait;", first, barrier)
    return barrier


def wait(p, barrier):
    ticks, parity = p.constant(1000), p.constant(0)
    p.op(f"nvvm.mbarrier.try_wait.parity {barrier}, {parity}, {ticks} : {SHARED}, i32, i32")


@probe(block=(48,))
def counted_barrier_of_a_partial_warp(p):
    count = p.call(
        "barrier.cta.red.popc.aligned.count", "i32", *map(p.constant, (1, 64)), p.given("i1")
    )
    p.show("votes", count)


@probe(sm=90, block=(32,))
def mbarrier_phases(p):
    barrier = p.at(p.shared(256), p.thread, "i64")
    ptx(p, "mbarrier.init.shared.b64 [$0], 5;", barrier)
    steps = (
        "arrive.shared.b64 _, [$0], 4",
        "arrive.expect_tx.shared.b64 _, [$0], 48",
        "complete_tx.relaxed.cta.shared.b64 [$0], 16",
        "complete_tx.relaxed.cta.shared.b64 [$0], 32",
        "arrive_drop.shared.b64 _, [$0], 2",
        "arrive.shared.b64 _, [$0], 3",
        "arrive.shared.b64 _, [$0], 3",
    )
    for number, step in enumerate(steps):
        ptx(p, f"mbarrier.{step};", barrier)
        for parity in (0, 1):
            text = f"mbarrier.test_wait.parity.shared.b64 $0, [$1], {parity};"
            p.show(f"parity {parity} after step {number}", ptx(p, text, barrier, results=["i1"]))
    text = "mbarrier.arrive.noComplete.shared.b64 s, [$1], 1; mbarrier.pending_count.b64 $0, s;"
    p.show("pending", ptx(p, f".reg .b64 s; {text}", barrier, results=["i32"]))


@probe(sm=90, grid=(2,), cluster=(2, 1, 1))
def multicast(p):
    memory, barrier = p.shared(1024), expecting(p, is_below(p, p.thread, 1), 1024)
    text = f"@$0 cp.async.bulk.shared::cluster.global.{SIGNALS}.multicast::cluster"
    operands = is_below(p, p.index, 1), memory, p.buffer(p.random(1)), barrier, p.constant(3, "i16")
    ptx(p, f"{text} [$1], [$2], 1024, [$3], $4;", *operands)
    wait(p, barrier)
    show_memory(p, "copied", memory, 1024)
    ptx(p, "barrier.cluster.arrive; barrier.cluster.wait;")


STORED = "cp.async.bulk.commit_group; cp.async.bulk.wait_group 0; bar.sync 0;"


@probe("add.u64", "min.s32", "inc.u32", "dec.u32", "xor.b32", "add.noftz.f16", "max.bf16", sm=90)
def bulk_reduction(p, operation):
    memory, target = staged(p, p.random(2)), p.buffer(p.random(2))
    text = f"@$0 cp.reduce.async.bulk.global.shared::cta.bulk_group.{operation} [$1], [$2], 1024;"
    ptx(p, text + STORED, is_below(p, p.thread, 1), target, memory)
    type = f"vector<8x{operation.rpartition('.')[2]}>" if "f16" in operation else CHUNK
    p.show("combined", p.load(p.at(target, p.thread, type), type))


def built_map(p, tensor, **fields):
    """The map of 40 rows of 69 halves, which are 144 bytes apart."""
    fields |= {"global_address": "$2", "rank": 1, "elemtype": 6, "interleave_layout": 0}
    fields |= {"global_dim": (69, 40), "global_stride": (144,)}
    draft, map, text = staged(p, np.zeros(1024, np.uint8)), p.buffer(np.zeros(128, np.uint8)), ""
    for name, given in fields.items():
        values = [f"{n}, {v}" for n, v in enumerate(given)] if type(given) is tuple else [given]
        bits = 64 if name in ("global_address", "global_stride") else 32
        for value in values:
            text += f"@$0 tensormap.replace.tile.{name}.shared::cta.b1024.b{bits} [$1], {value};"
    ptx(p, text + "bar.sync 0;", is_below(p, p.thread, 1), draft, tensor)
    publish = "tensormap.cp_fenceproxy.global.shared::cta.tensormap::generic.release.gpu"
    acquire = "fence.proxy.tensormap::generic.acquire.gpu [$1], 128;"
    text = f"@$0 {publish}.sync.aligned [$1], [$2], 128; bar.sync 0; {acquire}"
    ptx(p, text, is_below(p, p.thread, 32), map, draft)
    return map


BOXES = [(0, 24), (1, 16), (2, 32), (3, 64)]
"""Modes of swizzling, each with the width of a box."""


@probe(*((*box, 0, 1) for box in BOXES), (3, 32, 0, 1), (0, 24, 1, 1), (2, 32, 0, 3), **HOPPER)
def tensor_load(p, swizzle, width, fill, step):
    """The box starts above the tensor and ends to its right, and not at the start of a pattern."""
    modes = {"swizzle_mode": swizzle, "fill_mode": fill, "element_stride": (1, step)}
    map = built_map(p, p.buffer(p.random(12)), box_dim=(width, 14), **modes)
    memory, first = staged(p, p.random(4)), is_below(p, p.thread, 1)
    barrier = expecting(p, first, 2 * width * -(-14 // step))
    text = f"cp.async.bulk.tensor.2d.shared::cluster.global.{SIGNALS}"
    ptx(p, f"@$0 {text} [$1 + 128], [$2, {{56, -2}}], [$3];", first, memory, map, barrier)
    wait(p, barrier)
    show_memory(p, "box", memory, 2048)


@probe(*BOXES, **HOPPER)
def tensor_store(p, swizzle, width):
    tensor, modes = p.buffer(p.random(12)), {"fill_mode": 0, "element_stride": (1, 1)}
    map = built_map(p, tensor, box_dim=(width, 16), swizzle_mode=swizzle, **modes)
    text = "@$0 cp.async.bulk.tensor.2d.global.shared::cta.bulk_group [$1, {56, 30}], [$2];"
    ptx(p, text + STORED, is_below(p, p.thread, 1), map, staged(p, p.random(4)))
    show_memory(p, "tensor", p.at(tensor, 4096), 2048)


def small_numbers(p, kind, size):
    """`size` bytes of numbers whose sums of products are exact."""
    if kind in ("s8", "u8", "b1"):
        return p.random(size // 8 // p.threads)
    if kind in ("e4m3", "e5m2"):
        one = 0x38 if kind == "e4m3" else 0x3C
        choices = np.array([0, one, one | 0x80, 0x40], np.uint8)
        return choices[p.random(size // p.threads, below=4)]
    type = kind.replace("tf32", "f32")
    return encode(p.random(size // (4 if kind == "tf32" else 2) // p.threads, below=9) - 4, type)


@probe(
    *("f32.f16.f16", "f16.f16.f16", "f32.bf16.bf16", "f32.tf32.tf32", "f32.e4m3.e5m2"),
    *("s32.s8.u8", "s32.b1.b1"),
    block=(128,),
    **HOPPER,
)
def warpgroup_products(p, types):
    total, left, right = types.split(".")
    k = {"f16": 16, "bf16": 16, "tf32": 8, "b1": 256}.get(left, 32)
    memories = [staged(p, small_numbers(p, kind, 10240)) for kind in (left, right)]
    starts = [p.cast("llvm.ptrtoint", each, "i64") for each in memories]
    units = [p.binary("lshr", each, p.constant(4, "i64")) for each in starts]
    words = small_numbers(p, left, 2048).view(np.uint32).reshape(4, -1)
    registers, count = [p.given("i32", each) for each in words], 6 if total == "f16" else 12
    name = f"wgmma.mma_async.sync.aligned.m64n24k{k}.{types}" + ".and.popc" * (left == "b1")
    sums = ", ".join(f"${index}" for index in range(count))
    in_registers = "{" + ", ".join(f"${count + 2 + index}" for index in range(4)) + "}"
    forms = [(f"${count}", ", 0, 0"), (f"${count}", ", 1, 1"), (in_registers, ", 1")]
    for mode in range(4):
        # A start of 32 bytes into a row steps along k, as a loop over a swizzled tile does.
        fields = mode << 62 | 64 << 32 | (8 if mode == 0 else 128) << 16
        for a, flags in forms if "f16" in left else [(f"${count}", ""), (in_registers, "")]:
            start = 2 * (mode in (1, 2) and "1" not in flags)
            offset = p.constant(int(np.uint64(fields + start).astype(np.int64)), "i64")
            tail = ", 1, -1" * (total != "s32") + flags
            text = "wgmma.fence.sync.aligned;"
            text += "".join(
                f"{name} {{{sums}}}, {a}, ${count + 1}, {adds}{tail};" for adds in (0, 1)
            )
            text += "wgmma.commit_group.sync.aligned; wgmma.wait_group.sync.aligned 0;"
            inputs = *(p.binary("add", each, offset) for each in units), *registers
            type = "f32" if total == "f32" else "i32"
            result = ptx(p, text, *inputs, results=[type] * count)
            for number, field in enumerate(p.fields(result)):
                p.show(f"mode {mode}, {a}{flags}, {number}", without_negative_zero(p, field, total))


def without_negative_zero(p, register, kind):
    """PTX does not say which zero a sum gives."""
    if kind == "s32":
        return register
    value = register if kind == "f32" else p.cast("llvm.bitcast", register, "vector<2xf16>")
    return p.binary("fadd", value, p.op(f"llvm.mlir.zero : {value.type}", value.type))


@probe("e4m3", "e5m2", sm=89, block=(256,), grid=(4,))
def floats_of_8_bits(p, kind):
    halves = p.given("vector<2xf16>")
    singles = [p.cast("llvm.fpext", p.given("f16"), "f32"), p.given("f32")]
    for relu in ("", ".relu"):
        p.show(f"from f32{relu}", p.call(f"ff.to.{kind}x2.rn{relu}", "i16", *singles))
        p.show(f"from f16{relu}", p.call(f"f16x2.to.{kind}x2.rn{relu}", "i16", halves))
        p.show(f"to f16{relu}", p.call(f"{kind}x2.to.f16x2.rn{relu}", halves.type, p.given("i16")))
