"""The tables of a `Gaps` fit, with the paper's rule beside the model."""

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.special import betaincinv

from wugless.data.counts.counts import Counts
from wugless.data.counts.gap_rule import GapRule
from wugless.models.core.draws import INTERVAL, summary
from wugless.numerics import Bools, Floats

STRONG = 10  # a Bayes factor this far from 1 counts as evidence
GAP = "gap"
SUSPECT = "suspect"
NO_GAP = "no gap"
HOMOGRAPH = "homograph"
TOO_FEW = "too few tokens"
UNKNOWN = "not counted"
SYNCRETIC = "syncretic"
LABELLED = "labelled_defective"


def by_rule(counts: Counts, cell: int, rule: GapRule) -> tuple[Bools, Bools]:
    """The lexemes that the paper's rule can judge, and those of them in which it finds a gap.

    It cannot judge a cell that is unknown or syncretic, whose point value is only a prediction.
    """
    counted = ~counts.unknown[:, cell] & ~counts.syncretic[:, cell]
    eligible = rule.eligible(counts.count, counts.cells, cell) & counted
    return eligible, rule.gaps(counts.count, counts.cells, cell) & counted


def gap_table(counts: Counts, cell: int, scores: pd.DataFrame, rule: GapRule) -> pd.DataFrame:
    factor = scores["bayes_factor"]
    unknown = counts.unknown[:, cell]
    verdicts = {
        GAP: (scores["p_gap"] > 0.5) & (factor >= STRONG),
        SUSPECT: factor >= STRONG,
        NO_GAP: factor <= 1 / STRONG,
        HOMOGRAPH: counts.homographs[:, cell],
        UNKNOWN: unknown,
        SYNCRETIC: counts.syncretic[:, cell] & (counts.upper[:, cell] >= counts.floor),
    }
    eligible, flagged = by_rule(counts, cell, rule)
    table = pd.DataFrame(
        {
            "lexeme": counts.lexemes,
            "cell": counts.cells[cell],
            "count": counts.count[:, cell],
            "total": counts.total,
            **{name: scores[name] for name in ("expected", "p_gap", "bayes_factor")},
            "threshold_gap": flagged,
            "verdict": np.select(list(verdicts.values()), list(verdicts), TOO_FEW),
            "count_lower": counts.lower[:, cell],
            "count_upper": counts.upper[:, cell],
            **{name: scores[name] for name in ("expected_lower", "expected_upper")},
            "eligible": eligible,
        }
    )
    if unknown.any():
        for name in ("count", "count_upper"):
            table[name] = table[name].astype("Int64").mask(unknown)
    labels = counts.labelled_defective(cell)
    if labels is not None:
        table[LABELLED] = labels
    return table


def rate_table(
    counts: Counts, cell: int, groups: NDArray, rates: Floats, rule: GapRule
) -> pd.DataFrame:
    """The paper's Table 1 with Jeffreys intervals, and the model's sample × group `rates`."""
    judged, flagged = by_rule(counts, cell, rule)
    columns = {"lexemes": 1, "eligible": judged, "threshold_gaps": flagged}
    table = pd.DataFrame(columns).groupby(groups).sum().rename_axis("group")
    gaps = table["threshold_gaps"]
    eligible = table["eligible"].where(table["eligible"] > 0)
    low, high = (betaincinv(gaps + 0.5, eligible - gaps + 0.5, q) for q in INTERVAL)
    table = table.assign(
        threshold_rate=gaps / eligible,
        threshold_lower=np.minimum(low, gaps / eligible),
        threshold_upper=np.maximum(high, gaps / eligible),
        **summary(rates),
    )
    return table.rename(columns={"mean": "rate"}).sort_values("rate", ascending=False).reset_index()
