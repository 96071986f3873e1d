"""Conversions between types."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from xdsl.dialects.builtin import IntegerType, UnitAttr, i32
from xdsl.interfaces import HasFolderInterface
from xdsl.ir import Attribute, OpResult, SSAValue
from xdsl.irdl import operand_def, opt_prop_def, result_def, traits_def
from xdsl.traits import Pure
from xdsl.utils.exceptions import VerifyException

from xgpu.dialects.utils import DialectOp, as_vector, scalar_type, unit_if, with_scalar_type
from xgpu.dialects.utils.constants import integer_attr
from xgpu.ir import ViewOf

from .arithmetic import OverflowOp
from .attributes import DereferenceableAttr
from .constraints import FLOAT_LIKE, INTEGER_LIKE, NON_AGGREGATE, POINTER_LIKE
from .enums import Overflow
from .syntax import Properties, Value
from .types import PointerType


class CastOp(DialectOp):
    """Converts `arg` to the type of `res`."""

    if TYPE_CHECKING:
        arg: SSAValue
        res: OpResult

    traits = traits_def(Pure())
    assembly_format = "$arg attr-dict `:` type($arg) `to` type($res)"

    def __init__(self, arg: Value, type: Attribute) -> None:
        self._initialize(arg, type, {})

    def _initialize(self, arg: Value, type: Attribute, properties: Properties) -> None:
        self.init_flat([arg], [type], properties)


class NonNegCastOp(CastOp):
    """A cast from an unsigned integer, which can promise that the top bit is clear."""

    non_neg = opt_prop_def(UnitAttr, prop_name="nonNeg")

    assembly_format = "(`nneg` $nonNeg^)? $arg attr-dict `:` type($arg) `to` type($res)"

    def __init__(self, arg: Value, type: Attribute, *, non_neg: bool = False) -> None:
        self._initialize(arg, type, {"nonNeg": unit_if(non_neg)})


class _ReversibleCastOp(CastOp, HasFolderInterface):
    def fold(self) -> Sequence[SSAValue] | None:
        """Folds away a cast to the same type, or a cast there and back."""
        if self.arg.type == self.res.type:
            return (self.arg,)
        if isinstance(before := self.arg.owner, type(self)) and before.arg.type == self.res.type:
            return (before.arg,)
        return None


def _verify_extension(source: Attribute, target: Attribute) -> None:
    narrow, wide = scalar_type(source), scalar_type(target)
    if with_scalar_type(source, wide) != target:
        raise VerifyException(f"cannot change the shape, as from {source} to {target}")
    assert isinstance(narrow, IntegerType)
    assert isinstance(wide, IntegerType)
    if wide.bitwidth <= narrow.bitwidth:
        raise VerifyException(f"must widen, but {wide} is no wider than {narrow}")


class SExtOp(CastOp, op="llvm.sext"):
    arg = operand_def(INTEGER_LIKE)
    res = result_def(INTEGER_LIKE)

    def verify_(self) -> None:
        _verify_extension(self.arg.type, self.res.type)


class ZExtOp(NonNegCastOp, op="llvm.zext"):
    arg = operand_def(INTEGER_LIKE)
    res = result_def(INTEGER_LIKE)

    def verify_(self) -> None:
        _verify_extension(self.arg.type, self.res.type)


class TruncOp(CastOp, OverflowOp, op="llvm.trunc"):
    arg = operand_def(INTEGER_LIKE)
    res = result_def(INTEGER_LIKE)

    assembly_format = (
        "$arg custom<OverflowFlags>($overflowFlags) attr-dict `:` type($arg) `to` type($res)"
    )

    def __init__(self, arg: Value, type: Attribute, *, overflow: Overflow = Overflow.NONE) -> None:
        self._initialize(arg, type, {"overflowFlags": integer_attr(overflow.value, i32)})


class SIToFPOp(CastOp, op="llvm.sitofp"):
    arg = operand_def(INTEGER_LIKE)
    res = result_def(FLOAT_LIKE)


class UIToFPOp(NonNegCastOp, op="llvm.uitofp"):
    arg = operand_def(INTEGER_LIKE)
    res = result_def(FLOAT_LIKE)


class FPToSIOp(CastOp, op="llvm.fptosi"):
    arg = operand_def(FLOAT_LIKE)
    res = result_def(INTEGER_LIKE)


class FPToUIOp(CastOp, op="llvm.fptoui"):
    arg = operand_def(FLOAT_LIKE)
    res = result_def(INTEGER_LIKE)


class FPExtOp(CastOp, op="llvm.fpext"):
    arg = operand_def(FLOAT_LIKE)
    res = result_def(FLOAT_LIKE)


class FPTruncOp(CastOp, op="llvm.fptrunc"):
    arg = operand_def(FLOAT_LIKE)
    res = result_def(FLOAT_LIKE)


class AddrSpaceCastOp(_ReversibleCastOp, op="llvm.addrspacecast"):
    arg = operand_def(POINTER_LIKE)
    res = result_def(POINTER_LIKE)
    traits = traits_def(ViewOf("arg"))


class PtrToIntOp(CastOp, op="llvm.ptrtoint"):
    arg = operand_def(POINTER_LIKE)
    res = result_def(INTEGER_LIKE)


class IntToPtrOp(CastOp, op="llvm.inttoptr"):
    arg = operand_def(INTEGER_LIKE)
    res = result_def(POINTER_LIKE)
    dereferenceable = opt_prop_def(DereferenceableAttr)

    assembly_format = (
        "$arg (`dereferenceable` `` $dereferenceable^)? attr-dict `:` type($arg) `to` type($res)"
    )

    def verify_(self) -> None:
        if self.dereferenceable is not None and not isinstance(self.res.type, PointerType):
            raise VerifyException("is 'dereferenceable', so it must return a pointer")


class BitcastOp(_ReversibleCastOp, op="llvm.bitcast"):
    arg = operand_def(NON_AGGREGATE)
    res = result_def(NON_AGGREGATE)

    def verify_(self) -> None:
        source, target = scalar_type(self.arg.type), scalar_type(self.res.type)
        if isinstance(source, PointerType) != isinstance(target, PointerType):
            raise VerifyException("can cast a pointer only to and from a pointer")
        if not isinstance(source, PointerType):
            return
        if (as_vector(self.arg.type) is None) != (as_vector(self.res.type) is None):
            raise VerifyException("cannot cast between a pointer and a vector of pointers")
        if source != target:
            raise VerifyException("cannot change the address space; use 'llvm.addrspacecast'")
