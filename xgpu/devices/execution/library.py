"""The functions that host code may call: MLIR's `mgpu*` runtime, and a little of C's library."""

import ctypes
import re
import struct
import time
from collections.abc import Callable, Sequence
from math import prod
from typing import Any, TypeVar

from xgpu.devices.launches import Shape
from xgpu.runtime import printing
from xgpu.runtime.host_code import ASSERT, CHECK_SIZE, COPY, FILL, LAUNCH, TENSOR_MAP, External
from xgpu.runtime.host_memory import elements, read_unranked
from xgpu.runtime.signature import Field, View
from xgpu.runtime.tensor_maps import MAX_RANK, Tiling, element_with
from xgpu.simulator.marks import Touch
from xgpu.support.errors import Error, Location

from . import transfers
from .checks import Elements
from .session import Session

_FunctionT = TypeVar("_FunctionT", bound=Callable[..., Field | None])

_FUNCTIONS: list[tuple[re.Pattern[str], re.Pattern[str], Callable[..., Field | None]]] = []


def find_function(external: External) -> Callable[..., Field | None] | None:
    """The function that carries `external` out. Wrong types in its declaration are an `Error`."""
    declared = " ".join(type.text for type in external.inputs)
    if external.output is not None:
        declared += f" -> {'struct' if 'struct' in external.output.text else external.output.text}"
    for name, types, function in _FUNCTIONS:
        if (match := name.fullmatch(external.name)) is None:
            continue
        if not types.fullmatch(declared.strip()):
            raise Error(
                f"'{external.name}' is declared with the wrong types",
                external.location,
                hint=f"once lowered they must be '{types.pattern}', and are '{declared.strip()}'",
            )
        parts = match.groupdict()
        return (lambda *arguments: function(*arguments, **parts)) if parts else function  # noqa: B023
    return None


def _provides(name: str, types: str = "") -> Callable[[_FunctionT], _FunctionT]:
    """`name` and `types` are regular expressions. Named groups become keyword arguments."""

    def register(function: _FunctionT) -> _FunctionT:
        _FUNCTIONS.append((re.compile(name), re.compile(types), function))
        return function

    return register


@_provides(LAUNCH, ".*")
def launch(
    session: Session,
    kernel: str,
    site: Location | None,
    waits: bool,
    has_cluster: bool,
    stream: int,
    *fields: Any,
) -> None:
    shape = Shape(fields[0:3], fields[3:6], fields[6:9] if has_cluster else None, fields[9])
    session.launch(kernel, shape, fields[10:], site, stream)
    if waits:
        session.synchronize()


@_provides(ASSERT, "i1")
def check_assertion(_: Session, message: str, holds: int) -> None:
    if not holds & 1:
        raise Error(f"assertion failed: {message}")


@_provides(CHECK_SIZE, ".*")
def check_size(_: Session, shape: tuple[int | None, ...], element_size: int, *dynamic: int) -> None:
    """Host code computes the size of an allocation in 64 bits, where it could wrap."""
    given = iter(dynamic)
    sizes = [next(given) if size is None else size for size in shape]
    if min(sizes) < 0 or prod(sizes) * element_size >= 2**63:
        listed = " x ".join(map(str, sizes))
        raise Error(f"cannot allocate {listed} elements of {element_size} bytes")


@_provides(COPY, ".*")
def copy_memref(session: Session, op: str, stream: int, element_size: int, *fields: int) -> None:
    half = len(fields) // 2
    source = _checked_view(session, fields[half:], element_size, f"the source of {op}")
    destination = _checked_view(session, fields[:half], element_size, f"the destination of {op}")
    _require_one_shape(op, destination, source)
    if session.checks is not None:
        sides = Elements(destination, element_size), Elements(source, element_size)
        if op == "memref.copy":
            session.checks.copy_on_host(op, *sides)
        else:
            session.checks.transfer(op, stream, *sides)
    transfers.copy(session, destination, source, element_size)


@_provides(FILL, ".*")
def fill_memref(
    session: Session, bits: int, stream: int, element_size: int, value: Field, *fields: int
) -> None:
    """`bits` is the width of an integer `value`."""
    is_number = isinstance(value, int)
    pattern = (value % 2**bits).to_bytes(element_size, "little") if is_number else value
    destination = _checked_view(session, fields, element_size, "the destination of gpu.memset")
    if session.checks is not None:
        session.checks.transfer("gpu.memset", stream, Elements(destination, element_size))
    transfers.fill(session, destination, pattern)


