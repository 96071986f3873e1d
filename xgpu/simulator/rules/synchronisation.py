"""Barriers, fences, and the ops that have no effect on the simulator."""

from xgpu.simulator.core import barriers
from xgpu.simulator.core.coroutines import suspend
from xgpu.simulator.core.events import Fence, ProxyFence, ProxyOrder, RelaxedArrival
from xgpu.simulator.core.observing import notify
from xgpu.simulator.core.state import Barrier, this_thread
from xgpu.simulator.emit.values import BOOL, I32, NULL, Value, integer
from xgpu.support.errors import Error

from .base import Call, Effect, rule
from .waiting import arrive, block_barrier, synchronise_block, synchronise_subgroup, wait

_BLOCK, _CLUSTER = 0, 1
"""Indices of `Thread.tickets`."""


@rule("llvm.amdgcn.s.barrier|llvm.nvvm.barrier0", Effect.SUSPENDS, ops="rocdl.barrier")
def _barrier(call: Call) -> None:
    synchronise_block(call, I32(0))


@rule(
    "llvm.nvvm.barrier.cta.(?:sync|red.(popc|and|or))(?:.aligned)?.(all|count)",
    Effect.SUSPENDS,
    ops="nvvm.barrier",
)
def _named_barrier(call: Call) -> Value | None:
    if call[2] == "all" and not call[1]:
        return synchronise_block(call, call.integer(0), is_aligned=".aligned" in call[0])
    barrier = block_barrier(call, call.integer(0))
    count = call.integer(1) if call[2] == "count" else None
    vote = call.integer(-1) != 0 if call[1] else None
    wait(call, barrier, arrive(call, barrier, count, vote, is_aligned=".aligned" in call[0]))
    if not call[1]:
        return None
    tally = barrier.tally
    outcome = {"popc": tally, "and": tally == barrier.voters, "or": tally != 0}[call[1]]
    return outcome.to(integer(call.result.bits))


@rule("llvm.nvvm.barrier.cta.arrive(?:.aligned)?.count", Effect.SUSPENDS, ops="nvvm.barrier.arrive")
def _arrive_only(call: Call) -> None:
    arrive(call, block_barrier(call, call.integer(0)), call.integer(1))


def _workgroup_barrier(call: Call) -> Barrier:
    if call.constant(0) + 1 != 1 << call.integer(0).type.bits:
        raise Error(f"cannot simulate '{call[0]}' on any barrier but the workgroup's, -1")
    return block_barrier(call, I32(0))


@rule("llvm.amdgcn.s.barrier.signal")
def _signal(call: Call) -> None:
    this_thread().tickets[_BLOCK] = arrive(call, _workgroup_barrier(call))


@rule("llvm.amdgcn.s.barrier.wait", Effect.SUSPENDS)
def _wait_for_signals(call: Call) -> None:
    wait(call, _workgroup_barrier(call), this_thread().tickets[_BLOCK])


@rule(
    "llvm.nvvm.barrier.cluster.arrive(.relaxed)?(.aligned)?",
    ops="nvvm.cluster.arrive nvvm.cluster.arrive.relaxed",
)
def _arrive_in_cluster(call: Call) -> None:
    thread = this_thread()
    cluster = thread.block.cluster
    if call[1]:
        notify(RelaxedArrival(cluster.barrier))
    ticket = barriers.arrive(cluster.barrier, cluster.alive, I32(0), BOOL(0), BOOL(1), BOOL(0))
    thread.tickets[_CLUSTER] = ticket


@rule("llvm.nvvm.barrier.cluster.wait(.aligned)?", Effect.SUSPENDS, ops="nvvm.cluster.wait")
def _wait_in_cluster(call: Call) -> None:
    thread = this_thread()
    wait(call, thread.block.cluster.barrier, thread.tickets[_CLUSTER], is_cluster=True)


@rule("llvm.nvvm.bar.warp.sync", Effect.SUSPENDS)
def _warp_barrier(call: Call) -> None:
    synchronise_subgroup(call, call.integer(0))


@rule("llvm.amdgcn.wave.barrier", Effect.CONVERGES)
def _wave_barrier(call: Call) -> None:
    synchronise_subgroup(call)


def memory_fence(call: Call, *, is_local: bool) -> None:
    """One thread runs at a time, so only observers need to know."""
    notify(Fence(call.site(), is_local))


@rule(
    r"llvm.nvvm.(?:membar|fence)(?!.proxy)[\w.]*.(cta|cluster|gl|gpu|sys)",
    ops="nvvm.memory.barrier nvvm.fence.sync_restrict",
)
def _fence(call: Call) -> None:
    memory_fence(call, is_local=call[1] in ("cta", "cluster"))


@rule(
    r"llvm.nvvm.fence.proxy.(alias|async|tensormap)([\w.]*)",
    ops="nvvm.fence.proxy nvvm.fence.proxy.acquire nvvm.fence.proxy.release "
    "nvvm.fence.proxy.sync_restrict",
)
def _proxy_fence(call: Call) -> None:
    if call[1] == "tensormap":
        order = ProxyOrder.MAP_ACQUIRE if "acquire" in call[2] else ProxyOrder.MAP_RELEASE
        notify(ProxyFence(order))
    if call[1] == "async" and call[2] != ".global":
        notify(ProxyFence(ProxyOrder.SHARED))
    if call[1] == "async" and call[2] in ("", ".global"):
        notify(ProxyFence(ProxyOrder.GLOBAL))


@rule("llvm.nvvm.exit", Effect.SUSPENDS)
def _exit(call: Call) -> None:
    this_thread().coroutine = NULL
    suspend()


@rule(r"llvm.amdgcn.(s.(waitcnt|wait.\w+cnt|sleep|nop|setprio)|sched(.group)?.barrier|iglp.opt)")
@rule(
    r"llvm.nvvm.(nanosleep|griddepcontrol.[\w.]+|prefetchu?(.[\w.]+)?)",
    ops="nvvm.griddepcontrol",
)
@rule("llvm.amdgcn.(global|flat).prefetch|llvm.(prefetch|donothing|sideeffect)")
@rule("llvm.(lifetime.(start|end)|invariant.end|var.annotation)")
def _no_effect(call: Call) -> None:
    """Hints, markers, and waits for what the simulator finishes at once."""
