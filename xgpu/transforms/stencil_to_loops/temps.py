"""Rewrites temps until only loads and applies make them, and applies and stores take them."""

from xdsl.dialects import stencil
from xdsl.ir import Operation, SSAValue
from xdsl.rewriter import InsertPoint, Rewriter

from xgpu.analysis.effects import effects_of
from xgpu.dialects.core import scf
from xgpu.support.errors import Error
from xgpu.transforms.base import ops_within
from xgpu.transforms.utils.editing import Emitter, replace_op

from .fields import Bounds, bounds_of, converted, is_temp, new_field, stencil_type

_MAKERS = stencil.LoadOp | stencil.ApplyOp | stencil.CombineOp
_TAKERS = stencil.StoreOp | stencil.ApplyOp | stencil.CombineOp
_ACCESSES = stencil.AccessOp | stencil.DynAccessOp


def simplify_temps(root: Operation) -> None:
    """Afterwards no temp is unused, and only `stencil.combine` is left to `split_combine`."""
    for op in reversed(list(root.walk())):
        erase_if_unused(op)
    for op in ops_within(root, stencil.BufferOp):
        replace_op(op, [op.temp if is_temp(op.res) else _in_new_field(op.temp, op)])
    for op in list(root.walk()):
        blocks = (
            () if isinstance(op, stencil.ApplyOp) else (b for r in op.regions for b in r.blocks)
        )
        made = [
            *(() if isinstance(op, _MAKERS) else op.results),
            *(a for b in blocks for a in b.args),
        ]
        if not isinstance(op, _TAKERS | _ACCESSES):
            for position, value in enumerate(op.operands):
                if is_temp(value):
                    field = _in_new_field(value, op)
                    op.operands[position] = converted(Emitter.before(op), field, value.type)
        for value in made:
            if is_temp(value) and value.uses:
                _load_instead(value, op)


def erase_if_unused(op: Operation) -> bool:
    """Erase an op that makes temps, if nothing would miss it."""
    if not isinstance(op, _MAKERS | stencil.BufferOp) or not op.results:
        return False
    body = (each for region in op.regions for each in list(region.ops)[:-1])
    if is_unused := not any(each.uses for each in op.results) and not any(map(effects_of, body)):
        Rewriter.erase_op(op)
    return is_unused


def _known_bounds(temp: SSAValue, op: Operation) -> Bounds:
    if (bounds := bounds_of(temp)) is None:
        hint = "give its type bounds, or keep it between stencil.load, apply and store"
        raise Error.at(op, f"cannot tell the size of a temp of '{op.name}'", hint=hint)
    return bounds


def _in_new_field(temp: SSAValue, user: Operation) -> SSAValue:
    emit, bounds = Emitter.before(user), _known_bounds(temp, user)
    field = new_field(emit, bounds, temp)
    emit.op(stencil.StoreOp(temp, field, bounds))
    return field


def _load_instead(temp: SSAValue, maker: Operation) -> None:
    """Take a temp that comes from elsewhere, such as an argument, as a field of its own bounds."""
    bounds, uses = _known_bounds(temp, maker), list(temp.uses)
    owner = temp.owner
    point = (
        InsertPoint.after(owner) if isinstance(owner, Operation) else InsertPoint.at_start(owner)
    )
    emit = Emitter(point, maker.location)
    field = converted(emit, temp, stencil.FieldType(bounds, stencil_type(temp).element_type))
    loaded = emit(stencil.LoadOp(field, bounds.lb, bounds.ub))
    for use in uses:
        use.operation.operands[use.index] = loaded


def split_combine(op: stencil.CombineOp) -> list[stencil.StoreOp]:
    """Replace `op` with stores of its parts, which it returns. Its results need their bounds."""
    parts = [
        *zip(op.lower, op.upper, strict=True),
        *((each, None) for each in op.lowerext),
        *((None, each) for each in op.upperext),
    ]
    emit, new = Emitter.before(op), list[stencil.StoreOp]()
    for result, halves in zip(op.results, parts, strict=True):
        stores = [use.operation for use in result.uses]
        if not all(isinstance(each, stencil.StoreOp) for each in stores):
            bounds = _known_bounds(result, op)
            field = new_field(emit, bounds, result)
            stores = [emit.op(stencil.StoreOp(result, field, bounds))]
            loaded = emit(stencil.LoadOp(field, bounds.lb, bounds.ub))
            result.replace_uses_with_if(loaded, lambda use, own=stores[0]: use.operation is not own)
        for store in stores:
            assert isinstance(store, stencil.StoreOp)
            for half, bounds in zip(halves, _halves(op, store.bounds), strict=True):
                if half is not None and bounds is not None:
                    new.append(Emitter.before(store).op(stencil.StoreOp(half, store.field, bounds)))
            replace_op(store, ())
    Rewriter.erase_op(op)
    return new


def _halves(op: stencil.CombineOp, whole: Bounds) -> list[Bounds | None]:
    ends, axis, at = (
        list(zip(whole.lb, whole.ub, strict=True)),
        op.dim.value.data,
        op.index.value.data,
    )
    if not 0 <= axis < len(ends):
        raise Error.at(op, f"a temp of rank {len(ends)} has no dimension {axis}")
    low, high = ends[axis]
    return [
        Bounds.from_bounds([*ends[:axis], side, *ends[axis + 1 :]]) if side[0] < side[1] else None
        for side in ((low, min(high, at)), (max(low, at), high))
    ]


def separate_results(apply: stencil.ApplyOp) -> None:
    """Give each use its own `stencil.store_result`, right before it: xDSL stores where that is."""
    for op in ops_within(apply, stencil.StoreResultOp):
        for use in list(op.res.uses):
            use.operation.operands[use.index] = Emitter.before(use.operation)(op.clone())
        Rewriter.erase_op(op)
    for op in apply.walk():
        is_known = isinstance(op, stencil.StoreResultOp | scf.IfOp)
        if not is_known and any(isinstance(each, stencil.ResultType) for each in op.result_types):
            raise Error.at(op, f"cannot offload a '{op.name}' that gives a !stencil.result")
