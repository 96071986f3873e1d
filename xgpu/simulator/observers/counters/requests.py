"""Counts the sectors of a request to global memory, and the passes of one to workgroup memory."""

from xgpu.simulator.core.reporting import count
from xgpu.simulator.core.state import bit_of, the_launch
from xgpu.simulator.emit.control import Loop, Variable, set_bits, when
from xgpu.simulator.emit.functions import Int32, Int64, native
from xgpu.simulator.emit.records import Field, Link, Record
from xgpu.simulator.emit.values import I32, I64, NULL, Int, scratch, select
from xgpu.targets.requests import BANK_BYTES, SECTOR_BYTES, WIDEST_REQUEST

MAX_LANES = 64
_MAX_BANKS = 64
_SIZE_SHIFT = 56


def packed(address: Int, size: Int) -> Int:
    """One lane's part of a request, in a word."""
    return size << _SIZE_SHIFT | address & (1 << _SIZE_SHIFT) - 1


def unpacked(part: Int) -> tuple[Int, Int]:
    return part & (1 << _SIZE_SHIFT) - 1, part >> _SIZE_SHIFT


class Part(Record):
    value = Field(I64)


class _Sector(Record):
    number = Field(I64)
    used = Field(I64)
    """A bit for each byte that some lane accesses."""


class _Word(Record):
    number = Field(I64)
    depth = Field(I32)
    """How many words of its bank the lanes have asked for, up to this one."""
    earlier: "Link[_Word]" = Link(lambda: _Word)


class _Bank(Record):
    last = Link(lambda: _Word)


@native()
def count_global(site: Int32, parts: Part, lanes: Int64) -> None:
    most = MAX_LANES * (WIDEST_REQUEST // SECTOR_BYTES + 1)
    sectors = _Sector.at(scratch(most * _Sector.SIZE))
    found, highest, used = Variable(I64(0)), Variable(I64(0)), Variable(I64(0))
    for lane in set_bits(lanes):
        address, size = unpacked(parts[lane].value)
        end, start = address + size, Variable(address)
        with Loop() as spanned:
            first = start.value
            number = first // SECTOR_BYTES
            # Lanes mostly go up, so the sector is the latest one or a new one.
            left = Variable(select(number > highest.value, I64(0), found.value))
            with Loop() as search:
                search.stop_if(left.value == 0)
                search.stop_if(sectors[left.value - 1].number == number)
                left.value -= 1
            with when(left.value == 0):
                fresh = sectors[found.value]
                fresh.number, fresh.used = number, 0
                left.value = found.value = found.value + 1
                highest.value = highest.value.max(number)
            start.value = stop = end.min((number + 1) * SECTOR_BYTES)
            sector, own = sectors[left.value - 1], bit_of(stop - first) - 1 << first % SECTOR_BYTES
            used.value += (own & ~sector.used).popcount()
            sector.used |= own
            spanned.stop_if(stop == end)
    count("global_requests", site)
    count("global_sectors", site, found.value)
    count("needed_sectors", site, (used.value + (SECTOR_BYTES - 1)) // SECTOR_BYTES)


@native()
def count_shared(site: Int32, parts: Part, lanes: Int64) -> None:
    """The chip serves a request in phases, each of as many neighbouring lanes as fill the banks."""
    _, size = unpacked(parts[lanes.lowest_bit()].value)
    row_words = the_launch().banks.to(I64)
    words_each = select(size <= BANK_BYTES, I64(1), select(size <= 2 * BANK_BYTES, I64(2), 4))
    width, left = row_words // words_each, Variable(lanes)
    with Loop() as phases:
        phases.stop_if(left.value == 0)
        first = left.value.lowest_bit() & ~(width - 1)
        phase = left.value & I64(-1) >> (I64(MAX_LANES) - width) << first
        left.value &= ~phase
        count("shared_conflicts", site, _passes(parts, phase, row_words) - 1)
        count("needed_passes", site)
    count("shared_requests", site)


def _passes(parts: Part, lanes: Int, bank_count: Int) -> Int:
    """The most words that `lanes` ask of any one bank."""
    most = MAX_LANES * (WIDEST_REQUEST // BANK_BYTES + 1)
    free = Variable(_Word.at(scratch(most * _Word.SIZE)))
    banks = _Bank.at(scratch(_MAX_BANKS * _Bank.SIZE))
    in_use, passes = Variable(I64(0)), Variable(I32(1))
    for lane in set_bits(lanes):
        address, size = unpacked(parts[lane].value)
        next_number = Variable(address // BANK_BYTES)
        with Loop() as spanned:
            number = next_number.value
            index = number & (bank_count - 1)
            bank = banks[index]
            last = _Word.at(select(in_use.value.bit(index), bank.last + 0, NULL))
            same = Variable(last)
            with Loop() as search:
                search.stop_if(same.value.is_null())
                search.stop_if(same.value.number == number)
                same.value = same.value.earlier
            with when(same.value.is_null()):
                word = free.value
                word.number, word.depth, word.earlier = number, 1, last
                with when(~last.is_null()):
                    word.depth = last.depth + 1
                    passes.value = passes.value.max(word.depth)
                bank.last, free.value = word, word[1]
                in_use.value |= bit_of(index)
            next_number.value = number + 1
            spanned.stop_if(next_number.value * BANK_BYTES >= address + size)
    return passes.value
