"""The cache's files: damage, eviction and concurrent use."""

import os
import subprocess
import sys
from hashlib import sha256
from pathlib import Path

import pytest

import xgpu
from xgpu.compiler.cache_store import Store

KIB = 1024


def key(name):
    return sha256(str(name).encode()).digest()


def file_of(store, name):
    return Path(store.directory, f"{key(name).hex()}.xgpu")


@pytest.fixture
def store(tmp_path):
    return Store(str(tmp_path / "new" / "cache"), 64 * KIB)


def test_what_is_written_is_read(store):
    assert store.read(key("a")) is None
    for value in (b"", b"\0\xff" * 5000):
        store.write(key("a"), value)
        assert store.read(key("a")) == value
    assert store.size() == 12 * KIB


@pytest.mark.parametrize(
    "damage",
    [
        lambda path: path.write_bytes(b""),
        lambda path: path.write_bytes(path.read_bytes()[:-1]),
        lambda path: path.write_bytes(path.read_bytes().replace(b"value", b"valve")),
        lambda path: path.write_bytes(path.read_bytes() + b"\0"),
        lambda path: path.with_name(f"{key('other').hex()}.xgpu").replace(path),
        lambda path: path.unlink() or os.mkfifo(path),
        lambda path: path.unlink() or path.symlink_to(path),
    ],
)
def test_a_damaged_entry_is_a_miss_and_is_replaced(store, damage):
    store.write(key("a"), b"value")
    store.write(key("other"), b"other")
    damage(file_of(store, "a"))
    assert store.read(key("a")) is None
    store.write(key("a"), b"value")
    assert store.read(key("a")) == b"value"


def test_another_users_entry_is_a_miss(store, monkeypatch):
    store.write(key("a"), b"value")
    monkeypatch.setattr(os, "geteuid", lambda: os.getuid() + 1)
    assert store.read(key("a")) is None


def test_what_cannot_be_written_is_forgotten(store, tmp_path):
    (tmp_path / "file").touch()
    blocked = store._replace(directory=str(tmp_path / "file" / "cache"))
    blocked.write(key("a"), b"value")
    assert (blocked.read(key("a")), blocked.size()) == (None, 0)
    file_of(store, "a").mkdir(parents=True)
    store.write(key("a"), b"value")
    assert store.read(key("a")) is None
    assert os.listdir(store.directory) == [file_of(store, "a").name]


def test_eviction_keeps_the_limit_what_is_in_use_and_what_is_not_ours(store):
    store.write(key("used"), b"x")
    (notes := Path(store.directory, "notes.xgpu")).write_text("mine")
    (abandoned := Path(store.directory, f"{key('draft').hex()}.1234.xgpu")).touch()
    for path in (notes, abandoned):
        os.utime(path, (0, 0))
    for number in range(50):
        store.write(key(number), bytes(5 * KIB))
        os.utime(file_of(store, number), (number + 1, number + 1))
        assert store.read(key("used")) == b"x"
        assert store.size() <= store.limit
    kept = [number for number in range(50) if file_of(store, number).exists()]
    assert kept == list(range(50 - len(kept), 50))
    assert len(kept) >= 5
    assert (notes.exists(), abandoned.exists()) == (True, False)


def test_the_limit_holds_after_it_shrinks_or_the_ledger_is_lost(store):
    large = store._replace(limit=1024 * KIB)
    for loses_ledger in (False, True):
        for number in range(40):
            large.write(key(number), b"x")
        if loses_ledger:
            Path(store.directory, "usage.xgpu").unlink()
        store.write(key("last"), b"x")
        assert 0 < store.size() <= store.limit


def test_a_value_too_large_to_keep_evicts_nothing(store):
    store.write(key("small"), b"x")
    store.write(key("large"), bytes(store.limit))
    assert (store.read(key("small")), store.read(key("large"))) == (b"x", None)


def test_processes_that_write_read_and_evict_at_once(store):
    script = """
import random, sys
from xgpu.compiler.cache_store import Store
store, chance, hits = Store(sys.argv[1], 64 * 1024), random.Random(sys.argv[2]), 0
for _ in range(600):
    number = chance.randrange(20)
    key = bytes([number]) * 32
    if (value := store.read(key)) is not None:
        assert set(value) == {number} and len(value) % 1000 == 0
        hits += 1
    store.write(key, bytes([number]) * 1000 * chance.randint(1, 9))
assert hits
"""
    command = [sys.executable, "-c", script, store.directory]
    processes = [subprocess.Popen([*command, str(seed)]) for seed in range(4)]
    assert [process.wait() for process in processes] == [0] * 4
    store.write(key("last"), b"x")
    assert store.size() <= store.limit
    assert all(name.count(".") == 1 for name in os.listdir(store.directory))


def test_the_environment_sets_place_and_size(monkeypatch, tmp_path):
    monkeypatch.delenv("XGPU_CACHE_DIR")
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setenv("XDG_CACHE_HOME", "relative")
    monkeypatch.setattr(sys, "platform", "linux")
    assert Store.configured() == (str(tmp_path / ".cache/xgpu"), 256 << 20)
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    monkeypatch.setenv("XGPU_CACHE_MIB", "0")
    (off := Store.configured()).write(key("a"), b"")
    assert off == (str(tmp_path / "xgpu"), 0)
    assert not os.listdir(tmp_path)
    monkeypatch.setenv("XGPU_CACHE_MIB", "1G")
    with pytest.raises(xgpu.Error, match="XGPU_CACHE_MIB must be a whole number, not '1G'"):
        Store.configured()
