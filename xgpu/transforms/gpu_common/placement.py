"""Putting ops somewhere other than right before the op that is being lowered."""

from collections.abc import Generator
from contextlib import contextmanager
from itertools import count

from xdsl.dialects.builtin import IntegerType, i8
from xdsl.ir import Attribute, Block, Operation, Region, SSAValue
from xdsl.rewriter import InsertPoint

from xgpu.analysis.launch_bounds import is_function
from xgpu.dialects import llvm
from xgpu.dialects.core import cf, scf
from xgpu.errors import Error
from xgpu.transforms.conversion import ConversionRewriter, integer_constant, stack_allocate
from xgpu.transforms.editing import split_before


def function_around(op: Operation) -> Operation:
    around = op.parent_op()
    while around is not None and not is_function(around):
        around = around.parent_op()
    if around is None:
        raise Error.at(op, f"'{op.name}' must be in a function")
    return around


@contextmanager
def inserting_at(rewriter: ConversionRewriter, point: InsertPoint) -> Generator[None]:
    resume, rewriter.insertion_point = rewriter.insertion_point, point
    yield
    rewriter.insertion_point = resume


@contextmanager
def guarded(
    rewriter: ConversionRewriter,
    op: Operation,
    condition: SSAValue,
    *,
    when: bool = True,
    structured: bool = False,
) -> Generator[None]:
    """What is inserted within runs before `op`, and only if `condition` is `when`."""
    block, parent = op.parent, op.parent_op()
    assert block is not None and block.parent is not None and parent is not None
    if is_function(parent) and not structured:
        head, rest = split_before(op)
        end = cf.BranchOp(rest)
        block.parent.insert_block_after(body := Block(), head)
        taken, other = (body, rest) if when else (rest, body)
        branch = cf.ConditionalBranchOp(condition, taken, [], other, [])
        rewriter.insert(branch, InsertPoint.at_end(head))
        rewriter.insert(end, InsertPoint.at_end(body))
    else:
        # The region may have to stay one block.
        end = scf.YieldOp()
        regions = [Region(Block([end])), Region() if when else Region(Block([scf.YieldOp()]))]
        rewriter.insert(scf.IfOp(condition, [], *(regions if when else reversed(regions))))
    rewriter.insertion_point = InsertPoint.before(end)
    yield
    rewriter.insertion_point = InsertPoint.before(op)


def stack_slot(
    rewriter: ConversionRewriter, op: Operation, type: Attribute, count_type: IntegerType
) -> SSAValue:
    """Room for one value, made once for each call even if `op` is in a loop."""
    entry = function_around(op).regions[0].first_block
    assert entry is not None
    point = rewriter.insertion_point if op.parent is entry else InsertPoint.at_start(entry)
    with inserting_at(rewriter, point):
        return stack_allocate(rewriter, type, integer_constant(rewriter, 1, count_type))


def string_size(text: str) -> int:
    """In bytes, with the null."""
    return len(text.encode(errors="surrogateescape")) + 1


def string_constant(
    rewriter: ConversionRewriter, prefix: str, text: str, address_space: int = 0
) -> SSAValue:
    """A pointer to `text` with a null after it, in a global that equal strings share."""
    name = _earlier_string(rewriter, prefix, text + "\0", address_space)
    name = name or rewriter.symbol_namer().name_for((text, address_space), prefix)
    rewriter.declare(
        name, lambda: llvm.GlobalOp.string(name, text + "\0", address_space=address_space)
    )
    address = rewriter.emit(llvm.AddressOfOp(name, address_space=address_space))
    return rewriter.emit(llvm.GEPOp(address, llvm.ArrayType(string_size(text), i8), [0, 0]))


def _earlier_string(rewriter: ConversionRewriter, prefix: str, text: str, space: int) -> str | None:
    """The name of an equal global that an earlier lowering left in the module."""
    for name in (f"{prefix}{number}" for number in count()):
        if (known := rewriter.first_seen(name)) is None:
            break
        wanted = llvm.GlobalOp.string(name, text, address_space=space).properties
        if all(known.properties.get(key) == value for key, value in wanted.items()):
            return name
    return None
