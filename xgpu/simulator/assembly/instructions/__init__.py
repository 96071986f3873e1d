"""
What the instructions of inline assembly do. Most run the rule of an intrinsic. To add one:

    @instruction("activemask", Effect.CONVERGES)
    def _active_mask(it: Instruction) -> None:
        it.need("b32")
        it.write(0, it.run("llvm.nvvm.activemask", I32))
"""

from importlib import import_module
from pkgutil import iter_modules

from xgpu.simulator.assembly.instruction import INSTRUCTIONS, Entry
from xgpu.support.errors import Error
from xgpu.targets import AMD, Chip

for _module in iter_modules(__path__):
    import_module(f"{__name__}.{_module.name}")


def find_instruction(name: str, chip: Chip) -> Entry:
    """The entry with the longest opcode that `name` starts with."""
    opcode = name
    while opcode and opcode not in INSTRUCTIONS:
        opcode = opcode.rpartition(".")[0]
    if not opcode or opcode.startswith("s_") != (chip.vendor == AMD):
        raise Error(f"cannot simulate the instruction '{name:.200}'")
    return INSTRUCTIONS[opcode]
