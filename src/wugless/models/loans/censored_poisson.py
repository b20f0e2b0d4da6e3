"""A Poisson count, of which only "under the floor" is known if it is small."""

import math

import numpy as np
import pytensor.tensor as pt
from pytensor.tensor.random.op import RandomVariable

from wugless.fastmath import exp, kernel
from wugless.models.core.ops import Distribution, Kernel, Tensor
from wugless.numerics import Floats, Ints

_LARGEST_MEAN = 1e15  # NumPy cannot draw much larger counts
_NEGLIGIBLE = 1e-16


@kernel
def log_under(log_mean: float, floor: float) -> tuple[float, float]:
    """ln P(N < floor), and its slope in ln μ, which is E[N | N < floor] − μ."""
    mean = exp(log_mean)
    if floor <= 1:
        return -mean, -mean
    # The terms are summed outwards from the largest, and relative to it.
    peak = np.floor(min(mean, floor - 1))
    mass = 1.0
    moment = 0.0
    for step in (-1.0, 1.0):
        term = 1.0
        n = peak + step
        while 0 <= n < floor and term > _NEGLIGIBLE:
            term *= mean / n if step > 0 else (n + 1) / mean
            mass += term
            moment += term * (n - peak)
            n += step
    value = peak * log_mean - mean - math.lgamma(peak + 1) + math.log(mass)
    return value, peak + moment / mass - mean


@kernel
def _relative(
    log_mean: Floats, count: Floats, log_count: Floats, floor: Floats
) -> tuple[Floats, Floats]:
    """An exact count's term leaves out ln P(count | μ = count), which keeps its digits."""
    value = np.empty(len(count))
    slope = np.empty(len(count))
    for form in range(len(count)):
        slope[form] = count[form] - exp(log_mean[form])
        value[form] = count[form] * (log_mean[form] - log_count[form]) + slope[form]
    for form in range(len(count)):
        if count[form] < floor[form]:
            value[form], slope[form] = log_under(log_mean[form], floor[form])
    return value, slope


class _Relative(Kernel):
    function = _relative
    like = (0, 0)


class _CensoredPoissonRV(RandomVariable):
    name = "censored_poisson"
    signature = "(),()->()"
    dtype = "int64"

    def rng_fn(self, rng: np.random.Generator, log_mean: Floats, floor: Ints, size: tuple) -> Ints:
        counts = rng.poisson(np.minimum(np.exp(log_mean), _LARGEST_MEAN), size)
        return np.maximum(counts, floor - 1)


class CensoredPoisson(Distribution):
    """Poisson(exp(log_mean)), in which every count under `floor` stands as floor − 1."""

    rv_op = _CensoredPoissonRV()

    @staticmethod
    def logp(value: Tensor, log_mean: Tensor, floor: Tensor) -> Tensor:
        count = value.astype("float64")
        log_count = pt.log(pt.maximum(count, 1))
        at_best = count * log_count - count - pt.gammaln(count + 1)
        relative, _ = _Relative()(log_mean, count, log_count, floor.astype("float64"))
        return relative + pt.where(count < floor, 0, at_best)
