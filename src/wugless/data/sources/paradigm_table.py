"""Tables of paradigms: UniMorph's, or a user's own, with a row or a column for each cell."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

import pandas as pd

from wugless.data import limits, numerals
from wugless.data.counts import ATTRIBUTES, DEFECTIVE, NO_FORM
from wugless.data.sources.selection import Where, cell_name, features_of, listed
from wugless.data.table_layout import NOTES
from wugless.data.table_rows import WORKBOOKS
from wugless.data.tables import Table, TableSource, loosely, read_table, unified
from wugless.data.tally import Paradigm
from wugless.data.text_file import COMMENTS, File, blocks, first_lines, fold, nfc
from wugless.errors import InputError, unknown

DEF, MISSING = "#DEF#", "#MISSING#"
_NO_FORM = ("", "-", "--", "–", "—", "*", "?", DEF, MISSING)
_UNIMORPH = re.compile(r"[^\t]+\t[^\t]*\t[A-Z0-9][^\t;]*(?:[;|][^\t;]+)+(?:\t.*)?")


@dataclass(frozen=True, eq=False)
class Forms:
    """`rows` has the columns lexeme, cell, form and `DEFECTIVE`, and any others, loosely named."""

    rows: pd.DataFrame
    source: str
    tagged: bool = False  # whether cells are UniMorph's bundles of tags

    def chosen(self, pos: str | None, where: Where, cells: str | Sequence[str] | None) -> Self:
        """The rows of a part of speech that meet `where`, and lie in the named cells."""
        rows, values, tags = self.rows, dict(where.values), set(where.tags)
        if pos and self.tagged:
            tags.add({"verb": "v", "noun": "n"}.get(pos.casefold(), pos.casefold()))
        elif pos:
            values["pos"] = set(listed(pos.casefold()))
        for name, allowed in values.items():
            if loosely(name) not in rows:
                raise unknown(f"column of {self.source}", name, rows.columns)
            text = rows[loosely(name)].str.casefold()
            for value in sorted(allowed - set(text)):
                raise unknown(f"{name} in {self.source}", value, text.unique())
            rows = rows[text.isin(allowed)]
        parts = {cell: self._tags(cell) for cell in rows["cell"].unique()}
        for tag in sorted(tags.difference(*parts.values())):
            raise unknown(f"tag in {self.source}", tag, sorted(set().union(*parts.values())))
        rows = rows[rows["cell"].isin([cell for cell in parts if tags <= parts[cell]])]
        if rows.empty:
            raise InputError(f"{self.source}: no row meets all of --pos and --where.")
        if self.tagged:
            rows = rows.assign(cell=rows["cell"].map(_short_names(list(rows["cell"].unique()))))
        if cells is not None:
            known = {cell.casefold(): cell for cell in rows["cell"].unique()}
            for cell in listed(cells):
                if cell.casefold() not in known:
                    raise unknown("cell", cell, known.values())
            rows = rows[rows["cell"].isin([known[cell.casefold()] for cell in listed(cells)])]
        limits.paradigm_size(rows["lexeme"].nunique(), rows["cell"].nunique(), self.source)
        return replace(self, rows=rows)

    def _tags(self, cell: str) -> set[str]:
        whole = set(re.split(";" if self.tagged else "[;.]", cell.casefold()))
        return whole if self.tagged else whole | features_of(cell)

    def spellings(self) -> pd.Series:
        """Each row's folded form; empty where it has none."""
        form = self.rows["form"]
        return form.where(~form.isin(_NO_FORM), "").map(fold).astype(str)

    def homographs(self) -> set[str]:
        """The forms that stand in more than one place."""
        places = self.rows[["lexeme", "cell"]].assign(form=self.spellings()).drop_duplicates()
        return set(places["form"][places["form"].duplicated()])

    def attributes(self, names: Sequence[str]) -> pd.DataFrame:
        """By lexeme: the columns asked for or known to wugless, and the source's own labels."""
        rows = self.rows
        wanted = dict.fromkeys(map(loosely, (*ATTRIBUTES, *names)))
        columns = [name for name in wanted if name in rows and name not in (DEFECTIVE, NO_FORM)]
        frame = rows.groupby("lexeme", sort=False)[columns].first()
        frame = frame.set_axis(pd.Index(rows["lexeme"].unique(), name="lexeme"))
        for name, flags in ((DEFECTIVE, rows[DEFECTIVE]), (NO_FORM, rows["form"] == MISSING)):
            every = flags.groupby([rows["lexeme"], rows["cell"]], sort=False).all()
            if every.any():
                cells = (
                    every[every].reset_index(name="flag").groupby("lexeme")["cell"].agg("|".join)
                )
                frame[name] = cells.reindex(frame.index, fill_value="")
        return frame

    def paradigms(
        self, homographs: set[str], names: Sequence[str], phrases: bool
    ) -> list[Paradigm]:
        """A cell without a form is left out, as is one of several words unless `phrases`."""
        forms: dict[str, dict[str, set[str]]] = defaultdict(lambda: defaultdict(set))
        columns = (self.rows["lexeme"], self.rows["cell"], self.spellings())
        for lexeme, cell, form in zip(*(column.tolist() for column in columns), strict=True):
            if form and (phrases or " " not in form):
                forms[lexeme][cell].add(form)
        attributes = self.attributes(names).to_dict("index")
        return [Paradigm(name, attributes[name], own, homographs) for name, own in forms.items()]


