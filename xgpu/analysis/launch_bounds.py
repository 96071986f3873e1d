"""Reads launch bounds from the IR. Every question about bounds is answered here."""

from collections.abc import Iterator, Mapping
from math import prod
from typing import TypeGuard

from xdsl.dialects.builtin import I32, ArrayAttr, DenseArrayBase, IntegerAttr, StringAttr, i32
from xdsl.ir import Attribute, Operation
from xdsl.utils.exceptions import VerifyException
from xdsl.utils.hints import isa

from xgpu.dialects import gpu
from xgpu.dialects.utils.constants import constant_integer
from xgpu.support.errors import Error, Location
from xgpu.support.integers import ceil_divide
from xgpu.targets import AMD, NVIDIA, Chip, Vendor

from .bounds import AXES, INFERENCE, LaunchBounds, Limit, Size
from .functions import is_function, is_kernel

SHAPES = ("block", "grid", "cluster")

MAX_THREADS = "xgpu.max_threads"

INFERRED = "xgpu.inferred"
"""The attribute that lists which of a function's attributes inference wrote."""

EXPORTED = "xgpu.exported"
"""The mark of a kernel that unseen code also launches, held only to what the driver enforces."""


def range_attributes(shape: str) -> tuple[str, str]:
    """The names under which a function states the least and the most of each size."""
    return f"xgpu.min_{shape}_size", f"xgpu.max_{shape}_size"


def stated_bounds(scope: Operation, vendor: Vendor | None = None) -> LaunchBounds:
    """The bounds from the hardware, and a function's attributes or a `gpu.launch`'s constants."""
    bounds, location = LaunchBounds.of_hardware(vendor), Location.of(scope)
    if isinstance(scope, gpu.LaunchOp):
        return check_site(bounds, scope)
    for shape in SHAPES:
        for name in (f"known_{shape}_size", f"gpu.known_{shape}_size"):
            if sizes := _sizes(scope, name):
                bounds = bounds.fixed(shape, sizes, _origin(scope, name), location)
    if any(name.startswith("xgpu.") for name in scope.attributes):
        bounds = _with_ranges(bounds, scope, location)
    bounds = _with_nvvm_attributes(bounds, scope, location)
    return _with_rocdl_attributes(bounds, scope, location).settled()


def check_site(bounds: LaunchBounds, launch: gpu.AnyLaunchOp) -> LaunchBounds:
    """The bounds during `launch`. Raises an error if its constant sizes break `bounds`."""
    shapes = (launch.grid_size, launch.block_size, launch.cluster_size)
    grid, block, cluster = (list(map(constant_integer, sizes)) for sizes in shapes)
    return bounds.check_launch(grid, block, cluster or None, Location.of(launch))


def without_inference(function: Operation) -> Operation:
    """A copy of `function` with no body, and with no attribute that inference wrote."""
    copy, inferred = function.clone_without_regions(), function.attributes.get(INFERRED)
    for name in inferred if isa(inferred, ArrayAttr[StringAttr]) else ():
        (copy.attributes if "." in name.data else copy.properties).pop(name.data, None)
    return copy


def function_bounds(function: Operation, vendor: Vendor | None = None) -> LaunchBounds:
    """The stated bounds, and the vendor's default for a kernel that does not bound its block."""
    bounds = stated_bounds(function, vendor)
    if vendor is None or bounds.threads.most.is_stated or not is_kernel(function):
        return bounds
    origin = f"{vendor.name}'s default for a kernel that states no block size"
    default = Limit(vendor.default_max_threads, origin, Location.of(function), is_stated=False)
    return bounds.with_threads(most=default).settled()


def _origin(function: Operation, name: str) -> str:
    inferred = function.attributes.get(INFERRED)
    is_inferred = isa(inferred, ArrayAttr) and StringAttr(name) in inferred.data
    return INFERENCE if is_inferred else f"'{name}'"


def _is_i32_array(value: Attribute) -> TypeGuard[DenseArrayBase[I32]]:
    """Whether `value` is an array of i32. `isa` would build a constraint on every call."""
    return isa(value, DenseArrayBase) and value.elt_type == i32


