"""A large dialect, whose files are imported only as far as they are needed."""

import sys
from collections.abc import Iterator, Sequence
from functools import cached_property
from importlib import import_module
from pathlib import Path
from typing import Any

from typing_extensions import override
from xdsl.dialect_interfaces import DialectInterface
from xdsl.ir import Attribute, Dialect, Operation

from .dialect import collect_dialect

__all__ = ["LazyDialect"]


class LazyDialect(Dialect):
    """
    The ops and attributes of all the files of `package`, which it gives their public names too.

    To find a name, files are imported in turn until one has it, the `common` ones first. A type
    checker is told the same by star imports under `TYPE_CHECKING`.
    """

    def __init__(self, package: str, *interfaces: DialectInterface, common: Sequence[str]) -> None:
        super().__init__(package.rpartition(".")[2], [], [], list(interfaces))
        self._package = sys.modules[package]
        self._common = common
        vars(self._package).update(__getattr__=self._find, __dir__=lambda: list(self._members))

    @property
    @override
    def operations(self) -> Iterator[type[Operation]]:
        return self._whole.operations

    @property
    @override
    def attributes(self) -> Iterator[type[Attribute]]:
        return self._whole.attributes

    @cached_property
    def _whole(self) -> Dialect:
        return collect_dialect(self.name, self._members)

    @property
    def _members(self) -> dict[str, Any]:
        members = (member for file in self._files() for member in file.items())
        return {name: value for name, value in members if not name.startswith("_")}

    def _find(self, name: str) -> object:
        if name == "__all__":
            return list(self._members)
        for file in () if name.startswith("_") else self._files():
            if name in file:
                setattr(self._package, name, file[name])
                return file[name]
        raise AttributeError(f"module '{self._package.__name__}' has no attribute '{name}'")

    def _files(self) -> Iterator[dict[str, Any]]:
        """The namespace of each file, imported when its turn comes."""
        for name in self._file_names():
            yield vars(import_module(f"{self._package.__name__}.{name}"))

    def _file_names(self) -> Iterator[str]:
        yield from self._common
        folder = Path(self._package.__path__[0])
        for path in sorted(folder.rglob("[a-z]*.py")):
            yield ".".join(path.relative_to(folder).with_suffix("").parts)
