"""What a lexeme's other cells say about the cell under study. That cell's counts are never read."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from wugless.data.counts.counts import Counts
from wugless.data.counts.point_values import point_values
from wugless.data.sources.selection import features_of
from wugless.numerics import Floats, Ints

LOG_TOTAL = "log total"
MOST_CELLS = 12  # in a larger paradigm, the other cells are pooled
_RUNS = 8


def other_counts(counts: Counts, cell: int) -> Ints:
    """The other cells' point values, made afresh: the table's own may draw on every cell."""
    others = [k for k in range(len(counts.cells)) if k != cell]
    syncretism = counts.syncretism.select(others, counts.lower, counts.upper)
    shared = counts.shared_among(others)
    return point_values(counts.lower[:, others], counts.upper[:, others], shared, syncretism)


def pools(cells: Sequence[str], cell: int) -> dict[str, list[int]]:
    """The groups of other cells whose shares are predictors, by position among the others.

    In a small paradigm each cell stands alone. In a large one, for each value in the cell's name
    (prs, 1 and sg in prs.1sg), one pool has the cells with that value, and one those with all
    the other values. Where names have no values in common, runs of neighbours are pooled.
    """
    others = [name for k, name in enumerate(cells) if k != cell]
    if len(cells) <= MOST_CELLS:
        return {name: [k] for k, name in enumerate(others)}
    own = features_of(cells[cell])
    theirs = list(map(features_of, others))
    found: dict[tuple[int, ...], str] = {}
    for values in [{v} for v in sorted(own)] + [set(own - {v}) for v in sorted(own)]:
        pool = tuple(k for k, features in enumerate(theirs) if values <= features)
        if 0 < len(pool) < len(others):
            found.setdefault(pool, "all " + ".".join(sorted(values)))
    if found:
        return {name: list(pool) for pool, name in found.items()}
    runs = np.array_split(np.arange(len(others)), _RUNS)
    return {f"{others[run[0]]} to {others[run[-1]]}": run.tolist() for run in runs}


def predictors(counts: Counts, cell: int) -> pd.DataFrame:
    """The log total and log shares of the other cells, and which of them are unlisted.

    Half a token is added to each count. A range that is the cell's own stands at its middle on
    the log scale. A syncretic cell has its share of its set's sum.
    """
    lower = np.delete(counts.lower, cell, axis=1)
    upper = np.delete(counts.upper, cell, axis=1)
    ambiguous = np.delete(counts.ambiguous, cell, axis=1)
    unlisted = upper < counts.floor
    middle: Floats = np.sqrt((lower + 0.5) * (upper + 0.5))
    size = np.where(ambiguous & ~unlisted, other_counts(counts, cell) + 0.5, middle)
    total = size.sum(axis=1)
    columns = {LOG_TOTAL: np.log(total)}
    for name, pool in pools(counts.cells, cell).items():
        columns[f"log share {name}"] = np.log(size[:, pool].sum(axis=1) / total)
        columns[f"unlisted {name}"] = unlisted[:, pool].mean(axis=1)
    return pd.DataFrame(columns, dtype=float)


def spread_predictors(names: Sequence[str]) -> list[str]:
    """Those on which the spread between lexemes depends."""
    return [name for name in names if name == LOG_TOTAL or name.startswith("log share ")]
