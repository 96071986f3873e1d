"""
The disk cache of compiled code. A hit must cost less than starting a compiler, so nothing here
imports xDSL or llvmlite, searches for a CUDA toolkit or asks a program for its version.
"""

from __future__ import annotations

import os
import sys
from collections.abc import Iterator, Mapping
from hashlib import sha256
from importlib.util import find_spec
from pathlib import Path
from typing import NamedTuple

from xgpu.backend.toolchain import TOOLS, Tool, stamp
from xgpu.compiler.cache_store import Store

_SITE_DIRECTORIES = ("site-packages", "dist-packages")


class Product(NamedTuple):
    data: bytes
    tools: Mapping[Tool, Path]
    """The vendor's libraries and programs that had a part in it."""


class Entry:
    """
    The cache entry of one product, keyed by the inputs and the Python packages. The vendor tools
    are known only after compiling, so the entry lists them, and they are compared when it is read.
    """

    def __init__(self, *inputs: object) -> None:
        """Make the key from the `repr` of each input, which must say all that matters about it."""
        self._store = Store.configured()
        self._key = sha256(ascii((_SOFTWARE, inputs)).encode()).digest()

    def load(self) -> Product | None:
        if (value := self._store.read(self._key)) is None:
            return None
        listed, _, data = value.partition(b"\0\0")
        words = os.fsdecode(listed).split("\0")[1:]
        paths = dict(zip(words[0::3], map(Path, words[1::3]), strict=False))
        tools = {tool: paths[tool.name] for tool in TOOLS if tool.name in paths}
        return Product(data, tools) if listed == _describe(tools) else None

    def save(self, product: Product) -> None:
        self._store.write(self._key, _describe(product.tools) + b"\0\0" + product.data)


def _describe(tools: Mapping[Tool, Path]) -> bytes:
    words = ["tools"]
    for tool in filter(tools.__contains__, TOOLS):
        words += (tool.name, str(tools[tool]), f"{stamp(tools[tool])} {tool.search_stamp()}")
    return os.fsencode("\0".join(words))


def _software() -> Iterator[str]:
    """Stamps of Python and the packages' files, as a checkout changes without its version."""
    yield sys.version
    yield from _stamps_within(str(Path(__file__).parents[1]))
    for package in ("xdsl", "llvmlite"):
        if (spec := find_spec(package)) is not None and spec.origin is not None:
            directory = Path(spec.origin).parent
            is_installed = directory.parent.name in _SITE_DIRECTORIES
            yield from [stamp(spec.origin)] if is_installed else _stamps_within(str(directory))
    # Installing anything, such as NVIDIA's wheels, changes one of these.
    yield from (stamp(entry) for entry in sys.path if str(entry).endswith(_SITE_DIRECTORIES))


def _stamps_within(directory: str) -> Iterator[str]:
    with os.scandir(directory) as listing:
        entries = sorted(listing, key=lambda entry: entry.name)
    for entry in entries:
        if entry.name.endswith((".py", ".so", ".dylib")):
            yield stamp(entry.path)
        elif entry.name != "__pycache__" and entry.is_dir(follow_symlinks=False):
            yield from _stamps_within(entry.path)


def _software_digest() -> bytes:
    try:
        return sha256(os.fsencode("\0".join(_software()))).digest()
    except OSError:
        return os.urandom(32)  # code that cannot be listed, as in a zip file, matches no other


# Taken on import: a long-lived process must not file its results under code that was edited later.
_SOFTWARE = _software_digest()
