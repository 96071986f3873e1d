"""Tensor maps, from host code and from Python, on the simulator and on a mock of CUDA's driver."""

import gc
import struct

import numpy as np
import pytest
from runtime.drivers import MockDriver, OnGpu

import xgpu
from xgpu.runtime.tensor_maps import ELEMENTS, LAYOUT, TensorMap, Tiling

# The kernel copies out its map, which only on the simulator has a known encoding.
SOURCE = """
!map = !nvgpu.tensormap.descriptor<tensor = memref<8x32xf16, 3>, swizzle = swizzle_64b,
                                   l2promo = l2promo_128b, oob = nan, interleave = none>
!view = memref<?x?xf16, strided<[?, ?], offset: ?>>
module attributes {gpu.container_module} {
  gpu.module @kernels {
    gpu.func @show(%map: !map, %out: memref<1xvector<16xi64>>) kernel {
      %pointer = builtin.unrealized_conversion_cast %map : !map to !llvm.ptr
      %words = llvm.load %pointer {alignment = 64} : !llvm.ptr -> vector<16xi64>
      %c0 = arith.constant 0 : index
      memref.store %words, %out[%c0] : memref<1xvector<16xi64>>
      gpu.return
    }
  }
  func.func @main(%tensor: !view, %rows: index, %out: memref<1xvector<16xi64>>) {
    %c1 = arith.constant 1 : index
    %c32 = arith.constant 32 : index
    %any = memref.cast %tensor : !view to memref<*xf16>
    %map = nvgpu.tma.create.descriptor %any box[%rows, %c32] : memref<*xf16> -> !map
    gpu.launch_func @kernels::@show blocks in (%c1, %c1, %c1) threads in (%c1, %c1, %c1)
        args(%map : !map, %out : memref<1xvector<16xi64>>)
    return
  }
}
"""
FIELDS = {
    "global_stride": (160, 0, 0, 0),
    "global_dim": (48, 5, 0, 0, 0),
    "box_dim": (32, 8, 0, 0, 0),
    "element_stride": (1, 1, 0, 0, 0),
    "rank": (1,),
    "elemtype": (6,),
    "interleave_layout": (0,),
    "swizzle_mode": (2,),
    "fill_mode": (1,),
    "swizzle_atomicity": (0,),
}


def aligned(shape, dtype):
    size = np.prod(shape) * np.dtype(dtype).itemsize
    memory = np.zeros(size + 128, np.uint8)
    return memory[-memory.ctypes.data % 128 :][:size].view(dtype).reshape(shape)


def fields_of(words):
    return {
        name: struct.unpack_from(f"<{count}{'Q' if size == 8 else 'I'}", words, offset)
        for name, (offset, size, count) in LAYOUT.items()
    }


@pytest.fixture(scope="module")
def program():
    return xgpu.compile(SOURCE, "sm_90")


@pytest.fixture
def driver(monkeypatch):
    yield from MockDriver().installed(monkeypatch)


@pytest.fixture
def tensor():
    return aligned((6, 80), np.float16)[1:, 8:56]


@pytest.fixture
def out():
    return aligned((1, 16), np.int64)


@pytest.mark.parametrize("maker", ["host code", "Python", "MLIR's call"])
def test_a_map_has_the_offset_and_the_strides_of_a_view(program, tensor, out, maker):
    if maker == "MLIR's call":
        program = xgpu.compile(xgpu.Pipeline.of("convert-nvgpu-to-nvvm").run(SOURCE), "sm_90")
    if maker == "Python":
        program.kernels["show"].launch(1, 1, tensor, out, device="sim", check=True)
    else:
        program.run("main", tensor, 8, out, device="sim", check=True)
    fields = fields_of(out)
    assert fields.pop("global_address")[0] % 128 == (160 + 16) % 128
    assert fields == FIELDS


