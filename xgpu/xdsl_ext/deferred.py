"""
IRDL's definitions, made when a class is first used. A run meets a few dozen of a thousand ops.

No op or attribute can be built without `get_irdl_definition`, so that is where the work is done.
"""

import threading
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from types import FunctionType
from typing import Any, Generic, TypeVar, cast, dataclass_transform

from typing_extensions import get_original_bases
from xdsl import irdl
from xdsl.ir import Attribute, Data, OpTraits, ParametrizedAttribute, TypedAttribute
from xdsl.irdl import (
    IRDLOperation,
    OpDef,
    ParamAttrDef,
    get_accessors_from_op_def,
    irdl_attr_definition,
    irdl_op_definition,
    param_def,
)
from xdsl.irdl.declarative_assembly_format import FormatProgram
from xdsl.utils.runtime_final import runtime_final

from .extension import extend_definition, extend_traits, extended_op

_AttributeT = TypeVar("_AttributeT", bound=type[Attribute])

_DECLARED = "__declared__"
"""Holds an op's class body as it was written, since accessors take the place of its fields."""

_STOCK_DIALECTS = ("affine", "arith", "cf", "func", "math", "memref", "scf", "ub", "vector")
_METHODS = (FunctionType, property, classmethod, staticmethod)
_LOCK = threading.RLock()


def defer_op_definition(
    cls: type[IRDLOperation],
    assembly_format: str | None,
    compile_format: Callable[[str, OpDef], Any],
    refine: Callable[[OpDef], None] = lambda definition: None,
) -> None:
    """
    As `irdl_op_definition`, but for the bases that `cls` has now. `refine` may change the
    definition before anything uses it. The format is compiled when it is first needed.
    """
    setattr(cls, _DECLARED, dict(vars(cls)))
    stock = extended_op(cls)
    inherited = (stock or IRDLOperation).__mro__
    families = (vars(base) for base in cls.__mro__ if base not in inherited)
    bodies: list[Mapping[str, Any]] = [body.get(_DECLARED, body) for body in families]
    declared = [body["traits"] for body in bodies if "traits" in body]
    cls.traits = OpTraits(lambda: extend_traits(cls, [t for each in declared for t in each]))

    def define() -> OpDef:
        definition = OpDef.from_pyrdl(_with_fields_only(cls, bodies))
        if stock is not None:
            definition = extend_definition(stock.get_irdl_definition(), definition)
        definition.traits = cls.traits
        refine(definition)
        verify = next((body["verify_"] for body in bodies if "verify_" in body), None)
        members = get_accessors_from_op_def(definition, verify)
        del members["get_irdl_definition"]
        for name, member in members.items():
            setattr(cls, name, member)
        definition.assembly_format = cls.assembly_format
        return definition

    _define_on_first_use(cls, define)
    if assembly_format is not None:
        program = cache(lambda: compile_format(assembly_format, cls.get_irdl_definition()))
        cls.parse = classmethod(lambda kind, parser: program().parse(parser, kind))  # pyright: ignore
        cls.print = lambda self, printer: program().print(printer, self)


def defer_stock_ops() -> None:
    """
    Defer the ops of those of xDSL's core dialects that are not yet imported. This patches xDSL, so
    it is only for a process that xgpu owns.
    """

    def define(cls: type[IRDLOperation]) -> type[IRDLOperation]:
        if cls.__module__.removeprefix("xdsl.dialects.") not in _STOCK_DIALECTS:
            return irdl_op_definition(cls)
        defer_op_definition(cls, cls.assembly_format, FormatProgram.from_str)
        return cls

    setattr(irdl, irdl_op_definition.__name__, define)


def _with_fields_only(
    cls: type[IRDLOperation], bodies: Sequence[Mapping[str, Any]]
) -> type[IRDLOperation]:
    """A class for IRDL to read, which refuses one with a base that it has already processed."""
    fields: dict[str, Any] = {
        "name": cls.name,
        "irdl_options": tuple(each for body in bodies for each in body.get("irdl_options", ())),
        "traits": cls.traits,
        "assembly_format": None,
    }
    for body in bodies:
        for name, value in body.items():
            if not (name.isupper() or name.startswith("_") or isinstance(value, _METHODS)):
                fields.setdefault(name, value)
    if Generic not in cls.__mro__:
        return type(cls.__name__, (IRDLOperation,), fields)
    fields["__orig_bases__"] = get_original_bases(cls)
    return type(cls.__name__, (IRDLOperation, Generic), fields)  # pyright: ignore[reportArgumentType]


@dataclass_transform(frozen_default=True, field_specifiers=(param_def,))
def attr_definition(cls: _AttributeT) -> _AttributeT:
    """As `irdl_attr_definition`, most of whose time goes into making a dataclass."""
    if Data in cls.__mro__:
        return runtime_final(cls)  # all that IRDL does, after a slow search of every subclass
    # The parser asks a typed attribute's class for the place of its type.
    if TypedAttribute in cls.__mro__:
        return irdl_attr_definition(cls)

    def define() -> ParamAttrDef:
        definition = ParamAttrDef.from_pyrdl(cast(type[ParametrizedAttribute], cls))
        dataclass(frozen=True, init=False)(cls)
        return definition

    _define_on_first_use(cls, define)
    return runtime_final(cls)


def _define_on_first_use(cls: Any, define: Callable[[], object]) -> None:
    define_once = cache(define)

    def get_irdl_definition(_: type) -> object:
        with _LOCK:
            definition = define_once()
        # Only now may other threads pass the lock by.
        cls.get_irdl_definition = classmethod(lambda _: definition)  # pyright: ignore
        return definition

    cls.get_irdl_definition = classmethod(get_irdl_definition)
    cls.__setstate__ = _unpickle


def _unpickle(self: IRDLOperation | ParametrizedAttribute, state: Mapping[str, Any]) -> None:
    self.get_irdl_definition()
    vars(self).update(state)
