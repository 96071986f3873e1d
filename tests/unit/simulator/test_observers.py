"""Observers written outside the simulator: their events, state and counters."""

import pytest
from simulator.harness import WORKGROUP, Kernel, lower, source, zeros

from xgpu import CheckWarning, Error
from xgpu.dialects import llvm
from xgpu.simulator.build import build_image
from xgpu.simulator.core import events
from xgpu.simulator.core.observing import Observer, State
from xgpu.simulator.core.reporting import count
from xgpu.simulator.core.state import Subgroup, this_thread
from xgpu.simulator.emit.control import when
from xgpu.simulator.emit.records import Field
from xgpu.simulator.emit.values import I32, I64
from xgpu.simulator.observers import bounds
from xgpu.simulator.rewrite.events import OpReached
from xgpu.targets import find_chip

TILE = f"memref<64xi32, {WORKGROUP}>"
COPY = f"""
memref.store %t, %tile[%tid] : {TILE}
gpu.barrier
%v = memref.load %tile[%c0] : {TILE}
memref.store %v, %out[%tid] : memref<?xi32>"""
PARTS = {"workgroup": f"%tile: {TILE}"}

COUNTERS = Observer()


@COUNTERS.extends(Subgroup)
class Leader(State):
    first_thread = Field(I64)


@COUNTERS.on(events.Access)
def count_bytes(access):
    count(access.space.name, access.site, access.size)


@COUNTERS.on(events.BarrierPassed)
def count_subgroups(_):
    thread = this_thread()
    leader, first = Leader.of(thread.subgroup), thread.block.first_thread + 1
    with when(leader.first_thread != first):
        leader.first_thread = first
        count("subgroups", thread.site)


@COUNTERS.on(events.BlockStarted)
def count_blocks(_):
    count("blocks", I32(0))


@COUNTERS.on(OpReached)
def count_stores(event):
    if isinstance(event.op, llvm.StoreOp):
        event.copier.native(event.op, lambda call: count("stores", call.site()))


@pytest.mark.parametrize(("target", "subgroups"), [("sm_90", 6), ("gfx942", 3)])
def test_counters_add_up_by_line_over_launches(target, subgroups):
    kernel = Kernel(target, COPY, observers=[COUNTERS], **PARTS)
    kernel.launch(1, 64, zeros(64))
    kernel.launch(2, 64, zeros(64))
    counts = (+kernel.simulator.counts).items()
    totals = {(name, site.location and site.location.line): n for (name, site), n in counts}
    store, load, result = map(kernel.line_of, ("store %t", "memref.load", "store %v"))
    assert totals == {
        ("WORKGROUP", store): 768,
        ("WORKGROUP", load): 768,
        ("GLOBAL", result): 768,
        ("stores", store): 192,
        ("stores", result): 192,
        ("subgroups", kernel.line_of("gpu.barrier")): subgroups,
        ("blocks", None): 3,
    }


def test_an_observer_keeps_its_state_beside_that_of_the_checks():
    kernel = Kernel("sm_90", COPY, check=True, observers=[COUNTERS], **PARTS)
    kernel.launch(1, 64, zeros(64))
    assert sum(n for (name, _), n in kernel.simulator.counts.items() if name == "subgroups") == 2
    with pytest.warns(CheckWarning, match="redundant store in global memory"):
        kernel.launch(2, 64, zeros(64))


def test_one_check_runs_without_the_others():
    kernel = Kernel("sm_90", COPY, observers=[bounds.OBSERVER], **PARTS)
    kernel.launch(2, 64, zeros(64))
    with pytest.raises(Error, match="out of bounds"):
        kernel.launch(1, 64, zeros(63))


def test_an_image_has_code_only_for_the_observers_that_are_on():
    module = lower(source(COPY, "%out: memref<?xi32>", **PARTS), "sm_90")
    plain, idle, checked = (
        build_image(module, find_chip("sm_90"), **options)
        for options in ({}, {"observers": [Observer()]}, {"check": True})
    )
    assert idle == plain
    for name in ("observers.races", "announce_access"):
        assert name in checked.core_ir
        assert name not in plain.core_ir + plain.support_ir


def test_an_observer_has_one_handler_for_an_event():
    with pytest.raises(ValueError, match="already has count_bytes for Access"):
        COUNTERS.on(events.Access)(lambda _: None)
