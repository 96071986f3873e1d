"""What `check=True` finds in a whole program: each fault, and a near miss that is silent."""

import re

import numpy as np
import pytest

import xgpu
from xgpu.devices.execution.stream_order import Footprint, StreamOrder, Work

ROW = "memref<4xi32>"
KERNELS = f"""gpu.module @m {{
  gpu.func @set(%to: {ROW}, %first: index) kernel {{
    %t = gpu.thread_id x  %i = arith.addi %t, %first : index  %v = arith.constant 7 : i32
    memref.store %v, %to[%i] : {ROW}
    gpu.return
  }}
  gpu.func @copy(%to: {ROW}, %from: {ROW}) kernel {{
    %t = gpu.thread_id x  %v = memref.load %from[%t] : {ROW}
    memref.store %v, %to[%t] : {ROW}
    gpu.return
  }}
  gpu.func @count(%to: {ROW}) kernel {{
    %t = gpu.thread_id x  %one = arith.constant 1 : i32
    %old = memref.atomic_rmw addi %one, %to[%t] : (i32, {ROW}) -> i32
    gpu.return
  }}
}}"""


def launch(kernel, *arguments, threads=4, after=None):
    typed = ", ".join(
        f"{each} : {'index' if each[:2] in ('%c', 'HO') else ROW}" for each in arguments
    )
    return (
        f"gpu.launch_func {'' if after is None else f'async [{after}]'} @m::@{kernel} "
        f"blocks in (%c1, %c1, %c1) threads in (%c{threads}, %c1, %c1) args({typed})"
    )


def run(body):
    """The body has `%out`, the device's `%d` and `%e`, and two streams `%a` and `%b`."""
    constants = " ".join(f"%c{n} = arith.constant {n} : index" for n in range(5))
    text = f"""module attributes {{gpu.container_module}} {{ {KERNELS}
    func.func private @printMemrefI32(memref<*xi32>)
    func.func @main(%out: {ROW}) {{ {constants} %zero = arith.constant 0 : i32
      %d = gpu.alloc() : {ROW}  %e = gpu.alloc() : {ROW}  %a = gpu.wait async  %b = gpu.wait async
      {body}
      return }} }}"""
    xgpu.compile(text, "sm_90").run("main", out := np.zeros(4, np.int32), check=True)
    return out


