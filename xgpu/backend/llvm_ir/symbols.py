"""Functions, global variables and aliases."""

from collections.abc import Iterator
from functools import singledispatch

from xdsl.ir import Operation

from xgpu.backend.mappings import ARM_PROPERTIES, FLAG_PROPERTIES, STRING_PROPERTIES, UNWIND_TABLES
from xgpu.dialects import llvm

from .attributes import (
    calling_convention,
    effect_keywords,
    parameter_attributes,
    passthrough,
)
from .builder import Builder
from .dispatch import function_hooks, refuse_vendor_attributes, translate_definition, translate_op
from .extension import Function
from .llvm.initializers import evaluate, folding
from .module import Module
from .properties import integer, integers, string
from .values import identifier, quote, words

_LOCAL_LINKAGES = (llvm.Linkage.INTERNAL, llvm.Linkage.PRIVATE)


@singledispatch
def define(op: Operation, module: Module) -> None:
    """Translate an op that stands directly in the module."""
    translate_definition(op, module)


def _name(op: llvm.GlobalValueOp) -> str:
    return identifier("@", op.sym_name.data)


def _binding(op: llvm.GlobalValueOp) -> str:
    """Linkage, preemption and visibility, leaving out LLVM's defaults."""
    linkage = op.linkage.data
    if linkage in _LOCAL_LINKAGES:
        return linkage
    is_implied = op.visibility and linkage is not llvm.Linkage.EXTERN_WEAK
    return words(
        linkage is not llvm.Linkage.EXTERNAL and linkage,
        op.dso_local and not is_implied and "dso_local",
        op.visibility,
    )


def _placement(op: llvm.GlobalObjectOp) -> Iterator[str]:
    if section := string(op.section):
        yield f"section {quote(section)}"
    if comdat := string(op.comdat):
        yield "comdat" if comdat == op.sym_name.data else f"comdat({identifier('$', comdat)})"
    if alignment := integer(op.alignment):
        yield f"align {alignment}"


@define.register
def _global(op: llvm.GlobalOp, module: Module) -> None:
    linkage, type = op.linkage.data, op.global_type
    if linkage is llvm.Linkage.EXTERN_WEAK:
        value = ""
    elif (block := op.initializer.first_block) is not None:
        value = evaluate(block, module)
    elif op.value is not None:
        value = module.constant(op.value, type).text
    else:
        value = "" if linkage is llvm.Linkage.EXTERNAL else "undef"
    definition = words(
        f"{_name(op)} =",
        not value and linkage is llvm.Linkage.EXTERNAL and "external",
        _binding(op),
        op.thread_local_ and "thread_local",
        op.address_significance,
        op.address_space and f"addrspace({op.address_space})",
        op.externally_initialized and "externally_initialized",
        "constant" if op.constant else "global",
        module.types.text(type),
        value,
    )
    debug = [f"!dbg {module.debug.nodes.global_variable(each)}" for each in op.dbg_exprs or ()]
    refuse_vendor_attributes(op)
    group = module.attribute_group(*passthrough(op.target_specific_attrs))
    text = words(", ".join([definition, *_placement(op), *debug]), group)
    module.define(module.globals, _name(op), text)


@define.register
def _alias(op: llvm.AliasOp, module: Module) -> None:
    target = evaluate(op.initializer.block, module)
    pointer = module.types.text(llvm.PointerType(op.address_space))
    # LLVM reads the type of an expression from the expression.
    is_typed = target.startswith(("bitcast", "getelementptr", "addrspacecast", "inttoptr"))
    text = words(
        f"{_name(op)} =",
        _binding(op),
        op.thread_local_ and "thread_local",
        op.address_significance,
        f"alias {module.types.text(op.alias_type)},",
        not is_typed and pointer,
        target,
    )
    module.define(module.aliases, _name(op), text)


