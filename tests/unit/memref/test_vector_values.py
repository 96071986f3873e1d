"""Lowered vector ops compute what NumPy does."""

import numpy as np
import pytest

import xgpu
from xgpu.transforms.to_llvm.vector import ConvertVectorToLLVMPass, simplify_vectors

_ELEMENTS = {"float32": "f32", "float16": "f16", "int32": "i32", "int8": "i8"}


def numbers(*shape, dtype=np.float32):
    """Small and whole, so that no order of summation rounds."""
    return np.random.default_rng(sum(shape)).integers(-9, 10, shape).astype(dtype)


def shaped(kind, array):
    return f"{kind}<{''.join(f'{size}x' for size in array.shape)}{_ELEMENTS[array.dtype.name]}>"


def check(body, expected, *, before=None, **arrays):
    """
    In `body`, `%a` is the vector of type `!a` that the array `a` holds, and `%a_memory` its
    buffer. `%r` must come out as `expected`. `%c0` to `%c4` are constants, `%two` is not.
    """
    arrays["r"] = result = np.zeros_like(expected, order="C")
    aliases, arguments, loads = [], ["%two: index"], []
    for name, array in arrays.items():
        aliases += [f"!{name} = {shaped('vector', array)}"]
        aliases += [f"!{name}_memory = {shaped('memref', array)}"]
        arguments += [f"%{name}_memory: !{name}_memory"]
        place = f"%{name}_memory[{', '.join(['%c0'] * array.ndim)}] : !{name}_memory, !{name}"
        loads += [f"%{name} = vector.load {place}" if name != "r" else f"vector.store %r, {place}"]
    lines = [
        *aliases,
        f"func.func @main({', '.join(arguments)}) {{",
        *(f"%c{n} = arith.constant {n} : index" for n in range(5)),
        *loads[:-1],
        body,
        loads[-1],
        "return }",
    ]
    module = xgpu.parse("\n".join(lines))
    if before is not None:
        before(module)
    xgpu.compile(module, target="sm_90").run("main", 2, *arrays.values(), device="sim")
    np.testing.assert_array_equal(result, expected)


A, B = numbers(2, 3, 4), numbers(4, 6)


@pytest.mark.parametrize(
    ("op", "a", "expected"),
    [
        ("transpose %a, [2, 0, 1] : !a to !r", A, A.transpose(2, 0, 1)),
        ("transpose %a, [1, 0, 2] : !a to !r", A, A.transpose(1, 0, 2)),
        ("shape_cast %a : !a to !r", A, A.reshape(4, 6)),
        ("shape_cast %a : !a to !r", B, B.reshape(8, 1, 3)),
        ("broadcast %a : !a to !r", A[:, :1], np.broadcast_to(A[:, :1], (2, 2, 3, 4))),
        ("broadcast %a : !a to !r", B[:, :1], np.broadcast_to(B[:, :1], (4, 3))),
        ("extract %a[1, %two] : !r from !a", A, A[1, 2]),
        ("shuffle %a, %a [5, 0, 7] : !a, !a", B, B[[1, 0, 3]]),
        ("interleave %a, %a : !a -> !r", B, B.repeat(2, axis=1)),
        ("bitcast %a : !a to !r", B, B.view(np.int8)),
        (
            "extract_strided_slice %a {offsets = [1, 2], sizes = [2, 3], strides = [1, 1]}"
            " : !a to !r",
            B,
            B[1:3, 2:5],
        ),
    ],
)
def test_rearranging(op, a, expected):
    check(f"%r = vector.{op}", expected, a=a.copy())


def test_inserting():
    part, row, expected = numbers(2, 2), numbers(4), A.copy()
    expected[1, 1:, 1:3] = part
    expected[0, 2] = row
    body = """
      %s = vector.insert_strided_slice %p, %a {offsets = [1, 1, 1], strides = [1, 1]} : !p into !a
      %r = vector.insert %row, %s [0, %two] : !row into !a"""
    check(body, expected, before=simplify_vectors, a=A, p=part, row=row)


def test_transposing_by_shuffle():
    lowering = ConvertVectorToLLVMPass(vector_transpose_lowering="shuffle1d")
    check("%r = vector.transpose %a, [1, 0] : !a to !r", B.T, before=lowering.run, a=B)