SHARED = f"%s = gpu.alloc host_shared () : {ROW}\n"
LOAD = f"%x = memref.load %s[%c3] : {ROW}"
HOST = f"%h = memref.alloc() : {ROW}  %any = memref.cast %h : {ROW} to memref<*xi32>\n"
REGISTER = "gpu.host_register %any : memref<*xi32>\n"
SET_ON_A = f"%t = {launch('set', '%d', '%c0', after='%a')}\n"
DOWNLOAD = f"gpu.memcpy async [{{}}] %out, %d : {ROW}, {ROW}"
USE = "\n" + launch("copy", "%out", "%d")
CASES = {
    "host load": (
        f"%s = gpu.alloc HOLE () : {ROW}\n{launch('set', '%s', '%c0')}\n{LOAD}",
        *("", "host_shared"),
        "host access to device memory: the host's 4-byte load is at byte 12 of",
    ),
    "host print": (
        f"{SHARED}%any = memref.cast HOLE : {ROW} to memref<*xi32>\n"
        "call @printMemrefI32(%any) : (memref<*xi32>) -> ()",
        *("%d", "%s"),
        "host access to device memory: the host's print",
    ),
    "host copy": (
        "HOLE",
        *(f"memref.copy %out, %d : {ROW} to {ROW}", f"gpu.memcpy %d, %out : {ROW}, {ROW}"),
        "host access to device memory",
    ),
    "unregistered": (
        f"{HOST}HOLE{launch('set', '%h', '%c0')}",
        *("", REGISTER),
        "unregistered host memory: 4-byte store by thread",
    ),
    "no longer registered": (
        f"{HOST}{REGISTER}HOLE\n{launch('set', '%h', '%c0')}",
        *("gpu.host_unregister %any : memref<*xi32>", ""),
        "unregistered host memory",
    ),
    "unregistered stack": (
        f"{HOST.replace('alloc', 'alloca')}HOLE{launch('set', '%h', '%c0')}",
        *("", REGISTER),
        "unregistered host memory",
    ),
    "written in part": (
        f"{launch('set', '%d', '%c0', threads='HOLE')}{USE}",
        *("3", "4"),
        r"uninitialised device memory: a store by thread \(3, 0, 0\)",
    ),
    "copied while unwritten": (
        f"gpu.memset HOLE, %zero : {ROW}, i32\ngpu.memcpy %d, %e : {ROW}, {ROW}{USE}",
        *("%d", "%e"),
        "uninitialised device memory",
    ),
    "written by the host": (
        f"{SHARED}memref.store %zero, %s[HOLE] : {ROW}\n{launch('copy', '%out', '%s', threads=1)}",
        *("%c1", "%c0"),
        "uninitialised device memory",
    ),
    "unwritten counter": (
        f"gpu.memcpy HOLE, %out : {ROW}, {ROW}\n{launch('count', '%d')}",
        *("%e", "%d"),
        "uninitialised device memory: an atomic update",
    ),
    "copy on another stream": (
        f"{SET_ON_A}%u = {DOWNLOAD.format('HOLE')}\ngpu.wait [%u]",
        *("%b", "%b, %t"),
        "missing dependency: gpu.memcpy reads its source, but does not wait for the kernel 'set'",
    ),
    "joined streams": (
        f"{SET_ON_A}%j = gpu.wait async [HOLE]\n%u = {DOWNLOAD.format('%j')}",
        *("%b", "%t"),
        "missing dependency",
    ),
    "blocking copy": (
        f"{SET_ON_A}gpu.memcpy [HOLE] %out, %d : {ROW}, {ROW}",
        *("%b", "%t"),
        "missing dependency",
    ),
    "halves of one buffer": (
        f"%t = {launch('set', '%d', '%c0', threads=2, after='%a')}\n"
        f"%u = {launch('set', '%d', 'HOLE', threads=2, after='%b')}",
        *("%c1", "%c2"),
        "missing dependency: the kernel 'set' writes argument #0",
    ),
    "two readers": (
        f"%t = {launch('copy', '%d', '%out', after='%a')}\n%u = HOLE",
        *(launch("count", "%out", after="%b"), launch("copy", "%e", "%out", after="%b")),
        "missing dependency: the kernel 'count' writes .* which reads",
    ),
    "two atomic updates": (
        f"%t = {launch('count', '%out', after='%a')}\n%u = HOLE",
        *(launch("copy", "%e", "%out", after="%b"), launch("count", "%out", after="%b")),
        "missing dependency",
    ),
    "host does not wait": (
        f"{SHARED}%t = {launch('set', '%s', '%c0', after='%a')}\ngpu.wait [HOLE]\n{LOAD}",
        *("%b", "%t"),
        "missing dependency: the host's 4-byte load reads memory",
    ),
    "upload, then a launch": (
        f"{HOST}%t = gpu.memcpy async [%a] %d, %h : {ROW}, {ROW}\nmemref.dealloc %h : {ROW}\nHOLE",
        *(f"%u = {launch('copy', '%out', '%d', after='%b')}", USE),
        "missing dependency: the kernel 'copy' reads argument #1, but does not wait for gpu.memcpy",
    ),
}


def test_unregistered_memory_does_not_stop_the_run():
    with pytest.warns(xgpu.CheckWarning) as caught:
        run(f"{HOST}{launch('set', '%h', '%c0')}\n{launch('copy', '%out', '%h')}")
    assert [each.message.message.split()[4] for each in caught] == ["store", "load"]


@pytest.mark.filterwarnings("error::xgpu.CheckWarning")
@pytest.mark.parametrize(("body", "bug", "fix", "message"), CASES.values(), ids=CASES)
def test_a_fault_and_its_fix(body, bug, fix, message):
    run(body.replace("HOLE", fix))
    with pytest.raises(xgpu.Error) as caught:
        run(body.replace("HOLE", bug))
    assert re.match(message, caught.value.message)
    assert caught.value.location.line > 0
    assert all(note.location.line > 0 for note in caught.value.notes)


def test_a_loop_that_forks_and_joins_streams_keeps_few_chains():
    order, last = StreamOrder(), 0
    for _ in range(50):
        joined = order.create()
        for start in (0, 4):
            order.follow(fork := order.create(), last)
            order.add(Work("a fill", None), fork, [Footprint("", start, np.full(4, 2, np.uint8))])
            order.follow(joined, fork)
        last = joined
    assert len(order._chains) == 2
    order.wait(last)
    assert order.is_idle
    assert not order.busy_pages.any()


def kernel_of(body, type, target="sm_90", globals=""):
    return xgpu.compile(
        f"""gpu.module @m {{ {globals} gpu.func @k(%m: {type}) kernel {{
          %c0 = arith.constant 0 : index  %t = gpu.thread_id x  %v = arith.constant 1 : i32
          {body}
          gpu.return }} }}""",
        target,
    ).kernels["k"]


