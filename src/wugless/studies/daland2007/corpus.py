"""Daland, Sims & Pierrehumbert (2007, §2.2): the corpus figures, on today's larger RNC.

Each draw fills in the counts that are known only as ranges, and then resamples the verbs.
"""

from collections.abc import Iterator

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.ndimage import gaussian_filter1d

from wugless.data.catalogue import load
from wugless.data.counts.counts import STEM_FINAL, Counts
from wugless.data.counts.gap_rule import GapRule
from wugless.data.phonology.consonants import CONSONANTS
from wugless.numerics import Bools, Floats
from wugless.simulate.gap_generations.origin import draw_corpus, origins

CORPUS = "rnc-verbs"
CELL = "1sg"
TABLE_1 = {"dʲ": (19, 143), "tʲ": (14, 118), "zʲ": (5, 42), "sʲ": (3, 62), "stʲ": (2, 47)}
PAPER_VERBS = 3265
_SHRINK = 77.6 / 190.8  # the paper's corpus over the list behind ours, in millions of words
_RULE = GapRule()
_BINS = 10  # to a percentage point, in the density of shares


def corpus_draws(*, draws: int = 1000, seed: int = 1) -> pd.DataFrame:
    """Bootstrap the paper's corpus figures on the embedded RNC verbs.

    Each draw fills in the counts that are known only as ranges, and then resamples the verbs.

    Parameters
    ----------
    draws : int
        The number of bootstrap draws.
    seed : int
        Makes the result repeatable.

    Returns
    -------
    pandas.DataFrame
        A row for each draw. `forms`, `eligible` and `gaps` are numbers in a corpus cut to the
        paper's verbs and words. Then comes the percentage of eligible verbs with a gap, in `all`
        and by kind of stem. `mode` and `trough` are those of the 1sg's share, in percent. `peak` is
        the percentage of verbs with a share under 1%, less that within 1.5–2.5%.

    References
    ----------
    Daland, Sims & Pierrehumbert (2007), §2.2 and Table 1.
    """
    counts = load(CORPUS)
    rng = np.random.default_rng(seed)
    cell = counts.cell_index(CELL)
    rows = []
    for count, stems in _resampled(counts, draws, rng):
        small = rng.binomial(count[:PAPER_VERBS].astype(int), _SHRINK)
        sizes = {
            "forms": np.count_nonzero(small),
            "eligible": _RULE.eligible(small, counts.cells, cell).sum(),
            "gaps": _RULE.gaps(small, counts.cells, cell).sum(),
        }
        eligible, share = _shares(counts, count)
        stems = stems[eligible]
        gap = share < 100 * _RULE.max_share
        dental = is_dental(stems)
        groups = {
            "all": np.ones(len(gap), bool),
            "dental": dental,
            "other": ~dental,
            "near dʲ": np.isin(stems, ["dʲ", "tʲ", "zʲ"]),
            "far from dʲ": np.isin(stems, ["sʲ", "stʲ"]),
        } | {stem: stems == stem for stem in TABLE_1}
        rates = {name: 100 * gap[members].mean() for name, members in groups.items()}
        rows.append(sizes | rates | _shape(share))
    return pd.DataFrame(rows)


def share_histogram(*, draws: int = 1000, seed: int = 1) -> pd.DataFrame:
    """Bootstrap the histogram of the 1sg's share of each eligible verb's tokens.

    Parameters
    ----------
    draws : int
        The number of bootstrap draws.
    seed : int
        Makes the result repeatable.

    Returns
    -------
    pandas.DataFrame
        A row for each bin of one percentage point, which starts at `share`. `verbs` is the median
        percentage of verbs in it, and `lower` and `upper` bound the central 95% of the draws.

    References
    ----------
    Daland, Sims & Pierrehumbert (2007), §2.2.
    """
    counts = load(CORPUS)
    edges = np.arange(101)
    heights = [
        100 * np.histogram(_shares(counts, count)[1], edges, density=True)[0]
        for count, _ in _resampled(counts, draws, np.random.default_rng(seed))
    ]
    verbs, lower, upper = np.quantile(heights, [0.5, 0.025, 0.975], axis=0)
    return pd.DataFrame({"share": edges[:-1], "verbs": verbs, "lower": lower, "upper": upper})


def is_dental(stems: NDArray | tuple[str, ...]) -> Bools:
    """Which stems end in a dental obstruent."""
    dentals = [name for name, f in CONSONANTS.items() if f.place == "dental" and not f.sonorant]
    return np.isin(stems, dentals)


def _resampled(
    counts: Counts, draws: int, rng: np.random.Generator
) -> Iterator[tuple[Floats, NDArray]]:
    (origin,) = origins(counts, "draw", None)
    stems = counts.attribute(STEM_FINAL)
    for _ in range(draws):
        verbs = rng.integers(len(counts), size=len(counts))
        yield draw_corpus(origin, rng)[verbs], stems[verbs]


def _shares(counts: Counts, count: Floats) -> tuple[Bools, Floats]:
    """The eligible verbs, and the percentage of their tokens that are in the cell."""
    cell = counts.cell_index(CELL)
    eligible = _RULE.eligible(count, counts.cells, cell)
    return eligible, 100 * count[eligible, cell] / count[eligible].sum(axis=1)


def _shape(share: Floats) -> dict[str, float]:
    """The highest point above 2% of the density smoothed by one point, and the lowest before it."""
    heights, _ = np.histogram(share, 100 * _BINS, (0, 100))
    density = gaussian_filter1d(heights.astype(float), _BINS)
    mode = 2 * _BINS + int(density[2 * _BINS :].argmax())
    trough = int(density[:mode].argmin())
    first_peak = 100 * ((share < 1).mean() - (abs(share - 2) < 0.5).mean())
    return {"mode": mode / _BINS, "trough": trough / _BINS, "peak": first_peak}
