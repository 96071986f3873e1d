"""The base of the traits that analyses and passes ask."""

from collections import defaultdict
from functools import cache
from typing import Self, TypeVar

from xdsl.ir import Block, Operation
from xdsl.traits import OpTrait

_TraitT = TypeVar("_TraitT", bound=OpTrait)

_attached = defaultdict[type, list[OpTrait]](list)


class Interface(OpTrait):
    """An op lists it in its `traits_def`. An op without it gets the cautious answer."""

    @classmethod
    def find(cls, op: Operation | Block | None) -> Self | None:
        """The op's trait of this kind. It takes a block too, as the owner of a value may be one."""
        traits = traits_of(type(op), cls)
        return traits[0] if traits else None

    def attach(self, *kinds: type[Operation]) -> None:
        """Describe ops that are defined elsewhere, as xDSL's are, and leave their classes alone."""
        for kind in kinds:
            _attached[kind].append(self)
        _matching.cache_clear()


def traits_of(kind: type, trait: type[_TraitT]) -> list[_TraitT]:
    """The traits of one kind that a class of ops has or was given."""
    return _matching(kind, trait)  # pyright: ignore[reportReturnType]


@cache
def _matching(kind: type, trait: type[OpTrait]) -> list[OpTrait]:
    own = kind.traits if issubclass(kind, Operation) else ()
    attached = (each for base in kind.__mro__ for each in _attached.get(base, ()))
    return [each for each in (*own, *attached) if isinstance(each, trait)]
