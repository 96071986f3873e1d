"""`xgpu doctor`."""

import argparse
import platform
from collections.abc import Iterator
from importlib.metadata import version

from xgpu.backend import llvm_client, toolchain
from xgpu.compiler.cache_store import Store
from xgpu.support.errors import Error
from xgpu.version import __version__


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """It takes none."""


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
    yield "CUDA GPU", _cuda_device()
    yield "cache", _cache()


def _cache() -> str:
    if not (store := Store.configured()).limit:
        return "off"
    return f"{store.directory} ({store.size() / 2**20:.1f} of {store.limit >> 20} MiB)"


def _cuda_device() -> str:
    from xgpu.devices.cuda import current_gpu

    try:
        gpu = current_gpu()
        return gpu.chip
    except Error as error:
        return f"none, so programs run on the simulator: {error.message}"
