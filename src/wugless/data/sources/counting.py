"""Counts from whatever a user has."""

from collections.abc import Sequence
from typing import Any

import pandas as pd

from wugless.data.counts import Counts
from wugless.data.counts_table import read_counts
from wugless.data.frequencies import Scale
from wugless.data.sources import paradigm_table, paralex
from wugless.data.sources.ngrams import Years
from wugless.data.sources.selection import Conditions, Files, Where, listed
from wugless.data.sources.treebank import count_treebank
from wugless.data.sources.word_counts import (
    PARALEX,
    TABLE,
    TREEBANK,
    count_words,
    expanded,
    kind_of,
)
from wugless.data.tables import TableSource, read_table
from wugless.data.tally import tally
from wugless.data.text_file import File, fold, log
from wugless.errors import InputError

BUILT_IN = ("russian-verbs", "russian-nouns")
_TAKES = {
    TREEBANK: {"pos", "where", "cells"},
    PARALEX: {"pos", "where", "cells", "corpus_size", "per"},
    TABLE: {"cells", "corpus_size", "per"},
}


def count(
    sources: Files, *, floor: int | None = None, attributes: Sequence[str] = (), **options: Any
) -> Counts:
    """Counts from files of any kind, which is told from their contents.

    The options are those of `count_list` if `paradigms` is given, and else of `count_treebank`,
    `read_paralex` or `read_counts`.
    """
    given = {name: value for name, value in options.items() if value is not None}
    if "paradigms" in given:
        return count_list(sources, floor=floor, attributes=attributes, **given)
    files = expanded(sources)
    kind, *others = dict.fromkeys(map(kind_of, files))
    if kind not in _TAKES:
        raise InputError(
            f"{files[0].name} has no header, and looks like {kind}. Say whose forms to count with "
            f"--paradigms: {', '.join(BUILT_IN)}, or a file of paradigms."
        )
    if others or (len(files) > 1 and kind != TREEBANK):
        raise InputError("Several files must all be treebanks, or be counted with --paradigms.")
    for name in sorted(set(given) - _TAKES[kind]):
        raise InputError(f"--{name.replace('_', '-')} does not apply to {kind}, as {files[0]} is.")
    if kind == TREEBANK:
        return count_treebank(files, attributes=attributes, **given).floored(floor or 1)
    if kind == PARALEX:
        return paralex.read_paralex(files[0], floor=floor, attributes=attributes, **given)
    if "cells" in given:
        given["cells"] = listed(given["cells"])
    return read_counts(files[0], floor=floor or 1, attributes=attributes, **given)


def count_list(
    sources: Files,
    *,
    paradigms: TableSource,
    pos: str | None = None,
    where: Conditions = (),
    cells: str | Sequence[str] | None = None,
    attributes: Sequence[str] = (),
    floor: int | None = None,
    years: Years | None = None,
    corpus_size: float | None = None,
    per: float = 1e6,
) -> Counts:
    """Count the forms of `paradigms` in frequency lists, concordances or Google Books Ngrams.

    `paradigms` is russian-verbs, russian-nouns, or a UniMorph, Paralex or other table, of which
    `pos`, `where` and `cells` choose a part. Its other rows still show which forms are homographs.
    The floor defaults to the least count in a list.
    """
    corpus: dict[str, Any] = {"floor": floor, "years": years, "scale": Scale(corpus_size, per)}
    if not isinstance(paradigms, pd.DataFrame) and str(paradigms) in BUILT_IN:
        if pos or where:
            raise InputError(f"--pos and --where do not apply to {paradigms}; --cells does.")
        counts = _count_russian(sources, str(paradigms), corpus)
        return counts if cells is None else counts.select(listed(cells))
    if isinstance(paradigms, pd.DataFrame) or _kind(File.of(paradigms)) != PARALEX:
        every = paradigm_table.read_forms(paradigms, attributes)
    else:
        every = paralex.read_forms(File.of(paradigms))
    forms = every.chosen(pos, Where.parse(where), cells)
    words = count_words(sources, (set(forms.spellings()) - {""}).__contains__, **corpus)
    found = forms.paradigms(every.homographs(), attributes, any(" " in w for w in words.tokens))
    counted = {cell for paradigm in found for cell in paradigm.forms}
    names = [cell for cell in forms.rows["cell"].unique() if cell in counted]
    return tally(found, names, words.tokens, floor=words.floor, source=words.source)


def _kind(file: File) -> str:
    try:
        return kind_of(file)
    except InputError as error:
        raise InputError(f"{error} The built-in paradigms are {' and '.join(BUILT_IN)}.") from None


def _count_russian(sources: Files, name: str, corpus: dict[str, Any]) -> Counts:
    from wugless.data.russian import dictionary, nouns, verbs

    analyzer, part = dictionary.analyzer(), nouns if name == "russian-nouns" else verbs
    words = count_words(sources, part.candidates(analyzer), **corpus)
    found = part.paradigms(analyzer, words.tokens)
    return tally(found, part.CELLS, words.tokens, floor=words.floor, source=words.source)


def fill_counts(
    sheet: TableSource,
    sources: Files,
    *,
    floor: int | None = None,
    years: Years | None = None,
    corpus_size: float | None = None,
    per: float = 1e6,
) -> pd.DataFrame:
    """The sheet, with the `count` of each `form` in the sources, and their `floor`.

    A form that they do not list has a count of 0. The other columns are kept, as text.
    """
    table = read_table(sheet)
    forms = [fold(form) for form in table.labels("form")]
    words = count_words(
        sources, set(forms).__contains__, floor=floor, years=years, scale=Scale(corpus_size, per)
    )
    counts = [words.tokens[form] for form in forms]
    log.info(
        f"Read {words.source}: {sum(map(bool, counts)):,} of the {len(forms):,} forms in "
        f"{table.source} are listed, with {sum(counts):,} tokens; the floor is {words.floor:,}."
    )
    if not any(counts):
        log.warning(f"Warning: {words.source} lists none of the forms. Is it the right corpus?")
    if repeated := len(forms) - len(set(forms)):
        log.info(f"{repeated:,} rows repeat a form, and each has all of its tokens.")
    columns = {table.find("count") or "count": counts, table.find("floor") or "floor": words.floor}
    return table.frame.assign(**columns).reset_index(drop=True)
