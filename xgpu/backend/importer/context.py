"""What all parts of one import share."""

import re
import warnings
from collections.abc import Generator, Sequence
from contextlib import contextmanager
from functools import cached_property
from itertools import count
from typing import NamedTuple

from xdsl.dialects.builtin import LocationAttr, UnknownLoc
from xdsl.utils.exceptions import VerifyException

from xgpu.dialects import llvm
from xgpu.support import limits
from xgpu.support.errors import CompileWarning, Error

from .annotations import Annotations
from .attributes import Keywords, read_group
from .debug_info import DebugInfo, file_location
from .listing import Listing
from .metadata import Item, Malformed, MetadataReader, Node
from .operands import OperandReader
from .options import ImportOptions
from .tokens import NAME, Tokens, name_of
from .types import TypeReader

UNKNOWN = UnknownLoc()
_BLOCK_ADDRESS = re.compile(rf"blockaddress\((@{NAME}), (%{NAME})\)")


class Callee(NamedTuple):
    type: llvm.FunctionType
    keywords: Keywords


class ImportContext:
    def __init__(self, listing: Listing, options: ImportOptions) -> None:
        self.listing, self.options = listing, options
        self.types = TypeReader(listing, structs_as_literals=options.structs_as_literals)
        self.operands = OperandReader(self.types)
        self.metadata = MetadataReader(listing, self.operands)
        self.debug = DebugInfo(drop_composite_elements=options.drop_composite_elements)
        self.annotations = Annotations(
            self.debug.location, lambda group: not options.like_mlir or group in self._access_groups
        )
        self.callees: dict[str, Callee] = {}
        """The functions and ifuncs, which can be called by name."""
        self.comdats: dict[str, None] = {}
        """In the order of their first uses."""
        self.place = listing.start
        """That of the statement being imported."""
        self._constant_bytes = 0
        self._groups: dict[str, dict[str, Sequence[str]]] = {}

    @contextmanager
    def locating(self) -> Generator[None]:
        """Give errors the place of the statement that is being imported."""
        try:
            yield
        except VerifyException as problem:
            raise Error(f"cannot import this: {problem}", self.place) from None
        except Error as error:
            error.location = error.location or self.place
            raise

    @contextmanager
    def dropping(self, what: str) -> Generator[None]:
        """Turn metadata that has no attribute into a warning."""
        try:
            yield
        except Malformed as problem:
            self.warn(f"dropped {what}: {problem.message}")

    def warn(self, message: str, *, is_expensive: bool = False) -> None:
        if not self.options.quiet and (self.options.expensive_warnings or not is_expensive):
            warnings.warn(CompileWarning(message, self.place), stacklevel=2)

    def spend(self, size: int) -> None:
        """Count bytes that a short form, such as a splat, is about to be written out to."""
        self._constant_bytes += size
        if self._constant_bytes > limits.MAX_CONSTANT_BYTES:
            raise Error(f"constants exceed the limit of {limits.MAX_CONSTANT_BYTES >> 20} MiB")

    def location(self) -> LocationAttr:
        """For an op of the current statement, if that has no debug information."""
        return file_location(*self.place)

    def keywords(self, tokens: Tokens) -> Keywords:
        """The attributes of the `#3` that may come next."""
        if not tokens.peek().startswith("#"):
            return {}
        if (name := tokens.next()) not in self._groups:
            self._groups[name] = read_group(self.listing.groups[name])
            if self._groups[name].pop("preallocated", None):
                self.warn(
                    "dropped the attribute 'preallocated', as the dialect has it only on arguments"
                )
        return self._groups[name]

    def symbol_name(self, token: str) -> str:
        return self._invented_names[token] if token[1:].isdigit() else name_of(token)

    @cached_property
    def _access_groups(self) -> set[Item]:
        names = set(re.findall(r", !llvm\.access\.group (!\d+)", self.listing.text))
        lists = (
            self.metadata.read(Tokens(name))
            for name in names & self.listing.definitions["!"].keys()
        )
        return {group for each in lists if isinstance(each, Node) for group in each.items or [each]}

    @cached_property
    def _invented_names(self) -> dict[str, str]:
        symbols = dict.fromkeys([*self.listing.definitions["@"], *self.listing.functions])
        names = (f"mlir.llvm.nameless_global_{number}" for number in count())
        free = (name for name in names if f"@{name}" not in symbols)
        return {token: next(free) for token in symbols if token[1:].isdigit()}

    @cached_property
    def block_tags(self) -> dict[tuple[str, str], int]:
        """The number of each block whose address is taken, by its function and its label."""
        taken = set(_BLOCK_ADDRESS.findall(self.listing.text))
        return {
            (name, block.label): number
            for name, function in (self.listing.functions.items() if taken else ())
            for number, block in enumerate(function.blocks)
            if (name, block.label) in taken
        }
