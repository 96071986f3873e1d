"""Lets a check see the loads and stores of lowered host code."""

from collections.abc import Iterator

from xdsl.builder import Builder
from xdsl.dialects.builtin import ModuleOp, i64
from xdsl.ir import Attribute, Operation, SSAValue
from xdsl.rewriter import InsertPoint

from xgpu.dialects import llvm
from xgpu.dialects.llvm.layout import DataLayout
from xgpu.ir import ViewOf
from xgpu.support.errors import Location

from .host_code import WATCH

_LAYOUT = DataLayout("i64:64-i128:128")
_COPIES = llvm.MemcpyOp | llvm.MemmoveOp | llvm.MemcpyInlineOp


def watch_accesses(module: ModuleOp) -> tuple[Location | None, ...]:
    """Put a call of `WATCH` before each access. Gives the location of each, by its number."""
    sites: list[Location | None] = []
    for op in list(module.body.walk()):
        builder = Builder(InsertPoint.before(op))
        for pointer, size, writes in _accesses(op, builder):
            if not _is_on_stack(pointer):
                site, mode = (_constant(builder, each) for each in (len(sites), writes))
                if pointer.type != llvm.PointerType():
                    pointer = builder.insert(llvm.AddrSpaceCastOp(pointer, llvm.PointerType())).res
                builder.insert(llvm.CallOp(WATCH, [site, pointer, size, mode]))
                sites.append(Location.of(op))
    type = llvm.FunctionType([i64, llvm.PointerType(), i64, i64], None)
    module.body.block.add_op(llvm.FuncOp(WATCH, type))
    return tuple(sites)


def _accesses(op: Operation, builder: Builder) -> Iterator[tuple[SSAValue, SSAValue, bool]]:
    """The address and the size of what `op` accesses, and whether it writes there."""
    if isinstance(op, llvm.LoadOp):
        yield op.addr, _size(builder, op.res.type), False
    elif isinstance(op, llvm.StoreOp):
        yield op.addr, _size(builder, op.value.type), True
    elif isinstance(op, llvm.AtomicRMWOp | llvm.AtomicCmpXchgOp):
        yield op.operands[0], _size(builder, op.val.type), True
    elif isinstance(op, _COPIES | llvm.MemsetOp) and len(op.operands) == 3:
        target, source, size = op.operands
        size = size if size.type == i64 else builder.insert(llvm.ZExtOp(size, i64)).res
        yield from [(source, size, False)] if isinstance(op, _COPIES) else ()
        yield target, size, True
    elif isinstance(op, llvm.MaskedLoadOp | llvm.MaskedGatherOp):
        yield from _lanes(builder, op.operands[0], op.mask, op.results[0].type, writes=False)
    elif isinstance(op, llvm.MaskedStoreOp | llvm.MaskedScatterOp):
        yield from _lanes(builder, op.operands[1], op.mask, op.value.type, writes=True)


def _lanes(
    builder: Builder, base: SSAValue, mask: SSAValue, type: Attribute, *, writes: bool
) -> Iterator[tuple[SSAValue, SSAValue, bool]]:
    if (vector := llvm.as_vector(type)) is None:
        return
    size, none = _size(builder, vector.element_type), _constant(builder, 0)
    for lane in range(vector.element_count()):
        index = _constant(builder, lane)
        pointer = builder.insert(
            llvm.ExtractElementOp(base, index)
            if llvm.as_vector(base.type)
            else llvm.GEPOp(base, vector.element_type, [index])
        )
        is_on = builder.insert(llvm.ExtractElementOp(mask, index))
        yield pointer.res, builder.insert(llvm.SelectOp(is_on, size, none)).res, writes


def _constant(builder: Builder, value: int) -> SSAValue:
    return builder.insert(llvm.ConstantOp.integer(int(value), i64)).results[0]


def _size(builder: Builder, type: Attribute) -> SSAValue:
    return _constant(builder, -(-_LAYOUT.bits(type) // 8))


def _is_on_stack(pointer: SSAValue) -> bool:
    """Whether `pointer` is into the function's own stack, and plainly not in a memref."""
    while isinstance(op := pointer.owner, Operation) and (view := ViewOf.find(op)):
        pointer = view.source(op)
    return isinstance(pointer.owner, llvm.AllocaOp)
