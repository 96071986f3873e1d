"""
Extensions: subclasses of ops that xDSL has already defined, which state only what differs.

- A field takes the place of xDSL's field of that name.
- Operands or results with other names take the place of the whole list, and xDSL's names still
  reach the same positions.
- A trait takes the place of those that it is an instance of. `WRONG_TRAITS` are left out.
- `verify_` takes the place of xDSL's.
"""

# pyright: reportPrivateUsage=false

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import wraps
from typing import Any, TypeVar, cast

from typing_extensions import override
from xdsl.interpreter import Interpreter, _InterpreterFunctionImpls
from xdsl.ir import Operation
from xdsl.irdl import IRDLOperation, OpDef, OptionalDef
from xdsl.pattern_rewriter import PatternRewriter, RewritePattern
from xdsl.traits import HasCanonicalizationPatternsTrait, OpTrait

_T = TypeVar("_T")
_IRDL_KEYWORDS = {"operands", "result_types", "properties", "attributes", "successors", "regions"}


def extended_op(kind: type[Operation]) -> type[IRDLOperation] | None:
    """The op of xDSL's that `kind` is a subclass of."""
    for base in kind.__mro__[1:]:
        if base.__module__.startswith("xdsl.dialects.") and "get_irdl_definition" in vars(base):
            return base
    return None


def extend_traits(kind: type[IRDLOperation], own: Sequence[OpTrait]) -> tuple[OpTrait, ...]:
    """The traits of `kind`, with those that it inherits from an op of xDSL's."""
    if (stock := extended_op(kind)) is None:
        return tuple(own)
    replaced = {base for trait in own for base in type(trait).__mro__}
    replaced.update(getattr(kind, "WRONG_TRAITS", ()))
    return (*own, *(trait for trait in stock.traits if type(trait) not in replaced))


def extend_definition(stock: OpDef, own: OpDef) -> OpDef:
    return replace(
        own,
        operands=_merged_fields(stock.operands, own.operands),
        results=_merged_fields(stock.results, own.results),
        regions=_merged_fields(stock.regions, own.regions),
        successors=_merged_fields(stock.successors, own.successors),
        properties=stock.properties | own.properties,
        accessor_names=stock.accessor_names | own.accessor_names,
        options=stock.options + [each for each in own.options if each not in stock.options],
        custom_directives=stock.custom_directives | own.custom_directives,
    )


def _merged_fields(stock: list[tuple[str, _T]], own: list[tuple[str, _T]]) -> list[tuple[str, _T]]:
    merged = dict(stock + own)
    return list(merged.items()) if len(merged) == len(stock) else own


def inherit_builders(kind: type[IRDLOperation], stock: type[IRDLOperation]) -> None:
    """Make each way to build `stock` build its extension `kind`."""
    for name, member in vars(stock).items():
        if isinstance(member, staticmethod) and name not in vars(kind):
            setattr(kind, name, staticmethod(_building(kind, stock, getattr(stock, name))))
    if stock.__init__ is IRDLOperation.__init__ and kind.__init__ is not stock.__init__:
        kind.__init__ = _or_by_parts(kind.__init__)


def change_class(op: Operation, kind: type[IRDLOperation]) -> None:
    """Make `op` an instance of `kind`, which has the same name, with its default properties."""
    op.__class__ = kind
    # Not `__post_init__`, through which an `ImplicitBuilder` would insert the op again.
    for name, field in kind.get_irdl_definition().properties.items():
        if field.default_value is not None and not isinstance(field, OptionalDef):
            op.properties.setdefault(name, field.default_value)


def _building(
    kind: type[IRDLOperation], stock: type[Operation], builder: Callable[..., Any]
) -> Callable[..., Any]:
    """Wrap a static method of xDSL's, which names its own class, to build `kind`."""

    @wraps(builder)
    def build(*args: Any, **keywords: Any) -> Any:
        if type(built := builder(*args, **keywords)) is stock:
            change_class(built, kind)
        return built

    return build


def _or_by_parts(constructor: Callable[..., None]) -> Callable[..., None]:
    """Let `constructor` also take IRDL's keywords, as xDSL's op without a constructor does."""

    @wraps(constructor)
    def construct(op: IRDLOperation, *args: Any, **keywords: Any) -> None:
        is_by_parts = keywords and not args and keywords.keys() <= _IRDL_KEYWORDS
        (IRDLOperation.__init__ if is_by_parts else constructor)(op, *args, **keywords)

    return construct


class _PatternUnless(RewritePattern):
    def __init__(self, pattern: RewritePattern, is_exempt: Callable[[Any], object]) -> None:
        self._pattern = pattern
        self._is_exempt = is_exempt

    @override
    def match_and_rewrite(self, op: Operation, rewriter: PatternRewriter, /) -> None:
        if not self._is_exempt(op):
            self._pattern.match_and_rewrite(op, rewriter)


def patterns_unless(
    trait: type[HasCanonicalizationPatternsTrait], is_exempt: Callable[[Any], object]
) -> OpTrait:
    """xDSL's patterns, except on ops that use an extension which would make them wrong."""

    def guarded(_: type) -> tuple[RewritePattern, ...]:
        patterns = trait.get_canonicalization_patterns()
        return tuple(_PatternUnless(pattern, is_exempt) for pattern in patterns)

    members: dict[str, Any] = {"get_canonicalization_patterns": classmethod(guarded)}
    return cast(OpTrait, type(trait.__name__, (trait,), members)())


def _patch_interpreter(method: str, table: str) -> None:
    """Make every interpreter, also those in xDSL's passes, run an extension as its base."""
    look_up = getattr(_InterpreterFunctionImpls, method)

    @wraps(look_up)
    def inheriting(self: object, interpreter: Interpreter, op: Operation, args: Any) -> Any:
        implementations, kind = getattr(self, table), type(op)
        if kind in implementations or (stock := extended_op(kind)) not in implementations:
            return look_up(self, interpreter, op, args)
        # Only for this call, as the implementation may yet be overridden.
        implementations[kind] = implementations[stock]
        try:
            return look_up(self, interpreter, op, args)
        finally:
            implementations.pop(kind, None)

    setattr(_InterpreterFunctionImpls, method, inheriting)


_patch_interpreter("run", "_impl_dict")
_patch_interpreter("call", "_callable_impl_dict")
