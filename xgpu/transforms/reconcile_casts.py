"""Removes the casts that partial conversions leave between them."""

from dataclasses import dataclass
from typing import ClassVar

from xdsl.dialects.builtin import UnrealizedConversionCastOp
from xdsl.ir import Operation, OpResult

from xgpu.transforms.base import Pass, ops_within

_Cast = UnrealizedConversionCastOp


@dataclass(frozen=True)
class ReconcileUnrealizedCastsPass(Pass):
    """Removes each chain of unrealized casts that ends at the types it began with, or is unused."""

    name: ClassVar[str] = "reconcile-unrealized-casts"

    def run(self, root: Operation) -> None:
        reconcile_casts(root)


def reconcile_casts(root: Operation) -> None:
    casts = list(ops_within(root, _Cast))
    for cast in casts:
        _bypass(cast)
    while casts:
        cast = casts.pop()
        if cast.parent is not None and all(result.first_use is None for result in cast.results):
            casts += [value.owner for value in cast.operands if isinstance(value.owner, _Cast)]
            cast.parent.erase_op(cast)


def _bypass(last: _Cast) -> None:
    """Give the users of `last` the nearest values up its chain that have the same types."""
    types, seen = last.result_types, set[Operation]()
    cast = last
    while cast not in seen and cast.operands:
        seen.add(cast)
        if cast.operand_types == types:
            for result, value in zip(last.results, cast.operands, strict=True):
                result.replace_all_uses_with(value)
            return
        first = cast.operands[0]
        if not isinstance(first, OpResult) or not isinstance(first.op, _Cast):
            return
        if tuple(cast.operands) != first.op.results:
            return
        cast = first.op
