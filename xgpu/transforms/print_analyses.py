"""Reports what the analyses find, as remarks that lit can check."""

import warnings
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import ClassVar, Literal, cast, get_args

from xdsl.ir import BlockArgument, Operation, OpResult, SSAValue

from xgpu.analysis import queries
from xgpu.analysis.buffer_effects import is_pointer_like
from xgpu.analysis.functions import is_function, is_kernel
from xgpu.analysis.integer_ranges import is_signless
from xgpu.analysis.queries import Analyses
from xgpu.dialects import gpu
from xgpu.support.errors import Location, Remark
from xgpu.transforms.base import Pass

Query = Literal["range", "launch-bounds", "alias", "accesses", "uniformity", "lane-stride"]

TAG = "xgpu.remark"


@dataclass(frozen=True)
class PrintAnalysesPass(Pass):
    """
    Prints what `xgpu.analysis` finds, as a remark at each op that it concerns, and changes nothing.
    In a function where some ops have the attribute `xgpu.remark`, it reports only on those.
    """

    name: ClassVar[str] = "gpu-print-analyses"

    queries: tuple[Query, ...] = get_args(Query)
    """The analyses to print."""
    chip: str = ""
    """With a chip, its limits and subgroup size count as known."""

    def run(self, root: Operation) -> None:
        for function in filter(is_function, root.walk()):
            remarks = _Remarks(queries.of(function, self.chip or None))
            ops = list(function.walk())
            for op in [op for op in ops if TAG in op.attributes] or ops:
                for query in self.queries:
                    for text in remarks.by_query[query](op):
                        warnings.warn(Remark.at(op, text), stacklevel=1)


class _Remarks:
    def __init__(self, analyses: Analyses) -> None:
        self._analyses = analyses
        self.by_query: dict[Query, Callable[[Operation], Iterator[str]]] = {
            "range": self._ranges,
            "launch-bounds": self._launch_bounds,
            "alias": self._aliases,
            "accesses": self._accesses,
            "uniformity": self._uniformities,
            "lane-stride": self._lane_strides,
        }

    def _ranges(self, op: Operation) -> Iterator[str]:
        for value in _defined_by(op):
            if is_signless(value.type):
                low, high = self._analyses.range(value)
                yield f"range of {self._names([value])}: [{low}, {high}]"

    def _launch_bounds(self, op: Operation) -> Iterator[str]:
        if is_kernel(op) or isinstance(op, gpu.LaunchOp):
            stated = [
                f"{name} {size.exact or f'{size.least.value} to {size.most.value}'}"
                for name, size in self._analyses.launch_bounds(op).stated()
            ]
            yield f"launch bounds: {', '.join(stated) or 'none'}"

    def _aliases(self, op: Operation) -> Iterator[str]:
        """Each buffer is held against the op's others and the function's, not against all."""
        buffers = [value for value in op.operands if is_pointer_like(value.type)]
        for buffer in dict.fromkeys(buffers):
            others = {each for each in (*buffers, *self._parameters) if each is not buffer}
            found = [each for each in others if self._analyses.may_alias(buffer, each)]
            yield f"{self._names([buffer])} may alias: {self._names(found) or 'none'}"

    def _accesses(self, op: Operation) -> Iterator[str]:
        if is_function(op):
            return
        reads, writes, is_complete = self._analyses.accesses(op)
        parts = [
            f"{verb} {self._names(each)}"
            for verb, each in (("reads", reads), ("writes", writes))
            if each
        ]
        if parts := parts + ["may touch any memory"] * (not is_complete):
            yield "; ".join(parts)

    def _uniformities(self, op: Operation) -> Iterator[str]:
        for value in _defined_by(op):
            level = self._analyses.uniformity(value).name.lower()
            yield f"uniformity of {self._names([value])}: {level}"

    def _lane_strides(self, op: Operation) -> Iterator[str]:
        reads, writes, _ = self._analyses.accesses(op)
        if not op.regions and len(reads | writes) == 1:
            stride = self._analyses.lane_stride(op)
            yield f"lane stride: {'unknown' if stride is None else stride}"

    @cached_property
    def _parameters(self) -> list[SSAValue]:
        return [each for each in _defined_by(self._analyses.function) if is_pointer_like(each.type)]

    @cached_property
    def _order(self) -> dict[SSAValue, int]:
        values = (value for op in self._analyses.function.walk() for value in _defined_by(op))
        return {value: position for position, value in enumerate(values)}

    def _names(self, values: Iterable[SSAValue]) -> str:
        return ", ".join(map(_name, sorted(values, key=self._order.__getitem__)))


def _defined_by(op: Operation) -> list[SSAValue]:
    blocks = (block for region in op.regions for block in region.blocks)
    return [*op.results, *(argument for block in blocks for argument in block.args)]


def _name(value: SSAValue) -> str:
    if value.name_hint:
        return f"%{value.name_hint}"
    if isinstance(value, BlockArgument):
        return f"argument {value.index}"
    result = cast(OpResult, value)
    location = Location.of(result.op)
    return f"result {result.index}" + (f" of line {location.line}" if location else "")
