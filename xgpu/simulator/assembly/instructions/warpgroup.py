"""`wgmma` and `setmaxnreg`."""

import re

from xgpu.simulator.assembly.instruction import Instruction, instruction
from xgpu.simulator.asynchronous.products import MAX_COLUMNS
from xgpu.simulator.emit.values import BOOL, I32, I64, scratch
from xgpu.simulator.rules.base import Effect
from xgpu.simulator.rules.warpgroup import Factor, depth_of, multiply
from xgpu.support.errors import Error

PRODUCT = "wgmma.mma_async.sync.aligned"
_TYPES = re.compile(
    r"f(16|32)\.(f16\.f16|(e4m3|e5m2)\.(e4m3|e5m2))|f32\.(bf16\.bf16|tf32\.tf32)"
    r"|s32\.([su]8\.[su]8|b1\.b1)"
)


@instruction("wgmma.fence.sync.aligned wgmma.commit_group.sync.aligned")
def _mark(it: Instruction) -> None:
    it.run(f"llvm.nvvm.{it.opcode}", None)


@instruction("wgmma.wait_group.sync.aligned", Effect.SUSPENDS | Effect.IN_STEP)
def _wait(it: Instruction) -> None:
    it.run(f"llvm.nvvm.{it.opcode}", None, I64(it.constant(0)))


@instruction("setmaxnreg", Effect.SUSPENDS)
def _set_registers(it: Instruction) -> None:
    form = it.options("inc|dec", "sync", "aligned", "u32")
    it.run(f"llvm.nvvm.setmaxnreg{form}", None, I32(it.constant(0)))


def _is_chosen(it: Instruction, index: int, chosen: int, other: int) -> bool:
    if (value := it.constant(index)) not in (chosen, other):
        raise Error(f"operand {index} is {value}, not {other} or {chosen}")
    return value == chosen


@instruction(PRODUCT, Effect.SUSPENDS)
def _multiply(it: Instruction) -> None:
    columns, depth = map(int, it.need(r"m64n\d{1,3}k\d{1,3}")[4:].split("k"))
    total, left, right = kinds = [it.need("b?f16|t?f32|[su]8|s32|e4m3|e5m2|b1") for _ in "dab"]
    is_shape = depth == depth_of(left) and columns in range(8, MAX_COLUMNS + 1, 8)
    if not (is_shape and _TYPES.fullmatch(".".join(kinds))):
        raise Error("PTX has no such shape and types")
    if left == "b1":
        it.need("and")
        it.need("popc")
    sums, registers = it.elements(0), it.elements(1)
    if len(sums) != columns // (4 if total == "f16" else 2) or len(registers) not in (1, 4):
        raise Error("its registers do not fit its shape")
    in_memory = len(registers) == 1
    a = Factor(left, it.read(1, I64) if in_memory else [it.read(each, I32) for each in registers])
    b = Factor(right, it.read(2, I64))
    if total != "s32":
        a = a._replace(is_negated=_is_chosen(it, 4, -1, 1))
        b = b._replace(is_negated=_is_chosen(it, 5, -1, 1))
    if left in ("f16", "bf16"):
        a = a._replace(is_transposed=in_memory and _is_chosen(it, 6, 1, 0))
        b = b._replace(is_transposed=_is_chosen(it, 6 + in_memory, 1, 0))
    saturate, memory = total == "s32" and bool(it.take("satfinite")), scratch(4 * len(sums))
    for index, each in enumerate(sums):
        (memory + 4 * index).store(it.read(each, I32))
    multiply(it.call, a, b, memory, total, columns, it.read(3, BOOL), saturate)
    for index, each in enumerate(sums):
        it.write(each, (memory + 4 * index).load(I32))