@pytest.mark.parametrize("strategy", ["dot", "outerproduct"])
@pytest.mark.parametrize("formula", ["ik,kj->ij", "bki,jbk->jbi", "kl,lik->i"])
def test_masked_contraction(formula, strategy):
    sizes = {"b": 2, "i": 3, "j": 2, "k": 4, "l": 2}
    operands = formula.replace("->", ",").split(",")
    loops = sorted(set("".join(operands)))
    a, b = (numbers(*map(sizes.get, each), dtype=np.float16) for each in operands[:2])
    c = numbers(*map(sizes.get, operands[2]))
    maps = (f"affine_map<({', '.join(loops)}) -> ({', '.join(each)})>" for each in operands)
    kinds = ('"parallel"' if loop in operands[2] else '"reduction"' for loop in loops)
    mask = f"vector<{''.join(f'{sizes[loop]}x' for loop in loops)}i1>"
    bounds = ", ".join("%two" if loop == "k" else "%c4" for loop in loops)
    traits = f"indexing_maps = [{', '.join(maps)}], iterator_types = [{', '.join(kinds)}]"
    body = f"""
      %k = vector.create_mask {bounds} : {mask}
      %r = vector.mask %k {{ vector.contract {{{traits}}} %a, %b, %c : !a, !b into !c }}
        : {mask} -> !r"""
    expected = c + np.einsum(formula.replace("->", ",k->"), a, b, [1, 1, 0, 0]).astype(np.float32)
    lowering = ConvertVectorToLLVMPass(vector_contract_lowering=strategy)
    check(body, expected, before=lowering.run, a=a, b=b, c=c)


def test_outer_product():
    a, b = numbers(4), numbers(6)
    check("%r = vector.outerproduct %a, %b, %c : !a, !b", np.outer(a, b) + B, a=a, b=b, c=B)


def test_masked_maximum_of_negative_numbers():
    a, floor = -np.abs(A) - 1, np.full(3, -99, np.float32)
    body = """
      %k = vector.create_mask %c2, %c3, %two : vector<2x3x4xi1>
      %r = vector.mask %k { vector.multi_reduction <maximumf>, %a, %f [0, 2] : !a to !r }
        : vector<2x3x4xi1> -> !r"""
    check(body, a[:, :, :2].max(axis=(0, 2)), a=a, f=floor)


@pytest.mark.parametrize("inclusive", [True, False])
def test_scan(inclusive):
    start = numbers(2, 4)
    terms = A if inclusive else np.concatenate([start[:, None], A[:, :-1]], axis=1)
    options = f"inclusive = {str(inclusive).lower()}, reduction_dim = 1"
    body = f"%r, %last = vector.scan <add>, %a, %s {{{options}}} : !a, !s"
    check(body, terms.cumsum(axis=1), a=A, s=start)


_PADDED = np.pad(B, (0, 8), constant_values=77)[2:, 3:]


@pytest.mark.parametrize(
    ("walk", "expected"),
    [
        ("i, j", _PADDED[:3, :5]),
        ("j, i", _PADDED[:3, :5].T),
        ("i", _PADDED[:3, 0]),
        ("0, j", np.tile(_PADDED[0, :5], (2, 1))),
        ("j, 0", np.tile(_PADDED[0, :5], (2, 1)).T),
    ],
)
def test_read_over_the_edge(walk, expected):
    body = f"""
      %pad = arith.constant 77.0 : f32
      %r = vector.transfer_read %a_memory[%two, %c3], %pad
        {{permutation_map = affine_map<(i, j) -> ({walk})>}} : !a_memory, !r"""
    check(body, expected, a=B)


@pytest.mark.parametrize("walk", ["i, j", "j, i"])
def test_masked_write_over_the_edge(walk):
    patch, expected = numbers(3, 5) + 100, B.copy()
    expected[2:, 3:5] = patch[:2, :2]
    body = f"""
      %k = vector.create_mask %c3, %two : vector<3x5xi1>
      vector.transfer_write %p, %a_memory[%two, %c3], %k
        {{permutation_map = affine_map<(i, j) -> ({walk})>}} : !p, !a_memory
      %r = vector.load %a_memory[%c0, %c0] : !a_memory, !r"""
    check(body, expected, a=B.copy(), p=patch if walk == "i, j" else patch.T.copy())


def test_masked_rows_and_lanes():
    where, expected = np.array([[5, 0], [3, 9]], np.int32), B.copy()
    expected.flat[[5, 3]] = B[2:, 0]
    expected[:2, 0] = B.flat[[11, 9]]
    body = """
      %k = arith.cmpf olt, %p, %q : !p
      %x = vector.maskedload %a_memory[%two, %c0], %k, %p : !a_memory, vector<2x2xi1>, !p into !p
      %y = vector.gather %a_memory[%c1, %c0] [%w], %k, %p
        : !a_memory, !w, vector<2x2xi1>, !p into !p
      vector.scatter %a_memory[%c0, %c0] [%w], %k, %x : !a_memory, !w, vector<2x2xi1>, !p
      vector.maskedstore %a_memory[%c0, %c0], %k, %y : !a_memory, vector<2x2xi1>, !p
      %r = vector.load %a_memory[%c0, %c0] : !a_memory, !r"""
    first_column = np.array([[1, 0], [1, 0]], np.float32)
    check(body, expected, a=B.copy(), w=where, p=first_column * 0, q=first_column)
