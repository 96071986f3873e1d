"""
Users' dialects, passes and rule sets: those of the files that a command loads, and those of
installed packages. Nothing is imported or searched until a name is missing from xgpu and xDSL.
"""

from __future__ import annotations

import sys
import warnings
from collections.abc import Callable, Generator, Iterable, Mapping, Sequence
from contextlib import contextmanager
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from types import FunctionType, ModuleType
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar

from xgpu.support.errors import CompileWarning, Error, Location, reason

if TYPE_CHECKING:
    from xdsl.ir import Dialect
    from xdsl.passes import ModulePass

_T = TypeVar("_T")

_OWN_PACKAGES = ("xgpu", "xdsl")


class Extension(NamedTuple):
    """A loaded file, or an entry point in xDSL's group."""

    name: str
    module: ModuleType
    dialects: Mapping[str, Callable[[], Dialect]]
    passes: Mapping[str, Callable[[], type[ModulePass]]]

    @property
    def package(self) -> str:
        return package_of(self.module.__name__)


LOADED: list[Extension] = []
"""The files of the command that is running."""


def package_of(module: str) -> str:
    return module.partition(".")[0]


def is_users(kind: type | FunctionType) -> bool:
    """Whether a class or a function comes from neither xgpu nor xDSL."""
    return package_of(kind.__module__) not in _OWN_PACKAGES


@cache
def installed() -> Sequence[Extension]:
    """The plug-ins of xDSL, apart from xgpu. One that is broken is left out, with a warning."""
    from importlib.metadata import entry_points

    found: list[Extension] = []
    for entry in sorted(entry_points(group="xdsl.universe"), key=lambda entry: entry.name):
        if package_of(entry.module) in _OWN_PACKAGES:
            continue
        try:
            universe = entry.load()
            parts = universe.all_dialects, universe.all_passes
        except Exception as problem:
            message = f"cannot load the installed extension '{entry.name}': {_describe(problem)}"
            warnings.warn(CompileWarning(message), stacklevel=2)
        else:
            found.append(Extension(entry.name, sys.modules[entry.module], *parts))
    return found


def any_in_use() -> bool:
    """Whether users' code may have had a part in what this process has done so far."""
    return bool(LOADED or (installed.cache_info().currsize and installed()))


def missing_dialect_hint(name: str) -> str:
    if LOADED:
        return f"no loaded file has a Dialect('{name}', ...) under a public name"
    return (
        "lower it with mlir-opt first, or print it in generic form and pass "
        "--allow-unregistered-dialect; a dialect of your own needs --load or context="
    )


def find(
    name: str, among: Iterable[Extension], part: Callable[[Extension], Mapping[str, _T]]
) -> _T | None:
    """The dialect or the pass `name`, which at most one of the extensions may have."""
    owners = [each for each in among if name in part(each)]
    if len(owners) > 1:
        raise Error(f"both {owners[0].name} and {owners[1].name} define '{name}'")
    return part(owners[0])[name] if owners else None


def defined_in(module: ModuleType, kind: type[_T]) -> list[_T]:
    """The instances of `kind` under the public names of `module`, except xgpu's and xDSL's."""
    own = (each for name, each in list(sys.modules.items()) if package_of(name) in _OWN_PACKAGES)
    values = (value for name, value in vars(module).items() if not name.startswith("_"))
    found = {id(value): value for value in values if isinstance(value, kind)}
    for value in (value for each in own for value in vars(each).values()) if found else ():
        found.pop(id(value), None)
    return list(found.values())


@contextmanager
def loading(files: Sequence[str]) -> Generator[None]:
    """Surrounds a command: `files` are in `LOADED`, and a crash in an extension is an `Error`."""
    paths = {Path(file).resolve(): file for file in files}
    folders = [each for each in {str(path.parent): 0 for path in paths} if each not in sys.path]
    known = set(sys.modules)
    sys.path += folders
    try:
        for path, file in paths.items():
            LOADED.append(_load(path, file))
        yield
    except (Error, BrokenPipeError, MemoryError):
        raise
    except Exception as problem:
        if (location := _place_in_extension(problem, paths)) is None:
            raise
        raise Error(_describe(problem), location) from problem
    finally:
        for name in {each.module.__name__ for each in LOADED} - known:
            del sys.modules[name]
        LOADED.clear()
        sys.path[:] = [each for each in sys.path if each not in folders]


def _load(path: Path, file: str) -> Extension:
    from xdsl.ir import Dialect
    from xdsl.passes import ModulePass

    module = _run(path, file)
    dialects = {each.name: each for each in defined_in(module, Dialect)}
    kinds = (each for each in defined_in(module, type) if issubclass(each, ModulePass))
    passes = {each.name: each for each in kinds if hasattr(each, "name")}
    # A file may import what an earlier one defines.
    earlier = {id(get()) for e in LOADED for get in (*e.dialects.values(), *e.passes.values())}

    def new(named: Mapping[str, _T]) -> dict[str, Callable[[], _T]]:
        return {name: _giving(each) for name, each in named.items() if id(each) not in earlier}

    return Extension(file, module, new(dialects), new(passes))


def _giving(value: _T) -> Callable[[], _T]:
    return lambda: value


def _run(path: Path, file: str) -> ModuleType:
    """Run a file as a module, which its neighbours can import unless another has its name."""
    try:
        # Not through `import`, whose byte code goes stale if a file changes twice in a second.
        code = compile(path.read_bytes(), path, "exec", dont_inherit=True)
    except SyntaxError as problem:
        location = Location(file, problem.lineno or 1, problem.offset or 1)
        raise Error(f"SyntaxError: {problem.msg}", location) from None
    except (OSError, ValueError) as problem:
        raise Error(f"cannot load '{file}': {reason(problem)}") from None
    name = path.stem
    if _file_of(name) != path:
        name = f"_loaded_{len(LOADED)}"
    if name not in sys.modules:
        module = sys.modules[name] = ModuleType(name)
        module.__file__ = str(path)
        try:
            exec(code, vars(module))
        except BaseException as problem:
            del sys.modules[name]
            if not isinstance(problem, SystemExit):
                raise
            hint = 'put what a script does under `if __name__ == "__main__":`'
            location = _place_in_extension(problem, {path: file})
            raise Error("the file exits while it is loaded", location, hint=hint) from None
    return sys.modules[name]


def _file_of(module: str) -> Path | None:
    if module in sys.modules:
        origin: Any = getattr(sys.modules[module], "__file__", None)
    else:
        origin = module.isidentifier() and (spec := find_spec(module)) and spec.origin
    return Path(origin).resolve() if origin else None


def _place_in_extension(problem: BaseException, files: Mapping[Path, str]) -> Location | None:
    """The innermost line of an extension that `problem` passed through."""
    from traceback import walk_tb

    packages = {each.package for each in (installed() if installed.cache_info().currsize else ())}
    for frame, line in reversed(list(walk_tb(problem.__traceback__))):
        path = Path(frame.f_code.co_filename)
        if path in files or package_of(frame.f_globals.get("__name__", "")) in packages:
            return Location(files.get(path, str(path)), line, 1)
    return None


def _describe(problem: Exception) -> str:
    return f"{type(problem).__name__}: {str(problem)[:500]}"