def read_forms(source: TableSource, attributes: Sequence[str] = ()) -> Forms:
    """From a UniMorph file, or a table with `lexeme` and either `cell` and `form`, or the cells."""
    if not isinstance(source, pd.DataFrame) and _is_unimorph(file := File.of(source)):
        rows, name, tagged = _unimorph(file), file.name, True
    else:
        table = read_table(source)
        if table.find("lemma") and not table.find("lexeme"):
            table = table.renamed({"lexeme": "lemma"})
        rows = _long(table) if table.find("cell") else _wide(table, attributes)
        rows = rows.assign(form=rows["form"].str.split(r"\s*[/,;|~]\s*", regex=True))
        rows, name, tagged = rows.explode("form").astype(str), table.source, False
    rows = rows.reset_index(drop=True)
    return Forms(rows.assign(**{DEFECTIVE: rows["form"] == DEF}), name, tagged)


def _long(table: Table) -> pd.DataFrame:
    cell = unified(table.labels("cell"))
    own = {"lexeme": table.labels("lexeme"), "cell": cell, "form": table.column("form")}
    return pd.DataFrame({loosely(str(name)): text for name, text in table.frame.items()} | own)


def _wide(table: Table, attributes: Sequence[str]) -> pd.DataFrame:
    lexeme = table.labels("lexeme")
    named = set(map(loosely, ("lexeme", *ATTRIBUTES, *NOTES, *attributes)))
    others = [
        n for n in table.frame if loosely(n) in named or numerals.numeric(table.frame[n]).any()
    ]
    cells = table.frame.drop(columns=others)
    if cells.shape[1] < 2:
        raise InputError(
            f"{table.source}: a table of paradigms needs a column of forms for each cell, or the "
            "columns cell and form."
        )
    forms = cells.stack().rename_axis([None, "cell"]).reset_index("cell", name="form")
    return pd.DataFrame({loosely(n): table.frame[n] for n in others} | {"lexeme": lexeme}).join(
        forms
    )


def _is_unimorph(file: File) -> bool:
    head = [] if file.suffix in WORKBOOKS else first_lines(file)
    first = next((line for line in head if line.strip().count("\t") > 1), "")
    return _UNIMORPH.fullmatch(first) is not None


def _unimorph(file: File) -> pd.DataFrame:
    """Lemma, form and tags, with tabs between, and no header."""
    parts: list[pd.DataFrame] = []
    start = 1
    for block in blocks(file, limits.MAX_TABLE_BYTES):
        rows, text = [], nfc(block[:-1]).split("\n")
        for n, line in enumerate(text, start):
            fields = [field.strip() for field in line.split("\t")[:3]]
            if len(fields) == 3 and fields[0] and fields[2]:
                rows.append(fields)
            elif line.strip() and (rows or parts) and not line.startswith(COMMENTS):
                raise InputError(f"{file.name}, row {n}: it needs a lemma, a form and tags.")
        limits.within(limits.MAX_FORMS, (start := start + len(text)) - 1, "rows", file)
        parts.append(pd.DataFrame(rows, columns=["lexeme", "form", "cell"], dtype=str))
    frame = pd.concat(parts)
    first: dict[frozenset[str], str] = {}  # the order of tags makes no difference
    same = {
        cell: first.setdefault(frozenset(re.split("[;|]", cell)), cell.replace("|", ";"))
        for cell in frame["cell"].unique()
    }
    return frame.assign(cell=frame["cell"].map(same))


def _short_names(cells: list[str]) -> dict[str, str]:
    """Without the tags that all have: V;IND;PRS;1;SG is 1sg among the present indicatives."""
    tags = {cell: cell.split(";") for cell in cells}
    common = set.intersection(*map(set, tags.values())) - {"SG", "DU", "PL"}
    return {c: cell_name([t for t in own if t not in common] or own) for c, own in tags.items()}
