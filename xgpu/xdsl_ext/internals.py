"""Functions that use xDSL's private names, for the rest of xgpu to call."""

# pyright: reportPrivateUsage=false

from collections.abc import Callable, Mapping

from xdsl.context import Context
from xdsl.dialect_interfaces.op_asm import OpAsmDialectInterface
from xdsl.dialects.builtin import Builtin
from xdsl.ir import Attribute, Dialect, SSAValue, TypeAttribute
from xdsl.parser import AttrParser, BaseParser
from xdsl.utils.mlir_lexer import MLIRToken


def peek(parser: BaseParser) -> MLIRToken:
    """The next token, which stays unconsumed."""
    return parser._current_token


def rewind(parser: BaseParser, position: int) -> None:
    """Go on parsing from an earlier `parser.pos`."""
    parser._resume_from(position)


def parse_resource_handle(parser: AttrParser) -> str:
    """Read the name in `dense_resource<name>`, as the table of blobs has it."""
    table = Builtin.get_interface(OpAsmDialectInterface)
    assert table is not None
    return parser._parse_dialect_resource_handle(Builtin.name, table)


def swap_dialects(context: Context, factories: Mapping[str, Callable[[], Dialect]]) -> None:
    """Register `factories` in place of any dialects of the same names."""
    for name, factory in factories.items():
        if context._registered_dialects.get(name) is factory:
            continue
        context._registered_dialects[name] = factory
        context._loaded_dialects.pop(name, None)
        for table in (context._loaded_ops, context._loaded_attrs, context._loaded_types):
            for entry in [entry for entry in table if entry.startswith(f"{name}.")]:
                del table[entry]


def load_over(context: Context, dialect: Dialect) -> None:
    """Load the classes of `dialect`, beside or in place of those that `context` has or can find."""
    if context.get_optional_dialect(dialect.name) is None:
        context.load_dialect(Dialect(dialect.name))
    context._loaded_ops |= {op.name: op for op in dialect.operations}
    for kind in dialect.attributes:
        if issubclass(kind, TypeAttribute):
            context._loaded_types[kind.name] = kind
        else:
            context._loaded_attrs[kind.name] = kind


def change_type(value: SSAValue, type: Attribute) -> None:
    """Change the type of `value` itself, where xDSL's `Rewriter` would make a new value."""
    value._type = type
