"""The distribution of a cell's count: Poisson-lognormal under normal use, and lower in a gap."""

import numpy as np
import pytensor.tensor as pt
from pytensor.tensor.random.op import RandomVariable

from wugless.models.core.ops import Distribution, Indexing, Kernel, Tensor
from wugless.models.gaps.poisson_lognormal import draw_counts, log_probability, terms
from wugless.numerics import Floats, Ints

_TERMS = Indexing(terms, (pt.lvector, *[pt.dvector] * 5, pt.dmatrix))


class _LogProbability(Kernel):
    function = log_probability
    like = (0, 0, 0)
    parameters = 2


class _NormalUseRV(RandomVariable):
    name = "normal_use"
    signature = "(),(),(),(),()->()"
    dtype = "int64"

    def rng_fn(self, rng: np.random.Generator, eta: Floats, sigma: Floats, *_: Ints) -> Ints:
        return draw_counts(eta, sigma, rng)


class NormalUse(Distribution):
    """Poisson(exp(Normal(eta, sigma))), as a list shows it.

    A count from `lower` to `upper` is known only to lie there, and so is one under `floor`.
    """

    rv_op = _NormalUseRV()

    @staticmethod
    def logp(
        value: Tensor, eta: Tensor, sigma: Tensor, lower: Tensor, upper: Tensor, floor: Tensor
    ) -> Tensor:
        as_listed = (lower <= value) & (value <= upper)
        lower = pt.where(as_listed, lower, pt.where(value < floor, 0, value))
        upper = pt.where(as_listed, upper, pt.maximum(value, floor - 1))
        return _LogProbability()(eta, sigma, *_TERMS(lower, upper))[0]


class _UseOrGapRV(RandomVariable):
    name = "use_or_gap"
    signature = "(),(),(),(),(),(),()->()"
    dtype = "int64"

    def rng_fn(
        self,
        rng: np.random.Generator,
        eta: Floats,
        sigma: Floats,
        rate: Floats,
        depth: Floats,
        *_: Ints,
    ) -> Ints:
        gap = rng.random(eta.shape) < rate
        return draw_counts(eta + gap * np.log(depth), sigma, rng)


class UseOrGap(Distribution):
    """`NormalUse`, or with probability `rate` a gap, whose mean is `depth` times as large."""

    rv_op = _UseOrGapRV()

    @staticmethod
    def logp(
        value: Tensor, eta: Tensor, sigma: Tensor, rate: Tensor, depth: Tensor, *listing: Tensor
    ) -> Tensor:
        normal = NormalUse.logp(value, eta, sigma, *listing)
        gap = NormalUse.logp(value, eta + pt.log(depth), sigma, *listing)
        # ln((1 − rate)·eⁿᵒʳᵐᵃˡ + rate·eᵍᵃᵖ), relative to the larger so that nothing overflows
        likelier = gap > normal
        larger = pt.where(likelier, gap, normal)
        ratio = pt.exp(pt.where(likelier, normal - gap, gap - normal))
        weight = pt.where(likelier, rate, 1 - rate)
        return larger + pt.log(weight + pt.where(likelier, 1 - rate, rate) * ratio)
