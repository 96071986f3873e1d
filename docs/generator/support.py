"""The support table, from what comes of each op's test cases."""

import multiprocessing
import os
from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import ProcessPoolExecutor
from contextlib import suppress
from functools import cache

from xdsl.ir import Operation

from xgpu.backend import toolchain
from xgpu.backend.llvm_ir import to_llvm_ir
from xgpu.dialects import gpu
from xgpu.support.errors import Error

from . import DIALECT_NAMES
from .cases import FILECHECK, unit_of, valid_modules
from .markdown import codes, page, table
from .ops import by_file, ops_of
from .trials import AMD_CHIPS, NVIDIA_CHIPS, Outcome, try_op

_FOLDERS = ("Target", "Conversion", "Integration", "Dialect")
"""Those whose cases are the likeliest to be real code come first."""
_MOST_CASES = 10

_COLUMNS = ("parses", "translates", "compiles", "simulates")
_MEANINGS = f"""
    Each op is cut out of the cases in `tests/filecheck`, into a device function that takes its
    operands and returns its results. A column says yes if at least one of up to {_MOST_CASES} forms
    of the op passed the step, so it is no promise about every type and property. A dash says that
    none passed; xgpu then gives an error.

    | column | the step |
    |---|---|
    | parses | The op is read from the test, printed in custom and in generic syntax, and read \
back unchanged. |
    | translates | It becomes LLVM IR, directly or through the default pipeline. For `gpu`, \
`nvgpu` and `amdgpu` this is their lowering: by `convert-gpu-to-nvvm`, `convert-gpu-to-rocdl` \
or, in host code, `gpu-to-llvm`. |
    | compiles | It becomes a cubin, through ptxas, or an AMD object file, for the chip shown. |
    | simulates | The simulator builds it for the chip shown. The kernel is not launched here: \
`tests/unit/simulator` checks values. |

    `gpu` and `llvm` ops are tried on sm_90 and gfx942. For a vendor's own ops, the chip is the
    first that works of {", ".join(NVIDIA_CHIPS)}, or of {", ".join(AMD_CHIPS)}.
    The op's plainest form may need less than the one in the tests.

    `gpu.binary` holds code that is compiled already. "host" marks an op of host code:
    `xgpu run` turns it into LLVM IR, and has every runtime function that it calls.
"""


def support_page() -> str:
    for tool in (toolchain.PTXAS, toolchain.LIBDEVICE, toolchain.OCML, toolchain.OCKL):
        tool.require()  # or else the table would blame the ops
    results = outcomes([op.name for dialect in DIALECT_NAMES for op in ops_of(dialect)])
    totals = [_totals(name, [results[op.name] for op in ops_of(name)]) for name in DIALECT_NAMES]
    totals.append(_totals("all", list(results.values())))
    sections = (paragraph for name in DIALECT_NAMES for paragraph in _section(name, results))
    return page("Support", table(("dialect", "ops", *_COLUMNS), totals), _MEANINGS, *sections)


def outcomes(names: Sequence[str]) -> dict[str, Outcome]:
    _cases()  # once, before the processes fork
    with ProcessPoolExecutor(os.cpu_count(), multiprocessing.get_context("fork")) as pool:
        return dict(zip(names, pool.map(_outcome, names, chunksize=8), strict=True))


def _outcome(name: str) -> Outcome:
    cases, translated = _cases()
    outcome = try_op(cases[name]) if name in cases else Outcome()
    outcome.translates |= name in translated
    return outcome


@cache
def _cases() -> tuple[dict[str, list[Operation]], set[str]]:
    """Each op's different forms, and the ops that translate where they stand."""
    forms: dict[str, dict[object, Operation]] = {}
    translated: set[str] = set()
    for folder in _FOLDERS:
        for module in valid_modules(sorted((FILECHECK / folder).rglob("*.mlir"))):
            for op in module.walk():
                if op.dialect_name() in DIALECT_NAMES:
                    forms.setdefault(op.name, {}).setdefault(_form(op), op)
            if folder == "Target":
                with suppress(Error):
                    to_llvm_ir(module)
                    tops = (op for op in module.ops if not isinstance(op, gpu.ModuleOp))
                    translated |= {op.name for top in tops for op in top.walk()}
    cases = {name: sorted(ops.values(), key=_size)[:_MOST_CASES] for name, ops in forms.items()}
    return cases, translated


def _form(op: Operation) -> object:
    if (unit := unit_of(op)) is not op or op.regions:
        return unit
    return (*op.operand_types, *op.result_types, *op.properties.items())


def _size(op: Operation) -> int:
    return sum(1 for _ in unit_of(op).walk())


def _cells(outcome: Outcome) -> tuple[str, ...]:
    answers = ("yes" * outcome.parses, "yes" * outcome.translates)
    return (*answers, ", ".join(outcome.compiles), ", ".join(outcome.simulates))


def _totals(label: str, results: Sequence[Outcome]) -> Sequence[object]:
    counts = (sum(map(bool, column)) for column in zip(*map(_cells, results), strict=True))
    return (f"[{label}](#{label})" if label in DIALECT_NAMES else label, len(results), *counts)


def _section(dialect: str, results: Mapping[str, Outcome]) -> Iterator[str]:
    yield f"## {dialect}"
    yield f"The names leave out `{dialect}.`, and [the reference]({dialect}.md) describes them."
    rows: list[Sequence[str]] = []
    for file, ops in by_file(ops_of(dialect)).items():
        alike: dict[tuple[str, ...], list[str]] = {}
        for op in ops:
            alike.setdefault(_cells(results[op.name]), []).append(op.name.partition(".")[2])
        for index, (cells, names) in enumerate(alike.items()):
            rows.append((file * (index == 0), codes(names, " "), *(cell or "-" for cell in cells)))
    yield table(("family", "ops", *_COLUMNS), rows)
