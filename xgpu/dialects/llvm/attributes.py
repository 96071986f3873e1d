"""The attributes of functions, calls, arithmetic and constants."""

from collections.abc import Iterable, Mapping, Sequence
from typing import ClassVar

from xdsl.dialects.builtin import (
    ArrayAttr,
    BoolAttr,
    IntAttr,
    IntegerAttr,
    IntegerType,
    NoneAttr,
    StringAttr,
    SymbolRefAttr,
    i64,
)
from xdsl.ir import (
    Attribute,
    Data,
    ParametrizedAttribute,
    SpacedOpaqueSyntaxAttribute,
    TypeAttribute,
)
from xdsl.parser import AttrParser
from xdsl.printer import Printer
from xdsl.utils.exceptions import VerifyException

from xgpu.dialects.utils import AngleEnumAttr, KeywordAttr, StructAttr
from xgpu.xdsl_ext.deferred import attr_definition

from .enums import (
    CConv,
    Comdat,
    FastmathFlag,
    FramePointerKind,
    Linkage,
    ModRefInfo,
    Overflow,
    TailCallKind,
    UWTableKind,
)

_FALSE = BoolAttr.from_bool(False)


class LinkageAttr(AngleEnumAttr[Linkage], name="llvm.linkage"): ...


class CConvAttr(AngleEnumAttr[CConv], name="llvm.cconv"): ...


class ComdatAttr(KeywordAttr[Comdat], name="llvm.comdat"): ...


class TailCallKindAttr(AngleEnumAttr[TailCallKind], name="llvm.tailcallkind"): ...


class FramePointerKindAttr(AngleEnumAttr[FramePointerKind], name="llvm.framePointerKind"): ...


class UWTableKindAttr(AngleEnumAttr[UWTableKind], name="llvm.uwtableKind"): ...


@attr_definition
class FastmathAttr(Data[frozenset[FastmathFlag]]):
    """`#llvm.fastmath<nnan, contract>`"""

    name = "llvm.fastmath"

    def __init__(self, flags: Iterable[str] = ()) -> None:
        """Takes the keywords, `fast` and `none` included, or the `data` of arith's attribute."""
        given = set(flags) - {"none"}
        super().__init__(frozenset(FastmathFlag if "fast" in given else map(FastmathFlag, given)))

    @property
    def keywords(self) -> list[str]:
        """The flags as LLVM IR spells them."""
        if len(self.data) == len(FastmathFlag):
            return ["fast"]
        return [flag.value for flag in FastmathFlag if flag in self.data]

    @classmethod
    def parse_parameter(cls, parser: AttrParser) -> frozenset[FastmathFlag]:
        known = ["none", *(flag.value for flag in FastmathFlag), "fast"]
        return cls(_parse_keywords(parser, known)).data

    def print_parameter(self, printer: Printer) -> None:
        printer.print_string(f"<{', '.join(self.keywords) or 'none'}>")


@attr_definition
class OverflowAttr(Data[Overflow]):
    """`#llvm.overflow<nsw, nuw>`"""

    name = "llvm.overflow"

    @classmethod
    def parse_parameter(cls, parser: AttrParser) -> Overflow:
        keywords = set(_parse_keywords(parser, ["none", "nsw", "nuw"]))
        return Overflow(sum(Overflow[keyword.upper()] for keyword in keywords))

    def print_parameter(self, printer: Printer) -> None:
        keywords = [str(flag.name).lower() for flag in self.data]
        printer.print_string(f"<{', '.join(keywords) or 'none'}>")


def _parse_keywords(parser: AttrParser, known: Sequence[str]) -> list[str]:
    def parse_keyword() -> str:
        if (keyword := parser.parse_optional_keyword_in(known)) is None:
            parser.raise_error(f"expected one of: {', '.join(known)}")
        return keyword

    with parser.in_angle_brackets():
        return parser.parse_comma_separated_list(parser.Delimiter.NONE, parse_keyword)


@attr_definition
class ConstantRangeAttr(ParametrizedAttribute):
    """`#llvm.constant_range<i32, 0, 64>`: a half-open range, which may wrap around."""

    name = "llvm.constant_range"

    lower: IntegerAttr[IntegerType]
    upper: IntegerAttr[IntegerType]

    def __init__(self, width: int, lower: int, upper: int) -> None:
        """The bounds are wrapped to signed integers of `width` bits."""
        super().__init__(*(IntegerAttr(n, width, truncate_bits=True) for n in (lower, upper)))

    @property
    def width(self) -> int:
        return self.lower.type.bitwidth

    @property
    def bounds(self) -> tuple[int, int]:
        return self.lower.value.data, self.upper.value.data

    @classmethod
    def parse_parameters(cls, parser: AttrParser) -> Sequence[Attribute]:
        with parser.in_angle_brackets():
            if not isinstance(type := parser.parse_type(), IntegerType):
                parser.raise_error("expected an integer type")
            parser.parse_punctuation(",")
            lower = parser.parse_integer()
            parser.parse_punctuation(",")
            return cls(type.bitwidth, lower, parser.parse_integer()).parameters

    def print_parameters(self, printer: Printer) -> None:
        lower, upper = self.bounds
        printer.print_string(f"<i{self.width}, {lower}, {upper}>")


