"""
How the cost of each stage grows with ten times the ops, blocks or functions.

    python benchmarks/scaling.py [--sizes 1000 10000 100000] [--target sm_90] [SHAPE ...]

The exit status is 1 if a cost grows faster than the input, by more than its `SLACK`.
"""

import argparse
import cProfile
import gc
import multiprocessing
import os
import platform
import resource
import sys
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from itertools import pairwise

import xgpu
from xgpu.backend.llvm_ir import to_llvm_ir
from xgpu.dialects import gpu
from xgpu.syntax.parser import parse
from xgpu.syntax.printer import to_text
from xgpu.syntax.source import Source
from xgpu.syntax.verifier import verify

STAGES = ("parse", "verify", "pipeline", "translate")
# Counts of calls are exact. CPU time also sees work in C, but a busy machine can double it.
SLACK = {"calls": 1.2, "memory": 1.2, "seconds": 3.0}
MIN_OPS = 500
"""A smaller input may not raise the peak of memory at all."""
BUFFER = "memref<4096xf32>"

Costs = dict[str, list[float]]
"""For each key of `SLACK`, a figure for each stage; for memory, one for all stages."""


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
    """Three ops that scale one element of the buffer."""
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


def loop_function(body: str, buffer: str = BUFFER) -> str:
    return f"""func.func @main(%data: {buffer}, %other: {buffer}, %scale: f32, %n: index) {{
      %c0 = arith.constant 0 : index
      %c1 = arith.constant 1 : index
      {body}
      return
    }}"""


