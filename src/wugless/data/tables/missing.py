"""Which entries of a table of trials stand for no value, and which only look as if they did."""

from collections.abc import Collection

import pandas as pd

from wugless.data.tables import numerals
from wugless.data.tables.flags import is_yes_or_no
from wugless.data.tables.table import Table
from wugless.data.tables.text_file import log
from wugless.numerics import Bools

# As R, Excel, pandas, JavaScript and SQL write a missing value. The letter case matters, since
# "none" is a common level, and "na" and "nan" are words.
_CODES = ("NA", "N/A", "n/a", "#N/A", "<NA>", "NaN", "None", "null", "NULL")
_ALSO_LEVELS = ("None", "null", "NULL")


def missing_entries(
    table: Table,
    name: str,
    levels: Collection[str] = (),
    remedy: str = "give it another name",
    answered: pd.Series | None = None,
) -> Bools:
    """Where a column of labels, words or answers has no value.

    Among words, a message names each spelling that was taken for missing. A column in which one
    is as likely to be a level is refused.

    Parameters
    ----------
    table, name
        The table, and the name of its column.
    levels
        Entries that are known to be real values, however they are spelt.
    remedy
        What the messages tell the user to do with a real level that was taken for missing.
    answered
        For a predictor, the rows that have a response. There, None or null may name a condition.
    """
    text = table.column(name)
    distinct = text[text != ""].drop_duplicates()
    suspect = numerals.absent(distinct) & ~distinct.isin(levels)
    values = pd.Series([*distinct[~suspect], *levels], dtype=str).drop_duplicates()
    codes = distinct[suspect]
    if numerals.mostly_numeric(values):
        codes = codes[codes != "none"]  # as in doses of none, 1 and 2
        return text.isin(["", *codes]).to_numpy(bool)
    ambiguous = pd.Series(False, codes.index)
    if not _are_answers(values):
        if (codes == "nan").any():
            log.warning(
                f"{table.source}: 'nan' in column '{text.name}' is read as a word. If it marks a "
                "missing value, write NA."
            )
        codes = codes[codes.isin(_CODES)]
        ambiguous = _may_be_levels(codes, values)
    if answered is not None:
        ambiguous |= codes.isin([*_ALSO_LEVELS, "none"]) & codes.isin(text[answered].unique())
    cause = (
        "may be a missing value, or a level like the others. If it is missing, write NA. If it is "
        f"a level, {remedy}."
    )
    table.refuse(ambiguous, codes, cause)
    for code in codes:
        log.warning(
            f"{table.source}: '{code}' in column '{text.name}' is read as a missing value. "
            f"If it is a real one, {remedy}."
        )
    return text.isin(["", *codes]).to_numpy(bool)


def _are_answers(values: pd.Series) -> bool:
    """Whether these are yes and no, beside which "none" or "nan" can only be no answer."""
    return len(values) > 1 and is_yes_or_no(values) and (values.str.len() > 1).all()


def _may_be_levels(codes: pd.Series, values: pd.Series) -> pd.Series:
    """None may be a level beside Up and Down, and so may null beside overt alone."""
    if len(values) == 1:
        return codes.isin(_ALSO_LEVELS)
    capitalised = values.str.istitle() & values.str.isalpha() & (values.str.len() > 1)
    all_capitalised = len(values) > 1 and capitalised.all()
    return (codes == "None") & all_capitalised
