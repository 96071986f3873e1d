"""Properties that an op leaves out when they say nothing."""

from xdsl.dialects.builtin import I64, IntegerAttr, StringAttr, UnitAttr, i64

__all__ = ["optional_i64", "optional_string", "unit_if"]


def unit_if(condition: object) -> UnitAttr | None:
    return UnitAttr() if condition else None


def optional_i64(value: int | None) -> IntegerAttr[I64] | None:
    return None if value is None else IntegerAttr(value, i64)


def optional_string(value: str | None) -> StringAttr | None:
    return None if value is None else StringAttr(value)
