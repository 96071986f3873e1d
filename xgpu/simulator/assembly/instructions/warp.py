"""Exchanges within a warp, and its matrix instructions."""

from xgpu.simulator.assembly.instruction import Instruction, instruction
from xgpu.simulator.emit.values import BOOL, F32, F64, I32, I64, structure, vector
from xgpu.simulator.rules.base import Effect
from xgpu.simulator.rules.products import whole_subgroup

_WITH_PREDICATE = structure(I32, BOOL)


@instruction("shfl.sync", Effect.SUSPENDS)
def _shuffle(it: Instruction) -> None:
    it.need("b32")
    name = f"llvm.nvvm.shfl.sync.{it.need('idx|up|down|bfly')}.i32"
    arguments = (it.read(index, I32) for index in (4, 1, 2, 3))
    it.write_pair(0, *it.run(name, _WITH_PREDICATE, *arguments).scalars())


@instruction("vote.sync", Effect.SUSPENDS)
def _vote(it: Instruction) -> None:
    mode = it.need("all|any|uni|ballot")
    result = it.kind("b32" if mode == "ballot" else "pred").type
    it.write(0, it.run(f"llvm.nvvm.vote.{mode}.sync", result, it.read(2, I32), it.read(1, BOOL)))


@instruction("match", Effect.SUSPENDS)
def _match(it: Instruction) -> None:
    it.need("sync")
    mode, type = it.need("any|all"), it.kind("b32|b64").type
    name, arguments = f"llvm.nvvm.match.{mode}.sync.{type}", (it.read(2, I32), it.read(1, type))
    if mode == "any":
        it.write(0, it.run(name, I32, *arguments))
    else:
        it.write_pair(0, *it.run(name, _WITH_PREDICATE, *arguments).scalars())


@instruction("redux.sync", Effect.SUSPENDS)
def _reduce(it: Instruction) -> None:
    operation, kind = it.need("add|and|or|xor|min|max"), it.kind("[bsuf]32")
    is_ordered = operation in ("min", "max") and kind.name[0] in "uf"
    name = f"llvm.nvvm.redux.sync.{kind.name[0] * is_ordered}{operation}{it.options('abs', 'NaN')}"
    it.write(0, it.run(name, kind.type, it.read(1, kind.type), it.read(2, I32)))


@instruction("elect.sync", Effect.SUSPENDS)
def _elect(it: Instruction) -> None:
    it.write_pair(0, *it.run("llvm.nvvm.elect.sync", _WITH_PREDICATE, it.read(1, I32)).scalars())


@instruction("activemask", Effect.CONVERGES)
def _active_mask(it: Instruction) -> None:
    it.need("b32")
    it.write(0, it.run("llvm.nvvm.activemask", I32))


@instruction("mma.sync.aligned", Effect.SUSPENDS)
def _multiply_matrices(it: Instruction) -> None:
    form = it.options(r"m\d+n\d+k\d+", "row|col", "row|col", "satfinite")
    types = [it.need(r"b?f16|t?f32|f64|[su][48]|s32|e4m3|e5m2") for _ in "dabc"]
    factor = F64 if types[1] == "f64" else I32
    total = {"f64": F64, "f32": F32}.get(types[3], I32)
    parts = ((1, factor), (2, factor), (3, total))
    registers = [it.read(each, type) for index, type in parts for each in it.elements(index)]
    result = vector(len(it.elements(0)), I64 if types[0] == "f64" else I32)
    it.write(0, it.run(f"llvm.nvvm.mma{form}.{'.'.join(types)}", result, *registers))


@instruction("ldmatrix stmatrix", Effect.SUSPENDS)
def _move_matrices(it: Instruction) -> None:
    form = it.options("sync", "aligned", "m8n8", "x[124]", "trans", "b16")
    name, memory = f"llvm.nvvm.{it.opcode}{form}", it.space()
    if it.opcode == "ldmatrix":
        it.write(0, it.run(name, vector(len(it.elements(0)), I32), it.pointer(1, memory)))
    else:
        it.run(name, None, it.pointer(0, memory), *(it.read(each, I32) for each in it.elements(1)))


@instruction("movmatrix.sync.aligned.m8n8.trans.b16", Effect.SUSPENDS)
def _transpose_matrix(it: Instruction) -> None:
    meeting = whole_subgroup(it.call, it.read(1, I32))
    row, column = meeting.lane >> 2, (meeting.lane & 3) * 2
    pairs = (meeting.read((column + half) * 4 + (row >> 1), I32) for half in range(2))
    low, high = (pair >> (row & 1) * 16 & 0xFFFF for pair in pairs)
    it.write(0, high << 16 | low)
