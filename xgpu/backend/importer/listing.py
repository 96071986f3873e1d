"""A module as LLVM prints it, cut into statements that know their places in the input."""

import re
import warnings
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from xgpu.backend.llvm_client import normalize
from xgpu.support.errors import CompileWarning, Error, Location
from xgpu.support.limits import MAX_SOURCE_BYTES
from xgpu.support.worker import WorkerDied
from xgpu.syntax.source import Source

from .tokens import NAME, name_of, unquote

_UNSENDABLE = re.compile("[\0\udc80-\udcff]")
_PARSE_ERROR = re.compile(r"^<string>:(\d+):(\d+): error: (.*)", re.MULTILINE)
_LABEL = re.compile(rf"({NAME}):")
_DEFINED = re.compile(rf"([%@$!]{NAME}) *=")
_FUNCTION = re.compile(rf'de(?:fine|clare)\b(?:"[^"]*"|[^"@])*(@{NAME})')
_OPCODE = re.compile(rf"(?:%{NAME} *= *)?(?:(?:no|must)?tail +)?(#?[a-z_]+)(?![\w:])")
_CONTINUATION = re.compile(r"(?:to|unwind|cleanup|catch|filter|label|ptr|align)\b")
_NO_SOURCE_FILE = 'source_filename = "<string>"'
_LOOKAHEAD = 8


class Statement(NamedTuple):
    text: str
    location: Location


@dataclass
class BasicBlock:
    label: str
    """As a branch spells it. It is empty for an entry block without a name."""
    statements: list[Statement] = field(default_factory=list[Statement])


class Function(NamedTuple):
    name: str
    header: Statement
    blocks: list[BasicBlock]


class Listing:
    """Names are kept as LLVM spells them, with their sigils and quotes."""

    def __init__(self, source: Source) -> None:
        self.text = _normalized(source)
        self.start = Location(source.name, source.first_line, 1)
        self.source_file = source.name
        """The file that the module was compiled from."""
        self.settings: list[str] = []
        """The target's triple and layout, and the module's assembly."""
        self.groups: dict[str, str] = {}
        self.definitions: dict[str, dict[str, Statement]] = {sigil: {} for sigil in "%$@!"}
        """What follows the `=` of types, comdats, globals and metadata, by sigil and name."""
        self.functions: dict[str, Function] = {}

        # Bitcode has no lines, so those of its disassembly stand in.
        self._places = _Places(Source(self.text, source.name) if source.bitcode else source)
        lines = iter(self.text.split("\n"))
        for line in lines:
            if match := _FUNCTION.match(line):
                header = Statement(line.removesuffix(" {"), self.locate(match[1]))
                blocks = self._blocks(lines, match[1]) if line.startswith("define") else []
                self.functions[match[1]] = Function(match[1], header, blocks)
            elif match := _DEFINED.match(line):
                statement = Statement(line[match.end() :].lstrip(), self.locate(match[1]))
                self.definitions[line[0]][match[1]] = statement
            elif line.startswith("attributes"):
                _, name, _, text = line.split(" ", 3)
                self.groups[name] = text[1:-1]
            elif line.startswith("source_filename") and line != _NO_SOURCE_FILE:
                self.source_file = unquote(line)
            elif line.startswith(("target", "module")):
                self.settings.append(line)

    def locate(self, name: str) -> Location:
        return self._places.definitions.get(_key(name), self.start)

    def _blocks(self, lines: Iterator[str], function: str) -> list[BasicBlock]:
        labelled: list[tuple[str, list[list[str]]]] = []
        for line in iter(lines.__next__, "}"):
            if line.startswith(("  ]", "    ")) and not line.startswith("    #"):
                labelled[-1][1][-1].append(line)
            elif line.startswith(" "):
                labelled = labelled or [("", [])]
                labelled[-1][1].append([line.lstrip()])
            elif match := _LABEL.match(line):
                labelled.append((f"%{match[1]}", []))
        texts = ["".join(parts) for _, statements in labelled for parts in statements]
        written = self._places.instructions.get(_key(function), [])
        located = map(Statement, texts, _aligned(texts, written, self.locate(function)))
        return [BasicBlock(label, [next(located) for _ in own]) for label, own in labelled]


