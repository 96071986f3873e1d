"""The axes of a sweep, which turn one value of each into the arguments of a compile."""

import dataclasses
import inspect
import operator
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, NamedTuple, cast

from xdsl.context import Context
from xdsl.dialects.builtin import DenseArrayBase, IntegerAttr, ModuleOp, i32
from xdsl.passes import ModulePass
from xdsl.rewriter import InsertPoint, Rewriter
from xdsl.utils.arg_spec import ArgSpec

from xgpu import api
from xgpu.analysis.functions import is_kernel
from xgpu.api.program import Program
from xgpu.compiler.inputs import Input, own_copy, read_source
from xgpu.compiler.options import Options
from xgpu.compiler.pipeline import Pipeline, Stage, is_stock
from xgpu.dialects import gpu
from xgpu.dialects.core import arith
from xgpu.support.errors import Error, did_you_mean
from xgpu.syntax.printer import to_text
from xgpu.syntax.source import Source
from xgpu.syntax.vocabulary import Vocabulary
from xgpu.transforms.base import Pass

_OFFLOAD = "gpu-offload-pipeline"


class Choice(NamedTuple):
    label: Any
    value: Any


class Job(NamedTuple):
    """One compile, in a form that can be sent to a machine that has none of the caller's files."""

    source: Source
    vocabulary: Vocabulary
    target: str
    block: tuple[int, ...] | None
    pipeline: Pipeline | None
    options: dict[str, Any]

    def compile(self) -> Program:
        with self.source.quoted_in_errors():
            given, context = self.source, self.vocabulary.context()
            if self.block is not None:
                _set_block(given := own_copy(given, context), self.block)
            return api.compile(
                given, self.target, pipeline=self.pipeline, context=context, **self.options
            )


class Axes:
    def __init__(
        self, source: Input | Callable[..., Input], over: Mapping[str, Any], context: Context | None
    ) -> None:
        if not isinstance(over, Mapping) or not over:  # pyright: ignore[reportUnnecessaryIsInstance]
            raise Error("a sweep needs an axis", hint='give one like over={"block": [64, 256]}')
        self._source = source if callable(source) else _as_text(source, context)
        self._context = context
        self._parameters = list(inspect.signature(source).parameters) if callable(source) else []
        known = [*self._parameters, "block", "pipeline", *Options._fields]
        for name in over:
            if name not in known and "." not in str(name):
                hint = f"an axis is PASS.OPTION, or one of: {', '.join(known)}"
                raise Error(
                    f"cannot sweep over '{name}'", hint=did_you_mean(str(name), known) or hint
                )
        self.choices = {name: _choices(name, values) for name, values in over.items()}

    def job(
        self,
        point: Mapping[str, Any],
        target: str,
        pipeline: Pipeline | None,
        options: Mapping[str, Any],
    ) -> Job:
        rest = dict(point)
        arguments = {name: rest.pop(name) for name in self._parameters if name in rest}
        source = self._source
        text = _as_text(source(**arguments), self._context) if callable(source) else source
        options = {**options, **{name: rest.pop(name) for name in Options._fields if name in rest}}
        block = _block_size(rest.pop("block")) if "block" in rest else None
        if block is not None and (options.get("offload") or _offloads(pipeline)):
            rest.setdefault(f"{_OFFLOAD}.tile-sizes", block)
        if _offloads(pipeline) and (sizes := options.pop("tile_sizes", None)):
            rest.setdefault(f"{_OFFLOAD}.tile-sizes", sizes)
        if rest:
            pipeline = _edited(pipeline or api.pipeline(target, **options), rest)
        return Job(*text, target, block, pipeline, options)


def _offloads(pipeline: Pipeline | None) -> bool:
    return any(each.name == _OFFLOAD for each in pipeline or ())


def _choices(axis: str, values: object) -> list[Choice]:
    if isinstance(values, str) or not isinstance(values, Iterable):
        raise Error(f"the axis '{axis}' takes a list of values, or a dict of them by label")
    if isinstance(values, Mapping):
        choices = [Choice(*item) for item in cast(Mapping[Any, Any], values).items()]
    else:
        numbered = enumerate(cast(Iterable[Any], values))
        choices = [Choice(_label(axis, index, value), value) for index, value in numbered]
    if not choices:
        raise Error(f"the axis '{axis}' has no values")
    return choices


def _label(axis: str, index: int, value: Any) -> Any:
    if axis == "pipeline":
        return f"#{index}"
    if isinstance(value, tuple | list):
        return "x".join(map(str, cast(Sequence[Any], value)))
    return value.item() if getattr(value, "ndim", None) == 0 else value


def _as_text(source: Input, context: Context | None) -> tuple[Source, Vocabulary]:
    if isinstance(source, ModuleOp):
        return Source.of(to_text(own_copy(source), locations=True)), Vocabulary.of(source)
    text = read_source(source)
    return text, Vocabulary() if context is None else Vocabulary.of(own_copy(text, context))


def _block_size(size: Any) -> tuple[int, ...]:
    sizes: Any = cast(Any, size) if isinstance(size, tuple | list) else (size,)
    if not 1 <= len(sizes) <= 3 or not all(hasattr(each, "__index__") for each in sizes):
        raise Error(f"a block size is one to three integers, not {size!r}")
    if not all(0 < each < 2**31 for each in sizes):
        raise Error(f"no block can have the size {size!r}")
    return (*map(operator.index, sizes), 1, 1)[:3]


def _set_block(module: ModuleOp, block: Sequence[int]) -> None:
    for op in list(module.walk()):
        if isinstance(op, gpu.LaunchOp | gpu.LaunchFuncOp):
            first = len(op.asyncDependencies) + len(op.grid_size)
            for position, size in enumerate(block, first):
                value = IntegerAttr(size, cast(Any, op.operands[position].type))
                Rewriter.insert_op(constant := arith.ConstantOp(value), InsertPoint.before(op))
                op.operands[position] = constant.result
        elif is_kernel(op):
            if not isinstance(op, gpu.FuncOp):
                raise Error.at(op, f"the axis 'block' needs a gpu.func, not a '{op.name}'")
            op.attributes.pop("gpu.known_block_size", None)
            op.properties["known_block_size"] = DenseArrayBase.from_list(i32, block)


def _edited(pipeline: Pipeline, settings: dict[str, Any]) -> Pipeline:
    if (edit := settings.pop("pipeline", None)) is not None:
        if not isinstance(edited := edit(pipeline) if callable(edit) else edit, Pipeline):
            raise Error("the axis 'pipeline' takes pipelines, or functions from one to another")
        pipeline = edited
    for axis, value in settings.items():
        name, _, option = axis.rpartition(".")
        if name not in (names := [each.name for each in pipeline]):
            raise Error(f"the pipeline has no pass '{name}'", hint=did_you_mean(name, names))
        stages = (
            Stage(stage, tuple(_with(p, option, value) if p.name == name else p for p in passes))
            for stage, passes in pipeline.stages
        )
        pipeline = Pipeline(tuple(stages))
    return pipeline


def _with(each: ModulePass, option: str, value: Any) -> ModulePass:
    field = option.replace("-", "_")
    if isinstance(each, Pass) and is_stock(each):
        # As on the command line, so that the value is checked.
        words = tuple(cast(Any, value)) if isinstance(value, tuple | list) else (value,)
        value = getattr(each.from_spec(ArgSpec(each.name, {option: words})), field)
    elif field not in (fields := [known.name for known in dataclasses.fields(each)]):
        raise Error(
            f"pass '{each.name}' has no option '{option}'", hint=did_you_mean(field, fields)
        )
    return dataclasses.replace(each, **{field: value})
