"""A copy through two tensor maps, which each device encodes in its own way."""

import numpy as np
import pytest

import xgpu
from xgpu.targets import find_chip

SOURCE = """
!box = memref<8x32xf32, 3>
!map = !nvgpu.tensormap.descriptor<tensor = !box, swizzle = swizzle_128b, l2promo = none,
                                   oob = zero, interleave = none>
!barrier = !nvgpu.mbarrier.group<memorySpace = #gpu.address_space<workgroup>>
gpu.module @kernels {
  gpu.func @move(%from: !map, %to: !map, %row: index) workgroup(%box: !box) kernel {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %bytes = arith.constant 1024 : index
    %false = arith.constant false
    %full = nvgpu.mbarrier.create -> !barrier
    nvgpu.mbarrier.init %full[%c0], %c1 : !barrier
    nvvm.fence.proxy {kind = #nvvm.proxy_kind<async>}
    nvgpu.mbarrier.arrive.expect_tx %full[%c0], %bytes : !barrier
    nvgpu.tma.async.load %from[%c0, %row], %full[%c0] to %box : !map, !barrier -> !box
    nvgpu.mbarrier.try_wait.parity %full[%c0], %false, %bytes : !barrier
    nvgpu.tma.async.store %box to %to[%c0, %c0] : !box -> !map
    nvvm.cp.async.bulk.commit.group
    nvvm.cp.async.bulk.wait_group 0
    gpu.return
  }
}
"""


def test_a_box_that_leaves_a_view_is_filled_with_zeros(place):
    chip, device = place
    if find_chip(chip).sm < 90:
        pytest.skip(f"{chip} has no tensor maps")
    view = np.arange(10 * 48, dtype=np.float32).reshape(10, 48)[:, 4:24]
    result, expected = np.ones((8, 32), np.float32), np.zeros((8, 32), np.float32)
    xgpu.compile(SOURCE, chip).kernels["move"].launch(1, 1, view, result, 5, device=device)
    expected[:5, :20] = view[5:]
    np.testing.assert_array_equal(result, expected)
