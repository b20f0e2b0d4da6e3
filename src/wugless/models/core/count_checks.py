"""The statistics by which models of counts are checked: what the paper reports of its corpus."""

from itertools import pairwise

import numpy as np
import pandas as pd

from wugless.data.counts.counts import Counts
from wugless.data.counts.gap_rule import GapRule
from wugless.models.core.model import Statistics
from wugless.numerics import Ints

_PERCENT = (0, 2, 5, 10, 15, 20, 25, 30, 40, 50, 100)


def gap_statistics(
    counts: Counts, tables: Ints, cell: int, rule: GapRule, by: str | None
) -> Statistics:
    """For sample × lexeme × cell `tables`, with what is under the floor taken as 0.

    Lexemes whose cell is shared with a homograph or syncretic are passed over.
    """
    known = ~counts.ambiguous[:, cell]
    tables = np.where((tables < counts.floor) & ~counts.syncretic, 0, tables)[:, known]
    eligible = rule.eligible(tables, counts.cells, cell)
    gaps = rule.gaps(tables, counts.cells, cell)
    percent = 100 * tables[..., cell] / np.maximum(tables.sum(axis=-1), 1)
    histograms = [np.histogram(p[e], _PERCENT)[0] for p, e in zip(percent, eligible, strict=True)]
    name = counts.cells[cell]
    bins = [f"{low}–{high}%" for low, high in pairwise(_PERCENT)]
    statistics = {
        f"Histogram of {name} shares": pd.DataFrame(histograms, columns=bins),
        f"Zeros in the {name}": pd.DataFrame({"all": (tables[..., cell] == 0).sum(axis=1)}),
        "Gaps by the paper's rule": pd.DataFrame({"all": gaps.sum(axis=1)}),
    }
    if by:
        tally = pd.DataFrame(gaps.T).groupby(counts.attribute(by)[known]).sum().T
        statistics[f"Gaps by the paper's rule, by {by}"] = tally
    return statistics
