"""A lowered `gpu.module`, and the machine code that its target asks for."""

from typing import TYPE_CHECKING, Any, cast

from xdsl.dialects.builtin import ArrayAttr, DictionaryAttr, StringAttr
from xdsl.ir import Attribute
from xdsl.utils.hints import isa

from xgpu.backend.generator import CodegenOptions
from xgpu.backend.llvm_ir import to_llvm_ir
from xgpu.compiler.cached_code import CachedCode
from xgpu.dialects import gpu
from xgpu.ir.walking import all_ops
from xgpu.support.errors import Error
from xgpu.targets import CHIPS, NVIDIA, Chip, find_chip

if TYPE_CHECKING:
    from xgpu.dialects import nvvm, rocdl


_OLD_NVIDIA_CHIPS = [f"sm_{version}" for version in (50, 52, 53, 60, 61, 62, 70, 72)]
"""Chips that CUDA 13 has dropped, MLIR's default among them. Its driver still reads their PTX."""


class DeviceCode(CachedCode):
    def __init__(
        self,
        module: gpu.ModuleOp,
        target: Attribute | None = None,
        *,
        line_tables: bool = False,
        use_cache: bool = False,
        **options: Any,
    ) -> None:
        """Prepare code for `target`, by default the module's first. `options` override it."""
        target = target or next(iter(module.targets or ()), None)
        if target is None or target.name not in ("nvvm.target", "rocdl.target"):
            hint = "attach one with nvvm-attach-target or rocdl-attach-target"
            raise Error.at(module, "this module has no NVVM or ROCDL target", hint=hint)
        target = cast("nvvm.TargetAttr | rocdl.TargetAttr", target)
        chip = _chip_of(target)
        self.module = module
        """The lowered module, which must not be changed."""
        self.triple = target.triple.data
        text = to_llvm_ir(module, line_tables=line_tables, triple=self.triple)
        stated = _options_of(target)._replace(ptx_version=_ptx_version(module, chip))
        super().__init__(text, chip, stated._replace(**options), use_cache=use_cache)


def _chip_of(target: "nvvm.TargetAttr | rocdl.TargetAttr") -> Chip:
    if (name := target.chip.data) in _OLD_NVIDIA_CHIPS:
        chip = CHIPS["sm_75"]._replace(name=name, ptx_version=61 if name == "sm_72" else 60)
    else:
        chip = find_chip(name)
    if target.name != (fitting := f"{chip.vendor.dialect}.target"):
        raise Error(f"{chip.name} is {chip.vendor.name}'s, so it needs a #{fitting}")
    return chip


def _ptx_version(module: gpu.ModuleOp, chip: Chip) -> int:
    if chip.vendor != NVIDIA:
        return 0
    from xgpu.dialects.nvvm.base import NVVMOp

    return max((op.requires().ptx for op in all_ops(module) if isinstance(op, NVVMOp)), default=0)


def _strings(attribute: Attribute | None) -> tuple[str, ...]:
    return tuple(each.data for each in attribute) if isa(attribute, ArrayAttr[StringAttr]) else ()


def _options_of(target: "nvvm.TargetAttr | rocdl.TargetAttr") -> CodegenOptions:
    flags = (
        target.flags.data if isinstance(target.flags, DictionaryAttr) else dict[str, Attribute]()
    )
    is_fast = "fast" in flags and target.name == "rocdl.target"
    abi = cast(StringAttr, getattr(target, "abi", StringAttr("600"))).data
    return CodegenOptions(
        opt_level=target.O.data,
        features=tuple(filter(None, target.features.data.split(","))),
        libraries=_strings(target.link),
        assembler_options=_strings(flags.get("ptxas-cmd-options")),
        abi_version=int(abi) if abi.isdecimal() else 0,
        flush_denormals="ftz" in flags or "daz" in flags,
        finite_only=is_fast or "finite_only" in flags,
        unsafe_math=is_fast or "unsafe_math" in flags,
        correct_sqrt="fast" not in flags and "unsafe_sqrt" not in flags,
    )
