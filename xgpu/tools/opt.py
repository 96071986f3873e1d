"""`xgpu-opt`: runs passes, with the flags of `mlir-opt` and of `xdsl-opt`."""

from collections.abc import Sequence

from xgpu.tools.mlir_tool import run_tool


def main(arguments: Sequence[str] | None = None) -> int:
    return run_tool(_optimize, arguments)


def _optimize(arguments: Sequence[str]) -> int:
    from xgpu.tools.opt_command import optimize

    return optimize(arguments)
