"""The base of every op that xgpu defines."""

from abc import ABCMeta
from collections.abc import Mapping, Sequence
from typing import Any, Self

from typing_extensions import override
from xdsl.ir import Attribute, Operation, SSAValue
from xdsl.irdl import IRDLOperation, OpDef, ParsePropInAttrDict
from xdsl.utils.exceptions import VerifyException

from xgpu.xdsl_ext.assembly_format import compile_format
from xgpu.xdsl_ext.deferred_ops import defer_op_definition

__all__ = ["DialectOp", "require"]


class _OpClass(ABCMeta):
    """
    The metaclass of ops. None is a virtual subclass, so `isinstance` skips ABCMeta's slow search.
    """

    __instancecheck__ = type.__instancecheck__
    __subclasscheck__ = type.__subclasscheck__


class DialectOp(IRDLOperation, metaclass=_OpClass):
    """
    A family of ops is a subclass with IRDL fields; an op is a subclass that gives a name:

        class AddOp(IntegerArithmeticOp, op="llvm.add"): ...

    `assembly_format` is xDSL's, extended as `compile_format` describes. IRDL numbers operands
    from the most derived class to the base, so keep the operands of one op in one class.
    IRDL reads the fields, and reports a wrong one, when the op is first used.
    """

    irdl_options = (ParsePropInAttrDict(),)

    @override
    def __init_subclass__(cls, op: str | None = None, **kwargs: Any) -> None:
        super().__init_subclass__(**kwargs)
        if "print" in vars(cls):
            cls.assembly_format = None
        if op is not None:
            cls.name = op
            defer_op_definition(cls, cls.assembly_format, compile_format, cls.refine_definition)

    @classmethod
    def refine_definition(cls, definition: OpDef) -> None:
        """Lets a family change the IRDL definition of each of its ops, before the op is used."""

    def init_flat(
        self,
        operands: Sequence[SSAValue | Operation],
        result_types: Sequence[Attribute],
        properties: Mapping[str, Attribute | None],
    ) -> None:
        """Construct an op that stores no segment sizes, in half the time that IRDL takes."""
        Operation.__init__(
            self,
            operands=[SSAValue.get(each) for each in operands],
            result_types=result_types,
            properties={name: value for name, value in properties.items() if value is not None},
        )

    def respell_stock_attributes(self) -> None:
        """Once xDSL's op has become this one: change what it spells differently from MLIR."""

    def with_attributes(self, attributes: Mapping[str, Attribute]) -> Self:
        """Take the entries of a parsed `attr-dict`, some of which may be properties."""
        own = self.get_irdl_definition().properties
        for name, value in attributes.items():
            (self.properties if name in own else self.attributes)[name] = value
        return self


def require(condition: object, problem: str) -> None:
    """Raise `VerifyException` with `problem` unless `condition` holds."""
    if not condition:
        raise VerifyException(problem)
