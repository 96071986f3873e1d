"""Barriers, shuffles and reductions among the threads of a subgroup or a block."""

from typing import ClassVar

from xdsl.dialects.builtin import (
    I32,
    AnyFloat,
    IntegerAttr,
    IntegerType,
    UnitAttr,
    VectorType,
    i1,
    i32,
)
from xdsl.ir import Attribute, Region, SSAValue
from xdsl.irdl import (
    AnyAttr,
    VarConstraint,
    operand_def,
    opt_operand_def,
    opt_prop_def,
    prop_def,
    region_def,
    result_def,
    traits_def,
    var_operand_def,
)
from xdsl.traits import IsolatedFromAbove, IsTerminator, Pure
from xdsl.utils.exceptions import VerifyException
from xdsl.utils.hints import isa
from xdsl.utils.type import get_element_type_or_self

from xgpu.dialects.utils import DialectOp, scalar_type, unit_if
from xgpu.ir import Convergent, Exchanges, Uniform, Uniformity

from .attributes import (
    AllReduceOperation,
    AllReduceOperationAttr,
    BroadcastType,
    BroadcastTypeAttr,
    ShuffleMode,
    ShuffleModeAttr,
)
from .types import INTEGER_OR_FLOAT

_FOR_ANY_NUMBER = (AllReduceOperation.ADD, AllReduceOperation.MUL)


def _verify_lane_value(type: Attribute) -> None:
    is_flat = not isa(type, VectorType) or (
        type.get_num_dims() == 1 and not type.get_num_scalable_dims()
    )
    element = scalar_type(type)
    if not is_flat or not INTEGER_OR_FLOAT.verifies(element):
        raise VerifyException(f"takes an integer, a float or a 1-D vector of those, not {type}")


def _verify_reduces(operation: AllReduceOperation, type: Attribute) -> None:
    element = get_element_type_or_self(type)
    wanted = AnyFloat if operation.endswith("f") else IntegerType
    if operation not in _FOR_ANY_NUMBER and not isinstance(element, wanted):
        raise VerifyException(f"cannot reduce {type} with '{operation}'")


def _verify_power_of_two(what: str, number: IntegerAttr[I32]) -> None:
    if (value := number.value.data) <= 0 or value.bit_count() != 1:
        raise VerifyException(f"{what} {value} is no power of two")


class BarrierOp(DialectOp, op="gpu.barrier"):
    """Waits for every thread of the block, and makes their writes visible."""

    traits = traits_def(Convergent(), Uniform(Uniformity.BLOCK))
    assembly_format = "attr-dict"


class YieldOp(DialectOp, op="gpu.yield"):
    """Ends the region of a reduction or of `gpu.warp_execute_on_lane_0`."""

    values = var_operand_def()
    traits = traits_def(IsTerminator(), Pure())
    assembly_format = "attr-dict ($values^ `:` type($values))?"

    def __init__(self, *values: SSAValue) -> None:
        super().__init__(operands=[values])


class ShuffleOp(DialectOp, op="gpu.shuffle"):
    """Reads `value` from another of the first `width` lanes."""

    T: ClassVar = VarConstraint("T", AnyAttr())

    value = operand_def(T)
    offset = operand_def(i32)
    width = operand_def(i32)
    mode = prop_def(ShuffleModeAttr)
    shuffleResult = result_def(T)
    valid = result_def(i1)
    traits = traits_def(Exchanges())
    assembly_format = "$mode $value `,` $offset `,` $width attr-dict `:` type($value)"

    def __init__(
        self, value: SSAValue, offset: SSAValue, width: SSAValue, mode: ShuffleMode
    ) -> None:
        super().__init__(
            operands=[value, offset, width],
            result_types=[value.type, i1],
            properties={"mode": ShuffleModeAttr(mode)},
        )

    def verify_(self) -> None:
        _verify_lane_value(self.value.type)


class RotateOp(DialectOp, op="gpu.rotate"):
    """Reads `value` from the lane `offset` further on, wrapping round at `width`."""

    T: ClassVar = VarConstraint("T", AnyAttr())

    value = operand_def(T)
    offset = prop_def(IntegerAttr[I32])
    width = prop_def(IntegerAttr[I32])
    rotateResult = result_def(T)
    valid = result_def(i1)
    traits = traits_def(Exchanges())
    assembly_format = "$value `,` $offset `,` $width attr-dict `:` type($value)"

    def __init__(self, value: SSAValue, offset: int, width: int) -> None:
        super().__init__(
            operands=[value],
            result_types=[value.type, i1],
            properties={"offset": IntegerAttr(offset, i32), "width": IntegerAttr(width, i32)},
        )

    def verify_(self) -> None:
        _verify_lane_value(self.value.type)
        _verify_power_of_two("width", self.width)
        offset, width = self.offset.value.data, self.width.value.data
        if not 0 <= offset < width:
            raise VerifyException(f"offset {offset} is not in the range [0, {width})")


