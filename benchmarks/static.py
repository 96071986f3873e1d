"""What can be said of each compiler's code without running it."""

from collections.abc import Sequence
from pathlib import Path

from benchmarks.assembling import assemble, disassemble
from benchmarks.instructions import AMDGCN, PTX, SASS, Listing, Syntax, matching
from benchmarks.launches import Build, Case
from benchmarks.own import own_builds
from benchmarks.peers import peer_builds
from benchmarks.programs import Gap, find_program
from benchmarks.tables import print_table
from xgpu.backend import toolchain
from xgpu.backend.resources import from_amd_assembly, from_ptxas_log
from xgpu.support.errors import Error
from xgpu.targets import AMD, find_chip


def print_static(cases: Sequence[Case], chip: str, carried: Path | None = None) -> None:
    syntax = _syntax(chip)
    rows: list[list[object]] = []
    for case in cases:
        try:
            builds = own_builds(case, chip) | peer_builds(case, chip, carried)
        except Error as error:
            rows.append([case.name, "", Gap(error.message)])
            continue
        for number, (compiler, build) in enumerate(builds.items()):
            try:
                figures = [build] if isinstance(build, Gap) else _figures(build, chip, syntax)
            except Gap as gap:
                figures = [gap]
            rows.append(["" if number else case.name, compiler, *figures])
    header = ["workload", "compiler", "registers", "spills", "instructions"]
    header += ["global (vector)", "scalar loads" if syntax == AMDGCN else "read-only"]
    header += ["shared (vector)", "inner loop (float, memory)"]
    print_table(f"Code for {chip}, counted in {syntax.name}", header, rows)


def _syntax(chip: str) -> Syntax:
    if find_chip(chip).vendor == AMD:
        return AMDGCN
    try:
        find_program("nvdisasm")
    except Gap:
        return PTX
    return PTX if toolchain.PTXAS.find() is None else SASS


def _figures(build: Build, chip: str, syntax: Syntax) -> list[object]:
    text = disassemble(assemble(build.assembly, chip)[0]) if syntax == SASS else build.assembly
    listing = Listing(text[text.find(".entry ") :] if syntax == PTX else text, syntax)

    def accesses(pattern: str) -> str:
        found = matching(pattern, listing.all)
        return f"{len(found)} ({len(matching(syntax.vector, found))})"

    loop = listing.inner_loop
    memory = matching(f"{syntax.global_access}|{syntax.shared_access}", loop)
    return [
        *_registers_and_spills(build, chip, syntax),
        len(listing.all),
        accesses(syntax.global_access),
        len(matching(syntax.read_only, listing.all)),
        accesses(syntax.shared_access),
        f"{len(loop)} ({len(matching(syntax.floating, loop))}, {len(memory)})" if loop else "none",
    ]


def _registers_and_spills(build: Build, chip: str, syntax: Syntax) -> Sequence[int | Gap]:
    if syntax == AMDGCN:
        used = from_amd_assembly(build.assembly)[build.symbol]
    else:
        try:
            used = from_ptxas_log(assemble(build.assembly, chip)[1])[build.symbol]
        except Gap as gap:
            return gap, gap
    return used.registers, used.spills
