"""The run of `xdsl-opt` that is calling a plug-in. xDSL does not pass it, so it is on the stack."""

from collections.abc import Callable
from inspect import currentframe
from traceback import walk_stack

from xdsl.utils.target import Target
from xdsl.xdsl_opt_main import xDSLOptMain


def use_formats(frontend: str, target: Callable[[], type[Target]]) -> None:
    """Have the calling run, if there is one, read and write MLIR with these. `-f` still wins."""
    callers = (frame.f_locals.get("self") for frame, _ in walk_stack(currentframe()))
    if (run := next((each for each in callers if isinstance(each, xDSLOptMain)), None)) is None:
        return
    run.available_targets["mlir"] = target
    if run.args.input_file is None or run.args.input_file.endswith(".mlir"):
        run.args.frontend = run.args.frontend or frontend
