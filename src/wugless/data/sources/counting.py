"""Counts from whatever a user has."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from wugless.data.counts.counts import Counts
from wugless.data.counts.frequencies import UNKNOWN, Scale
from wugless.data.counts.reading import read_counts
from wugless.data.counts.tally import Paradigm, tally
from wugless.data.sources import paradigm_table, paralex
from wugless.data.sources.file_kinds import Kind, expanded, kind_of
from wugless.data.sources.lexicon import Forms
from wugless.data.sources.matching import Spelling, check_spelling, count_russian, match
from wugless.data.sources.ngrams import Years
from wugless.data.sources.notes import examples, number_of
from wugless.data.sources.selection import Conditions, Files, Where, listed
from wugless.data.sources.treebank import count_treebank
from wugless.data.sources.word_counts import Corpus, WordCounts
from wugless.data.tables.table import TableSource, read_table
from wugless.data.tables.text_file import File, log
from wugless.errors import InputError

BUILT_IN = ("russian-verbs", "russian-nouns")
_TAKES = {
    Kind.TREEBANK: {"pos", "where", "cells"},
    Kind.PARALEX: {"pos", "where", "cells", "corpus_size", "per"},
    Kind.TABLE: {"cells", "corpus_size", "per"},
}


def count(
    sources: Files,
    *,
    paradigms: TableSource | None = None,
    pos: str | None = None,
    where: Conditions | None = None,
    cells: str | Sequence[str] | None = None,
    attributes: Sequence[str] = (),
    spelling: Spelling | None = None,
    floor: int | None = None,
    years: Years | None = None,
    corpus_size: float | None = None,
    per: float | None = None,
) -> Counts:
    """Make a table of counts from files of any kind, which is told from their contents.

    With `paradigms` this is `count_list`. Without, it is `count_treebank`, `read_paralex` or
    `read_counts`. An option left as None takes that function's default, and one that the function
    does not have is refused.

    Parameters
    ----------
    sources
        A file or a folder. There may be several, if they are treebanks or `paradigms` is given.
    paradigms
        Whose forms to count in a list of words: russian-verbs, russian-nouns, or a UniMorph,
        Paralex or other table.
    pos, where
        The part of speech, and conditions such as 'Mood=Ind', that choose tokens or rows.
    cells
        The cells to keep or, for a treebank, the features that make a cell.
    attributes
        Features or columns to keep for each lexeme.
    spelling
        With `paradigms`: 'exact' heeds all diacritics, and 'loose' none.
    floor
        The least count that is listed. A count under it becomes a range.
    years
        Those to count in Google Books Ngrams, as in '1990-2019'.
    corpus_size, per
        The words in the corpus, if frequencies are `per` so many: by default a million.
    """
    options = {
        "pos": pos,
        "where": where,
        "cells": cells,
        "spelling": spelling,
        "years": years,
        "corpus_size": corpus_size,
        "per": per,
    }
    given: dict[str, Any] = {name: value for name, value in options.items() if value is not None}
    if paradigms is not None:
        return count_list(sources, paradigms=paradigms, floor=floor, attributes=attributes, **given)
    files = expanded(sources)
    kind, *others = dict.fromkeys(map(kind_of, files))
    if kind not in _TAKES:
        raise InputError(
            f"{files[0].name} looks like {kind}, not a table with the header 'lexeme'. Say whose "
            f"forms to count with --paradigms: {', '.join(BUILT_IN)}, or a file of paradigms."
        )
    if others or (len(files) > 1 and kind != Kind.TREEBANK):
        raise InputError("Several files must all be treebanks, or be counted with --paradigms.")
    for name in sorted(set(given) - _TAKES[kind]):
        raise InputError(f"--{name.replace('_', '-')} does not apply to {kind}, as {files[0]} is.")
    if kind == Kind.TREEBANK:
        return count_treebank(files, attributes=attributes, **given).floored(floor or 1)
    if kind == Kind.PARALEX:
        counts = paralex.read_paralex(files[0], floor=floor, attributes=attributes, **given)
        return _having(counts, attributes)
    if cells is not None:
        given["cells"] = listed(cells)
    return read_counts(files[0], floor=floor or 1, attributes=attributes, **given)


def count_list(
    sources: Files,
    *,
    paradigms: TableSource,
    pos: str | None = None,
    where: Conditions = (),
    cells: str | Sequence[str] | None = None,
    attributes: Sequence[str] = (),
    spelling: Spelling | None = None,
    floor: int | None = None,
    years: Years | None = None,
    corpus_size: float | None = None,
    per: float = 1e6,
) -> Counts:
    """Count the forms of paradigms in frequency lists, concordances or Google Books Ngrams.

    A list does not say which reading of a spelling it counted. So a homograph gives its cell a
    range, and cells of a lexeme that share a spelling have only their sum counted. Lexemes without
    a listed form are left out.

    Parameters
    ----------
    sources
        The files, which are parts of one corpus.
    paradigms
        russian-verbs, russian-nouns, or a UniMorph, Paralex or other table.
    pos, where, cells
        Choose a part of that table. Its other rows still show which forms are homographs.
    attributes
        Columns of that table to keep.
    spelling
        'exact' heeds all diacritics, and 'loose' none. By default, those are heeded that the list
        writes. Russian spellings from before 1918 are counted unless it is 'exact'.
    floor
        The least count that is listed. By default that of the list, or 40 in Google's files.
    years
        Those to count in Google's files, as in '1990-2019'.
    corpus_size, per
        The words in the corpus, if frequencies are `per` so many.
    """
    check_spelling(spelling)
    corpus = Corpus(sources, floor, years, Scale(corpus_size, per))
    if not isinstance(paradigms, pd.DataFrame) and str(paradigms) in BUILT_IN:
        if pos or where:
            raise InputError(f"--pos and --where do not apply to {paradigms}; --cells does.")
        counts = _having(_count_russian(corpus, str(paradigms), spelling), attributes)
        return counts if cells is None else counts.select(listed(cells))
    if isinstance(paradigms, pd.DataFrame) or _kind(File.of(paradigms)) != Kind.PARALEX:
        every = paradigm_table.read_forms(paradigms, attributes)
    else:
        every = paralex.read_forms(File.of(paradigms))
    forms = every.chosen(pos, Where.parse(where), cells)
    wanted = forms.spellings().unique().tolist()
    if not wanted:
        raise InputError(f"{forms.source}: these cells have no forms.")
    spellings, words = match(wanted, every.spellings().unique().tolist(), corpus, spelling)
    found = every.paradigms(forms, spellings, attributes)
    counts = _tallied(found, _countable_cells(forms, found, words), words)
    _note_unlisted(forms.rows["lexeme"].unique().tolist(), counts)
    return _having(counts, attributes)


def _kind(file: File) -> Kind:
    try:
        return kind_of(file)
    except InputError as error:
        raise InputError(f"{error} The built-in paradigms are {' and '.join(BUILT_IN)}.") from None


def _having(counts: Counts, attributes: Sequence[str]) -> Counts:
    """The counts, unless an attribute that was asked for is not there."""
    for name in attributes:
        counts.attribute(name)
    return counts


def _count_russian(corpus: Corpus, name: str, spelling: Spelling | None) -> Counts:
    from wugless.data.russian import dictionary, nouns, verbs

    analyzer = dictionary.analyzer()
    part = nouns if name == "russian-nouns" else verbs
    is_candidate = part.candidates(analyzer)

    def choose(words: list[str]) -> list[str]:
        return [word if is_candidate(word) else "" for word in words]

    words = corpus.count(choose) if spelling == "exact" else count_russian(corpus, choose)
    return _tallied(list(part.paradigms(analyzer, words.tokens)), part.CELLS, words)


def _countable_cells(forms: Forms, paradigms: list[Paradigm], words: WordCounts) -> list[str]:
    """Those in which some lexeme has a form that the list could hold."""
    countable: set[str] = set()
    for paradigm in paradigms:
        for cell in paradigm.forms.keys() - countable:
            if any(words.tokens[form] != UNKNOWN for form in paradigm.forms[cell]):
                countable.add(cell)
    cells = forms.rows["cell"].unique().tolist()
    others = [cell for cell in cells if cell not in countable]
    if others and len(countable) < 2:
        raise InputError(
            f"{forms.source}: too few cells have a form that {words.source} could list. The "
            f"forms are such as {examples(forms.spellings().unique())}."
        )
    if others:
        log.info(f"{forms.source}: left out cells with no form to count: {', '.join(others)}.")
    return [cell for cell in cells if cell in countable]


def _tallied(paradigms: list[Paradigm], cells: Sequence[str], words: WordCounts) -> Counts:
    if not words.in_part:
        return tally(paradigms, cells, words.tokens, floor=words.floor, source=words.source)
    # The floor is over all years. In some of them, a listed form is exact however small its count
    # is, and an unlisted one is still under the floor.
    counts = tally(paradigms, cells, words.tokens, floor=1, source=words.source)
    presence = {form: UNKNOWN if n == UNKNOWN else words.floor for form, n in words.tokens.items()}
    exact = tally(paradigms, cells, presence, floor=1, source=words.source)
    exact = exact.take(exact.lexemes.get_indexer(counts.lexemes))
    floored = exact.floored(words.floor)
    upper = counts.upper + floored.upper - exact.upper
    unlisted_sets = exact.syncretic & (exact.syncretism.upper == 0)
    sums = np.where(unlisted_sets, words.floor - 1, counts.syncretism.upper)
    return replace(counts, upper=upper, syncretism=replace(counts.syncretism, upper=sums))


def _note_unlisted(lexemes: list[str], counts: Counts) -> None:
    kept = set(counts.lexemes)
    unlisted = [lexeme for lexeme in lexemes if lexeme not in kept]
    if unlisted:
        log.info(
            f"{counts.source}: left out {number_of(len(unlisted), 'lexeme')} with no listed form: "
            f"{examples(unlisted)}."
        )


def fill_counts(
    sheet: TableSource,
    sources: Files,
    *,
    spelling: Spelling | None = None,
    floor: int | None = None,
    years: Years | None = None,
    corpus_size: float | None = None,
    per: float = 1e6,
) -> pd.DataFrame:
    """Look up each form of a sheet in a corpus.

    Parameters
    ----------
    sheet
        A file or a DataFrame with a column `form`.
    sources
        The files to count in, which are parts of one corpus.
    spelling
        'exact' heeds all diacritics, and 'loose' none. By default, those are heeded that the list
        writes. Russian spellings from before 1918 are counted unless it is 'exact'.
    floor
        The least count that is listed. By default that of the list, or 40 in Google's files.
    years
        Those to count in Google's files, as in '1990-2019'.
    corpus_size, per
        The words in the corpus, if frequencies are `per` so many.

    Returns
    -------
    pd.DataFrame
        The sheet as text, with each form's `count` and `floor`. A form that the sources do not list
        has a count of 0, and one that they could not list has none.
    """
    check_spelling(spelling)
    table = read_table(sheet)
    written = table.labels("form").tolist()
    distinct = list(dict.fromkeys(written))
    corpus = Corpus(sources, floor, years, Scale(corpus_size, per))
    spellings, words = match(distinct, distinct, corpus, spelling)
    forms = pd.Series([spellings[form] for form in written])
    tokens = np.array([words.tokens[form] for form in forms], np.int64)
    once = tokens[~forms.duplicated()].clip(0).sum()
    log.info(
        f"Read {words.source}: {(tokens > 0).sum():,} of the {len(forms):,} forms in "
        f"{table.source} are listed, with {once:,} tokens; the floor is {words.floor:,}."
    )
    if not once:
        log.warning(f"Warning: {words.source} lists none of the forms. Is it the right corpus?")
    repeated = forms[forms.duplicated()].unique()
    if len(repeated):
        log.info(
            f"{table.source}: {words.source} cannot tell apart the rows of {examples(repeated)}. "
            "Each has all the tokens of its spelling."
        )
    exact = words.in_part & forms.isin(words.tokens) & (tokens < words.floor)
    counts = pd.array(tokens, "Int64") if UNKNOWN in tokens else tokens
    columns = {
        table.find("count") or "count": pd.Series(counts).mask(tokens == UNKNOWN),
        table.find("floor") or "floor": np.where(exact, 1, words.floor),
    }
    return table.frame.reset_index(drop=True).assign(**columns)
