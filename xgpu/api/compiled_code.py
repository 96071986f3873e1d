"""Gives a device the code of a `Compilation`."""

import codecs
import sys
import warnings
from collections.abc import Iterator
from functools import cached_property
from math import prod

from xdsl.ir import Operation

from xgpu.analysis.buffer_effects import BufferEffects, buffer_effects
from xgpu.analysis.coarsening import CoarseLaunch
from xgpu.analysis.facts import LaunchFacts
from xgpu.analysis.memory_layout import chip_layout
from xgpu.backend.llvm_ir.properties import integers
from xgpu.compiler.compilation import Compilation
from xgpu.compiler.device_code import DeviceCode
from xgpu.compiler.kernels import KernelVariants, Variant
from xgpu.devices.execution.library import find_function
from xgpu.devices.launches import Plan, Shape
from xgpu.dialects import llvm
from xgpu.dialects.utils import lookup_symbol
from xgpu.runtime.declared import declared_promises
from xgpu.runtime.host_code import HostCode, HostFunction
from xgpu.runtime.mlir_types import describe, describe_scalar, describe_struct
from xgpu.runtime.promises import Promise
from xgpu.runtime.signature import INDEX, MemRef, Type
from xgpu.simulator.image import Image
from xgpu.support.errors import CheckWarning, Error, Location, did_you_mean
from xgpu.transforms.optimize.base import dictionaries_of


