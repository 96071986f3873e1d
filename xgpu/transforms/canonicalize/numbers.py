"""Constants as Python's numbers. Integers are signed, so `true` is -1."""

import math
from collections.abc import Callable, Sequence
from typing import Any, cast

from xdsl.dialects.builtin import (
    AnyFloat,
    DenseIntOrFPElementsAttr,
    FloatAttr,
    IndexType,
    IntegerAttr,
    IntegerType,
    SignlessIntegerConstraint,
    TensorType,
    VectorType,
    bf16,
    f16,
    f32,
    f64,
)
from xdsl.ir import Attribute, Operation, SSAValue
from xdsl.utils.hints import isa

from xgpu.dialects.core import arith, index
from xgpu.dialects.core.elementwise import element_of
from xgpu.support.integers import signed
from xgpu.xdsl_ext.builtin.literals import is_splat

Elementwise = Callable[[Any], Any] | Callable[[Any, Any], Any] | Callable[[Any, Any, Any], Any]

# Arithmetic on doubles, rounded once more, is correctly rounded for these.
_FLOATS = (f16, bf16, f32, f64)
_MOST_ELEMENTS = 4096
_CONSTANTS = (arith.ConstantOp, index.ConstantOp, index.BoolConstantOp)


def width_of(type: Attribute) -> int:
    element = element_of(type)
    return 64 if isinstance(element, IndexType) else cast(IntegerType, element).bitwidth


def numbers_of(value: SSAValue) -> Sequence[Any] | None:
    """The elements of a constant, or just one if they are all the same."""
    if type(op := value.owner) not in _CONSTANTS:
        return None
    attribute, element = cast(Operation, op).properties["value"], element_of(value.type)
    numbers: Sequence[Any]
    if isinstance(attribute, IntegerAttr | FloatAttr):
        numbers = (attribute.value.data,)
    elif not isa(attribute, DenseIntOrFPElementsAttr):
        return None
    elif is_splat(attribute):
        numbers = (next(attribute.iter_values()),)
    elif 0 < len(attribute) <= _MOST_ELEMENTS:
        numbers = attribute.get_values()
    else:
        return None
    if isinstance(element, IntegerType | IndexType):
        return [signed(cast(int, number), width_of(value.type)) for number in numbers]
    return numbers if element in _FLOATS else None


def splat_number(value: SSAValue) -> Any:
    """The number in each element of `value`, or `None`."""
    numbers = numbers_of(value)
    return numbers[0] if numbers is not None and len(numbers) == 1 else None


def attribute_of(type: Attribute, numbers: Sequence[Any]) -> Attribute | None:
    """The constant of `type` with these elements, which are wrapped or rounded to fit."""
    element = element_of(type)
    if isinstance(element, AnyFloat):
        # Which NaN an op gives is the hardware's choice.
        if element not in _FLOATS or any(map(math.isnan, numbers)):
            return None
        scalars = [FloatAttr(float(number), element) for number in numbers]
    elif isinstance(element, IndexType) or SignlessIntegerConstraint.verifies(element):
        scalars = [IntegerAttr(signed(n, width_of(element)), element) for n in numbers]
    else:
        return None
    if element is type:
        return scalars[0]
    is_dense = isa(type, VectorType | TensorType) and min(type.get_shape(), default=0) >= 0
    if not is_dense or width_of(element) > 64:
        return None
    return DenseIntOrFPElementsAttr.from_list(cast(Any, type), [s.value.data for s in scalars])


def evaluate(op: Operation, function: Elementwise, result: int = 0) -> Attribute | None:
    """`function` of each element of the constant operands of `op`. It may decline with `None`."""
    columns: list[Sequence[Any]] = []
    for operand in op.operands:
        if (numbers := numbers_of(operand)) is None:
            return None
        columns.append(numbers)
    count = max(map(len, columns))
    compute = cast(Callable[..., Any], function)
    results = [compute(*(each[i % len(each)] for each in columns)) for i in range(count)]
    return None if None in results else attribute_of(op.results[result].type, results)
