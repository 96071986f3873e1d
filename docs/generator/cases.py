"""The ops in tests/filecheck, each cut out into a module of its own."""

from collections.abc import Iterable, Iterator
from pathlib import Path

from xdsl.dialects.builtin import ModuleOp, UnitAttr
from xdsl.ir import Block, Operation, OpResult, Region, SSAValue
from xdsl.traits import IsTerminator, SymbolTable

from xgpu.dialects import gpu, llvm, make_context
from xgpu.dialects.core import func
from xgpu.dialects.utils import reachable_symbols
from xgpu.syntax.parser import parse
from xgpu.syntax.source import Source

from . import ROOT

FILECHECK = ROOT / "tests" / "filecheck"
_PARTS = (llvm.LandingpadOp, llvm.BlockTagOp, llvm.BlockAddressOp, llvm.ComdatSelectorOp)


def valid_modules(files: Iterable[Path]) -> Iterator[ModuleOp]:
    """Each part of the files that is not there to give an error."""
    context = make_context(allow_unregistered=True)
    for file in files:
        for part in Source.read(file).split():
            if "expected-error" not in part.text:
                yield parse(part, context)


def unit_of(op: Operation) -> Operation:
    """`op` or, if it cannot stand alone, the nearest op around it that can."""
    while op.has_trait(IsTerminator) or isinstance(op, _PARTS):
        parent = op.parent_op()
        assert parent is not None
        op = parent
    return op


def on_device(op: Operation) -> ModuleOp:
    """A `gpu.module` with `op`: in a function that returns its results, so that it must stay."""
    if isinstance(op, gpu.ModuleOp):
        return ModuleOp([op.clone()])
    return ModuleOp([gpu.ModuleOp("kernels", Region(Block(_cut_out(op, on_host=False))))])


def on_host(op: Operation) -> ModuleOp:
    return ModuleOp(_cut_out(op, on_host=True), {gpu.CONTAINER_MODULE: UnitAttr()})


def _cut_out(op: Operation, *, on_host: bool) -> list[Operation]:
    if (parent := op.parent_op()) is not None and parent.has_trait(SymbolTable):
        return [op.clone(), *_symbols([op], op)]
    block, values, copied = Block(), dict[SSAValue, SSAValue](), list[Operation]()

    def copy(original: Operation) -> Operation:
        for value in (each for inner in original.walk() for each in inner.operands):
            if value in values or original.is_ancestor(value.owner):
                continue
            if isinstance(value, OpResult) and _must_come_along(value, on_host):
                copy(value.op)
            else:
                values[value] = block.insert_arg(value.type, len(block.args))
        copied.append(original)
        block.add_op(clone := original.clone(values))
        return clone

    results = [each for each in copy(op).results if not on_host and not _is_token(each)]
    block.add_op(func.ReturnOp(*results))
    function = func.FuncOp(
        "probe", (block.arg_types, [each.type for each in results]), Region(block)
    )
    return [function, *_symbols(copied, op)]


def _is_token(value: SSAValue) -> bool:
    return isinstance(value.type, llvm.TokenType | llvm.MetadataType)


def _must_come_along(value: OpResult, on_host: bool) -> bool:
    """An intrinsic may need a constant or a stack slot, and no function can be passed a token."""
    if on_host:
        return value.type.name.startswith("gpu.")
    return not value.op.operands or isinstance(value.op, llvm.AllocaOp) or _is_token(value)


def _symbols(users: Iterable[Operation], op: Operation) -> list[Operation]:
    """Copies of the ops beside `op`, or beside its function, that hold what `users` refer to."""
    table = op
    while not table.has_trait(SymbolTable) and (parent := table.parent_op()) is not None:
        table = parent
    symbols = (symbol for user in users for symbol in reachable_symbols(user))
    holders = (table.regions[0].block.find_ancestor_op_in_block(symbol) for symbol in symbols)
    return [each.clone() for each in dict.fromkeys(holders) if each is not None and each is not op]
