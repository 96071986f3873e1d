"""The facts that host code shows about the operands of its launches."""

from xdsl.ir import Operation

from xgpu.analysis.data_layout import DataLayout
from xgpu.analysis.functions import is_function
from xgpu.analysis.integer_ranges import IntegerRanges
from xgpu.analysis.launch_bounds import BoundsAnalysis


class HostRanges:
    """The integer ranges of host functions, each analysed once."""

    def __init__(self) -> None:
        self._ranges: dict[Operation, IntegerRanges] = {}

    def around(self, launch: Operation) -> IntegerRanges:
        scope = launch
        while not is_function(scope) and (parent := scope.parent_op()) is not None:
            scope = parent
        if scope not in self._ranges:
            bits = DataLayout.at(scope).index_bitwidth
            self._ranges[scope] = IntegerRanges(scope, bits, BoundsAnalysis())
        return self._ranges[scope]
