import numpy as np
import pytest
from simulator.harness import ALL_WIDTHS, BOTH_VENDORS, Kernel, results, zeros

from xgpu import Error
from xgpu.targets import find_chip


def ballot(name, target):
    """The number of lanes that run this together."""
    if target.startswith("sm"):
        read = f'%{name}_mask = llvm.call_intrinsic "llvm.nvvm.activemask"() : () -> i32'
        return f"{read}\n%{name} = math.ctpop %{name}_mask : i32"
    return f"""%{name}_yes = arith.constant true %{name}_mask = rocdl.ballot %{name}_yes : i64
    %{name}_count = math.ctpop %{name}_mask : i64
    %{name} = arith.trunci %{name}_count : i64 to i32"""


@pytest.mark.parametrize("target", ALL_WIDTHS)
def test_shuffles_and_a_reduction_with_a_partial_subgroup(target):
    width = find_chip(target).subgroup_size
    body = "%sum = gpu.all_reduce add %t uniform {} : (i32) -> i32\n"
    for mode in ("xor", "up", "down", "idx"):
        body += f"""%{mode}_raw, %{mode}_ok = gpu.shuffle {mode} %t, %i3, %i{width} : i32
        %{mode} = arith.select %{mode}_ok, %{mode}_raw, %m1 : i32\n"""
    body += "%has = arith.cmpi ult, %t, %i133 : i32 %sent = arith.select %has, %down, %m1 : i32"
    total, xor, up, down, idx = results(target, body, "sum xor up sent idx", 136)
    assert total == [sum(range(136))] * 136
    assert xor == [t ^ 3 for t in range(136)]
    assert up == [t - 3 if t % width >= 3 else -1 for t in range(136)]
    assert down[:133] == [t + 3 if t % width < width - 3 else -1 for t in range(133)]
    assert idx == [t - t % width + 3 for t in range(136)]


