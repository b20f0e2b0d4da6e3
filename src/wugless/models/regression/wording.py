"""Whom a table of rates is about: the population, or the groups in the data."""

import pandas as pd

from wugless.models.regression.design import Regressors
from wugless.models.regression.population import OVER_NEW


def averaged_over(table: pd.DataFrame, design: Regressors) -> str:
    """The end of a sentence. It is read from the table, which a saved fit brings with it."""
    new = str(table[OVER_NEW].iloc[0]) if OVER_NEW in table else ""
    groupings = dict.fromkeys(group.name for group in design.groups)
    kept = [name for name in groupings if f", {name}," not in f", {new},"]
    words = ""
    if new:
        words += f", averaged over new levels of {new}"
    if kept:
        words += f", for the fitted levels of {', '.join(kept)} only and not for their population"
    return words
