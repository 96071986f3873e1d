"""Comparisons and selections."""

from xgpu.simulator.assembly.instruction import Instruction, Kind, instruction
from xgpu.simulator.emit.values import (
    BOOL,
    I32,
    Int,
    Value,
    call,
    composite,
    integer,
    select,
    vector,
)
from xgpu.simulator.rules.rounding import flushed

_UNSIGNED = {"lo": "ult", "ls": "ule", "hi": "ugt", "hs": "uge"}
_CLASSES = {"notanumber": 0x3, "infinite": 0x204, "subnormal": 0x90}
_CLASSES |= {"finite": 0x1F8, "number": 0x3FC, "normal": 0x168}
"""Masks of `llvm.is.fpclass`. To PTX, zero is normal."""


def _predicate(it: Instruction, kind: Kind) -> str:
    if kind.is_float:
        name = it.need("(eq|ne|[lg][te])u?|num|nan")
        return {"num": "ord", "nan": "uno"}.get(name) or (name[2:] or "o") + name[:2]
    name = it.need("eq|ne|[lg][te]|l[os]|h[is]")
    return _UNSIGNED.get(name) or ("" if name in ("eq", "ne") else "us"[kind.is_signed]) + name


def _lanes(it: Instruction, kind: Kind, *indices: int) -> list[list[Value]]:
    flushes = kind.is_float and bool(it.take("ftz"))
    operands = (it.read(index, kind.type).scalars() for index in indices)
    return [[flushed(each) if flushes else each for each in lanes] for lanes in operands]


def _compared(it: Instruction, kind: Kind, *, with_inverse: bool) -> list[Int]:
    """The outcome for each lane, or for a scalar and its inverse, joined with a third operand."""
    predicate = _predicate(it, kind)
    outcomes = [a.compare(predicate, b) for a, b in zip(*_lanes(it, kind, 1, 2), strict=True)]
    outcomes += [~outcomes[0]] if with_inverse and len(outcomes) == 1 else []
    logic = it.take("and|or|xor")
    return [each.binary(logic, it.read(3, BOOL)) if logic else each for each in outcomes]


@instruction("setp", passive=True)
def _set_predicate(it: Instruction) -> None:
    it.write_pair(0, *_compared(it, it.kind(), with_inverse=True))


@instruction("set", passive=True)
def _set(it: Instruction) -> None:
    result, kind = it.kind(), it.kind()
    outcomes = _compared(it, kind, with_inverse=False)
    true = result.element(1) if result.is_float else integer(result.type.bits // len(outcomes))(-1)
    lanes = [select(each, true, 0) for each in outcomes]
    it.write(0, composite(vector(len(lanes), true.type), lanes))


@instruction("selp", passive=True)
def _select(it: Instruction) -> None:
    type = it.kind().type
    it.write(0, select(it.read(3, BOOL), it.read(1, type), it.read(2, type)))


@instruction("slct", passive=True)
def _select_by_sign(it: Instruction) -> None:
    type, kind = it.kind().type, it.kind("[sf]32")
    is_chosen = _lanes(it, kind, 3)[0][0].compare("oge" if kind.is_float else "sge", 0)
    it.write(0, select(is_chosen, it.read(1, type), it.read(2, type)))


@instruction("testp", passive=True)
def _classify(it: Instruction) -> None:
    value, mask = it.read(1, it.kind("f32|f64").type), _CLASSES[it.need("|".join(_CLASSES))]
    it.write(0, call(f"llvm.is.fpclass.{value.type.mangled}", BOOL, value, I32(mask)))
