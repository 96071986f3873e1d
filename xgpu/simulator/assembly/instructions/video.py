"""The video instructions on two or four lanes of a register, which CUDA's `__vadd4` and kin use."""

from collections.abc import Callable, Iterator

from xgpu.simulator.assembly.instruction import Instruction, instruction
from xgpu.simulator.emit.values import BOOL, I32, Int, composite, integer, intrinsic, vector

_OPERATIONS: dict[str, Callable[[Int, Int], Int]] = {
    "vadd": lambda a, b: a + b,
    "vsub": lambda a, b: a - b,
    "vavrg": lambda a, b: (a + b + (~(a + b).is_negative()).to(I32)).binary("ashr", 1),
    "vabsdiff": lambda a, b: intrinsic("abs", a - b, BOOL(0)),
    "vmin": lambda a, b: intrinsic("smin", a, b),
    "vmax": lambda a, b: intrinsic("smax", a, b),
}


def _width(it: Instruction) -> int:
    return 32 // int(it.opcode[-1])


def _lanes(it: Instruction, index: int) -> list[Int]:
    signed, word, width = it.kind("[su]32").is_signed, it.read(index, I32), _width(it)
    return [(word >> at).to(integer(width)).to(I32, signed=signed) for at in range(0, 32, width)]


def _pairs(it: Instruction) -> Iterator[tuple[Int, Int]]:
    return zip(_lanes(it, 1), _lanes(it, 2), strict=True)


def _deliver(it: Instruction, lanes: list[Int]) -> None:
    start, lane = it.read(3, I32), integer(_width(it))
    if it.take("add"):
        it.write(0, sum(lanes, start))
    else:
        it.write(0, composite(vector(len(lanes), lane), [each.to(lane) for each in lanes]))


@instruction(" ".join(name + count for name in _OPERATIONS for count in "24"), passive=True)
def _compute(it: Instruction) -> None:
    signed, size = it.kind("[su]32").is_signed, 1 << _width(it)
    lanes = [_OPERATIONS[it.opcode[:-1]](*pair) for pair in _pairs(it)]
    if it.take("sat"):
        low = -size // 2 if signed else 0
        raised = (intrinsic("smax", each, I32(low)) for each in lanes)
        lanes = [intrinsic("smin", each, I32(low + size - 1)) for each in raised]
    _deliver(it, lanes)


@instruction("vset2 vset4", passive=True)
def _compare(it: Instruction) -> None:
    name = it.need("eq|ne|[lg][te]")
    predicate = name if name in ("eq", "ne") else f"s{name}"
    _deliver(it, [a.compare(predicate, b).to(I32) for a, b in _pairs(it)])
