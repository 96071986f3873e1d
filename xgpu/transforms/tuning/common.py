"""What the tuning passes share."""

from collections.abc import Iterator, Sequence

from xdsl.ir import Attribute, BlockArgument, Operation
from xdsl.traits import IsTerminator, MemoryEffectKind

from xgpu.analysis.effects import own_effects
from xgpu.analysis.functions import defined_functions, is_kernel
from xgpu.dialects import gpu
from xgpu.ir import Exchanges
from xgpu.ir.effects import MEMORY_ORDER
from xgpu.support.errors import Error
from xgpu.transforms.base import ops_within
from xgpu.transforms.optimize.base import device_modules, dictionaries_of, set_dictionaries


def kernels_to_tune(root: Operation, pass_name: str) -> Iterator[gpu.FuncOp]:
    """Each kernel. One in a form that no tuning pass can change is an error."""
    for launch in ops_within(root, gpu.LaunchOp):
        hint = "run gpu-kernel-outlining first"
        raise Error.at(launch, f"pass '{pass_name}' needs outlined kernels", hint=hint)
    for module in device_modules(root):
        for kernel in filter(is_kernel, defined_functions(module)):
            if not isinstance(kernel, gpu.FuncOp):
                raise Error.at(kernel, f"pass '{pass_name}' needs a gpu.func, not '{kernel.name}'")
            yield kernel


def is_subgroup_op(op: Operation) -> bool:
    """Whether what `op` does depends on which threads make up a subgroup, and on nothing wider."""
    if Exchanges.find(op) or isinstance(op, gpu.SubgroupReduceOp | gpu.LaneIdOp):
        return True
    types = (*op.operand_types, *op.result_types)
    return not op.regions and any(isinstance(each, gpu.MMAMatrixType) for each in types)


def has_unknown_effects(op: Operation) -> bool:
    """Whether `op` may do anything. The collectives of the gpu dialect are understood."""
    if isinstance(op, gpu.BarrierOp | gpu.AllReduceOp) or is_subgroup_op(op):
        return False
    return own_effects(op) is None and not op.has_trait(IsTerminator, value_if_unregistered=False)


def is_atomic_or_fence(op: Operation) -> bool:
    effects = own_effects(op) or ()
    reads, writes = (
        {each.value for each in effects if each.kind is kind}
        for kind in (MemoryEffectKind.READ, MemoryEffectKind.WRITE)
    )
    return bool(reads & writes) or any(each.resource == MEMORY_ORDER for each in effects)


def add_attributions(
    kernel: gpu.FuncOp, types: Sequence[Attribute], likes: Sequence[BlockArgument] = ()
) -> list[BlockArgument]:
    """
    New buffers of `types`. Each has the kind and the attributes of the attribution that stands at
    its place in `likes`; with none, it is private.
    """
    names = ("workgroup_attrib_attrs", "private_attrib_attrs")
    groups = (kernel.workgroup_attributions, kernel.private_attributions)
    shared, private = (
        dictionaries_of(kernel, name, len(group)) for name, group in zip(names, groups, strict=True)
    )
    stated = dict(zip((*groups[0], *groups[1]), (*shared, *private), strict=True))
    is_shared, added = set(groups[0]), list[BlockArgument]()
    for type, like in zip(types, likes or [None] * len(types), strict=True):
        if like in is_shared:
            added.append(kernel.add_workgroup_attribution(type))
        else:
            added.append(kernel.entry.insert_arg(type, len(kernel.entry.args), kernel.location))
        (shared if like in is_shared else private).append({} if like is None else stated[like])
    for name, dictionaries in zip(names, (shared, private), strict=True):
        set_dictionaries(kernel, name, dictionaries)
    return added
