"""Ids, sizes, clocks and settings."""

from collections.abc import Iterable

from xdsl.dialects.builtin import IntegerAttr
from xdsl.ir import Operation
from xdsl.utils.hints import isa

from xgpu.dialects import llvm
from xgpu.simulator.core.state import bit_of, the_launch, this_thread
from xgpu.simulator.emit import values
from xgpu.simulator.emit.functions import constant_bytes
from xgpu.simulator.emit.values import I32, I64, Int, Value, integer, select

from .base import Call, rule
from .pointers import to_host

_SREG = "llvm.nvvm.read.ptx.sreg"


def _read(register: str, axis: Int | int) -> Int:
    launch, thread = the_launch(), this_thread()
    match register:
        case "tid" | "workitem.id" | "local_id":
            return thread.ids[axis]
        case "ntid" | "local_size":
            return launch.block[axis]
        case "ctaid" | "workgroup.id" | "group_id":
            return thread.block.ids[axis]
        case "nctaid" | "num_groups":
            return launch.grid[axis]
        case "clusterid":
            return thread.block.ids[axis] // launch.cluster[axis]
        case "nclusterid":
            return launch.grid[axis] // launch.cluster[axis]
        case "cluster.ctaid":
            return thread.block.ids[axis] % launch.cluster[axis]
        case "cluster.nctaid":
            return launch.cluster[axis]
        case "global_size":
            return launch.grid[axis].to(I64) * launch.block[axis].to(I64)
        case _:
            first = thread.block.ids[axis].to(I64) * launch.block[axis].to(I64)
            return first + thread.ids[axis].to(I64)


def _fit(call: Call, value: Int) -> Int:
    return value.to(integer(call.result.bits))


@rule(f"{_SREG}.(n?tid|n?ctaid|n?clusterid|cluster.n?ctaid).([xyz])")
@rule("llvm.amdgcn.(workitem.id|workgroup.id).([xyz])")
def _coordinate(call: Call) -> Value:
    return _fit(call, _read(call[1], "xyz".index(call[2])))


@rule("__ockl_get_(local_id|local_size|group_id|num_groups|global_id|global_size)")
def _library_coordinate(call: Call) -> Value:
    axis, beyond = call.integer(0).to(I32), int(not call[1].endswith("id"))
    return _fit(call, select(axis < 3, _read(call[1], axis.min(2)), beyond))


@rule(f"{_SREG}.laneid|__ockl_lane_u32")
def _lane(call: Call) -> Value:
    return this_thread().lane


@rule(f"{_SREG}.warpsize|llvm.amdgcn.wavefrontsize")
def _subgroup_size(call: Call) -> Value:
    return _fit(call, I32(call.chip.subgroup_size))


@rule(f"{_SREG}.warpid|llvm.amdgcn.wave.id")
def _subgroup(call: Call) -> Value:
    return this_thread().index // call.chip.subgroup_size


@rule(f"{_SREG}.(nwarpid|smid|nsmid|gridid)")
def _machine(call: Call) -> Value:
    """The registers that describe the chip, which has one multiprocessor here."""
    return _fit(call, I32({"nwarpid": 64, "smid": 0, "nsmid": 1, "gridid": 1}[call[1]]))


@rule(f"{_SREG}.cluster.(n?)ctarank")
def _rank(call: Call) -> Value:
    return the_launch().cluster_blocks if call[1] else this_thread().block.rank


@rule(f"{_SREG}.lanemask.(eq|le|lt|ge|gt)")
def _lane_mask(call: Call) -> Value:
    own = bit_of(this_thread().lane).to(I32)
    below = own - 1
    masks = {"eq": own, "lt": below, "le": below | own, "ge": ~below, "gt": ~(below | own)}
    return masks[call[1]]


@rule("llvm.amdgcn.mbcnt.(lo|hi)")
def _count_lower_lanes(call: Call) -> Value:
    below = (bit_of(this_thread().lane) - 1) >> (32 if call[1] == "hi" else 0)
    return (call.integer(0) & below.to(I32)).popcount() + call.integer(1)


@rule(f"{_SREG}.(dynamic|total|aggr)[._]smem[._]size")
def _workgroup_bytes(call: Call) -> Value:
    launch = the_launch()
    return launch.dynamic_bytes + (0 if call[1] == "dynamic" else launch.static_bytes)


@rule(f"{_SREG}.(clock|clock64|globaltimer|globaltimer.lo)")
@rule("llvm.amdgcn.s.mem(real)?time|llvm.read(cycle|steady)counter")
def _clock(call: Call) -> Value:
    """Time passes when it is read, so runs repeat and timed waits end."""
    launch = the_launch()
    launch.clock += 32
    return _fit(call, launch.clock)


@rule("__nvvm_reflect|llvm.nvvm.reflect")
def _setting(call: Call) -> Value:
    """Answers libdevice's questions as the back end would."""
    ops = (op for op in _symbols_beside(call.op) if isinstance(op, llvm.ModuleFlagsOp))
    flags = {flag.key.data: flag.value for op in ops for flag in op.flags}
    flushes = flags.get("nvvm-reflect-ftz")
    settings = {"__CUDA_ARCH": 10 * call.chip.sm, "__CUDA_PREC_SQRT": 1}
    settings["__CUDA_FTZ"] = flushes.value.data if isa(flushes, IntegerAttr) else 0
    pointer, answer = call.pointer(0), I32(0)
    asked = to_host(pointer.value, pointer.memory)
    for name, value in settings.items():
        order = values.call("strcmp", I32, asked, constant_bytes(name.encode() + b"\0"))
        answer = select(order == 0, I32(value), answer)
    return answer


def _symbols_beside(op: Operation) -> Iterable[Operation]:
    function = op.parent_op()
    return () if function is None or function.parent is None else function.parent.ops


@rule("llvm.amdgcn.(implicitarg|dispatch).ptr")
def _launch_block(call: Call) -> Value:
    launch = the_launch()
    return (launch.dispatch_packet if call[1] == "dispatch" else launch.implicit_arguments).start
