"""Cells of one lexeme that share a spelling. A list gives their sum, and not how it is split."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
from numpy.typing import NDArray

from wugless.data.limits import MAX_COUNT
from wugless.numerics import Bools, Floats, Ints

_FEW_LEXEMES = 10


@dataclass(frozen=True, eq=False)
class Syncretism:
    """The syncretic sets of a table. Each field is a lexeme × cell array.

    Latin *rosae* is both genitive and dative. If a list has it 100 times, each of the two cells
    has 0 to 100 tokens, and their set has exactly 100.

    Parameters
    ----------
    first
        The position of the first cell of this cell's set; for a cell that is in none, its own.
    lower, upper
        The range of the set's sum, repeated in each of its cells; 0 for a cell that is in none.
    """

    first: Ints
    lower: Ints
    upper: Ints

    @classmethod
    def none(cls, shape: tuple[int, ...]) -> Self:
        """For a table in which every cell has a spelling of its own."""
        first = np.broadcast_to(np.arange(shape[1]), shape)
        zeros = np.broadcast_to(np.int64(0), shape)
        return cls(first, zeros, zeros)

    @classmethod
    def of(cls, labels: NDArray, lower: Ints, upper: Ints) -> Self:
        """Cells of a lexeme form a set if they have the same label, a whole number from 0 up."""
        lexemes, cells = labels.shape
        keys = np.arange(lexemes)[:, None] * (labels.max() + 1) + labels
        _, places, which, sizes = np.unique(
            keys.ravel(), return_index=True, return_inverse=True, return_counts=True
        )
        first = (places[which] % cells).reshape(labels.shape)
        in_set = (sizes[which] > 1).reshape(labels.shape)
        return cls(first, lower * in_set, upper * in_set)

    @cached_property
    def leads(self) -> Bools:
        """The first cell of each set, and every cell that is in none."""
        return self.first == np.arange(self.first.shape[1])

    @cached_property
    def mask(self) -> Bools:
        """The cells that are in a set."""
        lexeme, cell = np.nonzero(~self.leads)
        mask = ~self.leads
        mask[lexeme, self.first[lexeme, cell]] = True
        return mask

    @property
    def stacked(self) -> Ints:
        """`first`, `lower` and `upper` in one array, which has no rows if there are no sets."""
        if not self.mask.any():
            return np.zeros((3, 0, self.first.shape[1]), np.int64)
        return np.stack([self.first, self.lower, self.upper])

    def inseparable(self, attested: Bools) -> Ints:
        """For each cell, the first one from which hardly any lexeme tells it apart.

        That is, under 10 lexemes and under a tenth of them. Latin's dative and ablative plural are
        such cells. A lexeme in which neither cell is `attested` says nothing about their split.
        """
        few = min(_FEW_LEXEMES, len(self.first) / 10)
        groups = np.arange(self.first.shape[1])
        leaders: list[int] = []
        seldom_alone = (attested & ~self.mask).sum(axis=0) < few
        for cell in np.flatnonzero(seldom_alone & self.mask.any(axis=0)):
            differ = self.first[:, leaders] != self.first[:, [cell]]
            apart = (differ & (attested[:, leaders] | attested[:, [cell]])).sum(axis=0)
            if (apart < few).any():
                groups[cell] = leaders[apart.argmin()]
            else:
                leaders.append(int(cell))
        return groups

    def pooled(self, values: NDArray) -> NDArray:
        """`values` with each set's sum in its first cell, and 0 in its others."""
        lexeme, cell = np.nonzero(~self.leads)
        pooled = values * self.leads
        np.add.at(pooled, (lexeme, self.first[lexeme, cell]), values[lexeme, cell])
        return pooled

    def spread(self, pooled: NDArray) -> NDArray:
        """The value in each set's first cell, repeated in its others."""
        return pooled[..., np.arange(len(self.first))[:, None], self.first]

    def sums(self, values: NDArray) -> NDArray:
        """For each cell, the sum of `values` over its set."""
        return self.spread(self.pooled(values))

    def split(self, sums: Ints, weights: Floats, lower: Ints, upper: Ints) -> Ints:
        """Whole numbers between the cells' `lower` and `upper` that add up to each set's `sums`.

        Each cell has its lower end. The set's other tokens are dealt out, a cell at a time, in
        proportion to the positive `weights`, as far as the upper ends allow.
        """
        rows = np.arange(len(lower))
        room = upper - lower
        tokens_left = sums - self.sums(lower)
        room_left = self.sums(room)
        weight_left = self.sums(weights)
        counts = lower.copy()
        for cell in np.flatnonzero(self.mask.any(axis=0)):
            own_set = (rows, self.first[:, cell])
            tokens = tokens_left[own_set]
            weight = weights[:, cell]
            fair = np.rint(tokens * weight / np.maximum(weight_left[own_set], weight))
            room_left[own_set] -= room[:, cell]
            least = np.maximum(tokens - room_left[own_set], 0)
            dealt = np.clip(fair.astype(np.int64), least, room[:, cell])
            counts[:, cell] += dealt * self.mask[:, cell]
            tokens_left[own_set] -= dealt
            weight_left[own_set] -= weight
        return counts

    def take(self, rows: NDArray) -> Self:
        """The sets of these lexemes."""
        return type(self)(self.first[rows], self.lower[rows], self.upper[rows])

    def followed_by(self, other: Self) -> Self:
        """The sets of these lexemes, and then of the other table's."""
        first = np.vstack([self.first, other.first])
        lower = np.vstack([self.lower, other.lower])
        upper = np.vstack([self.upper, other.upper])
        return type(self)(first, lower, upper)

    def select(self, cells: list[int], lower: Ints, upper: Ints) -> Self:
        """The sets among these cells. Those left out take their tokens, `lower` to `upper`."""
        if not self.mask.any():
            return self.none((len(self.first), len(cells)))
        left_out = ~np.isin(np.arange(self.first.shape[1]), cells)
        least = np.maximum(self.lower - self.sums(upper * left_out), self.sums(lower * ~left_out))
        most = self.upper - self.sums(lower * left_out)
        most = np.where(self.upper >= MAX_COUNT, MAX_COUNT, most)
        return self.of(self.first[:, cells], least[:, cells], most[:, cells])

    def floored(self, floor: int, lower: Ints, upper: Ints) -> Self:
        """The sets once every cell whose `upper` end is under `floor` may have 0 … floor − 1.

        A set wholly under the floor has that range too. Any other widens as its cells do.
        """
        if not self.mask.any():
            return self
        unlisted = upper < floor
        least = np.maximum(self.lower - self.sums(lower * unlisted), 0)
        most = np.minimum(self.upper + self.sums((floor - 1 - upper) * unlisted), MAX_COUNT)
        listed = self.upper >= floor
        least = np.where(listed, least, 0)
        most = np.where(listed, most, floor - 1)
        return type(self)(self.first, least * self.mask, most * self.mask)
