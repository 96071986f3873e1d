"""Gives each thread the work of several threads, or each block that of several blocks."""

from abc import ABC
from collections.abc import Sequence
from dataclasses import dataclass
from math import prod
from typing import ClassVar, cast

from xdsl.dialects.builtin import (
    I32,
    ArrayAttr,
    DenseArrayBase,
    FunctionType,
    IndexType,
    i32,
)
from xdsl.ir import Block, Operation, Region, SSAValue
from xdsl.rewriter import InsertPoint
from xdsl.utils.hints import isa

from xgpu.analysis.coarsening import LAUNCHED_BY_XGPU, Coarsening
from xgpu.analysis.launch_bounds import (
    EXPORTED,
    INFERRED,
    SHAPES,
    BoundsAnalysis,
    range_attributes,
    stated_bounds,
)
from xgpu.analysis.launch_sites import launch_sites
from xgpu.dialects import gpu
from xgpu.dialects.core import arith, scf
from xgpu.dialects.utils.constants import constant_integer
from xgpu.ir import Interval, OnStack
from xgpu.support.errors import Error, Location, warn
from xgpu.support.integers import ceil_divide
from xgpu.targets import AMD, find_chip
from xgpu.transforms.base import DevicePass
from xgpu.transforms.gpu_common.all_reduce import mark_uniform_collectives
from xgpu.transforms.optimize.base import dictionaries_of, erase_if_unused, set_dictionaries
from xgpu.transforms.optimize.infer_launch_bounds import Extents, state
from xgpu.transforms.utils.editing import Emitter, constant_of, replace_op

from .coarsening_checks import Checker
from .common import add_attributions, is_subgroup_op, kernels_to_tune
from .jamming import Differences, Jammer

_MAX_COPIES = 64
_SEGMENTS = "operandSegmentSizes"


@dataclass(frozen=True)
class _CoarsenPass(DevicePass, ABC):
    merges_threads: ClassVar[bool]

    factors: tuple[int, ...] = (2,)
    """How many become one, in x, y and z."""
    chip: str = ""
    """A chip whose subgroup size counts as known."""
    infer: bool = True
    """Take the launches in the module to be the only ones of the kernels that they launch."""

    def run(self, root: Operation) -> None:
        factors = self.factors
        if len(factors) > 3 or min(factors, default=0) < 1 or prod(factors) > _MAX_COPIES:
            raise Error(
                f"pass '{self.name}' takes one to three positive factors whose product is at most "
                f"{_MAX_COPIES}, not {', '.join(map(str, factors)) or 'none'}"
            )
        chip = find_chip(self.chip) if self.chip else None
        lanes = BoundsAnalysis.for_chip(chip).subgroup_size or AMD.max_subgroup_size
        checker, sites = Checker(merges_threads=self.merges_threads), launch_sites(root)
        first = 3 * self.merges_threads
        steps = [Coarsening(at, factor) for at, factor in enumerate(factors, first) if factor > 1]
        for kernel in kernels_to_tune(root, self.name) if steps else ():
            checker.check(kernel)
            is_own = self.infer and kernel in sites and EXPORTED not in kernel.attributes
            is_own |= LAUNCHED_BY_XGPU in cast(Operation, kernel.parent_op()).attributes
            for step in steps:
                merger = _Merger(kernel, step, checker)
                if is_own:
                    merger.run(sites.get(kernel, ()), lanes)
            if not is_own:
                warn(
                    kernel,
                    f"emitted code for '{kernel.sym_name.data}' is not coarsened, "
                    "since its launchers would not know of the new shape",
                )


@dataclass(frozen=True)
class CoarsenThreadsPass(_CoarsenPass):
    """
    Gives each thread the work of several, which lie a smaller block apart, and shrinks the block
    of each launch. The copies share what they compute or load alike.
    """

    name: ClassVar[str] = "gpu-coarsen-threads"
    merges_threads: ClassVar[bool] = True


