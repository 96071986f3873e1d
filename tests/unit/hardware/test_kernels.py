"""Kernels on a GPU: what LLVM and ptxas make of them, and their stack, output and faults."""

import inspect
import io
import os
from contextlib import redirect_stdout

import numpy as np
import pytest
from optimize.random_kernels import RandomKernel
from optimize.test_random_kernels import SEEDS, check

import xgpu
from xgpu.devices.cuda import Cuda


@pytest.mark.parametrize("seed", SEEDS if "XGPU_RANDOM_SEEDS" in os.environ else range(16))
def test_random_kernels_give_what_python_does(chip, seed):
    kernel, options = RandomKernel(seed), {"device": "cuda", "check": False}
    program = xgpu.compile(kernel.text(with_host=False), chip)
    check(kernel, program, seed, **options)
    scalars = kernel.number("index"), kernel.scalars["%m"]
    check(kernel, program, seed, overlap="shifted", swap=True, scalars=scalars, **options)


def launch(chip, body, *arguments, functions="", threads=1, **options):
    """What it leaves in `%out`, and prints. `%n` is the first of the `arguments`."""
    text = f"""gpu.module @m {{ {functions}
      gpu.func @k(%out: memref<?xi32>, %n: i32) kernel {{ %t = gpu.thread_id x
        %zero = arith.constant 0 : i32 %one = arith.constant 1 : i32
        {body} gpu.return }} }}"""
    out, kernel = np.zeros(threads, np.int32), xgpu.compile(text, chip, **options).kernels["k"]
    with redirect_stdout(io.StringIO()) as printed:
        kernel.launch(1, threads, out, *arguments, device="cuda")
    return out.tolist(), printed.getvalue()


RECURSION = """func.func private @depth(%n: i32) -> i32 {
  %zero = arith.constant 0 : i32 %one = arith.constant 1 : i32
  %frame = llvm.alloca %one x !llvm.array<16 x i32> : (i32) -> !llvm.ptr
  llvm.store volatile %n, %frame : i32, !llvm.ptr
  %is_last = arith.cmpi eq, %n, %zero : i32
  %sum = scf.if %is_last -> i32 { scf.yield %zero : i32 } else {
    %less = arith.subi %n, %one : i32
    %inner = func.call @depth(%less) : (i32) -> i32
    %kept = llvm.load volatile %frame : !llvm.ptr -> i32
    %both = arith.addi %inner, %kept : i32
    scf.yield %both : i32
  }
  return %sum : i32
}"""
SUMS = {
    "recursion": "%sum = func.call @depth(%n) : (i32) -> i32",
    "alloca": """%count = arith.addi %n, %one : i32
      %stack = llvm.alloca %count x i32 : (i32) -> !llvm.ptr
      scf.for %i = %zero to %count step %one : i32 {
        %at = llvm.getelementptr %stack[%i] : (!llvm.ptr, i32) -> !llvm.ptr, i32
        llvm.store volatile %i, %at : i32, !llvm.ptr
      }
      %sum = scf.for %i = %zero to %count step %one iter_args(%s = %zero) -> i32 : i32 {
        %at = llvm.getelementptr %stack[%i] : (!llvm.ptr, i32) -> !llvm.ptr, i32
        %kept = llvm.load volatile %at : !llvm.ptr -> i32
        %more = arith.addi %s, %kept : i32
        scf.yield %more : i32
      }""",
}


def sum_on_the_stack(chip, kind, count):
    body = f"{SUMS[kind]} memref.store %sum, %out[%t] : memref<?xi32>"
    sums, _ = launch(chip, body, count, functions=RECURSION, threads=64, optimize=False)
    with (gpu := Cuda.find()):
        return sums, gpu.call("cuCtxGetLimit", gpu.driver.CUlimit.CU_LIMIT_STACK_SIZE)


@pytest.mark.parametrize(("kind", "count"), [("recursion", 1000), ("alloca", 30000)])
def test_the_stack_is_as_large_as_the_simulators_for_one_launch(chip, apart, kind, count):
    sums, limit = apart(sum_on_the_stack, chip, kind, count)
    assert sums == [count * (count + 1) // 2] * 64
    assert limit < 4096


@pytest.mark.parametrize("kind", SUMS)
def test_a_stack_that_overflows_is_an_error(chip, apart, kind):
    with pytest.raises(xgpu.Error, match="overflow"):
        apart(sum_on_the_stack, chip, kind, 100_000)


def test_printf(chip, apart):
    body = """%half = arith.constant 0.5 : f16 %byte = arith.constant -2 : i8
    gpu.printf "%d %5.2f %lld %d%%\\n", %n, %half, %t, %byte : i32, f16, index, i8"""
    assert apart(launch, chip, body, 7)[1] == "7  0.50 0 -2%\n"


def test_a_failed_assertion_is_an_error(chip, apart):
    body = '%holds = arith.cmpi ne, %n, %zero : i32 cf.assert %holds, "n is zero"'
    assert apart(launch, chip, body, 1)[0] == [0]
    with pytest.raises(xgpu.Error, match=r"(?i)assert"):
        apart(launch, chip, body, 0)


def test_all_the_workgroup_memory_of_the_chip(chip):
    size = xgpu.targets.find_chip(chip).max_workgroup_bytes
    bytes_ = "memref<?xi8, #gpu.address_space<workgroup>>"
    text = f"""gpu.module @m {{ gpu.func @k(%out: memref<2xi8>) kernel {{
      %t = gpu.thread_id x %end = arith.constant {size - 1} : index %one = arith.constant 1 : index
      %all = gpu.dynamic_shared_memory : {bytes_}
      %own = arith.muli %t, %end : index %other = arith.subi %end, %own : index
      %next = arith.addi %t, %one : index %value = arith.index_cast %next : index to i8
      memref.store %value, %all[%own] : {bytes_}
      gpu.barrier
      %seen = memref.load %all[%other] : {bytes_}
      memref.store %seen, %out[%t] : memref<2xi8>
      gpu.return }} }}"""
    out, kernel = np.zeros(2, np.int8), xgpu.compile(text, chip).kernels["k"]
    kernel.launch(1, 2, out, dynamic_shared_bytes=size, device="cuda")
    assert out.tolist() == [2, 1]


def test_inline_assembly_loads_without_ptxas(chip, monkeypatch):
    if int(chip[3:]) < 90 or not inspect.ismodule(Cuda.find().driver):
        pytest.skip("needs sm_90, and no mock of its driver")
    monkeypatch.setenv("XGPU_PTXAS", "nothing")
    body = """llvm.inline_asm has_side_effects "fence.proxy.async;", "" : () -> ()
      memref.store %n, %out[%t] : memref<?xi32>"""
    assert launch(chip, body, 5)[0] == [5]
