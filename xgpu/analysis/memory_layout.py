"""How values of LLVM's types lie in memory, for the passes that reason about their bytes."""

from collections.abc import Iterator
from functools import lru_cache

from xdsl.dialects.builtin import StringAttr
from xdsl.ir import Attribute, Operation

from xgpu.dialects import gpu, llvm
from xgpu.dialects.core import dlti
from xgpu.dialects.llvm.layout_entries import layout_string
from xgpu.support.errors import blaming
from xgpu.targets.vendors import AMD, AMD_DATA_LAYOUT, Vendor

from .data_layout import targets_amd
from .functions import is_kernel

# LLVM's default aligns wide integers to 4 bytes, as no machine that xgpu compiles for does.
_USUAL = "i64:64-i128:128"
_NVIDIA_SHORT_POINTERS = "p3:32:32-p4:32:32-p5:32:32-p7:32:32"


def _around(op: Operation) -> Iterator[Operation]:
    around: Operation | None = op
    while around is not None:
        yield around
        around = around.parent_op()


def is_device_code(op: Operation) -> bool:
    """Whether `op` is known to be meant for a GPU."""
    for around in _around(op):
        triple = around.attributes.get("llvm.target_triple")
        if isinstance(triple, StringAttr) and triple.data.startswith(("nvptx", "amdgcn")):
            return True
        if isinstance(around, gpu.ModuleOp | gpu.LaunchOp) or is_kernel(around):
            return True
    return False


def layout_at(op: Operation) -> llvm.DataLayout:
    """The layout that the ops around `op` state, as far out as its device's module."""
    stated: list[Attribute] = []
    for around in _around(op):
        stated += filter(None, map(around.attributes.get, ("dlti.dl_spec", "llvm.data_layout")))
        if isinstance(around, gpu.ModuleOp):
            stated.append(StringAttr(AMD_DATA_LAYOUT if targets_amd(around) else ""))
            break
    with blaming(op):
        return _layout(tuple(reversed(stated)))


def chip_layout(op: Operation, vendor: Vendor) -> llvm.DataLayout:
    """The layout that the code around `op` is compiled with. NVIDIA's back end has two."""
    if vendor == AMD:
        return llvm.DataLayout(AMD_DATA_LAYOUT)
    is_short = layout_at(op).pointer_bits(vendor.workgroup_space) == 32
    return llvm.DataLayout(f"{_NVIDIA_SHORT_POINTERS}-{_USUAL}" if is_short else _USUAL)


@lru_cache(maxsize=16)
def _layout(stated: tuple[Attribute, ...]) -> llvm.DataLayout:
    parts = [_USUAL]
    for each in stated:
        if isinstance(each, StringAttr) and each.data:
            parts = [each.data]
        elif isinstance(each, dlti.DataLayoutSpecAttr):
            parts += filter(None, [layout_string(each, is_strict=False)])
    return llvm.DataLayout("-".join(parts))


def is_sized(type: Attribute) -> bool:
    """Whether a layout knows the size of `type`."""
    match type:
        case llvm.ArrayType():
            return is_sized(type.element_type)
        case llvm.StructType():
            has_body = not (type.is_opaque or type.is_self_reference)
            return has_body and all(map(is_sized, type.fields))
        case _:
            scalar = llvm.scalar_type(type)
            is_known = llvm.bit_width(scalar) > 0 or isinstance(scalar, llvm.PointerType)
            return is_known and not llvm.is_scalable(type)