@dataclass(frozen=True)
class CoarsenBlocksPass(_CoarsenPass):
    """
    Gives each block the work of several neighbours, each with workgroup memory of its own, and
    shrinks the grid of each launch. The copies share what they compute or load alike.
    """

    name: ClassVar[str] = "gpu-coarsen-blocks"
    merges_threads: ClassVar[bool] = False


class _Merger:
    """Coarsens one kernel along one axis. Making one changes nothing, but may refuse."""

    def __init__(self, kernel: gpu.FuncOp, step: Coarsening, checker: Checker) -> None:
        self._kernel, self._refusal = kernel, checker.refusal
        self._bounds = stated_bounds(kernel)
        self._size = self._bounds.shape(step.shape)[step.axis]
        self._step = step._replace(factor=min(step.factor, self._size.most.value))
        self._merges_threads = is_threads = step.shape == "block"
        self._id_kind = gpu.ThreadIdOp if is_threads else gpu.BlockIdOp
        self._size_kind = gpu.BlockDimOp if is_threads else gpu.GridDimOp
        ops = list(kernel.body.walk())
        self._reads = [
            op
            for op in ops
            if isinstance(op, self._id_kind | self._size_kind | gpu.GlobalIdOp)
            and op.axis == step.axis
        ]
        self._collective = next(filter(_is_block_wide, ops), None)
        self._subgroup_op = next(filter(is_subgroup_op, ops), None)
        shared = () if is_threads else kernel.workgroup_attributions
        self._buffers = [*shared, *kernel.private_attributions]
        ids = (op.result for op in self._reads if isinstance(op, gpu.IdOp))
        self._differences = Differences(
            kernel.entry, [*ids, *self._buffers], is_one_block=is_threads
        )
        if is_threads and self._step.factor > 1:
            self._check_barriers(kernel)

    def run(self, sites: Sequence[gpu.LaunchFuncOp], lanes: int) -> None:
        if self._step.factor == 1:
            return
        if self._merges_threads:
            self._check_subgroups(lanes)
        else:
            self._check_clusters(sites)
        self._step = self._step._replace(passes_size=not self._divides(sites))
        self._restate_bounds()
        self._rewrite_body()
        for site in sites:
            _rewrite_launch(site, self._step)
        self._step.record(self._kernel)

    def _check_barriers(self, parent: Operation) -> None:
        for op in (each for r in parent.regions for block in r.blocks for each in block.ops):
            if op not in self._differences.repeated:
                self._check_barriers(op)
            elif found := next(filter(_is_block_wide, op.walk()), None):
                reason = f"the threads that become one may part at the '{op.name}' around"
                raise self._refusal(found, f"{reason} '{found.name}'")

    def _check_subgroups(self, lanes: int) -> None:
        """Each subgroup must stay whole, in one copy."""
        sizes = [each.exact for each in self._bounds.block[: self._step.axis + 1]]
        threads = prod(each or 0 for each in sizes)
        factor, op = self._step.factor, self._subgroup_op
        if op and (not threads or threads % (factor * lanes) or self._size.most.value % factor):
            reason = f"'{op.name}' needs a known block that splits into whole subgroups of {lanes}"
            raise self._refusal(op, reason)

    def _check_clusters(self, sites: Sequence[gpu.LaunchFuncOp]) -> None:
        clustered: list[Operation] = [site for site in sites if site.cluster_size]
        clustered += [self._kernel] * any(size.least.value > 1 for size in self._bounds.cluster)
        for op in clustered:
            raise self._refusal(op, "the launch has clusters")

    def _divides(self, sites: Sequence[gpu.LaunchFuncOp]) -> bool:
        """Whether the kernel can take the size for a multiple of the factor."""
        step, exact = self._step, self._size.exact
        must_divide = self._merges_threads and self._collective is not None
        sizes = {site: exact or constant_integer(_size_at(site, step)) for site in sites}
        known: dict[Operation, int | None] = {**sizes} or ({self._kernel: exact} if exact else {})
        for op, size in known.items():
            if size is None or size % step.factor:
                if must_divide:
                    raise step.indivisible(size or "unknown", Location.of(op))
                return False
        return must_divide or bool(known)

    def _restate_bounds(self) -> None:
        kernel, step, old = self._kernel, self._step, Extents.of(self._bounds)
        shapes, at = list(map(list, old.shapes)), SHAPES.index(step.shape)
        ends = (ceil_divide(n, step.factor) if stated else n for n, *_, stated in self._size)
        shapes[at][step.axis] = Interval(*ends)
        known = f"known_{step.shape}_size"
        names = (known, f"gpu.{known}", *range_attributes(step.shape))
        for name in names:
            (kernel.attributes if "." in name else kernel.properties).pop(name, None)
        if isa(inferred := kernel.attributes.get(INFERRED), ArrayAttr):
            kept = (each for each in inferred if getattr(each, "data", None) not in names)
            kernel.attributes[INFERRED] = ArrayAttr(kept)
        left = stated_bounds(kernel)
        for least in (left.shape(step.shape)[step.axis].least, left.threads.least):
            is_concerned = self._merges_threads or least is not left.threads.least
            if is_concerned and least.value > 1:
                raise self._refusal(kernel, f"{least.origin} fixes the size of the {step.shape}")
        threads = min(old.threads, prod(size.high for size in shapes[0]))
        state(kernel, Extents(tuple(map(tuple, shapes)), threads))

    def _rewrite_body(self) -> None:
        kernel, step = self._kernel, self._step
        mark_uniform_collectives(kernel)
        end, body = cast(Operation, kernel.entry.last_op), Block()
        # Stack memory stays in the entry block, where its size is static.
        stack = [op for op in kernel.entry.ops if OnStack.find(op) and not op.operands]
        staying = {end, *stack}
        body.add_ops(
            [kernel.entry.detach_op(op) for op in list(kernel.entry.ops) if op not in staying]
        )
        emit = Emitter(InsertPoint.before(end), kernel.location)
        ids, spacing, size = self._emit_ids(emit)
        self._replace_reads(ids[0], size)

        copies: list[dict[SSAValue, SSAValue]] = [{ids[0]: each} for each in ids]
        for copy in copies[1:]:
            types = [each.type for each in self._buffers]
            copy |= zip(self._buffers, add_attributions(kernel, types, self._buffers), strict=True)
            for op in stack:
                emit._replace(location=op.location).op(op.clone(copy))
        Jammer(self._differences, copies).jam(body.ops, jammed := Block())
        if step.passes_size:
            rest = self._one_by_one(body, ids[0], size, spacing)
            for block in (jammed, rest):
                Emitter.at_end(block, end.location).op(scf.YieldOp())
            is_whole = emit(arith.CmpiOp(ids[-1], size, "ult"))
            emit.op(scf.IfOp(is_whole, [], Region(jammed), Region(rest)))
        else:
            kernel.entry.insert_ops_before([jammed.detach_op(op) for op in list(jammed.ops)], end)
        body.drop_all_references()
        for op in reversed(list(kernel.entry.ops)):
            erase_if_unused(op)

    def _emit_ids(self, emit: Emitter) -> tuple[list[SSAValue], SSAValue, SSAValue]:
        """The ids that the copies had, the distance between them, and the size that there was."""
        step, exact = self._step, self._size.exact
        factor, first = emit.as_index(step.factor), emit(self._id_kind(step.axis))
        if exact:
            smaller = emit.as_index(ceil_divide(exact, step.factor))
        else:
            smaller = emit(self._size_kind(step.axis))
        passed = self._add_parameter() if step.passes_size else None
        if exact:
            size = emit.as_index(exact)
        else:
            size = emit(arith.MuliOp(smaller, factor))
            if passed is not None:
                # The minimum is always the parameter, but gives it a range.
                size = emit(arith.MinUIOp(emit(arith.IndexCastUIOp(passed, IndexType())), size))
        # Neighbouring lanes keep neighbouring ids, and so their accesses stay coalesced.
        if self._merges_threads:
            spacing = smaller
        else:
            first, spacing = emit(arith.MuliOp(first, factor)), emit.as_index(1)
        ids = [first]
        for _ in range(1, step.factor):
            ids.append(emit(arith.AddiOp(ids[-1], spacing)))
        return ids, spacing, size

    def _add_parameter(self) -> SSAValue:
        kernel = self._kernel
        inputs = kernel.function_type.inputs.data
        set_dictionaries(kernel, "arg_attrs", dictionaries_of(kernel, "arg_attrs", len(inputs) + 1))
        kernel.function_type = FunctionType.from_lists([*inputs, i32], [])
        return kernel.entry.insert_arg(i32, len(inputs), kernel.location)

    def _replace_reads(self, id: SSAValue, size: SSAValue) -> None:
        """Make the body a function of `id`, for which each copy then has its own."""
        axis, differences = self._step.axis, self._differences
        differences.values.add(id)
        for op in self._reads:
            value = id if isinstance(op, self._id_kind) else size
            if isinstance(op, gpu.GlobalIdOp):
                emit = Emitter.before(op)
                if self._merges_threads:
                    start, thread = emit.op(arith.MuliOp(emit(gpu.BlockIdOp(axis)), size)), id
                else:
                    start = emit.op(arith.MuliOp(id, emit(gpu.BlockDimOp(axis))))
                    thread = emit(gpu.ThreadIdOp(axis))
                    differences.repeated.add(start)
                differences.repeated.add(total := emit.op(arith.AddiOp(start, thread)))
                value = total.result
            replace_op(op, [value])

    def _one_by_one(self, body: Block, first: SSAValue, size: SSAValue, spacing: SSAValue) -> Block:
        """A loop over the ids, for where fewer than the factor are left."""
        trip = Block(arg_types=[IndexType()])
        values: dict[SSAValue, SSAValue] = {first: trip.args[0]}
        trip.add_ops(op.clone(values) for op in body.ops)
        emit = Emitter.at_end(trip, self._kernel.location)
        if not self._merges_threads and self._kernel.workgroup_attributions:
            emit.op(gpu.BarrierOp())  # The next trip has the same memory.
        emit.op(scf.YieldOp())
        Emitter.at_end(rest := Block(), emit.location).op(scf.ForOp(first, size, spacing, [], trip))
        return rest


