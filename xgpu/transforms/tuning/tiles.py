"""Finds the loops that load tiles into workgroup memory, and proves that they may do so early."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import cast

from xdsl.ir import Block, BlockArgument, Operation, SSAValue
from xdsl.traits import MemoryEffectKind

from xgpu.analysis.aliasing import final_uses, origin
from xgpu.analysis.effects import MEMORY, Effects, effects_of, only_reads, own_effects
from xgpu.analysis.queries import Analyses
from xgpu.dialects import gpu
from xgpu.dialects.core import memref, scf
from xgpu.ir import Branch, Convergent, Loop
from xgpu.support.errors import Error

from .common import has_unknown_effects, is_atomic_or_fence

_CONVERSIONS = 3
"""How many ops may lie between a load and its store, for that to count as filling a tile."""


@dataclass
class TiledLoop:
    """A loop whose trips fill some tiles, pass a barrier, and then only read those."""

    loop: scf.ForOp
    stores: dict[BlockArgument, list[memref.StoreOp]] = field(
        default_factory=dict[BlockArgument, list[memref.StoreOp]]
    )
    fillers: list[Operation] = field(default_factory=list[Operation])
    """The ops of the body that are, or hold, the stores."""
    needed: list[Operation] = field(default_factory=list[Operation])
    """The fillers, and the ops of the body that they depend on, in order."""
    barrier: Operation | None = None


def refusal(op: Operation, reason: str, hint: str | None = None) -> Error:
    return Error.at(op, f"cannot double-buffer: {reason}", hint=hint)


def ancestor_in(block: Block, op: Operation | None) -> Operation | None:
    """The op of `block` that is `op`, or holds it."""
    while op is not None and op.parent is not block:
        op = op.parent_op()
    return op


class TileFinder:
    def __init__(self, kernel: gpu.FuncOp, facts: Analyses) -> None:
        self._kernel, self._facts = kernel, facts
        self._own = {*kernel.workgroup_attributions, *kernel.private_attributions}
        barriers = [op for op in kernel.body.walk() if isinstance(op, gpu.BarrierOp)]
        self._around_barrier = set[Operation]()
        for op in barriers:
            while (op := op.parent_op()) is not None and op not in self._around_barrier:
                self._around_barrier.add(op)
        self._steady = set[SSAValue](kernel.entry.args)
        """The values that a thread computes alike in every trip of the loops with barriers."""
        for block in kernel.body.blocks:
            self._find_steady(block, is_repeated=block is not kernel.entry)

    def loops(self) -> list[TiledLoop]:
        found: dict[scf.ForOp, TiledLoop] = {}
        for tile in self._kernel.workgroup_attributions:
            users = [use.operation for use in tile.uses]
            if loop := next(filter(None, (self._filled_in(op, tile) for op in users)), None):
                stores = self._stores(loop, tile, users)
                found.setdefault(loop, TiledLoop(loop)).stores[tile] = stores
        for each in found.values():
            self._split(each)
            self._check_elements(each)
            self._check_order(each)
        return list(found.values())

    def _filled_in(self, op: Operation, tile: SSAValue) -> scf.ForOp | None:
        """If `op` stores a loaded value in `tile`, the nearest loop around it with a barrier."""
        if not isinstance(op, memref.StoreOp) or op.memref is not tile:
            return None
        around = op.parent_op() if self._is_loaded(op.value, _CONVERSIONS) else None
        while around is not None and not (Loop.find(around) and around in self._around_barrier):
            around = around.parent_op()
        if around is not None and not isinstance(around, scf.ForOp):
            raise refusal(around, f"the loop that fills a tile is '{around.name}', not 'scf.for'")
        return around

    def _is_loaded(self, value: SSAValue, steps: int) -> bool:
        if not isinstance(op := value.owner, Operation) or Loop.find(op):
            return False
        if any(origin(each) not in self._own for each in self._facts.accesses(op).reads):
            return True
        is_pure = steps > 0 and effects_of(op) == Effects.NONE
        return is_pure and any(self._is_loaded(each, steps - 1) for each in op.operands)

    def _stores(
        self, loop: scf.ForOp, tile: SSAValue, users: Sequence[Operation]
    ) -> list[memref.StoreOp]:
        stores = [op for op in users if isinstance(op, memref.StoreOp) and op.value is not tile]
        for op in users:
            if ancestor_in(loop.body.block, op) is None:
                raise refusal(op, f"'{op.name}' uses the tile outside the loop that fills it")
        return stores

    def _check_elements(self, tiled: TiledLoop) -> None:
        """What a trip reads must be what it has stored, or else never have been."""
        for op in (store for stores in tiled.stores.values() for store in stores):
            if not self._is_always_alike(op, tiled.loop):
                raise refusal(
                    op,
                    "a trip may keep elements of the tile that an earlier one stored",
                    "store to the same elements in every trip, such as a zero past the end",
                )

    def _is_always_alike(self, store: memref.StoreOp, loop: scf.ForOp) -> bool:
        op: Operation = store
        while (parent := cast(Operation, op.parent_op())) is not loop:
            if isinstance(parent, scf.ForOp):
                is_steady = parent.body.block.args[0] in self._steady
            else:
                is_steady = isinstance(parent, scf.IfOp) and (
                    parent.cond in self._steady or (op is store and _is_in_both(store, parent))
                )
            if not is_steady:
                return False
            op = parent
        return self._steady.issuperset(store.indices)

    def _find_steady(self, block: Block, *, is_repeated: bool) -> None:
        steady = self._steady
        for op in block.ops:
            is_pure = not op.regions and effects_of(op) == Effects.NONE
            if not is_repeated or (is_pure and steady.issuperset(op.operands)):
                steady.update(op.results)
            is_inner = isinstance(op, scf.ForOp) and op not in self._around_barrier
            if is_inner and steady.issuperset(op.operands[:3]):
                steady.add(op.regions[0].block.args[0])
            for inner in (each for region in op.regions for each in region.blocks):
                self._find_steady(inner, is_repeated=is_repeated or not Branch.find(op))

    def _split(self, tiled: TiledLoop) -> None:
        """Find the barrier, and the ops before it that must run early."""
        body = tiled.loop.body.block
        order = {op: position for position, op in enumerate(body.ops)}
        stores = {store for each in tiled.stores.values() for store in each}
        holders = {cast(Operation, ancestor_in(body, store)) for store in stores}
        tiled.fillers = sorted(holders, key=order.__getitem__)
        later = list(order)[order[tiled.fillers[-1]] :]
        barrier = tiled.barrier = next((op for op in later if isinstance(op, gpu.BarrierOp)), None)
        if barrier is None:
            raise refusal(later[0], "no 'gpu.barrier' follows the filling of a tile in every trip")
        for tile in tiled.stores:
            for op in (use.operation for use in tile.uses if use.operation not in stores):
                if order[cast(Operation, ancestor_in(body, op))] < order[barrier]:
                    raise refusal(op, f"'{op.name}' uses a tile before all are filled")
            for use in final_uses(tile, into_calls=False):
                op = use.operation
                if op not in stores and not only_reads(op, op.operands[use.index]):
                    raise refusal(op, f"'{op.name}' may change a tile after it is filled")
        tiled.needed = sorted(_dependences(tiled.fillers, tiled.loop), key=order.__getitem__)
        for op in (inner for each in tiled.needed for inner in each.walk()):
            effects = own_effects(op) or ()
            is_read = all(each.kind is MemoryEffectKind.READ and each.value for each in effects)
            if op not in stores and (not is_read or has_unknown_effects(op) or Convergent.find(op)):
                raise refusal(op, f"'{op.name}' would run a trip early, with the loads")
        for op in tiled.fillers:
            if any(each.first_use for each in op.results):
                raise refusal(op, f"'{op.name}' fills a tile, and has results too")
        for op in list(order)[: order[barrier]]:
            if op in self._around_barrier:
                raise refusal(op, f"'{op.name}' holds a barrier, before the tiles are filled")

    def _check_order(self, tiled: TiledLoop) -> None:
        """No thread may change what the next trip loads."""
        read = {origin(each) for op in tiled.needed for each in self._facts.accesses(op).reads}
        harmless = set[SSAValue]()
        for op in tiled.loop.body.walk():
            if has_unknown_effects(op):
                raise refusal(op, f"'{op.name}' may change what the next trip loads")
            for effect in own_effects(op) or ():
                buffer = effect.value
                is_write = effect.kind is MemoryEffectKind.WRITE and effect.resource == MEMORY
                # An atomic of the block's own memory cannot make another block's writes visible.
                is_own = isinstance(buffer, SSAValue) and origin(buffer) in self._own
                if is_atomic_or_fence(op) and not is_own:
                    raise refusal(op, f"'{op.name}' may order the loads after another block")
                if not is_write or buffer in harmless:
                    continue
                if not isinstance(buffer, SSAValue) or any(
                    self._facts.may_alias(buffer, each) for each in read
                ):
                    hint = "if the buffers never overlap, mark them {xgpu.distinct}"
                    raise refusal(op, f"'{op.name}' may change what the next trip loads", hint)
                harmless.add(buffer)


def _is_in_both(store: memref.StoreOp, choice: scf.IfOp) -> bool:
    """Whether each region of `choice` stores to the element that `store` does."""
    place = tuple(store.operands[1:])
    return all(
        any(isinstance(op, memref.StoreOp) and tuple(op.operands[1:]) == place for op in block.ops)
        if (block := region.first_block)
        else False
        for region in choice.regions
    )


def _dependences(fillers: Sequence[Operation], loop: scf.ForOp) -> set[Operation]:
    body, found, pending = loop.body.block, set(fillers), list(fillers)
    carried = set[SSAValue](body.args[1:])
    while pending:
        for op in pending.pop().walk():
            if not carried.isdisjoint(op.operands):
                raise refusal(op, "the loads depend on a value that the loop carries")
            for source in (value.owner for value in op.operands):
                if isinstance(source, Operation) and source.parent is body and source not in found:
                    found.add(source)
                    pending.append(source)
    return found