@pytest.mark.parametrize("target", BOTH_VENDORS)
def test_lanes_reconverge_after_branches_loops_and_calls(target):
    width = find_chip(target).subgroup_size
    functions = f"func.func @count() -> i32 {{ {ballot('n', target)} return %n : i32 }}"
    count = "func.call @count() : () -> i32"
    body = f"""
    %few = arith.cmpi ult, %t, %i5 : i32
    %branch = scf.if %few -> (i32) {{ %a = {count} scf.yield %a : i32 }}
              else {{ %a = {count} scf.yield %a : i32 }}
    %joined = {count}
    %phase = arith.remui %t, %i4 : i32
    %turns = scf.for %j = %i0 to %i4 step %i1 iter_args(%seen = %i0) -> (i32) : i32 {{
      %mine = arith.cmpi eq, %j, %phase : i32
      %now = scf.if %mine -> (i32) {{ %a = {count} scf.yield %a : i32 }}
             else {{ scf.yield %seen : i32 }}
      scf.yield %now : i32
    }}
    %last = scf.for %j = %m1 to %phase step %i1 iter_args(%seen = %i0) -> (i32) : i32 {{
      %a = {count} scf.yield %a : i32
    }}
    %after = {count}"""
    names = "branch joined turns last after"
    branch, joined, turns, last, after = results(target, body, names, width, functions=functions)
    assert branch == [5] * 5 + [width - 5] * (width - 5)
    assert joined == after == [width] * width
    assert turns == [width // 4] * width
    assert last == [width // 4 * (4 - t % 4) for t in range(width)]


def test_nvidia_votes_matches_and_reductions():
    body = """
    %low = arith.cmpi ult, %t, %i16 : i32
    %mask = arith.select %low, %i65535, %m65536 : i32
    %small = arith.cmpi ult, %t, %i20 : i32
    %ballot = nvvm.vote.sync ballot %mask, %small -> i32
    %all_ = nvvm.vote.sync all %mask, %small -> i1 %all = arith.extui %all_ : i1 to i32
    %any_ = nvvm.vote.sync any %m1, %small -> i1 %any = arith.extui %any_ : i1 to i32
    %uni_ = nvvm.vote.sync uni %mask, %small -> i1 %uni = arith.extui %uni_ : i1 to i32
    %group = arith.divui %t, %i8 : i32
    %match = nvvm.match.sync any %m1, %group : i32 -> i32
    %centred = arith.subi %t, %i4 : i32
    %add = nvvm.redux.sync add %t, %mask : i32 -> i32
    %min = nvvm.redux.sync min %centred, %m1 : i32 -> i32
    %umax = nvvm.redux.sync umax %centred, %m1 : i32 -> i32
    %chosen = nvvm.elect.sync -> i1 %elect = arith.extui %chosen : i1 to i32
    %segmented = nvvm.shfl.sync idx %m1, %t, %i1, %i6175 : i32 -> i32
    %met = scf.if %low -> (i32) {
      %a = nvvm.shfl.sync bfly %m1, %t, %i16, %i31 : i32 -> i32 scf.yield %a : i32
    } else {
      %a = nvvm.shfl.sync bfly %m1, %centred, %i16, %i31 : i32 -> i32 scf.yield %a : i32
    }
    %vote = arith.extui %small : i1 to i32
    %popc = nvvm.barrier #nvvm.reduction<popc> %vote -> i32"""
    names = "ballot all any uni match add min umax elect segmented met popc"
    assert results("sm_90", body, names, 32) == [
        [0xFFFF] * 16 + [0xF0000] * 16,
        [1] * 16 + [0] * 16,
        [1] * 32,
        [1] * 16 + [0] * 16,
        [0xFF] * 8 + [0xFF00] * 8 + [0xFF0000] * 8 + [-0x1000000] * 8,
        [120] * 16 + [376] * 16,
        [-4] * 32,
        [-1] * 32,
        [1] + [0] * 31,
        [t // 8 * 8 + 1 for t in range(32)],
        [t + 12 for t in range(16)] + list(range(16)),
        [20] * 32,
    ]


def dpp(name, control, rows=15, banks=15, bound="false"):
    return f"%{name} = rocdl.update.dpp %m1, %t with {control}, {rows}, {banks}, {bound} : i32\n"


def test_dpp_and_swizzles():
    lanes = range(64)
    cases = {
        (0b00011011,): [t ^ 3 for t in lanes],
        (0x102,): [t + 2 if t % 16 < 14 else -1 for t in lanes],
        (0x113, 15, 15, "true"): [t - 3 if t % 16 >= 3 else 0 for t in lanes],
        (0x121,): [t // 16 * 16 + (t - 1) % 16 for t in lanes],
        (0x138,): [t - 1 for t in lanes],
        (0x134,): [(t + 1) % 64 for t in lanes],
        (0x140, 0b0101): [t ^ 15 if t // 16 % 2 == 0 else -1 for t in lanes],
        (0x141, 15, 0b0010): [t ^ 7 if t // 4 % 4 == 1 else -1 for t in lanes],
        (0x142, 0b1010): [-1] * 16 + [15] * 16 + [-1] * 16 + [47] * 16,
        (0x143, 0b1100): [-1] * 32 + [31] * 32,
    }
    swizzles = {
        0x041F: [t ^ 1 for t in lanes],
        0x00B0: [t // 16 * 16 + 5 for t in lanes],
        0x8055: [t // 4 * 4 + 1 for t in lanes],
        0xC020: [t // 32 * 32 + (t + 1) % 32 for t in lanes],
        0xE000: [t // 32 * 32 + int(f"{t % 32:05b}"[::-1], 2) for t in lanes],
    }
    body = "".join(dpp(f"d{n}", *case) for n, case in enumerate(cases))
    body += "".join(f"%s{n} = rocdl.ds_swizzle %t, %i{n} : (i32, i32) -> i32\n" for n in swizzles)
    names = " ".join([*(f"d{n}" for n in range(len(cases))), *(f"s{n}" for n in swizzles)])
    assert results("gfx942", body, names, 64) == [*cases.values(), *swizzles.values()]


def test_inactive_lanes_on_amd():
    body = f"""
    %high = arith.cmpi uge, %t, %i10 : i32
    %first, %pulled, %shifted = scf.if %high -> (i32, i32, i32) {{
      %a = rocdl.readfirstlane %t : i32
      %from = arith.subi %t, %i2 : i32 %address = arith.muli %from, %i4 : i32
      %p = rocdl.ds_bpermute %address, %t : (i32, i32) -> i32
      {dpp("s", 0x111)}
      scf.yield %a, %p, %s : i32, i32, i32
    }} else {{ scf.yield %i7, %i7, %i7 : i32, i32, i32 }}
    %third = rocdl.readlane %t, %i3 : (i32, i32) -> i32"""
    assert results("gfx942", body, "first pulled shifted third", 14) == [
        [7] * 10 + [10] * 4,
        [7] * 10 + [0, 0, 10, 11],
        [7] * 10 + [-1, 10, 11, 12],
        [3] * 14,
    ]


def test_permlane():
    body = "%x = rocdl.permlanex16 %m1, %t, %i1985229328, %i0, false, false : i32, i32"
    expected = [(t & 16 ^ 16) + (t % 16 if t % 16 < 8 else 0) for t in range(32)]
    assert results("gfx1100", body, "x", 32) == [expected]
    body = """
    %other = arith.addi %t, %i100 : i32
    %pair = rocdl.permlane16.swap %t, %other, 0, 0 : (i32, i32) -> !llvm.struct<(i32, i32)>
    %x = llvm.extractvalue %pair[0] : !llvm.struct<(i32, i32)>
    %y = llvm.extractvalue %pair[1] : !llvm.struct<(i32, i32)>"""
    assert results("gfx950", body, "x y", 64) == [
        [t + 84 if t & 16 else t for t in range(64)],
        [t + 100 if t & 16 else t + 16 for t in range(64)],
    ]


@pytest.mark.parametrize("target", ["gfx942", "gfx1100"])
def test_buffer_accesses_out_of_range_read_zero_and_write_nothing(target):
    fat = "memref<6xi32, #amdgpu.address_space<fat_raw_buffer>>"
    body = f"""
    %start = arith.muli %t, %i4 : i32
    %v = amdgpu.raw_buffer_load {{boundsCheck = true}} %in[%start]
      : memref<6xi32>, i32 -> vector<4xi32>
    %sum = vector.reduction <add>, %v : vector<4xi32> into i32
    amdgpu.raw_buffer_store {{boundsCheck = true}} %sum -> %out[%t] : i32 -> memref<3xi32>, i32
    %view = amdgpu.fat_raw_buffer_cast %in : memref<6xi32> to {fat}
    %index = arith.addi %tid, %c4 : index
    %x = memref.load %view[%index] : {fat}
    amdgpu.raw_buffer_atomic_smax {{boundsCheck = true}} %x -> %most[%t]
      : i32 -> memref<3xi32>, i32"""
    parameters = "%in: memref<6xi32>, %out: memref<3xi32>, %most: memref<3xi32>"
    out, most = np.full(3, -1, np.int32), np.full(3, -1, np.int32)
    kernel = Kernel(target, body, parameters, check=True)
    kernel.launch(1, 8, np.arange(1, 7, dtype=np.int32), out, most)
    assert (out.tolist(), most.tolist()) == ([10, 11, 0], [5, 6, 0])


def spin(condition):
    return f"""scf.while : () -> () {{
      %seen = llvm.load %flag atomic acquire {{alignment = 4 : i64}} : !llvm.ptr -> i32
      %again = arith.cmpi {condition} : i32
      scf.condition(%again)
    }} do {{ scf.yield }}"""


@pytest.mark.parametrize("target", BOTH_VENDORS)
def test_threads_take_turns_in_reverse_across_blocks(target):
    body = f"""
    %before = arith.muli %blk, %i8 : i32 %number = arith.addi %before, %t : i32
    %turn = arith.subi %i39, %number : i32
    {spin("ne, %seen, %turn")}
    %old = memref.load %out[%c0] : memref<?xi32>
    %scaled = arith.muli %old, %i3 : i32 %new = arith.addi %scaled, %number : i32
    memref.store %new, %out[%c0] : memref<?xi32>
    %_ = llvm.atomicrmw add %flag, %i1 release : !llvm.ptr, i32"""
    kernel = Kernel(target, body, "%out: memref<?xi32>, %flag: !llvm.ptr", check=True)
    expected = sum(number * 3**number for number in range(40)) % 2**32
    assert kernel.launch(5, 8, zeros(1), zeros(1)).view(np.uint32)[0] == expected
    with pytest.raises(Error, match=r"deadlock: thread .* spins"):
        kernel.launch(4, 8, zeros(1), zeros(1))


def test_a_wait_on_a_plain_load_ends_in_a_report():
    body = """
    %waits = arith.cmpi eq, %t, %i0 : i32
    scf.if %waits {
      scf.while : () -> () {
        %seen = memref.load %out[%c0] : memref<?xi32>
        %again = arith.cmpi eq, %seen, %i0 : i32
        scf.condition(%again)
      } do { scf.yield }
    } else { memref.store %t, %out[%c0] : memref<?xi32> }"""
    kernel = Kernel("sm_90", body, check=True)
    for threads, report in ((1, "deadlock"), (2, "race")):
        with pytest.raises(Error, match=report):
            kernel.launch(1, threads, zeros(1))


@pytest.mark.parametrize("target", BOTH_VENDORS)
def test_a_lock_and_a_barrier_across_the_grid(target):
    body = f"""
    %lock = llvm.getelementptr %flag[1] : (!llvm.ptr) -> !llvm.ptr, i32
    scf.while : () -> () {{
      %tried = llvm.cmpxchg %lock, %i0, %i1 acquire monotonic : !llvm.ptr, i32
      %held = llvm.extractvalue %tried[0] : !llvm.struct<(i32, i1)>
      %busy = arith.cmpi ne, %held, %i0 : i32
      scf.condition(%busy)
    }} do {{ scf.yield }}
    %old = memref.load %out[%c0] : memref<?xi32> %new = arith.addi %old, %i1 : i32
    memref.store %new, %out[%c0] : memref<?xi32>
    llvm.store %i0, %lock atomic release {{alignment = 4 : i64}} : i32, !llvm.ptr
    %_ = llvm.atomicrmw add %flag, %i1 release : !llvm.ptr, i32
    {spin("ne, %seen, %i6400")}
    %total = memref.load %out[%c0] : memref<?xi32>
    %complete = arith.cmpi eq, %total, %i6400 : i32
    cf.assert %complete, "someone went ahead"
    """
    kernel = Kernel(target, body, "%out: memref<?xi32>, %flag: !llvm.ptr", check=True)
    assert kernel.launch(100, 64, zeros(1), zeros(2))[0] == 6400


def test_a_long_loop_of_polls_that_ends_by_itself_is_no_deadlock():
    body = """
    %sum = scf.for %j = %i0 to %i100000 step %i1 iter_args(%s = %i0) -> (i32) : i32 {
      %v = llvm.load volatile %flag : !llvm.ptr -> i32
      %n = arith.addi %s, %v : i32 scf.yield %n : i32
    }
    memref.store %sum, %out[%bid] : memref<?xi32>"""
    kernel = Kernel("sm_90", body, "%out: memref<?xi32>, %flag: !llvm.ptr")
    assert kernel.launch(3, 1, zeros(3), np.array([2], np.int32)).tolist() == [200000] * 3


def test_named_barriers_pair_a_producer_with_a_consumer():
    body = """
    %consumes = arith.cmpi ult, %t, %i32 : i32
    %other = arith.xori %tid, %c32 : index
    scf.if %consumes {
      nvvm.barrier id = %i1 number_of_threads = %i64
      %v = memref.load %out[%other] : memref<?xi32>
      memref.store %v, %out[%tid] : memref<?xi32>
    } else {
      memref.store %t, %out[%tid] : memref<?xi32>
      nvvm.barrier.arrive id = %i1 number_of_threads = %i64
    }"""
    kernel = Kernel("sm_90", body, check=True)
    assert kernel.launch(1, 64, zeros(64)).tolist() == list(range(32, 64)) * 2
    assert kernel.launch(1, 48, zeros(64))[:32].tolist() == [*range(32, 48), *[0] * 16]
    with pytest.raises(Error, match=r"deadlock: .* waits at 'nvvm.barrier'"):
        kernel.launch(1, 32, zeros(64))
