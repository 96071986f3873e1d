"""Lowers one kernel and launches it in this process, without the runtime around the simulator."""

import ctypes
import re

import numpy as np

from xgpu.compiler.pipeline_syntax import apply_pass, parse_pipeline
from xgpu.dialects import make_context
from xgpu.simulator.build import build_image
from xgpu.simulator.image import Buffer
from xgpu.simulator.launch import Simulator
from xgpu.syntax.parser import parse
from xgpu.syntax.source import Source
from xgpu.targets import NVIDIA, find_chip

BOTH_VENDORS = ("sm_90", "gfx942")
ALL_WIDTHS = (*BOTH_VENDORS, "gfx1100")
WORKGROUP = "#gpu.address_space<workgroup>"
_CONTEXT = make_context()


def source(body, parameters, workgroup="", private="", functions="", attributes=""):
    """
    A module with the kernel `k`. Its body has `%tid` and `%bid`, `%t` and `%blk` (the same as i32),
    and any constants that it names like `%c4` (index), `%i4` and `%m1` (i32 4 and -1).
    """
    kinds = {"c": "{} : index", "i": "{} : i32", "m": "-{} : i32"}
    constants = " ".join(
        f"%{kind}{number} = arith.constant {kinds[kind].format(number)}"
        for kind, number in sorted(set(re.findall(r"%([cim])(\d+)\b", body)))
    )
    memory = workgroup and f"workgroup({workgroup})", private and f"private({private})"
    attributes = attributes or "rocdl.max_flat_work_group_size = 1024 : i32"
    return f"""gpu.module @m {{ {functions}
gpu.func @k({parameters}) {" ".join(memory)} kernel attributes {{{attributes}}} {{ {constants}
%tid = gpu.thread_id x %bid = gpu.block_id x
%t = arith.index_cast %tid : index to i32 %blk = arith.index_cast %bid : index to i32
{body}
gpu.return }} }}"""


def lower(text, target):
    chip = find_chip(target)
    conversion = "convert-gpu-to-nvvm{fold=false},convert-nvvm-to-llvm"
    if chip.vendor != NVIDIA:
        conversion = f"convert-gpu-to-rocdl{{chipset={target} runtime=HIP fold=false}}"
    module = parse(Source.of(text, "test.mlir"), _CONTEXT)
    passes = f"convert-scf-to-cf,gpu.module({conversion},reconcile-unrealized-casts)"
    for each in parse_pipeline(f"builtin.module({passes})"):
        apply_pass(each, _CONTEXT, module)
    return module.body.block.first_op


class Kernel:
    def __init__(
        self, target, body, parameters="%out: memref<?xi32>", check=False, observers=(), **parts
    ):
        self.text = source(body, parameters, **parts)
        self._are_pointers = ["!llvm.ptr" in each for each in parameters.split("%")[1:]]
        module = lower(self.text, target)
        image = build_image(module, find_chip(target), check=check, observers=observers)
        self.simulator = Simulator(image)
        self.printed = b""

    def launch(self, grid, block, *arguments, **options):
        """Takes arrays for memrefs and pointers, and NumPy scalars."""
        fields, buffers = [], []
        for index, argument in enumerate(arguments):
            if not isinstance(argument, np.ndarray):
                fields.append(np.array(argument))
                continue
            address = argument.ctypes.data
            buffers.append(Buffer(address, argument.nbytes, f"argument {index}"))
            strides = [stride // argument.itemsize for stride in argument.strides]
            descriptor = [address, address, 0, *argument.shape, *strides]
            fields += map(np.array, descriptor[:1] if self._are_pointers[index] else descriptor)
        table = (ctypes.c_void_p * len(fields))(*(field.ctypes.data for field in fields))
        shapes = [(size, 1, 1) if isinstance(size, int) else size for size in (grid, block)]
        options |= {"buffers": buffers, "write": self._write}
        self.simulator.launch("k", *shapes, ctypes.addressof(table), **options)
        return arguments[0]

    def _write(self, text):
        self.printed += text

    def line_of(self, fragment):
        (line,) = [n for n, text in enumerate(self.text.splitlines(), 1) if fragment in text]
        return line


def results(target, body, names, threads, **options):
    """The i32 values that `names` have in each thread of one block, a row for each name."""
    for row, name in enumerate(names.split()):
        body += f"\nmemref.store %{name}, %out[%c{row}, %tid] : memref<?x?xi32>"
    kernel = Kernel(target, body, "%out: memref<?x?xi32>", check=True, **options)
    return kernel.launch(1, threads, zeros(len(names.split()), threads)).tolist()


def zeros(*shape, dtype=np.int32):
    """Aligned as a GPU's allocations are."""
    size = int(np.prod(shape)) * np.dtype(dtype).itemsize
    memory = np.zeros(size + 256, np.uint8)
    return memory[-memory.ctypes.data % 256 :][:size].view(dtype).reshape(shape)
