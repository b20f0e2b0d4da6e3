"""A claim, and the table that judges a list of them."""

from collections.abc import Callable, Iterable, Mapping
from typing import NamedTuple

import numpy as np
import pandas as pd

from wugless.studies.replication.estimates import Estimate
from wugless.studies.replication.verdicts import DIRECTION, FAILED, REPRODUCED, Target, verdict

type Tables = Mapping[str, pd.DataFrame]  # the results of the studies, by name
type Measure = Callable[[pd.DataFrame], Estimate]  # of one learner's rows in such a table


class Claim(NamedTuple):
    """`text` names the quantity and its unit. Without `ours`, the data are unavailable."""

    where: str
    text: str
    published: Target
    ours: Estimate | None = None
    note: str = ""


def judge(claims: Iterable[Claim]) -> pd.DataFrame:
    """A row for each claim, with its verdict."""
    rows = []
    for where, text, published, ours, note in claims:
        numbers = (ours.value, ours.lower, ours.upper, ours.interval) if ours else (np.nan,) * 4
        rows.append((where, text, str(published), *numbers, verdict(published, ours), note))
    names = ["where", "claim", "published", "ours", "lower", "upper", "interval", "verdict", "note"]
    return pd.DataFrame(rows, columns=names)


def predicted_by(target: Target, predictions: Mapping[str, Estimate]) -> str:
    """Which learners predict a claim, by the same rule as the verdicts, with their values."""
    heads = {REPRODUCED: "Predicted by", DIRECTION: "In direction by", FAILED: "Not predicted by"}
    groups: dict[str, list[str]] = {name: [] for name in heads}
    for learner, ours in predictions.items():
        value = f"{round(ours.value) + 0}" if np.isfinite(ours.value) else "no prediction"
        groups[verdict(target, ours)].append(f"{learner} ({value})")
    return " ".join(f"{heads[v]}: {'; '.join(names)}." for v, names in groups.items() if names)


def less(first: Measure, second: Measure) -> Measure:
    """The difference of two measures of different stems."""
    return lambda rows: first(rows) - second(rows)


def row(table: pd.DataFrame, /, **values: object) -> pd.Series:
    """The one row with these values."""
    (label,) = table.index[(table[list(values)] == pd.Series(values)).all(axis=1)]
    return table.loc[label]
