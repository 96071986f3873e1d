"""Says which chips each `gpu.module` is to be compiled for."""

import re
import shlex
from abc import ABC, abstractmethod
from dataclasses import dataclass
from itertools import groupby

from xdsl.dialects.builtin import ArrayAttr, DictionaryAttr, IntAttr, StringAttr, UnitAttr
from xdsl.ir import Attribute, Operation
from xdsl.utils.exceptions import VerifyException

from xgpu.dialects import gpu
from xgpu.support.errors import Error
from xgpu.transforms.base import Pass, child_ops


@dataclass(frozen=True)
class _AttachTargetPass(Pass, ABC):
    module: str = ""
    """A regular expression; only the modules whose names contain a match get the target."""
    triple: str = ""
    """LLVM's target triple."""
    chip: str = ""
    """The chip, such as sm_90 or gfx942."""
    features: str = ""
    """LLVM's features, such as `+ptx80` or `+xnack`."""
    O: int = 2  # noqa: E741
    """The optimisation level."""
    l: tuple[str, ...] = ()  # noqa: E741
    """Bitcode libraries to link."""
    fast: bool = False
    """Set the target's `fast` flag. On AMD it selects ocml's finite, unsafe math."""

    @abstractmethod
    def target(self) -> Attribute: ...

    def _parameters(self, flags: dict[str, Attribute | bool]) -> dict[str, Attribute | None]:
        given = {
            name: UnitAttr() if value is True else value
            for name, value in sorted(flags.items())
            if value is not False
        }
        return {
            "O": IntAttr(self.O),
            "triple": StringAttr(self.triple),
            "chip": StringAttr(self.chip),
            "features": StringAttr(self.features),
            "flags": DictionaryAttr(given) if given else None,
            "link": ArrayAttr(map(StringAttr, self.l)) if self.l else None,
        }

    def run(self, root: Operation) -> None:
        try:
            wanted, target = re.compile(self.module), self.target()
        except (re.error, ValueError, VerifyException) as problem:
            raise Error(f"pass '{self.name}' has an invalid option: {problem}") from None
        for op in child_ops(root):
            if isinstance(op, gpu.ModuleOp) and wanted.search(op.sym_name.data):
                targets = (*(op.targets or ()), target)
                op.targets = ArrayAttr(each for each, _ in groupby(targets))


@dataclass(frozen=True)
class NVVMAttachTargetPass(_AttachTargetPass):
    """Adds an `#nvvm.target` to each `gpu.module`."""

    name = "nvvm-attach-target"

    triple: str = "nvptx64-nvidia-cuda"
    chip: str = "sm_50"
    ftz: bool = False
    """Flush denormal numbers to zero."""
    ptxas_cmd_options: str = ""
    """Further arguments for ptxas."""

    def target(self) -> Attribute:
        from xgpu.dialects import nvvm

        flags: dict[str, Attribute | bool] = {"fast": self.fast, "ftz": self.ftz}
        if words := shlex.split(self.ptxas_cmd_options):
            flags["ptxas-cmd-options"] = ArrayAttr(map(StringAttr, words))
        return nvvm.TargetAttr.of(**self._parameters(flags))


@dataclass(frozen=True)
class ROCDLAttachTargetPass(_AttachTargetPass):
    """Adds a `#rocdl.target` to each `gpu.module`."""

    name = "rocdl-attach-target"

    triple: str = "amdgcn-amd-amdhsa"
    chip: str = "gfx900"
    abi: str = "600"
    """The code object version, times 100."""
    wave64: bool = True
    """If false, set the target's `no_wave64` flag. The chip and its features decide the size."""
    daz: bool = False
    """Treat denormal numbers as zero."""
    finite_only: bool = False
    """Let ocml assume that there are no infinities or NaNs."""
    unsafe_math: bool = False
    """Let ocml trade accuracy for speed."""
    correct_sqrt: bool = True
    """Have ocml round square roots of f32 correctly."""

    def target(self) -> Attribute:
        from xgpu.dialects import rocdl

        flags: dict[str, Attribute | bool] = {
            "no_wave64": not self.wave64,
            "fast": self.fast,
            "daz": self.daz,
            "finite_only": self.finite_only,
            "unsafe_math": self.unsafe_math,
            "unsafe_sqrt": not self.correct_sqrt,
        }
        return rocdl.TargetAttr.of(abi=StringAttr(self.abi), **self._parameters(flags))
