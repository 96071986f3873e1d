"""One module on its way to one chip."""

from collections.abc import Generator
from contextlib import contextmanager, nullcontext
from functools import cached_property
from typing import Any

from xdsl.context import Context
from xdsl.dialects.builtin import ModuleOp, StringAttr, UnitAttr
from xdsl.ir import Block, Operation, Region

from xgpu.analysis.bounds import LaunchBounds
from xgpu.analysis.chip_limits import check_chip_limits
from xgpu.analysis.coarsening import LAUNCHED_BY_XGPU
from xgpu.analysis.data_layout import DataLayout
from xgpu.analysis.facts import LaunchFacts
from xgpu.analysis.functions import is_function, is_kernel
from xgpu.analysis.launch_bounds import EXPORTED, check_site
from xgpu.analysis.launch_sites import launch_sites
from xgpu.analysis.register_budget import REGISTERS, RESIDENT_BLOCKS
from xgpu.analysis.variables import written_globals
from xgpu.compiler.default_pipeline import default_pipeline
from xgpu.compiler.device_code import DeviceCode
from xgpu.compiler.foreign import intended_chip, retarget
from xgpu.compiler.inputs import own_copy
from xgpu.compiler.kernels import KernelVariants
from xgpu.compiler.options import Options
from xgpu.compiler.phases import (
    Phases,
    flattened,
    for_any_arguments,
    has_pass,
    patterns_in,
    with_index_checks,
)
from xgpu.compiler.pipeline import Pipeline, is_stock
from xgpu.dialects import gpu, llvm
from xgpu.ir.walking import all_ops
from xgpu.support.errors import Error
from xgpu.support.limits import room_for_large_input
from xgpu.syntax.source import Source
from xgpu.targets import Chip
from xgpu.transforms.base import ArgumentPass
from xgpu.transforms.conversion import UserTypes
from xgpu.transforms.gpu_common.lowering import GpuLoweringPass
from xgpu.transforms.optimize.specialization import Specializer
from xgpu.transforms.parallel_loops_to_gpu import refuse_mapped_loops
from xgpu.transforms.select_chip import attached_chip
from xgpu.transforms.utils.signatures import retype_kernels


