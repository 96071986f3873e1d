"""mbarriers."""

from xgpu.simulator.assembly.instruction import Instruction, instruction
from xgpu.simulator.emit.values import BOOL, I32, I64
from xgpu.simulator.rules.base import Effect, Pointer


def _address(it: Instruction, index: int) -> Pointer:
    it.need("b64")
    return it.pointer(index, it.space())


def _ordering(it: Instruction, usual: str) -> str:
    it.options(usual, "cta|cluster")
    return it.options("relaxed")


@instruction("mbarrier.init", Effect.SUSPENDS)
def _initialise(it: Instruction) -> None:
    it.run("llvm.nvvm.mbarrier.init", None, _address(it, 0), it.read(1, I32))


@instruction("mbarrier.inval")
def _invalidate(it: Instruction) -> None:
    it.run("llvm.nvvm.mbarrier.inval", None, _address(it, 0))


@instruction("mbarrier.expect_tx mbarrier.complete_tx")
def _count_bytes(it: Instruction) -> None:
    it.options("relaxed", "cta|cluster")
    it.run(f"llvm.nvvm.{it.opcode.replace('_', '.')}", None, _address(it, 0), it.read(1, I32))


@instruction("mbarrier.arrive mbarrier.arrive_drop")
def _arrive(it: Instruction) -> None:
    form = it.options("expect_tx|noComplete")
    name = f"llvm.nvvm.{it.opcode}{form}".replace("_", ".") + _ordering(it, "release")
    count = [it.read(2, I32)] if form or len(it.operands) > 2 else []
    it.write(0, it.run(name, I64, _address(it, 1), *count))


@instruction("mbarrier.pending_count", passive=True)
def _pending_count(it: Instruction) -> None:
    it.need("b64")
    it.write(0, it.run("llvm.nvvm.mbarrier.pending.count", I32, it.read(1, I64)))


@instruction("mbarrier.test_wait mbarrier.try_wait", Effect.POLLS, passive=True)
def _test(it: Instruction) -> None:
    phase = it.read(2, I32 if it.take("parity") else I64)
    if it.opcode.endswith("try_wait") and len(it.operands) > 3:
        it.read(3, I32)
    name = f"llvm.nvvm.mbarrier.test.wait{_ordering(it, 'acquire')}"
    it.write(0, it.run(name, BOOL, _address(it, 1), phase))


@instruction("cp.async.mbarrier.arrive")
def _arrive_after_copies(it: Instruction) -> None:
    it.run(f"llvm.nvvm.{it.opcode}{it.options('noinc')}", None, _address(it, 0))
