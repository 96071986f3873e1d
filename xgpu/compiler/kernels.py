"""A kernel, and the variants of it that are compiled for what callers pass."""

import threading
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from xdsl.dialects.builtin import I32, DenseArrayBase, i32
from xdsl.ir import Attribute, Operation
from xdsl.traits import CallableOpInterface
from xdsl.utils.hints import isa

from xgpu.analysis.bounds import INFERENCE, LaunchBounds
from xgpu.analysis.chip_limits import check_chip_limits
from xgpu.analysis.coarsening import Coarsening, coarsenings
from xgpu.analysis.facts import LaunchFacts, register_tier
from xgpu.analysis.launch_bounds import check_upper_bounds, function_bounds, without_inference
from xgpu.compiler.device_code import DeviceCode
from xgpu.dialects import llvm
from xgpu.dialects.core import memref
from xgpu.dialects.utils import lookup_symbol, symbol_name
from xgpu.support.errors import Error, Location
from xgpu.targets import Chip
from xgpu.transforms.gpu_common.argument_attributes import KEPT_FIELDS

MAX_VARIANTS = 8


class Parameter(NamedTuple):
    field: int
    """The position among the kernel's arguments, with each memref unpacked as MLIR passes it."""
    type: Attribute


class Variant(NamedTuple):
    code: DeviceCode
    name: str
    parameters: tuple[Parameter, ...]
    coarsenings: tuple[Coarsening, ...]
    """What a launcher must do to a launch's sizes. Those that it passes are the last fields."""
    facts: LaunchFacts | None = None
    """The facts that the variant may assume of a launch."""

    @staticmethod
    def within(code: DeviceCode, name: str, *, is_as_given: bool = False) -> "Variant":
        """The kernel `name` of `code`. With `is_as_given`, the input had no unused parameters."""
        if not isinstance(function := lookup_symbol(code.module, name), llvm.FuncOp):
            raise Error(f"the pipeline did not lower the kernel '{name}' to an llvm.func")
        types = function.function_type.inputs
        kept = None if is_as_given else function.attributes.get(KEPT_FIELDS)
        fields = kept.get_values() if isa(kept, DenseArrayBase[I32]) else range(len(types))
        return Variant(code, name, tuple(map(Parameter, fields, types)), coarsenings(function))


class KernelVariants:
    def __init__(
        self,
        function: Operation,
        chip: Chip,
        compile: Callable[[str, LaunchFacts | None, bool], DeviceCode],
        *,
        has_bare_pointers: bool = False,
    ) -> None:
        signature = function.get_trait(CallableOpInterface)
        assert signature is not None
        self.function = function
        self.name = symbol_name(function) or ""
        self.argument_types = tuple(signature.get_argument_types(function))
        """The types of the kernel's arguments before lowering."""
        self.bounds, self._chip = function_bounds(function, chip.vendor), chip
        self._compile = compile
        self._is_as_given = KEPT_FIELDS in function.attributes
        self._has_bare_pointers = has_bare_pointers
        self._variants: dict[tuple[LaunchFacts | None, bool], Variant] = {}
        self._lock = threading.Lock()

    def check_launch(
        self,
        grid: Sequence[int],
        block: Sequence[int],
        cluster: Sequence[int] | None,
        site: Location | None,
    ) -> None:
        """Raise an error if the launch breaks a bound that any variant may assume."""

        def check(bounds: LaunchBounds) -> None:
            # The driver gives a kernel the clusters that it declares, but none that are inferred.
            is_inferred = any(INFERENCE in (a.origin, b.origin) for a, b in bounds.cluster)
            is_implied = bounds.exact("cluster") and not is_inferred
            clusters = cluster or (None if is_implied else (1, 1, 1))
            launch = bounds.check_launch(grid, block, clusters, site)
            check_chip_limits(launch, self._chip)
            check_upper_bounds(self.function, launch)

        try:
            check(self.bounds)
        except Error as error:
            if INFERENCE in error.message:
                # If this fails too, it is the real cause, and the hint would be false.
                check(function_bounds(without_inference(self.function), self._chip.vendor))
                error.hint = (
                    "turn inference off (--no-infer) for a kernel that is also launched from "
                    "elsewhere"
                )
            raise

    def variant(self, facts: LaunchFacts | None, *, checks_indices: bool = False) -> Variant:
        """
        The variant for a launch with `facts`. The first launch gets code for exactly its facts. A
        launch that no variant fits gets code for the facts that it shares with the latest variant,
        so facts that keep changing are soon dropped. Past `MAX_VARIANTS`, only the bound on threads
        is kept, which never leaves a launch fewer registers than it could have. Only the
        simulator can run one that `checks_indices`.
        """
        with self._lock:
            facts = None if facts is None else self._assumable(facts)
            if (key := (facts, checks_indices)) not in self._variants:
                code = self._compile(self.name, *key)
                variant = Variant.within(code, self.name, is_as_given=self._is_as_given)
                # What was done before `function` is part of it, and of the module's launches.
                steps = variant.coarsenings[len(coarsenings(self.function)) :]
                if self._has_bare_pointers:
                    fields = list(_bare_fields([*self.argument_types, *[i32] * len(steps)]))
                    moved = (Parameter(fields[field], type) for field, type in variant.parameters)
                    variant = variant._replace(parameters=tuple(moved))
                self._variants[key] = variant._replace(coarsenings=steps, facts=facts)
            return self._variants[key]

    def _assumable(self, launch: LaunchFacts) -> LaunchFacts:
        tier = _tier(launch)
        assumed = list(dict.fromkeys(each for each, _ in self._variants if each is not None))
        alike = [each for each in assumed if _tier(each) == tier]
        if (fitting := next((each for each in alike if each.hold_for(launch)), None)) is not None:
            return fitting
        if len(assumed) >= MAX_VARIANTS:
            anything = (None,) * 3
            return LaunchFacts(anything, anything, (None,) * len(launch.arguments), tier)
        if not assumed:
            return launch
        joined = launch.join((alike or assumed)[-1])
        return joined if alike else joined._replace(thread_limit=launch.most_threads)


def _tier(facts: LaunchFacts) -> int | None:
    return facts.most_threads and register_tier(facts.most_threads)


def _bare_fields(types: Sequence[Attribute]) -> Iterator[int]:
    """The field that each argument is passed as, if a memref is only its aligned pointer."""
    first = 0
    for type in types:
        ranked = memref.as_ranked(type)
        yield first if ranked is None else first + 1
        first += 1 if ranked is None else 3 + 2 * len(ranked.shape)
