"""Reads the attributes of functions, calls and parameters."""

from collections.abc import Iterable, Iterator, Mapping, Sequence

from xdsl.dialects.builtin import (
    ArrayAttr,
    BoolAttr,
    BytesAttr,
    DictionaryAttr,
    IntegerAttr,
    StringAttr,
    UnitAttr,
    i32,
    i64,
)
from xdsl.ir import Attribute

from xgpu.backend import mappings
from xgpu.backend.llvm_ir.attributes import calling_convention
from xgpu.dialects import llvm
from xgpu.support.errors import Error
from xgpu.support.integers import signed

from .tokens import Tokens, string_bytes, unquote
from .types import TypeReader

Parameter = dict[str, Attribute]
"""The attributes of one parameter or result."""

Keywords = Mapping[str, Sequence[str]]
"""Function attributes: the arguments of each keyword, and the value of each quoted key."""

_PARAMETER_NAMES = {keyword: name for name, keyword in mappings.PARAMETER_KEYWORDS.items()}
_TAKE_A_TYPE = ("byref", "byval", "elementtype", "inalloca", "preallocated", "sret")
_NOT_IN_THE_DIALECT = frozenset(
    ("captures", "dead_on_return", "dead_on_unwind", "immarg", "initializes", "nofpclass", "noext",
     "swiftasync", "swifterror", "swiftself", "writable")
)  # fmt: skip
_CONVENTIONS = {
    spelling: each
    for each in llvm.CConv
    for spelling in (
        calling_convention(llvm.CConvAttr(each)),
        each.value,
        each.value.removesuffix("cc"),
        f"cc{each.code}",
    )
    if spelling and spelling not in ("fast", "cold", "tail", "c")
} | {"aarch64_vector_pcs": llvm.CConv.AARCH64_VECTORCALL}
_CONVENTIONS["aarch64_sve_vector_pcs"] = llvm.CConv.AARCH64_SVE_VECTORCALL
_CONVENTION_STARTS = ("amdgpu_", "aarch64_", "riscv_", "cheriot_", "cc")
_ALSO_PASSED_THROUGH = ("target_cpu", "reciprocal_estimates", "prefer_vector_width")
"""MLIR gives these both as properties and in `passthrough`."""


def string_of(data: bytes) -> StringAttr | BytesAttr:
    """xDSL holds a string that is not UTF-8 as bytes."""
    text = data.decode(errors="ignore")
    return StringAttr(text) if text.encode() == data else BytesAttr(data)


def read_convention(tokens: Tokens) -> llvm.CConvAttr:
    token = tokens.peek()
    if token in _CONVENTIONS:
        return llvm.CConvAttr(_CONVENTIONS[tokens.next()])
    if token.startswith(_CONVENTION_STARTS) or (token.endswith("cc") and token[0] != "%"):
        raise Error(f"cannot import the calling convention '{token}'")
    return llvm.CConvAttr(llvm.CConv.C)


def read_parameter(tokens: Tokens, types: TypeReader, strings: Iterable[str] = ()) -> Parameter:
    """Of the attributes in quotes, only those in `strings` are kept."""
    found: Parameter = {}
    while (
        (token := tokens.peek()) in _PARAMETER_NAMES
        or token in _NOT_IN_THE_DIALECT
        or (token.startswith('"'))
    ):
        tokens.next()
        if token in _PARAMETER_NAMES:
            found[_PARAMETER_NAMES[token]] = _parameter_value(token, tokens, types)
        elif tokens.accept("="):
            tokens.next()
        elif tokens.peek() == "(":
            if tokens.bracketed() == ["none"] and token == "captures":
                found["llvm.nocapture"] = UnitAttr()
        elif token[1:-1] in strings:
            found[token[1:-1]] = UnitAttr()
    return found


def _parameter_value(keyword: str, tokens: Tokens, types: TypeReader) -> Attribute:
    if keyword == "align":
        return IntegerAttr(tokens.integer(), i64)
    if not tokens.accept("("):
        return UnitAttr()
    if keyword in _TAKE_A_TYPE:
        value = types.read(tokens)
    elif keyword == "range":
        width = llvm.bit_width(types.read(tokens))
        lower, _, upper = tokens.integer(), tokens.next(), tokens.integer()
        value = llvm.ConstantRangeAttr(width, lower, upper)
    else:
        value = IntegerAttr(signed(tokens.integer(), 64), i64)
    tokens.expect(")")
    return value


def dictionaries(parameters: Sequence[Parameter]) -> ArrayAttr[DictionaryAttr] | None:
    """An `arg_attrs` or a `res_attrs`."""
    return ArrayAttr(map(DictionaryAttr, parameters)) if any(parameters) else None


