"""xDSL's stencil dialect, with a verifier that takes linear time."""

from itertools import pairwise

from typing_extensions import override
from xdsl.dialects import stencil as stock
from xdsl.irdl import attr_def, opt_attr_def
from xdsl.utils.hints import isa

from xgpu.dialects.core.replacing import CoreOp
from xgpu.dialects.utils import collect_dialect, require


class AccessOp(CoreOp, stock.AccessOp):
    """Reads a neighbour of the current point. xDSL's op verifies the whole apply around it."""

    offset = attr_def(stock.IndexAttr)
    offset_mapping = opt_attr_def(stock.IndexAttr)

    @override
    def verify_(self) -> None:
        apply, type = self.get_apply(), self.temp.type
        if not isa(type, stock.StencilType) or (not apply.res and apply.bounds is None):
            return  # the apply's own verifier objects
        if not all(isa(each, stock.TempType) for each in apply.result_types):
            return
        rank = apply.get_rank()
        axes = list(range(rank) if self.offset_mapping is None else self.offset_mapping)
        count = type.get_num_dims()
        require(len(self.offset) == count, f"needs {count} offsets, one for each dimension")
        require(len(axes) == count, f"must say which {count} of its apply's dimensions it uses")
        is_in_order = all(one < other for one, other in pairwise([-1, *axes, rank]))
        require(is_in_order, f"needs dimensions in increasing order, from 0 to {rank - 1}")


DIALECT = collect_dialect("stencil", globals(), extends=stock.Stencil)