def _sizes(function: Operation, name: str, *, fewest: int = 3) -> list[int] | None:
    if (value := function.get_attr_or_prop(name)) is None:
        return None
    if _is_i32_array(value) and fewest <= len(value) <= 3:
        return [*value.get_values(), 1, 1][:3]
    raise Error.at(function, f"'{name}' must be an array<i32> of three sizes, not {value}")


def _with_ranges(
    bounds: LaunchBounds, function: Operation, location: Location | None
) -> LaunchBounds:
    for shape in SHAPES:
        lower, upper = range_attributes(shape)
        if sizes := _sizes(function, lower):
            bounds = bounds.limited(shape, _origin(function, lower), location, least=sizes)
        if sizes := _sizes(function, upper):
            bounds = bounds.limited(shape, _origin(function, upper), location, most=sizes)
    if (threads := function.attributes.get(MAX_THREADS)) is None:
        return bounds
    if not isa(threads, IntegerAttr):
        raise Error.at(function, f"'{MAX_THREADS}' must be an integer, not {threads}")
    return bounds.with_threads(
        most=Limit(threads.value.data, _origin(function, MAX_THREADS), location)
    )


def _with_nvvm_attributes(
    bounds: LaunchBounds, function: Operation, location: Location | None
) -> LaunchBounds:
    for shape, name in (("block", "nvvm.reqntid"), ("cluster", "nvvm.cluster_dim")):
        if sizes := _sizes(function, name, fewest=1):
            bounds = bounds.fixed(shape, sizes, f"'{name}'", location)
    if sizes := _sizes(function, "nvvm.maxntid", fewest=1):
        # PTX bounds only the product.
        most = Limit(min(sizes) if min(sizes) < 1 else prod(sizes), "'nvvm.maxntid'", location)
        bounds.with_threads(least=most)  # refuses more than the hardware has
        bounds = bounds.with_threads(most=most)
    return bounds


def _with_rocdl_attributes(
    bounds: LaunchBounds, function: Operation, location: Location | None
) -> LaunchBounds:
    names = [name for name in function.attributes if name.startswith("rocdl.")]
    if not names and function.get_attr_or_prop("passthrough") is None:
        return bounds
    from xgpu.dialects import rocdl  # a large dialect, which NVIDIA's kernels do without

    try:
        given = rocdl.LaunchAttributes.of(function)
    except VerifyException as problem:
        raise Error.at(function, f"'{function.name}' op {problem}") from None

    def origin(*candidates: str) -> str:
        return f"'{next((name for name in candidates if name in names), 'passthrough')}'"

    if given.required_size:
        required = origin(rocdl.REQD_WORK_GROUP_SIZE)
        bounds = bounds.fixed("block", given.required_size, required, location)
    elif given.flat_size:
        flat = origin(rocdl.FLAT_WORK_GROUP_SIZE, rocdl.MAX_FLAT_WORK_GROUP_SIZE)
        bounds = bounds.with_threads(*(Limit(end, flat, location) for end in given.flat_size))
    if given.max_workgroups:
        counts = origin(rocdl.MAX_NUM_WORKGROUPS, rocdl.NUM_WORK_GROUPS)
        bounds = bounds.limited("grid", counts, location, most=given.max_workgroups)
    return bounds


def _scopes(op: Operation) -> Iterator[Operation]:
    around = op.parent_op()
    while around is not None:
        if isinstance(around, gpu.LaunchOp) or is_function(around):
            yield around
        around = around.parent_op()


def runs_unconditionally(op: Operation) -> bool:
    """Whether every thread of a launch reaches `op` exactly once."""
    scope = op.parent_op()
    is_whole = scope is not None and (is_kernel(scope) or isinstance(scope, gpu.LaunchOp))
    return is_whole and op.parent is not None and op.parent.prev_block is None


def check_upper_bounds(kernel: Operation, launch: LaunchBounds) -> None:
    """Raise an error if a launch breaks the `upper_bound` of an op that all its threads reach."""
    analysis = BoundsAnalysis(known={kernel: launch})
    for op in kernel.regions[0].blocks[0].ops:
        if isinstance(op, gpu.BoundedOp) and op.bound is not None:
            analysis.extent(op)


