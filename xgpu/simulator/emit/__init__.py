"""
A small builder of LLVM IR. Operators on its values append instructions to the current function:

    @native()
    def count_up(counter: Ptr, n: Int32) -> None:
        for i in counting(n):
            with when(i % 2 == 0):
                counter.store(counter.load(I32) + i)

Python's own `if` and `for` decide what is emitted; `when`, `counting` and `Loop` run natively.
"""
