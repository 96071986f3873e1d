"""Checks lowered code against one chip, so that errors name the user's ops and not LLVM's."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, ClassVar, cast

from xdsl.dialects.builtin import ArrayAttr, IntAttr, StringAttr, UnrealizedConversionCastOp
from xdsl.ir import Attribute, Operation

from xgpu.analysis.chip_limits import check_chip_limits
from xgpu.analysis.functions import is_kernel
from xgpu.analysis.launch_bounds import stated_bounds
from xgpu.analysis.register_budget import RESIDENT_BLOCKS
from xgpu.dialects import DIALECTS, gpu, llvm
from xgpu.dialects.missing_passes import cannot_lower
from xgpu.dialects.utils import StructAttr, reachable_symbols, symbol_name
from xgpu.ir.walking import all_ops
from xgpu.support.errors import Error, Note
from xgpu.targets import AMD, CHIPS, NVIDIA, Chip, Vendor, find_chip
from xgpu.transforms.base import DevicePass, ops_within
from xgpu.transforms.gpu_common.register_budget import check_residency
from xgpu.transforms.utils.assembler_names import fit_names

if TYPE_CHECKING:
    from xgpu.dialects import nvvm, rocdl

    Target = nvvm.TargetAttr | rocdl.TargetAttr


@dataclass(frozen=True)
class SelectChipPass(DevicePass):
    """
    Checks that each `gpu.module` is fully lowered, and that a chip has its ops, its address spaces,
    and room for its launches and its workgroup memory. That chip becomes the module's only target,
    which keeps the flags and libraries of an earlier target of the same vendor. Symbols that its
    assembler cannot spell are renamed, except kernels, which are refused. Workgroup globals of no
    bytes become the launch's dynamic memory.
    """

    name: ClassVar[str] = "gpu-select-chip"

    chip: str = ""
    """The chip, such as sm_90 or gfx942."""

    def run(self, root: Operation) -> None:
        chip = find_chip(self.chip)
        for module in ops_within(root, gpu.ModuleOp):
            ptx_version = _check_ops(module, chip)
            buffers = _workgroup_buffers(module, chip)
            _declare_dynamic(buffers)
            may_overflow = sum(buffers.values()) > _workgroup_limit(chip)
            target = _target(module, chip, ptx_version)
            width = 64 if "+wavefrontsize64" in str(target) else chip.subgroup_size
            for kernel in filter(is_kernel, module.body.block.ops):
                check_chip_limits(stated_bounds(kernel, chip.vendor), chip)
                if may_overflow:
                    _check_workgroup_memory(kernel, buffers, chip)
                if RESIDENT_BLOCKS.of(chip.vendor) in kernel.attributes:
                    used = sum(buffers.get(each, 0) for each in reachable_symbols(kernel))
                    check_residency(kernel, chip, width, used)
            fit_names(module, chip)
            module.targets = ArrayAttr([target])


def target_chip(target: Attribute) -> Chip | None:
    """The chip that an `#nvvm.target` or a `#rocdl.target` names, if xgpu has it."""
    if target.name not in ("nvvm.target", "rocdl.target"):
        return None
    name = cast("Target", target).chip.data
    return find_chip(name) if name.partition(":")[0] in CHIPS else None


def attached_chip(root: Operation, vendor: Vendor | None = None) -> Chip | None:
    targets = (each for module in ops_within(root, gpu.ModuleOp) for each in module.targets or ())
    chips = filter(None, map(target_chip, targets))
    return next((chip for chip in chips if vendor in (None, chip.vendor)), None)


def _check_ops(module: gpu.ModuleOp, chip: Chip) -> int:
    """Raise an error if `chip` lacks an op, and return the oldest PTX version that has them all."""
    ptx_version, casts = chip.ptx_version, list[Operation]()
    for op in all_ops(module.body):
        dialect, needed = op.dialect_name(), None
        if dialect == "llvm":
            if any(map(llvm.is_scalable, op.result_types)):
                raise Error.at(op, f"{chip.name} has no scalable vectors")
            _check_address_spaces(op, chip)
            continue
        if dialect == chip.vendor.dialect == "nvvm":
            requirement = cast("nvvm.NVVMOp", op).requires()
            needed, ptx_version = (
                requirement.missing_on(chip.name),
                max(ptx_version, requirement.ptx),
            )
            needed = needed and f"needs {needed}, not {chip.name}"
        elif dialect == chip.vendor.dialect:
            from xgpu.dialects.rocdl import OnlyOn

            needed = (trait := op.get_trait(OnlyOn)) and trait.missing_on(chip.name)
        elif dialect in ("amdgpu", "nvvm", "rocdl") and (dialect == "nvvm") == (chip.vendor == AMD):
            needed = f"is not for {chip.vendor.name}'s chips, such as {chip.name}"
        elif isinstance(op, UnrealizedConversionCastOp):
            casts.append(op)  # most likely only the trace of an op that is yet to come
        else:
            raise cannot_lower(op)
        if needed:
            raise Error.at(op, f"'{op.name}' {needed}")
    for op in casts:
        raise cannot_lower(op)
    return ptx_version


def _check_address_spaces(op: Operation, chip: Chip) -> None:
    """Raise an error for an address space that `chip` lacks, which LLVM would treat as generic."""
    types = (*op.result_types, *(op.function_type.inputs if isinstance(op, llvm.FuncOp) else ()))
    pointers = (each for each in map(llvm.scalar_type, types) if isinstance(each, llvm.PointerType))
    spaces = [each.address_space for each in pointers]
    for space in (*spaces, *([op.address_space] if isinstance(op, llvm.GlobalOp) else ())):
        if space not in chip.address_spaces:
            hint = f"it has {', '.join(map(str, chip.address_spaces))}"
            raise Error.at(op, f"{chip.name} has no address space {space}", hint=hint)


def _workgroup_buffers(module: gpu.ModuleOp, chip: Chip) -> dict[Operation, int]:
    layout = llvm.DataLayout("e-i64:64")
    return {
        symbol: layout.size(symbol.global_type)
        for symbol in module.body.block.ops
        if isinstance(symbol, llvm.GlobalOp)
        and symbol.addr_space.value.data == chip.vendor.workgroup_space
    }


def _declare_dynamic(buffers: dict[Operation, int]) -> None:
    """An empty buffer stands for the dynamic memory, but LLVM takes only an external one so."""
    for buffer in (cast(llvm.GlobalOp, each) for each, size in buffers.items() if size == 0):
        buffer.linkage, buffer.value = llvm.LinkageAttr(llvm.Linkage.EXTERNAL), None
        if (block := buffer.initializer.first_block) is not None:
            buffer.initializer.erase_block(block)


def _check_workgroup_memory(kernel: Operation, buffers: dict[Operation, int], chip: Chip) -> None:
    sizes = {symbol: buffers[symbol] for symbol in reachable_symbols(kernel) if symbol in buffers}
    if (total := sum(sizes.values())) > (limit := _workgroup_limit(chip)):
        largest = max(sizes, key=sizes.__getitem__)
        more = f"gpu.dynamic_shared_memory can have up to {chip.max_workgroup_bytes} bytes"
        raise Error.at(
            kernel,
            f"kernel '{symbol_name(kernel)}' needs {total} bytes of workgroup memory, "
            f"but {chip.name} allows {limit}",
            hint=more if total <= chip.max_workgroup_bytes else None,
            notes=[Note.at(largest, f"its largest buffer has {sizes[largest]} bytes")],
        )


def _workgroup_limit(chip: Chip) -> int:
    is_lifted = chip.vendor == NVIDIA and chip.sm_suffix == "a"
    return chip.max_workgroup_bytes if is_lifted else chip.max_static_workgroup_bytes


def _target(module: gpu.ModuleOp, chip: Chip, ptx_version: int) -> Attribute:
    name = f"{chip.vendor.dialect}.target"
    kind = next(each for each in DIALECTS[chip.vendor.dialect]().attributes if each.name == name)
    blank = cast(type[StructAttr], kind).of(O=IntAttr(3))
    earlier = cast("Target", next((t for t in module.targets or () if t.name == name), blank))
    features = [each for each in earlier.features.data.split(",") if each]
    features += chip.features if chip.vendor == AMD else [f"+ptx{ptx_version}"]
    changes = {"chip": chip.name, "features": ",".join(dict.fromkeys(features))}
    fields = {key: getattr(earlier, key) for key, _ in earlier.get_irdl_definition().parameters}
    return earlier.of(**fields | {key: StringAttr(value) for key, value in changes.items()})
