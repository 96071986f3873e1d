"""Reads a kernel's instructions and loops from SASS, PTX or AMD's assembly."""

import re
from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple


class Syntax(NamedTuple):
    """Regular expressions. Those from `branch` on match the start of an instruction."""

    name: str
    instruction: str
    """Of a whole line: its predicate, if it has one, and the rest."""
    label: str
    branch: str
    stop: str
    """Without a predicate, the next instruction does not follow this one."""
    padding: str
    global_access: str
    shared_access: str
    vector: str
    read_only: str
    floating: str


SASS = Syntax(
    "SASS",
    instruction=r"\s+/\*[0-9a-f]+\*/\s+(@\S+ )?(.*?) ?;",
    label=r"(\.L\w+):",
    branch=r"BRA\b.*\((\.L\w+)\)",
    stop=r"BRA `|EXIT|RET",
    padding=r"NOP",
    global_access=r"LDG\b|STG\b|LD\.|ST\.|ATOMG|REDG?\.",
    shared_access=r"LDS\b|STS\b|ATOMS",
    vector=r"\S*\.(64|128)\b",
    read_only=r"LDG\S*\.CONSTANT",
    floating=r"FFMA|FADD|FMUL|FMNMX|MUFU",
)
PTX = Syntax(
    "PTX",
    instruction=r"\s+(@\S+\s+)?([a-z].*);",
    label=r"(\$L\w+):",
    branch=r"bra\S*\s+(\$L\w+)",
    stop=r"bra|ret|exit",
    padding=r"ld\.param",
    global_access=r"(ld|st|atom|red)\S*\.global",
    shared_access=r"(ld|st|atom|red)\S*\.shared",
    vector=r"\S*\.(v\d|[bu]64)\b",
    read_only=r"ld\.global\.nc",
    floating=r"(fma|add|sub|mul|div|min|max|ex2|rsqrt|rcp)\S*\.f32",
)
AMDGCN = Syntax(
    "AMD assembly",
    instruction=r"\t()([a-z]+_\w+[^;]*)",
    label=r"(\.LBB\w+):",
    branch=r"s_c?branch\w* (\.LBB\w+)",
    stop=r"s_branch|s_endpgm",
    padding=r"s_code_end",
    global_access=r"(global|flat|buffer)_(load|store|atomic)",
    shared_access=r"ds_(read|write|add)",
    vector=r"\w+(x[234]|(read|write)2\w*|_b(64|96|128))\b",
    read_only=r"s_load",
    floating=r"v_(pk_)?(fma|add|sub|mul|min|max|exp|rsq|rcp)\w*_f32",
)


class Listing:
    """The text holds one kernel, first. Functions that it calls are not counted."""

    def __init__(self, text: str, syntax: Syntax) -> None:
        self._instructions: list[str] = []
        labels: dict[str, int] = {}
        is_last: list[bool] = []
        for line in text.splitlines():
            if label := re.match(syntax.label, line):
                labels[label[1]] = len(self._instructions)
            elif found := re.match(syntax.instruction, line):
                self._instructions.append(found[2])
                is_last.append(not found[1] and re.match(syntax.stop, found[2]) is not None)
        self._predecessors: dict[int, set[int]] = defaultdict(set)
        self._headers = set(labels.values())
        reached, pending = {0}, [0]
        while pending:
            at = pending.pop()
            following = [] if is_last[at] or at + 1 == len(is_last) else [at + 1]
            if branch := re.match(syntax.branch, self._instructions[at]):
                following.append(labels[branch[1]])
            for each in following:
                self._predecessors[each].add(at)
            pending += set(following) - reached
            reached.update(following)
        self.all = [each for each in self._at(reached) if not re.match(syntax.padding, each)]

    @property
    def inner_loop(self) -> list[str]:
        """The longest of the loops that have no loop inside; empty if there is no loop."""
        loops = [loop for loop in map(self._natural_loop, sorted(self._headers)) if loop]
        innermost = (loop for loop in loops if not any(other < loop for other in loops))
        return self._at(max(innermost, key=len, default=()))

    def _natural_loop(self, header: int) -> set[int]:
        loop: set[int] = set()
        for latch in self._predecessors[header]:
            body, pending = {header}, [latch]
            while pending:
                if (at := pending.pop()) not in body:
                    body.add(at)
                    pending += self._predecessors[at]
            if header == 0 or 0 not in body:
                loop |= body
        return loop

    def _at(self, positions: Iterable[int]) -> list[str]:
        return [self._instructions[at] for at in sorted(positions)]


def matching(pattern: str, instructions: Iterable[str]) -> list[str]:
    return [each for each in instructions if re.match(pattern, each)]
