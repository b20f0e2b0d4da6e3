"""From frequencies per million, or per any other number of words, back to tokens."""

from dataclasses import dataclass

import numpy as np

from wugless.data.limits import MAX_COUNT
from wugless.data.tables.table import Table
from wugless.errors import InputError
from wugless.numerics import Ints

UNKNOWN = -1  # in place of a number of tokens
_LARGEST_SUM = 1.5  # frequencies per million may add up to this many millions
_ADVICE = (
    "is fractional, but counts are whole numbers of tokens. For frequencies per million, give the "
    "number of words in the corpus with --corpus-size."
)


@dataclass(frozen=True)
class Scale:
    """Frequencies are `per` so many words of a corpus of `corpus_size`, or else are tokens."""

    corpus_size: float | None = None
    per: float = 1e6

    def __post_init__(self) -> None:
        if self.corpus_size is not None and not 1 <= self.corpus_size <= MAX_COUNT:
            raise InputError(f"The corpus size is from 1 to {MAX_COUNT:,} words.")
        if not 0 < self.per < np.inf:
            raise InputError(f"Frequencies cannot be per {self.per:g} words.")

    def tokens(self, table: Table, name: str, *, empty: int | None = None) -> Ints:
        """Like `Table.counts`, rounding to the nearest token."""
        if self.corpus_size is None:
            return table.counts(name, empty=empty, fractional=_ADVICE)
        text = table.column(name)
        value = table.numbers(name)
        table.refuse(np.isnan(value) & (empty is None), text, "is not a number.")
        table.refuse(value < 0, text, "is negative.")
        if np.nansum(value) > _LARGEST_SUM * self.per:
            raise InputError(
                f"{table.source}: the column '{text.name}' adds up to {np.nansum(value):,.0f}, so "
                f"it is not per {self.per:,.0f} words. Leave out --corpus-size if it counts tokens."
            )
        tokens = np.rint(value * self.corpus_size / self.per)
        return np.nan_to_num(tokens, nan=empty or 0).astype(np.int64)

    def floor(self, tokens: Ints) -> int:
        """A frequency printed as 0 may be up to half of the least one printed."""
        if self.corpus_size is None or not (tokens > 0).any():
            return 1
        return (int(tokens[tokens > 0].min()) + 1) // 2
