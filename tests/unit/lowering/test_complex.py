"""Complex functions against NumPy's, in twice the precision."""

from itertools import product

import numpy as np
import pytest

import xgpu
from xgpu.backend import toolchain

UNARY = {
    **{
        name: getattr(np, name)
        for name in ("cos", "exp", "expm1", "log", "sin", "sqrt", "tan", "tanh")
    },
    "conj": np.conj,
    "neg": np.negative,
    "log1p": lambda z: np.where(abs(z) < 1e-9, z, np.log(z - (-1 + 0j))),
    "rsqrt": lambda z: 1 / np.sqrt(z),
    "sign": lambda z: z / abs(z),
}
BINARY = {
    "add": np.add,
    "sub": np.subtract,
    "mul": np.multiply,
    "div": np.divide,
    "pow": np.power,
    "atan2": lambda y, x: -1j * np.log((x + 1j * y) / np.sqrt(x * x + y * y)),
}
OPS = {f"%r = complex.{name} %z : !c": lambda z, _, f=f: f(z) for name, f in UNARY.items()}
OPS |= {f"%r = complex.{name} %z, %w : !c": f for name, f in BINARY.items()}
OPS["%n = arith.constant -3 : i8 %r = complex.powi %z, %n : !c, i8"] = lambda z, _: z**-3
OPS["%a = complex.abs %z : !c %b = complex.angle %z : !c %r = complex.create %a, %b : !c"] = (
    lambda z, _: abs(z) + 1j * np.angle(z)
)


def source(ops, element, on_device=True):
    results = "\n".join(
        f"""scf.execute_region {{ {op} %row = arith.constant {row} : index
          memref.store %r, %out[%row, %i] : memref<?x?x!c> scf.yield }}"""
        for row, op in enumerate(ops)
    )
    loop = """gpu.launch blocks(%i, %by, %bz) in (%gx = %count, %gy = %c1, %gz = %c1)
      threads(%tx, %ty, %tz) in (%sx = %c1, %sy = %c1, %sz = %c1)"""
    return f"""!c = complex<{element}>
    func.func @f(%zs: memref<?x!c>, %ws: memref<?x!c>, %out: memref<?x?x!c>) {{
      %c0 = arith.constant 0 : index %c1 = arith.constant 1 : index
      %count = memref.dim %zs, %c0 : memref<?x!c>
      {loop if on_device else "scf.for %i = %c0 to %count step %c1"} {{
        %z = memref.load %zs[%i] : memref<?x!c> %w = memref.load %ws[%i] : memref<?x!c>
        {results} {"gpu.terminator" * on_device}
      }}
      return
    }}"""


def evaluate(ops, z, w, target="sm_90", on_device=True):
    out = np.zeros((len(ops), len(z)), z.dtype)
    text = source(ops, f"f{4 * z.itemsize}", on_device)
    xgpu.compile(text, target).run("f", z, w, out, device="sim")
    return out


@pytest.mark.parametrize(
    ("dtype", "target", "on_device"),
    [("complex64", "sm_90", True), ("complex128", "gfx942", True), ("complex64", "sm_90", False)],
)
def test_ordinary_numbers(dtype, target, on_device):
    z, w = np.random.default_rng(0).uniform(-3, 3, (2, 200, 2)).view(complex)[..., 0].astype(dtype)
    for (op, reference), got in zip(
        OPS.items(), evaluate(OPS, z, w, target, on_device), strict=True
    ):
        tolerance = 50 * np.finfo(dtype).eps
        np.testing.assert_allclose(got, reference(z.astype(complex), w), tolerance, err_msg=op)


def test_no_step_overflows_or_cancels_where_the_result_does_not():
    parts = [s * size for size in (0, 1e-30, 1e-6, 0.6, 0.8, 1, 60, 89, 1e30) for s in (1.0, -1.0)]
    z = np.array([complex(*pair) for pair in product(parts, repeat=2)], np.complex64)
    w = np.roll(z, 41)
    ops = [op for op in OPS if not any(name in op for name in ("pow", "atan2"))]
    for op, got in zip(ops, evaluate(ops, z, w), strict=True):
        with np.errstate(all="ignore"):
            expected = OPS[op](z.astype(complex), w.astype(complex))
        fits = (abs(expected) < 3e38) & (abs(expected) > 1e-37)
        np.testing.assert_allclose(got[fits], expected[fits], 1e-5, err_msg=op)


@pytest.mark.parametrize(
    ("op", "z", "w", "expected"),
    [
        ("div %z, %w", 1 - 2j, 0, complex(np.inf, -np.inf)),
        ("div %z, %w", 1 + 2j, complex(np.inf, np.inf), 0),
        ("div %z, %w", complex(np.inf, np.inf), 2, complex(np.inf, np.inf)),
        ("pow %z, %w", 0, 0, 1),
        ("pow %z, %w", 0, 2 + 1j, 0),
        ("exp %z", 1000, 0, np.inf),
        ("sqrt %z", complex(-4, -0.0), 0, -2j),
        ("sqrt %z", 0, 0, 0),
        ("sign %z", 0, 0, 0),
        ("log %z", 0, 0, -np.inf),
    ],
)
def test_zeros_and_infinities(op, z, w, expected):
    arrays = (np.array([each], np.complex64) for each in (z, w))
    assert evaluate([f"%r = complex.{op} : !c"], *arrays)[0, 0] == expected


@pytest.mark.parametrize(("target", "library"), [("sm_90", "LIBDEVICE"), ("gfx942", "OCML")])
def test_all_reach_the_assembly_for_halves(target, library):
    if getattr(toolchain, library).find() is None:
        pytest.skip(f"needs {library.lower()}")
    assert "f_kernel" in xgpu.compile(source(OPS, "f16"), target).assembly
