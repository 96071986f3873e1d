"""Verification, with located errors and the checks that xDSL leaves out."""

from collections.abc import Iterator, Sequence

from xdsl.dialects import arith
from xdsl.dialects.builtin import ArrayAttr, DictionaryAttr, ModuleOp, UnregisteredOp
from xdsl.ir import Attribute, Block, Operation, OpResult, Region, SSAValue
from xdsl.parser import ForwardDeclaredValue
from xdsl.traits import (
    CallableOpInterface,
    IsolatedFromAbove,
    IsTerminator,
    NoTerminator,
    SymbolTable,
)
from xdsl.utils.exceptions import VerifyException
from xdsl.utils.hints import isa

from xgpu.dialects import DIALECTS
from xgpu.dialects.core.elementwise import INTEGERS_OR_INDICES, element_of
from xgpu.dialects.utils import AttributeVerifier, GraphRegions, symbol_name
from xgpu.support.errors import Error, Note
from xgpu.support.limits import MAX_NESTING, room_for_large_input
from xgpu.syntax.dominance import dominator_tree
from xgpu.xdsl_ext.exceptions import SLIPS, is_bug

# xDSL's constraint for these admits `si32` and `ui32`.
_SIGNLESS_OPS = (arith.SignlessIntegerBinaryOperation, arith.MulExtendedBase, arith.AddUIExtendedOp)


@room_for_large_input
def verify(root: Operation) -> None:
    """Raise an `Error` at the first op in `root` that is invalid."""
    tripped: Exception | None = None
    for op in root.walk(region_first=True):
        try:
            op.verify_()
            _verify_control_flow(op)
            _verify_signless(op)
            _verify_dialect_attributes(op)
        except VerifyException as problem:
            raise _fault_around(op, root) or _fault_within(op) or _blame(op, problem) from None
        except (*SLIPS, ValueError) as problem:
            # A verifier can trip over a malformed op that it refers to, whose turn will come.
            malformed = Error.at(op, f"'{op.name}' op is malformed: {problem!r}")
            tripped = tripped or _fault_within(op) or (problem if is_bug(problem) else malformed)
    if tripped is not None:
        raise tripped
    for region in root.regions:
        _verify_dominance(region, set(_values_around(root)))


def check_nesting(root: Operation) -> None:
    """Refuse IR that was built too deep, before anything recursive sees it."""
    level, depth = [root], 0
    while regions := [region for op in level for region in op.regions]:
        if (depth := depth + 1) > MAX_NESTING:
            raise Error.at(level[0], f"nesting is deeper than the limit of {MAX_NESTING}")
        level = [op for region in regions for block in region.blocks for op in block.ops]


def _blame(op: Operation, problem: Exception) -> Error:
    message = " ".join(line.strip() for line in str(problem).splitlines())
    return Error.at(op, f"'{op.name}' op {message}")


def _fault_around(op: Operation, root: Operation) -> Error | None:
    """An invalid op is often so because of the op that holds it, which MLIR checks first."""
    if op is root or (parent := op.parent_op()) is None:
        return None
    if (outer := _fault_around(parent, root)) is not None:
        return outer
    try:
        parent.verify_()
    except VerifyException as problem:
        return None if _fault_within(parent) else _blame(parent, problem)
    except (Error, *SLIPS, ValueError):  # it has met what is wrong within it
        pass
    return None


def _fault_within(op: Operation) -> Error | None:
    """The error of an op inside a symbol table or isolated op, which xDSL blames on `op`."""
    if op.has_trait(SymbolTable, value_if_unregistered=False):
        first: dict[str, Operation] = {}
        for each in (each for region in op.regions for b in region.blocks for each in b.ops):
            if (name := symbol_name(each)) and first.setdefault(name, each) is not each:
                notes = [Note.at(first[name], "it is first defined here")]
                return Error.at(each, f"redefinition of symbol '{name}'", notes=notes)
    if op.has_trait(IsolatedFromAbove, value_if_unregistered=False):
        users = [each for region in op.regions for each in region.walk()]
        own = set[SSAValue](value for each in users for value in each.results)
        own.update(value for each in users if each.parent for value in each.parent.args)
        for each in (each for each in users if not own.issuperset(each.operands)):
            if any(isinstance(value, ForwardDeclaredValue) for value in each.operands):
                return _undominated(each, own)
            return Error.at(each, f"'{each.name}' op uses a value from outside its '{op.name}'")
    return None


