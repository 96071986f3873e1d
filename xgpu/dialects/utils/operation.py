"""The base of every op that xgpu defines."""

from abc import ABCMeta
from collections.abc import Mapping
from functools import cache
from typing import Any, ClassVar, Self

from xdsl.ir import Attribute
from xdsl.irdl import IRDLOperation, ParsePropInAttrDict, irdl_op_definition
from xdsl.irdl.declarative_assembly_format import FormatProgram
from xdsl.parser import Parser
from xdsl.printer import Printer
from xdsl.utils.exceptions import VerifyException

from .assembly_format import compile_format

__all__ = ["DialectOp", "require"]


class _OpClass(ABCMeta):
    """No class is registered as a virtual op, so `isinstance` can skip ABCMeta's slow search."""

    __instancecheck__ = type.__instancecheck__
    __subclasscheck__ = type.__subclasscheck__


class DialectOp(IRDLOperation, metaclass=_OpClass):
    """
    A family of ops is a subclass with IRDL fields; an op is a subclass that gives a name:

        class AddOp(IntegerArithmeticOp, op="llvm.add"): ...

    `assembly_format` is xDSL's, extended as `compile_format` describes. IRDL numbers operands
    from the most derived class to the base, so keep the operands of one op in one class.
    """

    irdl_options = (ParsePropInAttrDict(),)

    CUSTOM_FORMAT: ClassVar[str | None] = None

    def __init_subclass__(cls, op: str | None = None, **kwargs: Any) -> None:
        super().__init_subclass__(**kwargs)
        # IRDL would compile the format with its own grammar, and at import for every op.
        if "assembly_format" in vars(cls):
            cls.CUSTOM_FORMAT, cls.assembly_format = cls.assembly_format, None
        elif "print" in vars(cls):
            cls.CUSTOM_FORMAT = None
        # IRDL wants each override of a constant to be annotated again.
        for constant in filter(str.isupper, list(vars(cls))):
            cls.__annotations__.setdefault(constant, ClassVar)
        if op is None:
            return
        cls.name = op
        if cls.CUSTOM_FORMAT is not None:
            cls.parse = classmethod(_parse_with_format)  # pyright: ignore[reportAttributeAccessIssue]
            cls.print = _print_with_format  # pyright: ignore[reportAttributeAccessIssue]
        irdl_op_definition(cls)

    def with_attributes(self, attributes: Mapping[str, Attribute]) -> Self:
        """Take the entries of a parsed `attr-dict`, some of which may be properties."""
        own = self.get_irdl_definition().properties
        for name, value in attributes.items():
            (self.properties if name in own else self.attributes)[name] = value
        return self

    @classmethod
    @cache
    def format_program(cls) -> FormatProgram:
        assert cls.CUSTOM_FORMAT is not None
        return compile_format(cls.CUSTOM_FORMAT, cls.get_irdl_definition())


def _parse_with_format(cls: type[DialectOp], parser: Parser) -> DialectOp:
    return cls.format_program().parse(parser, cls)


def _print_with_format(op: DialectOp, printer: Printer) -> None:
    op.format_program().print(printer, op)


def require(condition: object, problem: str) -> None:
    """For verifiers."""
    if not condition:
        raise VerifyException(problem)
