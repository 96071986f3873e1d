"""AMD's matrix instructions: MFMA on CDNA, and WMMA on RDNA 3 and 4."""

from xgpu.simulator.emit.values import Value, composite
from xgpu.support.errors import Error

from . import fragments
from .base import Call, Effect, rule
from .products import Operand, decode, elements, multiply, registers
from .waiting import Meeting

_KINDS = {"i8": "s8", "i32": "s32", "xf32": "tf32", "fp8": "e4m3", "bf8": "e5m2"}


def _kind(call: Call, word: str) -> str:
    is_fnuz = word in ("fp8", "bf8") and call.chip.name == "gfx942"
    return _KINDS.get(word, word) + "fnuz" * is_fnuz


def _operand(call: Call, register: Value, kind: str, rows: int, depth: int) -> Operand:
    bits = elements([register], kind)
    blocks = call.chip.subgroup_size * len(bits) // (rows * depth)
    return Operand(bits, kind, fragments.amd_operand(rows, blocks, len(bits)))


def _broadcast_lanes(call: Call, value: Value, pattern: int) -> Value:
    """The `blgp` modifier: which lane's B a lane takes for its own."""
    if pattern == 0:
        return value
    meeting = Meeting(call, value)
    lane = meeting.lane
    sources = {1: lane & 31, 2: lane | 32, 3: lane + 16 & 63}
    return meeting.read(sources.get(pattern, lane & 15 | 16 * (pattern & 3)), value.type)


@rule(
    r"llvm.amdgcn.mfma.(f32|i32|f64).(4|16|32)x\d+x([1-9]\d?).?"
    "(b?f16|x?f32|f64|i8|fp8|bf8)(?:.(fp8|bf8)|.1k)?",
    Effect.CONVERGES,
)
def _mfma(call: Call) -> Value:
    result, size, depth = _kind(call, call[1]), int(call[2]), int(call[3])
    group, chosen, pattern = map(call.constant, (3, 4, 5))
    if result == "f64" and (group or pattern):
        raise Error(f"cannot simulate the modifiers of '{call[0]}'")
    moved = _broadcast_lanes(call, call.argument(1), pattern)
    a = _operand(call, call.argument(0), _kind(call, call[4]), size, depth)
    b = _operand(call, moved, _kind(call, call[5] or call[4]), size, depth)
    layout = (fragments.mfma_f64_result if result == "f64" else fragments.mfma_result)(size)
    c = Operand(elements([call.argument(2)], result), result, layout)
    return registers(call.result, multiply(call, a, b, c, depth, result, a_block=(group, chosen)))


@rule("llvm.amdgcn.wmma.(f32|b?f16).16x16x(16).(b?f16|fp8|bf8)(?:.(fp8|bf8))?", Effect.CONVERGES)
@rule("llvm.amdgcn.wmma.(i32).16x16x(16|32).iu([48])()", Effect.CONVERGES)
def _wmma(call: Call) -> Value:
    result, depth, is_rdna3 = _kind(call, call[1]), int(call[2]), call.chip.chipset.major == 11
    if result == "s32":
        kinds = [("s" if call.constant(index) else "u") + call[3] for index in (0, 2)]
        places, saturate = (1, 3, 4), bool(call.constant(5))
    else:
        kinds = [_kind(call, word) for word in (call[3], call[4] or call[3])]
        places, saturate = (0, 1, 2), False
    a, b = (_operand(call, call.argument(places[i]), kinds[i], 16, depth) for i in range(2))
    held = elements([call.argument(places[2])], result)
    # RDNA 3 gives a 16-bit result a whole register, and `opsel` says which half of it.
    used = slice(call.constant(3), None, 2) if len(held) == 16 else slice(None)
    c = Operand(held[used], result, fragments.rdna3_result if is_rdna3 else fragments.rdna4_result)
    sums = list[Value](held)
    sums[used] = multiply(call, a, b, c, depth, result, saturate=saturate)
    return registers(call.result, sums)


@rule("llvm.amdgcn.cvt(.pk)?.f32.(fp8|bf8)")
def _extend_float8(call: Call) -> Value:
    kind, count = _kind(call, call[2]), 2 if call[1] else 1
    chosen = elements([call.integer(0)], kind)[count * call.constant(1) % 4 :][:count]
    return composite(call.result, [decode(bits, kind) for bits in chosen])
