"""Scoring the model against a source's own labels of defectiveness, which it never reads."""

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from wugless.models.gaps.tables import GAP, LABELLED, NO_GAP, SUSPECT, UNKNOWN


def average_precision(score: ArrayLike, truth: ArrayLike) -> float:
    """Σ precision · gain in recall over the distinct scores, so that ties count together."""
    tally = pd.Series(np.asarray(truth)).groupby(-np.asarray(score, float)).agg(["sum", "size"])
    return (tally["sum"].cumsum() / tally["size"].cumsum()) @ tally["sum"] / tally["sum"].sum()


def label_table(table: pd.DataFrame) -> pd.DataFrame:
    """How many of each verdict the source labels defective, and how many it does not."""
    grouped = table.groupby("verdict")[LABELLED]
    labelled = grouped.sum()
    return pd.DataFrame({LABELLED: labelled, "others": grouped.size() - labelled}).reset_index()


def label_sentence(table: pd.DataFrame) -> str:
    counted = table[table["verdict"] != UNKNOWN]
    truth = counted[LABELLED]
    total = table[LABELLED].sum()
    text = f"The source labels {total:,} of these forms defective, which the model is not told."
    if not total:
        return text
    if not truth.any():
        return f"{text} None of them has a count, so the model cannot be scored."
    verdicts = counted.loc[truth, "verdict"]
    gap, suspect, none = ((verdicts == verdict).sum() for verdict in (GAP, SUSPECT, NO_GAP))
    model, rule = (average_precision(counted[name], truth) for name in ("p_gap", "threshold_gap"))
    return (
        f"{text} Of the {truth.sum():,} that have a count, it finds a gap in {gap:,}, suspects "
        f"one in {suspect:,} and rules one out in {none:,}. Its average precision is {model:.2f}, "
        f"against {rule:.2f} for the paper's rule and {truth.mean():.2g} by chance."
    )
