"""Branches, barriers and fences."""

from xgpu.simulator.assembly.instruction import Instruction, instruction
from xgpu.simulator.emit.values import BOOL, I32
from xgpu.simulator.rules.base import Effect
from xgpu.simulator.rules.pointers import Memory


@instruction("bra", passive=True)
def _branch(it: Instruction) -> None:
    """The snippet makes the jump, as it has the labels."""
    it.take("uni")
    it.operand(0)


@instruction("exit", Effect.SUSPENDS)
def _exit(it: Instruction) -> None:
    it.run("llvm.nvvm.exit", None)


@instruction("trap")
def _trap(it: Instruction) -> None:
    it.run("llvm.trap", None)


@instruction("nanosleep", passive=True)
def _sleep(it: Instruction) -> None:
    it.need("u32")
    it.run("llvm.nvvm.nanosleep", None, it.read(0, I32))


@instruction("griddepcontrol")
def _wait_for_grid(it: Instruction) -> None:
    it.run(f"llvm.nvvm.griddepcontrol.{it.need('wait|launch_dependents')}", None)


@instruction("bar barrier", Effect.SUSPENDS)
def _barrier(it: Instruction) -> None:
    it.take("cta")
    aligned = ".aligned" * bool(it.take("aligned") or it.opcode == "bar")
    action = it.need("sync|arrive|red")
    if action != "red":
        numbers = [it.read(index, I32) for index in range(min(len(it.operands), 2) or 1)]
        form = "count" if len(numbers) == 2 else "all"
        return it.run(f"llvm.nvvm.barrier.cta.{action}{aligned}.{form}", None, *numbers)
    reduction, has_count = it.need("popc|and|or"), len(it.operands) > 3
    result = it.kind("u32" if reduction == "popc" else "pred").type
    numbers = [it.read(index, I32) for index in range(1, 2 + has_count)]
    name = f"llvm.nvvm.barrier.cta.red.{reduction}{aligned}.{'count' if has_count else 'all'}"
    return it.write(0, it.run(name, result, *numbers, it.read(2 + has_count, BOOL)))


@instruction("bar.warp.sync", Effect.SUSPENDS)
def _warp_barrier(it: Instruction) -> None:
    it.run("llvm.nvvm.bar.warp.sync", None, it.read(0, I32))


@instruction("barrier.cluster.arrive barrier.cluster.wait", Effect.SUSPENDS)
def _cluster_barrier(it: Instruction) -> None:
    it.options("release" if it.opcode.endswith("arrive") else "acquire", "aligned")
    it.run(f"llvm.nvvm.{it.opcode}{it.options('relaxed')}", None)


_RESTRICTED = "sync_restrict::shared::(cta|cluster)"


@instruction("membar fence", passive=True)
def _fence(it: Instruction) -> None:
    it.options("sc|acq_rel|acquire|release", f"mbarrier_init|{_RESTRICTED}")
    it.run(f"llvm.nvvm.{it.opcode}.{it.need('cta|cluster|gl|gpu|sys')}", None)


@instruction("membar.proxy fence.proxy", passive=True)
def _proxy_fence(it: Instruction) -> None:
    kind = it.need("alias|async|async::generic|tensormap::generic")
    if kind.endswith("generic"):
        kind += "." + it.need("acquire|release")
        it.take(_RESTRICTED)
        it.need("cta|cluster|gpu|sys")
    if kind == "tensormap::generic.acquire":
        it.pointer(0, Memory.HOST)
        it.read(1, I32)
    space = it.options("global|shared::(cta|cluster)") if kind == "async" else ""
    it.run(f"llvm.nvvm.fence.proxy.{kind}{space}".replace("::", "_"), None)