def _checked_view(
    session: Session, descriptor: Sequence[int], element_size: int, name: str
) -> View:
    view = View.of(descriptor, element_size)
    if min(view.shape, default=0) < 0:
        raise Error(f"{name} has a negative size: {view.shape}")
    session.memory.check_range(view.extent(element_size), name, base=descriptor[1])
    return view


def _require_one_shape(op: str, destination: View, source: View) -> None:
    if destination.shape != source.shape:
        raise Error(
            f"{op} is out of bounds: its source has shape {source.shape}, "
            f"and its destination {destination.shape}"
        )


@_provides("abort")
def abort(_: Session) -> None:
    raise Error("host code called abort")


# All work goes to one stream, so a token has state only for a check.
@_provides("mgpu(Stream|Event)Create", "-> ptr")
def create_token(session: Session) -> int:
    return 0 if session.checks is None else session.checks.order.create()


@_provides("mgpu(Stream|Event)Destroy", "ptr")
def destroy_token(_: Session, token: int) -> None:
    """A token can be waited for again."""


@_provides("mgpu(StreamWaitEvent|EventRecord)", "ptr ptr")
def order(session: Session, later: int, earlier: int) -> None:
    if session.checks is not None:
        session.checks.order.follow(later, earlier)


@_provides("mgpu(Stream|Event)Synchronize", "ptr")
def synchronize(session: Session, token: int) -> None:
    session.synchronize()
    if session.checks is not None:
        session.checks.order.wait(token)


@_provides("mgpuSetDefaultDevice", "i32")
def set_device(session: Session, number: int) -> None:
    if number != session.device.number:
        raise Error(
            f"cannot change to device {number}: a run uses one, here {session.device.number}"
        )


@_provides("malloc", "i64 -> ptr")
def allocate_on_host(session: Session, size: int) -> int:
    return session.memory.allocate_on_host(size)


@_provides("aligned_alloc", "i64 i64 -> ptr")
def allocate_aligned(session: Session, alignment: int, size: int) -> int:
    return session.memory.allocate_on_host(size, alignment)


@_provides("free", "ptr")
def free_on_host(session: Session, address: int) -> None:
    extent = session.memory.extent_of(address)
    session.memory.free(address, "memref.alloc")
    if session.checks is not None:
        session.checks.access_on_host("free", Elements.row(address, len(extent)), Touch.WRITE)


@_provides("mgpuMemAlloc", "i64 ptr i8 -> ptr")
def allocate_on_device(session: Session, size: int, stream: int, shared: int) -> int:
    address = session.memory.allocate_on_device(size, shared=bool(shared))
    if session.checks is not None:
        session.checks.note_allocation(address, size, is_shared=bool(shared))
    return address


@_provides("mgpuMemFree", "ptr ptr")
def free_on_device(session: Session, address: int, stream: int) -> None:
    session.memory.free(address, "gpu.alloc")
    if session.checks is not None:
        session.checks.note_free(address)


@_provides("mgpuMemcpy", "ptr ptr i64 ptr")
def copy(session: Session, destination: int, source: int, size: int, stream: int) -> None:
    copy_memref(session, "gpu.memcpy", stream, 1, *_row(destination, size), *_row(source, size))


