"""Structs that a kernel takes by value arrive alike on every device."""

import ctypes

import numpy as np
import pytest

import xgpu

LINE = np.dtype([("first", "i1"), ("slope", "f8"), ("offsets", "i2", 3)], align=True)


class Line(ctypes.Structure):
    _fields_ = (
        ("first", ctypes.c_int8),
        ("slope", ctypes.c_double),
        ("offsets", ctypes.c_int16 * 3),
    )


def line_kernel(chip):
    """`out[t] = first + slope * t + offsets[t] + last`, with the parameter that clang gives it."""
    convention, pointer, passed, thread = (
        ("amdgpu_kernel", "ptr addrspace(4)", "byref", "llvm.amdgcn.workitem.id.x")
        if chip.startswith("gfx")
        else ("ptx_kernel", "ptr", "byval", "llvm.nvvm.read.ptx.sreg.tid.x")
    )
    text = f"""%struct.Line = type {{ i8, double, [3 x i16] }}
define {convention} void @line(ptr addrspace(1) %out,
    {pointer} nonnull {passed}(%struct.Line) align 8 %line, i8 %last) {{
  %t = call i32 @{thread}()
  %at_slope = getelementptr %struct.Line, {pointer} %line, i32 0, i32 1
  %at_offset = getelementptr %struct.Line, {pointer} %line, i32 0, i32 2, i32 %t
  %first = load i8, {pointer} %line
  %slope = load double, {pointer} %at_slope
  %offset = load i16, {pointer} %at_offset
  %ends = add i8 %first, %last
  %wide = sext i8 %ends to i16
  %whole = add i16 %wide, %offset
  %base = sitofp i16 %whole to double
  %x = sitofp i32 %t to double
  %y = call double @llvm.fma.f64(double %slope, double %x, double %base)
  %to = getelementptr double, ptr addrspace(1) %out, i32 %t
  store double %y, ptr addrspace(1) %to
  ret void
}}"""
    return xgpu.compile(text, chip).kernels["line"]


def test_each_form_of_a_struct_arrives(place):
    kernel = line_kernel(place[0])
    forms = [
        lambda fields: np.array(fields, LINE),
        lambda fields: np.array([fields], LINE)[0],
        lambda fields: Line(*fields),
        lambda fields: bytes(Line(*fields)),
    ]
    for first, form in enumerate(forms):
        out = np.zeros(3)
        kernel.launch(1, 3, out, form((-first, 0.5, (100, 200, -300))), 7, device=place[1])
        assert (out + first).tolist() == [107, 207.5, -292]


def test_a_struct_must_have_the_size_of_the_parameter(place):
    packed = np.zeros((), [(name, LINE[name]) for name in LINE.names])
    message = r"#1 of 'line' \(struct.Line by value\) must have 24 bytes, not 15"
    with pytest.raises(xgpu.Error, match=message) as caught:
        line_kernel(place[0]).launch(1, 3, np.zeros(3), packed, 7, device=place[1])
    assert "align=True" in caught.value.hint
