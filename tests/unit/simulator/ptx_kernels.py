"""Kernels that are written in inline PTX, with a line of the source for each piece."""

import re

import numpy as np
import pytest
from simulator.harness import Kernel, zeros

from xgpu import Error
from xgpu.runtime.tensor_maps import ELEMENTS, TensorMap, Tiling

SHARED_BYTES = 1 << 15
_MEMORY = (
    "llvm.mlir.global internal @tile() {addr_space = 3 : i32, alignment = 1024 : i64}"
    f" : !llvm.array<{SHARED_BYTES} x i8>"
)
_NAMES = {
    "tile": ".reg .b32 tile; mov.b32 tile, $0;",
    "bar": f".reg .b32 bar; add.u32 bar, $0, {SHARED_BYTES - 64};",
    "slot": ".reg .b32 slot; mad.lo.u32 slot, $1, 16, $0;",
    "mirror": ".reg .b32 mirror; xor.b32 mirror, $1, 63; mad.lo.u32 mirror, mirror, 16, $0;",
    "tid": ".reg .b32 tid; mov.b32 tid, $1;",
    "out": ".reg .b64 out; mov.b64 out, $2;",
    "in": ".reg .b64 in; mov.b64 in, $3;",
    "map": ".reg .b64 map; mov.b64 map, $4;",
    "own_out": ".reg .b64 own_out; mad.wide.u32 own_out, $1, 16, $2;",
    "own_in": ".reg .b64 own_in; mad.wide.u32 own_in, $1, 16, $3;",
    "first": ".reg .pred first; setp.eq.u32 first, $1, 0;",
    "leads": ".reg .pred leads; setp.eq.u32 leads, %cluster_ctarank, 0;",
    **{
        f"warp{n}": f".reg .pred warp{n};"
        f"{{.reg .b32 w; shr.u32 w, $1, 5; setp.eq.u32 warp{n}, w, {n};}}"
        for n in range(5)
    },
    "v": ".reg .v4 .b32 v;",
}
"""The registers that a piece can name. `slot` and `own_*` are 16 bytes for each thread."""

SYNC = "bar.sync 0;"
SIGNALS = "mbarrier::complete_tx::bytes"


def wait(parity=0, barrier="bar", guard=""):
    skip = f"@!{guard} bra done;" if guard else ""
    test = f"mbarrier.try_wait.parity.shared.b64 p, [{barrier}], {parity};"
    return f".reg .pred p; {skip} again: {test} @!p bra again; done:"


def init(count=1, barrier="bar"):
    return f"@first mbarrier.init.shared.b64 [{barrier}], {count}; {SYNC}"


def expect(bytes):
    return f"@first mbarrier.arrive.expect_tx.shared.b64 _, [bar], {bytes};"


def show(place="slot"):
    return f"ld.shared.v4.b32 v, [{place}]; st.global.v4.b32 [own_out], v;"


def piece(text):
    """A line of MLIR stays as it is."""
    if text.startswith(("%", "nvvm.", "llvm.", "scf.", "}")):
        return text
    words = set(re.findall(r"(?<![.\w])\w+", text))
    prelude = " ".join(declaration for name, declaration in _NAMES.items() if name in words)
    return (
        f'llvm.inline_asm has_side_effects "{{{prelude} {text}}}", "r,r,l,l,l" '
        "%tile, %t, %out, %in, %map : (!llvm.ptr<3>, i32, !llvm.ptr, !llvm.ptr, !llvm.ptr) -> ()"
    )


class PtxKernel(Kernel):
    def __init__(self, *pieces, check=True):
        lines = ["%tile = llvm.mlir.addressof @tile : !llvm.ptr<3>", *map(piece, pieces)]
        parameters = "%out: !llvm.ptr, %in: !llvm.ptr, %map: !llvm.ptr"
        super().__init__("sm_90a", "\n".join(lines), parameters, check, functions=_MEMORY)

    def run(self, threads=64, given=None, out=None, map=None, blocks=1, **options):
        given = numbers() if given is None else given
        out = zeros(threads, 4) if out is None else out
        map = zeros(32) if map is None else map
        return self.launch(blocks, threads, out, given, map, **options)

    def error(self, *arguments, **options):
        with pytest.raises(Error) as caught:
            self.run(*arguments, **options)
        return caught.value


def aligned(values, dtype=None):
    values = np.asarray(values, dtype)
    copy = zeros(*values.shape, dtype=values.dtype)
    copy[...] = values
    return copy


def numbers(rows=64):
    return aligned(np.arange(1, 4 * rows + 1).reshape(rows, 4), np.int32)


def map_of(tensor, element, box, **modes):
    (element,) = (each for each in ELEMENTS if each.name == element)
    strides = tuple(stride // tensor.itemsize for stride in tensor.strides)
    map = TensorMap.of(Tiling(element, box, **modes), tensor.ctypes.data, tensor.shape, strides)
    return aligned(np.frombuffer(map.pack(), np.uint8))


def swizzled(data, span):
    """The bytes of `data`, with each chunk of 16 moved by its row of 128, as in PTX's figures."""
    chunks = np.ascontiguousarray(data).view(np.uint8).reshape(-1, 16)
    index = np.arange(len(chunks))
    return chunks[index ^ index // 8 % max(span // 16, 1)].ravel()
