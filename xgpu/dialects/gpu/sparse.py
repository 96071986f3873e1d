"""Sparse linear algebra, which a vendor's library carries out."""

from collections.abc import Sequence

from xdsl.dialects.builtin import IndexType, MemRefType
from xdsl.ir import Attribute, SSAValue, TypeAttribute
from xdsl.irdl import (
    AttrSizedResultSegments,
    operand_def,
    prop_def,
    result_def,
    var_operand_def,
    var_result_def,
)

from xgpu.dialects.utils import SEGMENTED

from .attributes import (
    Prune2To4SpMatFlag,
    Prune2To4SpMatFlagAttr,
    SpGEMMWorkEstimationOrComputeKindAttr,
    TransposeMode,
    TransposeModeAttr,
)
from .host import AsyncOp, token_types
from .syntax import ASYNC
from .types import (
    SparseDnTensorHandleType,
    SparseSpGEMMOpHandleType,
    SparseSpMatHandleType,
)

_AS_IT_IS = TransposeModeAttr(TransposeMode.NON_TRANSPOSE)
_PRUNE = Prune2To4SpMatFlagAttr(Prune2To4SpMatFlag.PRUNE_AND_CHECK)


class SparseOp(AsyncOp):
    def __init__(
        self,
        *operands: SSAValue | Sequence[SSAValue],
        results: Sequence[Attribute | Sequence[Attribute]] = (),
        after: Sequence[SSAValue] = (),
        is_async: bool = False,
        **properties: Attribute,
    ) -> None:
        super().__init__(
            operands=[after, *operands],
            result_types=[*results, token_types(is_async)],
            properties=properties,
        )


class _ProductOp(SparseOp):
    mode_a = prop_def(TransposeModeAttr, prop_name="modeA", default_value=_AS_IT_IS)
    compute_type = prop_def(TypeAttribute, prop_name="computeType")


class _MatrixProductOp(_ProductOp):
    mode_b = prop_def(TransposeModeAttr, prop_name="modeB", default_value=_AS_IT_IS)


class CreateDnTensorOp(SparseOp, op="gpu.create_dn_tensor"):
    """A dense tensor over a buffer."""

    memref = operand_def(MemRefType)
    dims = var_operand_def(IndexType)
    dnTensor = result_def(SparseDnTensorHandleType)
    irdl_options = SEGMENTED
    assembly_format = ASYNC + "$memref `,` $dims attr-dict `:` type($dims) `into` type($memref)"


class DestroyDnTensorOp(SparseOp, op="gpu.destroy_dn_tensor"):
    """Releases the handle of a dense tensor."""

    dnTensor = operand_def(SparseDnTensorHandleType)
    assembly_format = ASYNC + "$dnTensor attr-dict"


class CreateCooOp(SparseOp, op="gpu.create_coo"):
    """A matrix in coordinate form, with an array for each coordinate."""

    rows = operand_def(IndexType)
    cols = operand_def(IndexType)
    nnz = operand_def(IndexType)
    rowIdxs = operand_def(MemRefType)
    colIdxs = operand_def(MemRefType)
    values = operand_def(MemRefType)
    spmat = result_def(SparseSpMatHandleType)
    assembly_format = ASYNC + (
        "$rows `,` $cols `,` $nnz `,` $rowIdxs `,` $colIdxs `,` $values attr-dict `:`"
        " type($rowIdxs) `,` type($colIdxs) `,` type($values)"
    )


class CreateCooAoSOp(SparseOp, op="gpu.create_coo_aos"):
    """A matrix in coordinate form, with its coordinates in pairs."""

    rows = operand_def(IndexType)
    cols = operand_def(IndexType)
    nnz = operand_def(IndexType)
    idxs = operand_def(MemRefType)
    values = operand_def(MemRefType)
    spmat = result_def(SparseSpMatHandleType)
    assembly_format = ASYNC + (
        "$rows `,` $cols `,` $nnz `,` $idxs `,` $values attr-dict `:` type($idxs) `,` type($values)"
    )


class CreateCsrOp(SparseOp, op="gpu.create_csr"):
    """A matrix of compressed rows."""

    rows = operand_def(IndexType)
    cols = operand_def(IndexType)
    nnz = operand_def(IndexType)
    rowPos = operand_def(MemRefType)
    colIdxs = operand_def(MemRefType)
    values = operand_def(MemRefType)
    spmat = result_def(SparseSpMatHandleType)
    assembly_format = ASYNC + (
        "$rows `,` $cols `,` $nnz `,` $rowPos `,` $colIdxs `,` $values attr-dict `:`"
        " type($rowPos) `,` type($colIdxs) `,` type($values)"
    )


