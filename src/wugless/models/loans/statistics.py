"""The tests of Kapatsinski (2010, §2.3) beside the posterior, and the checks of the loans model."""

from collections.abc import Iterator
from itertools import combinations

import numpy as np
import pandas as pd
from scipy import stats

from wugless.data.experiments.loans import LoanCounts
from wugless.models.core.draws import summary
from wugless.models.core.model import Statistics
from wugless.models.loans.design import OTHER, class_totals, contexts
from wugless.models.loans.population import FAILURE, USE, StemRates
from wugless.numerics import Floats

CUT = 10  # the paper drops words with this many tokens or fewer
_RESAMPLES = 2000
_BOOTSTRAP = "bootstrap"
_RANK_SUM = "Wilcoxon rank sum"
_SIGNED_RANKS = "Wilcoxon signed ranks"
_RAW = ["comparison", "test", "stems", "observed", "p"]
_POSTERIOR = ["all_stems", "posterior", "lower", "upper"]


def tests(
    data: LoanCounts, population: StemRates, own: Floats, rng: np.random.Generator
) -> pd.DataFrame:
    """`observed` and `p` rest on raw shares, after the cut; `posterior` on all the stems.

    Each is a difference between the population's mean rates, or else a rank correlation between
    predictions and rates of palatalization. `own` holds the draws of each word's rate.
    """
    raw = _shares(data, np.where(data.counts < data.floors, 0, data.counts))
    rows = []
    for measure, label, test, first, second in _comparisons(data):
        a = raw[measure][first]
        b = raw[measure][second]
        if test == _SIGNED_RANKS:
            a[np.isnan(b)] = np.nan  # a pair needs both of its words
            b[np.isnan(a)] = np.nan
        a = a[~np.isnan(a)]
        b = b[~np.isnan(b)]
        observed = (np.nan, np.nan)
        if len(a) and len(b):
            observed = (a.mean() - b.mean(), _p(test, a, b, rng))
        difference = population.mean(measure, first) - population.mean(measure, second)
        posterior = (f"{len(first)} and {len(second)}", *summary(difference).values())
        rows.append((f"{measure} {label}", test, f"{len(a)} and {len(b)}", *observed, *posterior))
    predicted = data.words[data.words["alternates"]].dropna(subset="prediction")
    for suffix, words in predicted.groupby("suffix", sort=False):
        kept = words[~np.isnan(raw[FAILURE][words.index])]
        if kept["prediction"].nunique() > 1 and np.ptp(raw[FAILURE][kept.index]) > 0:
            test = stats.spearmanr(kept["prediction"], -raw[FAILURE][kept.index])
            rho = _rank_correlation(own[:, words.index], words["prediction"].to_numpy(), rng)
            label = f"prediction against palatalization before -{suffix}"
            posterior = (str(len(words)), *summary(rho).values())
            rows.append((label, "Spearman", str(len(kept)), *test, *posterior))
    return pd.DataFrame(rows, columns=[*_RAW, *_POSTERIOR])


def differences(data: LoanCounts, population: StemRates) -> dict[str, Floats]:
    """The draws of each difference in `tests`, by name."""
    values = {}
    for measure, label, _, first, second in _comparisons(data):
        difference = population.mean(measure, first) - population.mean(measure, second)
        values[f"difference[{measure} {label}]"] = difference
    return values


def checks(data: LoanCounts, counts: Floats) -> Statistics:
    """For data set × word × (plain, palatalized)."""
    words = data.words.assign(context=contexts(data.words, data))
    shares = _shares(data, counts)
    alternating = words[words["alternates"]]

    def means(values: Floats, groups: dict) -> pd.DataFrame:
        parts = {k: pd.DataFrame(values[:, at]).mean(axis=1).fillna(0) for k, at in groups.items()}
        return pd.DataFrame({"-" + " ".join(key): part for key, part in parts.items()})

    mixed = np.where(np.isnan(shares[FAILURE]), np.nan, (shares[FAILURE] % 1) > 0)
    by_suffix = words.groupby(["suffix", "word_class"], sort=False).indices
    by_final = alternating.groupby(["suffix", "final"]).indices
    use = words[words["suffix"].isin(alternating["suffix"])].groupby(["suffix", "context"]).groups
    return {
        "Use of each palatalizing suffix": means(shares[USE], use),
        f"Failure in words with over {CUT} tokens": means(shares[FAILURE], by_final),
        "Share of those words that have both forms": means(mixed, by_final),
        "Share of words not found": means(1.0 * (counts.sum(axis=2) == 0), by_suffix),
    }


