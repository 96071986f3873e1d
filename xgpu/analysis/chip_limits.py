"""The limits on a launch that differ between the chips of one vendor."""

from xgpu.support.errors import Error
from xgpu.targets import Chip

from .bounds import AXES, LaunchBounds, Limit


def check_chip_limits(bounds: LaunchBounds, chip: Chip) -> None:
    """Raise an error if no launch within `bounds` fits `chip`."""
    origin = f"{chip.name}'s limit"
    for axis, grid, block, most in zip(AXES, bounds.grid, bounds.block, chip.max_grid, strict=True):
        grid.meet(f"the grid size in {axis}", most=Limit(most, origin, is_stated=False))
        if (threads := grid.least.value * block.least.value) > chip.vendor.max_grid_threads:
            raise Error(
                f"the grid has at least {threads} threads in {axis} by {grid.least.origin}, "
                f"but at most {chip.vendor.max_grid_threads} by {chip.vendor.name}'s limit",
                grid.least.location,
            )
    cluster = max((size.least for size in bounds.cluster), key=lambda limit: limit.value)
    if cluster.value > 1 and not chip.has_clusters:
        message = f"{cluster.origin} asks for clusters, which {chip.name} does not have"
        raise Error(message, cluster.location, hint="they need sm_90 or later")
