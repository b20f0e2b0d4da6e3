"""The tokens of word forms, from any kind of corpus file."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field

import numpy as np

from wugless.data import limits
from wugless.data.counts.frequencies import UNKNOWN, Scale
from wugless.data.sources import conllu, frequency_list, ngrams, paralex
from wugless.data.sources.alphabet import Alphabet
from wugless.data.sources.diacritics import standard
from wugless.data.sources.file_kinds import Kind, expanded, kind_of
from wugless.data.sources.frequency_list import Entries, Layout
from wugless.data.sources.selection import Files, name_of
from wugless.data.tables.table import read_table
from wugless.data.tables.text_file import File, first_lines
from wugless.errors import InputError

_SAMPLE = 1_000  # words from the head of each file
_MOST_REPEATED = 0.05  # of those, among the parts of one list

# Takes folded words, and gives the spelling to count each under: an empty one to pass it over.
type Chooser = Callable[[list[str]], list[str]]


@dataclass(frozen=True)
class WordCounts:
    """The listed words that were chosen.

    Parameters
    ----------
    tokens
        The tokens of each, or `UNKNOWN`.
    floor
        A word with fewer tokens is not listed.
    source
        The name of the files.
    alphabet
        The characters of all their words.
    in_part
        Whether `tokens` are of some years only. A listed word may then have fewer than `floor`.
    """

    tokens: Counter[str]
    floor: int
    source: str
    alphabet: Alphabet
    in_part: bool


@dataclass(frozen=True)
class Corpus:
    """Files of word counts, with the way to read them.

    Parameters
    ----------
    sources
        Frequency lists, concordances, Google Books Ngrams, treebanks or Paralex data sets.
    floor
        By default 40 for Google's files, a list's least count, and 1 for a corpus.
    years
        Those to count, in Google's files.
    scale
        What frequencies are per, if they are not tokens.
    """

    sources: Files
    floor: int | None = None
    years: ngrams.Years | None = None
    scale: Scale = field(default_factory=Scale)

    def count(self, choose: Chooser = list) -> WordCounts:
        """Add up the tokens of the chosen words."""
        files = expanded(self.sources)
        kinds = [kind_of(file) for file in files]
        source = name_of(files)
        if self.years is not None and set(kinds) != {Kind.NGRAMS}:
            raise InputError(f"--years is for {Kind.NGRAMS}.")
        if self.scale.corpus_size is not None and {Kind.TREEBANK, Kind.NGRAMS} & set(kinds):
            raise InputError(f"--corpus-size is for frequencies per million; {source} has tokens.")
        if self.floor is None:
            ngrams.refuse_absent_parts(files)
        alphabet = Alphabet()

        def spellings(words: list[str]) -> list[str]:
            if not words:
                return []
            text = standard(words)
            alphabet.add(text)
            return choose(text.split("\n"))

        tokens: Counter[str] = Counter()
        entries: Counter[str] = Counter()
        floors = set()
        for file, kind in zip(files, kinds, strict=True):
            own: set[str] = set()
            floors.add(self._add(file, kind, spellings, tokens, own))
            entries.update(own)
        limits.within(limits.MAX_COUNT, max(tokens.values(), default=0), "tokens of a form", source)
        if self.floor is None and max(floors) > 1:
            _refuse_different_corpora(kinds, entries, source)
        floor = min(floors) if self.floor is None else self.floor
        in_part = self.years is not None and floor == ngrams.FLOOR
        return WordCounts(tokens, floor, source, alphabet, in_part)

    def _add(
        self, file: File, kind: Kind, spellings: Chooser, tokens: Counter[str], entries: set[str]
    ) -> int:
        """Add one file's words to `tokens`, and its first few to `entries`. Give its floor."""
        if kind == Kind.NGRAMS:
            for part in ngrams.ngram_counts(file, spellings, ngrams.year_range(self.years)):
                tokens.update(part)
                limits.within(limits.MAX_FORMS, len(tokens), "distinct forms", file)
            return ngrams.FLOOR
        least = limits.MAX_COUNT
        for words, counts in self._entries(file, kind):
            entries.update(words[: _SAMPLE - len(entries)])
            least = int(counts.min(initial=least))
            pairs = zip(spellings(words), counts.tolist(), strict=True)
            add_tokens(tokens, ((word, count) for word, count in pairs if word))
            limits.within(limits.MAX_FORMS, len(tokens), "distinct forms", file)
        if kind in (Kind.TREEBANK, Kind.PARALEX):
            return 1
        return max(least, 1)

    def _entries(self, file: File, kind: Kind) -> Iterator[Entries]:
        layout = Layout.of(first_lines(file)) if kind == Kind.LIST else None
        if kind == Kind.TREEBANK:
            for part in conllu.words(file, {"FORM": conllu.FIELD}):
                yield [form for (form,) in part], np.array(list(part.values()), np.int64)
        elif kind == Kind.PARALEX:
            yield paralex.form_counts(file, self.scale)
        elif layout is not None:
            yield from frequency_list.streamed(file, layout, self.scale)
        else:
            yield frequency_list.tabled(read_table(file), self.scale)


def add_tokens(tokens: Counter[str], counts: Iterable[tuple[str, int]]) -> None:
    """Add each word's count to `tokens`. A sum that has an unknown term is unknown."""
    for word, count in counts:
        if UNKNOWN in (count, tokens[word]):
            tokens[word] = UNKNOWN
        else:
            tokens[word] += count


def _refuse_different_corpora(kinds: list[Kind], entries: Counter[str], source: str) -> None:
    """The parts of one list have different words. `entries` has the number of files with each."""
    repeated = [word for word, files in entries.items() if files > 1]
    mixed = len({Kind.LIST if kind == Kind.TABLE else kind for kind in kinds}) > 1
    if mixed or len(repeated) > _MOST_REPEATED * len(entries):
        raise InputError(
            f"{source} are different corpora, and not all of them list their rarest words, so "
            "their counts cannot be added exactly. Count each apart, or give --floor with the "
            "least sum to trust: 1 if every word is listed."
        )
