"""Ids and sizes, with the ranges that the launch bounds give them."""

from collections.abc import Callable

from xdsl.dialects.builtin import IndexType, IntegerAttr
from xdsl.ir import Operation, SSAValue

from xgpu.dialects import gpu, llvm
from xgpu.dialects.core import arith
from xgpu.support.errors import Error
from xgpu.transforms.conversion import ConversionRewriter, RuleSet, index_constant, resize

from .vendor import VendorLowering

RULES = RuleSet[[VendorLowering]]()

_Emit = Callable[[Operation], SSAValue]


def linear_thread_id(emit: _Emit) -> SSAValue:
    """A thread's number in its block, in the order in which threads fill subgroups."""
    linear = emit(gpu.ThreadIdOp("z"))
    for axis in "yx":
        scaled = emit(arith.MuliOp(linear, emit(gpu.BlockDimOp(axis))))
        linear = emit(arith.AddiOp(scaled, emit(gpu.ThreadIdOp(axis))))
    return linear


def thread_count(emit: _Emit) -> SSAValue:
    x, y, z = (emit(gpu.BlockDimOp(axis)) for axis in "xyz")
    return emit(arith.MuliOp(emit(arith.MuliOp(x, y)), z))


@RULES.on(gpu.BoundedOp)
def lower_register(
    op: gpu.BoundedOp, rewriter: ConversionRewriter, lowering: VendorLowering
) -> SSAValue:
    least, most = lowering.bounds.extent(op)
    type = rewriter.types.index_type
    if most.is_stated and most.value - isinstance(op, gpu.IdOp) >= 2 ** (type.bitwidth - 1):
        raise Error(f"{most.value}, by {most.origin}, does not fit in an index of type {type}")
    if isinstance(op, gpu.SubgroupSizeOp):
        # A later step may still choose wider waves.
        ends = (least.value, min(op.bound or most.value, lowering.vendor.max_subgroup_size) + 1)
    else:
        ends = (0, most.value) if isinstance(op, gpu.IdOp) else (1, most.value + 1)
    # LLVM knows the hardware's limits, and an end of 2^31 would read as negative.
    is_news = (most.is_stated or op.bound is not None) and ends[1] < 2**31
    value = lowering.read_index(
        rewriter, op, llvm.ConstantRangeAttr(32, *ends) if is_news else None
    )
    if value is None:
        raise Error(f"{lowering.vendor.name} chips have no '{op.name}'")
    return resize(rewriter, value, type, signed=True)


@RULES.on(gpu.GlobalIdOp, gpu.SubgroupIdOp, gpu.NumSubgroupsOp)
def lower_computed(op: gpu.BoundedOp, rewriter: ConversionRewriter, _: VendorLowering) -> SSAValue:
    emit = rewriter.emit
    if isinstance(op, gpu.GlobalIdOp):
        start = emit(arith.MuliOp(emit(gpu.BlockIdOp(op.axis)), emit(gpu.BlockDimOp(op.axis))))
        value = emit(arith.AddiOp(emit(gpu.ThreadIdOp(op.axis)), start))
    elif isinstance(op, gpu.SubgroupIdOp):
        value = emit(arith.DivUIOp(linear_thread_id(emit), emit(gpu.SubgroupSizeOp())))
    else:
        one = emit(arith.ConstantOp(IntegerAttr(1, IndexType())))
        last = emit(arith.SubiOp(thread_count(emit), one))
        value = emit(arith.AddiOp(emit(arith.DivUIOp(last, emit(gpu.SubgroupSizeOp()))), one))
    if op.bound is not None and op.bound < 2 ** (rewriter.types.index_bitwidth - 1):
        bound = index_constant(rewriter, op.bound)
        holds = emit(
            llvm.ICmpOp(
                rewriter.lowered(value), bound, "ult" if isinstance(op, gpu.IdOp) else "ule"
            )
        )
        rewriter.insert(llvm.AssumeOp(holds))
    return value