class SubgroupBroadcastOp(DialectOp, op="gpu.subgroup_broadcast"):
    """Gives every lane the value of one: `lane`, or the first that is active."""

    T: ClassVar = VarConstraint("T", AnyAttr())

    src = operand_def(T)
    lane = opt_operand_def(i32)
    broadcast_type = prop_def(BroadcastTypeAttr)
    result = result_def(T)
    traits = traits_def(Exchanges(), Uniform(Uniformity.SUBGROUP))
    assembly_format = "$src `,` $broadcast_type ($lane^)? attr-dict `:` type($result)"

    def __init__(self, src: SSAValue, lane: SSAValue | None = None) -> None:
        kind = BroadcastType.FIRST_ACTIVE_LANE if lane is None else BroadcastType.SPECIFIC_LANE
        super().__init__(
            operands=[src, lane],
            result_types=[src.type],
            properties={"broadcast_type": BroadcastTypeAttr(kind)},
        )

    def verify_(self) -> None:
        if (self.broadcast_type.data is BroadcastType.SPECIFIC_LANE) != (self.lane is not None):
            raise VerifyException("takes a lane with 'specific_lane', and only then")


class AllReduceOp(DialectOp, op="gpu.all_reduce"):
    """Combines `value` over the block, with a named operation or with its region."""

    T: ClassVar = VarConstraint("T", INTEGER_OR_FLOAT)

    value = operand_def(T)
    op = opt_prop_def(AllReduceOperationAttr)
    uniform = opt_prop_def(UnitAttr)
    result = result_def(T)
    body = region_def()
    traits = traits_def(Convergent(), Uniform(Uniformity.BLOCK), IsolatedFromAbove())
    assembly_format = (
        "($op^)? $value (`uniform` $uniform^)? $body attr-dict"
        " `:` functional-type(operands, results)"
    )

    def __init__(
        self, value: SSAValue, op: AllReduceOperation | Region, *, uniform: bool = False
    ) -> None:
        super().__init__(
            operands=[value],
            result_types=[value.type],
            properties={
                "op": None if isinstance(op, Region) else AllReduceOperationAttr(op),
                "uniform": unit_if(uniform),
            },
            regions=[op if isinstance(op, Region) else Region()],
        )

    def verify_(self) -> None:
        type, entry = self.value.type, self.body.first_block
        if self.op is not None and entry is None:
            return _verify_reduces(self.op.data, type)
        if self.op is not None or entry is None:
            raise VerifyException("needs either a named operation or a body")
        if entry.arg_types != (type, type):
            raise VerifyException(f"needs a body with two arguments of type {type}")
        yields = [end for block in self.body.blocks if isinstance(end := block.last_op, YieldOp)]
        if not yields or any(tuple(each.operand_types) != (type,) for each in yields):
            raise VerifyException(f"needs a body that yields one {type}")


class SubgroupReduceOp(DialectOp, op="gpu.subgroup_reduce"):
    """Combines `value` over the subgroup, or over each cluster of lanes in it."""

    T: ClassVar = VarConstraint("T", AnyAttr())

    value = operand_def(T)
    op = prop_def(AllReduceOperationAttr)
    uniform = opt_prop_def(UnitAttr)
    cluster_size = opt_prop_def(IntegerAttr[I32])
    cluster_stride = prop_def(IntegerAttr[I32], default_value=IntegerAttr(1, i32))
    result = result_def(T)
    traits = traits_def(
        Convergent(),
        Uniform(lambda op: Uniformity.SUBGROUP if op.cluster_size is None else Uniformity.VARYING),
    )
    assembly_format = (
        "$op $value (`uniform` $uniform^)?"
        " (`cluster` `(` `size` `=` $cluster_size^ (`,` `stride` `=` $cluster_stride^)? `)`)?"
        " attr-dict `:` functional-type(operands, results)"
    )

    def __init__(
        self,
        value: SSAValue,
        op: AllReduceOperation,
        *,
        uniform: bool = False,
        cluster_size: int | None = None,
        cluster_stride: int = 1,
    ) -> None:
        super().__init__(
            operands=[value],
            result_types=[value.type],
            properties={
                "op": AllReduceOperationAttr(op),
                "uniform": unit_if(uniform),
                "cluster_size": None if cluster_size is None else IntegerAttr(cluster_size, i32),
                "cluster_stride": IntegerAttr(cluster_stride, i32),
            },
        )

    def verify_(self) -> None:
        _verify_lane_value(self.value.type)
        _verify_reduces(self.op.data, self.value.type)
        _verify_power_of_two("cluster stride", self.cluster_stride)
        if self.cluster_size is not None:
            _verify_power_of_two("cluster size", self.cluster_size)
        elif self.cluster_stride.value.data != 1:
            raise VerifyException("has a cluster stride, but no cluster size")
