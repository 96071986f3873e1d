"""
Time and memory of each stage, for ten times the ops, blocks or functions.

    python benchmarks/scaling.py [--sizes 1000 10000 100000] [--target sm_90] [SHAPE ...]

Each measurement has a process of its own. The exit status is 1 if a step in size costs more than
1.2 times its share.
"""

import argparse
import gc
import math
import multiprocessing
import os
import platform
import resource
import statistics
import sys
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from itertools import pairwise

import xgpu
from xgpu.backend.llvm_ir import to_llvm_ir
from xgpu.dialects import gpu
from xgpu.syntax.parser import parse
from xgpu.syntax.source import Source
from xgpu.syntax.verifier import verify

STAGES = ("parse", "verify", "pipeline", "translate")
SLACK = 1.2
BUFFER = "memref<4096xf32>"


def host_function(body: str, name: str = "main") -> str:
    """A function that launches `body`, which has the thread's index in `%i`."""
    return f"""func.func @{name}(%data: {BUFFER}, %scale: f32) {{
      %c1 = arith.constant 1 : index
      %c64 = arith.constant 64 : index
      gpu.launch blocks(%bx, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1)
                 threads(%i, %j, %k) in (%sx = %c64, %sy = %c1, %sz = %c1) {{
        {body}
        gpu.terminator
      }}
      return
    }}\n"""


def update(n: int, index: str = "%i") -> str:
    """Three ops."""
    return f"""%x{n} = memref.load %data[{index}] : {BUFFER}
      %y{n} = arith.mulf %x{n}, %scale : f32
      memref.store %y{n}, %data[{index}] : {BUFFER}\n"""


