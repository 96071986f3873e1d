"""Barriers, shuffles and `redux.sync`."""

from xdsl.dialects.builtin import f32, i32
from xdsl.ir import SSAValue

from xgpu.dialects import gpu, llvm, nvvm
from xgpu.transforms.conversion import ConversionRewriter, Replacement, RuleSet, integer_constant
from xgpu.transforms.conversion.packing import map_words

from .vendor import WARP_SIZE

RULES = RuleSet[[]]()
REDUX_RULES = RuleSet[[]]()

_SHUFFLES = {
    gpu.ShuffleMode.XOR: nvvm.ShflKind.BFLY,
    gpu.ShuffleMode.UP: nvvm.ShflKind.UP,
    gpu.ShuffleMode.DOWN: nvvm.ShflKind.DOWN,
    gpu.ShuffleMode.IDX: nvvm.ShflKind.IDX,
}

_REDUCTIONS = {
    gpu.AllReduceOperation.ADD: nvvm.ReduxKind.ADD,
    gpu.AllReduceOperation.MINSI: nvvm.ReduxKind.MIN,
    gpu.AllReduceOperation.MAXSI: nvvm.ReduxKind.MAX,
    gpu.AllReduceOperation.MINUI: nvvm.ReduxKind.UMIN,
    gpu.AllReduceOperation.MAXUI: nvvm.ReduxKind.UMAX,
    gpu.AllReduceOperation.AND: nvvm.ReduxKind.AND,
    gpu.AllReduceOperation.OR: nvvm.ReduxKind.OR,
    gpu.AllReduceOperation.XOR: nvvm.ReduxKind.XOR,
}


@RULES.on(gpu.BarrierOp)
def lower_barrier(op: gpu.BarrierOp, rewriter: ConversionRewriter) -> Replacement:
    return nvvm.Barrier0Op()


@RULES.on(gpu.ShuffleOp)
def lower_shuffle(op: gpu.ShuffleOp, rewriter: ConversionRewriter) -> Replacement:
    emit, kind, needs_validity = rewriter.emit, _SHUFFLES[op.mode.data], bool(op.valid.first_use)
    value, offset, width = rewriter.lowered_all(op.operands)
    one, everyone, size = (integer_constant(rewriter, n, i32) for n in (1, -1, WARP_SIZE))
    mask = emit(llvm.LShrOp(everyone, emit(llvm.SubOp(size, width))))
    # The clamp is the last lane that may be read, which going up is the first.
    is_up = kind is nvvm.ShflKind.UP
    clamp = integer_constant(rewriter, 0, i32) if is_up else emit(llvm.SubOp(width, one))
    validities: list[SSAValue] = []

    def move(word: SSAValue) -> SSAValue:
        if validities or not needs_validity:
            return emit(nvvm.ShflOp(mask, word, offset, clamp, kind))
        pair = emit(nvvm.ShflOp(mask, word, offset, clamp, kind, return_value_and_is_valid=True))
        moved = emit(llvm.ExtractValueOp(pair, 0))
        validities.append(emit(llvm.ExtractValueOp(pair, 1)))
        return moved

    result = move(value) if value.type == f32 else map_words(rewriter, value, move)
    return result, validities[0] if validities else None


@REDUX_RULES.on(gpu.SubgroupReduceOp)
def lower_to_redux(op: gpu.SubgroupReduceOp, rewriter: ConversionRewriter) -> Replacement:
    is_whole_warp = op.uniform is not None and op.cluster_size is None
    if not is_whole_warp or op.value.type != i32 or op.op.data not in _REDUCTIONS:
        return None
    everyone = integer_constant(rewriter, -1, i32)
    return nvvm.ReduxOp(rewriter.lowered(op.value), everyone, _REDUCTIONS[op.op.data])
