"""Subjects drawn from stated rates or from a posterior, and not from a learner."""

from collections.abc import Hashable, Mapping
from dataclasses import dataclass, field
from typing import Self

import numpy as np
from numpy.typing import ArrayLike
from scipy.optimize import brentq
from scipy.special import expit

from wugless.data.experiments.design import Design
from wugless.data.experiments.subject_rates import RATES
from wugless.errors import InputError
from wugless.numerics import Bools, Floats

type Pair = tuple[float, float]

_NODES, _WEIGHTS = np.polynomial.hermite_e.hermegauss(41)  # for means over a normal curve
_MAX_LOG_ODDS = 200


@dataclass(frozen=True, eq=False)
class Population:
    """Subjects whose log-odds are multivariate normal around their language's means.

    A subject has four rates: the use of -i after other consonants and after velars, and, given
    -i, the palatalization of velars and of other consonants. `Population.stated` makes a
    population from proportions.

    Parameters
    ----------
    means : array, language × rate
        The mean log-odds.
    covariance : array, rate × rate
        How the log-odds vary together over subjects.
    item_sd : array of 2
        The SD over items, in log-odds, of suffix choice and of palatalization.
    item_language_sd : array of 2
        The same for an item's further effect in each language. The default is 0.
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
        """Make a population from its mean rates in Languages I and II.

        The defaults restate Kapatsinski (2010, §3.3 and §4.1). The values that it does not print
        are about what its t and r imply, except `item_sd`, which is assumed.

        Parameters
        ----------
        nonvelar_suffix, velar_suffix : pair of float
            The share of other stems, and of velar stems, that take -i in each language.
        palatalization, nonvelar_palatalization : pair of float
            The share of velars, and of other consonants, that change before -i in each language.
        suffix_sd, palatalization_sd : float
            The SD over subjects, in log-odds, of the use of -i and of the velars' palatalization.
        correlation, suffix_correlation : float
            How a subject's log-odds of `palatalization`, and of `velar_suffix`, correlate with
            those of `nonvelar_suffix`.
        item_sd : float
            The SD over items, in log-odds.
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
    def of_draw(cls, draw: Mapping[Hashable, ArrayLike]) -> Self:
        """Make a population from one draw of an `Experiment` fit.

        Parameters
        ----------
        draw : xarray.Dataset
            One sample of the fit's `latent`, as in `fit.latent(1).isel(sample=0)`.
        """
        names = ("means", "covariance", "item_sd", "item_language_sd")
        return cls(*(np.asarray(draw[name]) for name in names))

    def chances(
        self, design: Design, subjects: int, velar: Bools, rng: np.random.Generator
    ) -> Floats:
        """Draw subjects and items, and give each subject's chance of each response.

        Parameters
        ----------
        design : Design
            The experiment. It needs two suffixes, and as many languages as the population.
        subjects : int
            The number of subjects in each language.
        velar : array of bool
            Which items end in a velar.
        rng : numpy.random.Generator
            The source of random numbers.

        Returns
        -------
        array, subject × item × candidate
        """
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
        with_i = {("i", False): suffix * (1 - change), ("i", True): suffix * change}
        other = {False: 1 - suffix, True: 0 * suffix}  # nothing palatalizes before it
        return np.stack([with_i.get(c, other[c.palatalized]) for c in design.candidates], axis=-1)


def log_odds_of_mean(rate: float, sd: float) -> float:
    """The m for which logistic(Normal(m, sd)) has this mean."""

    def excess(m: float) -> float:
        return np.average(expit(m + sd * _NODES), weights=_WEIGHTS) - rate

    return brentq(excess, -_MAX_LOG_ODDS, _MAX_LOG_ODDS)
