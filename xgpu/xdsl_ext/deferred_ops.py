"""The IRDL definition of an op, made when the op is first used."""

from collections.abc import Callable, Mapping, Sequence
from functools import cache, partial
from types import FunctionType
from typing import Any, Generic

from typing_extensions import get_original_bases
from xdsl.ir import OpTraits
from xdsl.irdl import IRDLOperation, OpDef, get_accessors_from_op_def

from .deferred import define_on_first_use
from .extension import extend_definition, extend_traits, extended_op

_DECLARED = "__declared__"
"""Holds an op's class body as it was written, since accessors take the place of its fields."""

_METHODS = (FunctionType, property, classmethod, staticmethod)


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

    define_on_first_use(cls, define)
    if assembly_format is not None:
        program = partial(_format_program, cls, assembly_format, compile_format)
        cls.parse = classmethod(lambda kind, parser: program().parse(parser, kind))  # pyright: ignore
        cls.print = lambda self, printer: program().print(printer, self)


@cache
def _format_program(
    cls: type[IRDLOperation], assembly_format: str, compile_format: Callable[[str, OpDef], Any]
) -> Any:
    return compile_format(assembly_format, cls.get_irdl_definition())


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
