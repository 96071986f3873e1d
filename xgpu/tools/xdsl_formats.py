"""The frontend and the targets that xgpu adds to `xdsl-opt`."""

from dataclasses import dataclass
from typing import IO, ClassVar

from xdsl.context import Context
from xdsl.dialects.builtin import ModuleOp
from xdsl.targets.mlir import MLIRTarget
from xdsl.utils.frontend import Frontend
from xdsl.utils.target import Target

from xgpu.backend.llvm_ir import to_llvm_ir
from xgpu.compiler.compilation import Compilation
from xgpu.compiler.options import Options
from xgpu.dialects import DIALECTS, gpu
from xgpu.support.errors import Error
from xgpu.syntax.adoption import adopt
from xgpu.syntax.parser import parse
from xgpu.syntax.printer import to_text
from xgpu.syntax.source import Source
from xgpu.targets import AMD, NVIDIA, Vendor, find_chip
from xgpu.transforms.select_chip import attached_chip, target_chip
from xgpu.xdsl_ext.exceptions import as_diagnostics
from xgpu.xdsl_ext.internals import swap_dialects
from xgpu.xdsl_ext.opt_run import use_formats


def use_xgpu_syntax() -> None:
    """Give xgpu's parser and printer to the run of `xdsl-opt` that is calling, and no other."""
    use_formats(XGPUFrontend.name, lambda: _XGPUTarget)


@dataclass(frozen=True)
class XGPUFrontend(Frontend):
    name = "xgpu"

    def parse(self, ctx: Context, input: IO[bytes], input_name: str) -> ModuleOp:
        use_xgpu_syntax()
        swap_dialects(ctx, DIALECTS)
        with as_diagnostics():
            return parse(Source.decode(input.read(), input_name), ctx)


@dataclass(frozen=True)
class _XGPUTarget(MLIRTarget):
    """xgpu's printer. xDSL's loses the sign of a zero in a dense attribute, among other things."""

    def emit(self, ctx: Context, module: ModuleOp, output: IO[str]) -> None:
        if self.syntax_highlight:
            return super().emit(ctx, module, output)
        with as_diagnostics():
            adopt(module)
        generic, locations = self.print_generic_format, self.print_debuginfo
        output.write(to_text(module, ctx, generic=generic, locations=locations) + "\n")


@dataclass(frozen=True)
class LLVMIRTarget(Target):
    """LLVM IR, of the device code if there is a `gpu.module`, and else the whole module."""

    name = "llvm-ir"

    line_tables: bool = False

    def emit(self, ctx: Context, module: ModuleOp, output: IO[str]) -> None:
        with as_diagnostics():
            adopt(module)
            devices = [op for op in module.ops if isinstance(op, gpu.ModuleOp)]
            if len(devices) > 1:
                hint = "join them with gpu-merge-modules"
                raise Error.at(devices[1], "LLVM IR can hold only one 'gpu.module'", hint=hint)
            output.write(to_llvm_ir(next(iter(devices), module), line_tables=self.line_tables))


@dataclass(frozen=True)
class _AssemblyTarget(Target):
    vendor: ClassVar[Vendor]

    chip: str | None = None
    """By default, the chip of the attached target."""

    def emit(self, ctx: Context, module: ModuleOp, output: IO[str]) -> None:
        with as_diagnostics():
            adopt(module)
            output.write(self._embedded(module) or self._compiled(module))

    def _embedded(self, module: ModuleOp) -> str:
        """The assembly that `gpu-module-to-binary` left in the module."""
        binaries = [op for op in module.ops if isinstance(op, gpu.BinaryOp)]
        texts: list[str] = []
        for binary in binaries:
            for each in binary.objects:
                chip = target_chip(each.target)
                is_wanted = chip and chip.vendor == self.vendor and self.chip in (None, chip.name)
                if is_wanted and each.format.data is gpu.CompilationTarget.ASSEMBLY:
                    texts.append(each.object.data.decode())
                    break
            else:
                message = f"this binary holds no assembly for {self.chip or self.vendor.name}"
                raise Error.at(binary, message, hint="make it with the format 'isa'")
        return "".join(texts)

    def _compiled(self, module: ModuleOp) -> str:
        chip = find_chip(self.chip) if self.chip else attached_chip(module, self.vendor)
        if chip is None or chip.vendor != self.vendor:
            example = "sm_90" if self.vendor == NVIDIA else "gfx942"
            hint = f"name one, as in -t '{self.name}{{chip={example}}}'"
            raise Error(
                f"the target '{self.name}' needs one of {self.vendor.name}'s chips", hint=hint
            )
        return Compilation(module, chip, Options(optimize=False, infer=False)).code.assembly


@dataclass(frozen=True)
class PTXTarget(_AssemblyTarget):
    name = "ptx"
    vendor = NVIDIA


@dataclass(frozen=True)
class AMDGCNTarget(_AssemblyTarget):
    name = "amdgcn"
    vendor = AMD
