"""The words for an access that meets an asynchronous one too early."""

from collections.abc import Iterator

from xgpu.simulator.core.events import ProxyOrder, Wait
from xgpu.simulator.core.reporting import Problem

EARLIER_ACCESS = "the {other_access} is here"

_WAITS = {
    Wait.COPY_GROUP: (
        "'cp.async.wait_group'",
        "commit the copy, wait for its group in the same thread, and then tell others by a barrier",
    ),
    Wait.BULK_GROUP: (
        "'cp.async.bulk.wait_group'",
        "commit the copy, and wait for its group in the same thread; '.read' frees only its source",
    ),
    Wait.MBARRIER: (
        "wait for its mbarrier",
        "wait for the phase that the copy signals: check the parity, and the bytes that it expects",
    ),
    Wait.PRODUCT_GROUP: (
        "'wgmma.wait_group'",
        "commit the product, and wait for its group before giving its operands away",
    ),
}
_AFTER_WRITE = "after the write, and before the barrier that hands it over"
_FENCES = {
    ProxyOrder.SHARED: ("fence.proxy.async", _AFTER_WRITE),
    ProxyOrder.GLOBAL: ("fence.proxy.async.global", _AFTER_WRITE),
    ProxyOrder.MAP_RELEASE: ("fence.proxy.tensormap::generic.release", _AFTER_WRITE),
    ProxyOrder.MAP_ACQUIRE: (
        "fence.proxy.tensormap::generic.acquire",
        "before the map's first use",
    ),
}


def missing_waits(space: str) -> Iterator[tuple[Wait, Problem]]:
    for wait, (name, hint) in _WAITS.items():
        message = (
            f"missing wait in {space} memory, at {{:{space}}}: {{access}} meets the "
            f"{{other_access}}, with no {name} between them"
        )
        yield wait, Problem(message, EARLIER_ACCESS, hint)


def missing_fence(order: ProxyOrder) -> Problem:
    (name, place), space = _FENCES[order], "workgroup" if order is ProxyOrder.SHARED else "global"
    return Problem(
        f"missing proxy fence in {space} memory, at {{:{space}}}: {{access}} follows the "
        f"{{other_access}}, with no '{name}' between them",
        EARLIER_ACCESS,
        f"put the fence {place}",
    )
