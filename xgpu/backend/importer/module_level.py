"""Imports a module's target, and its named metadata."""

import re
from collections.abc import Callable, Iterator

from xdsl.dialects.builtin import (
    ArrayAttr,
    BoolAttr,
    DenseArrayBase,
    DenseIntOrFPElementsAttr,
    IntAttr,
    IntegerAttr,
    IntegerType,
    Signedness,
    StringAttr,
    SymbolRefAttr,
    VectorType,
    f16,
    f32,
    f64,
    f80,
    f128,
    i32,
    i64,
)
from xdsl.ir import Attribute, Operation

from xgpu.backend.mappings import PROFILE_KEYS
from xgpu.dialects import llvm
from xgpu.dialects.core import dlti
from xgpu.dialects.llvm.layout_entries import LAYOUT_SETTINGS
from xgpu.support.errors import Error

from .constants import scalar_attribute
from .context import ImportContext
from .metadata import Item, Malformed, as_integer, as_items, as_nodes, as_string
from .operands import Constant
from .tokens import unquote

_DEFAULT_LAYOUT = "e-p:64:64:64-i1:8-i8:8-i16:16-i32:32-i64:32:64-f16:16-f64:64-f128:128"
_FLOATS = {type.bitwidth: type for type in (f16, f32, f64, f80, f128)}
_SETTINGS = {prefix.rstrip(":"): key for key, prefix in LAYOUT_SETTINGS.items()}


def module_attributes(context: ImportContext) -> dict[str, Attribute]:
    stated: dict[str, list[str]] = {"datalayout": [], "triple": [], "asm": []}
    for line in context.listing.settings:
        stated[line.split()[1]].append(unquote(line))
    layout, triple = "".join(stated["datalayout"]), "".join(stated["triple"])
    attributes: dict[str, Attribute] = {}
    like_mlir = context.options.like_mlir
    if like_mlir:
        attributes["dlti.dl_spec"] = layout_specification(
            layout,
            lambda part: context.warn(f"dropped '{part}' from the data layout", is_expensive=True),
        )
    elif layout:
        attributes["llvm.data_layout"] = StringAttr(layout)
    if triple or like_mlir:
        attributes["llvm.target_triple"] = StringAttr(triple)
    if stated["asm"] or like_mlir:
        attributes["llvm.module_asm"] = ArrayAttr(map(StringAttr, stated["asm"]))
    for name in ("llvm.ident", "llvm.commandline", "llvm.dependent-libraries"):
        context.place = context.listing.locate(f"!{name}")
        with context.dropping(f"'!{name}'"):
            nodes = context.metadata.named(name)
            texts = [StringAttr(as_string(*as_items(node, 1))) for node in nodes]
            if texts and name.endswith("libraries"):
                attributes[name.replace("-", "_")] = ArrayAttr(texts)
            elif len(texts) == 1:
                attributes[name] = texts[0]
    # LLVM has turned those about kernels into attributes. The rest are about textures and the like.
    if not like_mlir and context.metadata.named("nvvm.annotations"):
        context.place = context.listing.locate("!nvvm.annotations")
        context.warn("dropped '!nvvm.annotations', which the dialect has no place for")
    return attributes


def layout_specification(layout: str, on_dropped: Callable[[str], None]) -> dlti.DataLayoutSpecAttr:
    """A layout string as an attribute. The first entry for a key counts, and types come first."""
    entries: dict[Attribute, Attribute | None] = {}
    for part in filter(None, f"{layout}-{_DEFAULT_LAYOUT}".split("-")):
        if (entry := _layout_entry(part)) is None:
            on_dropped(part)
        else:
            entries.setdefault(*entry)
    keys = sorted(entries, key=lambda key: isinstance(key, StringAttr))
    pairs = ((key, value) for key in keys if (value := entries[key]) is not None)
    return dlti.DataLayoutSpecAttr.new([ArrayAttr(map(dlti.DataLayoutEntryAttr.new, pairs))])


