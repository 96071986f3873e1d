"""Control over threads, registers and launches, and PTX written by hand."""

from collections.abc import Sequence

from xdsl.dialects.builtin import I16, I32, IntegerAttr, StringAttr, UnitAttr, i1, i16, i32, i128
from xdsl.ir import Attribute, SSAValue
from xdsl.irdl import (
    operand_def,
    opt_operand_def,
    opt_prop_def,
    prop_def,
    result_def,
    traits_def,
    var_operand_def,
    var_result_def,
)

from xgpu.dialects.utils import SEGMENTED, IntrinsicCall, require
from xgpu.ir import Call, Convergent

from .base import FROM_BLACKWELL, SHARED, BareOp, NVVMOp, expect_result, llvm_nvvm
from .enums import (
    ClusterLaunchControlQueryType,
    ClusterLaunchControlQueryTypeAttr,
    GridDepActionKind,
    GridDepActionKindAttr,
    SetMaxRegisterAction,
    SetMaxRegisterActionAttr,
)
from .requirements import RequiresSM


class ExitOp(BareOp, op="nvvm.exit"):
    """Ends the thread."""

    traits = traits_def(Convergent())


class BreakpointOp(BareOp, op="nvvm.breakpoint"):
    """Stops in the debugger."""

    INTRINSIC = "llvm.debugtrap"


class NanosleepOp(NVVMOp, op="nvvm.nanosleep"):
    """Suspends the thread for about `duration` nanoseconds."""

    duration = operand_def(i32)
    traits = traits_def(RequiresSM(70, 63))
    assembly_format = "attr-dict $duration"

    def __init__(self, duration: SSAValue) -> None:
        super().__init__([duration])


class PMEventOp(NVVMOp, op="nvvm.pmevent"):
    """Counts one performance monitor event, or each of those in a mask."""

    masked_event_id = opt_prop_def(IntegerAttr[I16], prop_name="maskedEventId")
    event_id = opt_prop_def(IntegerAttr[I32], prop_name="eventId")
    assembly_format = "attr-dict (`id` `=` $eventId^)? (`mask` `=` $maskedEventId^)?"

    def __init__(self, *, id: int | None = None, mask: int | None = None) -> None:
        super().__init__(event_id=id, masked_event_id=mask)

    def verify_(self) -> None:
        require(
            (self.event_id is None) != (self.masked_event_id is None),
            "needs either an 'id' or a 'mask'",
        )
        require(self.event_id is None or 0 <= self.event_id.value.data < 16, "has the ids 0 to 15")

    def intrinsic_call(self) -> IntrinsicCall:
        mask = (
            self.masked_event_id
            if self.event_id is None
            else IntegerAttr(1 << self.event_id.value.data, i16)
        )
        assert mask is not None
        return IntrinsicCall(llvm_nvvm("pm.event.mask"), [mask])


class SetMaxRegisterOp(NVVMOp, op="nvvm.setmaxregister"):
    """Changes how many registers each thread of the warpgroup owns."""

    IMMEDIATES = ("reg_count",)

    reg_count = prop_def(IntegerAttr[I32], prop_name="regCount")
    action = prop_def(SetMaxRegisterActionAttr)
    traits = traits_def(Convergent(), RequiresSM(f"90a {FROM_BLACKWELL}", 80))
    assembly_format = "$action $regCount attr-dict"

    def __init__(self, action: SetMaxRegisterAction, reg_count: int) -> None:
        super().__init__(action=action, reg_count=reg_count)

    def verify_(self) -> None:
        count = self.reg_count.value.data
        require(count in range(24, 257, 8), f"needs a multiple of 8 from 24 to 256, not {count}")

    def intrinsic_name(self) -> str:
        return llvm_nvvm("setmaxnreg", self.action.data[:3], "sync.aligned.u32")


