"""Our side of a claim: a number with its 95% interval, and what that interval is over."""

import math
from dataclasses import dataclass
from typing import Literal, Self

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import stdtrit

Interval = Literal["exact", "sample", "mean of runs", "one run"]


@dataclass(frozen=True)
class Estimate:
    """A "sample" interval is over verbs, words or stems. An "exact" number has none."""

    value: float
    lower: float
    upper: float
    interval: Interval

    @classmethod
    def exact(cls, value: float) -> Self:
        return cls(float(value), float(value), float(value), "exact")

    @classmethod
    def around(cls, mean: float, se: float, n: int, interval: Interval) -> Self:
        """The t interval of a mean of n values."""
        half = float(stdtrit(n - 1, 0.975) * se)
        return cls(float(mean), float(mean - half), float(mean + half), interval)

    @classmethod
    def mean(cls, values: ArrayLike, interval: Interval) -> Self:
        """The mean of the values that are defined."""
        x = np.asarray(values, float)
        x = x[np.isfinite(x)]
        se = x.std(ddof=1) / math.sqrt(len(x)) if len(x) > 1 else math.nan
        return cls.around(x.mean() if len(x) else math.nan, se, len(x), interval)

    @classmethod
    def one_run(cls, mean: float, sd: float, runs: int) -> Self:
        """The prediction interval of one more run."""
        return cls.around(mean, sd * math.sqrt(1 + 1 / runs), runs, "one run")

    @classmethod
    def percent(cls, hits: ArrayLike) -> Self:
        """The percentage of true values, with its Wilson interval."""
        from scipy.stats import binomtest

        flags = np.asarray(hits, bool)
        low, high = binomtest(int(flags.sum()), len(flags)).proportion_ci(method="wilson")
        return cls(100 * float(flags.mean()), 100 * float(low), 100 * float(high), "sample")

    @classmethod
    def resampled(cls, draws: ArrayLike) -> Self:
        """The median and central 95% of bootstrap draws."""
        value, lower, upper = np.nanquantile(np.asarray(draws, float), [0.5, 0.025, 0.975]).tolist()
        return cls(value, lower, upper, "sample")

    def __sub__(self, other: Estimate) -> Estimate:
        """The difference of independent estimates, by adding the squares of their margins.

        Zou & Donner (2008), Statistics in Medicine 27: 1693–1702.
        """
        value = self.value - other.value
        down = math.hypot(self.value - self.lower, other.upper - other.value)
        up = math.hypot(self.upper - self.value, other.value - other.lower)
        return Estimate(value, value - down, value + up, self.interval)