class CreateCscOp(SparseOp, op="gpu.create_csc"):
    """A matrix of compressed columns."""

    rows = operand_def(IndexType)
    cols = operand_def(IndexType)
    nnz = operand_def(IndexType)
    colPos = operand_def(MemRefType)
    rowIdxs = operand_def(MemRefType)
    values = operand_def(MemRefType)
    spmat = result_def(SparseSpMatHandleType)
    assembly_format = ASYNC + (
        "$rows `,` $cols `,` $nnz `,` $colPos `,` $rowIdxs `,` $values attr-dict `:`"
        " type($colPos) `,` type($rowIdxs) `,` type($values)"
    )


class CreateBsrOp(SparseOp, op="gpu.create_bsr"):
    """A matrix of compressed rows of blocks."""

    brows = operand_def(IndexType)
    bcols = operand_def(IndexType)
    bnnz = operand_def(IndexType)
    rBlockSize = operand_def(IndexType)
    cBlockSize = operand_def(IndexType)
    bRowPos = operand_def(MemRefType)
    bColIdxs = operand_def(MemRefType)
    values = operand_def(MemRefType)
    spmat = result_def(SparseSpMatHandleType)
    assembly_format = ASYNC + (
        "$brows `,` $bcols `,` $bnnz `,` $rBlockSize `,` $cBlockSize `,` $bRowPos `,` $bColIdxs"
        " `,` $values attr-dict `:` type($bRowPos) `,` type($bColIdxs) `,` type($values)"
    )


class Create2To4SpMatOp(SparseOp, op="gpu.create_2to4_spmat"):
    """A matrix with two zeros in every four elements."""

    rows = operand_def(IndexType)
    cols = operand_def(IndexType)
    memref = operand_def(MemRefType)
    spMat = result_def(SparseSpMatHandleType)
    prune_flag = prop_def(Prune2To4SpMatFlagAttr, prop_name="pruneFlag", default_value=_PRUNE)
    assembly_format = ASYNC + (
        "`{` $pruneFlag `}` $rows `,` $cols `,` $memref attr-dict `:` type($memref)"
    )


class DestroySpMatOp(SparseOp, op="gpu.destroy_sp_mat"):
    """Releases the handle of a sparse matrix."""

    spmat = operand_def(SparseSpMatHandleType)
    assembly_format = ASYNC + "$spmat attr-dict"


class SpMatGetSizeOp(SparseOp, op="gpu.spmat_get_size"):
    """A matrix's shape, and its number of non-zeros."""

    spmat = operand_def(SparseSpMatHandleType)
    rows = result_def(IndexType)
    cols = result_def(IndexType)
    nnz = result_def(IndexType)
    assembly_format = ASYNC + "$spmat attr-dict"


class SetCsrPointersOp(SparseOp, op="gpu.set_csr_pointers"):
    """Gives a matrix of compressed rows new buffers."""

    spmat = operand_def(SparseSpMatHandleType)
    positions = operand_def(MemRefType)
    coordinates = operand_def(MemRefType)
    values = operand_def(MemRefType)
    assembly_format = ASYNC + (
        "$spmat `,` $positions `,` $coordinates `,` $values attr-dict `:` type($positions) `,`"
        " type($coordinates) `,` type($values)"
    )


class SpMVBufferSizeOp(_ProductOp, op="gpu.spmv_buffer_size"):
    """The scratch space that `gpu.spmv` needs."""

    spmatA = operand_def(SparseSpMatHandleType)
    dnX = operand_def(SparseDnTensorHandleType)
    dnY = operand_def(SparseDnTensorHandleType)
    bufferSz = result_def(IndexType)
    assembly_format = ASYNC + (
        "$spmatA (`{` $modeA^ `}`)? `,` $dnX `,` $dnY attr-dict `into` $computeType"
    )


class SpMVOp(_ProductOp, op="gpu.spmv"):
    """Multiplies a sparse matrix by a dense vector."""

    spmatA = operand_def(SparseSpMatHandleType)
    dnX = operand_def(SparseDnTensorHandleType)
    dnY = operand_def(SparseDnTensorHandleType)
    buffer = operand_def(MemRefType)
    assembly_format = ASYNC + (
        "$spmatA (`{` $modeA^ `}`)? `,` $dnX `,` $dnY `,` $buffer attr-dict `:` type($buffer)"
        " `into` $computeType"
    )


