"""The distribution of a response: whether it has the suffix, and then whether it is changed."""

import numpy as np
import pytensor.tensor as pt
from pytensor.tensor.random.op import RandomVariable
from scipy.special import expit

from wugless.models.core.ops import Distribution, Tensor
from wugless.models.regression.distributions import log_sequence
from wugless.numerics import Floats, Ints


class _SuffixThenChangeRV(RandomVariable):
    name = "suffix_then_change"
    signature = "(),()->()"
    dtype = "int64"

    def rng_fn(self, rng: np.random.Generator, suffix: Floats, change: Floats, size: tuple) -> Ints:
        suffixed = rng.random(size) < expit(suffix)
        changed = rng.random(size) < expit(change)
        return suffixed * (1 + changed)


class SuffixThenChange(Distribution):
    """From two log-odds: 0 for another suffix, 1 for the suffix, and 2 for it with a change."""

    rv_op = _SuffixThenChangeRV()

    @staticmethod
    def logp(value: Tensor, suffix: Tensor, change: Tensor) -> Tensor:
        suffixed = value > 0
        first = log_sequence(suffix, suffixed, pt.ones_like(value))
        return first + log_sequence(change, value > 1, suffixed)