def _shares(data: LoanCounts, counts: Floats) -> dict[str, Floats]:
    """NaN where the paper would drop the word."""
    tokens = counts.sum(axis=-1)
    kept = (tokens > CUT) & data.words["alternates"].to_numpy()
    with np.errstate(invalid="ignore"):
        failure = np.where(kept, counts[..., 0] / tokens, np.nan)
        return {USE: tokens / class_totals(data, tokens), FAILURE: failure}


def _comparisons(data: LoanCounts) -> Iterator[tuple[str, str, str, pd.Index, pd.Index]]:
    """The measure, a label, the paper's test, and two sets of words."""
    words = data.words.assign(context=contexts(data.words, data))
    alternating = words[words["alternates"]]
    for suffix, own in alternating.groupby("suffix", sort=False):
        finals = own["final"].value_counts().index
        others = words.index[(words["suffix"] == suffix) & (words["context"] == OTHER)]
        choice = words.loc[words["word_class"] == own["word_class"].iloc[0], "suffix"].nunique() > 1
        if choice and len(others):
            label = f"of -{suffix}: {', '.join(finals)} vs {OTHER}"
            yield USE, label, _BOOTSTRAP, own.index, others
        by_final = own.groupby("final").groups
        for base, final in combinations(finals, 2):
            sets = by_final[final], by_final[base]
            if choice:
                yield USE, f"of -{suffix}: {final} vs {base}", _RANK_SUM, *sets
            yield FAILURE, f"before -{suffix}: {final} vs {base}", _RANK_SUM, *sets
        by_context = own[own["final"] == finals[0]].groupby("penultimate").groups
        for base, context in combinations(by_context, 2):
            label = f"of {finals[0]} before -{suffix}: after {context} vs {base}"
            yield FAILURE, label, _RANK_SUM, by_context[context], by_context[base]
    for _, own in alternating.groupby("word_class"):
        places = own.assign(at=own.index).pivot(index="stem", columns="suffix", values="at")
        for first, second in combinations(own["suffix"].unique(), 2):
            pairs = places[[first, second]].dropna().astype(int)
            if len(pairs):
                sets = pd.Index(pairs[first]), pd.Index(pairs[second])
                yield FAILURE, f"before -{first} vs -{second}", _SIGNED_RANKS, *sets


def _rank_correlation(rates: Floats, predictions: Floats, rng: np.random.Generator) -> Floats:
    """Spearman's ρ in the population, from draw × word and a prediction for each word.

    With many tokens, these words' own ρ is known exactly, and is never quite 0. So each draw
    takes its own sample of the words, with replacement.
    """
    picked = rng.integers(len(predictions), size=rates.shape)
    middle = (len(predictions) + 1) / 2
    x = stats.rankdata(predictions[picked], axis=1) - middle
    y = stats.rankdata(np.take_along_axis(rates, picked, axis=1), axis=1) - middle
    scale = np.sqrt((x * x).sum(axis=1) * (y * y).sum(axis=1))
    return np.divide((x * y).sum(axis=1), scale, out=np.zeros(len(scale)), where=scale > 0)


def _p(test: str, a: Floats, b: Floats, rng: np.random.Generator) -> float:
    """Two-sided. The bootstrap draws samples of the first set's size from the second."""
    if test == _BOOTSTRAP:
        means = rng.choice(b, (_RESAMPLES, len(a))).mean(axis=1)
        tail = min((means <= a.mean()).sum(), (means >= a.mean()).sum())
        return min(2 * (tail + 1) / (_RESAMPLES + 1), 1)
    if test == _SIGNED_RANKS:
        return stats.wilcoxon(a, b, method="asymptotic").pvalue if (a != b).any() else 1.0
    return stats.mannwhitneyu(a, b).pvalue if np.ptp(np.r_[a, b]) else 1.0
