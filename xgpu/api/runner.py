"""Loads a program on the device that each call asks for."""

from xgpu.compiler.compilation import Compilation
from xgpu.devices.base import Device
from xgpu.devices.choice import AUTO, choose_device
from xgpu.devices.execution.child_process import ChildProgram
from xgpu.devices.execution.loaded_program import LoadedProgram
from xgpu.runtime.arguments import Arguments
from xgpu.support.errors import Error

from .compiled_code import CompiledCode


class Runner:
    def __init__(self, compilation: Compilation) -> None:
        self.compilation, self.code = compilation, CompiledCode(compilation)
        self._loaded: dict[Device, LoadedProgram | ChildProgram] = {}
        """The program on each device that it has run on, with its own copy of the globals."""

    def on(
        self, name: str, arguments: Arguments, *, check: bool, optimized: bool
    ) -> LoadedProgram | ChildProgram:
        """The program on the device called `name`."""
        device = choose_device(
            name, self.compilation.chip, arguments, check=check, optimized=optimized
        )
        if (loaded := self._loaded.get(device)) is not None:
            return loaded
        has_state, places = self.compilation.has_state, [each.title for each in self._loaded.copy()]
        is_implied = name == AUTO or all(each.name == device.name for each in self._loaded.copy())
        if is_implied and has_state and places and device.title not in places:
            raise Error(
                f"this would run on {device.title}, but the program's globals are on {places[0]}",
                hint="give every run the same 'device' and 'optimized'; only 'sim' can check",
            )
        if device.in_child_process:
            loaded = ChildProgram(self.code, device, has_state=has_state)
        else:
            loaded = LoadedProgram(self.code, device)
        return self._loaded.setdefault(device, loaded)
