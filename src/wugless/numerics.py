"""Array types, and working through large arrays in pieces so that memory stays bounded."""

import numpy as np
from numpy.typing import NDArray

type Ints = NDArray[np.int64]
type Floats = NDArray[np.float64]
type Bools = NDArray[np.bool_]

VALUES_AT_ONCE = 3_000_000


def chunks(length: int, size: int = 500) -> list[slice]:
    """Slices of `size` rows that cover `length` rows."""
    return [slice(start, start + size) for start in range(0, length, size)]


def batches(length: int, width: int) -> list[slice]:
    """Slices that cover `length` rows of `width` values each, with `VALUES_AT_ONCE` in a slice."""
    return chunks(length, max(1, VALUES_AT_ONCE // max(width, 1)))
