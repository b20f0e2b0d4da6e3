"""What a lexeme's other cells say about the cell under study. That cell's counts are never read."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from wugless.data.counts import Bools, Counts, Floats, Ints, point_values

LOG_TOTAL = "log total"


def other_counts(counts: Counts, cell: int) -> Ints:
    """The other cells' point values, made afresh: the table's own may draw on every cell."""
    return point_values(*_without(counts, cell))


def _without(counts: Counts, cell: int) -> tuple[Ints, Ints, Bools]:
    others = np.arange(len(counts.cells)) != cell
    return counts.lower[:, others], counts.upper[:, others], counts.shared[:, others]


def predictors(counts: Counts, cell: int, attributes: Sequence[str]) -> pd.DataFrame:
    """The log total and log shares of the other cells, which of them are unlisted, and indicators.

    Half a token is added to each count. An unshared range stands at its middle on the log scale.
    """
    lower, upper, shared = _without(counts, cell)
    unlisted = upper < counts.floor
    middle: Floats = np.sqrt((lower + 0.5) * (upper + 0.5))
    size = np.where(shared & ~unlisted, other_counts(counts, cell) + 0.5, middle)
    total = size.sum(axis=1)
    columns = {LOG_TOTAL: np.log(total)}
    for k, name in enumerate(np.delete(counts.cells, cell)):
        columns[f"log share {name}"] = np.log(size[:, k] / total)
        columns[f"unlisted {name}"] = unlisted[:, k]
    for name in attributes:
        values = counts.attribute(name)
        columns |= {f"{name} = {level}": values == level for level in np.unique(values)}
    return pd.DataFrame(columns, dtype=float)


def spread_predictors(names: Sequence[str]) -> list[str]:
    """Those on which the spread between lexemes depends."""
    return [name for name in names if name == LOG_TOTAL or name.startswith("log share ")]