def read_group(text: str) -> dict[str, Sequence[str]]:
    tokens, found = Tokens(text), dict[str, Sequence[str]]()
    while tokens.peek():
        key = tokens.next()
        if tokens.accept("="):
            found[key] = [tokens.next()]
        else:
            found[key] = tokens.bracketed() if tokens.peek() == "(" else []
    return found


def string_attribute(keywords: Keywords, key: str) -> str | None:
    value = keywords.get(f'"{key}"')
    return None if value is None else "".join(map(unquote, value))


def memory_accesses(keywords: Keywords) -> dict[str, set[str]]:
    """For each parameter of `#llvm.memory_effects`, which of `read` and `write` it allows."""
    clauses = [clause.split(":") for clause in "".join(keywords.get("memory", ())).split(",")]
    stated = {clause[0] if clause[1:] else "": clause[-1] for clause in clauses}
    other = stated.get("", "none") if "memory" in keywords else "readwrite"
    accesses = {key: stated.get(kind, other) for key, kind in mappings.MEMORY_KINDS.items()}
    return {
        key: {word for word in ("read", "write") if word in access}
        for key, access in (accesses | {"other": other}).items()
    }


def effect_properties(keywords: Keywords, callee: Keywords) -> dict[str, Attribute]:
    """The properties that both a function and a call can have."""
    properties: dict[str, Attribute] = {
        name: UnitAttr() for name, word in mappings.UNIT_PROPERTIES.items() if word in keywords
    }
    if "memory" in keywords or "memory" in callee:
        own, inherited = memory_accesses(keywords), memory_accesses(callee)
        effects = {
            key: llvm.ModRefInfo("".join(sorted(own[key] & inherited[key])) or "none")
            for key in own
        }
        if set(effects.values()) != {llvm.ModRefInfo.READ_WRITE}:
            properties["memory_effects"] = llvm.MemoryEffectsAttr(effects.pop("other"), **effects)
    return properties


def function_properties(keywords: Keywords, *, like_mlir: bool) -> dict[str, Attribute | None]:
    properties: dict[str, Attribute | None] = {**effect_properties(keywords, {})}
    left = dict(keywords)
    for keyword in ("memory", *mappings.UNIT_PROPERTIES.values()):
        left.pop(keyword, None)
    if (scale := left.pop("vscale_range", None)) is not None:
        bounds = (IntegerAttr(signed(int(scale[at]), 32), i32) for at in (0, -1))
        properties["vscale_range"] = llvm.VScaleRangeAttr(*bounds)
    if (table := left.pop("uwtable", None)) is not None:
        properties["uwtable_kind"] = llvm.UWTableKindAttr(
            llvm.UWTableKind("".join(table) or "async")
        )
    for name, key, value in _string_properties(keywords):
        properties[name] = value
        if not (like_mlir and name in _ALSO_PASSED_THROUGH):
            del left[f'"{key}"']
    return properties | {"passthrough": passthrough(left)}


def _string_properties(keywords: Keywords) -> Iterator[tuple[str, str, Attribute]]:
    for name in (*mappings.STRING_PROPERTIES, *mappings.FLAG_PROPERTIES, "target_features"):
        if (text := string_attribute(keywords, key := name.replace("_", "-"))) is None:
            continue
        if name == "frame_pointer":
            yield name, key, llvm.FramePointerKindAttr(llvm.FramePointerKind(text))
        elif name == "target_features":
            yield name, key, llvm.TargetFeaturesAttr(filter(None, text.split(",")))
        elif name in mappings.FLAG_PROPERTIES:
            yield name, key, BoolAttr.from_bool(text == "true")
        else:
            yield name, key, StringAttr(text)
    for name, key in mappings.ARM_PROPERTIES.items():
        if f'"{key}"' in keywords:
            yield name, key, UnitAttr()


def passthrough(keywords: Keywords) -> ArrayAttr[Attribute] | None:
    """A list of `"key"` and `["key", "value"]`."""
    entries: list[Attribute] = []
    for key, arguments in keywords.items():
        if key.startswith('"'):
            parts = list(map(string_bytes, (key, *arguments)))
        else:
            parts = [key.encode(), *([b"%d" % _packed(key, arguments)] if arguments else [])]
        entries.append(ArrayAttr(map(string_of, parts)) if parts[1:] else string_of(parts[0]))
    return ArrayAttr(entries) if entries else None


def _packed(keyword: str, arguments: Sequence[str]) -> int:
    """The integer in which LLVM stores an attribute's arguments."""
    if keyword == "allockind":
        kinds = unquote(arguments[0]).split(",")
        return sum(1 << bit for bit, kind in enumerate(mappings.ALLOCATION_KINDS) if kind in kinds)
    if not arguments[0].isdigit():
        raise Error(f"cannot import the attribute '{keyword}'")
    if keyword == "allocsize":
        return int(arguments[0]) << 32 | (int(arguments[2]) if arguments[1:] else 2**32 - 1)
    return int(arguments[0])
