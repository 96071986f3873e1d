"""Lengthens the rows of workgroup buffers, so that a column lies in different banks."""

from dataclasses import dataclass
from math import gcd
from typing import ClassVar

from xdsl.dialects.builtin import VectorType
from xdsl.ir import Operation, SSAValue
from xdsl.rewriter import Rewriter

from xgpu import analysis
from xgpu.analysis.queries import Analyses
from xgpu.dialects.core import memref, vector
from xgpu.ir import IndexedAccess, Interval
from xgpu.support.errors import Error
from xgpu.targets.requests import BANK_BYTES
from xgpu.transforms.base import DevicePass
from xgpu.transforms.optimize.base import element_bytes, integer_in

from .common import kernels_to_tune


@dataclass(frozen=True)
class PadWorkgroupBuffersPass(DevicePass):
    """
    Adds unused elements to each row of the workgroup attributions in which the lanes of a subgroup
    may access different rows in one bank.
    """

    name: ClassVar[str] = "gpu-pad-workgroup-buffers"

    elements: int = 1
    """How many are added. A multiple of 16 bytes keeps wide accesses aligned."""
    chip: str = ""
    """A chip whose subgroup size counts as known."""

    def run(self, root: Operation) -> None:
        if not 0 <= self.elements <= 1024:
            raise Error(f"pass '{self.name}' adds 0 to 1024 elements, not {self.elements}")
        for kernel in kernels_to_tune(root, self.name) if self.elements else ():
            facts = analysis.of(kernel, self.chip or None)
            chosen = [each for each in kernel.workgroup_attributions if _may_gain(each, facts)]
            for buffer in chosen:
                for use in buffer.uses:
                    self._check(use.operation, buffer, facts)
            for buffer in chosen:
                type = memref.ranked_type(buffer)
                *outer, row = type.get_shape()
                padded = memref.make_type(type, [*outer, row + self.elements])
                Rewriter.replace_value_with_new_type(buffer, padded)

    def _check(self, op: Operation, buffer: SSAValue, facts: Analyses) -> None:
        """Refuse an op that would notice the longer rows."""
        type, problem, hint = memref.ranked_type(buffer), "", None
        if not _is_access(op, buffer):
            problem, hint = "depends on its layout", "fold-memref-alias-ops removes most views"
        elif (length := _vector_length(op, buffer)) is None or (
            length > 1
            and not facts.range(op.operands[-1], op).within(
                Interval(0, type.get_shape()[-1] - length)
            )
        ):
            problem = "may reach into the next row"
        elif (alignment := integer_in(op.properties, "alignment")) and (
            self.elements * (element_bytes(buffer) or 1) % alignment
        ):
            problem, hint = f"promises an alignment of {alignment}", "add a multiple of that"
        if problem:
            raise Error.at(op, f"cannot pad {type}: '{op.name}' {problem}", hint=hint)


def _is_access(op: Operation, buffer: SSAValue) -> bool:
    """Whether `op` ends with `buffer` and indices into it, and has no other use for it."""
    if tuple(op.operands).count(buffer) > 1:
        return False
    if isinstance(op, vector.LoadOp | vector.StoreOp):
        return op.base is buffer
    return (access := IndexedAccess.find(op)) is not None and access.buffer(op) is buffer


def _vector_length(op: Operation, buffer: SSAValue) -> int | None:
    """How many elements of one row an access touches, unless it has several rows."""
    if not isinstance(op, vector.LoadOp | vector.StoreOp):
        return 1
    type = (op.results or op.operands)[0].type
    if type == memref.ranked_type(buffer).element_type or not isinstance(type, VectorType):
        return 1
    return type.element_count() if type.get_num_dims() <= 1 else None


def _may_gain(buffer: SSAValue, facts: Analyses) -> bool:
    type = memref.as_ranked(buffer.type)
    if type is None or len(type.shape) < 2 or not memref.has_identity_layout(type):
        return False
    return any(_may_conflict(use.operation, buffer, facts) for use in buffer.uses)


def _may_conflict(op: Operation, buffer: SSAValue, facts: Analyses) -> bool:
    """Whether lanes may meet in a bank from different rows. Within one row, padding is no help."""
    if not _is_access(op, buffer):
        return True
    operands = tuple(op.operands)
    access, rows = IndexedAccess.find(op), operands[operands.index(buffer) + 1 : -1]
    is_mapped = access is not None and access.affine_map(op) is not None
    if not is_mapped and all(facts.uniformity(each) > analysis.Uniformity.VARYING for each in rows):
        return False
    size, stride = element_bytes(buffer), facts.lane_stride(op)
    if not size or stride is None:
        return True
    # Neighbours may be in one row, while a subgroup that is wider than the block spans several.
    if not is_mapped and all(facts.lane_stride(each) == 0 for each in rows):
        return True
    return gcd(stride * size, 2 * max(size, BANK_BYTES)) > max(size, BANK_BYTES)
