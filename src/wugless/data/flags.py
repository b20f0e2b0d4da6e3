"""Yes and no, as people and programs write them."""

import numpy as np
from numpy.typing import NDArray

from wugless.data.tables import Table

YES = ("1", "1.0", "true", "t", "yes", "y", "да", "истина")
NO = ("0", "0.0", "false", "f", "no", "n", "нет", "ложь")


def flags(table: Table, name: str) -> NDArray[np.bool_]:
    """A column of truth values, in which an empty entry or NA is false, as is no column."""
    if table.find(name) is None:
        return np.zeros(len(table.frame), bool)
    text = table.column(name)
    folded = text.str.lower()
    table.refuse(~folded.isin([*YES, *NO, "", "na"]), text, "is neither yes nor no.")
    return folded.isin(YES).to_numpy()


def is_simulated(table: Table) -> bool:
    return bool(flags(table, "simulated").any())
