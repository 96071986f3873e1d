"""The pass that lowers a `gpu.module`, whichever the vendor."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from importlib import import_module

from xdsl.dialects.builtin import UnitAttr
from xdsl.ir import Operation

from xgpu.analysis.functions import is_function, is_kernel
from xgpu.analysis.launch_bounds import check_site, stated_bounds
from xgpu.analysis.launch_sites import launch_sites
from xgpu.dialects import gpu, llvm
from xgpu.dialects.core import func
from xgpu.dialects.missing_passes import cannot_lower
from xgpu.ir.walking import all_ops
from xgpu.support.errors import Error
from xgpu.support.extensions import any_in_use
from xgpu.targets import AMD, NVIDIA
from xgpu.transforms.base import DevicePass, FlatteningPass, ops_within
from xgpu.transforms.canonicalize import canonicalize
from xgpu.transforms.conversion import (
    ConversionPass,
    Patterns,
    RulesOnDemand,
    TypeConverter,
    UserTypes,
    convert,
    extension_rules,
)
from xgpu.transforms.to_llvm import math
from xgpu.transforms.to_llvm.func import C_INTERFACE
from xgpu.transforms.utils import small_floats
from xgpu.transforms.utils.signatures import retype_kernels
from xgpu.transforms.utils.views import View

from . import all_reduce, functions, indices, subgroups
from .address_spaces import add_gpu_spaces
from .register_budget import lower_budget, warn_of_stray_budget
from .vendor import VendorLowering

_OTHER_KERNELS = {NVIDIA: llvm.CConv.AMDGPU_KERNEL, AMD: llvm.CConv.PTX_KERNEL}
CORE_DIALECTS = ("arith", "cf", "func", "index", "math", "memref", "ub", "complex", "vector")


@dataclass(frozen=True)
class GpuLoweringPass(ConversionPass, DevicePass, FlatteningPass, ABC):
    index_bitwidth: int = 0
    """The width of `index`; 0 takes it from the data layout, or else 64."""
    use_bare_ptr_memref_call_conv: bool = False
    """Pass each memref, which must have a static shape and layout, as one pointer."""
    allowed_dialects: tuple[str, ...] = ()
    """Besides gpu, lower only these."""
    c_wrappers: bool = field(default=True, kw_only=True)
    """Give each `func.func` a C wrapper, as MLIR always does."""
    fold: bool = field(default=True, kw_only=True)
    """First fold constants and remove dead code, as MLIR always does."""
    forward_fields: bool = field(default=False, kw_only=True)
    """Take a field of a memref's descriptor from where it was put in, which makes fewer ops."""

    @abstractmethod
    def prepare(self, module: gpu.ModuleOp) -> VendorLowering: ...

    @abstractmethod
    def vendor_rules(
        self, module: gpu.ModuleOp, lowering: VendorLowering, types: TypeConverter
    ) -> Patterns:
        """The vendor's rules, which go before the shared ones. Their types are added to `types`."""

    def run(self, root: Operation) -> None:
        for name in set(self.allowed_dialects) - {*CORE_DIALECTS, "gpu", "llvm", "nvvm", "rocdl"}:
            raise Error(f"pass '{self.name}' has no lowering for the dialect '{name}'")
        retype_kernels(root, UserTypes(self.patterns).substitute)
        sites = launch_sites(root)
        for module in ops_within(root, gpu.ModuleOp):
            self._lower(module, sites)

    def _lower(
        self, module: gpu.ModuleOp, sites: Mapping[Operation, Sequence[gpu.LaunchFuncOp]]
    ) -> None:
        lowering = self.prepare(module)
        for function in filter(is_function, module.body.block.ops):
            _mark_kernel(function, lowering, sites.get(function, ()))
            if isinstance(function, func.FuncOp) and self.c_wrappers:
                function.attributes[C_INTERFACE] = UnitAttr()
        ops = all_ops(module)
        for op in ops:
            if isinstance(op, gpu.BoundedOp) and op.bound is not None:
                lowering.bounds.extent(op)  # refuses a contradiction, in the input's terms
        if self.fold:
            canonicalize(module, rewrites=False)
        if self._allows("vector") and any(op.dialect_name() == "vector" for op in ops):
            import_module("xgpu.transforms.to_llvm.vector").simplify_vectors(module)
        unconditional = all_reduce.unconditional_collectives(module)
        # A function must own its buffers before it is lowered.
        if any(isinstance(op, gpu.AllReduceOp) for op in ops):
            convert(module, [all_reduce.RULES.bind(lowering.bounds, unconditional, False)])
        types = self._type_converter(module, lowering)
        rules = [
            *self.patterns,
            *extension_rules(),
            subgroups.WIDE_SHUFFLES,
            *self.vendor_rules(module, lowering, types),
            functions.RULES.bind(lowering),
            indices.RULES.bind(lowering),
            subgroups.RULES.bind(lowering, unconditional),
            *(_rules_of(name) for name in CORE_DIALECTS if self._allows(name)),
            *([small_floats.RULES] if self._allows("arith") else []),
            *([math.EXPANSIONS] if self._allows("math") else []),
        ]
        convert(module, rules, types)
        # Users' rules may build ops whose passes have run already.
        may_build = (self.patterns or any_in_use()) and not any(map(_is_structured, ops))
        if may_build and any(map(_is_structured, module.walk())):
            import_module("xgpu.transforms.structured").lower_structured(module)
            convert(module, rules, types)
        for op in (op for op in module.body.walk() if op.dialect_name() == "gpu"):
            raise cannot_lower(op)
        lowering.finish(module)

    def _allows(self, dialect: str) -> bool:
        return not self.allowed_dialects or dialect in self.allowed_dialects

    def _type_converter(self, module: gpu.ModuleOp, lowering: VendorLowering) -> TypeConverter:
        vendor = lowering.vendor
        types = TypeConverter(
            module,
            index_bitwidth=self.index_bitwidth,
            bare_pointers=self.use_bare_ptr_memref_call_conv,
            stack_space=vendor.private_space,
        )
        types.forwards_fields = self.forward_fields
        add_gpu_spaces(types, vendor)
        return types


def _is_structured(op: Operation) -> bool:
    return op.dialect_name() in ("affine", "scf") or isinstance(op, View)


def _rules_of(dialect: str) -> RulesOnDemand:
    return RulesOnDemand(dialect, lambda: import_module(f"xgpu.transforms.to_llvm.{dialect}").RULES)


def _mark_kernel(
    function: Operation, lowering: VendorLowering, launches: Sequence[gpu.LaunchFuncOp]
) -> None:
    bounds = stated_bounds(function, lowering.vendor)
    if not is_kernel(function):
        warn_of_stray_budget(function)
        return
    for launch in launches:
        check_site(bounds, launch)
    function.attributes |= lowering.kernel_attributes(function, bounds, launches)
    lower_budget(function, lowering)
    # What the other vendor's attributes say is part of the bounds by now.
    other = f"{(AMD if lowering.vendor == NVIDIA else NVIDIA).dialect}."
    function.attributes = {k: v for k, v in function.attributes.items() if not k.startswith(other)}
    # The vendor's mark gives it the right convention, also if it had the other vendor's.
    if isinstance(function, llvm.FuncOp) and function.cconv.data == _OTHER_KERNELS[lowering.vendor]:
        function.cconv = llvm.CConvAttr(llvm.CConv.C)
