"""
Asks LLVM's back end which loads and stores it merges.

Each access gets a tag of `!mmra` metadata, which means nothing to the back end. LLVM gives a merged
access the tags of all its parts, and emitting a module leaves it as instruction selection saw it.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

from xdsl.dialects.builtin import I64, ArrayAttr, DenseArrayBase, i64
from xdsl.ir import Operation
from xdsl.utils.hints import isa

from xgpu.analysis.functions import defined_functions
from xgpu.dialects import llvm
from xgpu.syntax.dominance import reverse_postorder
from xgpu.targets import AMD, Chip
from xgpu.targets.requests import WIDEST_REQUEST, WIDEST_VECTOR, request_sizes

from . import llvm_client
from .llvm_ir import to_llvm_ir
from .llvm_ir.properties import elements, is_array
from .messages import Machine

_REQUEST, _TAGS, _PREFIX = "xgpu.request", "llvm.mmra", "xgpu-access"
_FLOAT_BITS = {"half": 16, "bfloat": 16, "float": 32, "double": 64}
_NAME = r'[%@](?:[-\w$.]+|"[^"]*")'
_ACCESS = re.compile(
    rf"^ +(?:{_NAME} = (?P<load>load |(?:tail )?call )|store |(?:tail )?call void @[\w.]+\()"
    r"(?:<(?P<count>\d+) x )?(?P<element>i\d+|half|bfloat|float|double)\b"
    rf".*?\bptr (?:addrspace\((?P<space>\d+)\) )?(?P<pointer>{_NAME})?"
    r".*?\balign (?P<alignment>\d+)(?P<rest>.*!mmra (?P<tags>!\d+).*)",
    re.MULTILINE,
)
_VARYING = re.compile(rf"^ +({_NAME}) = (?!.*!amdgpu\.uniform)", re.MULTILINE)
_TAG = re.compile(rf'!"{_PREFIX}", !"(\d+)"')
_NODE = re.compile(r"^(!\d+) = !\{(.*)\}$", re.MULTILINE)


class Request(NamedTuple):
    """The wide access that an op is part of. It starts at the lowest address of its members."""

    number: int
    members: int
    """How many ops of one block it replaces. Later ops reuse its result, and cost nothing."""
    sizes: tuple[int, ...]
    """The bytes of each instruction that it takes."""


def request_of(op: Operation) -> Request | None:
    """What `mark_requests` has found out about `op`."""
    if not isa(marks := op.attributes.get(_REQUEST), DenseArrayBase[I64]):
        return None
    number, members, *sizes = marks.get_values()
    return Request(number, members, tuple(sizes))


def mark_requests(module: Operation, chip: Chip, machine: Machine) -> None:
    """Gives the loads and stores of an optimised module their `Request`s."""
    entries = (op.body.blocks[0] for op in defined_functions(module) if isinstance(op, llvm.FuncOp))
    blocks = (block for entry in entries for block in reverse_postorder(entry))
    ops = [op for block in blocks for op in block.ops if isinstance(op, llvm.LoadOp | llvm.StoreOp)]
    for index, op in enumerate(ops):
        given = op.attributes.get(_TAGS)
        others = elements(given) if given is None or is_array(given) else [given]
        op.attributes[_TAGS] = ArrayAttr([*others, llvm.MMRATagAttr(_PREFIX, str(index))])
    text = to_llvm_ir(module, triple=machine.triple)
    selected: str = llvm_client.ask("prepared_for_selection", machine, [text], [])
    marked = set[int]()
    for number, (indices, sizes) in enumerate(_accesses(selected, chip, machine)):
        # The back end may copy a block, and each copy then has the same tags.
        if marked.isdisjoint(indices):
            marked.update(indices)
            members = sum(ops[index].parent is ops[indices[0]].parent for index in indices)
            for index in indices:
                ops[index].attributes[_REQUEST] = DenseArrayBase.from_list(
                    i64, [number, members, *sizes]
                )


def _accesses(text: str, chip: Chip, machine: Machine) -> Iterator[tuple[list[int], list[int]]]:
    """For each access, the indices of the ops that it was made of, and its instructions' sizes."""
    nodes = dict(_NODE.findall(text))
    for access, is_uniform in _matches(text):
        listed = nodes[access["tags"]]
        tags = " ".join([listed, *(nodes[each] for each in re.findall(r"!\d+", listed))])
        if indices := sorted({int(each) for each in _TAG.findall(tags)}):
            element = access["element"]
            bits = int(access["count"] or 1) * (_FLOAT_BITS.get(element) or int(element[1:]))
            sizes = request_sizes(
                chip,
                -(-bits // 8),
                int(access["alignment"]),
                in_workgroup=int(access["space"] or 0) == chip.vendor.workgroup_space,
                is_load=access["load"] is not None,
                widest=_widest(access, chip, machine, is_uniform=is_uniform),
            )
            yield indices, sizes


def _matches(text: str) -> Iterator[tuple[re.Match[str], bool]]:
    """Each tagged access, and whether AMD's back end knows that all lanes share its address."""
    for function in text.split("\ndefine "):
        varying = set(_VARYING.findall(function))
        yield from ((each, each["pointer"] not in varying) for each in _ACCESS.finditer(function))


def _widest(access: re.Match[str], chip: Chip, machine: Machine, *, is_uniform: bool) -> int:
    space = int(access["space"] or 0)
    if chip.vendor == AMD:
        is_unchanged = re.search(r"!(amdgpu\.noclobber|invariant\.load)", access["rest"])
        is_scalar = is_uniform and is_unchanged and int(access["alignment"]) >= 4
        return WIDEST_REQUEST if is_scalar else WIDEST_VECTOR
    ptx = max(map(int, re.findall(r"\+ptx(\d+)", machine.features)), default=0)
    is_doubled = chip.sm >= 100 and ptx >= 88 and space == chip.vendor.global_space
    return 2 * WIDEST_VECTOR if is_doubled else WIDEST_VECTOR
