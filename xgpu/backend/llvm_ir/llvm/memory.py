"""Addresses, memory accesses and atomics."""

from xdsl.ir import Attribute, Operation

from xgpu.backend.llvm_ir.builder import Builder
from xgpu.backend.llvm_ir.properties import integer, string
from xgpu.backend.llvm_ir.values import Value, quote, words
from xgpu.dialects import llvm

from .initializers import no_wrap_flags
from .registry import EXTENSION


def _align(op: Operation, builder: Builder, type: Attribute, *, preferred: bool = False) -> str:
    given = integer(op.properties.get("alignment"))
    alignment = given or builder.module.alignment(type, preferred=preferred)
    return f", align {alignment}" if alignment else ""


def _atomic_align(op: Operation, builder: Builder, type: Attribute) -> str:
    """The alignment of an atomic update, which by default is its size."""
    layout = builder.module.layout
    alignment = integer(op.properties.get("alignment")) or (layout and layout.store_size(type))
    return f", align {alignment}" if alignment else ""


def _ordering(op: Operation, *orderings: Attribute) -> str:
    """The scope and the orderings of an atomic op, after a space."""
    if not any(map(integer, orderings)):
        return ""
    scope = string(op.properties.get("syncscope"))
    return " " + words(
        scope and f"syncscope({quote(scope)})", *map(llvm.AtomicOrdering.of, orderings)
    )


def _qualified(opcode: str, op: llvm.LoadOp | llvm.StoreOp) -> str:
    return words(opcode, op.ordering.value.data and "atomic", op.volatile_ and "volatile")


def attach_dereferenceable(op: Operation, builder: Builder) -> None:
    if isinstance(known := op.properties.get("dereferenceable"), llvm.DereferenceableAttr):
        kind = "dereferenceable_or_null" if known.mayBeNull else "dereferenceable"
        builder.attach(kind, builder.metadata.node(f"i64 {known.bytes.data}"))


def _annotate(op: llvm.LoadOp | llvm.StoreOp, builder: Builder) -> None:
    builder.annotate(op)
    if op.invariant_group is not None:
        builder.attach("invariant.group", builder.metadata.node())


@EXTENSION.op(llvm.AllocaOp)
def _alloca(op: llvm.AllocaOp, builder: Builder) -> Value:
    assert isinstance(op.res.type, llvm.PointerType)
    size, space = str(builder.value(op.arraySize)), op.res.type.address_space
    text = words("alloca", op.inalloca and "inalloca", builder.type(op.elem_type))
    text += "" if size == "i32 1" else f", {size}"
    text += _align(op, builder, op.elem_type, preferred=True)
    return builder.emit(text + (f", addrspace({space})" if space else ""), op.res.type)


@EXTENSION.op(llvm.GEPOp)
def _address(op: llvm.GEPOp, builder: Builder) -> Value:
    parts = [builder.type(op.elem_type), str(builder.value(op.base))]
    parts += [f"i32 {i}" if isinstance(i, int) else str(builder.value(i)) for i in op.indices]
    flags = no_wrap_flags(op.no_wrap)
    return builder.emit(words("getelementptr", flags, ", ".join(parts)), op.res.type)


@EXTENSION.op(llvm.LoadOp)
def _load(op: llvm.LoadOp, builder: Builder) -> Value:
    type = op.res.type
    access = f"{builder.value(op.addr)}{_ordering(op, op.ordering)}{_align(op, builder, type)}"
    result = builder.emit(f"{_qualified('load', op)} {builder.type(type)}, {access}", type)
    if op.invariant is not None:
        builder.attach("invariant.load", builder.metadata.node())
    attach_dereferenceable(op, builder)
    _annotate(op, builder)
    return result


@EXTENSION.op(llvm.StoreOp)
def _store(op: llvm.StoreOp, builder: Builder) -> None:
    value, address = map(builder.value, op.operands)
    access = f"{address}{_ordering(op, op.ordering)}{_align(op, builder, value.type)}"
    builder.emit(f"{_qualified('store', op)} {value}, {access}")
    _annotate(op, builder)


@EXTENSION.op(llvm.AtomicRMWOp)
def _update(op: llvm.AtomicRMWOp, builder: Builder) -> Value:
    address, value = map(builder.value, op.operands)
    kind = llvm.AtomicBinOp.of(op.bin_op).lstrip("_")
    text = words("atomicrmw", op.volatile_ and "volatile", kind, f"{address}, {value}")
    text += _ordering(op, op.ordering) + _atomic_align(op, builder, value.type)
    result = builder.emit(text, value.type)
    builder.annotate(op)
    return result


@EXTENSION.op(llvm.AtomicCmpXchgOp)
def _exchange(op: llvm.AtomicCmpXchgOp, builder: Builder) -> Value:
    operands = ", ".join(str(builder.value(operand)) for operand in op.operands)
    text = words("cmpxchg", op.weak and "weak", op.volatile_ and "volatile", operands)
    text += _ordering(op, op.success_ordering, op.failure_ordering)
    result = builder.emit(text + _atomic_align(op, builder, op.val.type), op.res.type)
    builder.annotate(op)
    return result


@EXTENSION.op(llvm.FenceOp)
def _fence(op: llvm.FenceOp, builder: Builder) -> None:
    builder.emit(f"fence{_ordering(op, op.ordering)}")


@EXTENSION.instruction_attribute("llvm.mmra")
def _relax(op: Operation, builder: Builder) -> None:
    if (node := builder.module.annotations.of_relaxation(op.attributes["llvm.mmra"])) is not None:
        builder.attach("mmra", node)
