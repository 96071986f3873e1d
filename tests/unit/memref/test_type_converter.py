"""Types as the lowerings see them."""

import pytest
from xdsl.dialects.builtin import StringAttr, TupleType, i8

import xgpu
from xgpu.dialects import llvm
from xgpu.transforms.conversion import TypeConverter


def parse_type(text):
    module = xgpu.parse(f"func.func private @f({text})")
    return module.body.block.first_op.function_type.inputs.data[0]


def converter(attributes="", **options):
    return TypeConverter(xgpu.parse(f"module attributes {{{attributes}}} {{}}"), **options)


@pytest.mark.parametrize(
    ("given", "expected"),
    [
        ("ui8", "i8"),
        ("f4E2M1FN", "i4"),
        ("complex<f16>", "!llvm.struct<(f16, f16)>"),
        ("(i32) -> ()", "!llvm.ptr"),
        ("vector<index>", "vector<1xi64>"),
        ("vector<2x3x4xf8E5M2>", "!llvm.array<2 x array<3 x vector<4xi8>>>"),
        ("memref<f32, 3>", "!llvm.struct<(ptr<3>, ptr<3>, i64)>"),
        ("memref<?xf32>", "!llvm.struct<(ptr, ptr, i64, array<1 x i64>, array<1 x i64>)>"),
        ("memref<*xf32, 3>", "!llvm.struct<(i64, ptr)>"),
        ("!llvm.struct<(array<2 x index>)>", "!llvm.struct<(array<2 x i64>)>"),
    ],
)
def test_conversion(given, expected):
    assert converter().convert(parse_type(given)) == parse_type(expected)


@pytest.mark.parametrize(
    ("given", "reason"),
    [
        ("tensor<4xf32>", "tensors"),
        ("vector<[4]xf32>", "scalable"),
        ('memref<4xf32, "far">', "no address space"),
        ("memref<*xf32>", "it is unranked"),
        ("memref<4xf32, strided<[?]>>", "not static"),
    ],
)
def test_refusal(given, reason):
    with pytest.raises(xgpu.Error, match=reason):
        converter(bare_pointers=True).argument_types(parse_type(given))


def test_an_option_goes_before_the_data_layout():
    spec = "dlti.dl_spec = #dlti.dl_spec<index = 16>"
    assert converter(spec).index_bitwidth == 16
    assert converter(spec, index_bitwidth=32).index_bitwidth == 32
    with pytest.raises(xgpu.Error, match="-1 bits"):
        converter(index_bitwidth=-1)


def test_a_device_has_its_own_stack():
    module = xgpu.parse("gpu.module @device [#rocdl.target] {}")
    types = TypeConverter(module)
    device = types.layout_at(module.body.block.first_op)
    assert (types.layout.stack_space, types.pointer_bitwidth(3)) == (0, 64)
    assert (device.stack_space, device.pointer_bitwidth(3)) == (5, 32)


def test_hooks():
    types = converter(bare_pointers=True)
    types.add_memory_space(StringAttr, lambda name: len(name.data))
    types.add_conversion(TupleType, lambda type: llvm.StructType(type.types))
    assert types.argument_types(parse_type('memref<2xi8, "far">')) == [llvm.PointerType(3)]
    assert types.convert(parse_type("tuple<i8>")) == llvm.StructType([i8])
