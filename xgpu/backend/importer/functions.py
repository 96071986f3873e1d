"""Imports the body of a function."""

from collections.abc import Sequence

from xdsl.ir import Block

from xgpu.dialects import llvm
from xgpu.support.errors import Error

from . import calls as calls  # registers its rules
from .attachments import attach
from .body import PHI, Body
from .context import UNKNOWN, ImportContext
from .debug_records import DebugRecords
from .instructions import find_rule
from .listing import Function
from .tokens import Tokens


def import_body(
    op: llvm.FuncOp, function: Function, parameters: Sequence[str], context: ImportContext
) -> None:
    entry = Block(arg_types=op.function_type.inputs)
    for argument in entry.args:
        argument.location = op.location if op.subprogram else UNKNOWN
    body = Body(context, function, entry, parameters)
    for block in function.blocks:
        if block.label in body.blocks:
            op.body.add_block(body.blocks[block.label])
        elif (function.name, block.label) in context.block_tags:
            raise Error(f"cannot import {block.label}, whose address is taken but not jumped to")
    records = DebugRecords(body, entry)
    for block in body.order:
        body.label = block.label
        if (tag := context.block_tags.get((function.name, block.label))) is not None:
            body.emit(llvm.BlockTagOp(tag))
        for statement in block.statements:
            context.place = statement.location
            if statement.text.startswith("#"):
                records.add(statement)
            elif not PHI.match(statement.text):
                _import_instruction(
                    Tokens(statement.text), body, has_scope=op.subprogram is not None
                )
                records.precede(body.blocks[block.label].last_op)
    records.insert()


def _import_instruction(tokens: Tokens, body: Body, *, has_scope: bool) -> None:
    """In a function with a scope, a line of the input would pass for a line of the source."""
    context = body.context
    name = tokens.next() if tokens.peek(1) == "=" else None
    tokens.accept("=")
    opcode = tokens.next()
    op = body.emit(find_rule(opcode)(opcode, tokens, body))
    if name is not None:
        body.values[name] = op.results[0]
    attachments = context.metadata.attachments(tokens)
    tokens.finish()
    attach(op, attachments, context)
    debug = next((node for kind, node in attachments if kind == "dbg"), None)
    if debug is not None:
        body.locate(context.debug.location(debug))
    else:
        body.locate(UNKNOWN if has_scope else context.location())
