"""The attributes of functions, calls and parameters."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence

from xdsl.dialects.builtin import DictionaryAttr
from xdsl.ir import Attribute, TypeAttribute

from xgpu.backend.mappings import (
    ALLOCATION_KINDS,
    CONVENTIONS,
    MEMORY_KINDS,
    PARAMETER_KEYWORDS,
    UNIT_PROPERTIES,
)
from xgpu.dialects import llvm
from xgpu.support.errors import Error

from .module import Module
from .properties import elements, fields, integer, is_array, is_string, string

_FUNCTION_KEYWORDS = frozenset(
    """
    alwaysinline builtin cold convergent coro_elide_safe coro_only_destroy_when_complete
    disable_sanitizer_instrumentation fn_ret_thunk_extern hot hybrid_patchable inlinehint
    jumptable minsize mustprogress naked nobuiltin nocallback nocf_check nocreateundeforpoison
    nodivergencesource noduplicate nofree noimplicitfloat noinline nomerge nonlazybind noprofile
    norecurse noredzone noreturn nosanitize_bounds nosanitize_coverage nosync nounwind
    null_pointer_is_valid optdebug optforfuzzing optnone optsize presplitcoroutine readnone
    readonly returns_twice safestack sanitize_address sanitize_alloc_token sanitize_hwaddress
    sanitize_memory sanitize_memtag sanitize_numerical_stability sanitize_realtime
    sanitize_realtime_blocking sanitize_thread sanitize_type shadowcallstack skipprofile
    speculatable speculative_load_hardening ssp sspreq sspstrong strictfp willreturn writeonly
    """.split()  # noqa: SIM905
)


_ACCESSES = ("none", "read", "write", "readwrite")


def calling_convention(attribute: Attribute | None) -> str:
    if not isinstance(attribute, llvm.CConvAttr):
        return ""
    convention = attribute.data
    if convention in CONVENTIONS:
        return CONVENTIONS[convention]
    return (
        convention.value
        if convention.code < 64 and convention.value.endswith("cc")
        else f"cc{convention.code}"
    )


def range_attribute(range: llvm.ConstantRangeAttr) -> str:
    lower, upper = range.bounds
    if lower == upper and lower != 0:
        # LLVM has no spelling for the full range, which says nothing.
        return ""
    return f"range(i{range.width} {lower}, {upper})"


def parameter_attributes(lists: Attribute | None, module: Module) -> list[str]:
    """The text for each dictionary of an `arg_attrs` or a `res_attrs`."""
    dictionaries = [each.data for each in elements(lists) if isinstance(each, DictionaryAttr)]
    return [" ".join(filter(None, _parameter(each, module))) for each in dictionaries]


def _parameter(attributes: Mapping[str, Attribute], module: Module) -> Iterator[str]:
    if not attributes:
        return
    for name, keyword in PARAMETER_KEYWORDS.items():
        match value := attributes.get(name):
            case None:
                continue
            case llvm.ConstantRangeAttr():
                yield range_attribute(value)
            case TypeAttribute():
                yield f"{keyword}({module.types.text(value)})"
            case _ if keyword == "align":
                yield f"align {integer(value)}"
            case _ if keyword.startswith(("dereferenceable", "alignstack")):
                yield f"{keyword}({integer(value)})" if integer(value) else ""
            case _:
                yield "captures(none)" if keyword == "nocapture" else keyword
    yield from module.dialect_parameter_attributes(attributes)


def effect_keywords(properties: Mapping[str, Attribute]) -> set[str]:
    """The attributes that both a function and a call can have."""
    keywords = {keyword for name, keyword in UNIT_PROPERTIES.items() if name in properties}
    if (effects := properties.get("memory_effects")) is not None:
        accesses = {kind: string(access) for kind, access in fields(effects).items()}
        keywords.add(_memory([accesses[kind] for kind in MEMORY_KINDS], accesses["other"]))
    return keywords


def _memory(accesses: Sequence[str], other: str) -> str:
    pairs = zip(MEMORY_KINDS.values(), accesses, strict=True)
    parts = [f"{kind}: {access}" for kind, access in pairs if access != other]
    return f"memory({', '.join(parts if parts and other == 'none' else [other, *parts])})"


def passthrough(attribute: Attribute | None) -> tuple[set[str], dict[str, str]]:
    """The keywords and the string attributes in a list of `"key"` and `["key", "value"]`."""
    keywords, strings = set[str](), dict[str, str]()
    for entry in elements(attribute):
        parts = elements(entry) if is_array(entry) else (entry,)
        if len(parts) != 1 + is_array(entry) or not all(map(is_string, parts)):
            raise Error(f'expected "key" or ["key", "value"] for an attribute, but got {entry}')
        key, value = (*map(string, parts), "")[:2]
        if key in _FUNCTION_KEYWORDS:
            if value:
                raise Error(f"LLVM's attribute '{key}' takes no value, but got '{value}'")
            keywords.add(key)
        elif key in ("alignstack", "allockind", "allocsize", "memory", "uwtable", "vscale_range"):
            if not re.fullmatch("[0-9]{1,20}", value):
                raise Error(f"LLVM's attribute '{key}' needs a number")
            keywords.update(_packed_attribute(key, int(value)))
        else:
            strings[key] = value
    return keywords, strings


def _packed_attribute(key: str, number: int) -> Iterable[str]:
    """An attribute whose arguments are given as the integer that LLVM stores."""
    high, low = divmod(number, 2**32)
    match key:
        case "alignstack":
            return [f"alignstack={number}"]
        case "allockind":
            kinds = [kind for bit, kind in enumerate(ALLOCATION_KINDS) if number >> bit & 1]
            return [f'allockind("{",".join(kinds)}")']
        case "allocsize":
            return [f"allocsize({high})" if low == 2**32 - 1 else f"allocsize({high},{low})"]
        case "memory":
            accesses = [_ACCESSES[number >> shift & 3] for shift in range(0, 12, 2)]
            other = accesses.pop(3)
            return [_memory(accesses, other)]
        case "uwtable":
            return ["uwtable(sync)" if number == 1 else "uwtable"] if number else []
        case _:
            return [f"vscale_range({high},{low})"]
