"""Says in plain words what a profiled line wastes."""

from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple


class Cause(NamedTuple):
    file: str
    line: int
    counter: str
    excess: int
    """How much of the counter the best layout or control flow would save."""
    text: str


def causes_at(file: str, line: int, counts: Counter[str]) -> Iterator[Cause]:
    sectors, needed = counts["global_sectors"], counts["needed_sectors"]
    if sectors > needed:
        text = _per_request("sectors", sectors, needed, counts["global_requests"])
        why = (
            "lanes are far apart"
            if sectors >= 2 * needed
            else "lanes leave gaps, or start within a sector"
        )
        yield Cause(file, line, "global_sectors", sectors - needed, f"{text}: {why}")
    if conflicts := counts["shared_conflicts"]:
        needed, requests = counts["needed_passes"], counts["shared_requests"]
        text = _per_request("passes over the banks", needed + conflicts, needed, requests)
        why = "lanes use different words of one bank"
        yield Cause(file, line, "shared_conflicts", conflicts, f"{text}: {why}")
    if parted := counts["divergent_branches"]:
        text = f"lanes part at {parted:,} of {counts['branches']:,} branches"
        yield Cause(file, line, "divergent_branches", parted, text)


def _per_request(unit: str, taken: int, needed: int, requests: int) -> str:
    means = [f"{count / requests:.1f}".removesuffix(".0") for count in (taken, needed)]
    if means[0] == means[1]:
        return f"{taken:,} {unit} in all, where {needed:,} would do"
    return f"{means[0]} {unit} a request, where {means[1]} would do"
