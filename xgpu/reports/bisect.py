"""`xgpu.bisect`."""

from __future__ import annotations

import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any, NamedTuple, cast

from xdsl.context import Context
from xdsl.dialects.builtin import ModuleOp
from xdsl.passes import ModulePass

from xgpu import api
from xgpu.api.outcome import Outcome, default_entry, first_difference, run_entry
from xgpu.api.program import Program, host_function
from xgpu.backend.generator import LIBRARIES
from xgpu.compiler.compilation import Compilation
from xgpu.compiler.default_pipeline import default_pipeline
from xgpu.compiler.inputs import Input, own_copy, read_input
from xgpu.compiler.options import Options, OptionValue
from xgpu.compiler.phases import patterns_in
from xgpu.compiler.pipeline import Passes, Pipeline
from xgpu.compiler.pipeline_syntax import Nested
from xgpu.compiler.trace import Step
from xgpu.dialects import gpu
from xgpu.runtime.arguments import check_arguments
from xgpu.runtime.signature import Type
from xgpu.support.display import repr_html
from xgpu.support.errors import Error, Note
from xgpu.support.limits import room_for_large_input
from xgpu.support.tables import aligned
from xgpu.syntax.printer import to_text
from xgpu.syntax.source import Source
from xgpu.syntax.verifier import verify
from xgpu.syntax.vocabulary import Vocabulary
from xgpu.targets import Chip, find_chip
from xgpu.transforms.base import Pass
from xgpu.transforms.conversion import ForeignRules, Patterns
from xgpu.transforms.conversion.rules import is_foreign

_SKIPPED = "is not judged"
_OPTIMIZER = "llvm-optimizer"


class Verdict(NamedTuple):
    name: str
    text: str


@dataclass(frozen=True, repr=False)
class Bisection:
    verdicts: tuple[Verdict, ...]
    """A verdict for each pass up to the culprit."""
    culprit: str | None
    reason: str
    """A line that sums up, and then the first difference or the error."""
    step: Step | None = None
    """The module before and after the culprit, if that ran to its end."""

    _repr_html_ = repr_html

    def __repr__(self) -> str:
        return "\n".join([*aligned(self.verdicts), self.reason])


@room_for_large_input
def bisect(
    source: Input,
    target: str,
    *args: Any,
    entry: str | None = None,
    pipeline: Passes | None = None,
    context: Context | None = None,
    tolerance: float = 0.0,
    check: bool = False,
    **options: OptionValue,
) -> Bisection:
    """
    Simulate the host function `entry` on `args` after each pass of `pipeline`, which is by default
    that of `compile` with `options`, and at last after LLVM's optimiser. Name the first pass that
    changes what it does. Floats may differ by the relative `tolerance`. The arrays are left as
    they were.
    """
    default = api.pipeline(target, **options)
    passes = default if pipeline is None else Pipeline.of(pipeline)
    infer = bool(options.get("infer", True))
    trial = Trial(find_chip(target), entry, args, check, infer, patterns_in(passes))
    return Search(read_input(source), trial, tolerance, context).through(passes)


class _Incomparable(Exception):
    """A module cannot be run as the first was, though nothing need be wrong with it."""


class Trial:
    """Runs modules at any stage of lowering, each on the same arguments."""

    def __init__(
        self,
        chip: Chip,
        entry: str | None,
        arguments: Sequence[Any],
        check: bool,
        infer: bool,
        patterns: Patterns = (),
    ) -> None:
        self._chip, self._entry, self._arguments, self._check = chip, entry, arguments, check
        # Only what a module needs in order to run, so that no optimisation takes part.
        self._options = Options(optimize=False, infer=infer)
        # The user's rules for xgpu's own ops are left out, as they are to be judged.
        needed = (ForeignRules(patterns),) if patterns else ()
        self._pipeline = default_pipeline(chip, self._options, patterns=needed)
        self._signature: object = None

    def compile(self, module: ModuleOp) -> Compilation:
        compilation = Compilation(module, self._chip, self._options, self._pipeline)
        # The vendors' math differs from the simulator's in the last bits, and is no pass.
        compilation.unlinked = tuple(LIBRARIES)
        return compilation

    def run(self, module: ModuleOp, *, optimized: bool = False) -> Outcome:
        if any(isinstance(op, gpu.BinaryOp) for op in module.ops):
            raise _Incomparable("the simulator cannot run a gpu.binary")
        program = Program(self.compile(module))
        entry = self._entry = self._entry or default_entry(program)
        function = host_function(program, entry)
        signature = list(map(_layout, function.inputs)), list(map(_layout, function.outputs))
        if signature != (self._signature or signature):
            raise _Incomparable(f"the signature of '{entry}' has changed")
        self._signature = signature
        # In place, since copies would neither overlap nor be aligned as the arrays do.
        arrays = check_arguments(entry, function.inputs, self._arguments).arrays
        saved = [(array, array.copy()) for array in arrays.values() if array.flags.writeable]
        try:
            options = {"device": "sim", "check": self._check, "optimized": optimized}
            outcome = run_entry(program, entry, self._arguments, capture=True, **options)
            after = [arrays[i].copy() if i in arrays else 0 for i in range(len(self._arguments))]
            return outcome._replace(arguments=after)
        finally:
            for array, content in saved:
                array[...] = content


