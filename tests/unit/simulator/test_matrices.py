"""
Matrix instructions against NumPy. Fragments are packed here from the formulas in the vendors'
manuals, shape by shape, and share no code with the simulator's layouts.
"""

import numpy as np
import pytest
from simulator.harness import Kernel, results

from xgpu import Error

_NAMES = {np.float16: "f16", np.float32: "f32", np.float64: "f64"}
_NAMES |= {np.int8: "i8", np.int16: "i16", np.int32: "i32"}


def gather(matrix, lanes, count, place):
    return np.array([[matrix[place(lane, i)] for i in range(count)] for lane in range(lanes)])


def multiply(target, instruction, fragments):
    """Loads `%a`, `%b` and `%c` as vectors, and stores `%d` over C."""
    body, parameters, arrays = "", [], []
    for name, fragment in zip("abc", fragments, strict=True):
        type = f"{fragment.shape[1]}x{_NAMES[fragment.dtype.type]}"
        parameters.append(f"%{name}s: memref<?x{type}>")
        body += f"%{name} = vector.load %{name}s[%tid, %c0] : memref<?x{type}>, vector<{type}>\n"
        arrays.append(fragment.copy())
    body += f"{instruction}\nvector.store %d, %cs[%tid, %c0] : memref<?x{type}>, vector<{type}>"
    Kernel(target, body, ", ".join(parameters)).launch(1, len(arrays[0]), *arrays)
    return arrays[2]


def matrices(m, n, k, source, result, blocks=()):
    random = np.random.default_rng(m * n * k)
    a, b, c = (random.integers(-7, 8, (*blocks, *shape)) for shape in ((m, k), (k, n), (m, n)))
    return a.astype(source), b.astype(source), c.astype(result), (a @ b + c).astype(result)


def mma_registers(name, count, type, whole):
    """Splits the vector `%name` into registers."""
    text = f"%{name}_words = llvm.bitcast %{name} : {whole} to vector<{count}xi32>\n"
    for i in range(count):
        text += f"%{name}_{i} = vector.extract %{name}_words[{i}] : i32 from vector<{count}xi32>\n"
        text += f"%{name}{i}_ = llvm.bitcast %{name}_{i} : i32 to {type}\n"
    return text, ", ".join(f"%{name}{i}_" for i in range(count))


def _accumulator(lane, i):
    return (lane >> 2) + 8 * (i >= 2), lane % 4 * 2 + (i & 1)


