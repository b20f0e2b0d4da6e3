"""Paralex data sets (paralex-standard.org; Beniamine et al. 2023).

As the standard says, a frequency of 0 is a form that was not attested, and an empty one is a form
that was never counted. The mark #DEF# changes no count: it is carried along as a label.
"""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import pandas as pd

from wugless.data.counts.counts import DEFECTIVE, Counts
from wugless.data.counts.frequencies import UNKNOWN, Scale
from wugless.data.counts.tally import tally_forms
from wugless.data.sources.lexicon import DEF, Forms
from wugless.data.sources.notes import examples, number_of
from wugless.data.sources.paralex_package import Tables, read_tables
from wugless.data.sources.repeated_counts import counted_once
from wugless.data.sources.selection import Conditions, Where
from wugless.data.tables.table import Table, loosely, unified
from wugless.data.tables.text_file import File, FileSource, log
from wugless.errors import InputError, unknown
from wugless.numerics import Ints

_PLACE = ["lexeme", "cell"]


def read_paralex(
    source: FileSource,
    *,
    pos: str | None = None,
    where: Conditions = (),
    cells: str | Sequence[str] | None = None,
    attributes: Sequence[str] = (),
    floor: int | None = None,
    corpus_size: float | None = None,
    per: float = 1e6,
) -> Counts:
    """Counts from a Paralex data set, with each token counted once.

    They come from the frequencies table if it counts forms or cells of lexemes, and else from the
    forms table. Overabundant forms are added up.

    Parameters
    ----------
    source
        The data set's folder, its package.json, or its table of forms.
    pos, where, cells
        Choose rows. `where='source=NAME'` chooses among the sources of frequencies.
    attributes
        Columns of the forms or the lexemes to keep.
    floor
        The least count that is listed. With it, a form that the frequencies table lacks lies under
        the floor; without it, its count is unknown.
    corpus_size, per
        The words in the corpus, if frequencies are `per` so many.

    References
    ----------
    Beniamine et al. (2023), and the standard at paralex-standard.org.
    """
    file = File.of(source)
    conditions = Where.parse(where)
    scale = Scale(corpus_size, per)
    tables = read_tables(file)
    every = _forms(tables, file)
    unlisted = UNKNOWN if floor is None else 0
    measured = _measured(tables, every, conditions.values.pop("source", None), scale, unlisted)
    forms = every.chosen(pos, conditions, cells)

    rows = _each_token_once(measured, every.source)
    homograph = every.read_elsewhere(forms, rows["form"])
    # The total of a cell includes the tokens of any variant that was not chosen.
    left_out = rows[rows["of_cell"]].drop(index=forms.rows.index, errors="ignore")
    rows = rows.loc[forms.rows.index]
    rows["homograph"] = homograph | rows["form"].isin(left_out["form"])
    rows = _in_one_analysis(rows, forms)
    if (rows["tokens"] == UNKNOWN).all():
        raise InputError(f"{forms.source}: the frequencies of these cells are all empty.")
    names = list(forms.rows["cell"].unique())
    counts = tally_forms(rows, names, forms.attributes(attributes), source=forms.source)
    if floor is None:
        floor = scale.floor(rows["tokens"].to_numpy())
    return counts.floored(floor)


def read_forms(file: File) -> Forms:
    """The paradigms alone, as they are spelt."""
    return _spelt_forms(read_tables(file), file)


def form_counts(file: File, scale: Scale) -> tuple[list[str], Ints]:
    """Each spelling's tokens. Those of variants that were counted together are unknown."""
    tables = read_tables(file)
    forms = _spelt_forms(tables, file)
    measured = _measured(tables, forms, None, scale, UNKNOWN)
    rows = _in_one_analysis(_each_token_once(measured, forms.source), forms)
    spellings = forms.spellings()
    rows = rows.join(spellings.rename("spelling"), how="inner")
    rows.loc[measured["form"][rows.index] != rows["spelling"], "tokens"] = UNKNOWN
    rows = rows[~rows.duplicated("form") | (rows["tokens"] == UNKNOWN)]
    return rows["spelling"].tolist(), rows["tokens"].to_numpy()


