"""The forms of lexemes in their cells, from whichever kind of file."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Self

import pandas as pd

from wugless.data import limits
from wugless.data.counts.counts import ATTRIBUTES, DEFECTIVE, NO_FORM
from wugless.data.counts.tally import Paradigm
from wugless.data.sources import unimorph
from wugless.data.sources.selection import Where, features_of, listed
from wugless.data.tables.table import loosely
from wugless.errors import InputError, unknown

DEF = "#DEF#"
MISSING = "#MISSING#"
NO_SUCH_FORM = (DEF, "-", "--", "–", "—", "*")
_NOT_KNOWN = (MISSING, "", "?")
_UNIMORPH_POS = {"verb": "v", "noun": "n"}


@dataclass(frozen=True, eq=False)
class Forms:
    """A lexicon, or a part of one.

    Parameters
    ----------
    rows
        The columns lexeme, cell, form and `DEFECTIVE`, which says whether the source calls this
        form so, and any others, loosely named. A part keeps the index of the whole.
    source
        The name of the file.
    tagged
        Whether cells are UniMorph's bundles of tags.
    """

    rows: pd.DataFrame
    source: str
    tagged: bool = False

    def chosen(self, pos: str | None, where: Where, cells: str | Sequence[str] | None) -> Self:
        """The rows of a part of speech that meet `where`, and lie in the named cells."""
        values = dict(where.values)
        tags = set(where.tags)
        if pos and self.tagged:
            tags.add(_UNIMORPH_POS.get(pos.casefold(), pos.casefold()))
        elif pos:
            values["pos"] = set(listed(pos.casefold()))
        rows = self.rows
        for name, allowed in values.items():
            rows = rows[self._has(rows, name, allowed)]
        parts = {cell: self._tags(cell) for cell in rows["cell"].unique()}
        for tag in sorted(tags.difference(*parts.values())):
            raise unknown(f"tag in {self.source}", tag, sorted(set().union(*parts.values())))
        rows = rows[rows["cell"].isin([cell for cell in parts if tags <= parts[cell]])]
        if rows.empty:
            raise InputError(f"{self.source}: no row meets all of --pos and --where.")
        if self.tagged:
            rows = unimorph.with_named_cells(rows, self.source)
        if cells is not None:
            known = {cell.casefold(): cell for cell in rows["cell"].unique()}
            for cell in listed(cells):
                if cell.casefold() not in known:
                    raise unknown("cell", cell, known.values())
            rows = rows[rows["cell"].isin([known[cell.casefold()] for cell in listed(cells)])]
        limits.paradigm_size(rows["lexeme"].nunique(), rows["cell"].nunique(), self.source)
        return replace(self, rows=rows)

    def _has(self, rows: pd.DataFrame, name: str, allowed: set[str]) -> pd.Series:
        """Which rows have an allowed value. A column of tags may have several in a row."""
        column = loosely(name)
        if column not in rows:
            raise unknown(f"column of {self.source}", name, rows.columns)
        text = rows[column].astype(str).str.casefold()
        values = {entry: {entry} for entry in text.unique()}
        if column.endswith("_tag"):
            values = {entry: set(re.split("[|;]", entry)) for entry in values}
        for value in sorted(allowed.difference(*values.values())):
            raise unknown(f"{name} in {self.source}", value, sorted(set().union(*values.values())))
        return text.isin([entry for entry, own in values.items() if own & allowed])

    def _tags(self, cell: str) -> set[str]:
        if self.tagged:
            return set(cell.casefold().split(";"))
        return set(re.split("[;.]", cell.casefold())) | features_of(cell)

    def spellings(self) -> pd.Series:
        """The forms of the rows that have one, without the * or ? of a doubtful form."""
        form = self.rows["form"]
        spelt = form[~form.isin([*NO_SUCH_FORM, *_NOT_KNOWN])].str.lstrip("*? ")
        return spelt[spelt != ""]

    def read_elsewhere(self, part: Self, spellings: pd.Series) -> pd.Series:
        """For each row of `part` that has a spelling, whether that has a reading outside its cells.

        Parameters
        ----------
        part
            The rows that are counted.
        spellings
            By row of the whole lexicon. Rows that have the same one cannot be told apart.
        """
        places = self.rows.groupby(["lexeme", "cell"], sort=False).ngroup()
        counted = places.isin(places[part.rows.index])[spellings.index]
        spelling = pd.factorize(spellings)[0]
        lexemes = self.rows["lexeme"][spellings.index].groupby(spelling).transform("nunique")
        outside = (lexemes > 1) | ~counted.groupby(spelling).transform("all")
        return outside[outside.index.isin(part.rows.index)]

    def attributes(self, names: Sequence[str]) -> pd.DataFrame:
        """By lexeme: the columns asked for or known to wugless, and the source's own labels."""
        rows = self.rows
        known = (*ATTRIBUTES, unimorph.OTHER_TAGS) if self.tagged else ATTRIBUTES
        wanted = dict.fromkeys(map(loosely, (*known, *names)))
        columns = [name for name in wanted if name in rows and name not in (DEFECTIVE, NO_FORM)]
        frame = rows.drop_duplicates("lexeme").set_index("lexeme", drop=False)[columns]
        for name, flags in ((DEFECTIVE, rows[DEFECTIVE]), (NO_FORM, rows["form"] == MISSING)):
            every = flags.groupby([rows["lexeme"], rows["cell"]], sort=False).all()
            if every.any():
                places = every[every].index.to_frame(index=False)
                cells = places.groupby("lexeme")["cell"].agg("|".join)
                frame[name] = cells.reindex(frame.index, fill_value="")
        return frame

    def paradigms(
        self, part: Self, spelling: Mapping[str, str], names: Sequence[str]
    ) -> list[Paradigm]:
        """The paradigms of a `part` of this lexicon, in a list's `spelling` of each form."""
        written = self.spellings()
        spellings = pd.Series([spelling[form] for form in written.tolist()], written.index, str)
        outside = self.read_elsewhere(part, spellings)
        homographs = set(spellings[outside.index[outside]].tolist())
        rows = part.rows.loc[outside.index]
        columns = (rows["lexeme"], rows["cell"], spellings[outside.index])
        forms: dict[str, dict[str, set[str]]] = defaultdict(lambda: defaultdict(set))
        for lexeme, cell, form in zip(*(column.tolist() for column in columns), strict=True):
            forms[lexeme][cell].add(form)
        attributes = part.attributes(names).to_dict("index")
        return [Paradigm(name, attributes[name], own, homographs) for name, own in forms.items()]
