"""The PTX of each op. Its white space is MLIR's, which users' tests match."""

import re
from collections.abc import Iterator, Sequence
from itertools import count, islice

from xdsl.ir import Attribute, Block, Operation, SSAValue

from xgpu.dialects import llvm, nvvm
from xgpu.dialects.nvvm.base import CONSTANT, SHARED, dotted
from xgpu.support.errors import Error
from xgpu.syntax.dominance import dominator_tree
from xgpu.transforms.conversion import (
    ConversionRewriter,
    Replacement,
    RuleSet,
    fields_of,
    integer_constant,
    struct_from,
)

from .assembly import assembly_op, inline_ptx, register_class, registers_of

RULES = RuleSet[[]]()

_PLACEHOLDER = re.compile(r"\{\$(rw|r|w)([0-9]{1,9})\}|%(?=[0-9])")


def _statement(
    op: nvvm.NVVMOp, rewriter: ConversionRewriter, ptx: str, predicate: SSAValue | None = None
) -> Replacement:
    """PTX that reads the operands of `op` in order, if `op` has no intrinsic."""
    if not op.needs_inline_ptx():
        return None
    inputs = rewriter.lowered_all(op.operands)
    guard = predicate and inputs.pop()
    return inline_ptx(rewriter, ptx, inputs, predicate=guard)


def _mbarrier(action: str, address: SSAValue) -> str:
    return dotted("mbarrier", action, address.type == SHARED and "shared", "b64")


def _numbered(numbers: Iterator[int], length: int, separator: str = ", ") -> str:
    return separator.join(f"${number}" for number in islice(numbers, length))


@RULES.on(nvvm.BarrierArriveOp)
def lower_barrier_arrive(op: nvvm.BarrierArriveOp, rewriter: ConversionRewriter) -> Replacement:
    return _statement(op, rewriter, "bar.arrive $0, $1;" if op.barrierId else "bar.arrive 0, $0;")


@RULES.on(nvvm.MBarrierInitOp)
def lower_mbarrier_init(op: nvvm.MBarrierInitOp, rewriter: ConversionRewriter) -> Replacement:
    return _statement(op, rewriter, f"{_mbarrier('init', op.addr)} [$0], $1;", op.predicate)


@RULES.on(nvvm.MBarrierArriveExpectTxOp)
def lower_expect_tx(op: nvvm.MBarrierArriveExpectTxOp, rewriter: ConversionRewriter) -> Replacement:
    ptx = f"{_mbarrier('arrive.expect_tx', op.addr)} _, [$0], $1;"
    return _statement(op, rewriter, ptx, op.predicate)


@RULES.on(nvvm.MBarrierTryWaitParityOp)
def lower_wait_loop(op: nvvm.MBarrierTryWaitParityOp, rewriter: ConversionRewriter) -> Replacement:
    lines = (
        ".reg .pred       P1;",
        "LAB_WAIT:",
        f"{_mbarrier('try_wait.parity', op.addr)} P1, [$0], $1, $2;",
        "@P1 bra.uni DONE;",
        "bra.uni     LAB_WAIT;",
        "DONE:",
    )
    return _statement(op, rewriter, "{\n\t" + "".join(f"{line} \n\t" for line in lines) + "}")


@RULES.on(nvvm.PrefetchOp)
def lower_prefetch(op: nvvm.PrefetchOp, rewriter: ConversionRewriter) -> Replacement:
    name = dotted("prefetch", op.addr.type == CONSTANT and "const", "tensormap")
    return _statement(op, rewriter, f"{name} [$0];", op.predicate)


@RULES.on(nvvm.CpAsyncBulkTensorGlobalToSharedClusterOp)
def lower_tensor_load(
    op: nvvm.CpAsyncBulkTensorGlobalToSharedClusterOp, rewriter: ConversionRewriter
) -> Replacement:
    ptx = dotted(
        f"cp.async.bulk.tensor.{len(op.coordinates)}d.shared::cluster.global",
        "mbarrier::complete_tx::bytes",
        op.im2colOffsets and "im2col",
        op.multicastMask and "multicast::cluster",
        op.group and f"cta_group::{op.group.size}",
        op.l2CacheHint and "L2::cache_hint",
    )
    numbers = count(2)
    ptx += f" [$0], [$1, {{{_numbered(numbers, len(op.coordinates), ',')}}} ], [${next(numbers)}]"
    if op.im2colOffsets:
        ptx += f",{{{_numbered(numbers, len(op.im2colOffsets), ',')}}}"
    ptx += "".join(f", ${next(numbers)}" for each in (op.multicastMask, op.l2CacheHint) if each)
    return _statement(op, rewriter, f"{ptx};", op.predicate)


@RULES.on(nvvm.CpAsyncBulkTensorSharedCTAToGlobalOp)
def lower_tensor_store(
    op: nvvm.CpAsyncBulkTensorSharedCTAToGlobalOp, rewriter: ConversionRewriter
) -> Replacement:
    rank = len(op.coordinates)
    name = f"cp.async.bulk.tensor.{rank}d.global.shared::cta.bulk_group"
    ptx = f"{name} [$0, {{{_numbered(count(2), rank)}}} ], [$1];"
    return _statement(op, rewriter, ptx, op.predicate)


