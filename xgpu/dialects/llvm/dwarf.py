"""DWARF's keywords and flags, and its location expressions."""

import re
from collections.abc import Mapping, Sequence
from typing import ClassVar

from xdsl.dialects.builtin import ArrayAttr, IntAttr
from xdsl.ir import Attribute, Data, ParametrizedAttribute
from xdsl.parser import AttrParser
from xdsl.printer import Printer
from xdsl.utils.mlir_lexer import MLIRTokenKind

from xgpu.support.errors import did_you_mean
from xgpu.xdsl_ext.deferred import attr_definition
from xgpu.xdsl_ext.internals import peek

_VENDOR_EXTENSION = re.compile(
    r"DW_[A-Z]+_(?:ALTIUM|APPLE|BORLAND|GDB|GHS|GNU|GOOGLE|HP|INTEL|LLVM|MIPS|Mips|PGI|SUN|UPC|WASM)_\w+"
)


class Keyword(Data[str]):
    """A DWARF keyword: `PREFIX` and a word of `WORDS`, or a vendor's extension of that list."""

    PREFIX: ClassVar[str] = ""
    WORDS: ClassVar[str]

    @classmethod
    def knows(cls, keyword: str) -> bool:
        is_extension = bool(cls.PREFIX and _VENDOR_EXTENSION.fullmatch(keyword))
        word = keyword.removeprefix(cls.PREFIX)
        return keyword.startswith(cls.PREFIX) and (is_extension or word in cls.WORDS.split())

    @classmethod
    def parse_parameter(cls, parser: AttrParser) -> str:
        start = parser.pos
        keyword = parser.expect(
            parser.parse_optional_identifier_or_str_literal, "expected a keyword"
        )
        if not cls.knows(keyword):
            known = [cls.PREFIX + word for word in cls.WORDS.split()]
            hint = did_you_mean(keyword, known) or f"expected one such as {known[1]}"
            parser.raise_error(f"unknown keyword '{keyword}'; {hint}", start)
        return keyword

    def print_parameter(self, printer: Printer) -> None:
        printer.print_string(self.data)


@attr_definition
class DwarfTag(Keyword):
    name = "llvm.dwarf_tag"

    PREFIX: ClassVar[str] = "DW_TAG_"
    WORDS: ClassVar[str] = """
        null access_declaration array_type atomic_type base_type call_site call_site_parameter
        catch_block class_template class_type coarray_type common_block common_inclusion
        compile_unit condition const_type constant dwarf_procedure dynamic_type entry_point
        enumeration_type enumerator file_type formal_parameter format_label friend
        function_template generic_subrange immutable_type imported_declaration imported_module
        imported_unit inheritance inlined_subroutine interface_type label lexical_block member
        module namelist namelist_item namespace packed_type partial_unit pointer_type
        ptr_to_member_type reference_type restrict_type rvalue_reference_type set_type shared_type
        skeleton_unit string_type structure_type subprogram subrange_type subroutine_type
        template_alias template_type_parameter template_value_parameter thrown_type try_block
        type_unit typedef union_type unspecified_parameters unspecified_type variable variant
        variant_part volatile_type with_stmt
    """


@attr_definition
class DwarfEncoding(Keyword):
    name = "llvm.dwarf_encoding"

    PREFIX: ClassVar[str] = "DW_ATE_"
    WORDS: ClassVar[str] = """
        address boolean complex_float float signed signed_char unsigned unsigned_char
        imaginary_float packed_decimal numeric_string edited signed_fixed unsigned_fixed
        decimal_float UTF UCS ASCII
    """


@attr_definition
class DwarfLanguage(Keyword):
    name = "llvm.dwarf_language"

    PREFIX: ClassVar[str] = "DW_LANG_"
    WORDS: ClassVar[str] = """
        C C89 C99 C11 C17 C_plus_plus C_plus_plus_03 C_plus_plus_11 C_plus_plus_14 C_plus_plus_17
        C_plus_plus_20 Ada83 Ada95 Ada2005 Ada2012 Assembly BLISS C_sharp CPP_for_OpenCL Cobol74
        Cobol85 Crystal D Dylan Fortran77 Fortran90 Fortran95 Fortran03 Fortran08 Fortran18 GLSL
        GLSL_ES Go HIP HLSL Haskell Hylo Java Julia Kotlin Metal Modula2 Modula3 Mojo Move OCaml
        ObjC ObjC_plus_plus OpenCL OpenCL_CPP PLI Pascal83 Python RenderScript Ruby Rust SYCL Swift
        UPC Zig
    """


@attr_definition
class DwarfConvention(Keyword):
    name = "llvm.dwarf_convention"

    PREFIX: ClassVar[str] = "DW_CC_"
    WORDS: ClassVar[str] = "normal program nocall pass_by_reference pass_by_value"


@attr_definition
class DwarfOperation(Keyword):
    name = "llvm.dwarf_operation"

    PREFIX: ClassVar[str] = "DW_OP_"
    WORDS: ClassVar[str] = """
        addr deref abs addrx and bit_piece bra bregx call2 call4 call_frame_cfa call_ref const1s
        const1u const2s const2u const4s const4u const8s const8u const_type consts constu constx
        convert deref_size deref_type div drop dup entry_value eq fbreg form_tls_address ge gt
        implicit_pointer implicit_value le lt minus mod mul ne neg nop not or over pick piece plus
        plus_uconst push_object_address regval_type regx reinterpret rot shl shr shra skip
        stack_value swap xderef xderef_size xderef_type xor
    """ + " ".join(f"{stem}{number}" for stem in ("lit", "reg", "breg") for number in range(32))