@define.register
def _ifunc(op: llvm.IFuncOp, module: Module) -> None:
    resolver = f"{module.types.text(op.resolver_type)} {identifier('@', string(op.resolver))}"
    type = module.types.text(op.i_func_type)
    text = words(_name(op), "=", _binding(op), f"ifunc {type}, {resolver}")
    module.define(module.aliases, _name(op), text)


@define.register
def _function(op: llvm.FuncOp, module: Module) -> None:
    function, type = _describe(op, module), op.function_type
    scope = module.debug.subprogram(op)
    builder = Builder(module, scope)
    entry = op.body.first_block
    names = (
        [""] * len(type.inputs) if entry is None else [v.text for v in builder.parameters(entry)]
    )
    attributes = parameter_attributes(op.arg_attrs, module) or [""] * len(names)
    parameters = [
        words(builder.type(input), attribute, name)
        for input, attribute, name in zip(type.inputs, attributes, names, strict=True)
    ]
    signature = words(
        _binding(op),
        function.calling_convention,
        *parameter_attributes(op.res_attrs, module),
        builder.type(type.output),
        f"{_name(op)}({', '.join(parameters + ['...'] * type.is_variadic)})",
        op.address_significance,
        module.attribute_group(function.keywords, function.strings),
        *_placement(op),
        op.garbage_collector is not None and f"gc {quote(op.garbage_collector.data)}",
        op.personality is not None and f"personality ptr {identifier('@', string(op.personality))}",
    )
    attachments = [f"!{kind} {node}" for kind, node in function.attachments.items()]
    if scope is not None:
        attachments.insert(0, f"!dbg {scope}")
    if entry is None:
        text = words("declare", *attachments, signature)
    else:
        rule = folding(translate_op, module) if module.folds else translate_op
        body = builder.body(op.body, rule)
        text = f"{words('define', signature, *attachments)} {{\n{body}\n}}"
    module.define(module.functions, _name(op), text)


def _describe(op: llvm.FuncOp, module: Module) -> Function:
    properties = op.properties
    keywords, strings = passthrough(op.passthrough)
    keywords |= effect_keywords(properties)
    if op.vscale_range is not None:
        keywords.add("vscale_range({},{})".format(*map(integer, op.vscale_range.parameters)))
    if op.uwtable_kind is not None and op.uwtable_kind.data in UNWIND_TABLES:
        keywords.add(UNWIND_TABLES[op.uwtable_kind.data])
    if op.target_features is not None:
        strings["target-features"] = ",".join(map(string, op.target_features.features))
    for name, value in properties.items():
        if name in STRING_PROPERTIES:
            strings[name.replace("_", "-")] = string(value)
        elif name in FLAG_PROPERTIES:
            strings[name.replace("_", "-")] = "true" if integer(value) else "false"
        elif name in ARM_PROPERTIES:
            strings[ARM_PROPERTIES[name]] = ""
    convention = calling_convention(op.cconv)
    function = Function(
        module.metadata, convention, keywords, strings, dict(_attachments(op, module))
    )
    for hook in function_hooks(op, strings):
        hook(op, function)
    return function


def _attachments(op: llvm.FuncOp, module: Module) -> Iterator[tuple[str, str]]:
    metadata = module.metadata
    if op.function_entry_count is not None and not op.is_declaration:
        count = f"i64 {integer(op.function_entry_count)}"
        yield "prof", metadata.node(metadata.string("function_entry_count"), count)
    if (hint := op.vec_type_hint) is not None:
        items = f"{module.types.text(hint.hint)} undef", f"i32 {int(bool(hint.is_signed))}"
        yield "vec_type_hint", metadata.node(*items)
    for name in ("work_group_size_hint", "reqd_work_group_size"):
        if name in op.properties:
            yield name, metadata.node(*(f"i32 {size}" for size in integers(op.properties[name])))
    if (size := op.intel_reqd_sub_group_size) is not None:
        yield "intel_reqd_sub_group_size", metadata.node(f"i32 {integer(size)}")
