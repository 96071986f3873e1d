"""The base class and helpers of the passes over device functions."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import cast

from xdsl.dialects.builtin import (
    AnyFloat,
    ArrayAttr,
    DictionaryAttr,
    IndexType,
    IntegerAttr,
    IntegerType,
)
from xdsl.ir import Attribute, Block, Operation, SSAValue
from xdsl.rewriter import InsertPoint, Rewriter
from xdsl.traits import NoMemoryEffect

from xgpu.analysis.data_layout import DataLayout, padded_bytes
from xgpu.analysis.effects import Effects, effects_of, is_dead
from xgpu.analysis.functions import defined_functions, is_function, is_kernel
from xgpu.analysis.integer_ranges import IntegerRanges
from xgpu.analysis.launch_bounds import BoundsAnalysis
from xgpu.dialects import gpu, llvm
from xgpu.dialects.core import memref
from xgpu.ir import Loop
from xgpu.ir.intervals import Interval
from xgpu.targets import find_chip
from xgpu.transforms.base import DevicePass, child_ops
from xgpu.transforms.gpu_common.argument_attributes import TESTED
from xgpu.transforms.utils.editing import Emitter, constant_of


def device_modules(root: Operation) -> Iterator[gpu.ModuleOp]:
    if isinstance(root, gpu.ModuleOp):
        yield root
    elif not is_function(root):
        for op in child_ops(root):
            yield from device_modules(op)


def lowered_kernels(root: Operation) -> Iterator[llvm.FuncOp]:
    functions = (op for module in device_modules(root) for op in defined_functions(module))
    return (op for op in functions if isinstance(op, llvm.FuncOp) and is_kernel(op))


def entry_of(function: Operation) -> Block:
    return cast(Block, function.regions[0].first_block)


@dataclass(frozen=True)
class RangePass(DevicePass, ABC):
    """A pass that rewrites each device function, using the ranges of its integers."""

    chip: str = ""
    """A chip whose limits and subgroup size count as known."""
    index_bitwidth: int = 0
    """The width that `index` will be lowered to; 0 takes it from the data layout, or else 64."""

    def concerns(self, function: Operation) -> bool:
        """Whether the function may need a change, and so its ranges."""
        return True

    def prepare(self, function: Operation, bounds: BoundsAnalysis) -> None:
        """Change `function` before its ranges are found."""

    @abstractmethod
    def transform(self, function: Operation, ranges: IntegerRanges) -> None: ...

    def run(self, root: Operation) -> None:
        bounds = BoundsAnalysis.for_chip(find_chip(self.chip) if self.chip else None)
        for module in device_modules(root):
            bits = self.index_bitwidth or DataLayout.at(module).index_bitwidth
            for function in filter(self.concerns, defined_functions(module)):
                self.prepare(function, bounds)
                self.transform(function, IntegerRanges(function, bits, bounds))


class Constants:
    """Makes each integer constant once, at the start of a function."""

    def __init__(self, function: Operation, ranges: IntegerRanges) -> None:
        self._function, self._ranges = function, ranges
        self._made: dict[tuple[int, Attribute], SSAValue] = {}

    def __call__(self, number: int, type: Attribute) -> SSAValue:
        if (value := self._made.get((number, type))) is None:
            emit = Emitter(InsertPoint.at_start(entry_of(self._function)), self._function.location)
            value = self._made[number, type] = emit(constant_of(type, number))
            self._ranges.define(value, Interval(number, number).wrapped(self._ranges.bits(type)))
        return value

    def erase_unused(self) -> None:
        for value in self._made.values():
            erase_if_unused(cast(Operation, value.owner))


def after_definition(value: SSAValue) -> Emitter:
    if isinstance(owner := value.owner, Operation):
        return Emitter(InsertPoint.after(owner), owner.location)
    return Emitter(InsertPoint.at_start(owner), cast(Operation, owner.parent_op()).location)


def erase_if_unused(op: Operation) -> bool:
    """Erase `op` if it is unused and pure. A load stays, so the simulator checks its address."""
    if op.regions or op.parent is None or not is_dead(op) or effects_of(op) != Effects.NONE:
        return False
    if TESTED in op.attributes:
        return False
    Rewriter.erase_op(op)
    return True


def dictionaries_of(function: Operation, name: str, count: int) -> list[dict[str, Attribute]]:
    """Copies of the attributes in a property such as `arg_attrs`."""
    given = cast(ArrayAttr[DictionaryAttr] | None, function.properties.get(name))
    copies = [dict(each.data) for each in given or ()]
    return copies + [{} for _ in range(count - len(copies))]


def set_dictionaries(
    function: Operation, name: str, dictionaries: Sequence[Mapping[str, Attribute]]
) -> None:
    if any(dictionaries):
        function.properties[name] = ArrayAttr(map(DictionaryAttr, dictionaries))
    else:
        function.properties.pop(name, None)


def integer_in(attributes: Mapping[str, Attribute], name: str) -> int:
    """The integer attribute `name`, or 0 if there is none."""
    value = attributes.get(name)
    return cast(IntegerAttr, value).value.data if isinstance(value, IntegerAttr) else 0


def is_plain_access(op: Operation) -> bool:
    """Whether a lowered load or store is neither volatile nor atomic."""
    return "volatile_" not in op.properties and not integer_in(op.properties, "ordering")


def element_bytes(buffer: SSAValue) -> int:
    """The size of an element of a ranked memref, or 0 unless that is a plain scalar."""
    element = memref.ranked_type(buffer).element_type
    size = padded_bytes(element) or 0
    return size if size <= 8 and isinstance(element, IntegerType | IndexType | AnyFloat) else 0


def loop_depths(ops: Sequence[Operation]) -> dict[SSAValue, int]:
    """For each value, how many of the loops around it may change it."""
    blocks: dict[Block | None, int] = {}
    depths: dict[SSAValue, int] = {}
    for op in ops:
        depth = blocks.get(op.parent, 0)
        for block in (block for region in op.regions for block in region.blocks):
            blocks[block] = depth + bool(Loop.find(op))
            depths.update(dict.fromkeys(block.args, blocks[block]))
        if depth and op.has_trait(NoMemoryEffect, value_if_unregistered=False):
            depth = max((depths.get(value, 0) for value in op.operands), default=0)
        if depth:
            depths.update(dict.fromkeys(op.results, depth))
    return depths
