"""Fixed-width arithmetic and rounded division on Python's integers."""


def signed(number: int, bits: int) -> int:
    """The low `bits` of `number`, in two's complement."""
    half = 1 << bits >> 1
    return (number + half) % (1 << bits) - half


def unsigned(number: int, bits: int) -> int:
    return number % (1 << bits)


def ceil_divide(dividend: int, divisor: int) -> int:
    return -(-dividend // divisor)


def truncating_divide(dividend: int, divisor: int) -> int:
    """The quotient, rounded towards zero."""
    is_positive = (dividend < 0) == (divisor < 0)
    return dividend // divisor if is_positive else ceil_divide(dividend, divisor)


def next_power_of_two(number: int) -> int:
    """The least power of two that is no less than `number`."""
    return 1 << max(number - 1, 0).bit_length()
