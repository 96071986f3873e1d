"""The flags of every command that compiles."""

import argparse

from xgpu.compiler.options import Options

_FLAGS = {
    "optimize": "leave out xgpu's own optimisations; LLVM's still run",
    "infer": "assume nothing from launch sites, for kernels that are also launched from elsewhere",
    "min_resident_blocks": "leave registers for N blocks of each kernel on a multiprocessor",
    "max_registers": "give each thread at most N registers",
    "line_tables": "mark the assembly with the source lines that it came from",
    "fastmath": "let floating-point results change for speed",
    "distinct_buffers": "promise that no two memrefs of one launch overlap",
    "buffer_alignment": "promise that the aligned pointer of each memref is a multiple of N bytes",
    "offload": "turn the stencils, linalg ops and parallel loops of host code into kernels",
    "tile_sizes": "give each offloaded kernel blocks of these threads",
    "coarsen_threads": "give each thread the work of so many",
    "coarsen_blocks": "give each block the work of so many",
    "double_buffer": "load a loop's next tiles into workgroup memory while it computes",
    "pad_workgroup": "add N elements to the rows of workgroup buffers, against bank conflicts",
}


def sizes(text: str) -> tuple[int, ...]:
    try:
        return tuple(map(int, text.split(",")))
    except ValueError:
        raise argparse.ArgumentTypeError(f"expected numbers as in 32,8, not '{text}'") from None


def add_compile_flags(parser: argparse.ArgumentParser) -> None:
    for name, default in Options()._asdict().items():
        flag = f"--{'no-' * (default is True)}{name.replace('_', '-')}"
        if not isinstance(default, bool):
            read, word = (int, "N") if isinstance(default, int) else (sizes, "X[,Y[,Z]]")
            parser.add_argument(flag, type=read, default=default, metavar=word, help=_FLAGS[name])
            continue
        action = "store_false" if default else "store_true"
        parser.add_argument(flag, dest=name, action=action, help=_FLAGS[name])


def add_passes_flag(parser: argparse.ArgumentParser) -> None:
    help = "run these first, as in --pass-pipeline"
    parser.add_argument("-p", "--passes", default="", metavar="PASSES", help=help)


def compile_options(flags: argparse.Namespace) -> Options:
    return Options(*(getattr(flags, name) for name in Options._fields))
