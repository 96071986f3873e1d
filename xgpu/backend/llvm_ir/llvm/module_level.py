"""The ops of a module that define no function or variable."""

from collections.abc import Iterator

from xdsl.dialects.builtin import SymbolRefAttr, f64
from xdsl.ir import Attribute

from xgpu.backend.llvm_ir.module import Module
from xgpu.backend.llvm_ir.properties import elements, fields, integer, is_array, is_string, string
from xgpu.backend.llvm_ir.values import identifier
from xgpu.backend.mappings import PROFILE_KEYS
from xgpu.dialects import llvm
from xgpu.dialects.utils import lookup_symbol
from xgpu.support.errors import Error

from .registry import EXTENSION


def _address(symbol: Attribute | None) -> str:
    return identifier("@", string(symbol)) if isinstance(symbol, SymbolRefAttr) else "null"


@EXTENSION.definition(llvm.ComdatOp)
def _comdats(op: llvm.ComdatOp, module: Module) -> None:
    for selector in op.body.ops:
        assert isinstance(selector, llvm.ComdatSelectorOp)
        name = identifier("$", selector.sym_name.data)
        if name in module.comdats:
            raise Error.at(selector, f"another comdat region has a selector named {name}")
        module.comdats[name] = f"{name} = comdat {llvm.Comdat.of(selector.comdat)}"


@EXTENSION.definition(llvm.GlobalCtorsOp, llvm.GlobalDtorsOp)
def _lifetime_hooks(op: llvm.GlobalCtorsOp | llvm.GlobalDtorsOp, module: Module) -> None:
    functions = elements(op.properties[op.KEY])
    module.lifetime_hooks.setdefault(op.KEY, []).extend(
        (integer(priority), _address(function), _address(data))
        for priority, function, data in zip(op.priorities, functions, op.data, strict=True)
    )


@EXTENSION.definition(llvm.LinkerOptionsOp)
def _linker_options(op: llvm.LinkerOptionsOp, module: Module) -> None:
    metadata = module.metadata
    options = (metadata.string(option.data) for option in op.options)
    metadata.named("llvm.linker.options", metadata.node(*options))


@EXTENSION.definition(llvm.ModuleFlagsOp)
def _flags(op: llvm.ModuleFlagsOp, module: Module) -> None:
    for flag in op.flags:
        behavior = flag.behavior.data.code
        module.flag(behavior, flag.key.data, _flag_value(flag.value, module))


def _flag_value(value: Attribute, module: Module) -> str:
    metadata = module.metadata
    match value:
        case llvm.ProfileSummaryAttr():
            return metadata.node(*(metadata.node(*entry) for entry in _profile(value, module)))
        case llvm.CGProfileEntryAttr():
            ends = [string(end) for end in (value.from_, value.to)]
            functions = [
                f"ptr {identifier('@', end)}" if end and lookup_symbol(module.root, end) else "null"
                for end in ends
            ]
            return metadata.node(*functions, f"i64 {value.count.data}")
        case _ if is_array(value):
            items = ", ".join(_flag_value(each, module) for each in elements(value))
            return metadata.distinct(f"!{{{items}}}")
        case _:
            return metadata.string(string(value)) if is_string(value) else f"i32 {integer(value)}"


def _profile(summary: llvm.ProfileSummaryAttr, module: Module) -> Iterator[tuple[str, str]]:
    metadata, given = module.metadata, fields(summary)
    yield metadata.string("ProfileFormat"), metadata.string(summary.format.data)
    for field, key in PROFILE_KEYS.items():
        if field in given:
            yield metadata.string(key), f"i64 {integer(given[field])}"
    if (ratio := given.get("partial_profile_ratio")) is not None:
        yield metadata.string("PartialProfileRatio"), str(module.constant(ratio, f64))
    rows = (
        metadata.node(*(f"i64 {integer(number)}" for number in row.parameters))
        for row in summary.detailed_summary
    )
    yield metadata.string("DetailedSummary"), metadata.node(*rows)
