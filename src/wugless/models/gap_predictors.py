"""What a lexeme's other cells say about the cell under study. That cell's counts are never read."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from wugless.data.counts import Counts, Floats, Ints, point_values

LOG_TOTAL = "log total"


def other_counts(counts: Counts, cell: int) -> Ints:
    """The other cells' point values, made afresh: the table's own may draw on every cell."""
    arrays = (counts.lower, counts.upper, counts.shared)
    return point_values(*(np.delete(array, cell, axis=1) for array in arrays))


def predictors(counts: Counts, cell: int, attributes: Sequence[str]) -> pd.DataFrame:
    """The log total and log shares of the other cells, which of them are unlisted, and indicators.

    Half a token is added to each count, and an unshared range stands at its middle on the log scale.
    """
    lower, upper, shared = (
        np.delete(array, cell, axis=1) for array in (counts.lower, counts.upper, counts.shared)
    )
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
