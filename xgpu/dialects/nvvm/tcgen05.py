"""Tensor memory: allocating it, moving data through it, and waiting for that."""

from xdsl.dialects.builtin import UnitAttr, i16, i32, i64
from xdsl.ir import Attribute, SSAValue
from xdsl.irdl import operand_def, opt_operand_def, opt_prop_def, prop_def, result_def, traits_def

from xgpu.dialects.llvm.types import PointerType
from xgpu.dialects.utils import IntrinsicCall, as_vector, one_of, require
from xgpu.ir import Convergent

from .base import BLACKWELL, GENERIC, SHARED, TENSOR, NVVMOp, dotted, flag, llvm_nvvm, vector
from .enums import CTAGroupKind, CTAGroupKindAttr
from .matrix_attributes import (
    Tcgen05CpMulticast,
    Tcgen05CpMulticastAttr,
    Tcgen05CpShape,
    Tcgen05CpShapeAttr,
    Tcgen05CpSrcFormat,
    Tcgen05CpSrcFormatAttr,
    Tcgen05FenceKind,
    Tcgen05FenceKindAttr,
    Tcgen05LdStShape,
    Tcgen05LdStShapeAttr,
    Tcgen05WaitKind,
    Tcgen05WaitKindAttr,
)
from .requirements import RequiresSM

_ONE_BLOCK = CTAGroupKindAttr(CTAGroupKind.CTA_1)
_REGISTERS = one_of(i32, *(vector(2**power, i32) for power in range(1, 8)))


class Tcgen05Op(NVVMOp):
    """An instruction of the fifth generation of tensor cores."""

    traits = traits_def(Convergent(), RequiresSM(BLACKWELL, 86, verified=True))


class Tcgen05GroupOp(Tcgen05Op):
    """An op for one block or a pair of blocks."""

    group = prop_def(CTAGroupKindAttr, _ONE_BLOCK)

    def _stem(self) -> str:
        return super().intrinsic_name()

    def intrinsic_name(self) -> str:
        return f"{self._stem()}.cg{self.group.size}"


class Tcgen05AllocOp(Tcgen05GroupOp, op="nvvm.tcgen05.alloc"):
    """Allocates `nCols` columns, and writes their address to `addr`."""

    addr = operand_def(PointerType)
    nCols = operand_def(i32)
    assembly_format = "$addr `,` $nCols attr-dict `:` type(operands)"

    def __init__(
        self, addr: SSAValue, columns: SSAValue, *, group: CTAGroupKind = CTAGroupKind.CTA_1
    ) -> None:
        super().__init__([addr, columns], group=group)

    def _stem(self) -> str:
        self._expect_pointer(self.addr, GENERIC, SHARED)
        return llvm_nvvm("tcgen05.alloc", self.addr.type == SHARED and "shared")


class Tcgen05DeallocOp(Tcgen05GroupOp, op="nvvm.tcgen05.dealloc"):
    """Frees `nCols` columns."""

    taddr = operand_def(TENSOR)
    nCols = operand_def(i32)
    assembly_format = "$taddr `,` $nCols attr-dict `:` type(operands)"

    def __init__(
        self, taddr: SSAValue, columns: SSAValue, *, group: CTAGroupKind = CTAGroupKind.CTA_1
    ) -> None:
        super().__init__([taddr, columns], group=group)


class Tcgen05RelinquishAllocPermitOp(Tcgen05GroupOp, op="nvvm.tcgen05.relinquish_alloc_permit"):
    """Promises that the block allocates no more."""

    INTRINSIC = "llvm.nvvm.tcgen05.relinq.alloc.permit"
    assembly_format = "attr-dict"

    def __init__(self, *, group: CTAGroupKind = CTAGroupKind.CTA_1) -> None:
        super().__init__(group=group)


class Tcgen05CommitOp(Tcgen05GroupOp, op="nvvm.tcgen05.commit"):
    """Arrives on the barrier at `addr` once the earlier asynchronous ops are done."""

    addr = operand_def(PointerType)
    multicastMask = opt_operand_def(i16)
    assembly_format = (
        "$addr (`,` `multicast_mask` `=` $multicastMask^)? attr-dict `:` type(operands)"
    )

    def __init__(
        self,
        addr: SSAValue,
        *,
        multicast_mask: SSAValue | None = None,
        group: CTAGroupKind = CTAGroupKind.CTA_1,
    ) -> None:
        super().__init__([addr, multicast_mask], group=group)

    def _stem(self) -> str:
        self._expect_pointer(self.addr, GENERIC, SHARED)
        return llvm_nvvm(
            "tcgen05.commit", self.multicastMask and "mc", self.addr.type == SHARED and "shared"
        )


class Tcgen05ShiftOp(Tcgen05GroupOp, op="nvvm.tcgen05.shift"):
    """Moves the rows of a matrix down by one."""

    INTRINSIC = "llvm.nvvm.tcgen05.shift.down"

    taddr = operand_def(TENSOR)
    assembly_format = "$taddr attr-dict `:` type(operands)"

    def __init__(self, taddr: SSAValue, *, group: CTAGroupKind = CTAGroupKind.CTA_1) -> None:
        super().__init__([taddr], group=group)

    def requires(self) -> RequiresSM:
        return RequiresSM("100a 103a 110a", 86)


_MULTICASTS = {
    Tcgen05CpShape.SHAPE_64X128B: (
        Tcgen05CpMulticast.WARPX2_02_13,
        Tcgen05CpMulticast.WARPX2_01_23,
    ),
    Tcgen05CpShape.SHAPE_32X128B: (Tcgen05CpMulticast.WARPX4,),
}


