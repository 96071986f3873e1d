"""The `nvvm.*` attributes of functions and of their arguments."""

from typing import cast

from xdsl.dialects.builtin import (
    I32,
    ArrayAttr,
    DenseArrayBase,
    DictionaryAttr,
    IntegerAttr,
    UnitAttr,
)
from xdsl.ir import Attribute, Operation
from xdsl.utils.hints import isa

from xgpu.dialects.utils import AttributeVerifier, require

KERNEL = "nvvm.kernel"
MAXNTID = "nvvm.maxntid"
REQNTID = "nvvm.reqntid"
CLUSTER_DIM = "nvvm.cluster_dim"
CLUSTER_MAX_BLOCKS = "nvvm.cluster_max_blocks"
MINCTASM = "nvvm.minctasm"
MAXNREG = "nvvm.maxnreg"
BLOCKS_ARE_CLUSTERS = "nvvm.blocksareclusters"
GRID_CONSTANT = "nvvm.grid_constant"

SIZE_ATTRIBUTES = (MAXNTID, REQNTID, CLUSTER_DIM)
"""The attributes that are an `array<i32: x, y, z>`, whose last dimensions may be left out."""
COUNT_ATTRIBUTES = (CLUSTER_MAX_BLOCKS, MINCTASM, MAXNREG)
"""The attributes that are an integer."""


class FunctionAttributeVerifier(AttributeVerifier):
    def verify_op_attribute(self, op: Operation, name: str, value: Attribute) -> None:
        if name == KERNEL:
            require(op.name == "llvm.func", f"has '{name}', which belongs on an llvm.func")
        elif name in SIZE_ATTRIBUTES:
            require(
                isa(value, DenseArrayBase[I32]) and 1 <= len(value) <= 3,
                f"needs an array of 1 to 3 i32 values as '{name}', not {value}",
            )
        elif name in COUNT_ATTRIBUTES:
            require(isinstance(value, IntegerAttr), f"needs an integer as '{name}', not {value}")
        elif name == BLOCKS_ARE_CLUSTERS:
            require(
                REQNTID in op.attributes and CLUSTER_DIM in op.attributes,
                f"needs '{REQNTID}' and '{CLUSTER_DIM}' with '{name}'",
            )

    def verify_parameter_attribute(
        self, op: Operation, type: Attribute, name: str, value: Attribute, *, is_result: bool
    ) -> None:
        if name != GRID_CONSTANT or is_result:
            return
        require(KERNEL in op.attributes, f"has an argument with '{name}', but is no '{KERNEL}'")
        require(isinstance(value, UnitAttr), f"gives '{name}' a value, but it takes none")
        for argument in cast(ArrayAttr[DictionaryAttr], op.properties["arg_attrs"]):
            require(
                name not in argument.data or "llvm.byval" in argument.data,
                f"has an argument with '{name}' but without 'llvm.byval'",
            )
