"""The `%%xgpu` cell magic."""

import argparse
import keyword
import shlex
import warnings
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any, TypeVar

from IPython.core.magic import no_var_expand  # pyright: ignore[reportUnknownVariableType]
from IPython.display import display  # pyright: ignore[reportUnknownVariableType]
from xdsl.context import Context
from xdsl.dialects.builtin import ModuleOp

from xgpu import api
from xgpu.api.program import Program
from xgpu.compiler.pipeline import Pipeline
from xgpu.notebook.cells import remember_cell
from xgpu.notebook.diagnostics import error_text
from xgpu.notebook.listings import Listing, code
from xgpu.notebook.source_map import source_view
from xgpu.notebook.views import module_text
from xgpu.reports.report import report
from xgpu.support.display import repr_html
from xgpu.support.errors import CompileWarning, Error, did_you_mean
from xgpu.syntax.source import Source
from xgpu.tools.compile_flags import add_compile_flags, add_passes_flag, compile_options
from xgpu.tools.console import ArgumentParser

_T = TypeVar("_T")


@dataclass
class _Cell:
    source: Source
    target: str | None
    """The chip to compile the cell for, or `None` to leave it uncompiled."""
    pipeline: Pipeline
    context: Context | None
    options: dict[str, Any]

    @cached_property
    def module(self) -> ModuleOp:
        return self.pipeline.run(self.source, context=self.context)

    @cached_property
    def program(self) -> Program:
        return self.compiled_by(api.compile)

    @property
    def result(self) -> ModuleOp | Program:
        return self.module if self.target is None else self.program

    def compiled_by(self, function: Callable[..., Any]) -> Any:
        if self.target is None:
            hint = "give --target, such as sm_90 or gfx942, and leave out --until"
            raise Error("only a cell that is compiled to the end can show that", hint=hint)
        return function(
            self.source, self.target, pipeline=self.pipeline, context=self.context, **self.options
        )


def _assembly(cell: _Cell) -> Listing:
    return code(cell.program.assembly, cell.program.compilation.chip.vendor.assembly_language)


_VIEWS: dict[str, Callable[[_Cell], object]] = {
    "mlir": lambda cell: cell.module,
    "llvm": lambda cell: code(cell.program.llvm_ir, "llvm"),
    "llvm-opt": lambda cell: code(cell.program.compilation.code.optimized_llvm_ir, "llvm"),
    "asm": _assembly,
    "source": lambda cell: cell.compiled_by(source_view),
    "trace": lambda cell: cell.pipeline.trace(cell.source, context=cell.context),
    "report": lambda cell: report(cell.program),
    "none": lambda cell: None,
}


def load_ipython_extension(shell: Any) -> None:
    """Register the magic. IPython calls this for `%load_ext xgpu`."""

    def xgpu(line: str, cell: str) -> None:
        with warnings.catch_warnings():
            _display_compile_warnings()
            source = remember_cell(cell, len(shell.history_manager.input_hist_raw) - 1)
            _run_cell(line, source, shell.user_ns)

    xgpu.__doc__ = _parser().format_help()
    # Pass options have braces, which IPython would take for Python expressions.
    shell.register_magic_function(no_var_expand(xgpu), "cell")
    # For a module that xgpu did not make.
    shell.display_formatter.formatters["text/html"].for_type(ModuleOp, repr_html)
    # For a terminal, which shows no HTML.
    plain = shell.display_formatter.formatters["text/plain"]
    plain.for_type(ModuleOp, _print_module)
    plain.for_type(Error, _print_error)


def _print_module(module: ModuleOp, printer: Any, _is_cycle: bool) -> None:
    printer.text(module_text(module)[0])


def _print_error(error: Error, printer: Any, _is_cycle: bool) -> None:
    printer.text(error_text(error))


def _parser() -> ArgumentParser:
    parser = ArgumentParser(
        prog="%%xgpu", description="Read the cell as MLIR, run passes or compile.", add_help=False
    )
    add = parser.add_argument
    add("-h", "--help", action="store_true", help="show this")
    add("-t", "--target", metavar="CHIP", help="compile for a chip, such as sm_90 or gfx942")
    add_passes_flag(parser)
    add("--context", metavar="VARIABLE", help="a Context with the dialects to read the cell with")
    add("--pipeline", metavar="VARIABLE", help="a Pipeline to run in place of the target's")
    add("--until", metavar="NAME", help="stop after this stage or pass")
    add("-s", "--show", nargs="+", action="extend", choices=_VIEWS, help="what to display")
    add("-o", "--output", metavar="VARIABLE", help="set this to the program, or else the module")
    add_compile_flags(parser)
    return parser


def _run_cell(line: str, source: Source, variables: dict[str, Any]) -> None:
    try:
        flags = _parser().parse_args(shlex.split(line))
    except ValueError:
        raise Error(f"a closing quote is missing in: {line}") from None
    if flags.help:
        print(_parser().format_help())
        return
    if flags.output and (not flags.output.isidentifier() or keyword.iskeyword(flags.output)):
        raise Error(f"'{flags.output}' cannot be the name of a variable")
    options = compile_options(flags)._asdict()
    target = None if flags.until else flags.target
    context = None if flags.context is None else _variable(flags.context, Context, variables)
    cell = _Cell(source, target, _pipeline(flags, options, variables), context, options)
    result = cell.result
    if flags.output:
        variables[flags.output] = result
    for each in [_VIEWS[name](cell) for name in flags.show] if flags.show else [result]:
        if each is not None:
            display(each)


def _pipeline(
    flags: argparse.Namespace, options: dict[str, Any], variables: dict[str, Any]
) -> Pipeline:
    if flags.pipeline is None:
        pipeline = api.pipeline(flags.target, **options) if flags.target else Pipeline.of()
    else:
        pipeline = _variable(flags.pipeline, Pipeline, variables)
    if flags.passes:
        pipeline = pipeline.insert_before(pipeline.stages[0].name, flags.passes)
    return pipeline.until(flags.until) if flags.until else pipeline


def _variable(name: str, kind: type[_T], variables: dict[str, Any]) -> _T:
    if not isinstance(value := variables.get(name), kind):
        hint = did_you_mean(
            name, [key for key, each in variables.items() if isinstance(each, kind)]
        )
        raise Error(f"'{name}' is not a variable that holds a {kind.__name__}", hint=hint)
    return value


def _display_compile_warnings() -> None:
    show_warning, seen = warnings.showwarning, set[str]()

    def show(message: Warning | str, *details: Any, **more: Any) -> None:
        if not isinstance(message, Error):
            show_warning(message, *details, **more)
        elif str(message) not in seen:
            seen.add(str(message))
            display(message)

    warnings.simplefilter("always", CompileWarning)
    warnings.showwarning = show
