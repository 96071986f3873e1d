"""Makes loads and stores address the source of a view."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import ClassVar

from typing_extensions import override
from xdsl.ir import Operation, SSAValue
from xdsl.ir.affine import AffineSymExpr
from xdsl.rewriter import Rewriter
from xdsl.utils.exceptions import VerifyException

from xgpu.dialects.core import affine, arith, memref
from xgpu.dialects.utils import Mixed
from xgpu.ir import IndexedAccess
from xgpu.transforms.base import Pass, ops_within
from xgpu.transforms.canonicalize import canonicalize
from xgpu.transforms.utils.affine_maps import emit_apply, is_affine_counter
from xgpu.transforms.utils.editing import Emitter, replace_op
from xgpu.xdsl_ext.builtin import affine_algebra as algebra

_OFFSET, _INDEX, _STRIDE = map(AffineSymExpr, range(3))
_POSITION = algebra.add(_OFFSET, algebra.mul(_INDEX, _STRIDE))


@dataclass(frozen=True)
class FoldAliasOpsPass(Pass):
    """
    Folds `memref.subview`, `expand_shape` and `collapse_shape` into the indices of the loads,
    stores and atomics that use them, and a subview into a subview of it.
    """

    name: ClassVar[str] = "fold-memref-alias-ops"

    @override
    def run(self, root: Operation) -> None:
        fold_views(root)
        canonicalize(root, rewrites=False, simplify_regions=False)


def fold_views(root: Operation) -> None:
    """Views that are no longer used stay, so a view may be out of bounds until it is removed."""
    for op in list(root.walk()):
        if isinstance(op, memref.SubviewOp):
            _merge_subviews(op)
        else:
            while _fold_one_view(op):
                continue


def fold_stray_views(root: Operation) -> None:
    """
    Fold away the subviews that reach outside their source, and so are invalid, as those of xDSL's
    stencil lowering do. `root` need not be verified; what is otherwise wrong stays as it is.
    """
    for view in ops_within(root, memref.SubviewOp):
        users = [use.operation for use in view.result.uses]
        if not _has_fitting_type(view) or _holds(view.verify_):
            continue
        if all(_accessed_buffer(op) is view.result and _holds(op.verify_) for op in users):
            for op in users:
                _fold_one_view(op)
            if not view.result.uses:
                Rewriter.erase_op(view)


def _holds(verify: Callable[[], object]) -> bool:
    try:
        verify()
    except VerifyException:
        return False
    return True


def _has_fitting_type(view: memref.SubviewOp) -> bool:
    source, result = map(memref.as_ranked, (view.source.type, view.result.type))
    lists = view.static_offsets, view.static_sizes, view.static_strides
    if (
        not (source and result)
        or len(view.operands) > 1
        or source.element_type != result.element_type
    ):
        return False
    return all(len(each) == len(source.shape) for each in lists) and _holds(view.kept_dimensions)


def _accessed_buffer(op: Operation) -> SSAValue | None:
    access = IndexedAccess.find(op)
    return access.buffer(op) if access and access.map is None else None


def _fold_one_view(op: Operation) -> bool:
    if (buffer := _accessed_buffer(op)) is None:
        return False
    first = len(op.operands) - 1 - len(memref.ranked_type(buffer).shape)
    if found := place_in_source(Emitter.before(op), buffer, op.operands[first + 1 :]):
        op.operands = [*op.operands[:first], found[0], *found[1]]
    return found is not None


def place_in_source(
    emit: Emitter, buffer: SSAValue, indices: Sequence[SSAValue], *, in_bounds: bool = True
) -> tuple[SSAValue, list[SSAValue]] | None:
    """The source of a view, and the indices that an element of the view has there."""
    found: list[SSAValue] = []
    match view := buffer.owner:
        case memref.SubviewOp():
            given = dict(zip(view.kept_dimensions(), indices, strict=True))
            for n, offset in enumerate(view.mixed_offsets):
                found.append(_position(emit, offset, given.get(n, 0), view.mixed_strides[n]))
            return view.source, found
        case memref.ExpandShapeOp():
            for group in view.groups:
                parts, sizes = [indices[n] for n in group], [view.mixed_sizes[n] for n in group]
                joined = (
                    affine.LinearizeIndexOp(parts, sizes, disjoint=in_bounds) if group[1:] else None
                )
                found.append(emit(joined) if joined else parts[0])
            return view.src, found
        case memref.CollapseShapeOp():
            shape = memref.static_shape(memref.ranked_type(view.src))
            for group, index in zip(view.groups, indices, strict=True):
                if len(group) == 1:
                    found.append(index)
                    continue
                sizes = [shape[n] or emit(memref.DimOp(view.src, emit.as_index(n))) for n in group]
                found += emit.op(affine.DelinearizeIndexOp(index, sizes, len(group))).results
            return view.src, found or [emit.as_index(0) for _ in shape]
        case _:
            return None


def _position(emit: Emitter, offset: Mixed, index: Mixed, stride: Mixed) -> SSAValue:
    if isinstance(stride, SSAValue) and is_affine_counter(stride):  # no symbol, so not affine
        index, stride = emit(arith.MuliOp(emit.as_index(index), stride)), 1
    return emit_apply(emit, _POSITION, [offset, index, stride])


def _merge_subviews(op: memref.SubviewOp) -> None:
    if not isinstance(outer := op.source.owner, memref.SubviewOp) or outer is op:
        return
    emit = Emitter.before(op)

    def position(offset: Mixed, index: Mixed, stride: Mixed) -> Mixed:
        """It is static exactly where the type of `op` takes it to be."""
        if index == 0:
            return offset
        if isinstance(offset, int) and isinstance(index, int) and isinstance(stride, int):
            return offset + index * stride
        return _position(emit, offset, index, stride)

    offsets, sizes, strides = outer.mixed_offsets, outer.mixed_sizes, outer.mixed_strides
    for own, n in enumerate(outer.kept_dimensions()):
        offsets[n] = position(offsets[n], op.mixed_offsets[own], strides[n])
        sizes[n], strides[n] = op.mixed_sizes[own], position(0, op.mixed_strides[own], strides[n])
    merged = emit.op(memref.SubviewOp.get(outer.source, offsets, sizes, strides, op.result.type))
    merged.result.name_hint = op.result.name_hint
    replace_op(op, merged.results)
