"""Evaluates ops on constants, as in the regions that give globals and aliases their values."""

from collections.abc import Sequence
from contextlib import suppress
from typing import cast

from xdsl.ir import Attribute, Block, Operation, SSAValue

from xgpu.backend.llvm_ir.builder import Builder, Rule
from xgpu.backend.llvm_ir.constants import (
    Constant,
    element_types,
    expand,
    from_attribute,
    integer_literal,
    render,
    scalar_count,
    zero,
)
from xgpu.backend.llvm_ir.llvm.scalars import as_address, as_integer, compute
from xgpu.backend.llvm_ir.module import Module
from xgpu.backend.llvm_ir.properties import integers, string
from xgpu.backend.llvm_ir.values import Value, identifier, words
from xgpu.dialects import llvm
from xgpu.dialects.utils import lookup_symbol
from xgpu.support.errors import Error, blaming

LEAF_CONSTANTS = (
    llvm.AddressOfOp,
    llvm.BlockAddressOp,
    llvm.ConstantOp,
    llvm.DSOLocalEquivalentOp,
    llvm.NoneTokenOp,
    llvm.PoisonOp,
    llvm.UndefOp,
    llvm.ZeroOp,
)

# Each step of a chain writes out all that it is made of.
_MOST_FOLDED_SCALARS = 256
_LONGEST_EXPRESSION = 4096

_EXPRESSIONS = ("add", "sub", "xor", "trunc", "ptrtoint", "inttoptr", "bitcast", "addrspacecast")
"""The instructions that LLVM has as constant expressions, apart from `getelementptr`."""


def leaf_constant(op: Operation, module: Module) -> Constant:
    """The value of one of `LEAF_CONSTANTS`."""
    match op:
        case llvm.ConstantOp():
            return from_attribute(op.value, op.res.type)
        case llvm.PoisonOp():
            return "poison"
        case llvm.UndefOp():
            return "undef"
        case llvm.AddressOfOp():
            return identifier("@", string(op.global_name))
        case llvm.BlockAddressOp():
            name, tag = op.block_addr.function, op.block_addr.tag
            function = lookup_symbol(op, name)
            if function is None or (label := module.tag_labels(function).get(tag)) is None:
                raise Error(f"{name} has no block with the tag {tag.id.data}")
            return f"blockaddress({identifier('@', string(name))}, {label})"
        case llvm.DSOLocalEquivalentOp():
            return f"dso_local_equivalent {identifier('@', string(op.function_name))}"
        case _:
            return zero(op.results[0].type)


def no_wrap_flags(flags: llvm.GEPNoWrap) -> str:
    signed = llvm.GEPNoWrap.NUSW in flags and "nusw"
    is_in_bounds = llvm.GEPNoWrap.INBOUNDS_FLAG in flags
    return words("inbounds" if is_in_bounds else signed, llvm.GEPNoWrap.NUW in flags and "nuw")


class _Draft(list[Constant]):
    """An aggregate under construction, which a chain of insertions changes without copying."""


def _settled(constant: Constant) -> Constant:
    return list(map(_settled, constant)) if isinstance(constant, _Draft) else constant


def _element_type(type: Attribute, index: int) -> Attribute:
    if isinstance(type, llvm.StructType):
        return type.fields[index]
    return type.element_type if isinstance(type, llvm.ArrayType) else llvm.scalar_type(type)


def _insert(container: Constant, type: Attribute, path: Sequence[int], value: Constant) -> Constant:
    if not path:
        return value
    draft = container if isinstance(container, _Draft) else _Draft(expand(container, type))
    draft[path[0]] = _insert(draft[path[0]], _element_type(type, path[0]), path[1:], value)
    return draft


def _extract(container: Constant, type: Attribute, path: Sequence[int]) -> Constant:
    for index in path:
        parts = container if isinstance(container, list) else expand(container, type)
        container, type = parts[index], _element_type(type, index)
    return container


def _is_within_global(base: SSAValue, offset: int, layout: llvm.DataLayout) -> bool:
    owner = base.owner
    symbol = isinstance(owner, llvm.AddressOfOp) and lookup_symbol(owner, owner.global_name)
    if not isinstance(symbol, llvm.GlobalOp) or symbol.linkage.data is llvm.Linkage.EXTERN_WEAK:
        return False
    return not symbol.address_space and 0 < offset <= layout.store_size(symbol.global_type)


def evaluate(block: Block, module: Module) -> str:
    """The text of the constant that `block` returns."""
    evaluator = _Evaluator(module)
    *body, terminator = block.ops
    for op in body:
        with blaming(op):
            if (constant := evaluator.evaluate(op)) is None:
                raise Error(f"'{op.name}' gives no constant here, so it cannot initialize a global")
        (result,) = op.results
        evaluator.values[result] = constant if result.has_one_use() else _settled(constant)
    (result,) = terminator.operands
    return render(evaluator.values[result], result.type, module.types)


