"""Aliases of attributes and locations, defined and numbered in MLIR's order."""

from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from io import StringIO

from typing_extensions import override
from xdsl.dialects.builtin import LocationAttr, UnitAttr
from xdsl.ir import Attribute, BlockArgument
from xdsl.printer import Printer

from xgpu.xdsl_ext.builtin.attributes import Distinct, DistinctAttr
from xgpu.xdsl_ext.printer.attribute_printer import AttributePrinter


class _Draft(StringIO):
    """Text with gaps for the names and numbers that are known only when all is printed."""

    def __init__(self) -> None:
        super().__init__()
        self.gaps: list[tuple[int, _Alias | Distinct]] = []

    def leave_gap(self, filler: "_Alias | Distinct") -> None:
        self.gaps.append((self.tell(), filler))


@dataclass(eq=False)
class _Alias:
    stem: str
    definition: _Draft
    depth: int
    """How deeply aliases nest in it, counting itself and the attributes between them."""
    first_use: int
    name: str = ""
    is_deferred: bool = True
    """What only the locations of ops refer to is defined after the module."""

    def define_early(self) -> None:
        if self.is_deferred:
            self.is_deferred = False
            for _, filler in self.definition.gaps:
                if isinstance(filler, _Alias):
                    filler.define_early()


class AliasPrinter(AttributePrinter):
    def __init__(
        self,
        alias_stem: Callable[[type[Attribute]], str | None] | None,
        *,
        generic: bool,
        locations: bool,
    ) -> None:
        """Attributes without a stem stay in place, and all do if there is no `alias_stem`."""
        self._body = self._draft = _Draft()
        super().__init__(self._body, print_generic_format=generic, print_debuginfo=locations)
        self._alias_stem = alias_stem
        self._aliases: dict[object, _Alias] = {}
        # By identity, as hashing walks a shared attribute once for each path to it.
        self._alias_of: dict[int, tuple[Attribute, _Alias]] = {}
        self._uses = self._depth_within = 0
        self._distinct_numbers: dict[Distinct, int] = {}

    def text(self) -> str:
        """What has been printed, between the definitions of its aliases."""
        aliases = sorted(self._aliases.values(), key=lambda a: (a.depth, a.stem, a.first_use))
        counts = Counter[str]()
        for alias in aliases:
            alias.name = f"#{alias.stem}{counts[alias.stem] or ''}"
            counts[alias.stem] += 1

        def define(*, deferred: bool) -> Iterator[str]:
            chosen = (alias for alias in aliases if alias.is_deferred == deferred)
            return (f"{alias.name} = {self._filled(alias.definition)}\n" for alias in chosen)

        before = "".join(define(deferred=False))
        body = self._filled(self._body).rstrip("\n")
        return f"{before}{body}\n{''.join(define(deferred=True))}"

    def _filled(self, draft: _Draft) -> str:
        text, parts, start = draft.getvalue(), list[str](), 0
        numbers = self._distinct_numbers
        for end, filler in draft.gaps:
            is_alias = isinstance(filler, _Alias)
            filling = filler.name if is_alias else str(numbers.setdefault(filler, len(numbers)))
            parts += (text[start:end], filling)
            start = end
        return "".join([*parts, text[start:]])

    def stem_of(self, attribute: Attribute) -> str | None:
        """The start of the name of the attribute's alias, if it gets one."""
        if self._alias_stem is None:
            return None
        if isinstance(attribute, DistinctAttr):
            return None if attribute.data.referenced == UnitAttr() else "distinct"
        return self._alias_stem(type(attribute))

    @override
    def print_attribute(self, attribute: Attribute) -> None:
        if (alias := self._alias(attribute)) is not None:
            self._draft.leave_gap(alias)
            self._depth_within = max(self._depth_within, alias.depth)
            if self._draft is self._body:
                alias.define_early()
        else:
            beside = self._depth_within
            self._depth_within = max(beside, self._print_in_place(attribute))

    def _print_in_place(self, attribute: Attribute) -> int:
        """Gives the depth of the attribute, which is 0 if there is no alias in it."""
        self._depth_within = 0
        if isinstance(attribute, DistinctAttr):
            self.print_string("distinct[")
            self._draft.leave_gap(attribute.data)
            self.print_string("]")
            attribute.print_parameter(self)
        else:
            super().print_attribute(attribute)
        return self._depth_within and self._depth_within + 1

    def _alias(self, attribute: Attribute) -> _Alias | None:
        if (stem := self.stem_of(attribute)) is None:
            return None
        if id(attribute) not in self._alias_of:
            self._uses = first_use = self._uses + 1
            outer = self._draft, self._depth_within, self.printing_location
            self.stream = self._draft = draft = _Draft()
            self.printing_location = False
            alias = _Alias(stem, draft, self._print_in_place(attribute) or 1, first_use)
            self._draft, self._depth_within, self.printing_location = outer
            self.stream = self._draft
            alias = self._aliases.setdefault((draft.getvalue(), *draft.gaps), alias)
            self._alias_of[id(attribute)] = attribute, alias
        return self._alias_of[id(attribute)][1]

    def print_located(self, print_op: Callable[[], None], location: LocationAttr) -> None:
        """Print an op, then its location, whose alias is numbered before those within the op."""
        alias = self._alias(location)
        print_op()
        self.print_string(" ")
        with self.in_location():
            if alias is None:
                self.print_attribute(location)
            else:
                self._draft.leave_gap(alias)

    def print_location_in_place(self, location: LocationAttr) -> None:
        """Only what it holds goes by its alias, though it gets one too."""
        if (alias := self._alias(location)) is not None:
            alias.define_early()
        self._print_in_place(location)

    @override
    def print_block_argument(self, arg: BlockArgument, print_type: bool = True) -> None:
        self.print_ssa_value(arg)
        if print_type:
            self.print_string(": ")
            self.print_attribute(arg.type)
            print_argument_location(self, arg)


def print_argument_location(printer: Printer, argument: BlockArgument) -> None:
    """Print the ` loc(...)` after an argument, if locations are printed."""
    if not printer.print_debuginfo:
        return
    printer.print_string(" ")
    if isinstance(printer, AliasPrinter):
        printer.print_location_in_place(argument.location)
    else:
        printer.print_attribute(argument.location)
