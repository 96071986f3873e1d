"""A kernel, and the variants of it that are compiled for what callers pass."""

import threading
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from xdsl.dialects.builtin import I32, DenseArrayBase
from xdsl.ir import Attribute, Operation
from xdsl.traits import CallableOpInterface
from xdsl.utils.hints import isa

from xgpu.analysis.bounds import LaunchBounds
from xgpu.analysis.facts import LaunchFacts
from xgpu.compiler.device_code import DeviceCode
from xgpu.dialects import llvm
from xgpu.dialects.core import memref
from xgpu.dialects.utils import lookup_symbol, symbol_name
from xgpu.errors import Error
from xgpu.transforms.gpu_common.argument_attributes import KEPT_FIELDS

MAX_VARIANTS = 8


class Parameter(NamedTuple):
    field: int
    """Among the kernel's arguments, with each memref unpacked as MLIR passes it."""
    type: Attribute


class Variant(NamedTuple):
    code: DeviceCode
    name: str
    parameters: tuple[Parameter, ...]
    facts: LaunchFacts | None = None
    """What it may assume of a launch."""

    @staticmethod
    def within(code: DeviceCode, name: str, *, is_as_given: bool = False) -> "Variant":
        """`is_as_given`: the input had lost the kernel's unused parameters already."""
        if not isinstance(function := lookup_symbol(code.module, name), llvm.FuncOp):
            raise Error(f"the pipeline did not lower the kernel '{name}' to an llvm.func")
        types = function.function_type.inputs
        kept = None if is_as_given else function.attributes.get(KEPT_FIELDS)
        fields = kept.get_values() if isa(kept, DenseArrayBase[I32]) else range(len(types))
        return Variant(code, name, tuple(map(Parameter, fields, types)))


class Kernel:
    def __init__(
        self,
        function: Operation,
        bounds: LaunchBounds,
        compile: Callable[[str, LaunchFacts | None], DeviceCode],
        *,
        has_bare_pointers: bool = False,
    ) -> None:
        signature = function.get_trait(CallableOpInterface)
        assert signature is not None
        self.name = symbol_name(function) or ""
        self.argument_types = tuple(signature.get_argument_types(function))
        """Before lowering."""
        self.bounds = bounds
        self._compile = compile
        self._is_as_given = KEPT_FIELDS in function.attributes
        self._bare_fields = list(_bare_fields(self.argument_types)) if has_bare_pointers else None
        self._variants: dict[LaunchFacts | None, Variant] = {}
        self._lock = threading.Lock()

    def variant(self, facts: LaunchFacts | None) -> Variant:
        """
        Code that is right for a launch with `facts`. The first launch gets code for exactly
        itself. One that no variant fits gets code for what it shares with the latest variant, so
        that what keeps changing is soon left general. Past `MAX_VARIANTS`, all is general.
        """
        with self._lock:
            assumed = [each for each in self._variants if each is not None]
            if facts is not None:
                if (fitting := next((a for a in assumed if a.hold_for(facts)), None)) is not None:
                    facts = fitting
                elif assumed:
                    facts = facts.join(assumed[-1]) if len(assumed) < MAX_VARIANTS else None
            if facts not in self._variants:
                code = self._compile(self.name, facts)
                variant = Variant.within(code, self.name, is_as_given=self._is_as_given)
                if (fields := self._bare_fields) is not None:
                    moved = (Parameter(fields[field], type) for field, type in variant.parameters)
                    variant = variant._replace(parameters=tuple(moved))
                self._variants[facts] = variant._replace(facts=facts)
            return self._variants[facts]


def _bare_fields(types: Sequence[Attribute]) -> Iterator[int]:
    """The field that each argument is passed as, if a memref is only its aligned pointer."""
    first = 0
    for type in types:
        ranked = memref.as_ranked(type)
        yield first if ranked is None else first + 1
        first += 1 if ranked is None else 3 + 2 * len(ranked.shape)
