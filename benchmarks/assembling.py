"""One ptxas for the PTX of every compiler."""

import tempfile
from functools import cache
from pathlib import Path

from benchmarks.programs import Gap, find_program, run_program
from xgpu.backend import toolchain
from xgpu.support.errors import Error


@cache
def assemble(ptx: str, chip: str) -> tuple[bytes, str]:
    """The cubin, and what ptxas says of it."""
    if toolchain.PTXAS.find() is None:
        raise Gap("ptxas is not installed")
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "kernel.ptx").write_text(ptx)
        arguments = [f"--gpu-name={chip}", "-O3", "-v", "kernel.ptx", "-o", "kernel.cubin"]
        try:
            log = toolchain.PTXAS.run(arguments, Path(folder))
        except Error as error:
            # PTX that was carried here may be newer than this ptxas.
            raise Gap(error.message.splitlines()[0]) from None
        return Path(folder, "kernel.cubin").read_bytes(), log


def disassemble(cubin: bytes) -> str:
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "kernel.cubin").write_bytes(cubin)
        return run_program([find_program("nvdisasm"), "--print-code", Path(folder, "kernel.cubin")])