@attr_definition
class EmissionKindAttr(Keyword):
    name = "llvm.emission_kind"

    WORDS: ClassVar[str] = "None Full LineTablesOnly DebugDirectivesOnly"


@attr_definition
class NameTableKindAttr(Keyword):
    name = "llvm.name_table_kind"

    WORDS: ClassVar[str] = "Default GNU None Apple"


class _Flags(Data[int]):
    """A set of DWARF flags: `Public`, or for several, `"Public|Vector"`."""

    MASKS: ClassVar[Mapping[str, int]]
    """The bits of each flag. A flag is printed unless earlier ones cover its bits."""

    @classmethod
    def parse_parameter(cls, parser: AttrParser) -> int:
        start, flags = parser.pos, 0
        text = parser.expect(parser.parse_optional_identifier_or_str_literal, "expected flags")
        for word in map(str.strip, text.split("|")):
            if word not in cls.MASKS:
                parser.raise_error(
                    f"unknown flag '{word}'; there are {', '.join(cls.MASKS)}", start
                )
            flags |= cls.MASKS[word]
        return flags

    def print_parameter(self, printer: Printer) -> None:
        words: list[str] = []
        left = self.data
        for word, mask in self.MASKS.items():
            if mask and left & mask == mask:
                words.append(word)
                left ^= mask
        printer.print_identifier_or_string_literal("|".join(words))


def _bits(first: int, words: str) -> dict[str, int]:
    return {word: 1 << bit for bit, word in enumerate(words.split(), first)}


@attr_definition
class DIFlags(_Flags):
    name = "llvm.node_flags"

    MASKS: ClassVar[Mapping[str, int]] = {
        "Zero": 0,
        "Public": 3,
        **_bits(0, "Private Protected FwdDecl AppleBlock ReservedBit4 Virtual Artificial Explicit"),
        **_bits(8, "Prototyped ObjcClassComplete ObjectPointer Vector StaticMember"),
        **_bits(13, "LValueReference RValueReference ExportSymbols SingleInheritance"),
        **_bits(18, "IntroducedVirtual BitField NoReturn"),
        **_bits(22, "TypePassByValue TypePassByReference EnumClass Thunk NonTrivial"),
        **_bits(27, "BigEndian LittleEndian AllCallsDescribed"),
        # MLIR has second names for these bits.
        **_bits(0, "Bit0 Bit1"),
        **dict.fromkeys(("MultipleInheritance", "VirtualInheritance"), 1 << 16),
    }


@attr_definition
class DISubprogramFlags(_Flags):
    name = "llvm.subprogram_flags"

    MASKS: ClassVar[Mapping[str, int]] = {
        **_bits(0, "Virtual PureVirtual LocalToUnit Definition Optimized Pure Elemental Recursive"),
        **_bits(8, "MainSubprogram Deleted"),
        **_bits(11, "ObjCDirect"),
    }


@attr_definition
class DIExpressionElemAttr(ParametrizedAttribute):
    """`DW_OP_LLVM_convert(32, DW_ATE_signed)`: one step of an expression."""

    name = "llvm.di_expression_elem"

    opcode: DwarfOperation
    arguments: ArrayAttr[IntAttr | DwarfEncoding]

    @classmethod
    def parse_parameters(cls, parser: AttrParser) -> Sequence[Attribute]:
        def parse_argument() -> Attribute:
            if opcode == "DW_OP_LLVM_convert" and peek(parser).kind is MLIRTokenKind.BARE_IDENT:
                return DwarfEncoding(DwarfEncoding.parse_parameter(parser))
            return IntAttr(parser.parse_integer(allow_boolean=False) % 2**64)

        opcode = DwarfOperation.parse_parameter(parser)
        arguments = parser.parse_optional_comma_separated_list(
            parser.Delimiter.PAREN, parse_argument
        )
        return DwarfOperation(opcode), ArrayAttr(arguments or ())

    def print_parameters(self, printer: Printer) -> None:
        arguments = ", ".join(str(argument.data) for argument in self.arguments)
        printer.print_string(self.opcode.data + (arguments and f"({arguments})"))


@attr_definition
class DIExpressionAttr(ParametrizedAttribute):
    """`#llvm.di_expression<[DW_OP_deref]>`: how to compute a variable from a value."""

    name = "llvm.di_expression"

    operations: ArrayAttr[DIExpressionElemAttr]

    @classmethod
    def parse_parameters(cls, parser: AttrParser) -> Sequence[Attribute]:
        with parser.in_angle_brackets():
            steps = parser.parse_optional_comma_separated_list(
                parser.Delimiter.SQUARE,
                lambda: DIExpressionElemAttr.new(DIExpressionElemAttr.parse_parameters(parser)),
            )
        return (ArrayAttr(steps or ()),)

    def print_parameters(self, printer: Printer) -> None:
        with printer.in_angle_brackets():
            if self.operations.data:
                with printer.in_square_brackets():
                    printer.print_list(self.operations, lambda step: step.print_parameters(printer))