def _spelt_forms(tables: Tables, file: File) -> Forms:
    table = tables["forms"][0]
    if table.find("phon_form") and not table.find("orth_form"):
        sounds = examples(table.column("phon_form").tolist())
        raise InputError(
            f"{table.source} has no column 'orth_form'. Its forms are in phonetic symbols "
            f"({sounds}), which cannot be matched with spelt words."
        )
    table.column("orth_form")  # refuses a table that lacks it
    return _forms(tables, file)


def _joined(parts: list[Table]) -> pd.DataFrame:
    frames = [pd.DataFrame({loosely(str(n)): c for n, c in t.frame.items()}) for t in parts]
    return pd.concat(frames, ignore_index=True).fillna("")


def _column(rows: pd.DataFrame, name: str) -> pd.Series:
    """Empty if there is no such column."""
    return rows[name] if name in rows else pd.Series("", rows.index, str)


def _forms(tables: Tables, file: File) -> Forms:
    for table in tables["forms"]:
        ids = table.labels("form_id")
        table.refuse(ids.duplicated(), ids, "is repeated.")
        table.labels("lexeme")
        table.labels("cell")
    rows = _joined(tables["forms"])
    rows["cell"] = unified(rows["cell"])
    spelt = _column(rows, "orth_form")
    sounds = _column(rows, "phon_form")
    rows["form"] = spelt if "orth_form" in rows else sounds
    rows[DEFECTIVE] = (spelt == DEF) | (sounds == DEF) | (_column(rows, "defectiveness_tag") != "")
    if "lexemes" in tables:
        for table in tables["lexemes"]:
            table.labels("lexeme_id")
        lexemes = _joined(tables["lexemes"]).drop_duplicates("lexeme_id").set_index("lexeme_id")
        for name in lexemes.columns.difference(rows.columns):
            rows[name] = rows["lexeme"].map(lexemes[name]).fillna("")
    return Forms(rows, Path(file).resolve().name)


def _measured(
    tables: Tables, forms: Forms, sources: set[str] | None, scale: Scale, unlisted: int
) -> pd.DataFrame:
    """For each row of the forms: its lexeme, cell, form and tokens.

    Where only the cell was counted, `of_cell` is true, and each of its rows has the cell's tokens
    and all of its forms.
    """
    rows = forms.rows[_PLACE].assign(of_cell=False)
    rows["form"] = forms.spellings().reindex(rows.index, fill_value="")
    listed = _frequencies(tables.get("frequencies", []), forms, sources, scale)
    if listed.empty:
        if not tables["forms"][0].find("frequency") or sources:
            lacking = "frequencies of forms by source" if sources else "frequencies of forms"
            raise InputError(
                f"{tables['forms'][0].source} has no {lacking}. To count its forms in a corpus, "
                "give a frequency list, and this data set as --paradigms."
            )
        tokens = [scale.tokens(part, "frequency", empty=UNKNOWN) for part in tables["forms"]]
        return rows.assign(tokens=np.concatenate(tokens))

    by_form = listed[listed["form"] != ""].set_index("form")["tokens"]
    by_cell = listed[listed["form"] == ""].set_index(_PLACE)["tokens"]
    own = by_form.reindex(forms.rows["form_id"]).set_axis(rows.index)
    total = by_cell.reindex(pd.MultiIndex.from_frame(rows[_PLACE])).set_axis(rows.index)
    complete = (own >= 0).groupby([rows["lexeme"], rows["cell"]]).transform("all")
    rows["of_cell"] = ~complete & (total >= 0)
    tokens_listed = total.where(rows["of_cell"], own.fillna(total))
    rows["tokens"] = tokens_listed.fillna(unlisted).astype(np.int64)
    variants = rows[rows["of_cell"] & rows.duplicated(_PLACE, keep=False)].groupby(_PLACE)["form"]
    together = variants.transform(lambda own: " | ".join(sorted(set(own))))
    rows.loc[together.index, "form"] = together
    return rows


