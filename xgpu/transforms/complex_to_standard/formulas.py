"""
The complex functions of `a + bi`, and of `c + di` after it. They avoid an overflow or a
cancellation on the way to a result that has neither.
"""

from math import inf, nan
from typing import TypeAlias

from xgpu.dialects.core import arith, math

from .reals import Real, Test

Pair: TypeAlias = tuple[Real, Real]

_SATURATED = 20.0
"""From here on, tanh is 1 to more bits than an f64 has."""


def _with_sign(size: Real, of: Real) -> Real:
    return size.apply(math.CopySignOp, of)


def _direction(size: Real, angle: Real) -> Pair:
    """A real result stays real where `size` is infinite."""
    imaginary = angle.is_zero().choose(angle, size * angle.apply(math.SinOp))
    return size * angle.apply(math.CosOp), imaginary


def modulus(a: Real, b: Real) -> Real:
    x, y = abs(a), abs(b)
    large, small = x.apply(arith.MaximumfOp, y), x.apply(arith.MinimumfOp, y)
    ratio = large.is_zero().choose(0, small / large)
    found = large * (ratio * ratio + 1).apply(math.SqrtOp)
    return (x.is_infinite() | y.is_infinite()).choose(inf, found)


def angle(a: Real, b: Real) -> Real:
    return b.apply(math.Atan2Op, a)


def are_equal(a: Real, b: Real, c: Real, d: Real) -> Test:
    return a.compare("oeq", c) & b.compare("oeq", d)


def differ(a: Real, b: Real, c: Real, d: Real) -> Test:
    return a.compare("une", c) | b.compare("une", d)


def conjugate(a: Real, b: Real) -> Pair:
    return a, -b


def negate(a: Real, b: Real) -> Pair:
    return -a, -b


def add(a: Real, b: Real, c: Real, d: Real) -> Pair:
    return a + c, b + d


def subtract(a: Real, b: Real, c: Real, d: Real) -> Pair:
    return a - c, b - d


def multiply(a: Real, b: Real, c: Real, d: Real) -> Pair:
    return a * c - b * d, b * c + a * d


def divide_plainly(a: Real, b: Real, c: Real, d: Real) -> Pair:
    norm = c * c + d * d
    return (a * c + b * d) / norm, (b * c - a * d) / norm


def divide(a: Real, b: Real, c: Real, d: Real) -> Pair:
    """By Smith's method, with the infinite and zero quotients of C's annex G."""
    # Multiplying both sides by -i swaps the divisor's parts.
    is_steep = abs(c).compare("olt", abs(d))
    (p, q), (r, s) = is_steep.choose_pair((b, -a), (a, b)), is_steep.choose_pair((d, -c), (c, d))
    ratio = s / r
    scale = r + s * ratio
    found = (p + q * ratio) / scale, (q - p * ratio) / scale

    def unit(part: Real) -> Real:
        return _with_sign(part.is_infinite().choose(1, 0), part)

    has_failed = found[0].is_nan() & found[1].is_nan()
    pole = _with_sign(c.like(inf), c)
    huge = multiply(unit(a), unit(b), c, -d)
    tiny = multiply(a, b, unit(c), -unit(d))
    is_large, is_small = a.is_infinite() | b.is_infinite(), c.is_infinite() | d.is_infinite()
    other = is_small.choose_pair((tiny[0] * 0, tiny[1] * 0), found)
    other = is_large.choose_pair(is_small.choose_pair(found, (huge[0] * inf, huge[1] * inf)), other)
    other = (c.is_zero() & d.is_zero()).choose_pair((pole * a, pole * b), other)
    return has_failed.choose_pair(other, found)


def sign(a: Real, b: Real) -> Pair:
    size = modulus(a, b)
    return size.is_zero().choose_pair((a, b), (a / size, b / size))


def exp(a: Real, b: Real) -> Pair:
    size, root = a.apply(math.ExpOp), (a * 0.5).apply(math.ExpOp)
    overflows = size.is_infinite()
    real, imaginary = _direction(overflows.choose(root, size), b)
    rest = overflows.choose(root, 1)
    return real * rest, b.is_zero().choose(b, imaginary * rest)


def expm1(a: Real, b: Real) -> Pair:
    real, imaginary = exp(a, b)
    half = (b * 0.5).apply(math.SinOp)
    near = a.apply(math.ExpM1Op) * b.apply(math.CosOp) - half * half * 2
    return a.compare("olt", 1).choose(near, real - 1), imaginary


