"""Which LLVM type stands for each builtin type, and how values are passed to functions."""

from collections.abc import Callable, Iterable
from typing import Any, TypeVar, cast

from xdsl.dialects.builtin import (
    ComplexType,
    FunctionType,
    IndexType,
    IntegerAttr,
    IntegerType,
    ReducedPrecisionFloatType,
    TensorType,
    UnrankedTensorType,
    VectorType,
)
from xdsl.ir import Attribute, Operation
from xdsl.utils.hints import isa

from xgpu.analysis.data_layout import DataLayout
from xgpu.dialects import llvm
from xgpu.dialects.core import memref
from xgpu.dialects.missing_passes import BUFFERIZE
from xgpu.support.errors import Error

from .rules import is_foreign
from .user_rules import Patterns
from .user_types import UserTypes

_AttributeT = TypeVar("_AttributeT", bound=Attribute)

_MAX_INTEGER_BITS = 2**23


def can_be_bare(type: Attribute) -> bool:
    """Whether this is a memref that its type and one pointer describe in full."""
    if (ranked := memref.as_ranked(type)) is None:
        return False
    layout = memref.strides_and_offset(ranked)
    return layout is not None and None not in (
        *memref.static_shape(ranked),
        *layout.strides,
        layout.offset,
    )


class TypeConverter:
    """
    Converts types for the ops in `root`. What is not given comes from the `dlti` and
    `llvm.data_layout` attributes around them. A type with no LLVM equivalent is an `Error`.

    Methods with a `bare` parameter take `None` to mean `bare_pointers`.
    """

    def __init__(
        self,
        root: Operation,
        *,
        index_bitwidth: int = 0,
        bare_pointers: bool = False,
        stack_space: int | None = None,
    ) -> None:
        self._given_stack_space = stack_space
        self._layouts: dict[Operation, DataLayout] = {}
        self.layout = self.layout_at(root)
        self.index_bitwidth = index_bitwidth or self.layout.index_bitwidth
        if not 0 < self.index_bitwidth <= _MAX_INTEGER_BITS:
            raise Error.at(root, f"an index cannot be {self.index_bitwidth} bits wide")
        self.index_type = IntegerType(self.index_bitwidth)
        self.bare_pointers = bare_pointers
        self.forwards_fields = False
        """Whether a descriptor's field is taken from where it was put in, unlike in MLIR."""
        self._conversions: dict[type[Attribute], Callable[[Any], Attribute]] = {}
        self._dialects: dict[str, Callable[[Attribute], Attribute]] = {}
        self._memory_spaces: dict[type[Attribute], Callable[[Any], int]] = {}
        self._converted: dict[Attribute, Attribute] = {}
        self._user_types = UserTypes(())

    def add_rules(self, patterns: Patterns) -> None:
        """Take the type rules of a conversion's `patterns`, in place of an earlier one's."""
        self._user_types = UserTypes(patterns)
        self._converted.clear()

    def add_conversion(
        self, kind: type[_AttributeT], convert: Callable[[_AttributeT], Attribute]
    ) -> None:
        self._conversions[kind] = convert
        self._converted.clear()

    def add_dialect(self, name: str, convert: Callable[[Attribute], Attribute]) -> None:
        """Convert all types of a dialect without importing it. The result is converted in turn."""
        self._dialects[name] = convert

    def add_memory_space(
        self, kind: type[_AttributeT], address_space: Callable[[_AttributeT], int]
    ) -> None:
        self._memory_spaces[kind] = address_space
        self._converted.clear()

    def layout_at(self, scope: Operation) -> DataLayout:
        """The layout within a module, which may differ from that of the root."""
        if (layout := self._layouts.get(scope)) is None:
            layout = self._layouts[scope] = DataLayout.at(scope)
            if self._given_stack_space is not None:
                layout.stack_space = self._given_stack_space
        return layout

    def pointer_bitwidth(self, space: int = 0) -> int:
        return self.layout.pointer_bitwidth(space)

    def convert(self, type: Attribute) -> Attribute:
        if (converted := self._converted.get(type)) is None:
            converted = self._converted[type] = self._convert(type)
        return converted

    def convert_all(self, types: Iterable[Attribute]) -> list[Attribute]:
        return [self.convert(type) for type in types]

    def _convert(self, type: Attribute) -> Attribute:
        if (conversion := self._conversions.get(type.__class__)) is not None:
            return conversion(type)
        if (substitute := self._user_types.substitute(type)) is not type:
            return self.convert(substitute)
        if (buffer := memref.as_any(type)) is not None:
            return self._descriptor_type(buffer)
        if (vector := llvm.as_vector(type)) is not None:
            return self._convert_vector(vector)
        if llvm.is_compatible(type):
            return type
        match type:
            case IndexType():
                return self.index_type
            case IntegerType():
                return IntegerType(type.bitwidth)
            case ReducedPrecisionFloatType() if type.bitwidth <= 8:
                return IntegerType(type.bitwidth)
            case ComplexType():
                return llvm.StructType([self.convert(type.element_type)] * 2)
            case FunctionType():
                return llvm.PointerType()
            case llvm.ArrayType():
                return llvm.ArrayType(type.size, self.convert(type.element_type))
            case llvm.StructType():
                name = type.identifier and f"_Converted.{type.identifier}"
                fields = self.convert_all(type.fields)
                return llvm.StructType(fields, name=name, packed=type.is_packed)
            case llvm.FunctionType():
                inputs = self.convert_all(type.inputs)
                return llvm.FunctionType(inputs, self.convert(type.output), type.is_variadic)
            case _ if (conversion := self._dialects.get(type.name.partition(".")[0])) is not None:
                return self.convert(conversion(type))
            case TensorType() | UnrankedTensorType():
                raise Error(
                    f"cannot lower {cast(Attribute, type)}: xgpu does not support tensors",
                    hint=BUFFERIZE,
                )
            case _:
                hint = (
                    "convert it with a rule, by RuleSet.on_type"
                    if is_foreign(type.__class__)
                    else None
                )
                raise Error(f"cannot lower {type}: LLVM has no such type", hint=hint)

    def _convert_vector(self, type: VectorType[Attribute]) -> Attribute:
        if llvm.is_scalable(type):
            raise Error(f"cannot lower {type}: xgpu does not support scalable vectors")
        *outer, inner = type.get_shape() or (1,)
        converted: Attribute = VectorType(self.convert(type.element_type), [inner])
        for size in reversed(outer):
            converted = llvm.ArrayType(size, converted)
        return converted

    def _descriptor_type(self, type: memref.AnyMemRef) -> llvm.StructType:
        index, pointer = self.index_type, self.pointer_type(type)
        self.convert(type.element_type)
        if (ranked := memref.as_ranked(type)) is None:
            return llvm.StructType([index, llvm.PointerType()])
        if memref.strides_and_offset(ranked) is None:
            raise Error(f"cannot lower {type}: its layout is not strided")
        rank = len(ranked.shape)
        sizes_and_strides = [llvm.ArrayType(rank, index)] * 2 if rank else []
        return llvm.StructType([pointer, pointer, index, *sizes_and_strides])

    def address_space(self, type: memref.AnyMemRef) -> int:
        if (space := memref.memory_space(type)) is None:
            return 0
        if (mapping := self._memory_spaces.get(space.__class__)) is not None:
            return mapping(space)
        if isa(space, IntegerAttr) and 0 <= space.value.data < 2**24:
            return space.value.data
        raise Error(
            f"cannot lower {type}: this pass knows no address space for {space}",
            hint="use an integer, or the pass for the target, such as convert-gpu-to-nvvm",
        )

    def pointer_type(self, type: memref.AnyMemRef) -> llvm.PointerType:
        return llvm.PointerType(self.address_space(type))

    def is_bare(self, type: Attribute, bare: bool | None = None) -> bool:
        """Whether this is a memref that is passed as a bare pointer."""
        if not (self.bare_pointers if bare is None else bare) or memref.as_any(type) is None:
            return False
        self.check_bare(type)
        return True

    def check_bare(self, type: Attribute) -> None:
        if not can_be_bare(type):
            is_ranked = memref.as_ranked(type) is not None
            reason = "its shape and layout are not static" if is_ranked else "it is unranked"
            raise Error(
                f"{type} cannot be passed as a bare pointer: {reason}",
                hint="give it a static shape and layout, or turn bare pointers off",
            )

    def passed_type(self, type: Attribute, bare: bool | None = None) -> Attribute:
        """The one type that a value has as the result of a function."""
        converted = self.convert(type)
        return cast(llvm.StructType, converted).fields[0] if self.is_bare(type, bare) else converted

    def argument_types(self, type: Attribute, bare: bool | None = None) -> list[Attribute]:
        """The arguments that a value is passed as: for a memref, the fields of its descriptor."""
        passed = self.passed_type(type, bare)
        if memref.as_any(type) is None or not isinstance(passed, llvm.StructType):
            return [passed]
        rank = 0 if (ranked := memref.as_ranked(type)) is None else len(ranked.shape)
        return [*passed.fields[:3], *[self.index_type] * (2 * rank)]

    def result_type(self, types: Iterable[Attribute], bare: bool | None = None) -> Attribute | None:
        """What a function returns: nothing, its one result, or a struct of them."""
        passed = [self.passed_type(type, bare) for type in types]
        return llvm.StructType(passed) if len(passed) > 1 else next(iter(passed), None)

    def function_type(
        self,
        inputs: Iterable[Attribute],
        outputs: Iterable[Attribute],
        bare: bool | None = None,
        *,
        variadic: bool = False,
    ) -> llvm.FunctionType:
        arguments = [each for type in inputs for each in self.argument_types(type, bare)]
        return llvm.FunctionType(arguments, self.result_type(outputs, bare), variadic)
