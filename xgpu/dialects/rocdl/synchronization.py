"""Barriers, waits for memory counters, and hints to the instruction scheduler."""

from xdsl.dialects.builtin import IntegerAttr, i1, i16, i32
from xdsl.ir import SSAValue
from xdsl.irdl import operand_def, result_def, traits_def

from xgpu.dialects.llvm.types import PointerType
from xgpu.dialects.utils import DialectOp
from xgpu.ir import Convergent

from .availability import BEFORE_GFX1250, FROM_GFX12, GFX1250
from .base import AMDGCNOp, immediate


class BarrierOp(DialectOp, op="rocdl.barrier"):
    """Waits for the workgroup, and makes its earlier writes visible."""

    traits = traits_def(Convergent())
    assembly_format = "attr-dict"


class SynchronizingOp(AMDGCNOp):
    traits = traits_def(Convergent())


class SBarrierOp(SynchronizingOp, op="rocdl.s.barrier"):
    """Waits for the workgroup, without ordering memory."""

    assembly_format = "attr-dict"


class BarrierIdOp(SynchronizingOp):
    """Acts on the split barrier `id`; -1 is the workgroup's."""

    id = immediate(i32)
    assembly_format = "`id` `=` $id attr-dict"
    IMMEDIATES = ("id",)

    def __init__(self, id: int) -> None:
        super().__init__(properties={"id": IntegerAttr(id, i32)})


class BarrierSignalOp(BarrierIdOp, op="rocdl.s.barrier.signal", on=FROM_GFX12): ...


class ShortBarrierIdOp(SynchronizingOp):
    """Waits at, or leaves, the split barrier `id`."""

    id = immediate(i16)
    assembly_format = "`id` `=` $id attr-dict"
    IMMEDIATES = ("id",)

    def __init__(self, id: int) -> None:
        super().__init__(properties={"id": IntegerAttr(id, i16)})


class BarrierWaitOp(ShortBarrierIdOp, op="rocdl.s.barrier.wait", on=FROM_GFX12): ...


class BarrierLeaveOp(ShortBarrierIdOp, op="rocdl.s.barrier.leave", on=FROM_GFX12): ...


class BarrierSignalIsfirstOp(SynchronizingOp, op="rocdl.s.barrier.signal.isfirst", on=FROM_GFX12):
    """Signals the barrier `id`, and tells whether this wavefront was the first to."""

    id = immediate(i32)
    res = result_def(i1)
    assembly_format = "`id` `=` $id attr-dict `->` type($res)"
    IMMEDIATES = ("id",)

    def __init__(self, id: int) -> None:
        super().__init__(result_types=[i1], properties={"id": IntegerAttr(id, i32)})


class GetBarrierStateOp(SynchronizingOp, op="rocdl.s.get.barrier.state", on=FROM_GFX12):
    """The counts of members and signals of the barrier `id`."""

    id = immediate(i32)
    res = result_def(i32)
    assembly_format = "`id` `=` $id attr-dict `->` type($res)"
    IMMEDIATES = ("id",)

    def __init__(self, id: int) -> None:
        super().__init__(result_types=[i32], properties={"id": IntegerAttr(id, i32)})


class NamedBarrierOp(SynchronizingOp, on=FROM_GFX12):
    """Acts on the barrier object at `ptr`."""

    ptr = operand_def(PointerType(3))
    assembly_format = "$ptr attr-dict `:` type($ptr)"

    def __init__(self, ptr: SSAValue) -> None:
        super().__init__(operands=[ptr])


class BarrierJoinOp(NamedBarrierOp, op="rocdl.s.barrier.join"): ...


class WakeupBarrierOp(NamedBarrierOp, op="rocdl.s.wakeup.barrier", on=GFX1250): ...


class GetNamedBarrierStateOp(SynchronizingOp, op="rocdl.s.get.named.barrier.state", on=FROM_GFX12):
    """The counts of members and signals of the barrier object at `ptr`."""

    ptr = operand_def(PointerType(3))
    res = result_def(i32)
    assembly_format = "$ptr attr-dict `:` type($ptr) `->` type($res)"

    def __init__(self, ptr: SSAValue) -> None:
        super().__init__(operands=[ptr], result_types=[i32])


class BarrierMembersOp(SynchronizingOp, on=FROM_GFX12):
    """Sets how many wavefronts the barrier object at `ptr` waits for."""

    ptr = operand_def(PointerType(3))
    memberCnt = immediate(i32)
    assembly_format = "$ptr `member_cnt` `=` $memberCnt attr-dict `:` type($ptr)"
    IMMEDIATES = ("memberCnt",)

    def __init__(self, ptr: SSAValue, *, members: int) -> None:
        super().__init__(operands=[ptr], properties={"memberCnt": IntegerAttr(members, i32)})