@_provides("mgpuMemset(?P<bits>16|32)", "ptr i(16|32) i64 ptr")
def fill(
    session: Session, destination: int, value: int, count: int, stream: int, *, bits: str
) -> None:
    fill_memref(session, int(bits), stream, int(bits) // 8, value, *_row(destination, count))


def _row(address: int, count: int) -> tuple[int, ...]:
    """The descriptor of so many elements side by side."""
    return address, address, 0, count, 1


@_provides("mgpuMemHost(?P<verb>Register|Unregister)MemRef", "i64 ptr i64")
def register(session: Session, rank: int, descriptor: int, element_size: int, *, verb: str) -> None:
    extent = View.of(read_unranked(rank, descriptor), element_size).extent(element_size)
    if verb == "Register":
        session.memory.register(extent)
    else:
        session.memory.registrations.remove(extent)


@_provides(r"mgpuMemGetDeviceMemRef\d+d\w+", "ptr ptr( i64)+ -> struct")
def device_memref(_: Session, *descriptor: int) -> bytes:
    """A launch translates the addresses of registered memory itself."""
    return struct.pack(f"={len(descriptor)}q", *descriptor)


@_provides(TENSOR_MAP, ".*")
def map_tensor(session: Session, tiling: Tiling, rank: int, descriptor: int, *box: int) -> int:
    if box != tiling.box:
        raise Error(f"the box has the sizes {box}, but the tensor map's type says {tiling.box}")
    size = tiling.element.size
    tensor = _checked_view(session, read_unranked(rank, descriptor), size, "the mapped tensor")
    return session.map_tensor(tiling, tensor)


@_provides("mgpuTensorMapEncodeTiledMemref", "i64 ptr( i64){5} ptr -> ptr")
def encode_tensor_map(
    session: Session, rank: int, descriptor: int, element: int, *rest: int
) -> int:
    *modes, sizes = rest
    box = tuple((ctypes.c_int64 * min(rank, MAX_RANK)).from_address(sizes))
    return map_tensor(session, Tiling(element_with(element), box, *modes), rank, descriptor, *box)


@_provides("memrefCopy", "i64 ptr ptr")
def copy_strided(session: Session, size: int, source: int, destination: int) -> None:
    def view(address: int) -> View:
        return View.of(read_unranked(*struct.unpack("=qq", ctypes.string_at(address, 16))), size)

    _require_one_shape("memref.copy", to := view(destination), given := view(source))
    if session.checks is not None:
        session.checks.copy_on_host("memref.copy", Elements(to, size), Elements(given, size))
    elements(to, size)[...] = elements(given, size)


@_provides("rtclock", "-> f64")
def seconds(_: Session) -> bytes:
    return struct.pack("=d", time.time())


@_provides("nanoTime", "-> i64")
def nanoseconds(_: Session) -> int:
    return time.time_ns()


@_provides("print(?P<mark>Open|Close|Comma|Newline)")
def print_punctuation(session: Session, *, mark: str) -> None:
    session.code.write({"Open": b"( ", "Close": b" )", "Comma": b", ", "Newline": b"\n"}[mark])


@_provides("print(?P<type>I64|U64)", "i64")
def print_integer(session: Session, value: int, *, type: str) -> None:
    session.code.write(b"%d" % (value % 2**64 if type == "U64" else value))


@_provides("print(?P<type>F16|BF16)", "i16")
@_provides("print(?P<type>F32)", "f32")
@_provides("print(?P<type>F64)", "f64")
def print_float(session: Session, value: Field, *, type: str) -> None:
    data = struct.pack("=h", value) if isinstance(value, int) else value
    session.code.write(printing.element_text(type, data))


@_provides("printString", "ptr")
def print_string(session: Session, address: int) -> None:
    session.code.write(ctypes.string_at(address))


@_provides("puts", "ptr( -> i32)?")
def print_line(session: Session, address: int) -> int:
    session.code.write(ctypes.string_at(address) + b"\n")
    return 0


@_provides("printf", "ptr( (ptr|i32|i64|f64))*( -> i32)?")
def print_formatted(session: Session, *arguments: Field) -> int:
    session.code.write(text := printing.c_format(arguments))
    return len(text)


@_provides(f"printMemref(?P<brief>Shape)?(?P<type>{'|'.join(printing.ELEMENTS)})", "i64 ptr")
def print_unranked(
    session: Session, rank: int, descriptor: int, *, brief: str | None, type: str
) -> None:
    text = _memref_text(session, type, read_unranked(rank, descriptor), with_data=brief is None)
    session.code.write(b"Unranked Memref " + text)


@_provides(rf"printMemref\dd(?P<type>{'|'.join(printing.ELEMENTS)})", "ptr ptr( i64)+")
def print_ranked(session: Session, *descriptor: int, type: str) -> None:
    session.code.write(b"Memref " + _memref_text(session, type, descriptor, with_data=True))


def _memref_text(session: Session, type: str, fields: Sequence[int], *, with_data: bool) -> bytes:
    session.synchronize()
    if session.checks is not None and with_data:
        size = printing.element_size(type)
        session.checks.access_on_host("print", Elements(View.of(fields, size), size), Touch.READ)
    return printing.memref_text(type, fields, with_data=with_data)