def _key(name: str) -> str:
    return name[0] + name_of(name)


class _Places:
    """Where the input defines each name, and where the instructions of each function start."""

    def __init__(self, source: Source) -> None:
        self.definitions: dict[str, Location] = {}
        self.instructions: dict[str, list[tuple[str, Location]]] = {}
        body: list[tuple[str, Location]] | None = None
        for number, line in enumerate(_sendable(source.text).split("\n"), source.first_line):
            text = line.lstrip()
            place = Location(source.name, number, len(line) - len(text) + 1)
            if match := _FUNCTION.match(text):
                self.definitions[_key(match[1])] = place
                body = self.instructions[_key(match[1])] = []
                body = body if text.startswith("define") else None
            elif text.startswith("}"):
                body = None
            elif body is not None and not text.startswith(("!", "@")):
                if (match := _OPCODE.match(text)) and not _CONTINUATION.match(text):
                    body.append((match[1], place))
            elif match := _DEFINED.match(text):
                self.definitions[_key(match[1])] = place


def _aligned(
    texts: Sequence[str], written: Sequence[tuple[str, Location]], header: Location
) -> Iterator[Location]:
    """The place of each instruction. LLVM adds and removes some as it upgrades old IR."""
    if len(texts) == len(written):
        yield from (place for _, place in written)
        return
    position, place = 0, header
    for text in texts:
        opcode = (match := _OPCODE.match(text)) and match[1]
        for skipped, (candidate, at) in enumerate(written[position : position + _LOOKAHEAD]):
            if candidate == opcode:
                position, place = position + skipped + 1, at
                break
        yield place


def _sendable(text: str) -> str:
    """llvmlite takes UTF-8 up to a null. Other bytes belong in strings, which have escapes."""
    escaped = _UNSENDABLE.sub(lambda match: f"\\{ord(match[0]) & 0xFF:02X}", text)
    return escaped.encode(errors="replace").decode()


def _normalized(source: Source) -> str:
    start, output = Location(source.name, source.first_line, 1), list[str]()
    try:
        text = normalize(source.bitcode or _sendable(source.text), output.append)
    except WorkerDied as death:
        # LLVM aborts on an invalid module that has debug information.
        report = re.split(r"^(?:PLEASE submit|Stack dump)", death.output, flags=re.MULTILINE)[0]
        raise _refusal(report.strip() or "it crashed on this input", source) from None
    except Error as error:
        raise _refusal(error.message, source) from None
    if len(text) > MAX_SOURCE_BYTES:
        raise Error(f"as LLVM prints it, this is larger than {MAX_SOURCE_BYTES >> 20} MiB", start)
    if lines := "".join(output).strip().splitlines():
        message = "; ".join(dict.fromkeys([lines[-1].removeprefix("warning: "), lines[0]]))
        warnings.warn(CompileWarning(f"LLVM: {message[:400]}", start), stacklevel=2)
    return text


def _refusal(report: str, source: Source) -> Error:
    """The verifier gives no place, but it prints what is wrong, which the input may spell alike."""
    if match := _PARSE_ERROR.search(report):
        line = source.first_line + int(match[1]) - 1
        return Error(match[3][:400], Location(source.name, line, int(match[2])))
    problem, *culprits = [line.strip()[:400] for line in report.strip().splitlines()[:4]] or [""]
    if source.bitcode:
        details = "\n  ".join([problem, *culprits]).removeprefix("LLVM bitcode parsing error\n  ")
        return Error(f"'{source.name}' is LLVM bitcode that LLVM 22 cannot read: {details}")
    starts = (re.sub(r", (?:align |!).*| #\d+$|^ptr (?=@)", "", each) for each in culprits)
    found = next((at for each in starts if each and (at := source.text.find(each)) >= 0), 0)
    line = source.first_line + source.text.count("\n", 0, found)
    location = Location(source.name, line, found - source.text.rfind("\n", 0, found))
    return Error("\n  ".join([f"LLVM refuses this module: {problem}", *culprits]), location)
