"""Joining the tables of several learners, settings or cells."""

from collections.abc import Hashable, Mapping

import pandas as pd


def stack[Key: Hashable](tables: Mapping[Key, pd.DataFrame], *names: str) -> pd.DataFrame:
    """One table, whose first columns have these `names` and hold each row's key."""
    return pd.concat(tables, names=names).reset_index(list(names)).reset_index(drop=True)
