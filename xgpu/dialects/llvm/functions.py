"""Functions."""

from collections.abc import Mapping, Sequence
from typing import Self

from xdsl.dialects.builtin import (
    I32,
    I64,
    ArrayAttr,
    BoolAttr,
    DenseArrayBase,
    DictionaryAttr,
    FlatSymbolRefAttrConstr,
    FusedLoc,
    IntegerAttr,
    StringAttr,
    UnitAttr,
    i32,
)
from xdsl.ir import Attribute, Operation, Region
from xdsl.irdl import opt_operand_def, opt_prop_def, prop_def, region_def, traits_def
from xdsl.parser import Parser
from xdsl.printer import Printer
from xdsl.traits import IsolatedFromAbove, IsTerminator, Pure, ReturnLike
from xdsl.utils.exceptions import VerifyException

from xgpu.dialects.utils import (
    DialectOp,
    FunctionInterface,
    pack_dictionaries,
    parse_parameters,
    parse_results,
    print_parameters,
    print_results,
    unpack_dictionaries,
    verify_dialect_prefixes,
)
from xgpu.support.errors import Error

from .attributes import (
    CConvAttr,
    FramePointerKindAttr,
    LinkageAttr,
    MemoryEffectsAttr,
    TargetFeaturesAttr,
    UWTableKindAttr,
    VecTypeHintAttr,
    VScaleRangeAttr,
)
from .constraints import ANY_TYPE
from .debug_info import DISubprogramAttr
from .enums import CConv, Linkage, UnnamedAddr, Visibility
from .linking import GlobalObjectOp
from .syntax import (
    Properties,
    Value,
    parse_attributes,
    parse_keyword_or,
    print_attributes,
    print_keywords,
)
from .types import FunctionType, is_compatible