class Compilation:
    unlinked: tuple[str, ...] = ()
    """The prefixes of library functions that stay calls in the optimised code that is simulated."""

    @room_for_large_input
    def __init__(
        self,
        source: Source | ModuleOp,
        chip: Chip | None,
        options: Options | None = None,
        pipeline: Pipeline | None = None,
        *,
        context: Context | None = None,
        first: str = "",
    ) -> None:
        """
        The chip is by default the one that the module names as its target. `first` names passes to
        run before the pipeline.
        """
        self.source = source if isinstance(source, Source) else None
        self.options = options or Options()
        module = own_copy(source, context, may_be_from_xdsl=self.options.offload)
        if (chip := chip or attached_chip(module) or intended_chip(module)) is None:
            raise Error("no target was given", hint="name a chip, such as sm_90 or gfx942")
        self.chip = chip
        self.pipeline = pipeline or default_pipeline(chip, self.options)
        if first:
            self.pipeline = Pipeline((*Pipeline.of(first).stages, *self.pipeline.stages))
        self.patterns = patterns_in(self.pipeline)
        """The user's rules, which also serve host code."""
        self._phases = Phases.of(self.pipeline)
        with self.quoted_in_errors():
            retarget(module, chip)
            _wrap_bare_kernels(module)
            is_mixed = has_pass(self._phases.program, ArgumentPass)
            self._given = module.clone() if is_mixed or _public_kernels(module) else None
            """The input, if not all code can start from `outlined`."""
            self.outlined = self._outline(for_any_arguments(self._phases.program), module)
            """Host code, and at most one `gpu.module`. It must not change."""
            refuse_mapped_loops(self.outlined)
            self.kernels = self._find_kernels()

    @contextmanager
    def quoted_in_errors(self) -> Generator[None]:
        """Surrounds all work on this program's IR."""
        quoting = nullcontext() if self.source is None else self.source.quoted_in_errors()
        with quoting, room_for_large_input:
            yield

    @cached_property
    @room_for_large_input
    def outlined_to_emit(self) -> ModuleOp:
        """Like `outlined`, but anyone may launch the public kernels of the input."""
        if self._given is None:
            return self.outlined
        module = self._given.clone()
        for kernel in _public_kernels(module):
            kernel.attributes[EXPORTED] = UnitAttr()
        with self.quoted_in_errors():
            return self._outline(self._phases.program, module)

    @cached_property
    def lowered(self) -> ModuleOp:
        """The module after the whole pipeline. Its kernels may rely on what its host passes."""
        with self.quoted_in_errors():
            return self._phases.device.apply_to_own(self.outlined_to_emit.clone())

    @cached_property
    def code(self) -> DeviceCode:
        """The device code of `lowered`."""
        with self.quoted_in_errors():
            return self._generate(self.lowered)

    @property
    def device_module(self) -> gpu.ModuleOp:
        """The `gpu.module` of `outlined`."""
        return _device_module(self.outlined)

    @cached_property
    def has_state(self) -> bool:
        """Whether a run can leave something in a global for the next."""
        return bool(written_globals(self.outlined))

    @cached_property
    def has_indices_to_check(self) -> bool:
        from xgpu.transforms.index_checks import has_indexed_accesses

        return has_indexed_accesses(self.device_module)

    @cached_property
    def index_bits(self) -> int:
        """The width of `index` in device code."""
        stated = (getattr(each, "index_bitwidth", 0) for each in flattened(self.pipeline))
        return next(filter(None, stated), 0) or DataLayout.at(self.device_module).index_bitwidth

    @cached_property
    def _general_code(self) -> DeviceCode:
        return self._compile_alone(self.device_module.clone())

    @cached_property
    def _specializer(self) -> Specializer:
        return Specializer(self.device_module)

    @cached_property
    def _checked_general_code(self) -> DeviceCode:
        return self._compile_alone(self.device_module.clone(), checks=True)

    def _outline(self, passes: Pipeline, module: ModuleOp) -> ModuleOp:
        retype_kernels(passes.apply_to_own(module), UserTypes(self.patterns).substitute)
        blocks, registers = self.options.min_resident_blocks, self.options.max_registers
        if (blocks or registers) and not has_pass(self._phases.device, GpuLoweringPass):
            message = (
                "'min_resident_blocks' and 'max_registers' need a pipeline that lowers kernels"
            )
            raise Error(message, hint="add convert-gpu-to-nvvm or convert-gpu-to-rocdl")
        for spellings, value in ((RESIDENT_BLOCKS, blocks), (REGISTERS, registers)):
            for kernel in filter(is_kernel, module.walk()) if value else ():
                spellings.replace(kernel, value)
        return module

    def _compile_alone(self, device: gpu.ModuleOp, *, checks: bool = False) -> DeviceCode:
        """Compile `device` without host code, so that nothing can be assumed from that."""
        device.attributes[LAUNCHED_BY_XGPU] = UnitAttr()
        module = ModuleOp([device])
        module.attributes = dict(self.outlined.attributes)
        passes = for_any_arguments(self._phases.device)
        return self._generate(
            (with_index_checks(passes) if checks else passes).apply_to_own(module)
        )

    def _compile_variant(self, kernel: str, facts: LaunchFacts | None, checks: bool) -> DeviceCode:
        with self.quoted_in_errors():
            # Specializing makes ops that a pipeline which starts from lowered IR would leave.
            lowers = has_pass(self._phases.device, GpuLoweringPass) or any(
                isinstance(op, gpu.FuncOp) for op in self.device_module.body.block.ops
            )
            is_wanted = self.options.optimize and lowers
            if facts is None or not is_wanted or self._specializer.has_state:
                return self._checked_general_code if checks else self._general_code
            return self._compile_alone(self._specializer.specialize(kernel, facts), checks=checks)

    def _generate(self, lowered: ModuleOp) -> DeviceCode:
        use_cache = all(map(is_stock, self.pipeline))
        fast: dict[str, Any] = {"correct_sqrt": False} if self.options.fastmath else {}
        return DeviceCode(
            _device_module(lowered),
            line_tables=self.options.line_tables,
            use_cache=use_cache,
            **fast,
        )

    def _find_kernels(self) -> dict[str, KernelVariants]:
        modules = [op for op in self.outlined.ops if isinstance(op, gpu.ModuleOp)]
        sites = launch_sites(self.outlined)
        kernels: list[KernelVariants] = []
        is_bare = any(
            getattr(each, "use_bare_ptr_memref_call_conv", False)
            for each in flattened(self.pipeline)
        )
        for function in (op for module in modules for op in module.body.block.ops):
            if is_kernel(function) and is_function(function):
                hardware = LaunchBounds.of_hardware(self.chip.vendor)
                for site in sites.get(function, ()):
                    check_chip_limits(check_site(hardware, site), self.chip)
                kernel = KernelVariants(
                    function, self.chip, self._compile_variant, has_bare_pointers=is_bare
                )
                for site in sites.get(function, ()):
                    check_site(kernel.bounds, site)
                kernels.append(kernel)
        return {kernel.name: kernel for kernel in kernels}


def _public_kernels(module: ModuleOp) -> list[Operation]:
    """The public kernels that the module launches."""
    public = (None, StringAttr("public"))
    return [op for op in launch_sites(module) if op.get_attr_or_prop("sym_visibility") in public]


def _wrap_bare_kernels(module: ModuleOp) -> None:
    """A module that has kernels at its top level, as `mlir-translate` takes it, is device code."""
    if any(is_kernel(op) for op in module.ops):
        body = module.body.detach_block(module.body.block)
        device = gpu.ModuleOp("kernels", Region(body))
        device.location, device.attributes, module.attributes = (
            module.location,
            module.attributes,
            {},
        )
        module.body.add_block(Block([device]))


def _device_module(module: ModuleOp) -> gpu.ModuleOp:
    found = [op for op in all_ops(module) if isinstance(op, gpu.ModuleOp)]
    if len(found) > 1:
        hint = "gpu-merge-modules joins those that are directly in the top-level module"
        raise Error.at(found[1], "only one 'gpu.module' can be compiled at a time", hint=hint)
    if not found:
        hint = "that is a gpu.launch or a gpu.module; --offload, or offload=True, makes "
        hint += "launches of stencils, linalg ops and parallel loops"
        if any(isinstance(op, llvm.FuncOp) for op in module.ops):
            hint += "; in LLVM IR, a kernel is defined as ptx_kernel or amdgpu_kernel"
        raise Error("the module has no device code", hint=hint)
    return found[0]
