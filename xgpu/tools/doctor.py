"""`xgpu doctor`."""

import argparse
import platform
from collections.abc import Iterator
from importlib.metadata import version

from xgpu.backend import llvm_client, toolchain
from xgpu.compiler.cache_store import Store
from xgpu.devices import DEVICES
from xgpu.devices.base import Device
from xgpu.support import extensions
from xgpu.support.errors import Error
from xgpu.version import __version__


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """The command has no arguments of its own."""


def run(flags: argparse.Namespace) -> int:
    for name, finding in _findings():
        print(f"{name:12}{finding}")
    return 0


def _findings() -> Iterator[tuple[str, str]]:
    yield "xgpu", __version__
    yield "Python", platform.python_version()
    yield "xdsl", version("xdsl")
    yield "llvmlite", f"{version('llvmlite')}, with LLVM {llvm_client.llvm_version()}"
    for tool in toolchain.TOOLS:
        if (path := tool.find()) is None:
            yield tool.name, f"not found; needed {tool.purpose}: {tool.install}"
        else:
            yield tool.name, f"{path} ({found})" if (found := tool.version()) else str(path)
    for kind in DEVICES:
        if kind.vendor is not None:
            yield f"{kind.title} GPU", _chip_of(kind)
    yield "cache", _cache()
    for each in (*extensions.LOADED, *extensions.installed()):
        parts = {"dialects": each.dialects, "passes": each.passes}
        listed = (f"{kind} {', '.join(names)}" for kind, names in parts.items() if names)
        yield "extension", f"{each.name}: {'; '.join(listed) or 'no dialect or pass'}"


def _cache() -> str:
    if not (store := Store.configured()).limit:
        return "off"
    return f"{store.directory} ({store.size() / 2**20:.1f} of {store.limit >> 20} MiB)"


def _chip_of(kind: type[Device]) -> str:
    try:
        return kind.find().chip
    except Error as error:
        return "; ".join(filter(None, [f"none: {error.message}", error.hint]))
