"""
Inline assembly: PTX, and AMD's barriers and waits.

`syntax` reads the text, `instructions` has a handler for each opcode, and `snippet` makes one rule
of them all.
"""
