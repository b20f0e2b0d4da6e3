"""Telling whether a lexicon repeats a spelling's count, or splits it among its readings.

Counts from a tagged corpus belong to one cell each. Counts from a list of words are those of a
spelling, and stand in every cell and every lexeme that has it. The table shows which it holds:
rows with one spelling have the same count if it is repeated, and seldom if it is split.
"""

import numpy as np
import pandas as pd

from wugless.data.sources.diacritics import bare, standard
from wugless.data.sources.notes import examples, number_of
from wugless.data.tables.text_file import log

_LENGTH_AND_STRESS = "[ːˑˈˌ]"


def counted_once(rows: pd.DataFrame, source: str) -> pd.DataFrame:
    """The rows as `tally_forms` takes them: those that have the same tokens share a `form`.

    Parameters
    ----------
    rows
        The columns lexeme, cell, form (empty if there is none) and tokens (−1 if unknown).
    source
        The name of the data.

    Returns
    -------
    pd.DataFrame
        The same rows, with a number for a `form`, and `homograph` where another lexeme has it too.
    """
    spelt = standard(rows["form"].tolist()).split("\n")[: len(rows)]
    table = rows[["lexeme", "cell", "tokens"]].assign(spelling=spelt, row=np.arange(len(rows)))
    table["letters"] = pd.Series(bare(spelt), table.index, str)
    table["letters"] = table["letters"].str.replace(_LENGTH_AND_STRESS, "", regex=True)
    table = table[(table["letters"] != "") & (table["tokens"] >= 0)]

    spelling = "letters" if _repeated(table, ["lexeme", "letters"], "spelling") else "spelling"
    key = [spelling]
    if not _repeated(table, [spelling], "lexeme"):
        key.append("lexeme")
    if _repeated(table, ["lexeme", spelling], "cell") is False:
        key.append("cell")
        if _repeated(table, ["lexeme", "cell", spelling], "row") is False:
            key.append("row")

    # Rows with no tokens are joined too. Which cells are syncretic must not depend on the count.
    same = table.groupby([*key, "tokens"], sort=False)
    form = np.arange(len(rows))
    form[table["row"]] = same["row"].transform("first")
    homograph = np.zeros(len(rows), bool)
    homograph[table["row"]] = same["lexeme"].transform("nunique") > 1
    _note(table[(form[table["row"]] != table["row"]) & (table["tokens"] > 0)], source)
    return rows.assign(form=form, homograph=homograph)


def _repeated(table: pd.DataFrame, alike: list[str], differing: str) -> bool | None:
    """Whether rows that are `alike` but for `differing` mostly agree; None if there are no such.

    Small counts may agree by chance, so each group of rows weighs by the logarithm of its count.
    """
    rows = table[table.duplicated(alike, keep=False)]
    groups = rows.groupby(alike, sort=False).agg(
        kinds=(differing, "nunique"), least=("tokens", "min"), most=("tokens", "max")
    )
    groups = groups[(groups["kinds"] > 1) & (groups["most"] > 0)]
    if groups.empty:
        return None
    agree = groups["least"] == groups["most"]
    return bool(np.average(agree, weights=np.log1p(groups["most"])) > 0.5)


def _note(repeats: pd.DataFrame, source: str) -> None:
    if not repeats.empty:
        log.info(
            f"{source}: a count that stands in several rows of one spelling is counted once, as "
            f"in {examples(repeats['spelling'].unique())}. "
            f"That leaves out {number_of(len(repeats), 'repetition')}."
        )
