"""Native functions and globals."""

from collections.abc import Callable, Generator, Sequence
from contextlib import contextmanager
from hashlib import sha256
from inspect import get_annotations
from typing import Annotated, Any, Generic, ParamSpec, TypeVar, cast, get_args

from .control import leave, unreachable
from .unit import Body, active_unit, declare, escaped, symbol
from .values import BOOL, I32, I64, PTR, AnyType, Int, Ptr, Value, call

Bool = Annotated[Int, BOOL]
Int32 = Annotated[Int, I32]
Int64 = Annotated[Int, I64]

P = ParamSpec("P")
R = TypeVar("R", bound=Value | None)


@contextmanager
def defining(
    name: str,
    parameters: Sequence[AnyType],
    result: AnyType | None,
    attributes: str = "",
    linkage: str = "",
) -> Generator[list[Value]]:
    """Emits into a new function, and gives its arguments. Each path must `leave`."""
    unit, body = active_unit(), Body()
    arguments = [type.named(f"%a{index}") for index, type in enumerate(parameters)]
    unit.bodies.append(body)
    yield arguments
    unit.bodies.pop()
    signature = f"{result or 'void'} {symbol(name)}({', '.join(map(str, arguments))})"
    lines = (
        f"define {linkage} {signature} {attributes} {{",
        *body.allocas,
        *body.lines,
        "unreachable\n}",
    )
    unit.symbols[name] = "\n".join(lines)


def _type_of(annotation: Any) -> AnyType | None:
    if annotation is None:
        return None
    if isinstance(annotation, type) and issubclass(annotation, Ptr):
        return PTR.held_as(annotation)
    return get_args(annotation)[1]


class NativeFunction(Generic[P, R]):
    """Calling it emits a call, and its definition too if neither the unit nor its core has one."""

    def __init__(self, body: Callable[P, R], name: str, *, returns: bool) -> None:
        types = {key: _type_of(each) for key, each in get_annotations(body, eval_str=True).items()}
        self._body, self._name, self._returns = cast(Callable[..., R], body), name, returns
        self._result = types.pop("return")
        self._parameters = cast(list[AnyType], list(types.values()))

    def export(self) -> None:
        active_unit().exports.add(self._name)
        self._define(linkage="")

    def address(self) -> Ptr:
        self._provide()
        return PTR.named(symbol(self._name))

    def _provide(self) -> None:
        unit = active_unit()
        if self._name not in unit.symbols and self._name not in unit.imports:
            self._define("internal")

    def _define(self, linkage: str) -> None:
        attributes = "nounwind" if self._returns else "nounwind noreturn cold noinline"
        with defining(self._name, self._parameters, self._result, attributes, linkage) as arguments:
            value = self._body(*arguments)
            if self._returns:
                leave(value)

    def __call__(self, *arguments: P.args, **_: P.kwargs) -> R:
        given = cast(Sequence[Value], arguments)
        values = [type.require(each) for type, each in zip(self._parameters, given, strict=True)]
        self._provide()
        value = call(self._name, self._result, *values)
        return cast(R, value if self._returns else unreachable())


def native(
    name: str = "", *, returns: bool = True
) -> Callable[[Callable[P, R]], NativeFunction[P, R]]:
    """Makes a function of LLVM IR out of the decorated one, whose annotations are its signature."""
    return lambda body: NativeFunction(
        body, name or f"{body.__module__}.{body.__qualname__}", returns=returns
    )


def address_of(name: str) -> Ptr:
    """The address of a global, which another unit may define."""
    active_unit().symbols.setdefault(name, f"{symbol(name)} = external global i8")
    return PTR.named(symbol(name))


def constant_bytes(data: bytes) -> Ptr:
    name = f"xgpu.bytes.{sha256(data).hexdigest()}"
    declare(name, f'{symbol(name)} = private constant [{len(data)} x i8] c"{escaped(data)}"')
    return address_of(name)
