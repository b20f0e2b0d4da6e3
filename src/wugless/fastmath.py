"""Special functions for the likelihood kernels, as plain arithmetic that the compiler can inline.

A call into the C library keeps a loop from using vector instructions; these don't.
"""

import math
from collections.abc import Callable
from typing import Any

import numba
import numpy as np

from wugless.kernel_sources import fingerprint

# No reassociation, which would undo the rounding trick in `_reduce`.
inline = numba.njit(inline="always", fastmath={"contract"}, error_model="numpy")
# A call that was not inlined would go to whichever copy was loaded first, and copies round
# differently. The draws from a seed would then depend on what was in the cache.
_cached = numba.njit(
    cache=True, nogil=True, forceinline=True, fastmath={"contract"}, error_model="numpy"
)


def kernel(function: Callable[..., Any]) -> Any:
    """Compile a function on first use, and keep the code until any source of it changes.

    numba watches only the function's own file. It files the code under the function's qualified
    name, so that name is given a fingerprint of the other sources.
    """
    function.__qualname__ += "_" + fingerprint(function)
    return _cached(function)


_ROUNDER = 1.5 * 2.0**52
_LN2 = math.log(2)


@inline
def exp(x: float) -> float:
    """eˣ to 15 digits."""
    power, r = _reduce(x)
    tail = 1 / 362880 + r * (1 / 3628800 + r * (1 / 39916800 + r * (1 / 479001600)))
    return power * _series(r, 1 / 40320 + r * tail)


@inline
def short_exp(x: float) -> float:
    """eˣ to 9 digits, and to 15 near 0."""
    power, r = _reduce(x)
    return power * _series(r, 1 / 40320)


@inline
def _reduce(x: float) -> tuple[float, float]:
    """2ᵏ and r in eˣ = 2ᵏ·eʳ, with |r| ≤ ½ ln 2. Holding x within ±300 avoids slow subnormals."""
    x = min(max(x, -300.0), 300.0)
    shifted = x * (1 / _LN2) + _ROUNDER  # its low bits now hold k
    power = np.int64((np.float64(shifted).view(np.int64) + 1023) << 52).view(np.float64)
    return power, x - (shifted - _ROUNDER) * _LN2


@inline
def _series(r: float, rest: float) -> float:
    high = 1 / 120 + r * (1 / 720 + r * (1 / 5040 + r * rest))
    return 1 + r * (1 + r * (1 / 2 + r * (1 / 6 + r * (1 / 24 + r * high))))


@inline
def softplus_logistic(x: float) -> tuple[float, float]:
    """ln(1 + eˣ) and its derivative, through the series of ln(1 + e) = 2 artanh(e/(2 + e))."""
    e = exp(-abs(x))
    both = 1 / ((1 + e) * (2 + e))
    t = e * (1 + e) * both
    s = t * t
    high = 1 / 17 + s * (1 / 19 + s * (1 / 21 + s * (1 / 23 + s * (1 / 25 + s * (1 / 27)))))
    middle = 1 / 7 + s * (1 / 9 + s * (1 / 11 + s * (1 / 13 + s * (1 / 15 + s * high))))
    log = 2 * t * (1 + s * (1 / 3 + s * (1 / 5 + s * middle)))
    return max(x, 0.0) + log, (1.0 if x > 0 else e) * (2 + e) * both


@inline
def rough_log(x: float) -> float:
    """ln x within 0.06, read from the bits of a positive number."""
    return float(np.int32(np.float64(x).view(np.int64) >> 32) * (_LN2 / 2**20) - 1023 * _LN2)


@inline
def lgamma_digamma(x: float) -> tuple[float, float]:
    """ln Γ(x) and ψ(x) for x > 0, by recurrence up to 10 and then Stirling's series."""
    product = 1.0
    harmonic = 0.0
    while x < 10:
        product *= x
        harmonic += 1 / x
        x += 1
    log = math.log(x)
    r = 1 / x
    s = r * r
    lgamma = (x - 0.5) * log - x + 0.5 * math.log(2 * math.pi)
    lgamma += r * (1 / 12 - s * (1 / 360 - s * (1 / 1260 - s * (1 / 1680 - s * (1 / 1188)))))
    digamma = log - r / 2
    digamma -= s * (1 / 12 - s * (1 / 120 - s * (1 / 252 - s * (1 / 240 - s * (1 / 132)))))
    return (lgamma - math.log(product), digamma - harmonic) if harmonic else (lgamma, digamma)