class _ModRefAttr(KeywordAttr[ModRefInfo], name="llvm.mod_ref"): ...


@attr_definition
class MemoryEffectsAttr(StructAttr):
    """What a function may do to each kind of memory."""

    name = "llvm.memory_effects"

    other: _ModRefAttr
    argMem: _ModRefAttr
    inaccessibleMem: _ModRefAttr
    errnoMem: _ModRefAttr
    targetMem0: _ModRefAttr
    targetMem1: _ModRefAttr

    def __init__(self, other: ModRefInfo, **exceptions: ModRefInfo) -> None:
        """`other` holds for each kind of memory that is not named."""
        super().__init__(*(_ModRefAttr(exceptions.get(key, other)) for key in self._keys()))


@attr_definition
class DereferenceableAttr(StructAttr):
    name = "llvm.dereferenceable"

    bytes: IntAttr
    mayBeNull: BoolAttr

    DEFAULTS: ClassVar[Mapping[str, Attribute]] = {"mayBeNull": _FALSE}


@attr_definition
class VScaleRangeAttr(StructAttr):
    name = "llvm.vscale_range"

    minRange: IntegerAttr
    maxRange: IntegerAttr


@attr_definition
class VecTypeHintAttr(StructAttr):
    name = "llvm.vec_type_hint"

    hint: TypeAttribute
    is_signed: BoolAttr

    DEFAULTS: ClassVar[Mapping[str, Attribute]] = {"is_signed": _FALSE}


@attr_definition
class TargetFeaturesAttr(ParametrizedAttribute):
    """`#llvm.target_features<["+sse", "-avx"]>`"""

    name = "llvm.target_features"

    features: ArrayAttr[StringAttr]

    def __init__(self, features: Iterable[str]) -> None:
        super().__init__(ArrayAttr(map(StringAttr, features)))

    def verify(self) -> None:
        for feature in self.features:
            if not feature.data.startswith(("+", "-")) or "," in feature.data:
                raise VerifyException(
                    f"target feature {feature} must start with '+' or '-' and have no ','"
                )

    @classmethod
    def parse_parameters(cls, parser: AttrParser) -> Sequence[Attribute]:
        with parser.in_angle_brackets():
            return (parser.parse_attribute(),)


@attr_definition
class TargetAttr(StructAttr):
    name = "llvm.target"

    triple: StringAttr
    chip: StringAttr
    features: TargetFeaturesAttr | NoneAttr


@attr_definition
class AddressSpaceAttr(Data[int]):
    """`#llvm.address_space<3>`"""

    name = "llvm.address_space"

    @classmethod
    def parse_parameter(cls, parser: AttrParser) -> int:
        with parser.in_angle_brackets():
            return parser.parse_integer(allow_boolean=False, allow_negative=False)

    def print_parameter(self, printer: Printer) -> None:
        printer.print_string(f"<{self.data}>")


@attr_definition
class WorkgroupAttributionAttr(ParametrizedAttribute):
    """The size and element type of the workgroup memory that an argument points to."""

    name = "llvm.mlir.workgroup_attribution"

    num_elements: IntegerAttr
    element_type: TypeAttribute

    def __init__(self, num_elements: int, element_type: Attribute) -> None:
        super().__init__(IntegerAttr(num_elements, i64), element_type)


@attr_definition
class BlockTagAttr(StructAttr):
    name = "llvm.blocktag"

    id: IntAttr


@attr_definition
class BlockAddressAttr(StructAttr):
    name = "llvm.blockaddress"

    function: SymbolRefAttr
    tag: BlockTagAttr


@attr_definition
class DSOLocalEquivalentAttr(ParametrizedAttribute, SpacedOpaqueSyntaxAttribute):
    name = "llvm.dso_local_equivalent"

    sym: SymbolRefAttr

    @classmethod
    def parse_parameters(cls, parser: AttrParser) -> Sequence[Attribute]:
        return (SymbolRefAttr(parser.parse_symbol_name()),)

    def print_parameters(self, printer: Printer) -> None:
        printer.print_attribute(self.sym)


@attr_definition
class PoisonAttr(ParametrizedAttribute):
    name = "llvm.poison"


@attr_definition
class UndefAttr(ParametrizedAttribute):
    name = "llvm.undef"


@attr_definition
class ZeroAttr(ParametrizedAttribute):
    name = "llvm.zero"