class FuncOp(GlobalObjectOp, op="llvm.func"):
    """A function, or without a body, the declaration of one."""

    sym_visibility = opt_prop_def(StringAttr)
    function_type = prop_def(FunctionType)
    cconv = prop_def(CConvAttr, CConvAttr(CConv.C), prop_name="CConv")
    arg_attrs = opt_prop_def(ArrayAttr[DictionaryAttr])
    res_attrs = opt_prop_def(ArrayAttr[DictionaryAttr])
    personality = opt_prop_def(FlatSymbolRefAttrConstr)
    garbage_collector = opt_prop_def(StringAttr, prop_name="garbageCollector")
    passthrough = opt_prop_def(ArrayAttr[Attribute])
    function_entry_count = opt_prop_def(IntegerAttr[I64])
    memory_effects = opt_prop_def(MemoryEffectsAttr)
    vscale_range = opt_prop_def(VScaleRangeAttr)
    frame_pointer = opt_prop_def(FramePointerKindAttr)
    target_features = opt_prop_def(TargetFeaturesAttr)
    uwtable_kind = opt_prop_def(UWTableKindAttr)
    vec_type_hint = opt_prop_def(VecTypeHintAttr)
    work_group_size_hint = opt_prop_def(DenseArrayBase[I32])
    reqd_work_group_size = opt_prop_def(DenseArrayBase[I32])
    intel_reqd_sub_group_size = opt_prop_def(IntegerAttr[I32])
    target_cpu = opt_prop_def(StringAttr)
    tune_cpu = opt_prop_def(StringAttr)
    reciprocal_estimates = opt_prop_def(StringAttr)
    prefer_vector_width = opt_prop_def(StringAttr)
    denormal_fp_math = opt_prop_def(StringAttr)
    denormal_fp_math_f32 = opt_prop_def(StringAttr)
    fp_contract = opt_prop_def(StringAttr)
    instrument_function_entry = opt_prop_def(StringAttr)
    instrument_function_exit = opt_prop_def(StringAttr)
    no_infs_fp_math = opt_prop_def(BoolAttr)
    no_nans_fp_math = opt_prop_def(BoolAttr)
    no_signed_zeros_fp_math = opt_prop_def(BoolAttr)
    convergent = opt_prop_def(UnitAttr)
    no_inline = opt_prop_def(UnitAttr)
    always_inline = opt_prop_def(UnitAttr)
    inline_hint = opt_prop_def(UnitAttr)
    no_unwind = opt_prop_def(UnitAttr)
    will_return = opt_prop_def(UnitAttr)
    optimize_none = opt_prop_def(UnitAttr)
    arm_streaming = opt_prop_def(UnitAttr)
    arm_locally_streaming = opt_prop_def(UnitAttr)
    arm_streaming_compatible = opt_prop_def(UnitAttr)
    arm_new_za = opt_prop_def(UnitAttr)
    arm_in_za = opt_prop_def(UnitAttr)
    arm_out_za = opt_prop_def(UnitAttr)
    arm_inout_za = opt_prop_def(UnitAttr)
    arm_preserves_za = opt_prop_def(UnitAttr)
    body = region_def()

    traits = traits_def(IsolatedFromAbove(), FunctionInterface())

    def __init__(
        self,
        name: str,
        type: FunctionType,
        body: Region | None = None,
        *,
        linkage: Linkage = Linkage.EXTERNAL,
        cconv: CConv = CConv.C,
        arg_attrs: Sequence[Mapping[str, Attribute]] = (),
        res_attrs: Sequence[Mapping[str, Attribute]] = (),
        attributes: Mapping[str, Attribute] | None = None,
    ) -> None:
        """Those of `attributes` that are properties, such as `convergent`, are stored as such."""
        properties: Properties = {
            "sym_name": StringAttr(name),
            "function_type": type,
            "linkage": LinkageAttr(linkage),
            "CConv": CConvAttr(cconv),
            "arg_attrs": pack_dictionaries(arg_attrs),
            "res_attrs": pack_dictionaries(res_attrs),
        }
        discardable = dict(attributes or {})
        for key in discardable.keys() & self.get_irdl_definition().properties.keys():
            properties[key] = discardable.pop(key)
        regions = [Region() if body is None else body]
        super().__init__(properties=properties, attributes=discardable, regions=regions)

    @property
    def is_declaration(self) -> bool:
        return self.body.first_block is None

    @property
    def argument_attributes(self) -> list[Mapping[str, Attribute]]:
        """A dictionary for each argument."""
        return unpack_dictionaries(self.arg_attrs, len(self.function_type.inputs))

    @property
    def result_attributes(self) -> Mapping[str, Attribute]:
        return unpack_dictionaries(self.res_attrs, 1)[0]

    @property
    def subprogram(self) -> DISubprogramAttr | None:
        """The function's debug info, which its location carries."""
        metadata = self.location.metadata if isinstance(self.location, FusedLoc) else None
        return metadata if isinstance(metadata, DISubprogramAttr) else None

    def verify_(self) -> None:
        super().verify_()
        if self.linkage.data is Linkage.COMMON:
            raise VerifyException("cannot have 'common' linkage")
        verify_dialect_prefixes(self.arg_attrs, self.res_attrs)
        if (entry := self.body.first_block) is None:
            if self.linkage.data not in (Linkage.EXTERNAL, Linkage.EXTERN_WEAK):
                raise VerifyException(
                    "has no body, so it needs 'external' or 'extern_weak' linkage"
                )
            return
        if entry.arg_types != self.function_type.inputs:
            raise VerifyException(f"has entry arguments that do not fit {self.function_type}")
        for index, type in enumerate(entry.arg_types):
            if not is_compatible(type):
                raise VerifyException(f"argument #{index} has {type}, which is no LLVM type")
        if self.no_inline is not None and self.always_inline is not None:
            raise VerifyException("cannot be both 'no_inline' and 'always_inline'")
        if self.optimize_none is not None and self.no_inline is None:
            raise VerifyException("is 'optimize_none', so it must be 'no_inline' too")
        self._verify_body()

    def _verify_body(self) -> None:
        exception_types: set[Attribute] = set()
        tags: set[Attribute] = set()
        for op in (op for block in self.body.blocks for op in block.ops):
            if op.name in ("llvm.landingpad", "llvm.resume"):
                exception_types.add((op.results or op.operands)[0].type)
            elif op.name == "llvm.blocktag":
                if (tag := op.properties["tag"]) in tags:
                    raise Error.at(op, f"'{op.name}' op repeats {tag} in the same function")
                tags.add(tag)
        if len(exception_types) > 1:
            raise VerifyException("needs one type for all its landing pads and resumes")

    @classmethod
    def parse(cls, parser: Parser) -> Self:
        properties: Properties = {
            "linkage": LinkageAttr(parse_keyword_or(parser, Linkage.EXTERNAL)),
            "visibility_": parse_keyword_or(parser, Visibility.DEFAULT).attr(),
            "unnamed_addr": parse_keyword_or(parser, UnnamedAddr.NONE).attr(),
            "CConv": CConvAttr(parse_keyword_or(parser, CConv.C)),
            "sym_name": parser.parse_symbol_name(),
        }
        arguments = _parse_signature(parser, properties)
        if parser.parse_optional_keyword("vscale_range"):
            with parser.in_parens():
                least = IntegerAttr(parser.parse_integer(), i32)
                parser.parse_punctuation(",")
                most = IntegerAttr(parser.parse_integer(), i32)
            properties["vscale_range"] = VScaleRangeAttr(least, most)
        cls._parse_comdat(parser, properties)
        attributes = parse_attributes(parser, cls, properties, keyword=True)
        body = parser.parse_optional_region(arguments or None) or Region()
        return cls.build(properties=properties, attributes=attributes, regions=[body])

    def print(self, printer: Printer) -> None:
        print_keywords(
            printer,
            None if self.linkage.data is Linkage.EXTERNAL else self.linkage.data,
            self.visibility,
            self.address_significance,
            None if self.cconv.data is CConv.C else self.cconv.data,
        )
        printer.print_string(" ")
        printer.print_symbol_name(self.sym_name.data)
        type, entry = self.function_type, self.body.first_block
        parameters = type.inputs if entry is None else entry.args
        print_parameters(printer, parameters, self.arg_attrs, variadic=type.is_variadic)
        print_results(printer, type.outputs, self.res_attrs)
        if (scale := self.vscale_range) is not None:
            printer.print_string(
                f" vscale_range({scale.minRange.value.data}, {scale.maxRange.value.data})"
            )
        self._print_comdat(printer)
        shown = ("function_type", "CConv", "arg_attrs", "res_attrs", "vscale_range", "comdat")
        print_attributes(printer, self, [*self.KEYWORDS, *shown], keyword=True)
        if not self.is_declaration:
            printer.print_string(" ")
            printer.print_region(self.body, print_entry_block_args=False)


