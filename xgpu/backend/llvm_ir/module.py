"""The state of the LLVM module that a translation builds."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import cached_property

from xdsl.ir import Attribute, Operation

from xgpu.dialects import llvm
from xgpu.dialects.utils import symbol_name
from xgpu.support.errors import Error

from .annotations import Annotations
from .constants import from_attribute, render
from .debug_info import DebugInfo
from .metadata import Metadata
from .types import TypePrinter
from .values import Value, quote

_HOOK = "{ i32, ptr, ptr }"
# LLVM lists attributes without an argument first.
_ARGUMENT_MARKS = ("(", "=")


class Module:
    """The symbols, types and metadata that have been translated from `root` so far."""

    def __init__(
        self,
        root: Operation,
        layout: llvm.DataLayout | None,
        dialect_parameter_attributes: Callable[[Mapping[str, Attribute]], Iterable[str]],
        *,
        line_tables: bool,
        folds: bool,
    ) -> None:
        self.root = root
        self.layout = layout
        """The data layout, or `None` if the target is open and LLVM is to fill in alignments."""
        self.dialect_parameter_attributes = dialect_parameter_attributes
        """Spells a parameter's attributes of other dialects, such as `nvvm.grid_constant`."""
        self.folds = folds
        """Whether ops on constants are folded in functions too."""
        self.types = TypePrinter()
        self.metadata = Metadata()
        self.annotations = Annotations(self.metadata)
        self.debug = DebugInfo(self.metadata, line_tables=line_tables)
        self.declarations: dict[str, str | None] = {}
        """The declaration of each intrinsic or runtime function. `None` leaves it to LLVM."""
        self.comdats: dict[str, str] = {}
        self.globals: dict[str, str] = {}
        self.aliases: dict[str, str] = {}
        self.functions: dict[str, str] = {}
        self.lifetime_hooks: dict[str, list[tuple[int, str, str]]] = {}
        """The priority, the function and the data of each of the `ctors` and the `dtors`."""
        self.flag_keys: set[str] = set()
        self._tag_labels: dict[Operation, dict[Attribute, str]] = {}
        self._attribute_groups: dict[str, int] = {}

    @cached_property
    def symbols(self) -> Mapping[str | None, Operation]:
        """The module's ops by name. `lookup_symbol` searches anew for each name that is absent."""
        return {symbol_name(op): op for op in self.root.regions[0].block.ops}

    def define(self, section: dict[str, str], name: str, text: str) -> None:
        """Add a symbol to `globals`, `aliases` or `functions`."""
        taken = (each.get(name, text) for each in (self.globals, self.aliases, self.functions))
        if any(other != text for other in taken):
            raise Error(f"the name {name} is needed for two things")
        section[name] = text

    def tag_labels(self, function: Operation) -> Mapping[Attribute, str]:
        """The label of each tagged block. It is a name, as code outside the function uses it."""
        if function not in self._tag_labels:
            labels = self._tag_labels[function] = {}
            for block in function.regions[0].blocks:
                if tags := [op.tag for op in block.ops if isinstance(op, llvm.BlockTagOp)]:
                    labels.update(dict.fromkeys(tags, f"%tag{tags[0].id.data}"))
        return self._tag_labels[function]

    def constant(self, attribute: Attribute, type: Attribute) -> Value:
        text = render(from_attribute(attribute, type), type, self.types)
        return Value(type, self.types.text(type), text)

    def flag(self, behavior: int, key: str, value: str) -> None:
        """Add a flag to `!llvm.module.flags`."""
        self.flag_keys.add(key)
        node = self.metadata.node(f"i32 {behavior}", self.metadata.string(key), value)
        self.metadata.named("llvm.module.flags", node)

    def alignment(self, type: Attribute, *, preferred: bool = False) -> int | None:
        """The default alignment of `type`, if the layout is known."""
        if self.layout is None:
            return None
        try:
            return (self.layout.preferred_alignment if preferred else self.layout.alignment)(type)
        except Error:
            # Such as a target type, whose layout only LLVM knows.
            return None

    def attribute_group(self, keywords: Iterable[str], strings: Mapping[str, str]) -> str:
        """The group, such as `#0`, for a set of function attributes; "" for an empty set."""
        parts = sorted(keywords, key=lambda k: (any(m in k for m in _ARGUMENT_MARKS), k))
        parts += [quote(k) + (f"={quote(v)}" if v else "") for k, v in sorted(strings.items())]
        if not parts:
            return ""
        return f"#{self._attribute_groups.setdefault(' '.join(parts), len(self._attribute_groups))}"

    def lifetime_hook_lines(self) -> Iterator[str]:
        for key, hooks in self.lifetime_hooks.items():
            rows = ", ".join("{} {{ i32 {}, ptr {}, ptr {} }}".format(_HOOK, *row) for row in hooks)
            table = f"[{rows}]" if hooks else "zeroinitializer"
            yield f"@llvm.global_{key} = appending global [{len(hooks)} x {_HOOK}] {table}"

    def attribute_group_lines(self) -> Iterator[str]:
        return (f"attributes #{n} = {{ {text} }}" for text, n in self._attribute_groups.items())
