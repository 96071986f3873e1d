"""Probes of ids, exchanges within a warp, barriers and workgroup memory."""

import numpy as np
from hardware.probe import probe, struct

SREG = "read.ptx.sreg"


def masks(p):
    """The whole warp, its halves, and every third lane."""
    thirds = np.array([sum(1 << each for each in range(start, 32, 3)) for start in range(3)])
    return {
        "whole": p.constant(-1),
        "halves": p.given("i32", np.where(p.lanes < 16, 0xFFFF, 0xFFFF0000)),
        "thirds": p.given("i32", thirds[p.lanes % 3]),
    }


def show_registers(p, *names):
    for name in names:
        p.show(name, p.call(f"{SREG}.{name}", "i32"))


def along_axes(*names):
    return [f"{name}.{axis}" for name in names for axis in "xyz"]


@probe(block=(5, 3, 4), grid=(2, 3, 2), dynamic_bytes=1000)
def registers(p):
    show_registers(p, *along_axes("tid", "ntid", "ctaid", "nctaid"), "laneid", "warpsize")
    show_registers(p, *(f"lanemask.{each}" for each in ("eq", "lt", "le", "gt", "ge")))
    show_registers(p, "dynamic_smem_size")
    for name in ("subgroup_id", "num_subgroups", "subgroup_size"):
        p.show(name, p.cast("arith.index_cast", p.op(f"gpu.{name} : index", "index"), "i32"))


@probe(sm=90, block=(8,), grid=(4, 4, 2), cluster=(2, 2, 2))
def clusters(p):
    show_registers(p, *along_axes("clusterid", "nclusterid", "cluster.ctaid", "cluster.nctaid"))
    show_registers(p, "cluster.ctarank", "cluster.nctarank")
    own = p.cast("llvm.addrspacecast", p.at(p.shared(32), p.thread, "i32"), "!llvm.ptr")
    p.store(own, p.given("i32"))
    p.op("nvvm.cluster.arrive nvvm.cluster.wait")
    other = p.call("mapa", "!llvm.ptr", own, p.given("i32", p.random(below=8)))
    p.show("from another block", p.load(other, "i32"))
    p.op("nvvm.cluster.arrive {aligned} nvvm.cluster.wait {aligned}")


@probe("idx", "up", "down", "bfly", block=(256,))
def shuffles(p, mode):
    whole, halves, _ = masks(p).values()
    offset, control = p.given("i32"), p.given("i32")
    for type in ("i32", "f32"):
        value, name = p.given(type), f"shfl.sync.{mode}.{type}"
        p.show(f"{type}, any control", p.call(name, type, whole, value, offset, control))
        for width in (1, 2, 8, 16, 32):
            segments = p.constant((32 - width) << 8 | 31 * (mode != "up"))
            near = p.given("i32", p.random(below=16 if width < 32 else 32))
            mask = halves if width < 32 else whole
            result = p.call(f"{name}p", struct(type, "i1"), mask, value, near, segments)
            p.show(f"{type} in {width}", result)


@probe(block=(256,))
def votes(p):
    warp = np.arange(p.threads) // 32
    vote = p.given("i1", np.where(warp < 2, warp, p.random(below=16) < 2 * warp + 1))
    for label, mask in masks(p).items():
        for kind in ("all", "any", "uni", "ballot"):
            result = "i32" if kind == "ballot" else "i1"
            p.show(f"{kind} of {label}", p.call(f"vote.{kind}.sync", result, mask, vote))
        for type, shift in (("i32", 30), ("i64", 40)):
            value = p.given(type, p.random(below=3) * (warp % 2) << shift)
            p.show(f"any {type} of {label}", p.call(f"match.any.sync.{type}", "i32", mask, value))
            alike = p.call(f"match.all.sync.{type}p", struct("i32", "i1"), mask, value)
            p.show(f"all {type} of {label}", alike)


@probe(sm=80)
def reductions(p):
    value = p.given("i32")
    for label, mask in masks(p).items():
        for kind in ("add", "and", "or", "xor", "min", "max", "umin", "umax"):
            p.show(f"{kind} of {label}", p.call(f"redux.sync.{kind}", "i32", value, mask))


@probe(sm=90)
def elections(p):
    for label, mask in masks(p).items():
        p.show(label, p.call("elect.sync", struct("i32", "i1"), mask))


@probe(block=(45,))
def partial_warp(p):
    whole, vote = p.constant(-1), p.given("i1", np.ones(p.threads))
    p.show("active", p.call("activemask", "i32"))
    p.show("ballot", p.call("vote.ballot.sync", "i32", whole, vote))
    p.show("all", p.call("vote.all.sync", "i1", whole, vote))


@probe("i8", "i32", "i64", "f16", "f32", "f64", block=(136,))
def collectives(p, type):
    value, zero = p.given(type), p.constant(0)
    if type[0] == "f":
        value = p.cast("arith.sitofp", p.given("i8"), type)
    for kind in ("add", "maxnumf", "minimumf") if type[0] == "f" else ("add", "mul", "minsi"):
        types = f"({type}) -> {type}"
        p.show(f"block {kind}", p.op(f"gpu.all_reduce {kind} {value} uniform {{}} : {types}", type))
    is_whole = p.op(f'llvm.icmp "ult" {p.thread}, {p.constant(128)} : i32', "i1")

    def in_whole_warps():
        for cluster in ("", "cluster(size = 4)", "cluster(size = 4, stride = 2)"):
            total = f"gpu.subgroup_reduce add {value} {cluster} : ({type}) -> {type}"
            p.show(f"warp add {cluster}", p.op(total, type))
        first = f"gpu.subgroup_broadcast {value}, specific_lane {zero} : {type}"
        p.show("broadcast", p.op(first, type))
        for mode in ("xor", "up", "down", "idx"):
            operands = f"{value}, {p.constant(3)}, {p.constant(32)}"
            p.op(f"%{mode}, %{mode}_is_valid = gpu.shuffle {mode} {operands} : {type}")
            p.show(mode, p.op(f"arith.select %{mode}_is_valid, %{mode}, {value} : {type}", type))

    p.when(is_whole, in_whole_warps)