class Tcgen05CpOp(Tcgen05GroupOp, op="nvvm.tcgen05.cp"):
    """Starts a copy from shared memory, widening the elements if `srcFormat` is given."""

    taddr = operand_def(TENSOR)
    smem_desc = operand_def(i64)
    shape = prop_def(Tcgen05CpShapeAttr)
    multicast = prop_def(Tcgen05CpMulticastAttr, Tcgen05CpMulticastAttr(Tcgen05CpMulticast.NONE))
    src_format = opt_prop_def(Tcgen05CpSrcFormatAttr, prop_name="srcFormat")
    assembly_format = "$taddr `,` $smem_desc attr-dict"

    def __init__(
        self,
        taddr: SSAValue,
        smem_desc: SSAValue,
        shape: Tcgen05CpShape,
        *,
        multicast: Tcgen05CpMulticast = Tcgen05CpMulticast.NONE,
        src_format: Tcgen05CpSrcFormat | None = None,
        group: CTAGroupKind = CTAGroupKind.CTA_1,
    ) -> None:
        super().__init__(
            [taddr, smem_desc], shape=shape, multicast=multicast, src_format=src_format, group=group
        )

    def verify_(self) -> None:
        allowed = _MULTICASTS.get(self.shape.data, (Tcgen05CpMulticast.NONE,))
        require(
            self.multicast.data in allowed,
            f"needs the multicast {' or '.join(allowed)} for {self.shape.data}",
        )

    def _stem(self) -> str:
        shape = self.shape.data.removeprefix("shape_")
        if self.multicast.data is not Tcgen05CpMulticast.NONE:
            shape += f"_{self.multicast.data}"
        return llvm_nvvm("tcgen05.cp", shape, self.src_format)


class Tcgen05FenceOp(Tcgen05Op, op="nvvm.tcgen05.fence"):
    """Orders asynchronous ops before or after a synchronisation of threads."""

    kind = prop_def(Tcgen05FenceKindAttr)
    assembly_format = "$kind attr-dict"

    def __init__(self, kind: Tcgen05FenceKind) -> None:
        super().__init__(kind=kind)

    def intrinsic_name(self) -> str:
        return llvm_nvvm("tcgen05.fence", self.kind, "thread.sync")


class Tcgen05WaitOp(Tcgen05Op, op="nvvm.tcgen05.wait"):
    """Waits for the earlier loads, or the earlier stores."""

    kind = prop_def(Tcgen05WaitKindAttr)
    assembly_format = "$kind attr-dict"

    def __init__(self, kind: Tcgen05WaitKind) -> None:
        super().__init__(kind=kind)

    def intrinsic_name(self) -> str:
        return llvm_nvvm("tcgen05.wait", "ld" if self.kind.data is Tcgen05WaitKind.LOAD else "st")


class Tcgen05LdStOp(Tcgen05Op):
    """Moves copies of `shape` between tensor memory and the registers of a warp."""

    shape = prop_def(Tcgen05LdStShapeAttr)

    def _repeats(self, registers: Attribute) -> int:
        each = {Tcgen05LdStShape.SHAPE_16X128B: 2, Tcgen05LdStShape.SHAPE_16X256B: 4}.get(
            self.shape.data, 1
        )
        type = as_vector(registers)
        return (1 if type is None else type.element_count()) // each

    def _verify(self, registers: Attribute, offset: SSAValue | None) -> None:
        require(self._repeats(registers), f"cannot fit {self.shape.data} in {registers}")
        require(
            (self.shape.data is Tcgen05LdStShape.SHAPE_16X32BX2) == bool(offset),
            "takes an offset with shape_16x32bx2, and with no other shape",
        )

    def _name(self, registers: Attribute) -> str:
        return dotted(
            self.intrinsic_name(),
            self.shape.data.removeprefix("shape_"),
            f"x{self._repeats(registers)}",
        )


class Tcgen05LdOp(Tcgen05LdStOp, op="nvvm.tcgen05.ld"):
    tmemAddr = operand_def(TENSOR)
    offset = opt_operand_def(i64)
    pack = opt_prop_def(UnitAttr)
    res = result_def(_REGISTERS)
    assembly_format = "$tmemAddr (`,` $offset^)? (`pack` $pack^)? attr-dict `:` type($res)"

    def __init__(
        self,
        taddr: SSAValue,
        result_type: Attribute,
        shape: Tcgen05LdStShape,
        *,
        offset: SSAValue | None = None,
        pack: bool = False,
    ) -> None:
        super().__init__([taddr, offset], [result_type], shape=shape, pack=pack)

    def verify_(self) -> None:
        self._verify(self.res.type, self.offset)

    def intrinsic_call(self) -> IntrinsicCall:
        return IntrinsicCall(self._name(self.res.type), [*self.operands, flag(self.pack)])


class Tcgen05StOp(Tcgen05LdStOp, op="nvvm.tcgen05.st"):
    tmemAddr = operand_def(TENSOR)
    val = operand_def(_REGISTERS)
    offset = opt_operand_def(i64)
    unpack = opt_prop_def(UnitAttr)
    assembly_format = (
        "$tmemAddr `,` $val (`,` $offset^)? (`unpack` $unpack^)? attr-dict `:` type($val)"
    )

    def __init__(
        self,
        taddr: SSAValue,
        val: SSAValue,
        shape: Tcgen05LdStShape,
        *,
        offset: SSAValue | None = None,
        unpack: bool = False,
    ) -> None:
        super().__init__([taddr, val, offset], shape=shape, unpack=unpack)

    def verify_(self) -> None:
        self._verify(self.val.type, self.offset)

    def intrinsic_call(self) -> IntrinsicCall:
        address, value, *offset = self.operands
        return IntrinsicCall(self._name(value.type), [address, *offset, value, flag(self.unpack)])
