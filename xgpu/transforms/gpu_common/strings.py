"""Strings in device code, for formats and the messages of assertions."""

from itertools import count

from xdsl.dialects.builtin import i8
from xdsl.ir import SSAValue

from xgpu.dialects import llvm
from xgpu.transforms.conversion import ConversionRewriter


def string_size(text: str) -> int:
    """The size of a string in bytes, with the null after it."""
    return len(text.encode(errors="surrogateescape")) + 1


def string_constant(
    rewriter: ConversionRewriter, prefix: str, text: str, address_space: int = 0
) -> SSAValue:
    """A pointer to `text` with a null after it, in a global that equal strings share."""
    name = _earlier_string(rewriter, prefix, text + "\0", address_space)
    name = name or rewriter.symbol_namer().name_for((text, address_space), prefix)
    rewriter.declare(
        name, lambda: llvm.GlobalOp.string(name, text + "\0", address_space=address_space)
    )
    address = rewriter.emit(llvm.AddressOfOp(name, address_space=address_space))
    return rewriter.emit(llvm.GEPOp(address, llvm.ArrayType(string_size(text), i8), [0, 0]))


def _earlier_string(rewriter: ConversionRewriter, prefix: str, text: str, space: int) -> str | None:
    """The name of an equal global that an earlier lowering left in the module."""
    for name in (f"{prefix}{number}" for number in count()):
        if (known := rewriter.first_seen(name)) is None:
            break
        wanted = llvm.GlobalOp.string(name, text, address_space=space).properties
        if all(known.properties.get(key) == value for key, value in wanted.items()):
            return name
    return None
