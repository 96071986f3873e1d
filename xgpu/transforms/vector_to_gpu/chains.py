"""Finds the ops that a product's matrices pass through, and replaces them all or none."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple, cast

from xdsl.dialects.builtin import UnrealizedConversionCastOp
from xdsl.ir import Attribute, BlockArgument, Operation, OpResult, SSAValue
from xdsl.rewriter import Rewriter

from xgpu.dialects.core import scf, vector
from xgpu.dialects.core.structure import terminator
from xgpu.dialects.utils import as_vector, is_scalable
from xgpu.transforms.base import ops_within
from xgpu.transforms.utils.editing import Emitter

from .target import Role, Target, splat_element

_BOUNDS = 3
"""The operands of an `scf.for` before its initial values."""


class _Carried(NamedTuple):
    """One of the values that a loop carries."""

    loop: scf.ForOp
    position: int

    @property
    def values(self) -> tuple[SSAValue, SSAValue, SSAValue, SSAValue]:
        """The initial value, the yielded one, the argument and the result."""
        loop, position = self
        given = loop.operands[_BOUNDS + position], terminator(loop.body).operands[position]
        return *given, loop.body.block.args[1 + position], loop.results[position]


_Link = Operation | _Carried


def convert_chains(root: Operation, target: Target) -> None:
    seen, chains = set[_Link](), list[_Chain]()
    for product in ops_within(root, vector.ContractionOp):
        if product not in seen:
            chains.append(chain := _Chain(product, target))
            seen.update(chain.links)
    for chain in chains:
        if chain.is_supported():
            chain.convert()


def _vectors(values: Sequence[SSAValue]) -> list[SSAValue]:
    return [each for each in values if as_vector(each.type) is not None]


def _maker(value: SSAValue) -> _Link | None:
    if isinstance(value, BlockArgument):
        loop = value.block.parent_op()
        return _Carried(loop, value.index - 1) if isinstance(loop, scf.ForOp) else None
    op, index = cast(OpResult, value).op, cast(OpResult, value).index
    return _Carried(op, index) if isinstance(op, scf.ForOp) else op


def _users(value: SSAValue) -> Iterator[_Link]:
    for use in value.uses:
        op, around = use.operation, use.operation.parent_op()
        if isinstance(op, scf.ForOp):
            yield _Carried(op, use.index - _BOUNDS)
        elif isinstance(around, scf.ForOp) and op is terminator(around.body):
            yield _Carried(around, use.index)
        else:
            yield op


def _operands(op: Operation, role: Role) -> list[tuple[SSAValue, Role]]:
    """The matrices that `op` needs to give one in `role`."""
    if isinstance(op, vector.ContractionOp):
        return [(op.lhs, "AOp"), (op.rhs, "BOp"), (op.acc, "COp")]
    return [(each, role) for each in _vectors(op.operands)]


class _Chain:
    """All that is joined to a product by vectors. A constant joins nothing, as it can be shared."""

    def __init__(self, product: vector.ContractionOp, target: Target) -> None:
        self._target = target
        self.links: dict[_Link, list[Role]] = {product: []}
        """Each with the roles that it is needed in."""
        self._is_closed = True
        pending: list[_Link] = [product]
        seen = set[SSAValue]()
        while pending:
            link = pending.pop()
            is_op = isinstance(link, Operation)
            for value in _vectors((*link.operands, *link.results)) if is_op else link.values:
                if value in seen:
                    continue
                seen.add(value)
                self._is_closed &= (maker := _maker(value)) is not None
                for other in (maker, *(() if splat_element(maker) is not None else _users(value))):
                    if other is not None and other not in self.links:
                        self.links[other] = []
                        pending.append(other)

    def is_supported(self) -> bool:
        ops = [link for link in self.links if isinstance(link, Operation)]
        if not self._is_closed or not all(map(self._target.supports, ops)):
            return False
        ends = (op for op in ops if isinstance(op, vector.ContractionOp) or not op.results)
        pending: list[tuple[_Link, Role]] = [(op, "COp") for op in ends]
        while pending:
            link, role = pending.pop()
            if role in self.links[link]:
                continue
            self.links[link].append(role)
            if isinstance(link, _Carried):
                needed: list[tuple[SSAValue, Role]] = [(each, role) for each in link.values]
            else:
                needed = [*_operands(link, role), *((each, role) for each in link.results)]
            if not all(self._has_type(*each) for each in needed):
                return False
            for value, its_role in needed:
                pending.append((cast(_Link, _maker(value)), its_role))
        # A product is only ever a C, and a loop carries one matrix in each place.
        return all(
            len(roles) == 1
            for link, roles in self.links.items()
            if isinstance(link, _Carried | vector.ContractionOp)
        )

    def _has_type(self, value: SSAValue, role: Role) -> bool:
        type = as_vector(value.type)
        is_matrix = type is not None and len(type.shape) == 2 and not is_scalable(type)
        return is_matrix and self._target.type_of(value, role) is not None

    def convert(self) -> None:
        """New ops are built on stand-ins for their operands, so that the order does not matter."""
        stand_ins: dict[tuple[SSAValue, Role], SSAValue] = {}
        made: dict[SSAValue, SSAValue] = {}

        def stand_in(value: SSAValue, role: Role) -> SSAValue:
            if (value, role) not in stand_ins:
                type = cast(Attribute, self._target.type_of(value, role))
                (stand_ins[value, role],) = UnrealizedConversionCastOp.get([], [type]).results
            return stand_ins[value, role]

        ops = {link: roles for link, roles in self.links.items() if isinstance(link, Operation)}
        for op, roles in ops.items():
            for role in sorted(roles):
                matrices = [stand_in(*each) for each in _operands(op, role)]
                if new := self._target.convert(op, role, matrices, Emitter.before(op)):
                    made[stand_in(op.results[0], role)] = new
        carried = {
            link: [stand_in(value, roles[0]) for value in link.values]
            for link, roles in self.links.items()
            if isinstance(link, _Carried)
        }
        for (loop, position), (initial, yielded, _, _) in carried.items():
            loop.operands[_BOUNDS + position] = initial
            terminator(loop.body).operands[position] = yielded
        _erase(list(ops))
        for link, new_values in carried.items():
            for old, new in zip(link.values[2:], new_values[2:], strict=True):
                made[new] = Rewriter.replace_value_with_new_type(old, new.type)
        for temporary, value in made.items():
            temporary.replace_all_uses_with(made.get(value, value))


def _erase(ops: Sequence[Operation]) -> None:
    """Erase ops that only each other use, and those of their constants that nothing else does."""
    constants = [op for op in ops if splat_element(op) is not None]
    for op in ops:
        if splat_element(op) is None:
            op.detach()
            op.drop_all_references()
    for op in constants:
        if op.results[0].first_use is None:
            Rewriter.erase_op(op)
