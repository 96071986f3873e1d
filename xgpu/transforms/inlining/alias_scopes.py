"""Keeps what LLVM knows of a callee's pointers, which holds for one call only."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from enum import Enum, auto
from functools import cache
from typing import cast

from xdsl.dialects.builtin import ArrayAttr
from xdsl.ir import Attribute, Block, Operation, Region, SSAValue
from xdsl.traits import ConstantLike

from xgpu.analysis.effects import own_effects
from xgpu.dialects import llvm
from xgpu.dialects.utils import BranchOp
from xgpu.ir import Branch, Call, Forwards, GlobalAddress, OnStack, ViewOf
from xgpu.ir.control_flow import last_ops
from xgpu.transforms.utils.editing import Emitter
from xgpu.xdsl_ext.builtin.attributes import new_distinct

_SCOPE_LISTS = ("alias_scopes", "noalias_scopes")


def _extend(op: Operation, name: str, more: Iterable[Attribute]) -> None:
    if listed := [*cast(Iterable[Attribute], op.properties.get(name, ())), *more]:
        op.properties[name] = ArrayAttr(listed)


def renew_scopes(body: Region) -> None:
    """Give a copy of a function's body scopes of its own."""

    @cache
    def domain(old: llvm.AliasScopeDomainAttr) -> llvm.AliasScopeDomainAttr:
        return llvm.AliasScopeDomainAttr(new_distinct(), old.description)

    @cache
    def scope(old: llvm.AliasScopeAttr) -> llvm.AliasScopeAttr:
        return llvm.AliasScopeAttr(new_distinct(), domain(old.domain), old.description)

    for op in body.walk():
        if isinstance(op, llvm.NoAliasScopeDeclOp):
            op.scope = scope(op.scope)
        elif isinstance(op, llvm.AliasAnalysisOp):
            for name in filter(op.properties.__contains__, _SCOPE_LISTS):
                op.properties[name] = ArrayAttr(map(scope, getattr(op, name)))


def inherit_metadata(call: llvm.CallOp, body: Region) -> None:
    """Say of each access what was said of the call."""
    for op in body.walk():
        if isinstance(op, llvm.AliasAnalysisOp):
            for name in _SCOPE_LISTS:
                _extend(op, name, getattr(call, name) or ())
        if isinstance(op, llvm.MemoryAccessOp):
            _extend(op, "access_groups", call.access_groups or ())


class _Other(Enum):
    """What a pointer is based on, if not a `noalias` parameter."""

    OBJECT = auto()
    UNKNOWN = auto()


def _flows(op: Operation) -> Iterator[tuple[SSAValue, SSAValue]]:
    """Pairs of a value and one that is derived from it."""
    if view := ViewOf.find(op):
        yield view.source(op), op.results[0]
    elif forwards := Forwards.find(op):
        yield from forwards.pairs(op)
    elif isinstance(op, BranchOp):
        for index, block in enumerate(op.successors):
            yield from zip(op.successor_operands(index), block.args, strict=True)
    elif Branch.find(op):
        for end in last_ops(op.regions):
            yield from zip(end.operands, op.results, strict=False)


def _accessed(op: Operation) -> list[SSAValue]:
    named = [effect.value for effect in own_effects(op) or () if isinstance(effect.value, SSAValue)]
    return named or [value for value in op.operands if isinstance(value.type, llvm.PointerType)]


class _Bases:
    """What each pointer of a function may be based on."""

    def __init__(self, body: Region, unique: Iterable[SSAValue]) -> None:
        self._entry = body.first_block
        self._unique = set(unique)
        self._flows = defaultdict[SSAValue, list[SSAValue]](list)
        self._derived: dict[SSAValue, set[SSAValue | _Other]] = {}
        for source, target in (flow for op in body.walk() for flow in _flows(op)):
            self._flows[source].append(target)
            self._derived[target] = set()
        pending = list(self._flows)
        while pending:
            bases = self.of(source := pending.pop())
            for target in self._flows.get(source, ()):
                if not bases <= self._derived[target]:
                    self._derived[target] |= bases
                    pending.append(target)

    def of(self, pointer: SSAValue) -> set[SSAValue | _Other]:
        if pointer in self._derived:
            return self._derived[pointer]
        if pointer in self._unique:
            return {pointer}
        if (
            (owner := pointer.owner) is self._entry
            or OnStack.find(owner)
            or GlobalAddress.find(owner)
        ):
            return {_Other.OBJECT}
        is_constant = isinstance(owner, Operation) and owner.has_trait(ConstantLike)
        return set() if is_constant else {_Other.UNKNOWN}

    def escaping(self, body: Region) -> set[SSAValue | _Other]:
        """The bases of the pointers that are put to any use but an access or a flow."""
        found = set[SSAValue | _Other]()
        for op in body.walk():
            harmless = [source for source, _ in _flows(op)]
            if isinstance(op, llvm.AliasAnalysisOp) and not Call.find(op):
                harmless += dict.fromkeys(_accessed(op))
            for value in Counter(op.operands) - Counter(harmless):
                found |= self.of(value)
        return found


def scope_noalias_parameters(call: Operation, callee: llvm.FuncOp, body: Region) -> None:
    """Turn each `noalias` parameter into a scope, and say which accesses are in it or are not."""
    parameters = zip(cast(Block, body.first_block).args, callee.argument_attributes, strict=True)
    if not (unique := [value for value, stated in parameters if "llvm.noalias" in stated]):
        return
    domain = llvm.AliasScopeDomainAttr(new_distinct(), callee.sym_name)
    scopes = {value: llvm.AliasScopeAttr.of(id=new_distinct(), domain=domain) for value in unique}
    for scope in scopes.values():
        Emitter.before(call).op(llvm.NoAliasScopeDeclOp(scope))
    bases = _Bases(body, unique)
    escaping = bases.escaping(body)
    for op in body.walk():
        if not isinstance(op, llvm.AliasAnalysisOp):
            continue
        reached = {base for pointer in _accessed(op) for base in bases.of(pointer)}
        if _Other.UNKNOWN in reached:
            continue
        if Call.find(op):
            reached |= {*escaping, _Other.OBJECT}
        _extend(op, "noalias_scopes", (s for value, s in scopes.items() if value not in reached))
        if _Other.OBJECT not in reached:
            _extend(op, "alias_scopes", (s for value, s in scopes.items() if value in reached))
