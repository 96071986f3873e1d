"""Takes the cases of one op as far as they go."""

import warnings
from collections.abc import Generator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from itertools import product

from xdsl.dialects.builtin import ModuleOp, UnitAttr
from xdsl.ir import Operation

from xgpu.compiler.compilation import Compilation
from xgpu.compiler.device_code import DeviceCode
from xgpu.compiler.options import Options
from xgpu.compiler.pipeline import Pipeline
from xgpu.devices.execution.library import find_function
from xgpu.dialects import llvm, make_context
from xgpu.runtime.host_compiler import compile_host
from xgpu.simulator.build import build_image
from xgpu.support.errors import Error
from xgpu.syntax.parser import parse
from xgpu.syntax.printer import to_text
from xgpu.syntax.source import Source
from xgpu.targets import CHIPS, NVIDIA, Chip

from .cases import on_device, on_host, unit_of

NVIDIA_CHIPS = ("sm_75", "sm_80", "sm_89", "sm_90", "sm_90a", "sm_100a", "sm_120a")
AMD_CHIPS = ("gfx90a", "gfx942", "gfx950", "gfx1100", "gfx1201", "gfx1250")
_CHIPS_TO_TRY: dict[str, Sequence[Sequence[str]]] = {
    "gpu": [["sm_90"], ["gfx942"]],
    "llvm": [["sm_90"], ["gfx942"]],
    "nvvm": [NVIDIA_CHIPS],
    "nvgpu": [NVIDIA_CHIPS],
    "rocdl": [AMD_CHIPS],
    "amdgpu": [AMD_CHIPS],
}
"""By dialect, a list for each vendor."""

HOST = "host"


@dataclass
class Outcome:
    """A step counts if one of the op's cases passes it."""

    parses: bool = False
    translates: bool = False
    compiles: list[str] = field(default_factory=list[str])
    simulates: list[str] = field(default_factory=list[str])
    errors: list[str] = field(default_factory=list[str])

    @contextmanager
    def attempt(self, what: str) -> Generator[None]:
        try:
            yield
        except Error as error:
            self.errors.append(f"{what}: {error.message}")


def try_op(cases: Sequence[Operation]) -> Outcome:
    """`cases` are different uses of one op."""
    outcome, dialect = Outcome(), cases[0].dialect_name()
    units = list(dict.fromkeys(map(unit_of, cases)))
    with warnings.catch_warnings(action="ignore"):
        for unit in units:
            with outcome.attempt("parse"):
                outcome.parses = outcome.parses or _survives_printing(unit)
        for chips in _CHIPS_TO_TRY[dialect]:
            _try_vendor(units, [CHIPS[name] for name in chips], outcome)
        for unit in units:
            if dialect in ("gpu", "nvgpu") and not outcome.compiles:
                with outcome.attempt(HOST):
                    _try_host(on_host(unit), cases[0].name, outcome)
    return outcome


def _survives_printing(unit: Operation) -> bool:
    context = make_context(allow_unregistered=True)
    module = on_device(unit)
    texts = (to_text(module, context, generic=generic) for generic in (False, True))
    copies = (parse(Source.of(text), context, check=False) for text in texts)
    return len({to_text(each, context, generic=True) for each in (module, *copies)}) == 1


def _try_vendor(units: Sequence[Operation], chips: Sequence[Chip], outcome: Outcome) -> None:
    compiles = simulates = False
    for chip, unit in product(chips, units):
        with outcome.attempt(chip.name):
            code = Compilation(on_device(unit), chip, Options(optimize=False)).code
            outcome.translates = True
            with outcome.attempt(f"compile for {chip.name}"):
                if not compiles and (code.binary if chip.vendor == NVIDIA else code.object):
                    compiles = True
                    outcome.compiles.append(chip.name)
            if not simulates and _simulate(code):
                simulates = True
                outcome.simulates.append(chip.name)
        if compiles and simulates:
            return


def _simulate(code: DeviceCode) -> object:
    """The simulator builds only what a kernel can reach."""
    module = code.module.clone()
    for op in module.body.ops:
        if isinstance(op, llvm.FuncOp):
            op.attributes["gpu.kernel"] = UnitAttr()
    return build_image(module, code.chip)


def _try_host(module: ModuleOp, name: str, outcome: Outcome) -> None:
    outlined = Pipeline.of("gpu-kernel-outlining").run(module)
    with outcome.attempt("gpu-to-llvm"):
        lowered = Pipeline.of("gpu-to-llvm").run(outlined)
        outcome.translates |= all(op.name != name for op in lowered.walk())
    functions = compile_host(outlined, find_function, ()).functions.values()
    if functions and not any(function.missing for function in functions):
        outcome.compiles.append(HOST)
        outcome.simulates.append(HOST)
