"""Constraints and questions about types that the amdgpu ops share."""

from collections.abc import Collection

from xdsl.dialects.builtin import (
    BoolAttr,
    IntegerAttr,
    f4E2M1FN,
    f6E2M3FN,
    f6E3M2FN,
    f8E4M3FN,
    f8E4M3FNUZ,
    f8E5M2,
    f8E5M2FNUZ,
    i32,
)
from xdsl.ir import Attribute, SSAValue
from xdsl.irdl import IntSetConstraint, prop_def
from xdsl.utils.exceptions import VerifyException
from xdsl.utils.hints import isa

from xgpu.dialects import gpu
from xgpu.dialects.core import memref
from xgpu.dialects.core.memref import ranked_type
from xgpu.dialects.utils import (
    Satisfies,
    as_vector,
    bit_width,
    element_count,
    is_scalable,
    scalar_type,
    unit_if,
)

I32_ATTR = IntegerAttr.constr(i32)

OCP_FLOAT8 = (f8E4M3FN, f8E5M2)
FNUZ_FLOAT8 = (f8E4M3FNUZ, f8E5M2FNUZ)
FLOAT8 = (*OCP_FLOAT8, *FNUZ_FLOAT8)
FLOAT6 = (f6E2M3FN, f6E3M2FN)
MICROSCALING_FLOATS = (*OCP_FLOAT8, *FLOAT6, f4E2M1FN)


def integer_def(among: Collection[int] = (), default: int | None = None) -> IntegerAttr:
    """Defines an i32 property, which may be limited to some values."""
    values = IntSetConstraint(frozenset(among)) if among else None
    default_value = None if default is None else IntegerAttr(default, i32)
    return prop_def(IntegerAttr.constr(i32, value=values), default_value=default_value)


def bool_def(default: bool) -> BoolAttr:
    return prop_def(BoolAttr, default_value=BoolAttr.from_bool(default))


def integers(**values: int | None) -> dict[str, Attribute | None]:
    return {name: None if n is None else IntegerAttr(n, i32) for name, n in values.items()}


def units(**flags: bool) -> dict[str, Attribute | None]:
    return {name: unit_if(is_set) for name, is_set in flags.items()}


def _either(words: Collection[object]) -> str:
    *others, last = map(str, words)
    return f"{', '.join(others)} or {last}" if others else last


def vectors(lengths: Collection[int], *elements: Attribute) -> Satisfies:
    def holds(type: Attribute) -> bool:
        if as_vector(type) is None or is_scalable(type):
            return False
        return scalar_type(type) in elements and element_count(type) in lengths

    return Satisfies(f"a vector of {_either(lengths)} {_either(elements)}", holds)


def verify_movable(element: Attribute) -> None:
    if as_vector(element) is not None or bit_width(element) not in (8, 16, 32, 64):
        raise VerifyException(f"needs scalar elements of 1, 2, 4 or 8 bytes, not {element}")


def _is_in(value: SSAValue, space: Attribute, *numbers: int) -> bool:
    actual = memref.memory_space(ranked_type(value)) or IntegerAttr(0, i32)
    return actual.value.data in numbers if isa(actual, IntegerAttr) else actual == space


def verify_global(value: SSAValue, role: str, *, buffer_space: Attribute | None = None) -> None:
    if not _is_in(value, gpu.AddressSpaceAttr(gpu.AddressSpace.GLOBAL), 0, 1) and not (
        buffer_space is not None and _is_in(value, buffer_space, 7)
    ):
        places = "global memory" if buffer_space is None else "global memory or a fat raw buffer"
        raise VerifyException(f"needs its {role} in {places}, but has {value.type}")


def verify_workgroup(value: SSAValue, role: str) -> None:
    if not _is_in(value, gpu.AddressSpaceAttr(gpu.AddressSpace.WORKGROUP), 3):
        raise VerifyException(f"needs its {role} in workgroup memory, but has {value.type}")


def verify_same_element(first: Attribute, second: Attribute) -> None:
    if first != second:
        raise VerifyException(f"needs one element type, but has {first} and {second}")
