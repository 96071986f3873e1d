"""
The profiler's counters, which count for whole subgroups though the simulator runs lane by lane.

- `steps` makes each thread log its accesses and its branches.
- `log` replays the logs of a subgroup's lanes side by side, as the chip would have run them.
- `requests` finds what one request costs: its sectors, or its passes over the banks.
"""

from . import steps as steps
from .log import OBSERVER

__all__ = ["OBSERVER"]