def _layout_entry(part: str) -> tuple[Attribute, Attribute | None] | None:
    prefix = re.split(r"[^a-zA-Z]", part)[0]
    fields = part.removeprefix(prefix).split(":")
    if prefix == "m":
        return StringAttr(_SETTINGS[prefix]), StringAttr(fields[1])
    first, *rest = [int(each) if each.isdigit() else 0 for each in fields]
    match prefix:
        case "e" | "E":
            return StringAttr("dlti.endianness"), StringAttr("big" if prefix == "E" else "little")
        case "n":
            widths = DenseArrayBase.from_list(i32, [first, *rest])
            return StringAttr("dlti.legal_int_widths"), widths
        case "Fi" | "Fn":
            is_dependent = BoolAttr.from_bool(prefix == "Fn")
            alignment = dlti.FunctionPointerAlignmentAttr(IntAttr(first), is_dependent)
            return StringAttr("dlti.function_pointer_alignment"), alignment
        case "p":
            size, required, *others = rest
            type, numbers = (
                llvm.PointerType(first),
                [size, required, *others, *[required, size][len(others) :]],
            )
        case "i" | "f":
            if prefix == "f" and first not in _FLOATS:
                raise Error(f"cannot import '{part}' of the data layout")
            type = IntegerType(first) if prefix == "i" else _FLOATS[first]
            numbers = [rest[0], rest[-1]]
        case _ if prefix in _SETTINGS:
            kind = i64 if prefix == "S" else IntegerType(64, Signedness.UNSIGNED)
            return StringAttr(_SETTINGS[prefix]), IntegerAttr(first, kind) if first else None
        case _:
            return None
    return type, DenseIntOrFPElementsAttr.from_list(VectorType(i64, [len(numbers)]), numbers)


def linker_ops(context: ImportContext) -> Iterator[Operation]:
    """The options for the linker, and the module's flags."""
    context.place = context.listing.locate("!llvm.linker.options")
    with context.dropping("the linker's options"):
        for node in context.metadata.named("llvm.linker.options"):
            yield llvm.LinkerOptionsOp(list(map(as_string, as_items(node))))
    context.place = context.listing.locate("!llvm.module.flags")
    flags: list[llvm.ModuleFlagAttr] = []
    for behavior, key, value in (
        node.items for node in context.metadata.named("llvm.module.flags")
    ):
        # clang notes CUDA's version in every module, which only a linker for macOS would read.
        if key == "SDK Version" and not context.options.like_mlir:
            continue
        with context.dropping(f"the module flag '{key}'"):
            case = llvm.ModFlagBehavior.of(IntegerAttr(as_integer(behavior), i64))
            name = as_string(key)
            flags.append(llvm.ModuleFlagAttr(case, name, _flag_value(name, value, context)))
    if flags:
        yield llvm.ModuleFlagsOp(flags)


def _flag_value(key: str, value: Item, context: ImportContext) -> Attribute:
    if key == "CG Profile":
        return ArrayAttr(_profile_edge(as_items(each, 3), context) for each in as_nodes(value))
    if key == "ProfileSummary":
        return _profile_summary(value)
    if isinstance(value, str):
        return StringAttr(value)
    return IntegerAttr(as_integer(value), i32, truncate_bits=True)


def _profile_edge(items: list[Item], context: ImportContext) -> Attribute:
    caller, callee = (
        SymbolRefAttr(context.symbol_name(*end.words))
        if isinstance(end, Constant) and end.kind == "symbol"
        else None
        for end in items[:2]
    )
    return llvm.CGProfileEntryAttr.of(
        **{"from": caller}, to=callee, count=IntAttr(as_integer(items[2]))
    )


def _profile_summary(node: Item) -> Attribute:
    given = {as_string(key): value for key, value in (as_items(n, 2) for n in as_nodes(node))}
    if given.get("ProfileFormat") not in tuple(llvm.ProfileSummaryFormat):
        raise Malformed("it has no known 'ProfileFormat'")
    counts = {
        field: IntAttr(as_integer(given.get(key)))
        for field, key in PROFILE_KEYS.items()
        if key in given or field != "is_partial_profile"
    }
    ratio = given.get("PartialProfileRatio")
    rows = (
        llvm.ProfileSummaryDetailedAttr.new(
            [IntAttr(as_integer(each)) for each in as_items(row, 3)]
        )
        for row in as_nodes(given.get("DetailedSummary"))
    )
    return llvm.ProfileSummaryAttr.of(
        format=llvm.ProfileFormatAttr(llvm.ProfileSummaryFormat(given["ProfileFormat"])),
        partial_profile_ratio=scalar_attribute(ratio) if isinstance(ratio, Constant) else None,
        detailed_summary=ArrayAttr(rows),
        **counts,
    )