class BoundsAnalysis:
    """The launch bounds of each function, cached. Make a new one after changing attributes."""

    def __init__(
        self,
        vendor: Vendor | None = None,
        subgroup_size: int | None = None,
        *,
        known: Mapping[Operation, LaunchBounds] = {},
    ) -> None:
        self.vendor = vendor
        self.subgroup_size = NVIDIA.max_subgroup_size if vendor == NVIDIA else subgroup_size
        """The subgroup size, or `None` where it may be 32 or 64."""
        self._bounds = dict(known)

    @staticmethod
    def for_chip(chip: Chip | None) -> "BoundsAnalysis":
        """The analysis with what holds on `chip` however the code is lowered."""
        if chip is not None and chip.vendor == NVIDIA:
            return BoundsAnalysis(NVIDIA)
        # Lowering may still raise AMD's default bound, and a target may widen its waves.
        return BoundsAnalysis(None, 64 if chip and chip.subgroup_size == 64 else None)

    def of(self, scope: Operation) -> LaunchBounds:
        """The bounds in a function or a `gpu.launch`."""
        if (bounds := self._bounds.get(scope)) is None:
            bounds = self._bounds[scope] = function_bounds(scope, self.vendor)
        return bounds

    def at(self, op: Operation) -> LaunchBounds:
        scope = next(_scopes(op), None)
        return LaunchBounds.of_hardware(self.vendor) if scope is None else self.of(scope)

    def extent(self, op: gpu.BoundedOp) -> Size:
        """The size that `op` reads or, for an id, the size that it stays below."""
        what, size = self._counted_by(op, self.at(op))
        if op.bound is None:
            return size
        if size.least.is_stated and not runs_unconditionally(op):
            # A launch that is too large for the bound may never reach the op.
            size = Size.up_to(size.most)
        return size.meet(what, most=Limit(op.bound, "'upper_bound'", Location.of(op)))

    def interval(self, op: gpu.BoundedOp) -> tuple[int, int]:
        """The least and the greatest result of `op`."""
        least, most = self.extent(op)
        return (0, most.value - 1) if isinstance(op, gpu.IdOp) else (least.value, most.value)

    def _counted_by(self, op: gpu.BoundedOp, bounds: LaunchBounds) -> tuple[str, Size]:
        if not isinstance(op, gpu.IndexOp):
            widths = (self.subgroup_size or 32, self.subgroup_size or AMD.max_subgroup_size)
            lanes = Size(*(Limit(width, "the chip", is_stated=False) for width in widths))
            if isinstance(op, gpu.LaneIdOp):
                # A small block fills only the first lanes.
                return "the number of lanes", Size.up_to(lanes.most)
            if isinstance(op, gpu.SubgroupSizeOp):
                return "the subgroup size", lanes
            return "the number of subgroups", _quotient(bounds.threads, lanes)
        axis = AXES[op.axis]
        block, grid, cluster = (bounds.shape(shape)[op.axis] for shape in SHAPES)
        match op:
            case gpu.ThreadIdOp() | gpu.BlockDimOp():
                return f"the block size in {axis}", block
            case gpu.BlockIdOp() | gpu.GridDimOp():
                return f"the grid size in {axis}", grid
            case gpu.ClusterBlockIdOp() | gpu.ClusterDimBlocksOp():
                return f"the cluster size in {axis}", cluster
            case gpu.ClusterIdOp() | gpu.ClusterDimOp():
                return f"the number of clusters in {axis}", _quotient(grid, cluster)
            case _:
                ends = (
                    a._replace(value=a.value * b.value) for a, b in zip(grid, block, strict=True)
                )
                return f"the number of threads of the grid in {axis}", Size(*ends)


def _quotient(whole: Size, part: Size) -> Size:
    """The range of `whole` divided by `part`, rounded up."""
    return Size(
        whole.least._replace(value=ceil_divide(whole.least.value, part.most.value)),
        whole.most._replace(value=ceil_divide(whole.most.value, part.least.value)),
    )