def _layout(type: Type) -> list[tuple[int, int]]:
    """A type's fields, which are the same for an `index` and the `i64` that it becomes."""
    return [(field.size, field.bits) for field in type.fields]


class Search:
    def __init__(
        self,
        source: Source | ModuleOp,
        trial: Trial,
        tolerance: float,
        context: Context | None = None,
    ) -> None:
        if not tolerance >= 0:
            raise Error(f"the tolerance cannot be {tolerance}")
        self._source, self._trial, self._tolerance = source, trial, tolerance
        self._module = own_copy(source, context)
        self._text = to_text(self._module)
        self._reference = self._first_run("before any pass has run")

    def _first_run(self, when: str) -> tuple[ModuleOp, Outcome] | Error:
        """
        The module as it is, and what it does. If it cannot run but has a user's ops or types, which
        a later pass may lower, the error.
        """
        try:
            return self._module.clone(), self._trial.run(self._module)
        except _Incomparable as reason:
            raise Error(str(reason)) from None
        except Error as error:
            error.notes += (Note(f"this happens {when}", None),)
            if not any(map(is_foreign, Vocabulary.of(self._module).kinds)):
                raise self._quoted(error) from None
            return self._quoted(error)

    def through(
        self, pipeline: Pipeline, observe: Callable[[str], None] = lambda _: None
    ) -> Bisection:
        """`observe` gets the name of each pass before it runs."""
        verdicts: list[Verdict] = []
        judges = [
            (name, partial(self._judge, stage, name, each))
            for stage, passes in pipeline.stages
            for nest in passes
            for name, each in _one_by_one(nest)
        ]
        for name, judge in (*judges, (_OPTIMIZER, self._judge_optimizer)):
            observe(name)
            verdict, evidence, step = judge()
            verdicts.append(Verdict(name, verdict))
            if evidence is not None:
                reason = f"pass {len(verdicts)}, '{name}', {verdict}\n{evidence}"
                return Bisection(tuple(verdicts), name, reason, step)
        skipped = sum(text.startswith(_SKIPPED) for _, text in verdicts)
        remark = f", but {skipped} of {len(verdicts)} could not be judged" if skipped else ""
        return Bisection(tuple(verdicts), None, f"no pass changes the results{remark}")

    def _judge(
        self, stage: str, name: str, each: ModulePass
    ) -> tuple[str, str | None, Step | None]:
        """The verdict on a pass, with the evidence if it is to blame."""
        start = time.perf_counter()
        try:
            verify(Pipeline.of(each).apply(self._module))
        except Error as error:
            return "fails", str(self._quoted(error)), None
        step = Step(stage, name, time.perf_counter() - start, self._text, to_text(self._module))
        self._text = step.after
        if step.before == step.after:
            return "changes nothing", None, step
        if isinstance(self._reference, Error):
            attempt = self._first_run(f"after '{name}'")
            if not isinstance(attempt, Error) or attempt.message != self._reference.message:
                self._reference = attempt  # of equal errors, the first says best when it began
            return f"{_SKIPPED}: the module cannot run before it", None, step
        return *self._compare(optimized=False), step

    def _judge_optimizer(self) -> tuple[str, str | None, Step | None]:
        start = time.perf_counter()
        verdict, evidence = self._compare(optimized=True)
        seconds = time.perf_counter() - start
        if evidence is None:
            return verdict, None, None
        try:
            code = self._trial.compile(self._module).code
            step = Step("llvm", _OPTIMIZER, seconds, code.llvm_ir, code.optimized_llvm_ir)
        except Error:
            step = None
        return verdict, evidence, step

    def _compare(self, *, optimized: bool) -> tuple[str, str | None]:
        if isinstance(self._reference, Error):
            raise self._reference
        module, reference = self._reference
        try:
            outcome = self._trial.run(self._module, optimized=optimized)
        except _Incomparable as reason:
            return f"{_SKIPPED}: {reason}", None
        except Error as error:
            return "makes the program fail", str(self._quoted(error))
        if (difference := first_difference(reference, outcome, self._tolerance)) is None:
            return "keeps the results", None
        self._require_repeatable(module, reference)
        place, expected, found = difference
        return "changes the results", f"at {place}\n  expected: {expected!s}\n  found:    {found!s}"

    def _require_repeatable(self, module: ModuleOp, reference: Outcome) -> None:
        again = self._trial.run(module)
        if (difference := first_difference(reference, again, self._tolerance)) is not None:
            raise Error(
                f"without any pass, two runs of the program differ at {difference.place}",
                hint="it may use uninitialised memory, an address or a clock",
            )

    def _quoted(self, error: Error) -> Error:
        return self._source.quote_in(error) if isinstance(self._source, Source) else error


def _one_by_one(each: ModulePass) -> Iterator[tuple[str, ModulePass]]:
    """The single passes of `each`, with `anchor(a, b)` as `anchor(a), anchor(b)`."""
    if not isinstance(each, Nested):
        yield each.name, each
        return
    for name, inner in (single for nest in each.passes for single in _one_by_one(nest)):
        yield name, Nested(each.anchor, (cast(Pass, inner),))
