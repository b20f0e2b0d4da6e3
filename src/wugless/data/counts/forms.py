"""Long tables of counts that spell out their forms, and so show which cells are syncretic."""

import numpy as np
import pandas as pd

from wugless.data.counts.counts import DEFECTIVE, Counts
from wugless.data.counts.frequencies import UNKNOWN, Scale
from wugless.data.counts.tally import tally_forms
from wugless.data.sources.lexicon import DEF, Forms
from wugless.data.sources.repeated_counts import counted_once
from wugless.data.tables.table import Table

FORM_HEADERS = ("form", "orth_form", "wordform", "word_form", "word")


def form_header(table: Table) -> str | None:
    """The column of forms, if there is one. One that never varies within a lexeme cites it."""
    for name in FORM_HEADERS:
        header = table.find(name)
        if header and table.frame[header].groupby(table.column("lexeme")).nunique().max() > 1:
            return header
    return None


def refuse_repeated_counts(table: Table, header: str, scale: Scale) -> None:
    """For a table with ranges of its own, which must also mark its syncretic cells itself."""
    rows = _rows(table, header, scale)
    plain = np.ones(len(rows), bool)
    for detail in filter(table.find, ("lower", "upper")):
        plain &= table.missing(detail) | (table.column(detail) == table.column("count")).to_numpy()
    table.refuse(
        rows.duplicated(["lexeme", "form"]).to_numpy() & plain,
        table.frame[header],
        "has the same count in another cell of its lexeme. In a table with ranges, give cells "
        "that share their tokens the same mark in a column 'syncretic'.",
    )


def counts_of_forms(table: Table, header: str, scale: Scale, attributes: pd.DataFrame) -> Counts:
    """Count each token once. The mark #DEF# in place of a form is kept as a label.

    Parameters
    ----------
    table
        The columns lexeme, cell and count, and the forms under `header`.
    scale
        How its numbers become tokens.
    attributes
        A row for each lexeme, indexed by it.
    """
    rows = _rows(table, header, scale)
    cells = rows["cell"].unique().tolist()

    # A cell without a row has no tokens.
    places = pd.MultiIndex.from_product([attributes.index, cells], names=["lexeme", "cell"])
    listed = pd.MultiIndex.from_frame(rows[["lexeme", "cell"]])
    unlisted = places.difference(listed, sort=False).to_frame(index=False)
    unlisted = unlisted.assign(form=len(rows) + np.arange(len(unlisted)), tokens=0, homograph=False)

    labels = _forms(table, header).attributes(())
    attributes = attributes.join(labels.drop(columns=attributes.columns, errors="ignore"))
    rows = pd.concat([rows, unlisted], ignore_index=True)
    return tally_forms(rows, cells, attributes, source=table.source)


def _rows(table: Table, header: str, scale: Scale) -> pd.DataFrame:
    """The table's rows, of which those that repeat one spelling's tokens share a `form`."""
    forms = _forms(table, header)
    rows = forms.rows.assign(
        form=forms.spellings().reindex(forms.rows.index, fill_value=""),
        tokens=scale.tokens(table, "count", empty=UNKNOWN),
    )
    return counted_once(rows, table.source)


def _forms(table: Table, header: str) -> Forms:
    rows = pd.DataFrame({name: table.column(name) for name in ("lexeme", "cell")})
    rows["form"] = table.frame[header]
    rows[DEFECTIVE] = rows["form"] == DEF
    return Forms(rows.reset_index(drop=True), table.source)
