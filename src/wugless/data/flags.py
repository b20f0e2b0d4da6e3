"""Yes and no, as people and programs write them."""

import numpy as np
from numpy.typing import NDArray

from wugless.data.tables import Table

YES = ("1", "1.0", "true", "t", "yes", "y", "да", "истина")
NO = ("0", "0.0", "false", "f", "no", "n", "нет", "ложь")


def flags(table: Table, name: str) -> NDArray[np.bool_]:
    """A column of truth values, in which an empty entry is false."""
    text = table.column(name)
    folded = text.str.lower()
    table.refuse(~folded.isin([*YES, *NO, ""]), text, "is not yes or no, true or false, 1 or 0.")
    return folded.isin(YES).to_numpy()


def is_simulated(table: Table) -> bool:
    return bool(table.find("simulated") and flags(table, "simulated").any())
