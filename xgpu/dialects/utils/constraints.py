"""Constraints whose errors read as sentences."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any, Self

from xdsl.ir import Attribute
from xdsl.irdl import AttrConstraint, IntConstraint, VerificationContext
from xdsl.utils.exceptions import VerifyException

__all__ = ["Satisfies", "one_of"]


@dataclass(frozen=True)
class Satisfies(AttrConstraint[Attribute]):
    """A predicate, with the words that an error uses for it."""

    summary: str
    holds: Callable[[Attribute], bool]

    def verify(self, attr: Attribute, constraint_context: VerificationContext) -> None:
        if not self.holds(attr):
            raise VerifyException(f"expected {self.summary}, but got {attr}")

    def mapping_type_vars(
        self, type_var_mapping: Mapping[Any, AttrConstraint | IntConstraint]
    ) -> Self:
        return self


def one_of(*choices: Attribute | Satisfies) -> Satisfies:
    types = [each for each in choices if isinstance(each, Attribute)]
    classes = [each for each in choices if isinstance(each, Satisfies)]
    # A class's summary may have an "or" of its own.
    separator = ", or " if classes else " or "
    return Satisfies(
        separator.join([*map(str, types), *(each.summary for each in classes)]),
        lambda type: type in types or any(each.holds(type) for each in classes),
    )
