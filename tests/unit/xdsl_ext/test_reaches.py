"""Each reach into xDSL's private parts, so that a new xDSL that moves one fails here."""

import ast
import inspect
import re
from functools import cache
from importlib import import_module
from pathlib import Path

import pytest
import xdsl
from xdsl.context import Context
from xdsl.dialect_interfaces.op_asm import OpAsmDialectInterface
from xdsl.dialects import gpu as stock_gpu
from xdsl.dialects.builtin import Builtin, ModuleOp, f32, i32
from xdsl.ir import Block
from xdsl.parser import Parser

import xgpu
from xgpu.dialects import DIALECTS, gpu
from xgpu.xdsl_ext import internals

PACKAGE = Path(xgpu.__file__).parent
SOURCES = {path: path.read_text() for path in sorted(PACKAGE.rglob("*.py"))}
OWN = {path: text for path, text in SOURCES.items() if PACKAGE / "xdsl_ext" in path.parents}


def overrides():
    """Each method in `xdsl_ext` that takes the place of one of xDSL's, with that one."""
    for path in OWN:
        name = ".".join(path.relative_to(PACKAGE.parent).with_suffix("").parts)
        for _, kind in inspect.getmembers(import_module(name), inspect.isclass):
            bases = [base for base in kind.__mro__ if base.__module__.startswith("xdsl.")]
            for method, own in vars(kind).items() if kind.__module__ == name and bases else ():
                stock = next((vars(base)[method] for base in bases if method in vars(base)), None)
                own = function_of(own)
                is_written = inspect.isfunction(own) and own.__code__.co_filename == str(path)
                if is_written and method != "__init__" and (stock or hasattr(own, "__override__")):
                    yield pytest.param(own, function_of(stock), id=own.__qualname__)


def function_of(member):
    return inspect.unwrap(getattr(member, "fget", member))


@pytest.mark.parametrize(("own", "stock"), list(overrides()))
def test_an_override_takes_what_the_method_of_xdsl_takes(own, stock):
    assert stock is not None
    assert len(inspect.signature(own).parameters) == len(inspect.signature(stock).parameters)


def test_every_override_is_marked():
    unmarked = [
        own.__qualname__
        for own, _ in (each.values for each in overrides())
        if "@override" not in inspect.getsource(own)
    ]
    assert unmarked == []


def private_names():
    """Those that `xdsl_ext` reads from an object, and defines nowhere."""
    read, defined = set(), set()
    for node in (node for text in OWN.values() for node in ast.walk(ast.parse(text))):
        match node:
            case ast.Attribute(value=ast.Name(id="self"), ctx=ast.Store()):
                defined.add(node.attr)
            case ast.FunctionDef(name=name) | ast.Name(id=name, ctx=ast.Store()):
                defined.add(name)
            case ast.Attribute(attr=name) | ast.alias(name=name) if re.match("_[^_]", name):
                read.add(name)
    # Those two are the standard library's.
    return sorted(read - defined - {"_replace", "_create_fn"})


@cache
def names_in_xdsl():
    root = Path(xdsl.__file__).parent
    files = [*root.glob("*.py"), *root.glob("ir/*.py"), *root.glob("parser/*.py")]
    return set(re.findall(r"\w+", "".join(path.read_text() for path in files)))


@pytest.mark.parametrize("name", private_names())
def test_xdsl_has_the_private_name(name):
    assert name in names_in_xdsl()


def test_peek_and_rewind():
    parser = Parser(Context(), "one two")
    start = parser.pos
    assert internals.peek(parser).text == parser.parse_identifier() == "one"
    assert internals.peek(parser).text == "two"
    internals.rewind(parser, start)
    assert parser.parse_identifier() == "one"


def test_parse_resource_handle_declares_the_blob():
    name = internals.parse_resource_handle(Parser(Context(), "declared_here"))
    assert Builtin.get_interface(OpAsmDialectInterface).lookup(name) == ""


def test_swap_dialects_replaces_one_that_is_loaded():
    context = Context()
    context.load_dialect(stock_gpu.GPU)
    internals.swap_dialects(context, DIALECTS)
    assert context.get_op("gpu.thread_id") is gpu.ThreadIdOp
    assert context.get_attr("gpu.dim") is gpu.DimensionAttr


def test_change_type():
    block = Block(arg_types=[i32])
    internals.change_type(block.args[0], f32)
    assert block.arg_types == (f32,)


def test_the_module_class_of_xdsl_is_not_patched():
    assert "xg-code" in xgpu.parse("module {}")._repr_html_()
    assert "xg-code" in xgpu.Pipeline.of("cse").run(ModuleOp([]))._repr_html_()
    assert not hasattr(ModuleOp, "_repr_html_")


def test_no_other_package_subclasses_the_machinery_or_silences_private_access():
    machinery = r"(?m)^class \w+\(.*\b(\w*(Parser|Printer|Lexer)|Context|xDSLOptMain)\b"
    for path, text in SOURCES.items():
        if path not in OWN and re.search(r"from xdsl\b", text):
            imported = re.findall(r"from xdsl\S* import (\([^)]*\)|.*)", text)
            bases = {match[0] for match in re.findall(machinery, text)}
            assert bases.isdisjoint(re.findall(r"\w+", " ".join(imported))), path
            assert "reportPrivateUsage" not in text, path
