"""Host ops that manage the device's memory and streams."""

from collections.abc import Sequence

from typing_extensions import override
from xdsl.dialects.builtin import (
    DYNAMIC_INDEX,
    DenseArrayBase,
    IndexType,
    IntegerType,
    MemRefType,
    UnitAttr,
    UnrankedMemRefType,
    i32,
)
from xdsl.ir import Attribute, SSAValue
from xdsl.irdl import (
    AttrSizedOperandSegments,
    OpDef,
    operand_def,
    opt_prop_def,
    opt_result_def,
    result_def,
    traits_def,
    var_operand_def,
)
from xdsl.utils.exceptions import VerifyException
from xdsl.utils.hints import isa
from xdsl.utils.type import get_element_type_or_self

from xgpu.dialects.core.memref import ranked_type
from xgpu.dialects.core.memref.layout import have_compatible_shapes, symbol_count
from xgpu.dialects.core.memref.ranges import allocated_layout
from xgpu.dialects.utils import SEGMENTED, DialectOp, unit_if
from xgpu.ir import Allocates, Reads, ResultRanges, SideEffect, UsesOnDevice, Writes

from .syntax import ASYNC, AsyncDependencies
from .types import AsyncTokenType


class AsyncOp(DialectOp):
    """
    A host op that can run asynchronously. Starts once its `asyncDependencies`, which are its first
    operands, are complete. With `async` it gives a token instead of blocking the host.
    """

    asyncDependencies = var_operand_def(AsyncTokenType)
    asyncToken = opt_result_def(AsyncTokenType)
    custom_directives = (AsyncDependencies,)

    @override
    @classmethod
    def refine_definition(cls, definition: OpDef) -> None:
        # IRDL puts the operands of a base class last.
        definition.operands.insert(0, definition.operands.pop())

    def depend_on(self, tokens: Sequence[SSAValue]) -> None:
        """Replace the op's dependencies."""
        self.operands = [*tokens, *self.operands[len(self.asyncDependencies) :]]
        name = AttrSizedOperandSegments.attribute_name
        if isa(sizes := self.properties.get(name), DenseArrayBase[IntegerType]):
            counts = [len(tokens), *sizes.get_values()[1:]]
            self.properties[name] = DenseArrayBase.from_list(i32, counts)


def token_types(is_async: bool) -> list[Attribute]:
    return [AsyncTokenType()] if is_async else []


class WaitOp(AsyncOp, op="gpu.wait"):
    """Waits for tokens or, with `async`, joins them into one."""

    assembly_format = ASYNC + "attr-dict"

    def __init__(self, after: Sequence[SSAValue] = (), *, is_async: bool = False) -> None:
        super().__init__(operands=[after], result_types=[token_types(is_async)])


class AllocOp(AsyncOp, op="gpu.alloc"):
    """Allocates device memory, which the host can use too if it is `host_shared`."""

    dynamicSizes = var_operand_def(IndexType)
    symbolOperands = var_operand_def(IndexType)
    host_shared = opt_prop_def(UnitAttr, prop_name="hostShared")
    memref = result_def(MemRefType)
    traits = traits_def(
        Allocates("memref"),
        SideEffect(),
        ResultRanges(lambda op, ranges: allocated_layout(op, op.dynamicSizes, ranges)),
    )
    irdl_options = SEGMENTED
    assembly_format = ASYNC + (
        "(`host_shared` $hostShared^)? ` ` `(` $dynamicSizes `)` (`` `[` $symbolOperands^ `]`)?"
        " attr-dict `:` type($memref)"
    )

    def __init__(
        self,
        type: MemRefType,
        sizes: Sequence[SSAValue] = (),
        *,
        symbols: Sequence[SSAValue] = (),
        host_shared: bool = False,
        after: Sequence[SSAValue] = (),
        is_async: bool = False,
    ) -> None:
        super().__init__(
            operands=[after, sizes, symbols],
            result_types=[type, token_types(is_async)],
            properties={"hostShared": unit_if(host_shared)},
        )

    def verify_(self) -> None:
        type = self.memref.type
        if len(self.dynamicSizes) != (sizes := type.get_shape().count(DYNAMIC_INDEX)):
            raise VerifyException(f"needs {sizes} sizes for {type}, not {len(self.dynamicSizes)}")
        if len(self.symbolOperands) != (symbols := symbol_count(type.layout)):
            raise VerifyException(
                f"needs {symbols} symbols for {type}, not {len(self.symbolOperands)}"
            )


class DeallocOp(AsyncOp, op="gpu.dealloc"):
    """Frees what `gpu.alloc` gave."""

    memref = operand_def(MemRefType)
    assembly_format = ASYNC + "$memref attr-dict `:` type($memref)"

    def __init__(
        self, memref: SSAValue, *, after: Sequence[SSAValue] = (), is_async: bool = False
    ) -> None:
        super().__init__(operands=[after, memref], result_types=[token_types(is_async)])


class MemcpyOp(AsyncOp, op="gpu.memcpy"):
    """Copies `src` to `dst`; each may be on the host or on the device."""

    dst = operand_def(MemRefType)
    src = operand_def(MemRefType)
    traits = traits_def(Reads("src"), Writes("dst"), UsesOnDevice())
    assembly_format = ASYNC + "$dst `,` $src `:` type($dst) `,` type($src) attr-dict"

    def __init__(
        self,
        dst: SSAValue,
        src: SSAValue,
        *,
        after: Sequence[SSAValue] = (),
        is_async: bool = False,
    ) -> None:
        super().__init__(operands=[after, dst, src], result_types=[token_types(is_async)])

    def verify_(self) -> None:
        dst, src = ranked_type(self.dst), ranked_type(self.src)
        if dst.element_type != src.element_type:
            raise VerifyException(f"cannot copy {src} to {dst}: the element types differ")
        if not have_compatible_shapes(dst, src):
            raise VerifyException(f"cannot copy {src} to {dst}: the shapes differ")


class MemsetOp(AsyncOp, op="gpu.memset"):
    """Fills `dst` with `value`."""

    dst = operand_def(MemRefType)
    value = operand_def()
    traits = traits_def(Writes("dst"), UsesOnDevice())
    assembly_format = ASYNC + "$dst `,` $value `:` type($dst) `,` type($value) attr-dict"

    def __init__(
        self,
        dst: SSAValue,
        value: SSAValue,
        *,
        after: Sequence[SSAValue] = (),
        is_async: bool = False,
    ) -> None:
        super().__init__(operands=[after, dst, value], result_types=[token_types(is_async)])

    def verify_(self) -> None:
        if get_element_type_or_self(self.dst.type) != get_element_type_or_self(self.value.type):
            raise VerifyException(f"cannot fill {self.dst.type} with {self.value.type}")


class _HostMemoryOp(DialectOp):
    value = operand_def(UnrankedMemRefType)
    assembly_format = "$value attr-dict `:` type($value)"

    def __init__(self, value: SSAValue) -> None:
        super().__init__(operands=[value])


class HostRegisterOp(_HostMemoryOp, op="gpu.host_register"):
    """Lets the device use host memory."""

    traits = traits_def(Reads("value"), SideEffect())


class HostUnregisterOp(_HostMemoryOp, op="gpu.host_unregister"):
    """Undoes `gpu.host_register`."""


class SetDefaultDeviceOp(DialectOp, op="gpu.set_default_device"):
    """Chooses the device that later ops use."""

    devIndex = operand_def(i32)
    assembly_format = "attr-dict $devIndex"

    def __init__(self, index: SSAValue) -> None:
        super().__init__(operands=[index])