def _verify_control_flow(op: Operation) -> None:
    if op.successors and op.next_op is not None:
        raise VerifyException("has successors, so it must end its block")
    for successor in op.successors:
        if successor.parent is not op.parent_region():
            raise VerifyException("branches to a block of another region")
        if successor.prev_block is None:
            raise VerifyException("branches to the entry block of its region")
    for region in op.regions:
        if region.first_block is region.last_block and op.has_trait(NoTerminator):
            continue
        for block in region.blocks:
            if (last := block.last_op) is None:
                raise VerifyException("has an empty block, which needs at least a terminator")
            if not last.has_trait(IsTerminator):
                raise Error.at(last, f"'{last.name}' op ends its block, but is no terminator")


def _verify_signless(op: Operation) -> None:
    if isinstance(op, _SIGNLESS_OPS) and not INTEGERS_OR_INDICES.verifies(op.operand_types[0]):
        raise VerifyException(f"takes signless integers, not {element_of(op.operand_types[0])}")


def _verifier_of(attribute_name: str) -> AttributeVerifier | None:
    prefix, dot, _ = attribute_name.partition(".")
    if not dot or prefix not in DIALECTS:
        return None
    return DIALECTS[prefix]().get_interface(AttributeVerifier)


def _verify_dialect_attributes(op: Operation) -> None:
    for name, value in op.attributes.items():
        if verifier := _verifier_of(name):
            verifier.verify_op_attribute(op, name, value)
    if op.regions and (function := op.get_trait(CallableOpInterface)):
        _verify_parameters(op, "arg_attrs", function.get_argument_types(op))
        _verify_parameters(op, "res_attrs", function.get_result_types(op))


def _verify_parameters(op: Operation, key: str, types: Sequence[Attribute]) -> None:
    if not isa(dictionaries := op.properties.get(key), ArrayAttr[DictionaryAttr]):
        return
    if len(dictionaries) != len(types):
        raise VerifyException(f"has {len(dictionaries)} '{key}' for {len(types)} values")
    for type, dictionary in zip(types, dictionaries, strict=True):
        for name, value in dictionary.data.items():
            if verifier := _verifier_of(name):
                is_result = key == "res_attrs"
                verifier.verify_parameter_attribute(op, type, name, value, is_result=is_result)


def _values_in(block: Block) -> Iterator[SSAValue]:
    yield from block.args
    for op in block.ops:
        yield from op.results


def _values_around(op: Operation) -> Iterator[SSAValue]:
    while (region := op.parent_region()) is not None and region.parent is not None:
        for block in region.blocks:
            yield from _values_in(block)
        op = region.parent


def _verify_dominance(region: Region, visible: set[SSAValue]) -> None:
    """Walk the dominator tree, with `visible` holding the values that are defined so far."""
    if (entry := region.first_block) is None:
        return
    owner = region.parent
    assert owner is not None
    is_graph = entry.next_block is None and (
        isinstance(owner, ModuleOp | UnregisteredOp) or owner.has_trait(GraphRegions)
    )
    children = dominator_tree(entry)
    pending = [(entry, True)]
    while pending:
        block, is_entering = pending.pop()
        if not is_entering:
            visible.difference_update(_values_in(block))
            continue
        visible.update(_values_in(block) if is_graph else block.args)
        for op in block.ops:
            if not visible.issuperset(op.operands):
                raise _undominated(op, visible)
            for nested in op.regions:
                _verify_dominance(nested, visible)
            visible.update(op.results)
        pending.append((block, False))
        pending += [(child, True) for child in children[block]]


def _undominated(op: Operation, visible: set[SSAValue]) -> Error:
    index, value = next((i, v) for i, v in enumerate(op.operands) if v not in visible)
    notes = [Note.at(value.op, "defined here")] if isinstance(value, OpResult) else []
    return Error.at(op, f"operand #{index} does not dominate this use", notes=notes)
