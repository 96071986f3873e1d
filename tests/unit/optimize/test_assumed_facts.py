"""For each fact that code is compiled for, a launch that breaks it gets other code or an error."""

import re

import numpy as np
import pytest

import xgpu
from xgpu.analysis.facts import BufferFacts, LaunchFacts
from xgpu.backend import toolchain
from xgpu.compiler.kernels import MAX_VARIANTS

ROW = "memref<?xi32, strided<[?], offset: ?>>"
OPTIONS = [{}, {"optimize": False}]


def module(body="", *, to="", value="", attributes="", sites=(), private=False):
    """`k` stores `%v` plus the old `%from[0]` twice. A site is a launch's shape, and passes 7."""
    sizes = " ".join(f"%c{n} = arith.constant {n} : index" for n in (1, 2, 4, 64, 512))
    launches = "\n".join(
        f"gpu.launch_func @m::@k {site} args(%x : {ROW}, %y : {ROW}, %seven : i32)"
        for site in sites
    )
    attributes = ", ".join(filter(None, [attributes, 'sym_visibility = "private"' * private]))
    return f"""module attributes {{gpu.container_module}} {{
      gpu.module @m {{
        gpu.func @k(%from: {ROW}, %to: {ROW} {to}, %v: i32 {value}) kernel
            attributes {{{attributes}}} {{
          %zero = arith.constant 0 : index
          {body}
          %first = memref.load %from[%zero] : {ROW} %sum = arith.addi %first, %v : i32
          memref.store %sum, %to[%zero] : {ROW}
          %second = memref.load %from[%zero] : {ROW} %total = arith.addi %second, %v : i32
          memref.store %total, %to[%zero] : {ROW}
          gpu.return
        }}
      }}
      func.func @host() {{ {sizes} %seven = arith.constant 7 : i32
        %a = gpu.alloc () : memref<4xi32> %x = memref.cast %a : memref<4xi32> to {ROW}
        %b = gpu.alloc () : memref<4xi32> %y = memref.cast %b : memref<4xi32> to {ROW}
        {launches}
        return
      }} }}"""


def site(grid="%c1", block="%c1, %c1", cluster=None):
    clusters = f"clusters in ({cluster}, %c1, %c1) " if cluster else ""
    return f"{clusters}blocks in ({grid}, %c1, %c1) threads in ({block}, %c1)"


