"""Sparse linear algebra becomes calls to MLIR's wrappers of cuSPARSE and cuSPARSELt."""

from collections.abc import Callable, Sequence
from typing import Any, TypeAlias

from xdsl.dialects.builtin import IndexType, i8, i32, i64
from xdsl.ir import Attribute, SSAValue
from xdsl.utils.type import get_element_type_or_self

from xgpu.dialects import gpu, llvm
from xgpu.dialects.core import memref
from xgpu.support.errors import Error
from xgpu.transforms.conversion import (
    ConversionRewriter,
    MemRefDescriptor,
    Replacement,
    RuleSet,
    index_constant,
    integer_constant,
    to_address_space,
)

from .calls import POINTER, Settings, call, results, stream_of

RULES = RuleSet[[Settings]]()

# The libraries' own codes.
_DATA_TYPES = {
    "f16": 2, "bf16": 14, "f32": 0, "f64": 1, "i8": 3, "i16": 20, "i32": 10,
    "complex<f16>": 6, "complex<bf16>": 15, "complex<f32>": 4, "complex<f64>": 5,
    "complex<i8>": 7, "complex<i16>": 21, "complex<i32>": 11,
}  # fmt: skip
_INDEX_TYPES = {"i16": 1, "i32": 2, "i64": 3, "index": 3}
_STRUCTURED_COMPUTE_TYPES = {"f16": 0, "i32": 1}

# cuSPARSELt keeps its handles in the caller's memory.
_STRUCTURED_DENSE_BYTES = 11032
_STRUCTURED_SPARSE_BYTES = 44104


def _code(codes: dict[str, int], type: Attribute) -> int:
    if (name := str(get_element_type_or_self(type))) not in codes:
        raise Error(
            f"the sparse library cannot use {name} here", hint=f"use one of {', '.join(codes)}"
        )
    return codes[name]


class _Library:
    """Makes the calls for one op, on its stream."""

    def __init__(self, rewriter: ConversionRewriter, stream: SSAValue) -> None:
        self.rewriter = rewriter
        self._stream = stream

    def call(
        self, name: str, *arguments: SSAValue | int, returns: Attribute | None = None
    ) -> Sequence[SSAValue]:
        values = map(self._argument, arguments)
        return call(self.rewriter, f"mgpu{name}", *values, self._stream, returns=returns)

    def _argument(self, value: SSAValue | int) -> SSAValue:
        if isinstance(value, int):
            return integer_constant(self.rewriter, value, i32)
        if memref.as_ranked(value.type) is None:
            return self.rewriter.lowered(value)
        pointer = MemRefDescriptor.of(self.rewriter, value).allocated()
        return to_address_space(self.rewriter, pointer, 0)

    def scratch(self, type: Attribute, count: int) -> SSAValue:
        size = index_constant(self.rewriter, count)
        return self.rewriter.emit(llvm.AllocaOp(size, type, alignment=16))

    def element(self, array: SSAValue, index: int) -> SSAValue:
        offset = index_constant(self.rewriter, index)
        return self.rewriter.emit(llvm.GEPOp(array, POINTER, [offset]))

    def load(self, addresses: Sequence[SSAValue]) -> Sequence[SSAValue]:
        return [self.rewriter.emit(llvm.LoadOp(address, i64)) for address in addresses]


_SparseRule: TypeAlias = Callable[[Any, _Library], Sequence[SSAValue]]


def _on(*kinds: type[gpu.SparseOp]) -> Callable[[_SparseRule], _SparseRule]:
    def register(rule: _SparseRule) -> _SparseRule:
        def lower(
            op: gpu.SparseOp, rewriter: ConversionRewriter, settings: Settings
        ) -> Replacement:
            if (stream := stream_of(op, rewriter, settings)) is None:
                return None
            return results(op, stream, *rule(op, _Library(rewriter, stream)))

        RULES.on(*kinds)(lower)
        return rule

    return register


def _inputs(op: gpu.SparseOp) -> Sequence[SSAValue]:
    return op.operands[len(op.asyncDependencies) :]


def _modes(op: gpu.SparseOp) -> list[int]:
    modes = (op.properties.get(name) for name in ("modeA", "modeB"))
    return [
        list(gpu.TransposeMode).index(m.data) for m in modes if isinstance(m, gpu.TransposeModeAttr)
    ]


def _is_structured(handle: SSAValue) -> bool:
    """Whether `handle` is a 2:4 matrix, or a dense one that is multiplied with such a matrix."""
    if isinstance(handle.type, gpu.SparseSpMatHandleType):
        return isinstance(handle.owner, gpu.Create2To4SpMatOp)
    users = (use.operation for use in handle.uses)
    return any(isinstance(user, gpu.SpMMOp) and _is_structured(user.spmatA) for user in users)


@_on(gpu.CreateDnTensorOp)
def create_dense(op: gpu.CreateDnTensorOp, library: _Library) -> Sequence[SSAValue]:
    arguments = (*op.dims, op.memref, _code(_DATA_TYPES, op.memref.type))
    if len(op.dims) not in (1, 2):
        raise Error(f"the sparse library has no dense tensors of rank {len(op.dims)}")
    if len(op.dims) == 1:
        return library.call("CreateDnVec", *arguments, returns=POINTER)
    if not _is_structured(op.dnTensor):
        return library.call("CreateDnMat", *arguments, returns=POINTER)
    handle = library.scratch(i8, _STRUCTURED_DENSE_BYTES)
    library.call("CreateCuSparseLtDnMat", handle, *arguments)
    return [handle]


