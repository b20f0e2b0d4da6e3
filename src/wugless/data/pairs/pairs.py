"""Pairs of related words, from which the grammar learners learn."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Self

import pandas as pd

from wugless.data.phonology.segments import Features, Word
from wugless.data.phonology.spelling import Spelling
from wugless.data.russian.sounds import with_allophones
from wugless.errors import InputError

MAX_PAIRS = 200_000


@dataclass(frozen=True, eq=False, repr=False)
class Pairs:
    """Related words to learn from. A pair is one type, however frequent.

    `read_pairs` makes these from a table.

    Parameters
    ----------
    inputs, outputs
        Each base and the word derived from it, as tuples of segments.
    spelling
        The feature table, and how words are read and written.
    columns
        The source's columns, as text.
    boundaries
        For each output, the number of segments before its +, or None if it had none.
    tests, unreadable
        The novel words that came with the data, and those left out because they cannot be read.
    source
        The name of the data in messages and reports.
    simulated
        Whether the words were generated.
    notes
        Sentences for reports on how the source was read.
    illicit
        Sequences of segments that no grammar may make in deriving a word.
    """

    inputs: tuple[Word, ...]
    outputs: tuple[Word, ...]
    spelling: Spelling
    columns: Mapping[str, Sequence[str]] = field(default_factory=dict)
    boundaries: tuple[int | None, ...] = ()
    tests: tuple[str, ...] = ()
    source: str = "pairs"
    simulated: bool = False
    notes: tuple[str, ...] = ()
    unreadable: tuple[str, ...] = ()
    illicit: tuple[Word, ...] = ()

    def __post_init__(self) -> None:
        if len(self.inputs) != len(self.outputs):
            raise InputError(f"{len(self.inputs)} inputs cannot pair with {len(self.outputs)}.")
        if not self.inputs:
            raise InputError(f"{self.source}: there are no pairs.")

    def __len__(self) -> int:
        return len(self.inputs)

    def __repr__(self) -> str:
        kind = "generated pairs" if self.simulated else "pairs"
        return f"{len(self):,} {kind} from {self.source}"

    @property
    def features(self) -> Features:
        return self.spelling.features

    @cached_property
    def inventory(self) -> tuple[str, ...]:
        """The segments in use, in the order of the feature table."""
        used = {segment for word in self.inputs + self.outputs for segment in word}
        return tuple(segment for segment in self.features.values if segment in used)

    def makes_illicit(self, word: Word, output: Word) -> bool:
        """Whether the output has an illicit sequence that the word did not bring with it.

        English bans *walkd*, but *update* has pd in its stem, and still has a past tense.

        Parameters
        ----------
        word, output
            A base and a word derived from it, as tuples of segments.
        """
        return any(_count(banned, output) > _count(banned, word) for banned in self.illicit)

    def frame(self) -> pd.DataFrame:
        """The words as written and as segments, and the source's other columns."""
        words = {"input": self.inputs, "output": self.outputs}
        written = {name: list(map(self.spelling.write, column)) for name, column in words.items()}
        split = {f"{name}_segments": list(map(" ".join, column)) for name, column in words.items()}
        label = {"generated": "yes"} if self.simulated else {}
        return pd.DataFrame({**written, **self.columns, **split, **label})

    def where(self, keep: Iterable[bool]) -> Self:
        """Some of the pairs.

        Parameters
        ----------
        keep
            For each pair, whether to keep it.
        """
        rows = [row for row, kept in zip(range(len(self)), keep, strict=True) if kept]
        return replace(
            self,
            inputs=tuple(self.inputs[row] for row in rows),
            outputs=tuple(self.outputs[row] for row in rows),
            columns={name: [text[row] for row in rows] for name, text in self.columns.items()},
            boundaries=tuple(self.boundaries[row] for row in rows if self.boundaries),
        )

    def with_words(self, inputs: Iterable[Word], outputs: Iterable[Word]) -> Self:
        """Other pairs in the same language, such as the next generation's.

        Parameters
        ----------
        inputs, outputs
            The new bases and derived words, as tuples of segments.
        """
        return replace(
            self, inputs=tuple(inputs), outputs=tuple(outputs), columns={}, boundaries=()
        )

    def phonetic(self) -> Self:
        """Russian pairs with the allophones of /i/ written out."""
        if not self.spelling.russian:
            raise InputError(
                "Phonetic outputs can be derived only for Russian. For another language, write "
                "the allophones in the pairs themselves."
            )
        return replace(
            self,
            inputs=tuple(map(with_allophones, self.inputs)),
            outputs=tuple(map(with_allophones, self.outputs)),
            illicit=tuple(map(with_allophones, self.illicit)),
            spelling=replace(self.spelling, allophones=True),
        )


def _count(sequence: Word, word: Word) -> int:
    if sequence[0] not in word:
        return 0
    return sum(word[at : at + len(sequence)] == sequence for at in range(len(word)))
