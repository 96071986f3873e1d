"""Checks of the `llvm.*` attributes on modules and on the parameters of functions."""

from collections.abc import Mapping

from xdsl.dialects.builtin import IntegerAttr, IntegerType, StringAttr, UnitAttr
from xdsl.ir import Attribute, Operation, TypeAttribute
from xdsl.utils.exceptions import VerifyException

from xgpu.dialects.utils import AttributeVerifier
from xgpu.support.errors import Error

from .layout import DataLayout
from .types import PointerType, is_compatible

_Kind = type[Attribute]


def _rules(value: _Kind, parameter: _Kind, names: str) -> dict[str, tuple[_Kind, _Kind]]:
    return {f"llvm.{name}": (value, parameter) for name in names.split()}


_PARAMETER_RULES = {
    **_rules(
        UnitAttr, PointerType, "noalias readonly readnone writeonly nest nocapture nofree nonnull"
    ),
    **_rules(UnitAttr, IntegerType, "signext zeroext"),
    **_rules(UnitAttr, Attribute, "noundef inreg returned"),
    **_rules(TypeAttribute, PointerType, "sret byval byref elementtype inalloca preallocated"),
    **_rules(IntegerAttr, PointerType, "align dereferenceable dereferenceable_or_null"),
    **_rules(IntegerAttr, Attribute, "alignstack"),
}
"""For each attribute, the class of its value and the class of the parameter's type."""

_ARGUMENTS_ONLY = _rules(
    Attribute,
    Attribute,
    "alignstack allocalign allocptr byref byval inalloca nest nocapture nofree preallocated "
    "readnone readonly returned sret writeonly",
).keys()

_WORDS: dict[_Kind, str] = {
    UnitAttr: "no value",
    TypeAttribute: "a type as its value",
    IntegerAttr: "an integer as its value",
    PointerType: "a pointer",
    IntegerType: "an integer",
}


def passed_in_memory(attributes: Mapping[str, Attribute]) -> Attribute | None:
    """The type of a parameter with these attributes, if the function gets its address."""
    return attributes.get("llvm.byval", attributes.get("llvm.byref"))


class DiscardableAttributes(AttributeVerifier):
    def verify_op_attribute(self, op: Operation, name: str, value: Attribute) -> None:
        if name != "llvm.data_layout":
            return
        if not isinstance(value, StringAttr):
            raise VerifyException(f"needs a string as '{name}'")
        try:
            DataLayout(value.data)
        except Error as problem:
            raise VerifyException(f"has an {problem.message}") from None

    def verify_parameter_attribute(
        self, op: Operation, type: Attribute, name: str, value: Attribute, *, is_result: bool
    ) -> None:
        if is_result and name in _ARGUMENTS_ONLY:
            raise VerifyException(f"cannot have '{name}' on a result")
        value_kind, type_kind = _PARAMETER_RULES.get(name, (Attribute, Attribute))
        if not isinstance(value, value_kind):
            raise VerifyException(f"has '{name}', which takes {_WORDS[value_kind]}")
        # A type that is not lowered yet may still become the right one.
        if not isinstance(type, type_kind) and is_compatible(type):
            raise VerifyException(f"has '{name}' on {type}, but it is only for {_WORDS[type_kind]}")
