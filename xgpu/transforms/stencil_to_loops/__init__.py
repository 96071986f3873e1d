"""
Lowers xDSL's stencil dialect to `scf.parallel`, with the patterns of `convert-stencil-to-ll-mlir`.

Those write each result straight to its field, over all of the result's bounds and whatever else
reads the field. So every `stencil.apply` first gets fields for which that is right.
"""

from xdsl.dialects import stencil
from xdsl.dialects.builtin import ModuleOp

from xgpu.syntax.adoption import adopt
from xgpu.syntax.verifier import verify
from xgpu.transforms.base import ops_within
from xgpu.transforms.canonicalize import canonicalize
from xgpu.transforms.fold_alias_ops import fold_views

from .bounds import check_apply, infer_bounds
from .conversion import convert_stencils
from .fields import check_cast, lower_external_store
from .storage import assign_storage
from .temps import separate_results, simplify_temps


def lower_stencils(module: ModuleOp) -> None:
    for op in ops_within(module, stencil.ExternalStoreOp):
        lower_external_store(op)
    simplify_temps(module)
    infer_bounds(module)
    for block in [b for op in module.walk() for region in op.regions for b in region.blocks]:
        assign_storage(block)
    for op in ops_within(module, stencil.CastOp):
        check_cast(op)
    for op in ops_within(module, stencil.ApplyOp):
        check_apply(op)
        separate_results(op)
    convert_stencils(module)
    adopt(module)
    # xDSL's views start at the field's origin, and so reach outside the buffer.
    fold_views(module)
    canonicalize(module, rewrites=False, simplify_regions=False)
    verify(module)
