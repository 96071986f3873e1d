"""NVIDIA's data layout with 32-bit pointers to shared memory, which Triton's code has."""

import numpy as np
import pytest

import xgpu

SHORT = "e-p3:32:32-p4:32:32-p5:32:32-p6:32:32-p7:32:32-i64:64-i128:128-n16:32:64"
LONG = "e-p6:32:32-i64:64-i128:128-n16:32:64"


def run(layout, body, **options):
    text = f"""target datalayout = "{layout}"
target triple = "nvptx64-nvidia-cuda"
%node = type {{ ptr addrspace(3), i32 }}
@nodes = internal addrspace(3) global [2 x %node] undef, align 8
@table = internal addrspace(4) constant [2 x i32] [i32 5, i32 6]
define ptx_kernel void @k(ptr %out, i32 %one) {{
  {body}
  store i32 %result, ptr %out
  ret void
}}"""
    out = np.zeros((), np.int32)
    xgpu.compile(text, "sm_90").kernels["k"].launch(1, 1, out, 1, check=True, **options)
    return out


@pytest.mark.parametrize("optimized", [False, True])
@pytest.mark.parametrize(("layout", "size"), [(SHORT, 4), (LONG, 8)])
def test_a_stored_pointer_has_the_size_that_the_layout_says(layout, size, optimized):
    body = f"""%second = getelementptr %node, ptr addrspace(3) @nodes, i32 %one
  %field = getelementptr i8, ptr addrspace(3) @nodes, i32 {3 * size}
  store volatile i32 7, ptr addrspace(3) %field
  store volatile ptr addrspace(3) %field, ptr addrspace(3) %second
  %bits = load volatile i{8 * size}, ptr addrspace(3) %second
  %same = inttoptr i{8 * size} %bits to ptr addrspace(3)
  %by_pointer = load volatile i32, ptr addrspace(3) %same
  %typed = getelementptr %node, ptr addrspace(3) @nodes, i32 %one, i32 1
  %by_type = load volatile i32, ptr addrspace(3) %typed
  %result = mul i32 %by_pointer, %by_type"""
    assert run(layout, body, optimized=optimized) == 49


def test_a_pointer_as_an_integer_wraps_at_32_bits():
    body = """%far = getelementptr i8, ptr addrspace(3) @nodes, i64 4294967300
  %start = ptrtoint ptr addrspace(3) @nodes to i64
  %end = ptrtoint ptr addrspace(3) %far to i64
  %distance = sub i64 %end, %start
  %is_near = icmp eq i64 %distance, 4
  %result = zext i1 %is_near to i32"""
    assert (run(SHORT, body), run(LONG, body)) == (1, 0)


def test_a_generic_pointer_comes_back_from_before_the_first_variable():
    body = """store i32 9, ptr addrspace(3) @nodes
  %before = getelementptr i8, ptr addrspace(3) @nodes, i32 -1
  %generic = addrspacecast ptr addrspace(3) %before to ptr
  %first = getelementptr i8, ptr %generic, i32 %one
  %result = load i32, ptr %first"""
    assert run(SHORT, body) == 9


def test_a_short_pointer_to_constant_memory_can_only_be_used():
    body = """%second = getelementptr i32, ptr addrspace(4) @table, i32 %one
  %result = load i32, ptr addrspace(4) %second"""
    assert run(SHORT, body) == 6
    for use in (
        "store ptr addrspace(4) %second, ptr addrspace(3) @nodes",
        "%made = inttoptr i32 %one to ptr addrspace(4)\n load volatile i8, ptr addrspace(4) %made",
    ):
        with pytest.raises(xgpu.Error, match=r"cannot simulate a 32-bit !llvm.ptr<4>"):
            run(SHORT, f"{body}\n  {use}")
