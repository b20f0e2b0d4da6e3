"""The rates of suffix use and of failure to palatalize, in the population of stems."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np
import pandas as pd
import xarray as xr
from scipy.special import softmax

from wugless.data.experiments.loans import LoanCounts
from wugless.models.regression.design import Regressors
from wugless.models.regression.population import Parameters, mean_rate, normal_points
from wugless.numerics import Floats

USE = "use"
FAILURE = "failure"

# These groupings stand for the language's own sounds, of which there are no new ones.
KEPT = ("final", "context")
_POINTS = 2048


@dataclass(frozen=True, eq=False)
class StemRates:
    """For each measure, draw × word: its mean over new stems with the same sounds and prediction.

    `weights`, also draw × word, says how common such stems are. A word that cannot alternate has
    NaN for its failure.
    """

    rates: dict[str, Floats]
    weights: Floats

    @classmethod
    def of(cls, data: LoanCounts, design: Regressors, draws: xr.Dataset) -> Self:
        """With each kind of stem as common as it is in the data."""
        parameters = Parameters.of(design, draws, KEPT)
        log_sizes = parameters.log_odds(design, slice(len(data)))
        word_sd = np.zeros(len(log_sizes))
        for group, root in zip(design.groups, parameters.roots, strict=True):
            if group.labels == ["word_choice"]:  # a stem's own effect cancels in its shares
                word_sd = root[:, 0, 0]
        alternating = slice(len(data), None)
        log_odds = parameters.log_odds(design, alternating)
        variance = parameters.variance(design, alternating)
        failure = np.full(log_sizes.shape, np.nan)
        failure[:, : log_odds.shape[1]] = mean_rate(-log_odds, variance)
        rates = {USE: _use(data, log_sizes, word_sd), FAILURE: failure}
        return cls(rates, np.ones(log_sizes.shape))

    def with_uncertain_mix(self, data: LoanCounts, rng: np.random.Generator) -> Self:
        """The stems in the data are a sample, so how common each kind is must be inferred too.

        Otherwise stems in g would differ from stems in k whenever more of them happened to follow
        a consonant. This is the Bayesian bootstrap (Rubin 1981, Annals of Statistics 9: 130–134).
        """
        stem_of_word, stems = pd.factorize(data.words["stem"])
        weights = rng.exponential(size=(len(self.weights), len(stems)))
        return replace(self, weights=weights[:, stem_of_word])

    def mean(self, measure: str, words: pd.Index) -> Floats:
        """The draws of a measure's mean over words like these."""
        return np.average(self.rates[measure][:, words], axis=1, weights=self.weights[:, words])


def mean_shares(log_sizes: Floats, sd: Floats) -> Floats:
    """Draw × kind of stem × suffix: the mean of softmax(log size + sd·z), for independent z."""
    points = normal_points(_POINTS, log_sizes.shape[2])
    shares = softmax(log_sizes, axis=2)
    for draw in np.flatnonzero(sd):
        luck = softmax(sd[draw] * points, axis=1)  # point × suffix
        totals = shares[draw] @ luck.T  # kind × point
        shares[draw] *= (1 / totals) @ luck / _POINTS
    return shares


def _use(data: LoanCounts, log_sizes: Floats, word_sd: Floats) -> Floats:
    """Draw × word. Stems with the same two last sounds are computed once."""
    use = np.empty(log_sizes.shape)
    for _, words in data.words.reset_index(names="place").groupby("word_class"):
        places = words.pivot(
            index=["final", "penultimate", "stem"], columns="suffix", values="place"
        )
        kind_of_stem, _ = places.index.droplevel("stem").factorize()
        _, firsts = np.unique(kind_of_stem, return_index=True)
        shares = mean_shares(log_sizes[:, places.to_numpy()[firsts]], word_sd)
        use[:, places.to_numpy()] = shares[:, kind_of_stem]
    return use
