"""Subjects drawn from stated rates or from a posterior, and not from a learner."""

from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Self

import numpy as np
from scipy.optimize import brentq
from scipy.special import expit

from wugless.data.experiments.design import Design
from wugless.data.experiments.subject_rates import RATES
from wugless.errors import InputError
from wugless.numerics import Floats

if TYPE_CHECKING:
    import xarray as xr

type Pair = tuple[float, float]

_NODES, _WEIGHTS = np.polynomial.hermite_e.hermegauss(41)


@dataclass(frozen=True, eq=False)
class Population:
    """Log-odds of the four `RATES`: `means` is language × rate, and `covariance` is over subjects.

    `item_sd` is the spread over items of suffix choice and of palatalization, and
    `item_language_sd` that of an item's further effect in each language.
    """

    means: Floats
    covariance: Floats
    item_sd: Floats
    item_language_sd: Floats = field(default_factory=lambda: np.zeros(2))

    @classmethod
    def stated(
        cls,
        *,
        nonvelar_suffix: Pair = (0.30, 0.67),
        velar_suffix: Pair = (0.5, 0.85),
        palatalization: Pair = (0.67, 0.38),
        nonvelar_palatalization: Pair = (0.01, 0.04),
        suffix_sd: float = 1.3,
        palatalization_sd: float = 2.5,
        correlation: float = -0.65,
        suffix_correlation: float = 0.8,
        item_sd: float = 0.3,
    ) -> Self:
        """From mean rates in Languages I and II, and SDs and correlations in log-odds.

        Both correlations are with `nonvelar_suffix`: of `palatalization`, and of `velar_suffix`.
        The defaults restate Kapatsinski (2010, §3.3 and §4.1). The values that it does not print
        are about what its t and r imply, except `item_sd`, which is assumed.
        """
        rates = np.transpose(
            [nonvelar_suffix, velar_suffix, palatalization, nonvelar_palatalization]
        )
        if not ((rates > 0) & (rates < 1)).all():
            raise InputError("A stated rate must lie between 0 and 1.")
        sds = np.array([suffix_sd, suffix_sd, palatalization_sd, 1.0])
        loadings = np.array([1, suffix_correlation, correlation, 0])
        if not ((abs(loadings) <= 1).all() and all(0 <= sd <= 10 for sd in (*sds, item_sd))):
            raise InputError("A correlation must be from −1 to 1, and an SD from 0 to 10.")
        covariance = np.outer(sds * loadings, sds * loadings) + np.diag(sds**2 * (1 - loadings**2))
        means = np.vectorize(log_odds_of_mean)(rates, np.hypot(sds, item_sd))
        return cls(means, covariance, np.array([item_sd, item_sd]))

    @classmethod
    def of_draw(cls, draw: xr.Dataset) -> Self:
        """From one sample of an `Experiment` fit's `latent`."""
        names = ("means", "covariance", "item_sd", "item_language_sd")
        return cls(*(draw[name].values for name in names))

    def chances(
        self, design: Design, subjects: int, velar: np.ndarray, rng: np.random.Generator
    ) -> Floats:
        """Subject × item × candidate, with `subjects` in each language."""
        if len(self.means) != len(design.languages) or len(design.candidates) != 4:
            raise InputError("The design needs two suffixes, and the population's languages.")
        means = self.means.repeat(subjects, axis=0)
        own = means + rng.multivariate_normal(np.zeros(len(RATES)), self.covariance, len(means))
        odds = np.where(velar[:, None], own[:, None, [1, 2]], own[:, None, [0, 3]])
        odds += rng.normal(0, self.item_sd, (len(velar), 2))
        if self.item_language_sd.any():
            by_language = rng.normal(0, self.item_language_sd, (len(self.means), len(velar), 2))
            odds += by_language.repeat(subjects, axis=0)
        suffix, change = expit(odds).transpose(2, 0, 1)
        chances = {("i", False): suffix * (1 - change), ("i", True): suffix * change}
        others = (1 - suffix, 0 * suffix)
        return np.stack([chances.get(c, others[c.palatalized]) for c in design.candidates], axis=-1)


def log_odds_of_mean(rate: float, sd: float) -> float:
    """The m for which logistic(Normal(m, sd)) has this mean."""
    return brentq(lambda m: np.average(expit(m + sd * _NODES), weights=_WEIGHTS) - rate, -200, 200)
