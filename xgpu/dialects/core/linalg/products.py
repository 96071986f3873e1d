"""Named ops that add sums of products to their output."""

from collections.abc import Sequence

from typing_extensions import override
from xdsl.dialects.builtin import AffineMapAttr, ArrayAttr
from xdsl.dialects.linalg import ops as stock
from xdsl.ir import SSAValue
from xdsl.irdl import opt_prop_def, prop_def

from .named import NamedOp
from .scalars import Scalars, TypeFnAttr

__all__ = [
    "BatchMatmulOp",
    "BatchMatvecOp",
    "BatchMmt4DOp",
    "BatchReduceMatmulOp",
    "BatchVecmatOp",
    "ContractOp",
    "DotOp",
    "MatmulOp",
    "MatvecOp",
    "Mmt4DOp",
    "ProductOp",
    "QuantizedBatchMatmulOp",
    "QuantizedMatmulOp",
    "VecmatOp",
]


class ProductOp(NamedOp):
    """Multiplies two inputs in the output's type. Two further inputs are their zero points."""

    @override
    def compute(self, scalars: Scalars, inputs: Sequence[SSAValue], output: SSAValue) -> SSAValue:
        def factor(value: SSAValue, zero: SSAValue | None = None) -> SSAValue:
            value = scalars.cast(value, output.type)
            return scalars.apply("sub", value, scalars.cast(zero, output.type)) if zero else value

        product = scalars.apply("mul", factor(*inputs[0::2]), factor(*inputs[1::2]))
        return scalars.apply("add", output, product)


class _RemappedProductOp(ProductOp):
    """A product whose maps can be stated, to transpose or broadcast an input."""

    indexing_maps = opt_prop_def(ArrayAttr[AffineMapAttr])
    cast = opt_prop_def(TypeFnAttr)


class ContractOp(_RemappedProductOp, op="linalg.contract", form=",->"):
    """Any product of two inputs."""

    indexing_maps = prop_def(ArrayAttr[AffineMapAttr])


class DotOp(ProductOp, op="linalg.dot", form="k,k->"): ...


class MatvecOp(ProductOp, op="linalg.matvec", form="mk,k->m"): ...


class VecmatOp(ProductOp, op="linalg.vecmat", form="k,kn->n"): ...


class BatchMatvecOp(ProductOp, op="linalg.batch_matvec", form="bmk,bk->bm"): ...


class BatchVecmatOp(ProductOp, op="linalg.batch_vecmat", form="bk,bkn->bn"): ...


class Mmt4DOp(ProductOp, op="linalg.mmt4d", form="mkac,nkbc->mnab", loops="mnkabc"): ...


class BatchMmt4DOp(
    ProductOp, op="linalg.batch_mmt4d", form="zmkac,znkbc->zmnab", loops="zmnkabc"
): ...


class QuantizedMatmulOp(ProductOp, stock.QuantizedMatmulOp, form="mk,kn,,->mn"): ...


class QuantizedBatchMatmulOp(
    ProductOp, op="linalg.quantized_batch_matmul", form="bmk,bkn,,->bmn"
): ...


class MatmulOp(_RemappedProductOp, stock.MatmulOp, form="mk,kn->mn"): ...


class BatchMatmulOp(_RemappedProductOp, op="linalg.batch_matmul", form="bmk,bkn->bmn"): ...


class BatchReduceMatmulOp(
    _RemappedProductOp, op="linalg.batch_reduce_matmul", form="bmk,bkn->mn", loops="bmnk"
): ...