def straight_line(ops: int) -> str:
    """One block: a long chain of indices, with a use of one constant in each link."""
    steps = (
        f"""%sum{n} = arith.addi %i{n}, %c1 : index
        %i{n + 1} = arith.remui %sum{n}, %c64 : index\n{update(n, f"%i{n + 1}")}"""
        for n in range(ops // 5)
    )
    return host_function("%i0 = gpu.thread_id x\n" + "".join(steps))


def structured(ops: int) -> str:
    """Loops and conditions one after the other, which split one block again and again."""
    steps = (
        f"""scf.for %n = %i to %c64 step %c1 {{
          %inside = arith.cmpi ult, %n, %i : index
          scf.if %inside {{ {update(n, "%n")} }}
        }}\n"""
        for n in range(ops // 8)
    )
    return host_function("".join(steps))


def assertions(ops: int) -> str:
    """One block, which the lowering splits at each op, with a new global each time."""
    steps = (f'cf.assert %holds, "number {n}"\n{update(n)}' for n in range(ops // 4))
    return host_function("%holds = arith.cmpi ult, %i, %bx : index\n" + "".join(steps))


def blocks(ops: int) -> str:
    """A chain of blocks with arguments, each of which can also leave for one last block."""
    count = ops // 5
    steps = (
        f"""^b{n}(%v{n}: f32):
        {update(n)}
        %stop{n} = arith.cmpf olt, %y{n}, %v{n} : f32
        cf.cond_br %stop{n}, ^b{count}(%v{n} : f32), ^b{n + 1}(%y{n} : f32)\n"""
        for n in range(count)
    )
    return host_function(f"cf.br ^b0(%scale : f32)\n{''.join(steps)}^b{count}(%last: f32):")


def functions(ops: int) -> str:
    """Device functions, each of which is called by the kernel and calls the one before it."""
    count = ops // 6
    signature = f"({BUFFER}, f32, index) -> ()"
    call = "func.call @f{}(%data, %scale, %i) : " + signature + "\n"
    definitions = (
        f"""func.func private @f{n}(%data: {BUFFER}, %scale: f32, %i: index) {{
          {call.format(n - 1) if n else ""}
          %x = math.absf %scale : f32
          memref.store %x, %data[%i] : {BUFFER}
          return
        }}\n"""
        for n in range(count)
    )
    return "".join(definitions) + host_function("".join(map(call.format, range(count))))


def kernels(ops: int) -> str:
    """Host functions, each with a launch of a kernel of its own that prints."""
    body = update(0) + 'gpu.printf "kernel {}: %f\\n", %y0 : f32'
    return "".join(host_function(body.format(n), f"f{n}") for n in range(ops // 10))


def launches(ops: int) -> str:
    """One host function that launches the kernels of one module, each of them twice."""
    count = ops // 7
    definitions = (
        f"""gpu.func @k{n}(%data: {BUFFER}, %scale: f32) kernel {{
          %i = gpu.thread_id x
          %x = math.absf %scale : f32
          memref.store %x, %data[%i] : {BUFFER}
          gpu.return
        }}\n"""
        for n in range(count)
    )
    sites = (
        f"""gpu.launch_func @device::@k{n // 2} blocks in (%c1, %c1, %c1)
          threads in (%c64, %c1, %c1) args(%data : {BUFFER}, %scale : f32)\n"""
        for n in range(2 * count)
    )
    return f"""module attributes {{gpu.container_module}} {{
      gpu.module @device {{ {"".join(definitions)} }}
      func.func @main(%data: {BUFFER}, %scale: f32) {{
        %c1 = arith.constant 1 : index
        %c64 = arith.constant 64 : index
        {"".join(sites)}
        return
      }}
    }}"""


SHAPES: dict[str, Callable[[int], str]] = {
    shape.__name__: shape
    for shape in (straight_line, structured, assertions, blocks, functions, kernels, launches)
}


def stages(text: str, target: str) -> Iterator[None]:
    """Pauses after each of `STAGES`."""
    module = parse(Source(text), xgpu.make_context(), check=False)
    yield
    verify(module)
    yield
    xgpu.pipeline(target).apply(module)
    yield
    to_llvm_ir(next(op for op in module.ops if isinstance(op, gpu.ModuleOp)))
    yield


def peak_megabytes() -> float:
    unit = 1 if sys.platform == "darwin" else 1024
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * unit / 1e6


def measure(shape: str, ops: int, target: str) -> list[float]:
    """The CPU seconds of each stage, then how far they raised the process's peak memory."""
    list(stages(SHAPES[shape](20), target))  # imports what the stages need
    text = SHAPES[shape](ops)
    gc.disable()  # as xgpu's commands do
    memory = peak_megabytes()
    clock = [time.process_time(), *(time.process_time() for _ in stages(text, target))]
    return [*(end - start for start, end in pairwise(clock)), peak_megabytes() - memory]


def median_of(runs: int, shape: str, ops: int, target: str) -> list[float]:
    spawn = multiprocessing.get_context("spawn")
    with ProcessPoolExecutor(1, spawn, max_tasks_per_child=1) as pool:
        results = [pool.submit(measure, shape, ops, target).result() for _ in range(runs)]
    return [statistics.median(column) for column in zip(*results, strict=True)]


def main() -> int:
    parser = argparse.ArgumentParser(description="How xgpu's stages scale.")
    parser.add_argument("shapes", nargs="*", metavar="SHAPE", help=", ".join(SHAPES))
    parser.add_argument("--sizes", nargs="+", type=int, default=[1000, 10_000, 100_000])
    parser.add_argument("--target", default="sm_90")
    parser.add_argument("--runs", type=int, default=1, help="report the median of so many")
    flags = parser.parse_args()
    print(f"Python {platform.python_version()}, {os.cpu_count()} {platform.machine()} cores\n")
    print(f"| shape | ops | {' | '.join(f'{each} (s)' for each in STAGES)} | memory (MB) |")
    print("|---" + "|--:" * (len(STAGES) + 2) + "|")
    worst = 0.0
    for shape in flags.shapes or SHAPES:
        smaller = None
        for ops in flags.sizes:
            figures = median_of(flags.runs, shape, ops, flags.target)
            cells = [f"{figure:.3g}" for figure in figures]
            if smaller is not None:
                ratios = [
                    a / b if b else math.nan for a, b in zip(figures, smaller[1], strict=True)
                ]
                cells = [f"{c} ({ratio:.1f}x)" for c, ratio in zip(cells, ratios, strict=True)]
                worst = max(worst, *(ratio * smaller[0] / ops for ratio in ratios))
            print(f"| {shape} | {ops:,} | {' | '.join(cells)} |", flush=True)
            smaller = ops, figures
    return int(worst > SLACK)


if __name__ == "__main__":
    sys.exit(main())
