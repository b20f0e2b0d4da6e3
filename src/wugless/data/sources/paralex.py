"""Paralex data sets (paralex-standard.org; Beniamine et al. 2023).

As the standard says, a frequency of 0 is a form that was not attested, and an empty one is a form
that was never counted. The mark #DEF# changes no count: it is carried along as a label.
"""

import json
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd

from wugless.data.counts import DEFECTIVE, Counts, Ints
from wugless.data.frequencies import Scale
from wugless.data.limits import MAX_COUNT
from wugless.data.plain_text import read_text
from wugless.data.sources.paradigm_table import DEF, Forms
from wugless.data.sources.selection import Conditions, Where
from wugless.data.tables import Table, loosely, read_table, unified
from wugless.data.text_file import File, FileSource
from wugless.errors import InputError, unknown

_TABLES = ("forms", "frequencies", "lexemes")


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
    """Counts from a data set's folder, its package.json, or its table of forms.

    They come from the frequencies table if it counts forms or cells of lexemes, and else from the
    forms table. `where='source=NAME'` chooses among its sources. A cell that it does not list is
    unknown, unless a `floor` says that it lies under that. Overabundant forms are added up.
    """
    file, conditions, scale = File.of(source), Where.parse(where), Scale(corpus_size, per)
    tables = _tables(file)
    forms = _forms(tables, file)
    measured = _frequencies(tables, conditions.values.pop("source", None), scale, floor is not None)
    forms = forms.chosen(pos, conditions, cells)
    frame, names = forms.attributes(attributes), pd.Index(forms.rows["cell"].unique())
    at = frame.index.get_indexer(measured["lexeme"]), names.get_indexer(measured["cell"])
    kept = (at[0] >= 0) & (at[1] >= 0)
    if "form_id" in measured:
        kept &= measured["form_id"].isin(forms.rows["form_id"]).to_numpy()
    at, tokens = (at[0][kept], at[1][kept]), measured["tokens"].to_numpy()[kept]
    lower = np.zeros((len(frame), len(names)), np.int64)
    np.add.at(lower, at, np.maximum(tokens, 0))
    open_ = np.ones(lower.shape, bool)
    open_[at] = False
    open_[at[0][tokens < 0], at[1][tokens < 0]] = True
    if open_.all():
        raise InputError(f"{forms.source}: the frequencies of these cells are all empty.")
    upper = np.where(open_, MAX_COUNT, lower)
    counts = Counts.between(lower, upper, open_, list(names), frame, forms.source)
    return counts.floored(scale.floor(lower) if floor is None else floor)


def read_forms(file: File) -> Forms:
    """The paradigms alone, as they are spelt."""
    tables = _tables(file)
    tables["forms"][0].column("orth_form")
    return _forms(tables, file)


def form_counts(file: File, scale: Scale) -> tuple[list[str], Ints]:
    """The spellings that have a frequency, and their tokens."""
    measured = _frequencies(_tables(file), None, scale, False)
    rows = measured.merge(read_forms(file).rows, on="form_id" if "form_id" in measured else None)
    rows = rows[rows["tokens"] >= 0]
    return rows["form"].tolist(), rows["tokens"].to_numpy()


def _tables(file: File) -> dict[str, list[Table]]:
    """Each table, in the parts that it is cut into."""
    path = Path(file)
    if path.is_dir():
        found = sorted(path.glob("*package.json")) or sorted(path.glob("*forms.csv*"))
        if len(found) != 1:
            raise InputError(
                f"{file} is a folder, but not of CoNLL-U files or of one Paralex data set."
            )
        path = found[0]
    if path.suffix.lower() == ".json":
        paths = _resources(path)
    else:
        beside = {name: path.with_name(path.name.replace("forms", name)) for name in _TABLES}
        paths = {n: [p] for n, p in beside.items() if n == "forms" or (p != path and p.exists())}
    return {
        name: [
            read_table(replace(file, path=p) if name == "forms" else file.beside(p)) for p in own
        ]
        for name, own in paths.items()
    }


def _resources(path: Path) -> dict[str, list[Path]]:
    text = read_text(path)
    try:
        resources = {r["name"]: r for r in json.loads(text)["resources"] if r["name"] in _TABLES}
        parts = {
            name: [*np.atleast_1d(r["path"]), *r.get("extrapaths", ())]
            for name, r in resources.items()
        }
        paths = {name: [path.parent / p for p in own] for name, own in parts.items() if own}
        paths["forms"]
    except (ValueError, KeyError, TypeError, RecursionError):
        raise InputError(f"{path} is not a Paralex package with a table of forms.") from None
    return paths


