"""Chooses the device for a call."""

from contextlib import nullcontext, suppress

from xgpu.runtime.arguments import Arguments
from xgpu.support.errors import Error
from xgpu.targets import CHIPS, Chip

from . import DEVICES
from .base import Device
from .sim import OptimizedSimulatedGpu, SimulatedGpu

AUTO = "auto"


def choose_device(
    name: str, chip: Chip, arguments: Arguments, *, check: bool, optimized: bool = False
) -> Device:
    """The device called `name`, or for "auto" the first that can make the call."""
    if optimized:
        if SimulatedGpu not in _candidates(name, check=check):
            raise Error("'optimized' is an option of the simulator", hint="use the device 'sim'")
        return _device_for(OptimizedSimulatedGpu, chip, arguments, check=check)
    needs_gpu = bool(arguments.on_gpu) or arguments.streams.is_chosen
    kinds = _candidates(name, check=check)
    kinds = [each for each in kinds if each.vendor in (None, chip.vendor)] or kinds
    kinds = [each for each in kinds if each.has_streams or not needs_gpu] or kinds
    for kind in kinds[:-1]:
        with suppress(Error):
            return _device_for(kind, chip, arguments, check=check)
    return _device_for(kinds[-1], chip, arguments, check=check)


def default_target(name: str, *, check: bool) -> str:
    """The chip of the device called `name`, or for "auto" of the first that the machine has."""
    for kind in _candidates(name, check=check):
        with suppress(Error) if name == AUTO else nullcontext():
            device = kind.find()
            if device.chip in CHIPS:
                return device.chip
            # A GPU that is newer than xgpu may still run the code of an older one.
            own = [chip for chip in CHIPS.values() if chip.vendor == kind.vendor]
            if (chip := next(filter(device.runs, reversed(own)), None)) is None:
                raise Error(f"xgpu cannot compile for this GPU, which is {device.chip}")
            return chip.name
    return SimulatedGpu.chip


def _candidates(name: str, *, check: bool) -> list[type[Device]]:
    if name == AUTO:
        return [each for each in DEVICES if each.can_check or not check]
    if not (named := [each for each in DEVICES if each.name == name]):
        names = ", ".join([AUTO, *(each.name for each in DEVICES)])
        raise Error(f"there is no device '{name}'", hint=f"the devices are {names}")
    return named


def _device_for(kind: type[Device], chip: Chip, arguments: Arguments, *, check: bool) -> Device:
    if check and not kind.can_check:
        raise Error("only the simulator can check a run", hint="use the device 'sim'")
    if kind.vendor not in (None, chip.vendor):
        raise Error(f"code for {chip.name} cannot run on {kind.title}", hint="use the device 'sim'")
    if arguments.streams.is_chosen and not kind.has_streams:
        raise Error(f"{kind.title} has no streams", hint="leave 'stream' out")
    device = kind.find(_number_holding(kind, arguments))
    if not device.runs(chip):
        hint = f"compile it for {device.chip}"
        raise Error(f"code for {chip.name} cannot run on this GPU", hint=hint)
    return device


def _number_holding(kind: type[Device], arguments: Arguments) -> int | None:
    """The number of the GPU that the arrays are on."""
    numbers = set[int]()
    for position, array in arguments.on_gpu.items():
        if not kind.dlpack_types:
            hint = "copy it to NumPy"
            raise Error(f"{kind.title} cannot use an array that is on a GPU", hint=hint)
        if array.gpu is not None:
            if array.gpu[0] not in kind.dlpack_types:
                problem = f"argument #{position} is on a GPU that {kind.title} cannot use"
                raise Error(problem, hint="compile for the GPU that it is on, or copy it to NumPy")
            numbers.add(array.gpu[1])
        elif array.address:  # an empty array may have none
            with (device := kind.find()):
                try:
                    numbers.add(device.number_holding(array.address))
                except Error as error:
                    problem = f"argument #{position} is not memory that {kind.title} knows"
                    raise Error(f"{problem}: {error.message}") from None
    if len(numbers) > 1:
        raise Error(f"the arrays are on different GPUs: {sorted(numbers)}")
    return next(iter(numbers), None)
