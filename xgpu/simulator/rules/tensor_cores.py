"""NVIDIA's matrix instructions."""

from collections.abc import Iterator

from xgpu.simulator.core.events import Mode
from xgpu.simulator.core.observing import notify
from xgpu.simulator.emit.control import when
from xgpu.simulator.emit.functions import constant_bytes
from xgpu.simulator.emit.values import I8, I16, I32, I64, Value, integer
from xgpu.support.errors import Error

from . import fragments
from .base import Call, Effect, Pointer, Transfer, rule
from .fragments import Layout
from .pointers import offset_of
from .products import BITS, Operand, elements, multiply, registers, whole_subgroup
from .waiting import synchronise_subgroup

_SHAPE = "m(?P<m>8|16|32)n(?P<n>8|16|32)k(?P<k>4|8|16|32|64|128)"
_LAYOUTS = "(?P<a>row|col).(?P<b>row|col)"
_TYPE = "(?:b?f16|t?f32|f64|[su][48]|s32|e4m3|e5m2)"
_TYPES = f"(?P<types>(?:.{_TYPE})+)"


def _layout(call: Call, matrix: str, kind: str) -> Layout:
    m, n, k = (int(call[each]) for each in "mnk")
    packed = max(32 // BITS[kind], 1)
    if (m, n, k) == (8, 8, 4) and kind != "f64" and "wmma" not in call[0]:
        if matrix == "c":
            return fragments.quad_pair(along_row=True) if kind == "f16" else fragments.quad_pair_f32
        return fragments.quad_pair(along_row=call[matrix] == {"a": "row", "b": "col"}[matrix])
    if matrix == "a":
        return fragments.nvidia(m, k, packed)
    return (
        fragments.nvidia(n, k, packed, across=True) if matrix == "b" else fragments.nvidia(m, n, 2)
    )


def _kinds(call: Call) -> tuple[str, str, str, str]:
    """The element types of A, B, C and D, from the few that the name spells out."""
    match call["types"].split(".")[1:]:
        case [d, a, b, c]:
            return a, b, c, d
        case ["f16" | "f32" as d, c]:
            return "f16", "f16", c, d
        case [a, *others]:
            c = "s32" if a[0] in "su" else "f64" if a == "f64" else "f32"
            return a, (others or [a])[0], c, c
        case _:
            raise AssertionError("the pattern has a type")


@rule(
    f"llvm.nvvm.mma.{_SHAPE}.{_LAYOUTS}(?P<clamp>.satfinite)?{_TYPES}",
    Effect.SUSPENDS,
    ops="nvvm.mma.sync",
)
@rule(
    f"llvm.nvvm.wmma.{_SHAPE}.mma.{_LAYOUTS}{_TYPES}(?P<clamp>.satfinite)?",
    Effect.SUSPENDS,
    ops="nvvm.wmma.mma",
)
def _multiply(call: Call) -> Value:
    (a, b, c, d), (m, n, k) = _kinds(call), (int(call[each]) for each in "mnk")
    counts = [m * k // 32, n * k // 32]
    if "wmma" in call[0] and a == "f16":
        counts = [16, 16]
    elif (m, n, k, a) == (8, 8, 4, "f16"):
        counts = [4, 4]
        if c != d:
            raise Error(f"cannot simulate '{call[0]}', which changes the result's layout")
    first, second = (count * BITS[a] // (call.argument(0).type.bits or 1) for count in counts)
    parts = (
        call.arguments[:first],
        call.arguments[first:][:second],
        call.arguments[first + second :],
    )
    left, right, addend = (
        Operand(elements(part, kind), kind, _layout(call, matrix, kind))
        for matrix, kind, part in zip("abc", (a, b, c), parts, strict=True)
    )
    sums = multiply(call, left, right, addend, k, d, saturate=bool(call["clamp"]))
    return registers(call.result, sums)


def _places(call: Call, count: int) -> Iterator[Pointer]:
    """Where each element of this lane's fragment is in memory."""
    matrix, kind = call["matrix"].replace("d", "c"), call["type"]
    layout, lane = _layout(call, matrix, kind), whole_subgroup(call).lane
    places = [layout(lane, index)[1:] for lane in range(32) for index in range(count)]
    is_transposed = (call["order"] == "col") != (matrix == "b")
    table = bytes(n for place in places for n in (place[::-1] if is_transposed else place))
    own, stride = constant_bytes(table) + lane * (2 * count), call.integer(-1).to(I64, signed=True)
    synchronise_subgroup(call, I32(-1))
    for index in range(count):
        major, minor = ((own + 2 * index + part).load(I8).to(I64) for part in (0, 1))
        yield call.pointer(0).moved((major * stride + minor) * (BITS[kind] // 8))


_FRAGMENT = "(?P<matrix>[abcd]).(?P<order>row|col).stride.(?P<type>b?f16|t?f32|f64|[su]8|s32)"


@rule(f"llvm.nvvm.wmma.{_SHAPE}.load.{_FRAGMENT}", Effect.SUSPENDS, ops="nvvm.wmma.load")
def _load_fragment(call: Call) -> Value:
    element = integer(BITS[call["type"]])
    places = _places(call, call.result.bits // element.bits)
    return registers(call.result, [call.load(place, element) for place in places])


@rule(f"llvm.nvvm.wmma.{_SHAPE}.store.{_FRAGMENT}", Effect.SUSPENDS, ops="nvvm.wmma.store")
def _store_fragment(call: Call) -> None:
    values = elements(call.arguments[1:-1], call["type"])
    for value, place in zip(values, _places(call, len(values)), strict=True):
        call.store(place, value)
    # Nobody knows which lane has stored what, so the whole warp must count as the writer.
    synchronise_subgroup(call, I32(-1))


def _matrix_places(call: Call) -> Iterator[Pointer]:
    """Each group of eight lanes gives the addresses of the rows of one 8 by 8 matrix."""
    pointer = call.pointer(0)
    meeting = whole_subgroup(call, pointer.value)
    lane, call.has_own_transfers = meeting.lane, True
    with when(lane < 8 * int(call[1])):
        notify(Transfer(call, pointer, 16, Mode.READ if call.result_type else Mode.WRITE))
    for matrix in range(int(call[1])):
        for half in range(2):
            row, column = lane >> 2, (lane & 3) * 2 + half
            row, column = (column, row) if call[2] else (row, column)
            start = meeting.read(row + 8 * matrix, pointer.value.type)
            excess = offset_of(start) & 15
            message = "misaligned address: a row starts {} bytes past a multiple of 16"
            call.assume(excess == 0, message, excess)
            yield Pointer(start, pointer.memory).moved(column * 2)


_ROWS = "sync.aligned.m8n8.x([124])(.trans)?.b16"


@rule(f"llvm.nvvm.ldmatrix.{_ROWS}", Effect.SUSPENDS, ops="nvvm.ldmatrix")
def _load_matrices(call: Call) -> Value:
    return registers(call.result, [call.load(place, I16) for place in _matrix_places(call)])


@rule(f"llvm.nvvm.stmatrix.{_ROWS}", Effect.SUSPENDS, ops="nvvm.stmatrix")
def _store_matrices(call: Call) -> None:
    values = elements(call.arguments[1:], "f16")
    if len(values) != 2 * int(call[1]):
        raise Error(f"cannot simulate '{call[0]}' without one register for each matrix")
    for value, place in zip(values, _matrix_places(call), strict=True):
        call.store(place, value)
