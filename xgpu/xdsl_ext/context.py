"""A context that can find a dialect by its name, so that nothing is searched for in advance."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, fields

from typing_extensions import override
from xdsl.context import Context
from xdsl.ir import Attribute, Dialect, Operation, TypeAttribute


@dataclass
class SearchingContext(Context):
    search: Callable[[str], Callable[[], Dialect] | None] | None = None
    """Asked for each dialect that is not registered."""

    def _register_found(self, dialect: str) -> None:
        is_known = dialect in self._registered_dialects
        if not is_known and self.search and (factory := self.search(dialect)):
            self.register_dialect(dialect, factory)

    def _register_owner(self, name: str) -> None:
        dialect, dot, _ = name.partition(".")
        if dot:
            self._register_found(dialect)

    @override
    def clone(self) -> Context:
        copy = super().clone()
        parts = {each.name: getattr(copy, each.name) for each in fields(copy)}
        return SearchingContext(**parts, search=self.search)

    @override
    def load_registered_dialect(self, name: str) -> None:
        self._register_found(name)
        super().load_registered_dialect(name)

    @override
    def get_optional_dialect(self, name: str) -> Dialect | None:
        self._register_found(name)
        return super().get_optional_dialect(name)

    @override
    def get_optional_op(
        self, name: str, *, dialect_stack: Sequence[str] = ()
    ) -> type[Operation] | None:
        if name not in self._loaded_ops:
            self._register_owner(name)
        return super().get_optional_op(name, dialect_stack=dialect_stack)

    @override
    def get_optional_attr(self, name: str) -> type[Attribute] | None:
        if name not in self._loaded_attrs:
            self._register_owner(name)
        return super().get_optional_attr(name)

    @override
    def get_optional_type(self, name: str) -> type[TypeAttribute] | None:
        if name not in self._loaded_types:
            self._register_owner(name)
        return super().get_optional_type(name)