PAIR = "memref<2xi32, strided<[1], offset: 4>>"
VIEW = "memref<4xi32, strided<[1], offset: 2>>"


@pytest.mark.parametrize("target", ["sm_90", "gfx942"])
@pytest.mark.parametrize(
    ("type", "body", "fitting", "message"),
    [
        ("?x?", "memref.store %v, %m[%c0, %t] : TYPE", 4, "index 4 is outside dimension 1 of a"),
        ("4x4", "affine.store %v, %m[1, 2 - symbol(%t)] : TYPE", 3, "index -1 is outside"),
        (
            "4x4",
            f"%w = memref.subview %m[1, 0] [1, 2] [1, 1] : TYPE to {PAIR}\n"
            f"memref.store %v, %w[%t] : {PAIR}",
            2,
            "index 2 is outside dimension 0 of a memref, whose size is 2",
        ),
        (
            "4x?",
            f"%w = memref.subview %m[0, 2] [1, 4] [1, 1] : TYPE to {VIEW}\n"
            f"memref.store %v, %w[%t] : {VIEW}",
            2,
            "index 4 is outside dimension 1 of the source of a subview",
        ),
    ],
)
def test_an_index_beyond_its_dimension(target, type, body, fitting, message):
    type = f"memref<{type}xi32>"
    kernel, out = kernel_of(body.replace("TYPE", type), type, target), np.zeros((4, 4), np.int32)
    kernel.launch(1, fitting, out, check=True)
    assert out.sum() == fitting
    with pytest.raises(xgpu.Error, match=f"out of bounds: {message}"):
        kernel.launch(1, fitting + 1, out, check=True)


def test_code_with_checks_of_indices_shares_its_globals():
    body = """%g = memref.get_global @total : memref<2xi32>
    %old = memref.atomic_rmw addi %v, %g[%t] : (i32, memref<2xi32>) -> i32
    memref.store %old, %m[%c0, %t] : memref<?x?xi32>"""
    globals = 'memref.global "private" @total : memref<2xi32> = dense<0>'
    kernel, out = kernel_of(body, "memref<?x?xi32>", globals=globals), np.zeros((1, 1), np.int32)
    for count, check in enumerate((True, False, True, False)):
        kernel.launch(1, 1, out, device="sim", check=check)
        assert out[0, 0] == count


@pytest.mark.filterwarnings("ignore:.*emitted code")
def test_indices_are_checked_in_the_code_that_a_tuning_pass_leaves():
    source = """gpu.module @m { gpu.func @k(%m: memref<4x4xi32>) kernel {
      %c0 = arith.constant 0 : index  %t = gpu.thread_id x  %v = arith.constant 1 : i32
      memref.store %v, %m[%c0, %t] : memref<4x4xi32>
      gpu.return } }"""
    for stage in ("propagate", "optimize"):
        pipeline = xgpu.pipeline("sm_90").insert_after(stage, "gpu-coarsen-threads{factors=2}")
        kernel = xgpu.compile(source, "sm_90", pipeline=pipeline).kernels["k"]
        kernel.launch(1, 4, out := np.zeros((4, 4), np.int32), check=True)
        assert out[0].all()
        with pytest.raises(xgpu.Error, match="index 4 is outside dimension 1"):
            kernel.launch(1, 6, out, check=True)


def test_an_asynchronous_copy_moves_what_is_unwritten():
    source = f"""!tile = memref<4xi32, 3>
    func.func @main(%out: {ROW}, %n: index) {{
      %c0 = arith.constant 0 : index  %c1 = arith.constant 1 : index  %zero = arith.constant 0 : i32
      %d = gpu.alloc() : {ROW}
      %half = memref.subview %d[0] [2] [1] : {ROW} to memref<2xi32, strided<[1]>>
      gpu.memset %half, %zero : memref<2xi32, strided<[1]>>, i32
      gpu.launch blocks(%bx, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1)
          threads(%tx, %ty, %tz) in (%sx = %c1, %sy = %c1, %sz = %c1) workgroup(%tile: !tile) {{
        %copy = nvgpu.device_async_copy %d[%c0], %tile[%c0], 4 : {ROW} to !tile
        %group = nvgpu.device_async_create_group %copy
        nvgpu.device_async_wait %group
        %v = memref.load %tile[%n] : !tile
        memref.store %v, %out[%c0] : {ROW}
        gpu.terminator
      }}
      return }}"""
    program, out = xgpu.compile(source, "sm_90"), np.ones(4, np.int32)
    program.run("main", out, 1, check=True)
    assert out[0] == 0
    with pytest.raises(xgpu.Error, match="uninitialised device memory"):
        program.run("main", out, 2, check=True)