def folding(rule: Rule, module: Module) -> Rule:
    """`rule`, except that an op on constants gives a constant, and no instruction."""
    evaluator = _Evaluator(module)

    def fold(op: Operation, builder: Builder) -> Value | Sequence[Value] | None:
        if len(op.results) != 1 or not all(each in evaluator.values for each in op.operands):
            return rule(op, builder)
        (result,), constant = op.results, None
        if scalar_count(result.type) <= _MOST_FOLDED_SCALARS:
            with suppress(Error):  # such as a part of a constant expression
                constant = evaluator.evaluate(op)
        if constant is None:
            return rule(op, builder)
        evaluator.values[result] = _settled(constant)
        text = render(constant, result.type, module.types)
        if len(text) > _LONGEST_EXPRESSION:
            del evaluator.values[result]
        return builder.constant(result.type, text)

    return fold


class _Evaluator:
    def __init__(self, module: Module) -> None:
        self.module = module
        self.values: dict[SSAValue, Constant] = {}

    def evaluate(self, op: Operation) -> Constant | None:
        operands = [self.values[operand] for operand in op.operands]
        match op:
            case _ if isinstance(op, LEAF_CONSTANTS):
                return leaf_constant(op, self.module)
            case llvm.InsertValueOp():
                return _insert(operands[0], op.res.type, op.indices, operands[1])
            case llvm.ExtractValueOp():
                return _extract(operands[0], op.container.type, op.indices)
            case llvm.InsertElementOp() | llvm.ExtractElementOp():
                return self._lane(op, operands)
            case llvm.ShuffleVectorOp():
                lanes = [lane for each in operands for lane in expand(each, op.v1.type)]
                return [lanes[index] if index >= 0 else "poison" for index in integers(op.mask)]
            case llvm.GEPOp():
                return self._address(op)
            case llvm.SelectOp() if operands[0] in ("true", "false"):
                return operands[1 if operands[0] == "true" else 2]
            case llvm.IntegerArithmeticOp() | llvm.CastOp():
                return compute(op, operands) or self._expression(op, operands)
            case _:
                return compute(op, operands)

    def _typed(self, value: SSAValue) -> str:
        types = self.module.types
        return f"{types.text(value.type)} {render(self.values[value], value.type, types)}"

    def _lane(self, op: Operation, operands: Sequence[Constant]) -> Constant | None:
        type = op.operands[0].type
        if (index := as_integer(operands[-1])) is None:
            return None
        if not 0 <= index < len(element_types(type) or ()):
            return "poison"
        if isinstance(op, llvm.InsertElementOp):
            return _insert(operands[0], type, [index], operands[1])
        return _extract(operands[0], type, [index])

    def _expression(self, op: Operation, operands: Sequence[Constant]) -> Constant | None:
        opcode, type = op.name.removeprefix("llvm."), op.results[0].type
        if isinstance(op, llvm.CastOp) and op.operands[0].type == type:
            return operands[0]
        if opcode not in _EXPRESSIONS:
            return None
        target = f" to {self.module.types.text(type)}" if isinstance(op, llvm.CastOp) else ""
        return f"{opcode} ({', '.join(map(self._typed, op.operands))}{target})"

    def _address(self, op: llvm.GEPOp) -> Constant:
        """A constant address. With a layout it has LLVM's canonical form, an offset in bytes."""
        layout, base, flags = self.module.layout, op.base, op.no_wrap
        if layout is None or (offset := self._offset(op, layout)) is None:
            return self._typed_address(op)
        while isinstance(inner := base.owner, llvm.GEPOp):
            if (more := self._offset(inner, layout)) is None:
                break
            base, offset, flags = inner.base, offset + more, flags & inner.no_wrap
        if not offset:
            return self.values[base]
        width = layout.index_bits(cast(llvm.PointerType, base.type).address_space)
        if (start := as_address(self.values[base])) is not None:
            address = integer_literal(start + offset, width)
            return f"inttoptr (i{width} {address} to {self.module.types.text(base.type)})"
        if _is_within_global(base, offset, layout):
            flags |= llvm.GEPNoWrap.INBOUNDS
        if llvm.GEPNoWrap.NUSW in flags and offset > 0:
            flags |= llvm.GEPNoWrap.NUW
        parts = f"(i8, {self._typed(base)}, i{width} {integer_literal(offset, width)})"
        return words("getelementptr", no_wrap_flags(flags), parts)

    def _offset(self, op: llvm.GEPOp, layout: llvm.DataLayout) -> int | None:
        if not isinstance(op.res.type, llvm.PointerType):
            return None
        offset, type = 0, llvm.ArrayType(0, op.elem_type)
        for index in op.indices:
            number = index if isinstance(index, int) else as_integer(self.values[index])
            if number is None:
                return None
            element = _element_type(type, number)
            if isinstance(type, llvm.StructType):
                offset += layout.offsets(type)[number]
            elif number:
                offset += number * layout.size(element)
            type = element
        return offset

    def _typed_address(self, op: llvm.GEPOp) -> Constant:
        indices = [f"i32 {i}" if isinstance(i, int) else self._typed(i) for i in op.indices]
        parts = ", ".join([self.module.types.text(op.elem_type), self._typed(op.base), *indices])
        return words("getelementptr", no_wrap_flags(op.no_wrap), f"({parts})")