class SpMMBufferSizeOp(_MatrixProductOp, op="gpu.spmm_buffer_size"):
    """The scratch space that `gpu.spmm` needs."""

    spmatA = operand_def(SparseSpMatHandleType)
    dnmatB = operand_def(SparseDnTensorHandleType)
    dnmatC = operand_def(SparseDnTensorHandleType)
    bufferSzs = var_result_def(IndexType)
    irdl_options = (AttrSizedResultSegments(as_property=True),)
    assembly_format = ASYNC + (
        "$spmatA (`{` $modeA^ `}`)? `,` $dnmatB (`{` $modeB^ `}`)? `,` $dnmatC attr-dict `:`"
        " type($bufferSzs) `into` $computeType"
    )


class SpMMOp(_MatrixProductOp, op="gpu.spmm"):
    """Multiplies a sparse matrix by a dense one."""

    spmatA = operand_def(SparseSpMatHandleType)
    dnmatB = operand_def(SparseDnTensorHandleType)
    dnmatC = operand_def(SparseDnTensorHandleType)
    buffers = var_operand_def(MemRefType)
    irdl_options = SEGMENTED
    assembly_format = ASYNC + (
        "$spmatA (`{` $modeA^ `}`)? `,` $dnmatB (`{` $modeB^ `}`)? `,` $dnmatC `,` $buffers"
        " attr-dict `:` type($buffers) `into` $computeType"
    )


class SDDMMBufferSizeOp(_MatrixProductOp, op="gpu.sddmm_buffer_size"):
    """The scratch space that `gpu.sddmm` needs."""

    dnmatA = operand_def(SparseDnTensorHandleType)
    dnmatB = operand_def(SparseDnTensorHandleType)
    spmatC = operand_def(SparseSpMatHandleType)
    bufferSz = result_def(IndexType)
    assembly_format = ASYNC + (
        "$dnmatA (`{` $modeA^ `}`)? `,` $dnmatB (`{` $modeB^ `}`)? `,` $spmatC attr-dict `into`"
        " $computeType"
    )


class SDDMMOp(_MatrixProductOp, op="gpu.sddmm"):
    """Multiplies two dense matrices, only where a sparse one has entries."""

    dnmatA = operand_def(SparseDnTensorHandleType)
    dnmatB = operand_def(SparseDnTensorHandleType)
    spmatC = operand_def(SparseSpMatHandleType)
    buffer = operand_def(MemRefType)
    assembly_format = ASYNC + (
        "$dnmatA (`{` $modeA^ `}`)? `,` $dnmatB (`{` $modeB^ `}`)? `,` $spmatC `,` $buffer"
        " attr-dict `:` type($buffer) `into` $computeType"
    )


class SpGEMMCreateDescrOp(SparseOp, op="gpu.spgemm_create_descr"):
    """The state of one product of two sparse matrices."""

    desc = result_def(SparseSpGEMMOpHandleType)
    assembly_format = ASYNC + "attr-dict"


class SpGEMMDestroyDescrOp(SparseOp, op="gpu.spgemm_destroy_descr"):
    """Releases what `gpu.spgemm_create_descr` gave."""

    desc = operand_def(SparseSpGEMMOpHandleType)
    assembly_format = ASYNC + "$desc attr-dict"


class SpGEMMWorkEstimationOrComputeOp(_MatrixProductOp, op="gpu.spgemm_work_estimation_or_compute"):
    """Sizes or computes a product of two sparse matrices."""

    desc = operand_def(SparseSpGEMMOpHandleType)
    spmatA = operand_def(SparseSpMatHandleType)
    spmatB = operand_def(SparseSpMatHandleType)
    spmatC = operand_def(SparseSpMatHandleType)
    bufferSz = operand_def(IndexType)
    buffer = operand_def(MemRefType)
    bufferSzNew = result_def(IndexType)
    kind = prop_def(SpGEMMWorkEstimationOrComputeKindAttr)
    assembly_format = ASYNC + (
        "`{` $kind `}` $spmatA (`{` $modeA^ `}`)? `,` $spmatB (`{` $modeB^ `}`)? `,` $spmatC"
        " `,` $desc `,` $bufferSz `,` $buffer attr-dict `:` $computeType `into` type($buffer)"
    )


class SpGEMMCopyOp(_MatrixProductOp, op="gpu.spgemm_copy"):
    """Copies a computed product to `spmatC`."""

    desc = operand_def(SparseSpGEMMOpHandleType)
    spmatA = operand_def(SparseSpMatHandleType)
    spmatB = operand_def(SparseSpMatHandleType)
    spmatC = operand_def(SparseSpMatHandleType)
    assembly_format = ASYNC + (
        "$spmatA (`{` $modeA^ `}`)? `,` $spmatB (`{` $modeB^ `}`)? `,` $spmatC `,` $desc"
        " attr-dict `:` $computeType"
    )
