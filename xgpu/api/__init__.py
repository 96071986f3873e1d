"""The functions that `import xgpu` gives."""

import warnings
from collections.abc import Sequence
from pathlib import Path

from xdsl.context import Context
from xdsl.dialects.builtin import ModuleOp

from xgpu.api.program import Program
from xgpu.compiler.compilation import Compilation
from xgpu.compiler.default_pipeline import default_pipeline
from xgpu.compiler.inputs import Input, checked_context, read_input, read_source
from xgpu.compiler.options import Options, OptionValue
from xgpu.compiler.pipeline import Pipeline
from xgpu.support.errors import CompileWarning, Error, did_you_mean
from xgpu.syntax import parser
from xgpu.targets import Chip, find_chip


def parse(source: str | Path, context: Context | None = None) -> ModuleOp:
    """Read and verify MLIR: text, or the file at a `Path`."""
    return parser.parse(read_source(source), checked_context(context))


def compile(
    source: Input,
    target: str | None = None,
    *,
    pipeline: Pipeline | None = None,
    context: Context | None = None,
    **options: OptionValue,
) -> Program:
    """
    Compile MLIR text, a `Path` or a module, which stays unchanged, for a chip such as "sm_90" or
    "gfx942"; by default, for the target that the module names. `options` are those of
    `xgpu compile`, such as `optimize=False`. Text is read with the dialects of `context`.
    """
    if not isinstance(pipeline, Pipeline | None):  # pyright: ignore[reportUnnecessaryIsInstance]
        hint = "start from xgpu.pipeline(target), or from xgpu.Pipeline.of(text)"
        raise Error(f"expected a Pipeline, not {type(pipeline).__name__}", hint=hint)
    chip = None if target is None else find_chip(target)
    given = read_input(source)
    compilation = Compilation(given, chip, _options(options), pipeline, context=context)
    program = Program(compilation)
    if pipeline is not None and options:
        _warn_of_missing_passes(pipeline, compilation.chip, compilation.options)
    if program.kernels:
        _ = program.llvm_ir  # what cannot be lowered is an error now, and not at first use
    return program


def pipeline(target: str, **options: OptionValue) -> Pipeline:
    """The passes that `compile` runs for a chip and options."""
    return default_pipeline(find_chip(target), _options(options))


def _warn_of_missing_passes(given: Pipeline, chip: Chip, options: Options) -> None:
    """An option adds no pass to a pipeline that is given."""
    asked = default_pipeline(chip, options._replace(tile_sizes=()))
    usual = default_pipeline(chip, Options(options.optimize, options.infer))
    present = {each.name for each in (*usual, *given)}
    missing = [each.name for each in asked if each.name not in present]
    if options.tile_sizes not in ((), *(getattr(each, "tile_sizes", ()) for each in given)):
        missing.append("tile sizes")
    if missing:
        message = f"the pipeline lacks what the options ask for ({', '.join(missing)}): "
        warnings.warn(CompileWarning(f"{message}give them to xgpu.pipeline"), stacklevel=3)


def _options(given: dict[str, OptionValue]) -> Options:
    defaults: dict[str, OptionValue] = Options()._asdict()
    for name, value in given.items():
        if name not in defaults:
            hint = did_you_mean(name, defaults) or f"they are: {', '.join(defaults)}"
            raise Error(f"there is no option '{name}'", hint=hint)
        kind = type(defaults[name])
        parts: Sequence[object] = [value]
        if kind is tuple:
            parts = given[name] = tuple(value) if isinstance(value, Sequence) else (value,)
        if not all(isinstance(each, bool if kind is bool else int) for each in parts):
            expected = (
                "True or False" if kind is bool else "an integer" if kind is int else "integers"
            )
            raise Error(f"the option '{name}' takes {expected}, not {value!r:.80}")
    return Options()._replace(**given)
