"""The `gpu.*` attributes that other dialects' ops may carry."""

from xdsl.dialects import builtin
from xdsl.dialects.builtin import DenseArrayBase, UnitAttr, i32
from xdsl.ir import Attribute, Operation
from xdsl.utils.exceptions import VerifyException
from xdsl.utils.hints import isa

from xgpu.dialects.utils import AttributeVerifier

CONTAINER_MODULE = "gpu.container_module"
"""Marks a `builtin.module` whose functions launch kernels."""

KERNEL = "gpu.kernel"
"""Marks a function that the host may launch."""

KNOWN_SIZES = ("known_block_size", "known_grid_size", "known_cluster_size")


def is_kernel(op: Operation) -> bool:
    """Whether `op` is a kernel, before or after its lowering."""
    return KERNEL in op.attributes


def verify_known_size(name: str, value: Attribute) -> None:
    if not isa(value, DenseArrayBase) or value.elt_type != i32 or len(value) != 3:
        raise VerifyException(f"'{name}' must be an array<i32> of three sizes, not {value}")


class DiscardableAttributes(AttributeVerifier):
    def verify_op_attribute(self, op: Operation, name: str, value: Attribute) -> None:
        if name.removeprefix("gpu.") in KNOWN_SIZES:
            verify_known_size(name, value)
        elif (
            name == CONTAINER_MODULE
            and value == UnitAttr()
            and not isinstance(op, builtin.ModuleOp)
        ):
            raise VerifyException(f"cannot have '{name}', which belongs on a builtin.module")
