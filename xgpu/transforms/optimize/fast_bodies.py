"""Tells LLVM what holds in the fast body of a lowered kernel."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache
from math import gcd
from typing import ClassVar, cast

from xdsl.dialects.builtin import ArrayAttr, StringAttr, UnitAttr
from xdsl.ir import Attribute, Block, Operation, Region, SSAValue

from xgpu.analysis.aliasing import origin
from xgpu.analysis.facts import DISTINCT
from xgpu.dialects import llvm
from xgpu.syntax.dominance import dominator_tree, reverse_postorder
from xgpu.transforms.base import DevicePass
from xgpu.transforms.gpu_common.argument_attributes import TESTED
from xgpu.transforms.utils.editing import Emitter

from .base import dictionaries_of, entry_of, is_plain_access, lowered_kernels
from .unroll_hints import UnrollHintsPass, partial_unrolling

_GENERAL_COPIES = 4


@dataclass(frozen=True)
class MarkFastBodiesPass(DevicePass):
    """
    Finishes the fast bodies of `gpu-version-kernels` once they are lowered, and copies those that
    it left. Accesses to distinct buffers get alias scopes, loads from the read-only ones become
    invariant, and LLVM is kept from merging the bodies. It sees through no descriptor, so run it
    after `gpu-drop-unused-parameters`.
    """

    name: ClassVar[str] = "gpu-mark-fast-bodies"

    def run(self, root: Operation) -> None:
        for kernel in lowered_kernels(root):
            tested = defaultdict[Block, list[Operation]](list)
            for block in kernel.regions[0].blocks:
                for op in block.ops:
                    if isinstance(op, llvm.AssumeOp) and op.attributes.pop(TESTED, None):
                        tested[block].append(op)
            for number, (top, facts) in enumerate(tested.items()):
                _copy_what_follows(entry_of(kernel), top)
                body = _dominated(entry_of(kernel), top)
                distinct = [origin(op.operands[1]) for op in facts if DISTINCT in op.attributes]
                _scope(kernel, body, distinct, f"{kernel.sym_name.data}.{number}")
                _keep_apart(facts[0], body)
                if distinct:
                    _unroll_less({*kernel.regions[0].blocks} - {*body})


def _copy_what_follows(entry: Block, top: Block) -> None:
    """If `top` goes straight on to code of the general body, give it a copy of that."""
    jump = cast(Operation, top.last_op)
    if len(jump.successors) != 1 or (join := jump.successors[0]) in _dominated(entry, top):
        return
    blocks = {block: Block(arg_types=block.arg_types) for block in reverse_postorder(join)}
    values: dict[SSAValue, SSAValue] = {}
    for block, copy in blocks.items():
        values.update(zip(block.args, copy.args, strict=True))
        copy.add_ops(op.clone_without_regions(values, blocks) for op in block.ops)
    cast(Region, top.parent).insert_block_after(list(blocks.values()), top)
    jump.successors[0] = blocks[join]


def _dominated(entry: Block, top: Block) -> list[Block]:
    tree, found = dominator_tree(entry), [top]
    for block in found:
        found += tree.get(block, ())
    return found


def _scope(kernel: Operation, body: Sequence[Block], buffers: Sequence[SSAValue], id: str) -> None:
    """Unlike a `noalias` parameter, a scope lets no access cross a barrier, which has none."""
    arguments = list[SSAValue](entry_of(kernel).args)
    attributes = dict(
        zip(arguments, dictionaries_of(kernel, "arg_attrs", len(arguments)), strict=True)
    )
    domain = llvm.AliasScopeDomainAttr.of(id=StringAttr(id))
    scopes = {
        buffer: llvm.AliasScopeAttr.of(id=StringAttr(f"{id}.{at}"), domain=domain)
        for at, buffer in enumerate(buffers)
        if buffer in attributes
    }
    lists = {
        buffer: (ArrayAttr([own]), ArrayAttr(each for each in scopes.values() if each is not own))
        for buffer, own in scopes.items()
    }
    for op in (op for block in body for op in block.ops):
        if not isinstance(op, llvm.LoadOp | llvm.StoreOp) or not is_plain_access(op):
            continue
        if (buffer := origin(op.addr)) in lists and not (op.alias_scopes or op.noalias_scopes):
            op.alias_scopes, op.noalias_scopes = lists[buffer]
            if isinstance(op, llvm.LoadOp) and "llvm.readonly" in attributes[buffer]:
                op.invariant = UnitAttr()


def _keep_apart(first: Operation, body: Sequence[Block]) -> None:
    """LLVM would hoist and sink what both bodies have alike, and drop what only one knows."""
    inside = set(body)
    ends = (cast(Operation, block.last_op) for block in body)
    exits = [end for end in ends if not end.successors or not inside.issuperset(end.successors)]
    for op in (first, *exits):
        Emitter.before(op).op(llvm.CallIntrinsicOp("llvm.sideeffect"))


def _unroll_less(general: Iterable[Block]) -> None:
    """Where loads wait for stores, more copies of a loop's body gain little, and compile slowly."""
    for end in (cast(Operation, block.last_op) for block in general):
        if (loop := end.properties.get("loop_annotation")) in _shorter_hints():
            end.properties["loop_annotation"] = _shorter_hints()[loop]


@cache
def _shorter_hints() -> dict[Attribute | None, Attribute]:
    """The new count divides the old, and so still the number of trips."""
    return {
        partial_unrolling(count): partial_unrolling(fewer)
        for count in range(_GENERAL_COPIES + 1, UnrollHintsPass.max_count + 1)
        if (fewer := gcd(count, _GENERAL_COPIES)) > 1
    }
