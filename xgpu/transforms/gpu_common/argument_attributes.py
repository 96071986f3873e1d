"""xgpu's own attributes about the arguments of a kernel."""

from collections.abc import Mapping

from xdsl.dialects.builtin import I32, DenseArrayBase
from xdsl.ir import Attribute, Operation, SSAValue
from xdsl.utils.hints import isa

from xgpu.analysis.facts import DISTINCT

ALIGN, NOALIAS, READONLY = "xgpu.align", "xgpu.noalias", "xgpu.readonly"
"""LLVM's attributes of these names, for the aligned pointer of a memref alone."""

TESTED = "xgpu.tested"
"""On a `memref.assume_alignment`: it opens a kernel's fast body, and the entry test proved it."""

FEW_ELEMENTS = "xgpu.few_elements"
"""On a `memref.assume_alignment`: no stride is negative, and every offset fits 30 bits."""

KEPT_FIELDS = "xgpu.kept_fields"
"""On a lowered kernel and its launches: which of the unpacked arguments are still passed."""

_OWN = (DISTINCT, ALIGN, NOALIAS, READONLY)


def still_passed(launch: Operation, fields: list[SSAValue]) -> list[SSAValue]:
    """The unpacked arguments of a launch that its kernel has not dropped."""
    if not isa(kept := launch.attributes.get(KEPT_FIELDS), DenseArrayBase[I32]):
        return fields
    positions = set(kept.get_values())
    return [value for position, value in enumerate(fields) if position in positions]


def split_own(given: Mapping[str, Attribute]) -> tuple[dict[str, Attribute], dict[str, Attribute]]:
    """The attributes that are not xgpu's, and what xgpu's become on the aligned pointer."""
    return (
        {name: value for name, value in given.items() if name not in _OWN},
        {name.replace("xgpu", "llvm"): given[name] for name in _OWN[1:] if name in given},
    )
