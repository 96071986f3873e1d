"""Each reach into xDSL's private parts, so that a new xDSL that moves one fails here."""

import re
from pathlib import Path

from xdsl.context import Context
from xdsl.dialect_interfaces.op_asm import OpAsmDialectInterface
from xdsl.dialects import gpu as stock_gpu
from xdsl.dialects.builtin import Builtin
from xdsl.parser import Parser

import xgpu
from xgpu.dialects import DIALECTS, gpu
from xgpu.xdsl_ext import internals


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
    assert not internals.has_dialects(context, DIALECTS)
    internals.swap_dialects(context, DIALECTS)
    assert internals.has_dialects(context, DIALECTS)
    assert context.get_op("gpu.thread_id") is gpu.ThreadIdOp
    assert context.get_attr("gpu.dim") is gpu.DimensionAttr


def test_no_other_user_of_xdsl_silences_the_check_for_private_access():
    sources = {path: path.read_text() for path in Path(xgpu.__file__).parent.rglob("*.py")}
    using_xdsl = [path for path, text in sources.items() if re.search(r"from xdsl\b", text)]
    silencing = {path.parent.name for path in using_xdsl if "reportPrivateUsage" in sources[path]}
    assert silencing == {"xdsl_ext"}
