"""Elementwise ops, piece by piece. LLVM holds an n-D vector as nested arrays of 1-D rows."""

from collections.abc import Callable, Sequence
from itertools import product

from xdsl.ir import Attribute, Operation, SSAValue

from xgpu.dialects import llvm
from xgpu.transforms.conversion import ConversionRewriter, integer_constant

from .common import inherit_attributes

ScalarRule = Callable[[Sequence[SSAValue]], Sequence[SSAValue]]
RowRule = Callable[[Sequence[SSAValue], Attribute], Operation | SSAValue | Sequence[SSAValue]]
"""From lowered operands, and the type of the first result, to an op or to its results."""


def _split_rows(type: Attribute) -> tuple[list[int], Attribute]:
    sizes: list[int] = []
    while isinstance(type, llvm.ArrayType):
        sizes.append(type.size)
        type = type.element_type
    return sizes, type


def per_row(rewriter: ConversionRewriter, op: Operation, rule: RowRule) -> Sequence[SSAValue]:
    """
    The lowered results of the elementwise `op`, from a `rule` for scalars and 1-D vectors. An op
    that the rule returns is inserted, with the discardable attributes of `op`.
    """

    def apply(operands: Sequence[SSAValue], type: Attribute) -> Sequence[SSAValue]:
        if isinstance(built := rule(operands, type), Operation):
            return rewriter.insert(inherit_attributes(built, op)).results
        return (built,) if isinstance(built, SSAValue) else built

    operands, types = rewriter.lowered_all(op.operands), rewriter.types.convert_all(op.result_types)
    if not isinstance(types[0], llvm.ArrayType) or llvm.as_vector(op.result_types[0]) is None:
        return apply(operands, types[0])
    sizes, row_type = _split_rows(types[0])
    results = [rewriter.emit(llvm.PoisonOp(type)) for type in types]
    for position in product(*map(range, sizes)):
        rows = [
            rewriter.emit(llvm.ExtractValueOp(value, position))
            if isinstance(value.type, llvm.ArrayType)
            else value
            for value in operands
        ]
        results = [
            rewriter.emit(llvm.InsertValueOp(whole, row, position))
            for whole, row in zip(results, apply(rows, row_type), strict=True)
        ]
    return results


def per_element(
    rewriter: ConversionRewriter,
    operands: Sequence[SSAValue],
    types: Sequence[Attribute],
    rule: ScalarRule,
) -> Sequence[SSAValue]:
    """Results of the lowered `types`, from lowered operands and a `rule` for scalars."""
    emit, whole = rewriter.emit, types[0]
    if (vector := llvm.as_vector(whole)) is not None:
        results = [emit(llvm.PoisonOp(type)) for type in types]
        for index in range(vector.element_count()):
            at = integer_constant(rewriter, index, rewriter.types.index_type)
            parts = rule([emit(llvm.ExtractElementOp(each, at)) for each in operands])
            pairs = zip(results, parts, strict=True)
            results = [emit(llvm.InsertElementOp(result, part, at)) for result, part in pairs]
        return results
    if not isinstance(whole, llvm.ArrayType):
        return rule(operands)
    results = [emit(llvm.PoisonOp(type)) for type in types]
    for index in range(whole.size):
        rows = [emit(llvm.ExtractValueOp(each, index)) for each in operands]
        parts = per_element(rewriter, rows, [whole.element_type] * len(types), rule)
        pairs = zip(results, parts, strict=True)
        results = [emit(llvm.InsertValueOp(result, part, index)) for result, part in pairs]
    return results
