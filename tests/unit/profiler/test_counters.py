"""Each counter against its definition."""

import re
from collections import Counter
from random import Random

import numpy as np
import pytest
from profiler.profiled import (
    FIRST_LINE,
    SIZE,
    VENDORS,
    aligned,
    kernel_of,
    profile_of,
    source_of,
    width_of,
)

import xgpu

every_vendor = pytest.mark.parametrize("target", VENDORS)


def groups(items, size):
    return [items[start : start + size] for start in range(0, len(items), size)]


def patterns():
    random = Random(1)
    yield from ([stride * lane for lane in range(64)] for stride in (0, 1, 2, 3, 8, 32, 33))
    yield list(range(40, 0, -1))
    for span in (8, 100, 1000):
        yield [random.randrange(span) for _ in range(random.randrange(1, 65))]


@every_vendor
def test_sectors_are_the_distinct_ones_of_each_request(target):
    body = "%v = memref.load %a[%n] : BUFFER \n memref.store %v, %o[%t] : BUFFER"
    kernel = kernel_of(body, target)
    for skipped, numbers in enumerate(patterns()):
        requests = groups(numbers, width_of(target))
        line = profile_of(kernel, numbers, skipped).lines[FIRST_LINE]
        assert line["global_requests"] == len(requests)
        assert line["global_sectors"] == sum(
            len({(skipped + n) // 8 for n in each}) for each in requests
        )


@pytest.mark.parametrize("words", [1, 2, 4])
@pytest.mark.parametrize(("target", "banks"), [("sm_90", 32), ("gfx942", 32), ("gfx950", 64)])
def test_conflicts_are_the_further_passes_of_each_phase(target, banks, words):
    vector = f"vector<{words}xf32>"
    kernel = kernel_of(
        f"""memref.store %one, %tile[%t] : TILE  gpu.barrier  %i = arith.muli %n, %c{words} : index
        %v = vector.load %tile[%i] {{alignment = {4 * words}}} : TILE, {vector}
        vector.store %v, %o[%i] : BUFFER, {vector}""",
        target,
    )
    for numbers in patterns():
        numbers = [n % 1024 for n in numbers]
        phases = groups(numbers, banks // words)
        ways = [max(Counter(n * words % banks for n in set(each)).values()) for each in phases]
        line = profile_of(kernel, numbers).lines[FIRST_LINE + 1]
        assert line["shared_requests"] == len(groups(numbers, width_of(target)))
        assert (line["shared_conflicts"], line["global_requests"]) == (sum(ways) - len(ways), 0)


def four_neighbours(memory, type):
    places = " ".join(f"%i{k} = arith.addi %i, %c{k} : index" for k in range(4))
    loads = " ".join(f"%v{k} = memref.load {memory}[%i{k}] : {type}" for k in range(4))
    return f"""memref.store %one, %tile[%t] : TILE  gpu.barrier
        %i = arith.muli %t, %c4 : index {places} {loads}
        %x = arith.divf %v0, %v1 : f32  %y = arith.divf %x, %v2 : f32  %z = arith.divf %y, %v3 : f32
        memref.store %z, %o[%t] : BUFFER"""


@pytest.mark.parametrize(
    ("target", "skipped", "requests", "sectors"),
    [("sm_90", 0, 1, 16), ("sm_90", 2, 2, 33), ("sm_90", 1, 4, 65), ("gfx1100", 1, 1, 17)],
)
def test_merged_loads_count_once_if_the_alignment_allows(target, skipped, requests, sectors):
    kernel = kernel_of(four_neighbours("%a", "BUFFER"), target)
    line = profile_of(kernel, range(32), skipped).lines[FIRST_LINE + 1]
    assert (line["global_requests"], line["global_sectors"]) == (requests, sectors)


def test_loads_that_are_merged_across_a_gap_count_once():
    body = four_neighbours("%a", "BUFFER").replace("%y, %v3", "%y, %v0")
    line = profile_of(kernel_of(body, "sm_90"), range(32)).lines[FIRST_LINE + 1]
    assert (line["global_requests"], line["global_sectors"]) == (1, 16)


@every_vendor
def test_merged_workgroup_loads_have_the_conflicts_of_the_wide_one(target):
    body = four_neighbours("%tile", "TILE")
    program = xgpu.compile(source_of(body), target)
    profile = profile_of(program.kernels["k"], range(width_of(target)))
    line = profile.lines[FIRST_LINE + 1]
    assert (line["shared_requests"], line["shared_conflicts"]) == (1, 0)


def straight_kernel(random, target):
    """Loads and stores of any width and alignment, as LLVM IR. Neighbours may be merged."""
    lines, is_amd = [], target.startswith("gfx")
    for number in range(6):
        count, element, size = random.choice([1, 1, 2, 3, 4, 8]), *random.choice(_ELEMENTS)
        type, alignment = f"<{count} x {element}>", size << random.randrange(3)
        spaces = [*random.sample([("1", "%in"), ("3", "%tile")], 1), ("1", "%out")]
        for part in range(random.choice([1, 2, 4])):
            known = alignment | part * count * size
            for (space, base), verb in zip(spaces, ("load", "store"), strict=True):
                name, place = f"{number}.{part}", 1024 * number + part * count * size
                pointer = f"ptr addrspace({space}) %{verb}.{name}, align {known & -known}"
                lines.append(
                    f"%{verb}.{name} = getelementptr inbounds i8, ptr addrspace({space}) {base}, "
                    f"i32 {place}"
                )
                lines.append(
                    f"%v{name} = load {type}, {pointer}"
                    if verb == "load"
                    else f"store {type} %v{name}, {pointer}"
                )
    body = "\n".join(lines)
    return f"""@memory = external addrspace(3) global [0 x i8]
    define {"amdgpu" if is_amd else "ptx"}_kernel void @k(
        ptr addrspace(1) noalias %a, ptr addrspace(1) noalias %b, ptr addrspace(1) %c) {{
      %t = call i32 @llvm.{"amdgcn.workitem.id" if is_amd else "nvvm.read.ptx.sreg.tid"}.x()
      %own = getelementptr i32, ptr addrspace(1) %c, i32 %t
      %i = load i32, ptr addrspace(1) %own
      %in = getelementptr i8, ptr addrspace(1) %a, i32 %i
      %out = getelementptr i8, ptr addrspace(1) %b, i32 %i
      %tile = getelementptr i8, ptr addrspace(3) @memory, i32 %i
      {body}
      ret void
    }}"""


_ELEMENTS = [("float", 4), ("i32", 4), ("double", 8), ("half", 2)]


@pytest.mark.parametrize("seed", range(4))
@every_vendor
def test_requests_are_the_instructions_of_the_assembly(target, seed):
    program = xgpu.compile(straight_kernel(Random(seed), target), target)
    arrays = aligned(np.zeros(SIZE)), aligned(np.zeros(SIZE)), aligned([0] * 32, np.int32)
    totals = program.kernels["k"].profile(1, 32, *arrays, dynamic_shared_bytes=SIZE).totals
    kinds = r"(?:ld|st)\.global|global_(?:load|store)", r"ld\.shared|ds_(?:read|load)"
    expected = [len(re.findall(rf"^\t(?:{kind})", program.assembly, re.M)) for kind in kinds]
    assert [totals["global_requests"], totals["shared_requests"]] == expected


def counts_at(profile, counter, *offsets):
    return [profile.lines[FIRST_LINE + offset][counter] for offset in offsets]


def atomic(name, index="%t"):
    """An access that LLVM neither moves nor merges."""
    return f"%{name} = memref.atomic_rmw addf %one, %o[{index}] : (f32, BUFFER) -> f32"


@every_vendor
def test_lanes_part_at_a_branch_and_meet_after_it(target):
    kernel = kernel_of(
        f"""%is_set = arith.cmpi ne, %n, %c0 : index scf.if %is_set {{
          {atomic("x")}
        }}
        {atomic("y")}""",
        target,
    )
    for numbers, inside, parted in ([0] * 32, 0, 0), ([1] * 32, 1, 0), ([0, 1] * 16, 1, 1):
        profile = profile_of(kernel, numbers)
        assert counts_at(profile, "global_requests", 1, 3) == [inside, 1]
        assert profile.totals["divergent_branches"] == parted


@every_vendor
def test_a_loop_joins_lanes_only_within_one_iteration(target):
    """Each lane stores in one iteration of its own, and some lanes leave early."""
    kernel = kernel_of(
        f"""scf.for %i = %c0 to %n step %c1 {{ {atomic("x", "%i")}
          %is_mine = arith.cmpi eq, %i, %t : index  scf.if %is_mine {{
            {atomic("y")}
          }}
        }} {{loop_annotation = #llvm.loop_annotation<unroll = <disable = true>>}}
        {atomic("z")}""",
        target,
    )
    # Logs are replayed in parts, once they are long.
    for numbers in ([5] * 32, [3, 9, 9, 2] * 8, [5000, *[700] * 30, 0]):
        profile = profile_of(kernel, numbers)
        own = sum(lane < n for lane, n in enumerate(numbers))
        assert counts_at(profile, "global_requests", 0, 2, 5) == [max(numbers), own, 1]
        assert counts_at(profile, "global_sectors", 0, 2, 5) == [max(numbers), own, 4]


def test_lanes_meet_again_in_each_turn_of_an_outer_loop_with_barriers():
    kernel = kernel_of(
        f"""%last = memref.load %numbers[%c0] : memref<64xi32>
        %m = arith.index_cast %last : i32 to index  scf.for %j = %c0 to %m step %c1 {{
          scf.for %i = %c0 to %n step %c1 {{ {atomic("x")}
          }} {{loop_annotation = #llvm.loop_annotation<unroll = <disable = true>>}}
          gpu.barrier {atomic("y")}
        }} {{loop_annotation = #llvm.loop_annotation<unroll = <disable = true>>}}""",
        "sm_90",
    )
    profile = profile_of(kernel, [3, 1000, *[0] * 30, *[2] * 32])
    assert counts_at(profile, "global_requests", 2, 4) == [3 * (1000 + 2), 3 * 2]


def tangled_kernel(random, blocks=7):
    """Any flow of control. In each block, the first lane that is there counts the visit."""
    text = """define ptx_kernel void @k(ptr %visits, i32 %steps) {
      %t = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
      %below = call i32 @llvm.nvvm.read.ptx.sreg.lanemask.lt()
      %state = alloca i32  store i32 %t, ptr %state
      %fuel = alloca i32  store i32 %steps, ptr %fuel
      br label %b0"""
    for n in range(blocks):
        one, other = (f"%b{random.randrange(blocks)}" for _ in range(2))
        text += f"""
        b{n}:
          %active{n} = call i32 @llvm.nvvm.activemask()
          %earlier{n} = and i32 %active{n}, %below
          %leads{n} = icmp eq i32 %earlier{n}, 0  %one{n} = zext i1 %leads{n} to i32
          atomicrmw add ptr %visits, i32 %one{n} monotonic
          %old{n} = load i32, ptr %state  %mixed{n} = mul i32 %old{n}, 1664525
          %new{n} = add i32 %mixed{n}, 1013904223  store i32 %new{n}, ptr %state
          %had{n} = load i32, ptr %fuel  %left{n} = sub i32 %had{n}, 1
          store i32 %left{n}, ptr %fuel
          %way{n} = lshr i32 %new{n}, 30  %ends{n} = icmp sle i32 %left{n}, %t
          %to{n} = select i1 %ends{n}, i32 9, i32 %way{n}
          switch i32 %to{n}, label %b{(n + 1) % blocks} [
            i32 0, label {one}  i32 1, label {other}  i32 9, label %end]"""
    return text + "\nend:\n ret void }"


@pytest.mark.parametrize("seed", range(4))
def test_requests_are_made_by_the_lanes_that_a_kernel_sees_as_active(seed):
    kernel = xgpu.compile(tangled_kernel(Random(seed)), "sm_90").kernels["k"]
    profile = kernel.profile(2, 40, visits := np.zeros(1, np.int32), 300)
    assert profile.totals["global_requests"] == visits[0] > 4 * 260


LLVM = """
define ptx_kernel void @k(ptr %out) {
  %t = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  BODY
}
define internal void @touch(ptr %out, i32 %depth) noinline {
  store volatile i32 1, ptr %out
  %is_done = icmp eq i32 %depth, 0
  br i1 %is_done, label %done, label %again
again:
  %less = sub i32 %depth, 1
  call void @touch(ptr %out, i32 %less)
  store volatile i32 2, ptr %out
  br label %done
done:
  ret void
}
"""


def llvm_totals(body, threads=32):
    kernel = xgpu.compile(LLVM.replace("BODY", body), "sm_90").kernels["k"]
    return kernel.profile(1, threads, aligned(np.zeros(256), np.int32)).totals


def test_lanes_meet_at_each_depth_of_a_recursion():
    body = "%depth = and i32 %t, 3 \n call void @touch(ptr %out, i32 %depth) \n ret void"
    totals = llvm_totals(body)
    assert (totals["global_requests"], totals["divergent_branches"]) == (4 + 3, 3)


def test_a_switch_parts_lanes_once_and_each_case_is_a_request():
    cases = "\n".join(
        f"c{n}:\n atomicrmw {kind} ptr %out, i32 5 monotonic\n ret void"
        for n, kind in enumerate(("add", "xor", "max", "min"))
    )
    switch = "switch i32 %t, label %c0 [i32 1, label %c1  i32 7, label %c2  i32 40, label %c3]"
    totals = llvm_totals(f"{switch}\n{cases}", threads=96)
    assert (totals["global_requests"], totals["divergent_branches"]) == (3 + 2 + 1, 2)


def test_a_generic_pointer_makes_a_request_to_each_memory_but_the_stack():
    totals = llvm_totals(
        """%own = alloca i32 \n %is_odd = trunc i32 %t to i1 \n %is_first = icmp eq i32 %t, 0
        %p = select i1 %is_odd, ptr %out, ptr addrspacecast (ptr addrspace(3) @tile to ptr)
        %q = select i1 %is_first, ptr %own, ptr %p
        store volatile i32 1, ptr %q \n store volatile i32 2, ptr %own \n ret void
        }
        @tile = addrspace(3) global i32 undef
        define void @unused() { ret void"""
    )
    assert [totals[f"{each}_requests"] for each in ("global", "shared")] == [1, 1]


def test_ldmatrix_is_one_request_with_a_phase_for_each_matrix():
    totals = llvm_totals(
        """%row = getelementptr [128 x i8], ptr addrspace(3) @tile, i32 %t
        %r = call {i32, i32} @llvm.nvvm.ldmatrix.sync.aligned.m8n8.x2.b16(ptr addrspace(3) %row)
        %v = extractvalue {i32, i32} %r, 1 \n store i32 %v, ptr %out \n ret void
        }
        @tile = addrspace(3) global [4096 x i8] undef, align 16
        define void @unused() { ret void"""
    )
    assert (totals["shared_requests"], totals["shared_conflicts"]) == (1, 2 * 7)


def test_inline_assembly_and_copies_count_as_their_instructions():
    totals = llvm_totals(
        """%p = getelementptr [32 x i8], ptr %out, i32 %t \n %q = getelementptr i8, ptr %p, i32 512
        call void asm sideeffect "st.global.v2.b32 [$0], {$1, $1};", "l,r"(ptr %p, i32 %t)
        call void @llvm.memcpy.p0.p0.i32(ptr align 16 %q, ptr align 16 %p, i32 32, i1 false)
        ret void""",
        threads=8,
    )
    assert (totals["global_requests"], totals["global_sectors"]) == (1 + 4, 5 * 8)


def test_a_buffer_access_is_one_request_without_the_lanes_that_are_out_of_range():
    body = """%i = arith.muli %n, %c4 : index  %at = arith.index_cast %i : index to i32
        %v = amdgpu.raw_buffer_load %a[%at] : BUFFER, i32 -> vector<4xf32>
        vector.store %v, %o[%t] : BUFFER, vector<4xf32>"""
    line = profile_of(kernel_of(body, "gfx942"), [*range(32), *[SIZE] * 32]).lines[FIRST_LINE + 1]
    assert (line["global_requests"], line["global_sectors"]) == (1, 16)


@every_vendor
def test_instructions_are_those_of_the_optimised_ir_for_each_subgroup(target):
    name = "amdgcn.workitem.id" if target.startswith("gfx") else "nvvm.read.ptx.sreg.tid"
    program = xgpu.compile(
        f"""define {"amdgpu" if target.startswith("gfx") else "ptx"}_kernel void @k(
            ptr addrspace(1) %out, i32 %count) {{
        entry:
          %t = call i32 @llvm.{name}.x()
          %unused = mul i32 %t, %t
          br label %loop
        loop:
          %i = phi i32 [0, %entry], [%next, %loop]
          store volatile i32 %t, ptr addrspace(1) %out
          %next = add i32 %i, 1
          %is_done = icmp eq i32 %next, %count
          br i1 %is_done, label %done, label %loop, !llvm.loop !0
        done:
          ret void
        }}
        !0 = distinct !{{!0, !{{!"llvm.loop.unroll.disable"}}}}""",
        target,
    )
    profile = program.kernels["k"].profile(3, 65, np.zeros(1, np.int32), 10)
    subgroups = 3 * -(-65 // width_of(target))
    assert profile.totals["instructions"] == subgroups * (2 + 10 * 5 + 1)
    assert [profile.lines[n]["instructions"] for n in (5, 10)] == [0, subgroups * 10]


def test_lanes_that_spin_or_exit_are_counted_to_their_end():
    """Lane by lane takes a lock, and leaves the kernel from inside a block."""
    totals = llvm_totals(
        """br label %spin
        spin:
          %pair = cmpxchg ptr %out, i32 0, i32 1 acquire monotonic
          %has_lock = extractvalue {i32, i1} %pair, 1 \n br i1 %has_lock, label %own, label %spin
        own:
          store atomic i32 0, ptr %out release, align 4
          call void @llvm.nvvm.exit() \n unreachable"""
    )
    assert (totals["global_requests"], totals["instructions"]) == (2, 6)