def _is_block_wide(op: Operation) -> bool:
    return isinstance(op, gpu.BarrierOp | gpu.AllReduceOp)


def _size_at(launch: gpu.LaunchFuncOp, step: Coarsening) -> SSAValue:
    return (*launch.grid_size, *launch.block_size)[step.position]


def _rewrite_launch(launch: gpu.LaunchFuncOp, step: Coarsening) -> None:
    emit, old = Emitter.before(launch), _size_at(launch, step)
    if (number := constant_integer(old)) is not None:
        new = emit(constant_of(old.type, ceil_divide(number, step.factor)))
    else:
        new = emit(arith.CeilDivUIOp(old, emit(constant_of(old.type, step.factor))))
    launch.operands[len(launch.asyncDependencies) + step.position] = new
    if step.passes_size:
        if old.type != i32:
            kind = arith.IndexCastOp if isinstance(old.type, IndexType) else arith.TruncIOp
            old = emit(kind(old, i32))
        end = len(launch.operands) - (launch.asyncObject is not None)
        launch.operands = [*launch.operands[:end], old, *launch.operands[end:]]
        *before, count, stream = cast(
            DenseArrayBase[I32], launch.properties[_SEGMENTS]
        ).get_values()
        launch.properties[_SEGMENTS] = DenseArrayBase.from_list(i32, [*before, count + 1, stream])