def _parse_signature(parser: Parser, properties: Properties) -> Sequence[Parser.Argument]:
    """Fills in the type and the parameter attributes, and returns the named arguments."""
    start = parser.pos
    inputs, properties["arg_attrs"], arguments, is_variadic = parse_parameters(
        parser, variadic=True
    )
    outputs, properties["res_attrs"], *_ = parse_results(parser)
    if len(outputs) > 1:
        parser.raise_error("an LLVM function has at most one result", start)
    for type in (*inputs, *outputs):
        if not is_compatible(type):
            parser.raise_error(f"an LLVM function takes and returns LLVM types, not {type}", start)
    properties["function_type"] = FunctionType(inputs, next(iter(outputs), None), is_variadic)
    return arguments


def enclosing_function(op: Operation) -> FuncOp | None:
    around = op.parent_op()
    while around is not None and not isinstance(around, FuncOp):
        around = around.parent_op()
    return around


class ReturnOp(DialectOp, op="llvm.return"):
    """Leaves a function, or gives the value of an initializer."""

    arg = opt_operand_def(ANY_TYPE)

    traits = traits_def(IsTerminator(), ReturnLike(), Pure())
    assembly_format = "attr-dict ($arg^ `:` type($arg))?"

    def __init__(self, value: Value | None = None) -> None:
        super().__init__(operands=[value])

    def verify_(self) -> None:
        if (function := enclosing_function(self)) is None:
            return
        if tuple(self.operand_types) != (type := function.function_type).outputs:
            actual = "nothing" if self.arg is None else self.arg.type
            raise VerifyException(f"returns {actual}, but its function returns {type.output}")