@RULES.on(nvvm.WgmmaMmaAsyncOp)
def lower_wgmma(op: nvvm.WgmmaMmaAsyncOp, rewriter: ConversionRewriter) -> Replacement:
    immediates = [int(op.scale_d.data is nvvm.WGMMAScaleOut.ONE)]
    if op.type_d.data is not nvvm.WGMMATypes.S32:
        scales = (op.scale_a, op.scale_b)
        immediates += [-1 if scale.data is nvvm.WGMMAScaleIn.NEG else 1 for scale in scales]
    if op.can_transpose:
        immediates.append(int(op.layout_a.data is nvvm.MMALayout.COL))
        immediates.append(int(op.layout_b.data is nvvm.MMALayout.ROW))
    constants = [integer_constant(rewriter, each) for each in immediates]
    inouts, *descriptors = rewriter.lowered_all(op.operands)
    registers = fields_of(rewriter, inouts)

    length = len(registers)
    first = 2 * length
    name = dotted(
        "wgmma.mma_async.sync.aligned",
        op.shape.data,
        op.type_d,
        op.type_a,
        op.type_b,
        op.type_a.data is nvvm.WGMMATypes.B1 and "and.popc",
        op.saturates and "satfinite",
    )
    pairs = "".join(f", ${n},  ${n + 1}" for n in range(first + 3, first + 2 + len(constants), 2))
    ptx = (
        f"{{\n.reg .pred p;\nsetp.ne.b32 p, ${first + 2}, 0;\n"
        f"{name} {{{_numbered(count(), length)}}}, ${first}, ${first + 1}, p{pairs};\n}}\n"
    )
    constraints = [f"={register_class(register.type)}" for register in registers]
    constraints += [*map(str, range(length)), "l", "l", *"n" * len(constants)]
    return assembly_op(ptx, constraints, [*registers, *descriptors, *constants], op.res.type)


@RULES.on(nvvm.InlinePtxOp)
def lower_inline_ptx(op: nvvm.InlinePtxOp, rewriter: ConversionRewriter) -> Replacement:
    def flatten(values: Sequence[SSAValue]) -> list[SSAValue]:
        return [
            part for value in rewriter.lowered_all(values) for part in fields_of(rewriter, value)
        ]

    updated, inputs = flatten(op.readWriteArgs), flatten(op.readOnlyArgs)
    outputs = [register for type in op.result_types for register in registers_of(type)]
    ptx = _number_placeholders(op.ptx_code.data, len(updated), len(outputs), len(inputs))
    predicate = op.predicate and rewriter.lowered(op.predicate)
    call = inline_ptx(rewriter, ptx, inputs, updated=updated, outputs=outputs, predicate=predicate)
    if not updated and call.result_types == op.result_types:
        return call
    written = iter([part for result in call.results for part in fields_of(rewriter, result)])
    for old in op.readWriteArgs:
        new = _pack(rewriter, rewriter.lowered(old).type, written)
        _replace_later_uses(op, old, rewriter.cast(new, old.type))
    return [_pack(rewriter, type, written) for type in op.result_types]


def _number_placeholders(ptx: str, updated: int, outputs: int, inputs: int) -> str:
    """Turn `{$r0}` and its kin, and `%0`, into LLVM's `$0`. `%tid.x` stays as it is."""
    kinds = {"rw": (0, updated), "w": (updated, outputs), "r": (updated + outputs, inputs)}

    def number(placeholder: re.Match[str]) -> str:
        if placeholder[1] is None:
            return "$"
        first, length = kinds[placeholder[1]]
        if (index := int(placeholder[2])) >= length:
            raise Error(f"the PTX uses {placeholder[0]}, but the op has {length} of that kind")
        return f"${first + index}"

    return _PLACEHOLDER.sub(number, ptx)


def _pack(rewriter: ConversionRewriter, type: Attribute, registers: Iterator[SSAValue]) -> SSAValue:
    if not isinstance(type, llvm.StructType):
        return next(registers)
    return struct_from(rewriter, type, islice(registers, len(type.fields)))


def _replace_later_uses(op: Operation, old: SSAValue, new: SSAValue) -> None:
    """Make the uses of `old` that `op` dominates read `new`."""
    home, region = op.parent, op.parent_region()
    assert home is not None
    assert region is not None
    dominated = set[Block]()
    if region.first_block is not None and region.first_block is not region.last_block:
        children = dominator_tree(region.first_block)
        pending = list(children.get(home, ()))
        while pending:
            dominated.add(block := pending.pop())
            pending += children[block]
    later = set[Operation]()
    following = op
    while (following := following.next_op) is not None:
        later.add(following)
    for use in list(old.uses):
        user = use.operation
        while user is not None and user.parent_region() is not region:
            user = user.parent_op()
        if user is not None and (user in later or user.parent in dominated):
            use.operation.operands[use.index] = new
