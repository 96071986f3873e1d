import ctypes
import struct

import pytest

from xgpu.simulator.printf import expand

LIBC = ctypes.CDLL(None)
INTEGERS = ["%d", "%+5d", "%-5d|", "% 05d", "%.3d", "%8.0d", "%u", "%#x", "%#010X", "%#o", "%hhd"]
FLOATS = ["%f", "%+08.2f", "%-12.3e|", "%g", "%#.3G", "%a", "%.2A", "%010F", "%.0lf"]
CASES = [(f, n) for f in INTEGERS for n in (0, 200, -42)]
CASES += [(f, x) for f in FLOATS for x in (-0.0, 1.5, 123456.789, 1e-7, float("inf"))]


@pytest.mark.skipif(not hasattr(LIBC, "gnu_get_libc_version"), reason="compares with glibc")
def test_formats_agree_with_the_c_library():
    for format, value in CASES:
        is_float, expected = isinstance(value, float), ctypes.create_string_buffer(100)
        LIBC.snprintf(expected, 100, format.encode(), ctypes.c_double(value) if is_float else value)
        bits = int.from_bytes(struct.pack("<d" if is_float else "<i", value), "little")
        assert expand(format.encode(), lambda _, bits=bits: bits) == expected.value, format


def test_strings_stars_and_stray_percent_signs():
    arguments = iter([b"text", 6, 2, b"text", 0])
    assert expand(b"%5s|%-*.*s|%s|100%", lambda _: next(arguments)) == b" text|te    |(null)|100%"


def test_wide_integers_characters_and_conversions_that_are_not_passed_on():
    arguments = iter([2**64 - 5, 2**40, ord("x"), 2**32 - 3, 7])
    assert (
        expand(b"%ld %zx %c %*d| %n %%", lambda _: next(arguments)) == b"-5 10000000000 x 7  | %n %"
    )
