"""Folds and simplifications of the ops that apply an affine map."""

from xdsl.dialects.builtin import AffineMapAttr
from xdsl.ir.affine import AffineConstantExpr, AffineDimExpr, AffineExpr, AffineMap, AffineSymExpr

from xgpu.dialects.core import affine
from xgpu.transforms.utils.affine_maps import simplified, substitute, terms_of

from .driver import Editor
from .numbers import attribute_of, splat_number
from .registry import FOLDS, REWRITES, Folded


@FOLDS.on(affine.MapOp)
def fold_map(op: affine.MapOp) -> Folded:
    map = op.map.data
    values = [
        AffineDimExpr(position) if number is None else AffineConstantExpr(number)
        for position, number in enumerate(splat_number(each) for each in op.operands)
    ]
    results = {substitute(expr, map.num_dims, values) for expr in map.results}
    numbers = [expr.value for expr in results if isinstance(expr, AffineConstantExpr)]
    if len(numbers) == len(results):
        return attribute_of(
            op.result.type, [(max if isinstance(op, affine.MaxOp) else min)(numbers)]
        )
    only = results.pop()
    return op.operands[only.position] if isinstance(only, AffineDimExpr) and not results else None


@REWRITES.on(affine.MapOp)
def simplify_map(op: affine.MapOp, editor: Editor) -> bool:
    map, operands = simplified(op.map.data, op.operands)
    if len(results := _in_order(map)) < len(map.results) and len(results) == 1:
        return editor.replace(op, affine.ApplyOp(operands, _with_results(map, results)))
    if (new := _with_results(map, results)) == op.map and operands == list(op.operands):
        return False
    editor.revisit((op, *(value.owner for value in op.operands)))
    editor.revisit(use.operation for use in op.result.uses)
    op.map, op.operands = new, operands
    return True


@REWRITES.on(affine.LoadOp, affine.StoreOp, affine.VectorLoadOp, affine.VectorStoreOp)
def simplify_subscripts(
    op: affine.LoadOp | affine.StoreOp | affine.VectorLoadOp | affine.VectorStoreOp, editor: Editor
) -> bool:
    map, indices = simplified(op.map.data, old := op.indices)
    if map == op.map.data and indices == list(old):
        return False
    editor.revisit((op, *(value.owner for value in old)))
    op.map, op.operands = (
        AffineMapAttr(map),
        [*op.operands[: len(op.operands) - len(old)], *indices],
    )
    return True


@REWRITES.on(affine.ForOp)
def simplify_bounds(op: affine.ForOp, editor: Editor) -> bool:
    lower = simplified(op.lowerBoundMap.data, op.lowerBoundOperands)
    upper = simplified(op.upperBoundMap.data, op.upperBoundOperands)
    maps, operands = (lower.map, upper.map), [*lower.operands, *upper.operands, *op.inits]
    if maps == (op.lowerBoundMap.data, op.upperBoundMap.data) and operands == list(op.operands):
        return False
    new = affine.ForOp.from_region(
        lower.operands,
        upper.operands,
        op.inits,
        op.result_types,
        AffineMapAttr(lower.map),
        AffineMapAttr(upper.map),
        op.detach_region(0),
        op.step,
    )
    new.attributes |= op.attributes
    return editor.replace(op, new)


def _in_order(map: AffineMap) -> list[AffineExpr]:
    """The distinct results. If all are linear, they are sorted by their factors, as in MLIR."""
    variables = [
        *(AffineDimExpr(position) for position in range(map.num_dims)),
        *(AffineSymExpr(position) for position in range(map.num_symbols)),
        AffineConstantExpr(1),
    ]
    terms = {result: terms_of(result) for result in map.results}
    if not all(term in variables for each in terms.values() for term in each):
        return list(terms)
    return sorted(terms, key=lambda result: [terms[result].get(each, 0) for each in variables])


def _with_results(map: AffineMap, results: list[AffineExpr]) -> AffineMapAttr:
    return AffineMapAttr(AffineMap(map.num_dims, map.num_symbols, tuple(results)))
