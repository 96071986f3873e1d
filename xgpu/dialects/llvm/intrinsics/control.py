"""Coroutines, variadic arguments and exception handling."""

from xdsl.dialects.builtin import i1, i8, i32
from xdsl.ir import Attribute
from xdsl.irdl import operand_def, result_def

from xgpu.dialects.llvm.constraints import ANY_TYPE
from xgpu.dialects.llvm.syntax import Value
from xgpu.dialects.llvm.types import PointerType, TokenType
from xgpu.dialects.utils import IntrinsicCall

from .base import LLVMIntrinsicOp


class _ValueOp(LLVMIntrinsicOp):
    res = result_def(ANY_TYPE)
    assembly_format = "operands attr-dict `:` functional-type(operands, results)"


class CoroIdOp(_ValueOp, op="llvm.intr.coro.id"):
    """The token that stands for this coroutine."""

    align = operand_def(i32)
    promise = operand_def(PointerType)
    coroaddr = operand_def(PointerType)
    fnaddrs = operand_def(PointerType)

    def __init__(self, align: Value, promise: Value, coroaddr: Value, fnaddrs: Value):
        self._build([align, promise, coroaddr, fnaddrs], TokenType())


class CoroBeginOp(_ValueOp, op="llvm.intr.coro.begin"):
    """Sets up the frame in `mem`, and gives the coroutine's handle."""

    token = operand_def(TokenType())
    mem = operand_def(PointerType)

    def __init__(self, token: Value, mem: Value) -> None:
        self._build([token, mem], PointerType())


class _CoroFrameOp(_ValueOp):
    """The size or the alignment of the coroutine's frame."""

    assembly_format = "attr-dict `:` type($res)"
    OVERLOADS = ("res",)

    def __init__(self, result_type: Attribute) -> None:
        self._build([], result_type)


class CoroSizeOp(_CoroFrameOp, op="llvm.intr.coro.size"): ...


class CoroAlignOp(_CoroFrameOp, op="llvm.intr.coro.align"): ...


class CoroSaveOp(_ValueOp, op="llvm.intr.coro.save"):
    """Saves the state from which the coroutine will resume."""

    handle = operand_def(PointerType)

    def __init__(self, handle: Value) -> None:
        self._build([handle], TokenType())


class CoroSuspendOp(_ValueOp, op="llvm.intr.coro.suspend"):
    """Gives -1 on suspending, 0 on being resumed and 1 on being destroyed."""

    save = operand_def(TokenType())
    final = operand_def(i1)
    assembly_format = "$save `,` $final attr-dict `:` type($res)"

    def __init__(self, save: Value, final: Value) -> None:
        self._build([save, final], i8)


class CoroEndOp(_ValueOp, op="llvm.intr.coro.end"):
    """Marks where control returns to the caller."""

    handle = operand_def(PointerType)
    unwind = operand_def(i1)
    retvals = operand_def(TokenType())

    def __init__(self, handle: Value, unwind: Value, retvals: Value) -> None:
        self._build([handle, unwind, retvals], i1)


class CoroFreeOp(_ValueOp, op="llvm.intr.coro.free"):
    """The memory of the frame, or null if it needs no freeing."""

    id = operand_def(TokenType())
    handle = operand_def(PointerType)

    def __init__(self, id: Value, handle: Value) -> None:
        self._build([id, handle], PointerType())


class CoroPromiseOp(_ValueOp, op="llvm.intr.coro.promise"):
    """The promise of a handle or, if `from_`, the handle of a promise."""

    handle = operand_def(PointerType)
    align = operand_def(i32)
    from_ = operand_def(i1)

    def __init__(self, handle: Value, align: Value, from_: Value) -> None:
        self._build([handle, align, from_], PointerType())


class CoroResumeOp(LLVMIntrinsicOp, op="llvm.intr.coro.resume"):
    """Runs a suspended coroutine until it next suspends."""

    handle = operand_def(PointerType)
    assembly_format = "$handle attr-dict `:` type($handle)"

    def __init__(self, handle: Value) -> None:
        self._build([handle])


class _ArgumentListOp(LLVMIntrinsicOp):
    """Begins or ends a walk over a function's variadic arguments."""

    arg_list = operand_def(PointerType)
    assembly_format = "$arg_list attr-dict `:` type($arg_list)"

    def __init__(self, arg_list: Value) -> None:
        self._build([arg_list])

    def intrinsic_call(self) -> IntrinsicCall:
        name = self.intrinsic_name().replace(".va", ".va_")
        return IntrinsicCall(name, self.operands, self.operand_types)


class VaStartOp(_ArgumentListOp, op="llvm.intr.vastart"): ...


class VaEndOp(_ArgumentListOp, op="llvm.intr.vaend"): ...


class VaCopyOp(LLVMIntrinsicOp, op="llvm.intr.vacopy"):
    """Copies the position of a walk over variadic arguments."""

    dest_list = operand_def(PointerType)
    src_list = operand_def(PointerType)
    assembly_format = "$src_list `to` $dest_list attr-dict `:` type(operands)"
    INTRINSIC = "llvm.va_copy"
    OVERLOADS = ("dest_list",)

    def __init__(self, dest_list: Value, src_list: Value) -> None:
        self._build([dest_list, src_list])


class EhTypeidForOp(_ValueOp, op="llvm.intr.eh.typeid.for"):
    """The number by which a landing pad tells a type of exception."""

    type_info = operand_def(PointerType)
    OVERLOADS = ("type_info",)

    def __init__(self, type_info: Value) -> None:
        self._build([type_info], i32)
