"""AMD's scalar instructions that have no result."""

from xgpu.simulator.assembly.instruction import Instruction, instruction
from xgpu.simulator.rules.base import Effect


@instruction("s_barrier", Effect.SUSPENDS)
def _barrier(it: Instruction) -> None:
    it.run("llvm.amdgcn.s.barrier", None)


@instruction("s_waitcnt s_waitcnt_vscnt s_wait_dscnt s_wait_loadcnt s_wait_storecnt", passive=True)
@instruction("s_nop s_sleep s_setprio", passive=True)
def _no_effect(it: Instruction) -> None:
    """Hints, and waits for what the simulator finishes at once."""
