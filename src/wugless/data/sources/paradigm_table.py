"""Tables of paradigms: UniMorph's, or a user's own, with a row or a column for each cell."""

from collections.abc import Sequence

import pandas as pd

from wugless.data.counts.counts import ATTRIBUTES, DEFECTIVE
from wugless.data.sources import unimorph
from wugless.data.sources.lexicon import NO_SUCH_FORM, Forms
from wugless.data.tables import numerals
from wugless.data.tables.flags import NO, YES
from wugless.data.tables.layout import NOTES
from wugless.data.tables.table import Table, TableSource, loosely, read_table, unified
from wugless.data.tables.text_file import File, log
from wugless.errors import InputError, unknown

_BETWEEN_VARIANTS = r"\s*[/,;|~]\s*"


def read_forms(source: TableSource, attributes: Sequence[str] = ()) -> Forms:
    """From a UniMorph file, or a table with `lexeme` and either `cell` and `form`, or the cells."""
    if not isinstance(source, pd.DataFrame) and unimorph.is_unimorph(File.of(source)):
        file = File.of(source)
        return Forms(_labelled(unimorph.read_rows(file), file.name), file.name, tagged=True)
    table = read_table(source)
    if table.find("lemma") and not table.find("lexeme"):
        table = table.renamed({"lexeme": "lemma"})
    rows = _long(table) if table.find("cell") else _wide(table, attributes)
    rows["form"] = rows["form"].str.split(_BETWEEN_VARIANTS, regex=True)
    return Forms(_labelled(rows.explode("form").astype(str), table.source), table.source)


def _long(table: Table) -> pd.DataFrame:
    cell = unified(table.labels("cell"))
    own = {"lexeme": table.labels("lexeme"), "cell": cell, "form": table.column("form")}
    return pd.DataFrame({loosely(str(name)): text for name, text in table.frame.items()} | own)


def _wide(table: Table, attributes: Sequence[str]) -> pd.DataFrame:
    lexeme = table.labels("lexeme")
    named = set(map(loosely, ("lexeme", *ATTRIBUTES, *NOTES, *attributes)))
    free = [name for name in table.frame if loosely(name) not in named]
    numeric = [name for name in free if numerals.numeric(table.frame[name]).any()]
    cells = [name for name in free if name not in numeric]
    if len(cells) < 2:
        raise InputError(
            f"{table.source}: a table of paradigms needs a column of forms for each cell, or the "
            "columns cell and form."
        )
    if numeric:
        log.info(f"{table.source}: columns with numbers are not cells: {', '.join(numeric)}.")
    labels = table.find(DEFECTIVE)
    if labels is not None:
        text = table.frame[labels]
        table.refuse(text.str.lower().isin(YES) & ~text.isin(cells), text, "must name a cell.")
    forms = table.frame[cells].stack().rename_axis([None, "cell"]).reset_index("cell", name="form")
    others = {loosely(name): table.frame[name] for name in table.frame if name not in cells}
    return pd.DataFrame(others | {"lexeme": lexeme}).join(forms)


def _labelled(rows: pd.DataFrame, source: str) -> pd.DataFrame:
    """Rows are defective if they have a dash for a form, or the column `defective` says so.

    That column has yes or no for its row, or names cells of the lexeme. A cell that is named but
    has no row is given one.
    """
    rows = rows.reset_index(drop=True)
    dashed = rows["form"].isin(NO_SUCH_FORM)
    if DEFECTIVE not in rows:
        return rows.assign(**{DEFECTIVE: dashed})
    text = rows[DEFECTIVE].str.casefold()
    cells = {cell.casefold(): cell for cell in rows["cell"].unique()}
    yes = text.isin(set(YES).difference(cells))
    no = text.isin({*NO, *numerals.NOT_AVAILABLE, *NO_SUCH_FORM}.difference(cells))
    named = rows.assign(cell=text.str.split(r"\s*[|,;]\s*", regex=True))[~yes & ~no].explode("cell")
    for name in sorted(set(named["cell"]).difference(cells)):
        raise unknown(f"cell in the column {DEFECTIVE} of {source}", name, cells.values())
    named = named.assign(cell=named["cell"].map(cells), form="").astype(str)
    named = named.drop_duplicates(["lexeme", "cell"])
    places = pd.MultiIndex.from_frame(rows[["lexeme", "cell"]])
    named_places = pd.MultiIndex.from_frame(named[["lexeme", "cell"]])
    rows[DEFECTIVE] = dashed | yes | places.isin(named_places)
    rowless = named[~named_places.isin(places)].assign(**{DEFECTIVE: True})
    return pd.concat([rows, rowless], ignore_index=True)
