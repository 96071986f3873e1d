"""Bytes by key, in a directory of limited size that processes share without locks."""

import os
import re
import sys
from contextlib import suppress
from hashlib import sha256
from typing import NamedTuple, Self

from xgpu.support.errors import Error

DIRECTORY_VARIABLE = "XGPU_CACHE_DIR"
LIMIT_VARIABLE = "XGPU_CACHE_MIB"

_DEFAULT_MIB = 256
_BLOCK = 4096
_CHECKSUM_BYTES = 32
_OWN_FILE = r"[0-9a-f]{64}(\.\w+)?\.xgpu"
"""The file name of an entry or its draft. Nothing else in the directory is ever removed."""
_LEDGER = "usage.xgpu"
"""The file that has a byte for each block in use, so that a write need not list the directory."""


class _File(NamedTuple):
    last_use: int
    blocks: int
    path: str


class Store(NamedTuple):
    """The cache directory. A failed read is a miss, and a failed write is ignored."""

    directory: str
    limit: int
    """The most bytes to keep. With 0, the store is off."""

    @classmethod
    def configured(cls) -> Self:
        mebibytes = os.environ.get(LIMIT_VARIABLE) or str(_DEFAULT_MIB)
        if not (mebibytes.isdecimal() and len(mebibytes) < 12):
            raise Error(
                f"{LIMIT_VARIABLE} must be a whole number, not '{mebibytes}'",
                hint="it is the size of the cache in MiB; 0 turns the cache off",
            )
        directory = os.environ.get(DIRECTORY_VARIABLE) or _user_directory()
        return cls(directory, int(mebibytes) << 20 if directory else 0)

    def read(self, key: bytes) -> bytes | None:
        if not self.limit:
            return None
        path = self._path(key)
        with suppress(OSError), open(path, "rb", opener=_open) as file:
            status = os.fstat(file.fileno())
            # Code that another user has left is not to be run.
            if status.st_uid != os.geteuid() or not _CHECKSUM_BYTES <= status.st_size <= self.limit:
                return None
            checksum, value = file.read(_CHECKSUM_BYTES), file.read()
            if checksum == _checksum(key, value):
                with suppress(OSError):
                    os.utime(path)
                return value
        return None

    def write(self, key: bytes, value: bytes) -> None:
        blocks = _blocks(_CHECKSUM_BYTES + len(value))
        if blocks > self._blocks_after_eviction:
            return
        draft = self._path(key, f".{os.urandom(8).hex()}")
        try:
            os.makedirs(self.directory, 0o700, exist_ok=True)
            with open(draft, "xb", opener=_open) as file:
                file.write(_checksum(key, value) + value)
            os.replace(draft, self._path(key))
            self._account_for(blocks)
        except OSError:
            with suppress(OSError):
                os.unlink(draft)

    def size(self) -> int:
        """The bytes in use, as the limit counts them."""
        try:
            return _BLOCK * sum(file.blocks for file in self._files())
        except OSError:
            return 0

    @property
    def _blocks_after_eviction(self) -> int:
        return self.limit // _BLOCK * 3 // 4

    def _path(self, key: bytes, draft: str = "") -> str:
        return os.path.join(self.directory, f"{key.hex()}{draft}.xgpu")

    def _account_for(self, blocks: int) -> None:
        path = os.path.join(self.directory, _LEDGER)
        with open(path, "ab", buffering=0, opener=_open) as ledger:
            ledger.write(bytes(blocks))
            used = ledger.tell()
            # A new ledger knows nothing of the entries that are there already.
            if used == blocks or used * _BLOCK > self.limit:
                # Emptied first, so that what others write meanwhile counts twice, and not never.
                ledger.truncate(0)
                ledger.write(bytes(self._evict()))

    def _evict(self) -> int:
        """Remove the least recently used entries, and return the number of blocks that remain."""
        files = sorted(self._files(), reverse=True)
        used = sum(file.blocks for file in files)
        while used > self._blocks_after_eviction:
            oldest = files.pop()
            used -= oldest.blocks
            with suppress(OSError):
                os.unlink(oldest.path)
        return used

    def _files(self) -> list[_File]:
        files: list[_File] = []
        for name in os.listdir(self.directory):
            if re.fullmatch(_OWN_FILE, name):
                with suppress(FileNotFoundError):
                    status = os.lstat(path := os.path.join(self.directory, name))
                    files.append(_File(status.st_mtime_ns, _blocks(status.st_size), path))
        return files


def _user_directory() -> str:
    """The user's directory for the cache, or "" for a user without a home."""
    base = os.environ.get("XDG_CACHE_HOME", "")
    if not os.path.isabs(base):
        base = os.path.expanduser("~/Library/Caches" if sys.platform == "darwin" else "~/.cache")
    return os.path.join(base, "xgpu") if os.path.isabs(base) else ""


def _open(path: str, flags: int) -> int:
    """Open a file, without waiting for a pipe or following a link that is in its place."""
    return os.open(path, flags | os.O_NONBLOCK | os.O_NOFOLLOW, 0o600)


def _blocks(size: int) -> int:
    return -(-size // _BLOCK) or 1


def _checksum(key: bytes, value: bytes) -> bytes:
    return sha256(key + value).digest()