def aligned():
    memory = np.zeros(32, np.int32)
    return memory[-memory.ctypes.data // 4 % 4 :][:8]


def launcher(text, target="sm_90", **options):
    kernel = xgpu.compile(text, target, **options).kernels["k"]

    def launch(grid=1, block=1, arrays=None, value=7, **shape):
        arrays = arrays or (aligned(), aligned())
        kernel.launch(grid, block, *arrays, value, device="sim", **shape)
        return arrays[1][0]

    return launch


@pytest.mark.parametrize("options", OPTIONS, ids=str)
@pytest.mark.parametrize(
    ("text", "right", "wrong"),
    [
        (module(sites=[site(block="%c4, %c1")]), {"block": 4}, {"block": 2}),
        (module(sites=[site("%c2"), site("%c4")]), {"grid": 3}, {"grid": 5}),
        (module(sites=[site("%c2"), site("%c4")]), {"grid": 2}, {"grid": 1}),
        (module(sites=[site("%c4", cluster="%c2")]), {"grid": 4, "cluster": 2}, {"grid": 4}),
        (
            module(sites=[site("%c4", cluster="%c2"), site("%c4", cluster="%c4")]),
            {"grid": 4, "cluster": 4},
            {"grid": 4},
        ),
        (
            module(attributes="xgpu.min_cluster_size = array<i32: 2, 1, 1>"),
            {"grid": 2, "cluster": 2},
            {},
        ),
        (module(attributes="known_cluster_size = array<i32: 2, 1, 1>"), {"grid": 2}, {"grid": 3}),
        (module("%t = gpu.thread_id x upper_bound 4"), {"block": 4}, {"block": 5}),
        (module("%g = gpu.global_id x upper_bound 4"), {"grid": 4}, {"grid": 3, "block": 2}),
        (
            module(value="{llvm.range = #llvm.constant_range<i32, -2, 8>}"),
            {"value": -2},
            {"value": 8},
        ),
    ],
    ids=lambda each: "" if isinstance(each, str) else str(each),
)
def test_a_launch_outside_the_bounds_is_refused(text, right, wrong, options):
    launch = launcher(text, **options)
    assert launch(**right) == right.get("value", 7)
    with pytest.raises(xgpu.Error, match=r"at (least|most)|divide|broken assumption"):
        launch(**wrong)


@pytest.mark.parametrize("options", OPTIONS, ids=str)
@pytest.mark.parametrize(
    "promise",
    [
        {"to": "{xgpu.align = 16}"},
        {"to": "{llvm.align = 16}"},
        {"body": f"%_ = memref.assume_alignment %to, 16 : {ROW}"},
    ],
    ids=str,
)
def test_a_declared_alignment_is_enforced(promise, options):
    launch = launcher(module(**promise), **options)
    assert launch(arrays=(aligned()[1:], aligned()[4:])) == 7
    with pytest.raises(xgpu.Error, match="argument #1 is 8 bytes past a multiple of 16"):
        launch(arrays=(aligned(), aligned()[2:]))


@pytest.mark.parametrize(
    "promise",
    [
        {"to": "{xgpu.distinct}"},
        {"to": "{llvm.noalias}"},
        {"body": f"%_:2 = memref.distinct_objects %from, %to : {ROW}, {ROW}"},
    ],
    ids=str,
)
def test_buffers_that_are_declared_distinct_must_be(promise):
    launch, x = launcher(module(**promise)), aligned()
    assert launch(arrays=(x[::2], x[1::2])) == 7
    with pytest.raises(xgpu.Error, match="shares memory with argument"):
        launch(arrays=(x[::2], x[2::3]))


def test_a_narrow_index_must_reach_every_element():
    narrow = "gpu.container_module, dlti.dl_spec = #dlti.dl_spec<index = 32 : i32>"
    text = module().replace("gpu.container_module", narrow).partition("func.func @host")[0] + "}"
    far = np.zeros(2**31 + 2, np.int32)[:: 2**30]
    with pytest.raises(xgpu.Error, match=r"argument #0 reaches over .* index of 32 bits"):
        launcher(text)(arrays=(far, aligned()))


@pytest.mark.parametrize("stage", ["outline", "infer", "propagate", "optimize"])
@pytest.mark.parametrize(
    "assuming", ["gpu-propagate-arguments", "gpu.module(gpu-assume-buffers{distinct alignment=16})"]
)
def test_no_place_in_a_pipeline_makes_a_launch_assume_its_arguments(stage, assuming):
    pipeline = xgpu.pipeline("sm_90").replace("propagate").insert_after(stage, assuming)
    x = aligned()[1::3]
    kernel = xgpu.compile(module(sites=[site()]), "sm_90", pipeline=pipeline).kernels["k"]
    kernel.launch(1, 1, x, x, 42, check=True)
    assert x[0] == 84


def test_emitted_code_still_gets_what_a_moved_pass_finds():
    pipeline = xgpu.pipeline("sm_90").replace("propagate")
    pipeline = pipeline.insert_after("infer", "gpu-propagate-arguments")
    program = xgpu.compile(module(sites=[site()], private=True), "sm_90", pipeline=pipeline)
    assert program.assembly.count(".param .") == 2


@pytest.mark.parametrize("options", OPTIONS, ids=str)
@pytest.mark.parametrize("target", ["sm_90", "gfx942"])
def test_emitted_code_for_a_public_kernel_assumes_only_what_the_driver_enforces(target, options):
    body = (
        """%b = gpu.block_id x %y = gpu.thread_id y %at = arith.addi %b, %y : index
      memref.store %v, %to[%at] : """
        + ROW
    )
    uneven = [site("%c2", "%c64, %c4"), site("%c4", "%c512, %c1")]
    text = xgpu.compile(module(body, sites=uneven), target, **options).llvm_ir
    (parameters,) = re.findall(r"@k\((.*)\)", text)
    assert len(parameters.split(",")) == 11
    # A fast body has `!noalias`, but only behind its test.
    assert not re.search(r" noalias|align 16|max-num-workgroups|range\(i32 0, 4\)", text)
    assert ('"nvvm.maxntid"="512,1,1"' if target == "sm_90" else '"1,512"') in text

    exact = xgpu.compile(module(sites=uneven[:1]), target, **options).assembly
    assert ".reqntid 64, 4, 1" in exact or ".reqd_workgroup_size" in exact
    own = xgpu.compile(module(body, sites=uneven, private=True), target).llvm_ir
    assert "range(i32 0, 4)" in own
    assert len(re.findall(r"@k\((.*)\)", own)[0].split(",")) == 2


def test_a_report_lists_only_what_the_emitted_code_assumes():
    for private in (False, True):
        assert (
            "grid" in str(xgpu.report(module(sites=[site()], private=private), "gfx942"))
        ) == private


def test_a_pipeline_that_emits_the_host_code_keeps_all_it_knows():
    lowered = xgpu.Pipeline.of("gpu-lower-to-nvvm-pipeline").run(module(sites=[site()]))
    assert xgpu.to_text(lowered).count(".param .") == 2


@pytest.mark.parametrize(
    ("target", "grid", "block", "fits"),
    [
        ("sm_90", (1, 65536), 1, False),
        ("sm_90", 1, (1, 1, 65), False),
        ("gfx1100", (1, 65537), 1, True),
        ("gfx1201", (1, 1, 65536), 1, True),
        ("gfx1201", (1, 1, 65537), 1, False),
        ("gfx1250", (1, 65537), 1, False),
        ("gfx942", 2**24, 256, False),
    ],
)
def test_the_limits_of_a_chip(target, grid, block, fits):
    if fits:
        assert launcher(module(), target)(grid, block) == 7
        return
    # Turning inference off would not help, so it is not advised.
    for text in (module(), module(sites=[site()])):
        with pytest.raises(xgpu.Error, match="'s limit") as error:
            launcher(text, target)(grid, block)
        assert error.value.hint is None


def bounds_of_variants(blocks, target="sm_90", text=None):
    kernel = xgpu.compile(text or module(), target).compilation.kernels["k"]
    row = BufferFacts(True, 16, 0, (8,), (1,))
    for block in blocks:
        yield kernel.variant(LaunchFacts((1, 1, 1), (*block, 1, 1)[:3], (row, row, 1))).code


def most_threads(code):
    sizes = re.search(r"\.(?:req|max)ntid (.*)", code.assembly)[1]
    return np.prod(list(map(int, sizes.split(","))))


@pytest.mark.parametrize(
    ("blocks", "bounds"),
    [
        ([(128,), (256,), (64,)], [128, 256, 256]),
        ([(192,), (16, 4), (32, 8)], [192, 192, 256]),
        ([(1024,), (128,), (512,), (448,), (1000,)], [1024, 128, 512, 512, 1024]),
    ],
)
def test_a_variant_is_bounded_by_the_largest_block_that_it_serves(blocks, bounds):
    assert list(map(most_threads, bounds_of_variants(blocks))) == bounds


def test_the_last_variants_still_bound_their_threads():
    blocks = [(8 * (1 + each),) for each in range(MAX_VARIANTS)]
    *_, small, large = bounds_of_variants([*blocks, (100,), (700,)])
    assert (most_threads(small), most_threads(large)) == (256, 768)


@pytest.mark.skipif(toolchain.PTXAS.find() is None, reason="needs ptxas")
def test_no_variant_spills_where_general_code_does_not():
    wide = "vector<96xi32>"
    body = f"""%p = memref.extract_aligned_pointer_as_index %to : {ROW} -> index
      %n = arith.index_cast %p : index to i64 %at = llvm.inttoptr %n : i64 to !llvm.ptr
      %t = gpu.thread_id x %i = arith.index_cast %t : index to i32
      %own = llvm.getelementptr %at[%i] : (!llvm.ptr, i32) -> !llvm.ptr, {wide}
      %held = llvm.load volatile %own : !llvm.ptr -> {wide}
      gpu.barrier
      llvm.store volatile %held, %at : {wide}, !llvm.ptr"""
    blocks = [(1024,), (128,), (256,), (512,)]
    spills = [code.resources["k"].spills for code in bounds_of_variants(blocks, text=module(body))]
    assert spills[0] > 0 == sum(spills[1:])
