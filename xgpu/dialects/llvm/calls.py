"""Calls of functions, and of intrinsics by name."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Self

from xdsl.dialects.builtin import (
    I32,
    ArrayAttr,
    DenseArrayBase,
    DictionaryAttr,
    FlatSymbolRefAttrConstr,
    StringAttr,
    SymbolRefAttr,
    UnitAttr,
    UnknownLoc,
    i32,
)
from xdsl.ir import Attribute, SSAValue
from xdsl.irdl import (
    VarOperand,
    operand_def,
    opt_prop_def,
    opt_result_def,
    prop_def,
    result_def,
    traits_def,
    var_operand_def,
)
from xdsl.parser import Parser, UnresolvedOperand
from xdsl.printer import Printer
from xdsl.utils.exceptions import VerifyException

from xgpu.dialects.utils import (
    SEGMENTED,
    DialectOp,
    lookup_symbol,
    parse_parameter_types,
    print_parameters,
    print_results,
    split_segments,
    verify_segments,
)
from xgpu.ir import Call

from .aliasing import MemoryAccessOp
from .arithmetic import Fastmath, FastmathOp, fastmath_attr
from .attributes import CConvAttr, MemoryEffectsAttr, TailCallKindAttr
from .constraints import ANY_TYPE
from .enums import CConv
from .enums import TailCallKind as TailCall
from .functions import FuncOp, enclosing_function
from .syntax import (
    Properties,
    Value,
    parse_attributes,
    parse_bundles,
    parse_keyword_or,
    print_attributes,
    print_bundles,
    print_keywords,
)
from .types import FunctionType, PointerType, VoidType
from .variables import IFuncOp

_NO_BUNDLES = DenseArrayBase.from_list(i32, [])
_NO_TAIL_CALL = TailCallKindAttr(TailCall.NONE)


def optional_result(type: Attribute | None) -> Attribute | None:
    return None if isinstance(type, VoidType) else type


class HasBundlesOp(DialectOp):
    """An op with operand bundles."""

    if TYPE_CHECKING:
        op_bundle_operands: VarOperand

    op_bundle_sizes = prop_def(DenseArrayBase[I32], _NO_BUNDLES)
    op_bundle_tags = opt_prop_def(ArrayAttr[StringAttr])

    @property
    def bundles(self) -> list[tuple[str, Sequence[SSAValue]]]:
        groups = split_segments(self.op_bundle_operands, self.op_bundle_sizes.get_values())
        return list(zip([tag.data for tag in self.op_bundle_tags or ()], groups, strict=True))

    def verify_(self) -> None:
        count = len(self.op_bundle_tags or ())
        verify_segments("op_bundle_sizes", self.op_bundle_sizes, self.op_bundle_operands, count)


class BundledOp(HasBundlesOp):
    """A call with operand bundles, and with attributes on its arguments and result."""

    arg_attrs = opt_prop_def(ArrayAttr[DictionaryAttr])
    res_attrs = opt_prop_def(ArrayAttr[DictionaryAttr])

    irdl_options = SEGMENTED

    @classmethod
    def _parse_signature(
        cls,
        parser: Parser,
        names: Sequence[UnresolvedOperand],
        properties: Properties,
        *,
        is_indirect: bool = False,
    ) -> tuple[Sequence[SSAValue], Attribute | None]:
        """`: !llvm.ptr, (i32) -> f32`, whose first type is there if the call is indirect."""
        parser.parse_punctuation(":")
        start = parser.pos
        pointer = [parser.parse_type()] if is_indirect else []
        if is_indirect and not parser.parse_optional_punctuation(","):
            parser.raise_error("an indirect call needs the pointer's type, then a signature", start)
        inputs, properties["arg_attrs"], *_ = parse_parameter_types(parser)
        parser.parse_punctuation("->")
        outputs, properties["res_attrs"], *_ = parse_parameter_types(parser)
        if len(outputs) > 1 or VoidType() in outputs:
            parser.raise_error("a call has at most one result, which is not void", start)
        return parser.resolve_operands(names, [*pointer, *inputs], start), next(iter(outputs), None)

    def _print_tail(
        self,
        printer: Printer,
        arguments: Sequence[SSAValue],
        shown: Sequence[str],
        pointer: SSAValue | None = None,
    ) -> None:
        print_bundles(printer, self.bundles)
        own = ("op_bundle_sizes", "op_bundle_tags", "arg_attrs", "res_attrs")
        print_attributes(printer, self, [*shown, *own])
        printer.print_string(" : " if pointer is None else f" : {pointer.type}, ")
        print_parameters(printer, [argument.type for argument in arguments], self.arg_attrs)
        if self.results:
            print_results(printer, self.result_types, self.res_attrs)
        else:
            printer.print_string(" -> ()")


class FunctionCallOp(BundledOp):
    """Calls `callee` or, if there is none, the address that is the first operand."""

    if TYPE_CHECKING:
        callee_operands: VarOperand

    var_callee_type = opt_prop_def(FunctionType)
    callee = opt_prop_def(FlatSymbolRefAttrConstr)
    cconv = prop_def(CConvAttr, CConvAttr(CConv.C), prop_name="CConv")
    result = opt_result_def(ANY_TYPE)
    traits = traits_def(Call("callee"))

    @property
    def arguments(self) -> Sequence[SSAValue]:
        return self.callee_operands[1:] if self.callee is None else self.callee_operands

    def verify_(self) -> None:
        super().verify_()
        if self.callee is None and not (
            self.callee_operands and isinstance(self.callee_operands[0].type, PointerType)
        ):
            raise VerifyException("needs a callee, or a pointer as its first operand")
        if self.var_callee_type is not None:
            if not self.var_callee_type.is_variadic:
                raise VerifyException("needs a variadic function type as 'var_callee_type'")
            self._verify_against(self.var_callee_type)

    def _verify_against(self, type: FunctionType) -> None:
        given, count = self.arguments, len(type.inputs)
        if len(given) < count or (len(given) > count and not type.is_variadic):
            raise VerifyException(f"passes {len(given)} arguments to a callee of type {type}")
        for index, (argument, expected) in enumerate(zip(given, type.inputs, strict=False)):
            if argument.type != expected:
                raise VerifyException(f"argument #{index} must be {expected}, not {argument.type}")
        if tuple(self.result_types) != type.outputs:
            actual = "nothing" if self.result is None else self.result.type
            raise VerifyException(f"returns {actual}, but its callee returns {type.output}")

    @classmethod
    def _parse_callee(cls, parser: Parser, properties: Properties) -> list[UnresolvedOperand]:
        if (pointer := parser.parse_optional_unresolved_operand()) is not None:
            return [pointer, *parser.parse_op_args_list()]
        properties["callee"] = SymbolRefAttr(parser.parse_symbol_name())
        return parser.parse_op_args_list()

    @classmethod
    def _parse_vararg(cls, parser: Parser, properties: Properties) -> None:
        if parser.parse_optional_keyword("vararg"):
            with parser.in_parens():
                properties["var_callee_type"] = parser.parse_type()

    def _print_callee(self, printer: Printer, *keywords: str | None) -> None:
        print_keywords(printer, None if self.cconv.data is CConv.C else self.cconv.data, *keywords)
        printer.print_string(" ")
        if self.callee is None:
            printer.print_ssa_value(self.callee_operands[0])
        else:
            printer.print_attribute(self.callee)
        printer.print_operands(self.arguments)

    def _print_vararg_and_tail(self, printer: Printer) -> None:
        if self.var_callee_type is not None:
            printer.print_string(" vararg")
            with printer.in_parens():
                printer.print_attribute(self.var_callee_type)
        pointer = self.callee_operands[0] if self.callee is None else None
        shown = ("callee", "var_callee_type", "CConv", "TailCallKind")
        self._print_tail(printer, self.arguments, shown, pointer)


def callee_parts(callee: str | SymbolRefAttr | Value) -> tuple[SymbolRefAttr | None, list[Value]]:
    """The `callee` property, and the operands that come before the arguments."""
    if isinstance(callee, str | SymbolRefAttr):
        return SymbolRefAttr(callee) if isinstance(callee, str) else callee, []
    return None, [callee]


class CallOp(FunctionCallOp, FastmathOp, MemoryAccessOp, op="llvm.call"):
    """Calls a function by name or by address."""

    callee_operands = var_operand_def(ANY_TYPE)
    op_bundle_operands = var_operand_def(ANY_TYPE)
    tail_call_kind = prop_def(TailCallKindAttr, _NO_TAIL_CALL, prop_name="TailCallKind")
    memory_effects = opt_prop_def(MemoryEffectsAttr)
    convergent = opt_prop_def(UnitAttr)
    no_unwind = opt_prop_def(UnitAttr)
    will_return = opt_prop_def(UnitAttr)
    no_inline = opt_prop_def(UnitAttr)
    always_inline = opt_prop_def(UnitAttr)
    inline_hint = opt_prop_def(UnitAttr)

    def __init__(
        self,
        callee: str | SymbolRefAttr | Value,
        arguments: Sequence[Value] = (),
        result_type: Attribute | None = None,
        *,
        variadic_type: FunctionType | None = None,
        cconv: CConv = CConv.C,
        fastmath: Fastmath = (),
    ) -> None:
        """`callee` is a name or a pointer. A variadic one needs its `variadic_type`."""
        symbol, pointer = callee_parts(callee)
        super().__init__(
            operands=[[*pointer, *arguments], []],
            result_types=[optional_result(result_type)],
            properties={
                "callee": symbol,
                "var_callee_type": variadic_type,
                "CConv": CConvAttr(cconv),
                "fastmathFlags": fastmath_attr(fastmath),
            },
        )

    @classmethod
    def to(cls, function: FuncOp, arguments: Sequence[Value] = ()) -> Self:
        """A call of `function`, with its result type and calling convention."""
        type = function.function_type
        return cls(
            function.sym_name.data,
            arguments,
            type.output,
            variadic_type=type if type.is_variadic else None,
            cconv=function.cconv.data,
        )

    def verify_(self) -> None:
        super().verify_()
        if self.callee is None:
            return
        match lookup_symbol(self, self.callee):
            case FuncOp(function_type=type) as function:
                self._verify_debug_location(function)
            case IFuncOp(i_func_type=type):
                pass
            case None:
                raise VerifyException(f"calls {self.callee}, which is not defined here")
            case other:
                raise VerifyException(f"calls {self.callee}, which is a '{other.name}'")
        if not isinstance(type, FunctionType):
            raise VerifyException(f"calls {self.callee}, which has no function type but {type}")
        if type.is_variadic and self.var_callee_type is None:
            raise VerifyException(f"calls a variadic function, so it needs 'vararg({type})'")
        self._verify_against(type)

    def _verify_debug_location(self, callee: FuncOp) -> None:
        """
        Check that a call between functions with debug info has the location that inlining needs.
        """
        if not isinstance(self.location, UnknownLoc) or callee.is_declaration:
            return
        caller = enclosing_function(self)
        if caller is not None and caller.subprogram is not None and callee.subprogram is not None:
            raise VerifyException("needs a location, as its caller and callee have debug info")

    @classmethod
    def parse(cls, parser: Parser) -> Self:
        properties: Properties = {
            "CConv": CConvAttr(parse_keyword_or(parser, CConv.C)),
            "TailCallKind": TailCallKindAttr(parse_keyword_or(parser, TailCall.NONE)),
        }
        names = cls._parse_callee(parser, properties)
        is_indirect = "callee" not in properties
        cls._parse_vararg(parser, properties)
        bundled = parse_bundles(parser, properties)
        attributes = parse_attributes(parser, cls, properties)
        operands, result = cls._parse_signature(parser, names, properties, is_indirect=is_indirect)
        return cls.build(
            operands=[operands, bundled],
            result_types=[result],
            properties=properties,
            attributes=attributes,
        )

    def print(self, printer: Printer) -> None:
        kind = self.tail_call_kind.data
        self._print_callee(printer, None if kind is TailCall.NONE else kind)
        self._print_vararg_and_tail(printer)


class CallIntrinsicOp(BundledOp, FastmathOp, op="llvm.call_intrinsic"):
    """Calls an LLVM intrinsic by name."""

    args = var_operand_def(ANY_TYPE)
    op_bundle_operands = var_operand_def(ANY_TYPE)
    intrin = prop_def(StringAttr)
    result = opt_result_def(ANY_TYPE)
    traits = traits_def(Call())

    def __init__(
        self,
        name: str,
        arguments: Sequence[Value] = (),
        result_type: Attribute | None = None,
        *,
        fastmath: Fastmath = (),
    ) -> None:
        super().__init__(
            operands=[arguments, []],
            result_types=[optional_result(result_type)],
            properties={"intrin": StringAttr(name), "fastmathFlags": fastmath_attr(fastmath)},
        )

    def verify_(self) -> None:
        super().verify_()
        if not self.intrin.data.startswith("llvm."):
            raise VerifyException("needs the name of an intrinsic, which starts with 'llvm.'")

    @classmethod
    def parse(cls, parser: Parser) -> Self:
        properties: Properties = {"intrin": StringAttr(parser.parse_str_literal())}
        names = parser.parse_op_args_list()
        bundled = parse_bundles(parser, properties)
        attributes = parse_attributes(parser, cls, properties)
        operands, result = cls._parse_signature(parser, names, properties)
        return cls.build(
            operands=[operands, bundled],
            result_types=[result],
            properties=properties,
            attributes=attributes,
        )

    def print(self, printer: Printer) -> None:
        printer.print_string(" ")
        printer.print_attribute(self.intrin)
        printer.print_operands(self.args)
        self._print_tail(printer, self.args, ["intrin"])


class VaArgOp(DialectOp, op="llvm.va_arg"):
    """Takes the next argument from a variable argument list."""

    arg = operand_def(PointerType)
    res = result_def(ANY_TYPE)

    assembly_format = "$arg attr-dict `:` functional-type($arg, $res)"

    def __init__(self, arguments: Value, type: Attribute) -> None:
        super().__init__(operands=[arguments], result_types=[type])