def _log_modulus(a: Real, b: Real, excess: Real) -> Real:
    """`excess` is the squared modulus less 1, which keeps its digits near the unit circle."""
    near = excess.apply(math.Log1pOp) * 0.5
    return abs(excess).compare("olt", 0.5).choose(near, modulus(a, b).apply(math.LogOp))


def log(a: Real, b: Real) -> Pair:
    x, y = abs(a), abs(b)
    large, small = x.apply(arith.MaximumfOp, y), x.apply(arith.MinimumfOp, y)
    return _log_modulus(a, b, (large - 1) * (large + 1) + small * small), angle(a, b)


def log1p(a: Real, b: Real) -> Pair:
    moved = a + 1
    return _log_modulus(moved, b, a * (a + 2) + b * b), angle(moved, b)


def sqrt(a: Real, b: Real) -> Pair:
    # Near either end of the range, the sum under the root is scaled by a square.
    is_large = abs(a).compare("ogt", 1) | abs(b).compare("ogt", 1)
    scale, back = is_large.choose_pair((2.0**-2, 2.0), (2.0**54, 2.0**-27))
    x, y = a * scale, b * scale
    large = ((abs(x) + modulus(x, y)) * 0.5).apply(math.SqrtOp) * back
    small = large.is_zero().choose(0, abs(b) / (large * 2))
    real, imaginary = a.compare("olt", 0).choose_pair((small, large), (large, small))
    return b.is_infinite().choose_pair((inf, b), (real, _with_sign(imaginary, b)))


def rsqrt(a: Real, b: Real) -> Pair:
    real, imaginary = sqrt(a, b)
    size = modulus(real, imaginary)
    found = real / size / size, -imaginary / size / size
    found = size.is_infinite().choose_pair((0, _with_sign(b.like(0), -b)), found)
    return size.is_zero().choose_pair((inf, nan), found)


def power(a: Real, b: Real, c: Real, d: Real) -> Pair:
    vanishes = a.is_zero() & b.is_zero() & c.compare("ogt", 0)
    found = vanishes.choose_pair((0, 0), exp(*multiply(c, d, *log(a, b))))
    # A real power of a real number is then as exact as the real function.
    return d.is_zero().choose_pair(real_power(a, b, c), found)


def real_power(a: Real, b: Real, c: Real) -> Pair:
    return c.is_zero().choose_pair(
        (1, 0), _direction(modulus(a, b).apply(math.PowFOp, c), c * angle(a, b))
    )


def _scaled(factor: Real, large: Real) -> Real:
    """Zero stays zero, even times an overflow."""
    return factor.is_zero().choose(factor * _with_sign(large.like(1), large), factor * large)


def sin(a: Real, b: Real) -> Pair:
    sine, cosine = a.apply(math.SinOp), a.apply(math.CosOp)
    return _scaled(sine, b.apply(math.CoshOp)), cosine * b.apply(math.SinhOp)


def cos(a: Real, b: Real) -> Pair:
    sine, cosine = a.apply(math.SinOp), a.apply(math.CosOp)
    return cosine * b.apply(math.CoshOp), -_scaled(sine, b.apply(math.SinhOp))


def tanh(a: Real, b: Real) -> Pair:
    """By Kahan's formula."""
    tangent, sinh = b.apply(math.TanOp), a.apply(math.SinhOp)
    secant_squared = tangent * tangent + 1
    divisor = secant_squared * sinh * sinh + 1
    found = secant_squared * a.apply(math.CoshOp) * sinh / divisor, tangent / divisor
    faded = tangent / secant_squared * 4 * (abs(a) * -2).apply(math.ExpOp)
    return abs(a).compare("ogt", _SATURATED).choose_pair((_with_sign(a.like(1), a), faded), found)


def tan(a: Real, b: Real) -> Pair:
    real, imaginary = tanh(-b, a)
    return imaginary, -real


def atan2(a: Real, b: Real, c: Real, d: Real) -> Pair:
    """-i log((x + iy) / sqrt(x² + y²)), where y is the first number and x the second."""
    (p, q), (r, s) = multiply(a, b, a, b), multiply(c, d, c, d)
    real, imaginary = log(*divide(c - b, d + a, *sqrt(p + r, q + s)))
    return imaginary, -real
