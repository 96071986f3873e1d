"""Printing, assertions and traps."""

from xgpu.simulator.core.reporting import TRAP, Problem, fail
from xgpu.simulator.core.state import Piece, the_launch
from xgpu.simulator.emit import values
from xgpu.simulator.emit.control import when
from xgpu.simulator.emit.values import F64, I32, I64, Float, Int, Value

from .base import Call, rule
from .pointers import to_host

HOST_CALLS = ("__ockl_printf_", "__ockl_fprintf_")
"""The prefixes of the library functions whose own code needs a driver to answer it."""


def _send(piece: Piece, *words: Int) -> None:
    padded = (*words, I64(0), I64(0))[:2]
    values.call(the_launch().print, None, I32(piece), *padded)


def _address(call: Call, index: int) -> Int:
    pointer = call.pointer(index)
    return to_host(pointer.value, pointer.memory).address()


@rule("vprintf")
def _print_packed(call: Call) -> Value:
    _send(Piece.PACKED, _address(call, 0), _address(call, 1))
    return I32(0)


@rule("printf")
def _print_variadic(call: Call) -> Value:
    """OpenCL's `printf` takes its arguments as they are, without C's promotions."""
    _send(Piece.STRING, _address(call, 0), I64(-1))
    for index, argument in enumerate(call.arguments[1:], 1):
        if index in call.pointers:
            _send(Piece.NUMBER, _address(call, index))
        elif isinstance(argument, Float):
            _send(Piece.NUMBER, argument.to(F64).as_bits())
        else:
            _send(Piece.NUMBER, call.integer(index).to(I64, signed=argument.type.bits > 1))
    _send(Piece.END, call.site().to(I64))
    return I32(0)


@rule("__ockl_printf_begin|__ockl_fprintf_std(out|err)_begin")
def _begin_message(call: Call) -> Value:
    return I64(0)


def _end_message(call: Call) -> Value:
    with when(call.integer(-1) != 0):
        _send(Piece.END, call.site().to(I64))
    return I64(0)


@rule("__ockl_f?printf_append_string_n")
def _append_string(call: Call) -> Value:
    _send(Piece.STRING, _address(call, 1), call.integer(2).to(I64))
    return _end_message(call)


@rule("__ockl_f?printf_append_args")
def _append_numbers(call: Call) -> Value:
    for index in range(len(call.arguments) - 3):
        with when(call.integer(1) > index):
            _send(Piece.NUMBER, call.integer(2 + index).to(I64))
    return _end_message(call)


@rule("__assertfail|__assert_fail")
def _assertion(call: Call) -> None:
    fail(Problem("assertion failed in {thread}: {:text}"), call.site(), _address(call, 0))


@rule("llvm.(debug|ubsan)?trap")
def _trap(call: Call) -> None:
    fail(TRAP, call.site())