@_on(gpu.DestroyDnTensorOp)
def destroy_dense(op: gpu.DestroyDnTensorOp, library: _Library) -> Sequence[SSAValue]:
    if not isinstance(creation := op.dnTensor.owner, gpu.CreateDnTensorOp):
        raise Error("cannot tell the rank of a dense tensor that another function created")
    matrix = "CuSparseLtDnMat" if _is_structured(op.dnTensor) else "DnMat"
    return library.call(f"Destroy{'DnVec' if len(creation.dims) == 1 else matrix}", op.dnTensor)


@_on(gpu.CreateCooOp, gpu.CreateCooAoSOp, gpu.CreateCsrOp, gpu.CreateCscOp, gpu.CreateBsrOp)
def create_sparse(op: gpu.SparseOp, library: _Library) -> Sequence[SSAValue]:
    *indices, values = (value.type for value in _inputs(op) if value.type != IndexType())
    # Rows and columns of coordinates have one type.
    codes = [_code(_INDEX_TYPES, type) for type in indices][isinstance(op, gpu.CreateCooOp) :]
    name = type(op).__name__.removesuffix("Op")
    return library.call(name, *_inputs(op), *codes, _code(_DATA_TYPES, values), returns=POINTER)


@_on(gpu.Create2To4SpMatOp)
def create_structured(op: gpu.Create2To4SpMatOp, library: _Library) -> Sequence[SSAValue]:
    handle = library.scratch(i8, _STRUCTURED_SPARSE_BYTES)
    library.call(
        "CusparseLtCreate2To4SpMat", handle, *_inputs(op), _code(_DATA_TYPES, op.memref.type)
    )
    return [handle]


@_on(gpu.DestroySpMatOp)
def destroy_sparse(op: gpu.DestroySpMatOp, library: _Library) -> Sequence[SSAValue]:
    name = "DestroyCuSparseLtSpMat" if _is_structured(op.spmat) else "DestroySpMat"
    return library.call(name, op.spmat)


@_on(gpu.SpMatGetSizeOp)
def get_size(op: gpu.SpMatGetSizeOp, library: _Library) -> Sequence[SSAValue]:
    sizes = library.scratch(i64, 3)
    addresses = [library.element(sizes, index) for index in range(3)]
    library.call("SpMatGetSize", op.spmat, *addresses)
    return library.load(addresses)


@_on(gpu.SetCsrPointersOp, gpu.SpGEMMCreateDescrOp, gpu.SpGEMMDestroyDescrOp)
def pass_operands(op: gpu.SparseOp, library: _Library) -> Sequence[SSAValue]:
    returns = POINTER if isinstance(op, gpu.SpGEMMCreateDescrOp) else None
    return library.call(type(op).__name__.removesuffix("Op"), *_inputs(op), returns=returns)


@_on(gpu.SpMVOp, gpu.SpMVBufferSizeOp, gpu.SDDMMOp, gpu.SDDMMBufferSizeOp)
def multiply(op: gpu.SparseOp, library: _Library) -> Sequence[SSAValue]:
    name, inputs = type(op).__name__.removesuffix("Op"), _inputs(op)
    code = _code(_DATA_TYPES, op.properties["computeType"])
    returns = library.rewriter.types.index_type if name.endswith("BufferSize") else None
    return library.call(name, *_modes(op), *inputs[:3], code, *inputs[3:4], returns=returns)


@_on(gpu.SpMMBufferSizeOp)
def size_matrix_product(op: gpu.SpMMBufferSizeOp, library: _Library) -> Sequence[SSAValue]:
    matrix = op.spmatA.owner
    if len(op.bufferSzs) != (count := 3 if _is_structured(op.spmatA) else 1):
        raise Error(f"this product needs {count} buffers, not {len(op.bufferSzs)}")
    if not isinstance(matrix, gpu.Create2To4SpMatOp):
        return multiply(op, library)
    sizes = library.scratch(POINTER, 3)
    code = _code(_STRUCTURED_COMPUTE_TYPES, op.compute_type)
    prune = list(gpu.Prune2To4SpMatFlag).index(matrix.prune_flag.data)
    library.call("CuSparseLtSpMMBufferSize", sizes, *_modes(op), *_inputs(op), code, prune)
    return library.load([sizes, library.element(sizes, 1), library.element(sizes, 2)])


@_on(gpu.SpMMOp)
def multiply_matrices(op: gpu.SpMMOp, library: _Library) -> Sequence[SSAValue]:
    if len(op.buffers) != (count := 3 if _is_structured(op.spmatA) else 1):
        raise Error(f"this product needs {count} buffers, not {len(op.buffers)}")
    return multiply(op, library) if count == 1 else library.call("CuSparseLtSpMM", *_inputs(op))


@_on(gpu.SpGEMMWorkEstimationOrComputeOp, gpu.SpGEMMCopyOp)
def multiply_sparse(op: gpu.SparseOp, library: _Library) -> Sequence[SSAValue]:
    state, a, b, c, *buffer = _inputs(op)
    arguments = (
        state,
        *_modes(op),
        a,
        b,
        c,
        _code(_DATA_TYPES, op.properties["computeType"]),
        *buffer,
    )
    if not isinstance(op, gpu.SpGEMMWorkEstimationOrComputeOp):
        return library.call("SpGEMMCopy", *arguments)
    computes = op.kind.data is gpu.SpGEMMWorkEstimationOrComputeKind.COMPUTE
    name = "SpGEMMCompute" if computes else "SpGEMMWorkEstimation"
    return library.call(name, *arguments, returns=library.rewriter.types.index_type)
