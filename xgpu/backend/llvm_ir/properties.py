"""Reading attributes that a verifier has already checked."""

from collections.abc import Mapping
from typing import Any, cast

from xdsl.dialects.builtin import (
    ArrayAttr,
    BytesAttr,
    DenseArrayBase,
    IntAttr,
    IntegerAttr,
    NoneAttr,
    StringAttr,
    SymbolRefAttr,
)
from xdsl.ir import Attribute, Data, ParametrizedAttribute

from xgpu.support.errors import Error


def integer(attribute: Attribute | None, default: int = 0) -> int:
    if isinstance(attribute, IntegerAttr):
        return cast(IntegerAttr, attribute).value.data
    if isinstance(attribute, IntAttr):
        return cast(IntAttr, attribute).data
    if attribute is None or isinstance(attribute, NoneAttr):
        return default
    raise Error(f"expected an integer, but got {attribute}")


def integers(attribute: Attribute | None) -> tuple[int, ...]:
    if isinstance(attribute, DenseArrayBase):
        return tuple(cast(DenseArrayBase[Any], attribute).get_values())
    return tuple(map(integer, elements(attribute)))


def string(attribute: Attribute | None) -> str:
    """The text of a string or an enum, or the last name of a symbol. An absent one gives `""`."""
    if attribute is None or isinstance(attribute, NoneAttr):
        return ""
    if isinstance(attribute, SymbolRefAttr):
        return (attribute.root_reference, *attribute.nested_references)[-1].data
    if isinstance(attribute, BytesAttr):
        return attribute.data.decode(errors="surrogateescape")
    if isinstance(attribute, Data) and isinstance(data := cast(Data[Any], attribute).data, str):
        return str(data)
    raise Error(f"expected a string, but got {attribute}")


def is_string(attribute: Attribute | None) -> bool:
    """Whether `attribute` is a string, including one that xDSL holds as bytes (not UTF-8)."""
    return isinstance(attribute, StringAttr | BytesAttr)


def elements(attribute: Attribute | None) -> tuple[Attribute, ...]:
    if isinstance(attribute, ArrayAttr):
        return cast(ArrayAttr[Attribute], attribute).data
    if attribute is None or isinstance(attribute, NoneAttr):
        return ()
    raise Error(f"expected an array, but got {attribute}")


def is_array(attribute: Attribute | None) -> bool:
    return isinstance(attribute, ArrayAttr)


def fields(attribute: Attribute) -> Mapping[str, Attribute]:
    """The parameters that an attribute does not leave out, by name."""
    assert isinstance(attribute, ParametrizedAttribute)
    names = (name for name, _ in attribute.get_irdl_definition().parameters)
    pairs = zip(names, attribute.parameters, strict=True)
    return {name: value for name, value in pairs if not isinstance(value, NoneAttr)}