@probe(block=(128,))
def barriers(p):
    one, half = p.constant(1), p.constant(64)
    group = p.binary("add", p.binary("udiv", p.thread, half), one)
    index = np.arange(p.threads)
    for label, bits in {"some": p.random(), "low": index < 64, "each": index >= 0}.items():
        vote = p.given("i1", bits)
        for kind, result in (("popc", "i32"), ("and", "i1"), ("or", "i1")):
            name = f"barrier.cta.red.{kind}.aligned"
            p.show(f"{kind} of {label}", p.call(f"{name}.all", result, p.constant(0), vote))
            p.show(f"{kind} of {label}, 64", p.call(f"{name}.count", result, group, half, vote))

    memory, three, everyone = p.shared(512), p.constant(3), p.constant(128)
    p.store(p.at(memory, p.thread, "i32"), p.given("i32"))
    p.call("bar.warp.sync", None, p.constant(-1))
    p.show("neighbour", p.load(p.at(memory, p.binary("xor", p.thread, one), "i32"), "i32"))

    def consume():
        p.op(f"nvvm.barrier id = {three} number_of_threads = {everyone}")
        p.show("produced", p.load(p.at(memory, p.binary("xor", p.thread, half), "i32"), "i32"))

    def produce():
        p.op(f"nvvm.barrier.arrive id = {three} number_of_threads = {everyone}")

    for predicate, fill in (("ult", consume), ("uge", produce)):
        p.when(p.op(f'llvm.icmp "{predicate}" {p.thread}, {half} : i32', "i1"), fill)


@probe(block=(128,))
def early_exit(p):
    p.show("before", p.thread)
    p.when(p.given("i1", np.arange(p.threads) >= 64), lambda: p.op("nvvm.exit"))
    counted = p.constant(0), p.given("i1")
    p.show("after", p.call("barrier.cta.red.popc.aligned.all", "i32", *counted))


@probe()
def fences_and_hints(p):
    cell = p.at(p.buffer(p.random()), p.index, "i64")
    for name in ("membar.cta", "membar.gl", "membar.sys"):
        p.store(cell, p.binary("mul", p.load(cell, "i64"), p.given("i64")))
        p.call(name, None)
    p.call("nanosleep", None, p.constant(10))
    p.show("product", p.load(cell, "i64"))


@probe()
def address_spaces(p):
    local = p.op(f"llvm.alloca {p.constant(1)} x i32 : (i32) -> !llvm.ptr", "!llvm.ptr")
    shared = p.cast("llvm.addrspacecast", p.shared(4), "!llvm.ptr")
    pointer = p.buffer(p.random())
    for other in (local, shared):
        choice = f"llvm.select {p.given('i1')}, {other}, {pointer} : i1, !llvm.ptr"
        pointer = p.op(choice, "!llvm.ptr")
    for space in ("global", "shared", "local"):
        p.show(space, p.call(f"isspacep.{space}", "i1", pointer))


@probe()
def large_swaps(p):
    """LLVM would move the first load of each past the store that overwrites what it reads."""
    for type in ("vector<16xi64>", "!llvm.array<16 x i64>"):
        one, other = (p.at(p.buffer(p.random(16)), p.index, type) for _ in range(2))
        first, second = p.load(one, type), p.load(other, type)
        p.store(one, second)
        p.store(other, first)
        p.op("gpu.barrier")
        for label, row in (("one", one), ("other", other)):
            p.show(f"{label} {type}", p.load(p.at(row, 15, "i64"), "i64"))


@probe(sm=80)
def asynchronous_copies(p):
    source = p.cast("llvm.addrspacecast", p.buffer(p.random(2)), "!llvm.ptr<1>")
    for cache, size in (("ca", 4), ("ca", 8), ("ca", 16), ("cg", 16)):
        type, name = f"vector<{size}xi8>", f"cp.async.{cache}.shared.global.{size}"
        for suffix, present in (("", []), (".s", [p.given("i32", p.random(below=size + 1))])):
            target = p.at(p.shared(size * p.threads), p.thread, type)
            p.store(target, p.given(type))
            p.call(name + suffix, None, target, p.at(source, p.thread, type), *present)
            p.op("nvvm.cp.async.commit.group nvvm.cp.async.wait.group 0")
            p.show(name + suffix, p.load(target, type))


@probe(sm=90, block=(32,))
def matrix_rows(p):
    memory = p.shared(512)
    own = p.at(memory, p.thread, "vector<4xi32>")
    row = p.at(memory, p.given("i32", np.argsort(p.random())), "vector<4xi32>")
    for count in (1, 2, 4):
        for form in (f"m8n8.x{count}.b16", f"m8n8.x{count}.trans.b16"):
            p.store(own, p.given("vector<4xi32>"))
            p.op("gpu.barrier")
            result = struct(*["i32"] * count) if count > 1 else "i32"
            p.show(f"load {form}", p.call(f"ldmatrix.sync.aligned.{form}", result, row))
            p.op("gpu.barrier")
            words = [p.given("i32") for _ in range(count)]
            p.call(f"stmatrix.sync.aligned.{form}", None, row, *words)
            p.op("gpu.barrier")
            p.show(f"store {form}", p.load(own, "vector<4xi32>"))
