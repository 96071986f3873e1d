"""C's promotion of variadic arguments, which every printf runtime expects."""

import re
from collections.abc import Iterator
from itertools import chain, repeat

from xdsl.dialects.builtin import IndexType, IntegerType, Signedness, bf16, f16, f32, f64, i32, i64
from xdsl.ir import Attribute, SSAValue
from xdsl.utils.hints import isa

from xgpu.dialects import gpu, llvm
from xgpu.support.errors import Error
from xgpu.transforms.conversion import ConversionRewriter, resize

FORMAT_PREFIX = "printfFormat_"

# What takes an argument: a conversion, and each `*` in it.
_SPECIFIER = re.compile(r"%%|%[-+ #0-9.hljzt*]*[a-zA-Z]")


def promoted_arguments(
    op: gpu.PrintfOp, rewriter: ConversionRewriter, *, narrowest_float: Attribute = f64
) -> Iterator[SSAValue]:
    """Each is converted as it is taken."""
    specifiers = [each for each in _SPECIFIER.findall(op.format.data) if each != "%%"]
    letters = "".join("d" * each.count("*") + each[-1] for each in specifiers)
    for argument, letter in zip(op.args, chain(letters, repeat("d")), strict=False):
        type, value = argument.type, rewriter.lowered(argument)
        if type in (f16, bf16, f32, f64):
            if type not in (narrowest_float, f64):
                value = rewriter.emit(llvm.FPExtOp(value, narrowest_float))
        elif isa(type, IntegerType) and type.bitwidth <= 64:
            value = _widen(rewriter, value, type, letter)
        elif not isinstance(type, IndexType):
            raise Error(f"printf cannot print a value of type {type}", hint="convert it first")
        yield value


def _widen(
    rewriter: ConversionRewriter, value: SSAValue, type: IntegerType, letter: str
) -> SSAValue:
    if type.signedness.data is Signedness.SIGNLESS:
        is_signed = type.bitwidth > 1 and letter in "di"
    else:
        is_signed = type.signedness.data is Signedness.SIGNED
    return resize(rewriter, value, i32 if type.bitwidth <= 32 else i64, signed=is_signed)
