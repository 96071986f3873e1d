"""Infers the bounds of temps with xDSL's patterns, and holds accesses against those of fields."""

from xdsl.dialects import stencil
from xdsl.dialects.builtin import DenseArrayBase, TensorType, i32
from xdsl.ir import Operation, SSAValue
from xdsl.pattern_rewriter import PatternRewriter
from xdsl.transforms.shape_inference import ShapeInferenceRewritePattern
from xdsl.transforms.shape_inference_patterns.stencil import update_result_size

from xgpu.dialects.missing_passes import BUFFERIZE
from xgpu.support.errors import Error, warn

from .fields import Bounds, bounds_of, covers, is_field, is_temp, stencil_type, text_of
from .temps import erase_if_unused, split_combine

Access = stencil.AccessOp | stencil.DynAccessOp


def infer_bounds(root: Operation) -> None:
    """Bounds flow backwards, so one walk from the end is enough."""
    pattern = ShapeInferenceRewritePattern()
    for op in reversed([op for op in root.walk() if not _is_in_apply(op)]):
        if op.parent is None or erase_if_unused(op):
            continue
        if isinstance(op, stencil.StoreOp):
            _fit_store(op)
        elif isinstance(op, stencil.ApplyOp):
            _infer_for_accesses(op)
        for each in split_combine(op) if isinstance(op, stencil.CombineOp) else [op]:
            if isinstance(each, stencil.StoreOp | stencil.ApplyOp):
                pattern.match_and_rewrite(each, PatternRewriter(each))


def accesses_of(apply: stencil.ApplyOp) -> list[Access]:
    return [op for op in apply.walk() if isinstance(op, Access)]


def reach(access: Access, points: Bounds) -> Bounds:
    """The elements that an access reads for all `points`."""
    if isinstance(access, stencil.DynAccessOp):
        if not len(points.lb) == len(access.lb) == len(access.ub) == len(access.offset):
            raise Error.at(access, "cannot offload a dynamic access of another rank than its apply")
        return (points + access.lb) | (points + access.ub)
    ends = list(zip(points.lb, points.ub, strict=True))
    kept = [ends[axis] for axis in access.offset_mapping or range(len(ends))]
    return Bounds.from_bounds(kept) + access.offset


def first_points(apply: stencil.ApplyOp) -> Bounds:
    """Those at which the body runs: if it is unrolled, each stands for a block of points."""
    if not isinstance(bounds := apply.get_bounds(), Bounds):
        raise Error.at(
            apply, "cannot tell the bounds of this 'stencil.apply', as nothing stores it"
        )
    end = apply.region.block.last_op
    if not isinstance(end, stencil.ReturnOp) or end.unroll is None:
        return bounds
    ends = list(zip(bounds.lb, bounds.ub, end.unroll, strict=False))
    if len(end.unroll) != len(bounds.lb) or any(n < 1 or (high - low) % n for low, high, n in ends):
        raise Error.at(end, f"the unroll factors do not divide the bounds {text_of(bounds)}")
    return Bounds.from_bounds((low, high - n + 1) for low, high, n in ends)


def check_apply(apply: stencil.ApplyOp) -> None:
    """An access under a condition may stay within its field by that, and is left to `--check`."""
    points = first_points(apply)
    for field in filter(is_field, apply.operands):
        if bounds_of(field) is None:
            raise Error.at(apply, f"needs the bounds of {field.type}", hint="use stencil.cast")
        if isinstance(stencil_type(field).element_type, TensorType):
            raise Error.at(apply, "cannot offload a field of tensors", hint=BUFFERIZE)
    needs = [(apply, "writes", each, apply.bounds) for each in apply.dest]
    needs += [
        (op, "reads", op.temp, reach(op, points))
        for op in apply.region.ops
        if isinstance(op, stencil.AccessOp)
    ]
    for op, verb, field, needed in needs:
        if (own := bounds_of(field)) and needed and not covers(own, needed):
            raise Error.at(op, f"{verb} {text_of(needed)}, but the field has only {text_of(own)}")


def _is_in_apply(op: Operation) -> bool:
    around = op.parent_op()
    return around is not None and (isinstance(around, stencil.ApplyOp) or _is_in_apply(around))


def _infer_for_accesses(apply: stencil.ApplyOp) -> None:
    """xDSL's patterns for these overlook unrolling, and fail on fields and under conditions."""
    points, needed = first_points(apply), dict[int, Bounds]()
    arguments: dict[SSAValue, int] = {v: v.index for v in apply.region.block.args if is_temp(v)}
    for access in accesses_of(apply):
        if (position := arguments.get(access.temp)) is not None:
            own = reach(access, points)
            needed[position] = own | needed.get(position, own)
    for position, bounds in needed.items():
        update_result_size(apply.region.block.args[position], bounds, PatternRewriter(apply))
    # An unused temp would have no bounds.
    for position in reversed(arguments.values()):
        if not (argument := apply.region.block.args[position]).uses:
            apply.region.block.erase_arg(argument)
            _drop_operand(apply, position)


def _drop_operand(apply: stencil.ApplyOp, position: int) -> None:
    counts = [len(apply.args) - 1, len(apply.dest)]
    apply.operands = [each for n, each in enumerate(apply.operands) if n != position]
    apply.properties["operandSegmentSizes"] = DenseArrayBase.from_list(i32, counts)


def _fit_store(op: stencil.StoreOp) -> None:
    field, temp = bounds_of(op.field), bounds_of(op.temp)
    assert field is not None
    if len(field.lb) != stencil_type(op.temp).get_num_dims():
        raise Error.at(op, "cannot store a temp to a field of another rank")
    if covers(field, op.bounds):
        return
    problem = f"stores {text_of(op.bounds)}, but the field has only {text_of(field)}"
    if temp is None or not covers(field, temp):
        raise Error.at(op, problem)
    warn(op, f"{problem}; as xDSL does, this stores the temp's {text_of(temp)}")
    op.bounds = temp