class GriddepcontrolOp(NVVMOp, op="nvvm.griddepcontrol"):
    """Waits for the grids that this one depends on, or lets those that depend on it start."""

    kind = prop_def(GridDepActionKindAttr)
    traits = traits_def(RequiresSM(90, 78))
    assembly_format = "$kind attr-dict"

    def __init__(self, kind: GridDepActionKind) -> None:
        super().__init__(kind=kind)

    def intrinsic_name(self) -> str:
        return llvm_nvvm("griddepcontrol", self.kind.data.replace("_", "."))


class ClusterLaunchControlTryCancelOp(NVVMOp, op="nvvm.clusterlaunchcontrol.try.cancel"):
    """Asks to take over a cluster that has not started. The answer goes to `smemAddress`."""

    smemAddress = operand_def(SHARED)
    mbarrier = operand_def(SHARED)
    multicast = opt_prop_def(UnitAttr)
    traits = traits_def(RequiresSM(100, 86, verified=True))
    assembly_format = "(`multicast` $multicast^ `,`)? $smemAddress `,` $mbarrier attr-dict"

    def __init__(
        self, smem_address: SSAValue, mbarrier: SSAValue, *, multicast: bool = False
    ) -> None:
        super().__init__([smem_address, mbarrier], multicast=multicast)

    def requires(self) -> RequiresSM:
        return RequiresSM(FROM_BLACKWELL, 86) if self.multicast else super().requires()

    def intrinsic_name(self) -> str:
        return llvm_nvvm(
            "clusterlaunchcontrol.try_cancel.async", self.multicast and "multicast", "shared"
        )


class ClusterLaunchControlQueryCancelOp(NVVMOp, op="nvvm.clusterlaunchcontrol.query.cancel"):
    """Decodes the answer to `try.cancel`."""

    try_cancel_response = operand_def(i128)
    query_type = prop_def(ClusterLaunchControlQueryTypeAttr)
    res = result_def()
    traits = traits_def(RequiresSM(100, 86, verified=True))
    assembly_format = "`query` `=` $query_type `,` $try_cancel_response attr-dict `:` type($res)"

    def __init__(self, response: SSAValue, query_type: ClusterLaunchControlQueryType) -> None:
        super().__init__([response], [self._result_type(query_type)], query_type=query_type)

    @staticmethod
    def _result_type(query: ClusterLaunchControlQueryType) -> Attribute:
        return i1 if query is ClusterLaunchControlQueryType.IS_CANCELED else i32

    def verify_(self) -> None:
        expect_result(
            self, self._result_type(self.query_type.data), f"for '{self.query_type.data}'"
        )

    def intrinsic_name(self) -> str:
        return llvm_nvvm(
            "clusterlaunchcontrol.query_cancel", self.query_type.data.replace("cta_id_", "ctaid.")
        )


class InlinePtxOp(NVVMOp, op="nvvm.inline_ptx"):
    """
    PTX in which `{$r0}`, `{$w0}` and `{$rw0}` name the first read, written and read-write value.
    Later uses of a read-write operand see what the PTX left in it.
    """

    readOnlyArgs = var_operand_def()
    readWriteArgs = var_operand_def()
    predicate = opt_operand_def(i1)
    ptx_code = prop_def(StringAttr, prop_name="ptxCode")
    writeOnlyArgs = var_result_def()
    irdl_options = SEGMENTED
    traits = traits_def(Convergent(), Call(is_inline=True))
    assembly_format = (
        "$ptxCode (`ro` `(` $readOnlyArgs^ `:` type($readOnlyArgs) `)`)? (`rw` `(` "
        "$readWriteArgs^ `:` type($readWriteArgs) `)`)? (`,` `predicate` `=` $predicate^)? "
        "attr-dict (`->` type($writeOnlyArgs)^)?"
    )

    def __init__(
        self,
        ptx: str,
        read_only: Sequence[SSAValue] = (),
        result_types: Sequence[Attribute] = (),
        *,
        read_write: Sequence[SSAValue] = (),
        predicate: SSAValue | None = None,
    ) -> None:
        super().__init__(
            [read_only, read_write, predicate], [result_types], ptx_code=StringAttr(ptx)
        )

    def needs_inline_ptx(self) -> bool:
        return True
