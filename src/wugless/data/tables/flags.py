"""Yes and no, as people and programs write them."""

from collections.abc import Iterable

import numpy as np

from wugless.data.tables.table import Table
from wugless.numerics import Bools

YES = ("1", "1.0", "true", "t", "yes", "y", "да", "истина")
NO = ("0", "0.0", "false", "f", "no", "n", "нет", "ложь")


def is_yes_or_no(values: Iterable[str]) -> bool:
    """Whether these are all truth values, with at least one yes and one no.

    Single letters count only as the pairs t/f and y/n: f and n may well be two genders.
    """
    folded = {value.casefold() for value in values}
    letters = folded & set("tfyn")
    paired = letters <= set("tf") or letters <= set("yn")
    both = not folded.isdisjoint(YES) and not folded.isdisjoint(NO)
    return paired and both and folded <= {*YES, *NO}


def flags(table: Table, name: str) -> Bools:
    """A column of truth values, in which an empty entry or NA is false, as is no column."""
    if table.find(name) is None:
        return np.zeros(len(table.frame), bool)
    text = table.column(name)
    folded = text.str.lower()
    table.refuse(~folded.isin([*YES, *NO, "", "na"]), text, "is neither yes nor no.")
    return folded.isin(YES).to_numpy()


def is_simulated(table: Table) -> bool:
    return bool(flags(table, "simulated").any())
