"""Lowered views reach the elements that NumPy's do."""

import numpy as np
import pytest

import xgpu

A = np.arange(48, dtype=np.int32).reshape(6, 8)
ANY = "memref<?x?xi32, strided<[?, ?], offset: ?>>"


def check(body, expected, *, on_device=False):
    """`body` defines `%v` of type `!v` from `%a`, which is `A`. `%two` and `%three` are dynamic."""
    type, _, body = body.strip().partition("\n")
    out = f"memref<{'x'.join(map(str, expected.shape))}xi32>"
    body += f"\nmemref.copy %v, %out : !v to {out}"
    if on_device:
        body = f"""
          %one = arith.constant 1 : index
          gpu.launch blocks(%i, %j, %k) in (%l = %one, %m = %one, %n = %one)
                     threads(%o, %p, %q) in (%x = %one, %y = %one, %z = %one) {{
            {body}
            gpu.terminator
          }}"""
    source = f"""
      !a = memref<?x?xi32>
      !any = {ANY}
      !v = {type}
      func.func @main(%a: !a, %out: {out}, %two: index, %three: index) {{
        {body}
        return
      }}"""
    result = np.zeros(expected.shape, np.int32)
    xgpu.compile(source, target="gfx942").run("main", A.copy(), result, 2, 3, device="sim")
    np.testing.assert_array_equal(result, expected)


@pytest.mark.parametrize("on_device", [False, True])
def test_subview_of_a_transposed_subview(on_device):
    body = """memref<?xi32, strided<[?], offset: ?>>
      %s = memref.subview %a[1, %two] [%two, %three] [%three, %two] : !a to !any
      %t = memref.transpose %s (i, j) -> (j, i) : !any to !any
      %v = memref.subview %t[%two, 0] [1, %two] [1, 1] : !any to !v"""
    check(body, A[1::3, 2::2].T[2], on_device=on_device)


def test_backwards():
    body = """memref<3xi32, strided<[-2], offset: ?>>
      %v = memref.subview %a[%two, 7] [1, 3] [1, -2] : !a to !v"""
    check(body, A[2, 7:2:-2])


def test_the_dropped_dimension_is_the_one_that_the_result_lacks():
    body = """memref<1x4xi32, strided<[?, ?], offset: ?>>
      %eight = arith.constant 8 : index
      %e = memref.expand_shape %a [[0, 1], [2]] output_shape [%two, %three, %eight]
        : !a into memref<?x?x?xi32>
      %c = memref.cast %e : memref<?x?x?xi32> to memref<?x?x?xi32, strided<[?, ?, ?], offset: ?>>
      %v = memref.subview %c[0, 1, 5] [1, 4, 1] [1, 1, 1]
        : memref<?x?x?xi32, strided<[?, ?, ?], offset: ?>> to !v"""
    check(body, A[None, 1:5, 5])


def test_collapse_and_expand():
    body = """memref<2x?x6xi32>
      %four = arith.constant 4 : index
      %flat = memref.collapse_shape %a [[0, 1]] : !a into memref<?xi32>
      %v = memref.expand_shape %flat [[0, 1, 2]] output_shape [2, %four, 6]
        : memref<?xi32> into !v"""
    check(body, A.reshape(2, 4, 6))


def test_reshape_to_a_rank_that_is_not_static():
    body = """memref<?x?xi32>
      %row = memref.subview %a[0, 5] [1, %two] [1, 2] : !a to memref<?xi32, strided<[2], offset: 5>>
      %u = memref.reshape %a(%row) : (!a, memref<?xi32, strided<[2], offset: 5>>) -> memref<*xi32>
      %v = memref.cast %u : memref<*xi32> to !v"""
    check(body, A.flat[:35].reshape(5, 7))


def test_realloc_keeps_what_fits():
    body = """memref<?xi32>
      %row = memref.subview %a[1, 0] [1, %three] [1, 1]
        : !a to memref<?xi32, strided<[1], offset: ?>>
      %small = memref.alloc(%three) : !v
      memref.copy %row, %small : memref<?xi32, strided<[1], offset: ?>> to !v
      %large = memref.realloc %small {alignment = 64} : !v to memref<999xi32>
      %v = memref.realloc %large(%two) : memref<999xi32> to !v"""
    check(body, A[1, :2])


@pytest.mark.parametrize("on_device", [False, True])
def test_stack_buffer_and_atomics(on_device):
    body = """memref<6x8xi32>
      %v = memref.alloca() : !v
      memref.copy %a, %v : !a to !v
      %five = arith.constant 5 : i32
      %old = memref.atomic_rmw muli %five, %v[%two, %three] : (i32, !v) -> i32
      %older = memref.generic_atomic_rmw %v[%three, %two] : !v {
      ^bb0(%value: i32):
        %new = arith.subi %value, %old : i32
        memref.atomic_yield %new : i32
      }"""
    expected = A.copy()
    expected[2, 3] *= 5
    expected[3, 2] -= A[2, 3]
    check(body, expected, on_device=on_device)
