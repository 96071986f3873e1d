"""A global is one variable, whoever uses it and whatever else goes wrong."""

import numpy as np
import pytest

import xgpu

TYPE = "memref<1xi32>"
LAUNCH = """gpu.launch blocks(%bx, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1)
  threads(%tx, %ty, %tz) in (%sx = %c1, %sy = %c1, %sz = %c1) {{ {} gpu.terminator }}"""
GET = f"%g = memref.get_global @g : {TYPE}"
READ = f"{GET} %v = memref.load %g[%c0] : {TYPE} memref.store %v, %out[%c0] : {TYPE}"
WRITE = f"{GET} memref.store %seven, %g[%c0] : {TYPE}"
CALL = "func.call @write() : () -> ()"
CONSTANTS = """%c0 = arith.constant 0 : index %c1 = arith.constant 1 : index
  %seven = arith.constant 7 : i32"""


def on_device(ops):
    return LAUNCH.format(ops)


def on_host(ops):
    return f"scf.execute_region {{ {ops} scf.yield }}"


def run(*steps):
    helper = f"func.func private @write() {{ {CONSTANTS} {WRITE} return }}"
    text = f"""memref.global "private" @g : {TYPE} = dense<3>
    {helper if any(CALL in step for step in steps) else ""}
    func.func @main(%out: {TYPE}) {{ {CONSTANTS}\n{" ".join(steps)} return }}"""
    xgpu.compile(text, "sm_90").run("main", out := np.zeros(1, np.int32), device="sim")
    return out[0]


@pytest.mark.parametrize(
    "steps",
    [
        (on_host(WRITE), on_device(READ)),
        (on_device(WRITE), on_host(READ)),
        (on_device(WRITE), on_device(READ)),
        (on_device(CALL), on_device(READ)),
        (CALL, on_device(f"{CALL} {READ}")),
    ],
    ids=["to device", "to host", "between kernels", "through a call", "by one function"],
)
def test_a_global_that_outlining_would_split_is_refused(steps):
    with pytest.raises(xgpu.Error, match=r":\d+:\d+: error: this launch uses the global @g"):
        run(*steps)


def test_a_global_that_nothing_splits_is_accepted():
    assert run(on_host(READ), on_device(READ), on_device(READ)) == 3
    assert run(on_device(f"{CALL} {READ}")) == 7
    passed = on_device(f"memref.store %seven, %outer[%c0] : {TYPE}")
    assert run(GET.replace("%g ", "%outer "), passed, on_host(READ)) == 7


def counter(address):
    return f"""%one = arith.constant 1 : i32 %at = {address}
    %old = llvm.load %at : !llvm.ptr -> i32 %new = llvm.add %old, %one : i32
    llvm.store %new, %at : i32, !llvm.ptr"""


COUNTERS = f"""module attributes {{gpu.container_module}} {{
  gpu.module @m {{
    llvm.mlir.global internal @launches(0 : i32) : i32
    llvm.mlir.global internal constant @where() : !llvm.ptr {{
      %at = llvm.mlir.addressof @launches : !llvm.ptr llvm.return %at : !llvm.ptr
    }}
    gpu.func @k(%out: {TYPE}, %i: index) kernel {{
      %where = llvm.mlir.addressof @where : !llvm.ptr
      {counter("llvm.load %where : !llvm.ptr -> !llvm.ptr")}
      memref.store %new, %out[%i] : {TYPE}
      gpu.return
    }}
  }}
  llvm.mlir.global internal @calls(0 : i32) : i32
  func.func @call() -> i32 {{
    {counter("llvm.mlir.addressof @calls : !llvm.ptr")}
    return %new : i32
  }}
}}"""


@pytest.mark.parametrize("checks", [(False, True, False), (True, False, True)])
def test_checked_runs_and_crashes_of_others_leave_globals_alone(checks):
    program, other = (xgpu.compile(COUNTERS, "sm_90") for _ in range(2))
    out = np.zeros(1, np.int32)
    for count, check in enumerate(checks, 1):
        program.kernels["k"].launch(1, 1, out, 0, device="sim", check=check)
        assert out[0] == program.run("call", device="sim", check=check) == count
        if count == 1:
            with pytest.raises(xgpu.Error, match="crashed, and its program's globals start afresh"):
                other.kernels["k"].launch(1, 1, out, 2**44, device="sim")


def test_a_check_does_not_silently_leave_the_globals_on_a_gpu(monkeypatch):
    from runtime.drivers import SimulatingDriver

    for _ in SimulatingDriver().installed(monkeypatch):
        program = xgpu.compile(COUNTERS, "sm_90")
        assert program.run("call") == 1
        with pytest.raises(xgpu.Error, match="globals are on CUDA"):
            program.run("call", check=True)
        assert [program.run("call"), program.run("call", device="sim")] == [2, 1]
