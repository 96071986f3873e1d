"""Puts what native code found into words."""

import ctypes
from collections.abc import Sequence
from dataclasses import dataclass
from math import prod
from typing import Any

from xgpu.support.errors import Error, Location, Note
from xgpu.support.integers import signed

from .core.shadow import PARAMETER_SHIFT, Mode
from .core.state import Problem, Space
from .image import Buffer, Dimensions, Image, KernelInfo, Site

_PROMISES: dict[int, str] = {
    Mode.NEVER_WRITES: "readonly",
    Mode.NEVER_READS: "writeonly",
    Mode.NEVER_WRITES | Mode.NEVER_READS: "readnone",
}


def _split(index: int, sizes: Sequence[int]) -> Dimensions:
    return index % sizes[0], index // sizes[0] % sizes[1], index // sizes[0] // sizes[1]


def _count(number: int, noun: str) -> str:
    return f"{number} {noun}{'s' * (number != 1)}"


@dataclass(frozen=True)
class Report:
    """All that is known about a launch that has stopped."""

    image: Image
    kernel: KernelInfo
    grid: Dimensions
    block: Dimensions
    cluster: Dimensions
    buffers: Sequence[Buffer]
    variables: Sequence[Buffer]
    last_message: tuple[int, bytes]
    finding: Any
    """The ctypes form of a `Finding`."""

    def error(self) -> Error:
        finding = self.finding
        site, other = self._site(finding.site), self._site(finding.other_site)
        who, other_who = self._thread(finding.thread), self._thread(finding.other_thread)
        values = list[int](finding.values)
        access, other_access = f"{site.what} by {who}", f"{other.what} by {other_who}"
        note = hint = None
        match Problem(finding.problem):
            case Problem.OUT_OF_BOUNDS:
                message = f"out of bounds: {access} {self._place(*values)}"
            case Problem.MISALIGNED:
                message = (
                    f"misaligned address: {access} is {_count(values[0], 'byte')} "
                    f"past a multiple of {values[1]}"
                )
            case Problem.UNINITIALISED:
                place = self._within(self.variables, values[0])
                message = f"uninitialised workgroup memory: {access} reads {place} before any write"
            case Problem.RACE:
                is_global = values[0] == Space.GLOBAL
                place = self._within(self.buffers if is_global else self.variables, values[1])
                message = (
                    f"data race in {Space(values[0]).name.lower()} memory, at {place}: "
                    f"{access} is not ordered after the {other_access}"
                )
                note = f"the {other_access} is here"
                hint = "put a barrier between them, make both atomic, or let only one thread write"
            case Problem.ALIASED:
                message = (
                    f"broken assumption 'noalias': {access} through {self._parameter(values[0])} "
                    f"touches the same memory as the {other_access} "
                    f"through {self._parameter(values[1])}"
                )
                note = f"the {other_access} is here"
            case Problem.FORBIDDEN:
                promise = _PROMISES[values[0] & (Mode.NEVER_WRITES | Mode.NEVER_READS)]
                through = self._parameter(values[0] >> PARAMETER_SHIFT)
                message = f"broken assumption '{promise}': {access} through {through}"
            case Problem.NOT_INVARIANT:
                message = (
                    f"broken assumption 'invariant': {access} touches the same memory "
                    f"as the {other_access}"
                )
                note = f"the {other_access} is here"
            case Problem.BARRIER_SKIPPED:
                message = (
                    f"divergent barrier: {who} waits here, "
                    f"but {_count(values[0], 'thread')} of its block ended without coming"
                )
                hint = "every thread of a block must reach a barrier, or none"
            case Problem.BARRIER_MISMATCH:
                message = f"divergent barrier: {who} waits here, and {other_who} at another"
                note = f"{other_who} waits here"
                hint = "every thread of a block must reach the same barrier, through the same calls"
            case Problem.DEADLOCK:
                message = f"deadlock: {who} waits at {site.what} for threads that cannot come"
                note = f"{other_who} waits at {other.what}" if values[0] else None
            case Problem.ENDLESS_WAIT:
                message = f"deadlock: {who} spins on memory that no running thread will change"
            case Problem.STATED:
                message = f"{site.what.format(*(signed(each, 64) for each in values))}, in {who}"
            case Problem.ASSERTION:
                text = ctypes.string_at(values[0]).decode(errors="replace")
                message = f"assertion failed in {who}: {text}"
            case Problem.TRAP:
                printer, printed = self.last_message
                message = f"the kernel trapped, in {who}"
                if printed and self._site(printer).location == site.location:
                    text = printed.decode(errors="replace").strip()
                    message = f"assertion failed in {who}: {text}"
            case Problem.OUT_OF_MEMORY:
                message = f"the simulator cannot allocate {values[0]} bytes"
            case Problem.TOO_LONG | Problem.NONE:
                message = "too many barriers and atomics to check in one launch"
        notes = [Note(note, other.location)] if note else []
        location: Location | None = site.location or self.kernel.location
        return Error(f"{message} (kernel '{self.kernel.name}')", location, hint=hint, notes=notes)

    def _site(self, index: int) -> Site:
        return self.image.sites[index]

    def _parameter(self, counted_from_one: int) -> str:
        index = counted_from_one - 1
        names = (each.name for each in self.buffers if each.parameter == index)
        return next(names, f"parameter {index}")

    def _thread(self, number: int) -> str:
        block, thread = divmod(number, prod(self.block))
        cluster, rank = divmod(block, prod(self.cluster))
        clusters = [blocks // size for blocks, size in zip(self.grid, self.cluster, strict=True)]
        parts = zip(
            _split(cluster, clusters), self.cluster, _split(rank, self.cluster), strict=True
        )
        ids = tuple(id * size + inner for id, size, inner in parts)
        return f"thread {_split(thread, self.block)} of block {ids}"

    @staticmethod
    def _within(buffers: Sequence[Buffer], address: int) -> str:
        for buffer in buffers:
            if 0 <= address - buffer.address < buffer.size:
                return f"byte {address - buffer.address} of {buffer.name or 'a buffer'}"
        return f"address {address:#x}"

    def _place(self, address: int, space: int, start: int, size: int) -> str:
        offset = signed(address - start, 64)
        known = {Space.GLOBAL: self.buffers, Space.WORKGROUP: self.variables}.get(Space(space), ())
        buffer = next((each for each in known if each[:2] == (start, size)), None)
        if space == Space.GLOBAL and (buffer is None or abs(offset) >> 32):
            return f"is at address {address:#x}, which is in no live buffer"
        memory = f"{Space(space).name.lower()} memory"
        name = memory if buffer is None else buffer.name or "a buffer"
        return f"is at byte {offset} of {name}, which has {_count(size, 'byte')}"