def _joined(parts: list[Table]) -> pd.DataFrame:
    frames = [pd.DataFrame({loosely(str(n)): c for n, c in t.frame.items()}) for t in parts]
    return pd.concat(frames, ignore_index=True).fillna("")


def _forms(tables: dict[str, list[Table]], file: File) -> Forms:
    for table in tables["forms"]:
        for name in ("form_id", "lexeme", "cell"):
            text = table.labels(name)
            table.refuse(text.duplicated() & (name == "form_id"), text, "is repeated.")
    rows = _joined(tables["forms"])
    rows["cell"] = unified(rows["cell"])
    spelt = rows.reindex(columns=["orth_form", "phon_form", "defectiveness_tag"], fill_value="")
    rows["form"] = spelt["orth_form" if "orth_form" in rows else "phon_form"]
    rows[DEFECTIVE] = (spelt == DEF).any(axis=1) | (spelt["defectiveness_tag"] != "")
    if "lexemes" in tables:
        for table in tables["lexemes"]:
            table.labels("lexeme_id")
        lexemes = _joined(tables["lexemes"]).drop_duplicates("lexeme_id").set_index("lexeme_id")
        for name in lexemes.columns.difference(rows.columns):
            rows[name] = rows["lexeme"].map(lexemes[name]).fillna("")
    return Forms(rows, Path(file).resolve().name)


def _frequencies(
    tables: dict[str, list[Table]], sources: set[str] | None, scale: Scale, floored: bool
) -> pd.DataFrame:
    """Lexeme, cell, tokens (−1 if unknown), and form_id if forms were counted one by one."""
    forms = _joined(tables["forms"]).reindex(columns=["form_id", "lexeme", "cell"], fill_value="")
    parts = tables.get("frequencies", [])
    own = _measured(parts, scale) if parts else pd.DataFrame()
    own = own.reindex(columns=["form", "lexeme", "cell", "source", "tokens"], fill_value="")
    cells = unified(pd.concat([forms["cell"], own["cell"]])).to_numpy()
    forms["cell"], own["cell"] = cells[: len(forms)], cells[len(forms) :]
    own = own[(own["form"] != "") | ((own["lexeme"] != "") & (own["cell"] != ""))]
    if own.empty:
        if not tables["forms"][0].find("frequency") or sources:
            raise InputError(
                f"{tables['forms'][0].source} has no frequencies of forms"
                f"{' by source' if sources else ''}. To count its forms in a corpus, give a "
                "frequency list, and this data set as --paradigms."
            )
        return forms.assign(tokens=_measured(tables["forms"], scale)["tokens"])
    known = own["source"].str.casefold()
    for name in sorted((sources or set()) - set(known)):
        raise unknown("source of frequencies", name, own["source"].unique())
    if known.nunique() > 1 and len(sources or ()) != 1:
        raise InputError(
            f"{parts[0].source} has frequencies from several sources. Choose one with --where "
            f"source=NAME: {', '.join(own['source'].unique()[:20])}."
        )
    own = own[known.isin(sources or set(known))]
    if (own["form"] != "").any():  # totals by cell may stand beside them
        own, keys = own[own["form"] != ""].rename(columns={"form": "form_id"}), ["form_id"]
    else:
        keys = ["lexeme", "cell"]
    if own.duplicated(keys).any():
        what = " ".join(own.loc[own.duplicated(keys).idxmax(), keys])
        raise InputError(f"{parts[0].source} has two frequencies for '{what}' from one source.")
    places = forms if keys == ["form_id"] else forms[keys].drop_duplicates()
    rows = places.merge(own[[*keys, "tokens"]], how="left", on=keys)
    return rows.assign(tokens=rows["tokens"].fillna(0 if floored else -1).astype(np.int64))


def _measured(parts: list[Table], scale: Scale) -> pd.DataFrame:
    """The standard's examples call the column 'value', and its schema 'frequency'."""
    tokens = [scale.tokens(t, t.find("value") or "frequency", empty=-1) for t in parts]
    return _joined(parts).assign(tokens=np.concatenate(tokens))
