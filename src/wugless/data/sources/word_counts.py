"""The tokens of word forms, from any kind of corpus file."""

import re
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from wugless.data import limits
from wugless.data.frequencies import Scale
from wugless.data.sources import frequency_list, ngrams, paralex, treebank
from wugless.data.sources.frequency_list import Entries, Layout
from wugless.data.sources.selection import Files, files_of, name_of
from wugless.data.table_rows import WORKBOOKS
from wugless.data.tables import loosely, read_table
from wugless.data.text_file import COMMENTS, File, first_lines, fold, log
from wugless.errors import InputError

TREEBANK, NGRAMS, LIST, PARALEX, TABLE = (
    "a treebank", "Google Books Ngrams", "a frequency list", "a Paralex data set", "a table",
)  # fmt: skip


@dataclass(frozen=True)
class WordCounts:
    """Tokens by folded form. A form with fewer than `floor` tokens is not listed."""

    tokens: Counter[str]
    floor: int
    source: str


def expanded(sources: Files) -> list[File]:
    """The files named, with the treebanks in a folder in place of it."""
    files = []
    for file in files_of(sources):
        inside = map(file.beside, sorted(Path(file).glob("*")))
        files += [f for f in inside if f.suffix in treebank.SUFFIXES] or [file]
    return files_of(files)


def kind_of(file: File) -> str:
    """What a file holds, by its ending or else its first lines."""
    if Path(file).is_dir() or file.suffix == ".json":
        return PARALEX
    if file.suffix in (*WORKBOOKS, *treebank.SUFFIXES):
        return TABLE if file.suffix in WORKBOOKS else TREEBANK
    head = first_lines(file)
    first = next((line for line in head if not line.startswith(COMMENTS)), "")
    if re.fullmatch(treebank.TOKEN, first) and first.startswith("1") and not first[-1].isdigit():
        return TREEBANK
    if head and all(re.fullmatch(ngrams.LINE, line) for line in head[:3]):
        return NGRAMS
    headers = ({loosely(name.strip(' "')) for name in re.split("[,;\t]", line)} for line in head)
    if any({"form_id", "lexeme", "cell"} <= names for names in headers):
        return PARALEX
    if "lexeme" in file.columns or re.search(r"\blexeme\b", "\n".join(head[:5]), re.IGNORECASE):
        return TABLE
    return LIST if Layout.of(head) else TABLE


def count_words(
    sources: Files,
    keep: Callable[[str], object],
    *,
    floor: int | None = None,
    years: ngrams.Years | None = None,
    scale: Scale | None = None,
) -> WordCounts:
    """Add up the forms that are the same once folded, of those that `keep` accepts.

    The floor defaults to 40 for Google's files, to a list's least count, and to 1 for a corpus.
    """
    files, scale = expanded(sources), scale or Scale()
    kinds, source = [kind_of(file) for file in files], name_of(files)
    if years is not None and set(kinds) != {NGRAMS}:
        raise InputError(f"--years is for {NGRAMS}.")
    if scale.corpus_size is not None and {TREEBANK, NGRAMS} & set(kinds):
        raise InputError(f"--corpus-size is for frequencies per million; {source} has tokens.")
    span = ngrams.year_range(years)
    ngrams.warn_of_absent_parts(files)
    tokens: Counter[str] = Counter()
    floors = set()
    for file, kind in zip(files, kinds, strict=True):
        least = limits.MAX_COUNT
        for words, counts in _entries(file, kind, keep, span, scale):
            least = min(least, int(counts.min(initial=least)))
            for word, count in zip(words, counts.tolist(), strict=True):
                if keep(word):
                    tokens[word] += count
            limits.within(limits.MAX_FORMS, len(tokens), "distinct forms", source)
        floors.add({NGRAMS: ngrams.FLOOR, TREEBANK: 1, PARALEX: 1}.get(kind, max(least, 1)))
    limits.within(limits.MAX_COUNT, max(tokens.values(), default=0), "tokens of a form", source)
    if floor is None and len(floors) > 1:
        log.warning(
            f"Warning: the files' least counts run from {min(floors):,} to {max(floors):,}. They "
            "are taken as parts of one list. If they are different corpora, give --floor."
        )
    return WordCounts(tokens, min(floors) if floor is None else floor, source)


def _entries(
    file: File, kind: str, keep: Callable[[str], object], years: range, scale: Scale
) -> Iterator[Entries]:
    parts: Iterator[Entries]
    if kind in (TREEBANK, NGRAMS):
        found = (
            treebank.word_forms(file)
            if kind == TREEBANK
            else ngrams.ngram_counts(file, lambda ngram: bool(keep(fold(ngram))), years)
        )
        parts = ((list(part), np.array(list(part.values()), np.int64)) for part in found)
    elif kind == LIST and (layout := Layout.of(first_lines(file))):
        parts = frequency_list.streamed(file, layout, scale)
    elif kind == PARALEX:
        parts = iter([paralex.form_counts(file, scale)])
    else:
        parts = iter([frequency_list.tabled(read_table(file), scale)])
    for words, counts in parts:
        if words:
            yield fold("\n".join([" ".join(word.split()) for word in words])).split("\n"), counts
