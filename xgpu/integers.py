"""Python's integers as those of a machine."""


def signed(number: int, bits: int) -> int:
    """The low `bits` of `number`, in two's complement."""
    half = 1 << bits >> 1
    return (number + half) % (1 << bits) - half
