"""Native functions and globals."""

from collections.abc import Callable, Generator, Sequence
from contextlib import contextmanager
from functools import wraps
from inspect import get_annotations
from typing import Annotated, Any, ParamSpec, TypeVar, cast, get_args

from .control import leave, unreachable
from .unit import Body, active_unit, escaped, symbol
from .values import BOOL, I32, I64, PTR, AnyType, Int, Ptr, Value, call

__all__ = [
    "Bool",
    "Int32",
    "Int64",
    "address_of",
    "constant_bytes",
    "define_shared",
    "defining",
    "shared",
    "shared_memory",
]

Bool = Annotated[Int, BOOL]
Int32 = Annotated[Int, I32]
Int64 = Annotated[Int, I64]

P = ParamSpec("P")
R = TypeVar("R", bound=Value | None)

_SHARED: list[Callable[[], None]] = []


@contextmanager
def defining(
    name: str, parameters: Sequence[AnyType], result: AnyType | None, attributes: str = ""
) -> Generator[list[Value]]:
    """Emits into a new function, and gives its arguments. Each path must `leave`."""
    unit, body = active_unit(), Body()
    arguments = [type.named(f"%a{index}") for index, type in enumerate(parameters)]
    unit.bodies.append(body)
    yield arguments
    unit.bodies.pop()
    header = f"define {result or 'void'} {symbol(name)}({', '.join(map(str, arguments))})"
    lines = (f"{header} {attributes} {{", *body.allocas, *body.lines, "unreachable\n}")
    unit.symbols[name] = "\n".join(lines)


def _type_of(annotation: Any) -> AnyType | None:
    if annotation is None:
        return None
    if isinstance(annotation, type) and issubclass(annotation, Ptr):
        return PTR.held_as(annotation)
    return get_args(annotation)[1]


def shared(
    name: str | None = None, *, returns: bool = True
) -> Callable[[Callable[P, R]], Callable[P, R]]:
    """
    Makes a function of the library that all images share. Its annotations are its signature,
    and calling it emits a call. `define_shared` emits the bodies.
    """

    def decorate(body: Callable[P, R]) -> Callable[P, R]:
        symbol_name = name or f"xgpu.{body.__name__}"
        types = {key: _type_of(each) for key, each in get_annotations(body, eval_str=True).items()}
        result = types.pop("return")
        parameters = cast(list[AnyType], list(types.values()))

        def define() -> None:
            attributes = "nounwind" if returns else "nounwind noreturn cold noinline"
            with defining(symbol_name, parameters, result, attributes) as arguments:
                value = cast(Callable[..., R], body)(*arguments)
                if returns:
                    leave(value)

        @wraps(body)
        def emit_call(*arguments: Value) -> Value | None:
            assert [each.type.text for each in arguments] == [each.text for each in parameters]
            value = call(symbol_name, result, *arguments)
            return value if returns else unreachable()

        _SHARED.append(define)
        return cast(Callable[P, R], emit_call)

    return decorate


def shared_memory(name: str, size: int) -> Callable[[], Ptr]:
    """Makes a zeroed global of the shared library. Calling the result gives its address."""

    def define() -> None:
        definition = f"{symbol(name)} = global [{size} x i8] zeroinitializer, align 64"
        active_unit().symbols[name] = definition

    _SHARED.append(define)
    return lambda: address_of(name)


def define_shared() -> None:
    for define in _SHARED:
        define()


def address_of(name: str) -> Ptr:
    """The address of a global, which another unit may define."""
    active_unit().symbols.setdefault(name, f"{symbol(name)} = external global i8")
    return PTR.named(symbol(name))


def constant_bytes(data: bytes) -> Ptr:
    symbols = active_unit().symbols
    name = f"xgpu.bytes.{len(symbols)}"
    symbols[name] = f'{symbol(name)} = private constant [{len(data)} x i8] c"{escaped(data)}"'
    return address_of(name)
