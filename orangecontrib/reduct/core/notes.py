"""What preparation notes about each column: one row of an array, which kernels can fill in."""

from enum import IntEnum

# The column's status, its counts of missing and clipped cells, the raw values that became 0 and 1,
# and the prepared value that a missing cell gets.
STATUS, FILLED, CLIPPED, LOW, HIGH, FILL = range(6)
N_NOTES = 6

USABLE, EMPTY, CONSTANT = range(3)
POSTPONED = -1  # a kernel left the column as it was, for a closer look


class SetAside(IntEnum):
    """Every status but USABLE."""

    EMPTY = EMPTY
    CONSTANT = CONSTANT
    RULED_OUT = 3
    IDENTIFIER = 4
    COUNTER = 5
    MANY_CATEGORIES = 6
    GROUPS = 7
    TIME = 8