class CompiledCode:
    """A `ProgramCode`. The host's compiler and the simulator are imported on first use."""

    def __init__(self, compilation: Compilation) -> None:
        self._compilation = compilation
        self._codes: dict[int, DeviceCode] = {}
        self._checked_codes: dict[int, DeviceCode] = {}
        """Code with checks of its indices."""
        self._decoder = codecs.getincrementaldecoder("utf-8")("replace")

    @cached_property
    def _host_code(self) -> HostCode:
        from xgpu.runtime.host_compiler import compile_host

        return compile_host(self._compilation.outlined, find_function, self._compilation.patterns)

    def host_code(self) -> HostCode:
        return self._host_code

    def host_function(self, name: str) -> HostFunction:
        """The function called `name`, if it can be run."""
        functions = self._host_code.functions
        if (function := functions.get(name)) is None:
            hint = did_you_mean(name, functions) or f"it has: {', '.join(functions) or 'none'}"
            if name in self._compilation.kernels:
                launch = f"program.kernels['{name}'].launch(grid, block, ...)"
                hint = f"'{name}' is a kernel; use {launch}"
            raise Error(f"the program has no host function '{name}'", hint=hint)
        if (missing := function.missing) is not None:
            raise Error(
                f"unknown external function '{missing.name}'",
                missing.location,
                hint="define it in the module; the runtime has MLIR's mgpu* and print* functions",
            )
        return function

    def kernel_types(self, kernel: str) -> tuple[Type, ...]:
        if (compiled := self._compilation.kernels.get(kernel)) is None:
            raise Error(f"cannot launch '{kernel}': it is compiled already, in a gpu.binary")
        types = tuple(self._described_arguments(compiled))
        holds_indices = any(isinstance(type, MemRef) and type.element == INDEX for type in types)
        if holds_indices and (bits := self._compilation.index_bits) != INDEX.bits:
            raise Error(
                f"cannot pass a memref of index to '{kernel}', for which an index has {bits} bits",
                hint="on the host it has 64; use a memref of i32 or i64",
            )
        return types

    def _described_arguments(self, kernel: KernelVariants) -> Iterator[Type]:
        function, types = kernel.function, kernel.argument_types
        attributes = dictionaries_of(function, "arg_attrs", len(types))
        for type, own in zip(types, attributes, strict=False):
            copied = llvm.passed_in_memory(own)
            if copied is None and not isinstance(type, llvm.StructType | llvm.ArrayType):
                yield describe(type)
            else:
                layout = chip_layout(function, self._compilation.chip.vendor)
                yield describe_struct(type if copied is None else copied, layout)

    @cached_property
    def _effects(self) -> dict[Operation, BufferEffects]:
        return buffer_effects(self._compilation.device_module)

    def promises(self, kernel: str) -> tuple[Promise, ...]:
        compiled, bits = self._compilation.kernels[kernel], self._compilation.index_bits
        count, written = len(compiled.argument_types), self._effects[compiled.function].written
        return tuple(declared_promises(compiled.function, count, written, bits))

    def plan(
        self, kernel: str, shape: Shape, facts: LaunchFacts, site: Location | None, check: bool
    ) -> Plan:
        compiled, chip = self._compilation.kernels[kernel], self._compilation.chip
        compiled.check_launch(shape.grid, shape.block, shape.cluster, site)
        if not 0 <= shape.dynamic_shared_bytes <= chip.max_workgroup_bytes:
            raise Error(
                f"a launch on {chip.name} can have 0 to {chip.max_workgroup_bytes} bytes "
                f"of dynamic shared memory, not {shape.dynamic_shared_bytes}",
                site,
            )
        check = check and self._compilation.has_indices_to_check
        variant = compiled.variant(facts, checks_indices=check)
        # Images with one key share their globals.
        shares = check and self._compilation.has_state
        key = id((compiled.variant(facts) if shares else variant).code)
        (self._checked_codes if check else self._codes)[key] = variant.code
        declared = [field for type in self.kernel_types(kernel) for field in type.fields]
        structs = {at: each for at, each in enumerate(declared) if each.is_struct}
        parameters = tuple(
            (at, structs.get(at) or describe_scalar(type)) for at, type in variant.parameters
        )
        known = () if variant.facts is None else variant.facts.arguments
        assumed = frozenset(at for at, each in enumerate(known) if isinstance(each, int))
        assumed |= {each.position for each in self.promises(kernel)}
        cluster = integers(_function_of(variant).attributes.get("nvvm.cluster_dim"))
        coarse = CoarseLaunch.of(variant.coarsenings, shape.grid, shape.block, site)
        if coarse.grid != shape.grid and prod(shape.cluster or ()) > 1:
            raise Error("cannot coarsen blocks: the launch has clusters", site)
        return Plan(key, variant.name, parameters, cluster, assumed, coarse)

    def machine_code(self, key: int) -> DeviceCode:
        return self._codes[key]

    def image(self, key: int, check: bool, optimized: bool) -> Image:
        from xgpu.simulator.build import build_image

        checked = self._checked_codes.get(key) if check and not optimized else None
        code, source = checked or self._codes[key], self._compilation.source
        module = self._optimized(code) if optimized else code.module
        is_speculative = optimized or (source is not None and source.is_llvm)
        return build_image(module, code.chip, check=check, is_speculative=is_speculative)

    def counting_image(self, key: int) -> Image:
        from xgpu.backend.requests import mark_requests
        from xgpu.simulator.build import build_image
        from xgpu.simulator.observers import counters

        code = self._codes[key]
        mark_requests(module := self._optimized(code), code.chip, code.machine)
        return build_image(module, code.chip, is_speculative=True, observers=[counters.OBSERVER])

    def _optimized(self, code: DeviceCode) -> Operation:
        from xgpu.compiler.optimized_module import optimized_module
        from xgpu.simulator.rules.console import HOST_CALLS

        return optimized_module(code, unlinked=HOST_CALLS + self._compilation.unlinked)

    def warn(self, warning: CheckWarning) -> None:
        if (source := self._compilation.source) is not None:
            source.quote_in(warning)
        warnings.warn(warning, stacklevel=2)

    def write(self, output: bytes) -> None:
        sys.stdout.write(self._decoder.decode(output))


def _function_of(variant: Variant) -> llvm.FuncOp:
    function = lookup_symbol(variant.code.module, variant.name)
    assert isinstance(function, llvm.FuncOp)
    return function