def stencils(ops: int) -> str:
    """A chain of applies, some of them stored and loaded again, and then one large apply."""
    field, temp, count = "!stencil.field<[-99999,99999]xf32>", "!stencil.temp<?xf32>", ops // 10

    def apply(n: int, accesses: int) -> str:
        body = (
            f"""%x{k} = stencil.access %in[{k + 1}] : {temp}
            %sum{k + 1} = arith.addf %sum{k}, %x{k} : f32\n"""
            for k in range(accesses)
        )
        result = f"%r{n}" if n % 4 == 0 else f"%t{n + 1}"
        return (
            f"""{result} = stencil.apply(%in = %t{n} : {temp}) -> ({temp}) {{
          %sum0 = stencil.access %in[0] : {temp}
          {"".join(body)}
          stencil.return %sum{accesses} : f32
        }}\n"""
            + (n % 4 == 0)
            * (
                f"""stencil.store %r{n} to %other(<[0], [64]>) : {temp} to {field}
            %t{n + 1} = stencil.load %other : {field} -> {temp}\n"""
            )
        )

    steps = [*(apply(n, 1) for n in range(count)), apply(count, ops // 4)]
    first = f"%t0 = stencil.load %data : {field} -> {temp}\n"
    last = f"stencil.store %t{count + 1} to %data(<[0], [64]>) : {temp} to {field}"
    return loop_function(first + "".join(steps) + last, field)


def linalg_ops(ops: int) -> str:
    """Named ops, each of which writes a new buffer that the next one reads."""
    steps = (
        f"""%b{n + 1} = memref.alloc() : {BUFFER}
        linalg.add ins(%b{n}, %other : {BUFFER}, {BUFFER}) outs(%b{n + 1} : {BUFFER})
        memref.dealloc %b{n} : {BUFFER}\n"""
        for n in range(ops // 5)
    )
    return loop_function(f"%b0 = memref.alloc() : {BUFFER}\n" + "".join(steps))


def affine_nests(ops: int) -> str:
    """Many small nests, and one with a long chain of indices."""
    square = "memref<?x?xf32>"

    def nest(steps: int) -> str:
        body = (
            f"""%k{k + 1} = affine.apply affine_map<(k) -> (k + 4)>(%k{k})
            %x{k} = affine.load %other[%i, %k{k + 1}] : {square}
            %twice{k} = arith.addf %scale, %scale : f32
            %y{k} = arith.mulf %x{k}, %twice{k} : f32
            affine.store %y{k}, %data[%i, %k{k}] : {square}\n"""
            for k in range(steps)
        )
        return f"affine.for %i = 0 to %n {{ affine.for %k0 = 0 to 4 {{ {''.join(body)} }} }}\n"

    return loop_function(nest(1) * (ops // 18) + nest(ops // 10), square)


def parallel_loops(ops: int) -> str:
    """Loops that can all be fused, each on a view of the view before it."""
    view = "memref<?xf32, strided<[1], offset: ?>>"
    steps = (
        f"""%v{n + 1} = memref.subview %v{n}[%c0] [%n] [1] : {view} to {view}
        scf.parallel (%i) = (%c0) to (%n) step (%c1) {{
          %x = memref.load %v{n + 1}[%i] : {view}
          %y = arith.mulf %x, %scale : f32
          memref.store %y, %v{n + 1}[%i] : {view}
        }}\n"""
        for n in range(ops // 6)
    )
    return loop_function(f"%v0 = memref.cast %data : {BUFFER} to {view}\n" + "".join(steps))


PASSES: dict[Callable[[int], str], str] = {
    stencils: "gpu-offload-pipeline",
    linalg_ops: "convert-linalg-to-loops;convert-linalg-to-parallel-loops;"
    "convert-linalg-to-affine-loops;gpu-offload-pipeline",
    affine_nests: "affine-loop-tile,affine-parallelize,loop-invariant-code-motion,canonicalize;"
    "gpu-offload-pipeline",
    parallel_loops: "fold-memref-alias-ops,scf-parallel-loop-fusion;"
    "scf-parallel-loop-tiling,canonicalize;gpu-offload-pipeline",
}
"""For a shape without device code: pipelines, each of which runs on a copy of it."""

SHAPES: dict[str, Callable[[int], str]] = {
    shape.__name__: shape
    for shape in (straight_line, structured, assertions, blocks, functions, kernels, launches)
} | {shape.__name__: shape for shape in PASSES}


def stages(shape: str, text: str, target: str) -> Iterator[None]:
    """Run the stages, and yield after each."""
    module = parse(Source(text), xgpu.make_context(), check=False)
    yield
    verify(module)
    yield
    if passes := PASSES.get(SHAPES[shape]):
        results = [xgpu.Pipeline.of(each).apply(module.clone()) for each in passes.split(";")]
        yield
        to_text(results[-1])
    else:
        xgpu.pipeline(target).apply(module)
        yield
        to_llvm_ir(next(op for op in module.ops if isinstance(op, gpu.ModuleOp)))
    yield


def peak_megabytes() -> float:
    unit = 1 if sys.platform == "darwin" else 1024
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * unit / 1e6


def warmed_up(shape: str, ops: int, target: str) -> Iterator[None]:
    """The stages for a new input, with their imports done."""
    list(stages(shape, SHAPES[shape](20), target))
    gc.disable()  # as xgpu's commands do
    return stages(shape, SHAPES[shape](ops), target)


def time_and_memory(shape: str, ops: int, target: str) -> Costs:
    steps, memory = warmed_up(shape, ops, target), peak_megabytes()
    clock = [time.process_time(), *(time.process_time() for _ in steps)]
    seconds = [end - start for start, end in pairwise(clock)]
    return {"seconds": seconds, "memory": [peak_megabytes() - memory]}


def calls(shape: str, ops: int, target: str) -> Costs:
    steps, counts = warmed_up(shape, ops, target), list[float]()
    for _ in STAGES:
        with cProfile.Profile(subcalls=False) as profile:
            next(steps)
        counts.append(sum(entry.callcount for entry in profile.getstats()))
    return {"calls": counts}


def measure(shape: str, ops: int, target: str) -> Costs:
    """Counting slows the stages, so each kind of measurement has a process of its own."""
    with ProcessPoolExecutor(
        1, multiprocessing.get_context("spawn"), max_tasks_per_child=1
    ) as pool:
        timed, counted = (
            pool.submit(each, shape, ops, target) for each in (time_and_memory, calls)
        )
        return timed.result() | counted.result()


def worst_growth(costs: dict[int, Costs], kind: str) -> float:
    """The largest rise in the cost of one op, in any stage, from one size to the next."""
    return max(
        (after / large) / (before / small)
        for small, large in pairwise(costs)
        for before, after in zip(costs[small][kind], costs[large][kind], strict=True)
    )


def main() -> int:
    parser = argparse.ArgumentParser(description="How xgpu's stages scale.")
    parser.add_argument("shapes", nargs="*", metavar="SHAPE", help=", ".join(SHAPES))
    parser.add_argument("--sizes", nargs="+", type=int, default=[1000, 10_000, 100_000])
    parser.add_argument("--target", default="sm_90")
    flags = parser.parse_args()
    if len(sizes := sorted(set(flags.sizes))) < 2 or sizes[0] < MIN_OPS:
        parser.error(f"--sizes takes two or more sizes, of at least {MIN_OPS} ops")
    print(f"Python {platform.python_version()}, {os.cpu_count()} {platform.machine()} cores.")
    print(f"Costs are for {sizes[-1]:,} ops.\n")
    header = [
        *(f"{each} (s)" for each in STAGES),
        "memory (MB)",
        *(f"growth of {k}" for k in SLACK),
    ]
    print(f"| shape | {' | '.join(header)} |\n|---{'|--:' * len(header)}|")
    is_linear = True
    for shape in flags.shapes or SHAPES:
        costs = {ops: measure(shape, ops, flags.target) for ops in sizes}
        growth = {kind: worst_growth(costs, kind) for kind in SLACK}
        is_linear &= all(growth[kind] <= slack for kind, slack in SLACK.items())
        largest = costs[sizes[-1]]
        cells = [*(f"{each:.1f}" for each in largest["seconds"]), f"{largest['memory'][0]:.0f}"]
        cells += [f"{each:.2f}" for each in growth.values()]
        print(f"| {shape} | {' | '.join(cells)} |", flush=True)
    return 0 if is_linear else 1


if __name__ == "__main__":
    sys.exit(main())
