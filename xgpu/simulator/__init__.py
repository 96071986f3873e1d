"""
The CPU device: lowered NVVM or ROCDL code, with one LLVM coroutine for each thread.

`build` makes an `Image` of a module, and needs xDSL. `launch` runs one, and needs llvmlite.
Neither imports the other, so they can live in different processes.

- `rewrite` turns a copy of the module into host code, in which GPU ops are calls.
- `rules` say what each of those calls does.
- `assembly` reads inline PTX, whose instructions run those rules.
- `core` is the scheduler and the memory model, which emit events.
- `observers` handle those events: each is one check, or the profiler's counters.
- `emit` is the builder that all of them write LLVM IR with.
"""