MMA = {
    "f16": (
        (16, np.float16, np.float32, "vector<2xf16>", ""),
        lambda lane, i: (
            (lane >> 2) + 8 * (i in (2, 3, 6, 7)),
            lane % 4 * 2 + (i & 1) + 8 * (i >= 4),
        ),
        lambda lane, i: (lane % 4 * 2 + (i & 1) + 8 * (i >= 2), lane >> 2),
    ),
    "tf32": (
        (8, np.float32, np.float32, "i32", ""),
        lambda lane, i: ((lane >> 2) + 8 * (i in (1, 3)), lane % 4 + 4 * (i >= 2)),
        lambda lane, i: (lane % 4 + 4 * i, lane >> 2),
    ),
    "s8": (
        (32, np.int8, np.int32, "i32", ", intOverflowBehavior = #nvvm.mma_int_overflow<satfinite>"),
        lambda lane, i: ((lane >> 2) + 8 * (i // 4 % 2), lane % 4 * 4 + (i & 3) + 16 * (i >= 8)),
        lambda lane, i: (lane % 4 * 4 + (i & 3) + 16 * (i >= 4), lane >> 2),
    ),
}


MMA["bf16"] = ((16, np.int16, np.float32, "i32", ""), *MMA["f16"][1:])


def encoded(matrix, kind):
    """Small integers, as the bits of a float type that NumPy lacks."""
    if kind == "bf16":
        return (matrix.astype(np.float32).view(np.int32) >> 16).astype(np.int16)
    if kind[0] != "e":
        return matrix
    exponent_bits, fraction_bits = int(kind[1]), int(kind[3])
    bias = 2 ** (exponent_bits - 1) - (not kind.endswith("fnuz"))
    significand, exponent = np.frexp(abs(matrix))
    bits = (exponent - 2 + bias + 2 * significand) * 2**fraction_bits + 128 * (matrix < 0)
    return np.where(matrix, bits, 0).astype(np.uint8).view(np.int8)


@pytest.mark.parametrize("kind", MMA)
def test_mma_sync(kind):
    (k, source, result, register, extra), place_a, place_b = MMA[kind]
    a, b, c, d = matrices(16, 8, k, source, result)
    a, b = encoded(a, kind), encoded(b, kind)
    sum, element = _NAMES[result], _NAMES[source]
    texts, (left, right, addend) = zip(
        mma_registers("a", 4, register, f"vector<{k // 2}x{element}>"),
        mma_registers("b", 2, register, f"vector<{k // 4}x{element}>"),
        mma_registers("c", 4, sum, f"vector<4x{sum}>"),
        strict=True,
    )
    struct = f"!llvm.struct<({sum}, {sum}, {sum}, {sum})>"
    instruction = f"""{"".join(texts)}
    %r = nvvm.mma.sync A[{left}] B[{right}] C[{addend}] {{
      layoutA = #nvvm.mma_layout<row>, layoutB = #nvvm.mma_layout<col>,
      multiplicandAPtxType = #nvvm.mma_type<{kind}>, multiplicandBPtxType = #nvvm.mma_type<{kind}>,
      shape = #nvvm.shape<m = 16, n = 8, k = {k}>{extra}}}
      : ({register}, {register}, {sum}) -> {struct}
    {" ".join(f"%r{i} = llvm.extractvalue %r[{i}] : {struct}" for i in range(4))}
    %d = vector.from_elements %r0, %r1, %r2, %r3 : vector<4x{sum}>"""
    operands = gather(a, 32, k // 2, place_a), gather(b, 32, k // 4, place_b)
    got = multiply("sm_90", instruction, [*operands, gather(c, 32, 4, _accumulator)])
    assert (got == gather(d, 32, 4, _accumulator)).all()


def intrinsic(name, operands, result, count):
    """Calls an `mma` by name, on the registers of `%a`, `%b` and `%c`."""
    texts, values = zip(*(mma_registers(*each) for each in operands), strict=True)
    types = ", ".join(type for _, registers, type, _ in operands for _ in range(registers))
    struct = f"!llvm.struct<({', '.join([result] * count)})>"
    return f"""{"".join(texts)}
    %r = llvm.call_intrinsic "llvm.nvvm.mma.{name}"({", ".join(values)}) : ({types}) -> {struct}
    {" ".join(f"%r{i} = llvm.extractvalue %r[{i}] : {struct}" for i in range(count))}
    %d = vector.from_elements {", ".join(f"%r{i}" for i in range(count))} : vector<{count}xf32>"""


def test_mma_sync_on_8_bit_floats():
    a, b, c, d = matrices(16, 8, 32, np.int8, np.float32)
    _, place_a, place_b = MMA["s8"]
    operands = [
        ("a", 4, "i32", "vector<16xi8>"),
        ("b", 2, "i32", "vector<8xi8>"),
        ("c", 4, "f32", "vector<4xf32>"),
    ]
    instruction = intrinsic("m16n8k32.row.col.f32.e4m3.e5m2.f32", operands, "f32", 4)
    fragments = (
        gather(encoded(a, "e4m3"), 32, 16, place_a),
        gather(encoded(b, "e5m2"), 32, 8, place_b),
        gather(c, 32, 4, _accumulator),
    )
    assert (multiply("sm_90", instruction, fragments) == gather(d, 32, 4, _accumulator)).all()


@pytest.mark.parametrize("layouts", ["row.col", "col.row"])
def test_mma_sync_of_quad_pairs(layouts):
    def place(lane, i):
        high = 4 * (lane >= 16)
        inside = (lane % 4 + high, i) if layouts == "row.col" else (i + high, lane % 4)
        return lane % 16 // 4, *inside

    def place_sum(lane, i):
        row, column = (lane & 1) + (i & 2) + 4 * (lane >= 16), (i & 4) + (lane & 2) + (i & 1)
        return lane % 16 // 4, row, column

    a, b, c, d = matrices(8, 8, 4, np.float16, np.float32, (4,))
    halves = [(name, 2, "vector<2xf16>", "vector<4xf16>") for name in "ab"]
    operands = [*halves, ("c", 8, "f32", "vector<8xf32>")]
    instruction = intrinsic(f"m8n8k4.{layouts}.f32.f32", operands, "f32", 8)
    fragments = [gather(each, 32, 4, place) for each in (a, b.transpose(0, 2, 1))]
    got = multiply("sm_90", instruction, [*fragments, gather(c, 32, 8, place_sum)])
    assert (got == gather(d, 32, 8, place_sum)).all()


def test_stmatrix():
    body = """
    %base = llvm.mlir.addressof @rows : !llvm.ptr<3>
    %mirror = arith.subi %i31, %t : i32
    %row = llvm.getelementptr %base[%mirror] : (!llvm.ptr<3>, i32) -> !llvm.ptr<3>, vector<8xi16>
    %a = vector.load %in[%tid, %c0] : memref<32x8xi16>, vector<8xi16>"""
    text, registers = mma_registers("a", 4, "i32", "vector<8xi16>")
    body += f"""
    {text}
    nvvm.stmatrix %row, {registers} {{layout = #nvvm.mma_layout<LAYOUT>,
      shape = #nvvm.ld_st_matrix_shape<m = 8, n = 8>, eltType = #nvvm.ld_st_matrix_elt_type<b16>}}
      : !llvm.ptr<3>, i32, i32, i32, i32
    gpu.barrier
    %stored = llvm.load %row : !llvm.ptr<3> -> vector<8xi16>
    vector.store %stored, %out[%tid, %c0] : memref<32x8xi16>, vector<8xi16>"""
    rows = "llvm.mlir.global internal @rows() {addr_space = 3 : i32} : !llvm.array<256 x i16>"
    four = np.arange(256, dtype=np.int16).reshape(4, 8, 8)
    held = gather(four, 32, 8, lambda lane, i: (i // 2, lane // 4, lane % 4 * 2 + i % 2))
    for layout, expected in (("row", four), ("col", four.transpose(0, 2, 1))):
        parameters = "%out: memref<32x8xi16>, %in: memref<32x8xi16>"
        kernel = Kernel("sm_90", body.replace("LAYOUT", layout), parameters, True, functions=rows)
        assert (kernel.launch(1, 32, np.zeros_like(held), held) == expected.reshape(32, 8)).all()


def test_ldmatrix():
    attributes = (
        "shape = #nvvm.ld_st_matrix_shape<m = 8, n = 8>, eltType = #nvvm.ld_st_matrix_elt_type<b16>"
    )
    body = f"""
    %base = llvm.mlir.addressof @rows : !llvm.ptr<3>
    %own = llvm.getelementptr %base[%t] : (!llvm.ptr<3>, i32) -> !llvm.ptr<3>, vector<8xi16>
    %short = arith.trunci %t : i32 to i16 %row = vector.broadcast %short : i16 to vector<8xi16>
    %columns = arith.constant dense<[0, 100, 200, 300, 400, 500, 600, 700]> : vector<8xi16>
    %values = arith.addi %row, %columns : vector<8xi16>
    llvm.store %values, %own : vector<8xi16>, !llvm.ptr<3>
    gpu.barrier
    %two = nvvm.ldmatrix %own {{num = 2 : i32, layout = #nvvm.mma_layout<row>, {attributes}}}
      : (!llvm.ptr<3>) -> !llvm.struct<(i32, i32)>
    %second = llvm.extractvalue %two[1] : !llvm.struct<(i32, i32)>
    %turned = nvvm.ldmatrix %own {{num = 1 : i32, layout = #nvvm.mma_layout<col>, {attributes}}}
      : (!llvm.ptr<3>) -> i32"""
    rows = "llvm.mlir.global internal @rows() {addr_space = 3 : i32} : !llvm.array<256 x i16>"
    second, turned = results("sm_90", body, "second turned", 32, functions=rows)
    for lane in range(32):
        row, column = lane // 4, lane % 4 * 2
        assert divmod(second[lane], 65536) == (8 + row + 100 * column + 100, 8 + row + 100 * column)
        assert divmod(turned[lane], 65536) == (column + 1 + 100 * row, column + 100 * row)
    with pytest.raises(Error, match="needs all 32 lanes, but has 16"):
        results("sm_90", body, "turned", 16, functions=rows)


@pytest.mark.parametrize(
    ("m", "n", "source", "result", "transposed"),
    [
        (16, 16, np.float16, np.float16, False),
        (32, 8, np.float16, np.float32, True),
        (8, 32, np.int8, np.int32, False),
    ],
)
def test_wmma(m, n, source, result, transposed):
    a, b, c, d = matrices(m, n, 16, source, result)
    if transposed:
        a, b = a.T.copy(), b.T.copy()
    body, parameters, types = "", [], []
    for name, matrix, shape in zip(
        "abc", (a, b, c), (f"{m}x16", f"16x{n}", f"{m}x{n}"), strict=True
    ):
        element = _NAMES[matrix.dtype.type]
        memref = f"memref<{matrix.shape[0]}x{matrix.shape[1]}x{element}>"
        types.append(f'!gpu.mma_matrix<{shape}x{element.replace("i8", "si8")}, "{name.upper()}Op">')
        options = f"leadDimension = {matrix.shape[1]} : index" + ", transpose" * (
            transposed and name != "c"
        )
        parameters.append(f"%{name}s: {memref}")
        body += f"""%{name} = gpu.subgroup_mma_load_matrix %{name}s[%c0, %c0] {{{options}}}
          : {memref} -> {types[-1]}\n"""
    flags = "{a_transpose, b_transpose}" * transposed
    body += f"""%d = gpu.subgroup_mma_compute %a, %b, %c {flags}
      : {types[0]}, {types[1]} -> {types[2]}
    gpu.subgroup_mma_store_matrix %d, %cs[%c0, %c0] {{{options}}} : {types[2]}, {memref}"""
    Kernel("sm_90", body, ", ".join(parameters), check=True).launch(1, 32, a, b, c)
    assert (c == d).all()


MFMA = {
    (16, 16, 1): (
        lambda lane, i: (0, lane % 16, lane // 16 * 4 + i),
        lambda lane, i: (0, lane // 16 * 4 + i, lane % 16),
    ),
    (32, 8, 1): (
        lambda lane, i: (0, lane % 32, lane // 32 * 4 + i),
        lambda lane, i: (0, i // 4 * 8 + lane // 32 * 4 + i % 4, lane % 32),
    ),
    (32, 4, 2): (
        lambda lane, i: (lane // 32, lane % 32, i),
        lambda lane, i: (i // 16, i % 16 // 4 * 8 + lane // 32 * 4 + i % 4, lane % 32),
    ),
    (16, 4, 4): (
        lambda lane, i: (lane // 16, lane % 16, i),
        lambda lane, i: (i // 4, lane // 16 * 4 + i % 4, lane % 16),
    ),
    (4, 4, 16): (
        lambda lane, i: (lane // 4, lane % 4, i),
        lambda lane, i: (lane // 4, i, lane % 4),
    ),
}


@pytest.mark.parametrize(("size", "k", "blocks"), MFMA)
def test_mfma(size, k, blocks):
    place_operand, place_result = MFMA[size, k, blocks]
    a, b, c, d = matrices(size, size, k, np.float16, np.float32, (blocks,))
    count, options = blocks * size * size // 64, "blgp = none"
    if blocks == 4:
        # Pairs of blocks share the second's A, and B comes from 16 lanes further on.
        options = "{blocks = 4 : i32, cbsz = 1 : i32, abid = 1 : i32} blgp = rotate_16_right"
        d = a[[1, 1, 3, 3]] @ b[[1, 2, 3, 0]] + c
    elif blocks > 1:
        options = f"{{blocks = {blocks} : i32}} blgp = none"
    instruction = f"""%d = amdgpu.mfma {size}x{size}x{k} %a * %b + %c {options}
      : vector<4xf16>, vector<4xf16>, vector<{count}xf32>"""
    operands = [gather(each, 64, 4, place_operand) for each in (a, b.transpose(0, 2, 1))]
    got = multiply("gfx942", instruction, [*operands, gather(c, 64, count, place_result)])
    assert (got == gather(d, 64, count, place_result)).all()


@pytest.mark.parametrize(
    ("target", "name", "kinds"),
    [
        ("gfx942", "16x16x16bf16.1k", ("bf16", "bf16")),
        ("gfx942", "16x16x32.fp8.bf8", ("e4m3fnuz", "e5m2fnuz")),
        ("gfx950", "16x16x32.bf8.fp8", ("e5m2", "e4m3")),
    ],
)
def test_mfma_on_narrow_floats(target, name, kinds):
    held, given, taken = (4, "4xi16", "vector<4xi16>") if "bf16" in kinds else (8, "8xi8", "i64")
    a, b, c, d = matrices(16, 16, 4 * held, np.int16, np.float32)
    instruction = f"""
    %x = llvm.bitcast %a : vector<{given}> to {taken}
    %y = llvm.bitcast %b : vector<{given}> to {taken}
    %d = rocdl.mfma.f32.{name} %x, %y, %c, %i0, %i0, %i0
      : ({taken}, {taken}, vector<4xf32>, i32, i32, i32) -> vector<4xf32>"""

    def place_result(lane, i):
        return lane // 16 * 4 + i, lane % 16

    operands = [
        gather(encoded(each, kind), 64, held, lambda lane, i: (lane % 16, lane // 16 * held + i))
        for each, kind in zip((a, b.T), kinds, strict=True)
    ]
    got = multiply(target, instruction, [*operands, gather(c, 64, 4, place_result)])
    assert (got == gather(d, 64, 4, place_result)).all()


@pytest.mark.parametrize(("size", "blocks"), [(16, 1), (4, 4)])
def test_mfma_on_f64(size, blocks):
    a, b, c, d = matrices(size, size, 4, np.float64, np.float64, (blocks,))
    count, name = blocks * size * size // 64, f"rocdl.mfma.f64.{size}x{size}x4f64"
    type = f"vector<{count}xf64>"
    instruction = f"""
    %x = vector.extract %a[0] : f64 from vector<1xf64>
    %y = vector.extract %b[0] : f64 from vector<1xf64>
    %d = {name} %x, %y, %c, %i0, %i0, %i0 : (f64, f64, {type}, i32, i32, i32) -> {type}"""

    def place_operand(lane, _):
        return lane % 16 // size, lane % size, lane // 16

    def place_result(lane, i):
        return lane % 16 // size, 4 * i + lane // 16, lane % size

    operands = [gather(each, 64, 1, place_operand) for each in (a, b.transpose(0, 2, 1))]
    got = multiply("gfx942", instruction, [*operands, gather(c, 64, count, place_result)])
    assert (got == gather(d, 64, count, place_result)).all()


WMMA = {
    "gfx1100": (
        16,
        lambda lane, i: (lane % 16, i),
        lambda lane, i: (2 * i + lane // 16, lane % 16),
    ),
    "gfx1201": (
        8,
        lambda lane, i: (lane % 16, i // 4 * 8 + lane // 16 * 4 + i % 4),
        lambda lane, i: (lane // 16 * 8 + i, lane % 16),
    ),
}


@pytest.mark.parametrize("target", WMMA)
@pytest.mark.parametrize(("source", "result"), [(np.float16, np.float32), (np.int8, np.int32)])
def test_rdna_wmma(target, source, result):
    count, place_operand, place_result = WMMA[target]
    a, b, c, d = matrices(16, 16, 16, source, result)
    operand = f"vector<{count}x{_NAMES[source]}>"
    instruction = (
        f"%d = amdgpu.wmma 16x16x16 %a * %b + %c : {operand}, {operand}, vector<8x{_NAMES[result]}>"
    )
    operands = [gather(each, 32, count, place_operand) for each in (a, b.T)]
    got = multiply(target, instruction, [*operands, gather(c, 32, 8, place_result)])
    assert (got == gather(d, 32, 8, place_result)).all()
