"""The names that MLIR gives to results when it prints them. CHECK lines often rely on these."""

from collections.abc import Sequence
from enum import Enum
from typing import Any, cast

from xdsl.dialects.builtin import IndexType, IntegerAttr, i1
from xdsl.ir import Data, Operation, SSAValue
from xdsl.irdl import IRDLOperation
from xdsl.utils.hints import isa

_MEMREF_OPS = ("alloc", "alloca", "cast", "collapse_shape", "dim", "expand_shape", "transpose")

_NAMES = {
    **{f"memref.{op}": op for op in (*_MEMREF_OPS, "reinterpret_cast", "reshape", "subview")},
    "complex.constant": "cst",
    "func.constant": "f",
    "memref.assume_alignment": "assume_align",
    "memref.extract_aligned_pointer_as_index": "intptr",
    "memref.memory_space_cast": "memspacecast",
    "memref.view": "view",
}


def named_results(op: Operation) -> list[tuple[str, Sequence[SSAValue]]]:
    """Runs of the results, each with its name. If there are none, the results are numbered."""
    if (name := _NAMES.get(op.name) or _name_from_properties(op)) is not None:
        return [(name, op.results)]
    fields = op.get_irdl_definition().results if isinstance(op, IRDLOperation) else ()
    if len(fields) < 2:
        return []
    groups: list[tuple[str, Any]] = [(field, getattr(op, field)) for field, _ in fields]
    return [
        (field, (values,) if isinstance(values, SSAValue) else values)
        for field, values in groups
        if values
    ]


def _name_from_properties(op: Operation) -> str | None:
    if op.name in ("arith.constant", "index.constant", "index.bool.constant"):
        if not isa(value := op.properties.get("value"), IntegerAttr):
            return "cst"
        if value.type == i1:
            return "true" if value.value.data else "false"
        stem = "idx" if op.name == "index.constant" else "c"
        suffix = "" if isinstance(value.type, IndexType) else f"_{value.type}"
        return f"{stem}{value.value.data}{suffix}"
    if op.name.startswith("gpu.") and isinstance(axis := op.properties.get("dimension"), Data):
        return f"{op.name.removeprefix('gpu.')}_{cast(Data[Enum], axis).data.value}"
    return None
