"""
Patches that make xDSL start faster. They are for a process that is one of xgpu's commands, and
never for a user's.
"""

import dataclasses
import platform
import sys
from collections.abc import Callable
from functools import cache, partial
from typing import Any

CORE_DIALECTS = ("affine", "arith", "cf", "func", "math", "memref", "scf", "ub", "vector")
"""xDSL's dialects whose ops are tested to come out the same when they are deferred."""


def tune_for_short_run() -> None:
    """Call it before xDSL is imported. Each step speeds up the imports of the next."""
    # xDSL's interpreter asks this as it is imported, and given an executable it starts `file`.
    platform.architecture = partial(platform.architecture, executable="")
    _share_dataclass_code()
    _defer_rare_dataclass_methods()
    _shorten_subclass_checks()
    _defer_attributes()
    _defer_ops()


def _share_dataclass_code() -> None:
    """xDSL is made of dataclasses, and half of the methods generated for them have equal text."""
    compiled = cache(lambda source: compile(source, "<string>", "exec"))  # pyright: ignore
    dataclasses.exec = lambda source, *scopes: exec(compiled(source), *scopes)  # pyright: ignore


def _defer_rare_dataclass_methods() -> None:
    """Few runs print a dataclass or assign to a frozen one, so those methods compile on use."""
    if sys.version_info >= (3, 13):
        return  # it compiles all of a class's methods in one step
    create_now: Callable[..., Any] = vars(dataclasses)["_create_fn"]

    def create(name: str, *parts: Any, **scopes: Any) -> Callable[..., Any]:
        if name not in ("__repr__", "__setattr__", "__delattr__"):
            return create_now(name, *parts, **scopes)

        def method(*arguments: Any) -> Any:
            return compiled()(*arguments)

        compiled = cache(lambda: create_now(name, *parts, **scopes))
        method.__name__ = name
        return method

    dataclasses._create_fn = create  # pyright: ignore[reportAttributeAccessIssue]


def _shorten_subclass_checks() -> None:
    """To deny a subclass, `ABCMeta` would ask each of the hundreds of classes below the base."""
    from xdsl.ir import Attribute, Operation

    def derives(base: type, other: type) -> bool:
        return base in other.__mro__

    for root in (Attribute, Operation):
        root.__subclasshook__ = classmethod(derives)  # pyright: ignore[reportAttributeAccessIssue]


def _defer_attributes() -> None:
    from xdsl import irdl

    from .deferred import attr_definition

    define_now: Callable[..., Any] = irdl.irdl_attr_definition

    def define(cls: Any = None, **options: Any) -> Any:
        if cls is not None and _dialect_of(cls) in ("builtin", "dlti", *CORE_DIALECTS):
            return attr_definition(cls)
        return define_now(cls, **options)

    irdl.irdl_attr_definition = define


def _defer_ops() -> None:
    from xdsl import irdl
    from xdsl.irdl.declarative_assembly_format import FormatProgram

    from .deferred_ops import defer_op_definition

    define_now = irdl.irdl_op_definition

    def define(cls: type[irdl.IRDLOperation]) -> type[irdl.IRDLOperation]:
        if _dialect_of(cls) not in CORE_DIALECTS:
            return define_now(cls)
        defer_op_definition(cls, cls.assembly_format, FormatProgram.from_str)
        return cls

    irdl.irdl_op_definition = define


def _dialect_of(cls: type) -> str:
    return cls.__module__.removeprefix("xdsl.dialects.")