def test_the_driver_encodes_the_map_of_a_gpu_array(driver, tensor, out):
    xgpu.compile(SOURCE, "sm_90").run("main", OnGpu(tensor), 8, OnGpu(out))
    ((element, rank, address, *lists, interleave, swizzle, l2, fill),) = driver.named(
        "cuTensorMapEncodeTiled"
    )
    assert (element.name, rank, address) == (
        "CU_TENSOR_MAP_DATA_TYPE_FLOAT16",
        2,
        tensor.ctypes.data,
    )
    assert [list(map(int, each)) for each in lists] == [[48, 5], [160], [32, 8], [1, 1]]
    modes = ["INTERLEAVE_NONE", "SWIZZLE_64B", "L2_PROMOTION_L2_128B"]
    modes.append("FLOAT_OOB_FILL_NAN_REQUEST_ZERO_FMA")
    assert [each.name[14:] for each in (interleave, swizzle, l2, fill)] == modes


def test_a_repeated_launch_keeps_its_map_until_the_program_goes(driver, tensor, out):
    kernel = xgpu.compile(SOURCE, "sm_90").kernels["show"]
    for _ in range(3):
        kernel.launch(1, 1, OnGpu(tensor), OnGpu(out), stream=0)
    assert len(driver.named("cuTensorMapEncodeTiled")) == 1
    (block,) = driver.memory.values()
    assert MockDriver.TENSOR_MAP in block.raw
    del kernel
    gc.collect()
    assert not driver.memory


def test_a_box_must_be_that_of_the_type(program, tensor, out):
    with pytest.raises(xgpu.Error, match=r"sizes \(4, 32\), but .* says \(8, 32\)") as caught:
        program.run("main", tensor, 4, out, device="sim")
    assert "nvgpu.tma.create.descriptor" in str(caught.value)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda tensor: tensor[:, 1:], "starts at a multiple of 16 bytes"),
        (lambda tensor: tensor[:, ::2], "innermost stride of one element, not 2"),
        (lambda tensor: tensor[::-1], "multiples of 16 bytes below 2\\^40, not -160"),
        (lambda tensor: tensor[:0], "sizes of 1 to"),
        (lambda tensor: tensor[0], r"must have shape \(\?, \?\)"),
        (lambda tensor: tensor.view(np.int16), "must have dtype float16"),
    ],
)
def test_what_no_map_can_describe_is_refused(program, tensor, out, change, message):
    with pytest.raises(xgpu.Error, match=f"argument #0 of 'show' .*{message}"):
        program.kernels["show"].launch(1, 1, change(tensor), out, device="sim")


@pytest.mark.parametrize(
    ("tiling", "message"),
    [
        (Tiling(ELEMENTS[0], (8,)), "multiple of 16 bytes, not 8"),
        (Tiling(ELEMENTS[0], (64,), swizzle=1), "within its swizzle of 32 bytes"),
        (Tiling(ELEMENTS[0], (16,), fills_nan=1), "floats to fill with NaN"),
        (Tiling(ELEMENTS[0], (16,), interleave=1), "three dimensions"),
        (Tiling(ELEMENTS[0], (16,), swizzle=4), "known modes"),
        (Tiling(ELEMENTS[0], (16, 16)), "of the box's rank"),
    ],
)
def test_the_simulator_refuses_the_boxes_that_the_driver_would(tiling, message):
    with pytest.raises(xgpu.Error, match=message):
        TensorMap.of(tiling, 256, (64,), (1,))


def test_tiles_are_aligned_for_their_swizzle():
    source = SOURCE.replace(
        "%c0 = arith.constant 0 : index",
        """%c0 = arith.constant 0 : index
        %bytes = gpu.dynamic_shared_memory : memref<?xi8, #gpu.address_space<workgroup>>
        %tile = memref.view %bytes[%c0][] : memref<?xi8, #gpu.address_space<workgroup>>
            to memref<8x32xf16, #gpu.address_space<workgroup>>
        nvgpu.tma.async.store %tile to %map[%c0, %c0]
            : memref<8x32xf16, #gpu.address_space<workgroup>> -> !map""",
    )
    assert ".extern .shared .align 512" in xgpu.compile(source, "sm_90").assembly


def test_the_pipeline_calls_mlirs_runtime_for_a_map():
    text = str(xgpu.Pipeline.of("gpu-lower-to-nvvm-pipeline{cubin-chip=sm_90}").run(SOURCE))
    assert "llvm.call @mgpuTensorMapEncodeTiledMemref" in text
    assert "nvgpu" not in text


def test_amd_has_none():
    with pytest.raises(xgpu.Error, match=r"cannot lower !nvgpu\.tensormap"):
        xgpu.compile(SOURCE, "gfx942")
