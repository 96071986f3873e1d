"""Data layouts, held against LLVM's own."""

import pytest
from llvmlite import binding
from xdsl.dialects.builtin import IntegerType, VectorType, bf16, f32, f64, f80, i1, i8, i16, i64

from xgpu.dialects.llvm import ArrayType, DataLayout, PointerType, StructType, VoidType
from xgpu.support.errors import Error
from xgpu.targets.vendors import AMD_DATA_LAYOUT

LAYOUTS = [
    "",
    AMD_DATA_LAYOUT,
    "e-p6:32:32-i64:64-i128:128-v16:16-v32:32-n16:32:64",
    "E-p:16:8-a:64-f64:32",
]
TYPES = {
    "i1": i1,
    "i24": IntegerType(24),
    "i64": i64,
    "i200": IntegerType(200),
    "bfloat": bf16,
    "x86_fp80": f80,
    "ptr addrspace(3)": PointerType(3),
    "ptr addrspace(7)": PointerType(7),
    "<3 x float>": VectorType(f32, [3]),
    "<9 x i1>": VectorType(i1, [9]),
    "[3 x i24]": ArrayType(3, IntegerType(24)),
    "{}": StructType([]),
    "{i8, double, i16}": StructType([i8, f64, i16]),
    "<{i8, i64}>": StructType([i8, i64], packed=True),
    "{i8, {i16}, [2 x ptr]}": StructType([i8, StructType([i16]), ArrayType(2, PointerType())]),
}


@pytest.mark.parametrize("text", LAYOUTS)
def test_sizes_alignments_and_offsets_are_llvms(text):
    source = "\n".join(f"@g{i} = external global {name}" for i, name in enumerate(TYPES))
    module, theirs = binding.parse_assembly(source), binding.create_target_data(text)
    ours = DataLayout(text)
    for variable, type in zip(module.global_variables, TYPES.values(), strict=True):
        same = variable.global_value_type
        assert ours.size(type) == theirs.get_abi_size(same), type
        assert ours.alignment(type) == theirs.get_abi_alignment(same), type
        if isinstance(type, StructType):
            offsets = [theirs.get_element_offset(same, i) for i in range(len(type.fields))]
            assert ours.offsets(type) == offsets, type


def test_address_spaces():
    layout = DataLayout(AMD_DATA_LAYOUT)
    assert [layout.pointer_bits(space) for space in (0, 3, 7, 99)] == [64, 32, 160, 64]
    assert (layout.index_bits(7), layout.stack_space, layout.global_space) == (32, 5, 1)


@pytest.mark.parametrize(
    "text", ["x", "e-", "p:0:8", "p:32:32:32:64", "i8:16", "i32:24", "f32:32:16", "A16777216", "n0"]
)
def test_malformed_layouts_are_refused(text):
    with pytest.raises(Error, match="invalid data layout"):
        DataLayout(text)


@pytest.mark.parametrize("type", [VoidType(), StructType(None, name="opaque")])
def test_some_types_have_no_size(type):
    with pytest.raises(Error, match="no fixed size"):
        DataLayout().size(type)