class BarrierInitOp(BarrierMembersOp, op="rocdl.s.barrier.init"): ...


class BarrierSignalVarOp(BarrierMembersOp, op="rocdl.s.barrier.signal.var"): ...


class SWaitcntOp(AMDGCNOp, op="rocdl.s.waitcnt", on=BEFORE_GFX1250):
    """Waits until each memory counter is at most its field of `bitfield`."""

    bitfield = immediate(i32)
    assembly_format = "attr-dict $bitfield"
    IMMEDIATES = ("bitfield",)

    def __init__(self, bitfield: int) -> None:
        super().__init__(properties={"bitfield": IntegerAttr(bitfield, i32)})


class WaitCountOp(AMDGCNOp, on=FROM_GFX12):
    """Waits until at most `count` operations of one kind are outstanding."""

    count = immediate(i16)
    assembly_format = "$count attr-dict"
    IMMEDIATES = ("count",)

    def __init__(self, count: int) -> None:
        super().__init__(properties={"count": IntegerAttr(count, i16)})


class WaitDscntOp(WaitCountOp, op="rocdl.s.wait.dscnt"): ...


class WaitLoadcntOp(WaitCountOp, op="rocdl.s.wait.loadcnt"): ...


class WaitStorecntOp(WaitCountOp, op="rocdl.s.wait.storecnt"): ...


class WaitExpcntOp(WaitCountOp, op="rocdl.s.wait.expcnt", on="gfx120?"): ...


class WaitAsynccntOp(WaitCountOp, op="rocdl.s.wait.asynccnt", on=GFX1250): ...


class WaitTensorcntOp(WaitCountOp, op="rocdl.s.wait.tensorcnt", on=GFX1250): ...


class SSleepOp(AMDGCNOp, op="rocdl.s.sleep"):
    """Suspends the wavefront for about 64 cycles times `count`."""

    count = immediate(i32)
    assembly_format = "attr-dict $count"
    IMMEDIATES = ("count",)

    def __init__(self, count: int) -> None:
        super().__init__(properties={"count": IntegerAttr(count, i32)})


class SNopOp(AMDGCNOp, op="rocdl.s.nop"):
    """Idles for `count` + 1 cycles."""

    count = immediate(i16)
    assembly_format = "attr-dict $count"
    IMMEDIATES = ("count",)

    def __init__(self, count: int) -> None:
        super().__init__(properties={"count": IntegerAttr(count, i16)})


class SetPrioOp(AMDGCNOp, op="rocdl.s.setprio"):
    """Sets the priority of the wavefront, from 0 to 3."""

    priority = immediate(i16)
    assembly_format = "$priority attr-dict"
    IMMEDIATES = ("priority",)

    def __init__(self, priority: int) -> None:
        super().__init__(properties={"priority": IntegerAttr(priority, i16)})


class SchedBarrier(SynchronizingOp, op="rocdl.sched.barrier"):
    """A barrier to instruction scheduling, which only the kinds in `mask` may cross."""

    mask = immediate(i32)
    assembly_format = "$mask attr-dict"
    IMMEDIATES = ("mask",)

    def __init__(self, mask: int) -> None:
        super().__init__(properties={"mask": IntegerAttr(mask, i32)})


class SchedGroupBarrier(SynchronizingOp, op="rocdl.sched.group.barrier"):
    """Schedules `size` instructions of the kinds in `mask` together, in order within `groupId`."""

    mask = immediate(i32)
    size = immediate(i32)
    groupId = immediate(i32)
    assembly_format = "$mask `,` $size `,` $groupId attr-dict"
    IMMEDIATES = ("mask", "size", "groupId")

    def __init__(self, mask: int, size: int, group: int) -> None:
        values = (IntegerAttr(value, i32) for value in (mask, size, group))
        super().__init__(properties=dict(zip(self.IMMEDIATES, values, strict=True)))


class IglpOpt(SynchronizingOp, op="rocdl.iglp.opt"):
    """Picks a built-in strategy for interleaving groups of instructions."""

    variant = immediate(i32)
    assembly_format = "$variant attr-dict"
    IMMEDIATES = ("variant",)

    def __init__(self, variant: int) -> None:
        super().__init__(properties={"variant": IntegerAttr(variant, i32)})
