"""Assembling a dialect from the classes in its namespace."""

from collections.abc import Mapping
from typing import Any, TypeGuard, TypeVar

from xdsl.dialect_interfaces import DialectInterface
from xdsl.ir import Attribute, Dialect, Operation, TypeAttribute

__all__ = ["AttributeVerifier", "collect_dialect"]

_T = TypeVar("_T")


class AttributeVerifier(DialectInterface):
    """Checks the discardable attributes that carry a dialect's prefix, whatever op has them."""

    def verify_op_attribute(self, op: Operation, name: str, value: Attribute) -> None:
        """Raise `VerifyException` if `name = value` does not belong on `op`."""

    def verify_parameter_attribute(
        self, op: Operation, type: Attribute, name: str, value: Attribute, *, is_result: bool
    ) -> None:
        """Raise `VerifyException` if `name = value` does not belong on a parameter of `op`."""


def collect_dialect(
    name: str,
    namespace: Mapping[str, Any],
    *interfaces: DialectInterface,
    extends: Dialect | None = None,
) -> Dialect:
    """
    The dialect of every op and attribute in `namespace` that is named `name.*`. What the dialect
    `extends` fills in the names that are left.
    """
    inherited = (*extends.operations, *extends.attributes) if extends else ()
    classes: list[type] = [c for c in (*inherited, *namespace.values()) if isinstance(c, type)]
    named = [c for c in classes if str(vars(c).get("name")).startswith(f"{name}.")]
    ops = {c.name: c for c in named if _derives(c, Operation)}
    attributes = {(c.name, _derives(c, TypeAttribute)): c for c in named if _derives(c, Attribute)}
    return Dialect(name, list(ops.values()), list(attributes.values()), list(interfaces))


def _derives(kind: type, base: type[_T]) -> TypeGuard[type[_T]]:
    """`issubclass`, without ABCMeta's slow search of every subclass of `base`."""
    return base in kind.__mro__