def _frequencies(
    parts: list[Table], forms: Forms, sources: set[str] | None, scale: Scale
) -> pd.DataFrame:
    """One source's tokens of each `form`, and of each `lexeme` and `cell` where that is empty."""
    if not parts:
        return pd.DataFrame()
    name = parts[0].source
    joined = _joined(parts)
    rows = pd.DataFrame({key: _column(joined, key) for key in ("form", *_PLACE, "source")})
    rows["cell"] = unified(pd.concat([forms.rows["cell"], rows["cell"]])).iloc[len(forms.rows) :]
    rows["tokens"] = np.concatenate([_tokens(part, scale) for part in parts])
    usable = (rows["form"] != "") | (rows[_PLACE] != "").all(axis=1)
    if not usable.all():
        log.info(
            f"{name}: skipped {number_of((~usable).sum(), 'total')} of a whole lexeme or cell."
        )
    rows = rows[usable]
    if rows.empty:
        return rows

    known = rows["source"].str.casefold()
    for source in sorted((sources or set()) - set(known)):
        raise unknown("source of frequencies", source, rows["source"].unique())
    if known.nunique() > 1 and len(sources or ()) != 1:
        raise InputError(
            f"{name} has frequencies from several sources. Choose one with --where "
            f"source=NAME: {', '.join(rows['source'].unique()[:20])}."
        )
    rows = rows[known.isin(sources or set(known))]
    what = rows["form"].where(rows["form"] != "", rows["lexeme"] + " " + rows["cell"])
    for repeated in what[what.duplicated()]:
        raise InputError(f"{name} has two frequencies for '{repeated}' from one source.")
    places = forms.rows["lexeme"] + " " + forms.rows["cell"]
    strays = what[~what.isin(forms.rows["form_id"]) & ~what.isin(places)].tolist()
    if strays:
        log.warning(
            f"Warning: skipped {number_of(len(strays), 'row')} of {name} that the table of forms "
            f"lacks: {examples(strays)}."
        )
    return rows


def _tokens(frequencies: Table, scale: Scale) -> Ints:
    """The standard's schema calls the column 'frequency', and its examples 'value'."""
    name = frequencies.find("frequency") or frequencies.find("value") or "frequency"
    return scale.tokens(frequencies, name, empty=UNKNOWN)


def _each_token_once(measured: pd.DataFrame, source: str) -> pd.DataFrame:
    """Rows with the same tokens share a `form`, as do those of a cell that was counted whole."""
    rows = counted_once(measured, source)
    first = rows.groupby(_PLACE, sort=False)["form"].transform("first")
    return rows.assign(form=first.where(rows["of_cell"], rows["form"]))


def _in_one_analysis(rows: pd.DataFrame, forms: Forms) -> pd.DataFrame:
    """Analyses describe the same tokens. Each cell keeps the one that accounts for most of them."""
    tags = _column(forms.rows, "analysis_tag")
    tagged = rows.assign(analysis=tags.str.split("[|;]", regex=True))[tags != ""]
    if tagged.empty:
        return rows
    tagged = tagged.explode("analysis")
    sums = tagged.groupby([*_PLACE, "analysis"], sort=False)["tokens"].sum()
    fullest = sums.sort_values(ascending=False, kind="stable").groupby(_PLACE).head(1)
    kept = pd.MultiIndex.from_frame(tagged[[*_PLACE, "analysis"]]).isin(fullest.index)
    others = tagged.index.difference(tagged.index[kept])
    if len(others):
        log.info(
            f"{forms.source}: skipped {number_of(len(others), 'row')} with another analysis of "
            "a cell that is counted."
        )
    return rows.drop(index=others)
