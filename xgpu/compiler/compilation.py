"""One module on its way to one chip."""

from collections.abc import Generator
from contextlib import contextmanager, nullcontext
from functools import cached_property

from xdsl.dialects.builtin import ModuleOp
from xdsl.ir import Block, Region
from xdsl.passes import ModulePass

from xgpu.analysis.facts import LaunchFacts
from xgpu.analysis.functions import is_function, is_kernel
from xgpu.analysis.launch_bounds import check_site, function_bounds
from xgpu.analysis.launch_sites import launch_sites
from xgpu.compiler.default_pipeline import SHARED_STAGES, SITE_STAGE, default_pipeline
from xgpu.compiler.device_code import DeviceCode
from xgpu.compiler.inputs import own_copy
from xgpu.compiler.kernels import Kernel
from xgpu.compiler.options import Options
from xgpu.compiler.pipeline import Pipeline, is_stock
from xgpu.compiler.pipeline_syntax import Nested
from xgpu.dialects import gpu
from xgpu.errors import Error
from xgpu.syntax.source import Source
from xgpu.targets import Chip
from xgpu.transforms.optimize.specialization import Specializer
from xgpu.transforms.select_chip import attached_chip


class Compilation:
    def __init__(
        self,
        source: Source | ModuleOp,
        chip: Chip | None,
        options: Options | None = None,
        pipeline: Pipeline | None = None,
    ) -> None:
        """Without a `chip`, it is the one that the module names as its target."""
        self.source = source if isinstance(source, Source) else None
        self.options = options or Options()
        module = own_copy(source)
        if (chip := chip or attached_chip(module)) is None:
            raise Error("no target was given", hint="name a chip, such as sm_90 or gfx942")
        self.chip = chip
        self.pipeline = pipeline or default_pipeline(chip, self.options)
        with self.quoted_in_errors():
            _wrap_bare_kernels(module)
            self.outlined = self._run(module, *SHARED_STAGES)
            """Host code, and at most one `gpu.module`. It must not change."""
            self.kernels = self._find_kernels()

    @contextmanager
    def quoted_in_errors(self) -> Generator[None]:
        with nullcontext() if self.source is None else self.source.quoted_in_errors():
            yield

    @cached_property
    def lowered(self) -> ModuleOp:
        """With host code as the pipeline left it. It may rely on what that passes to kernels."""
        with self.quoted_in_errors():
            return self._run(self.outlined.clone(), SITE_STAGE, *self._later_stages())

    @cached_property
    def code(self) -> DeviceCode:
        """The device code of `lowered`."""
        with self.quoted_in_errors():
            return self._generate(self.lowered)

    @cached_property
    def _general_code(self) -> DeviceCode:
        return self._compile_alone(_device_module(self.outlined).clone())

    @cached_property
    def _specializer(self) -> Specializer:
        return Specializer(_device_module(self.outlined))

    def _compile_alone(self, device: gpu.ModuleOp) -> DeviceCode:
        """Without host code, so that nothing can be assumed from it."""
        module = ModuleOp([device])
        module.attributes = dict(self.outlined.attributes)
        return self._generate(self._run(module, *self._later_stages()))

    def _compile_variant(self, kernel: str, facts: LaunchFacts | None) -> DeviceCode:
        with self.quoted_in_errors():
            # Specializing makes ops that a pipeline which starts from lowered IR would leave.
            lowers = any(stage.name == "lower" and stage.passes for stage in self.pipeline.stages)
            is_wanted = self.options.optimize and lowers
            if facts is None or not is_wanted or self._specializer.has_state:
                return self._general_code
            return self._compile_alone(self._specializer.specialize(kernel, facts))

    def _later_stages(self) -> list[str]:
        earlier = (*SHARED_STAGES, SITE_STAGE)
        return [stage.name for stage in self.pipeline.stages if stage.name not in earlier]

    def _run(self, module: ModuleOp, *stages: str) -> ModuleOp:
        part = Pipeline(tuple(each for each in self.pipeline.stages if each.name in stages))
        return part.apply(module)

    def _generate(self, lowered: ModuleOp) -> DeviceCode:
        use_cache = all(map(is_stock, self.pipeline))
        return DeviceCode(
            _device_module(lowered), line_tables=self.options.line_tables, use_cache=use_cache
        )

    def _find_kernels(self) -> dict[str, Kernel]:
        modules = [op for op in self.outlined.ops if isinstance(op, gpu.ModuleOp)]
        sites = launch_sites(self.outlined)
        kernels: list[Kernel] = []
        is_bare = any(map(_passes_bare_pointers, self.pipeline))
        for function in (op for module in modules for op in module.body.block.ops):
            if is_kernel(function) and is_function(function):
                bounds = function_bounds(function, self.chip.vendor)
                for site in sites.get(function, ()):
                    check_site(bounds, site)
                kernels.append(
                    Kernel(function, bounds, self._compile_variant, has_bare_pointers=is_bare)
                )
        return {kernel.name: kernel for kernel in kernels}


def _passes_bare_pointers(each: ModulePass) -> bool:
    if isinstance(each, Nested):
        return any(map(_passes_bare_pointers, each.passes))
    return getattr(each, "use_bare_ptr_memref_call_conv", False)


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
    found = [op for op in module.walk() if isinstance(op, gpu.ModuleOp)]
    if len(found) > 1:
        hint = "gpu-merge-modules joins those that are directly in the top-level module"
        raise Error.at(found[1], "only one 'gpu.module' can be compiled at a time", hint=hint)
    if not found:
        hint = "that is a gpu.launch or a gpu.module; gpu-map-parallel-loops and "
        hint += "convert-parallel-loops-to-gpu make the first from an scf.parallel"
        raise Error("the module has no device code", hint=hint)
    return found[0]
