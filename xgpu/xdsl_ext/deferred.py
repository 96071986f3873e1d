"""
IRDL's definitions, made when a class is first used. A run meets a few dozen of a thousand ops.

No op or attribute can be built without `get_irdl_definition`, so that is where the work is done.
"""

import threading
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any, TypeVar, cast, dataclass_transform

from xdsl.ir import Attribute, Data, ParametrizedAttribute, TypedAttribute
from xdsl.irdl import (
    IRDLOperation,
    ParamAttrDef,
    irdl_attr_definition,
    param_def,
)
from xdsl.utils.runtime_final import runtime_final

_AttributeT = TypeVar("_AttributeT", bound=type[Attribute])

_LOCK = threading.RLock()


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

    define_on_first_use(cls, define)
    return runtime_final(cls)


def define_on_first_use(cls: Any, define: Callable[[], object]) -> None:
    """Make `get_irdl_definition` of `cls` call `define`, once."""

    def get_irdl_definition() -> object:
        with _LOCK:
            if cls.get_irdl_definition is get_irdl_definition:
                definition = define()
                # Only now may other threads pass the lock by.
                cls.get_irdl_definition = staticmethod(lambda: definition)
        return cls.get_irdl_definition()

    cls.get_irdl_definition = staticmethod(get_irdl_definition)
    cls.__setstate__ = _unpickle


def _unpickle(self: IRDLOperation | ParametrizedAttribute, state: Mapping[str, Any]) -> None:
    self.get_irdl_definition()
    vars(self).update(state)
