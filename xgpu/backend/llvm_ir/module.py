"""What all parts of one translation share."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager

from xdsl.ir import Attribute, Operation

from xgpu.dialects import llvm
from xgpu.errors import Error, Location

from .annotations import Annotations
from .constants import from_attribute, render
from .debug_info import DebugInfo
from .layout import DataLayout
from .metadata import Metadata
from .types import TypePrinter
from .values import Value, quote

# LLVM lists attributes without an argument first.
_ARGUMENT_MARKS = ("(", "=")


class Module:
    """The LLVM module that `root` is becoming."""

    def __init__(self, root: Operation, layout: DataLayout | None, *, line_tables: bool) -> None:
        self.root = root
        self.layout = layout
        """`None` where the target is still open. LLVM then fills in the default alignments."""
        self.types = TypePrinter()
        self.metadata = Metadata()
        self.annotations = Annotations(self.metadata)
        self.debug = DebugInfo(self.metadata, line_tables=line_tables)
        self.intrinsics: dict[str, str | None] = {}
        """The declaration of each intrinsic that is called, or `None` to leave it to LLVM."""
        self.flag_keys: set[str] = set()
        self._attribute_groups: dict[str, int] = {}

    def constant(self, attribute: Attribute, type: Attribute) -> Value:
        text = render(from_attribute(attribute, type), type, self.types)
        return Value(type, self.types.text(type), text)

    def flag(self, behavior: int, key: str, value: str) -> None:
        """Add to `!llvm.module.flags`."""
        self.flag_keys.add(key)
        node = self.metadata.node(f"i32 {behavior}", self.metadata.string(key), value)
        self.metadata.named("llvm.module.flags", node)

    def alignment(self, type: Attribute, *, preferred: bool = False) -> int | None:
        """The default for an access to `type`, if it is known yet."""
        if self.layout is None or isinstance(type, llvm.TargetExtType | llvm.X86AMXType):
            return None
        try:
            alignment = self.layout.alignment(type)
        except Error:
            # An aggregate of target types, whose layout only LLVM knows.
            return None
        return alignment.preferred if preferred else alignment.required

    def attribute_group(self, keywords: Iterable[str], strings: Mapping[str, str]) -> str:
        """`#0` for a set of function attributes, or nothing if it is empty."""
        parts = sorted(keywords, key=lambda k: (any(m in k for m in _ARGUMENT_MARKS), k))
        parts += [quote(k) + (f"={quote(v)}" if v else "") for k, v in sorted(strings.items())]
        if not parts:
            return ""
        return f"#{self._attribute_groups.setdefault(' '.join(parts), len(self._attribute_groups))}"

    def attribute_group_lines(self) -> Iterator[str]:
        return (f"attributes #{n} = {{ {text} }}" for text, n in self._attribute_groups.items())


@contextmanager
def blaming(op: Operation) -> Iterator[None]:
    """Give errors that have no location that of `op`."""
    try:
        yield
    except Error as error:
        error.location = error.location or Location.of(op)
        raise
