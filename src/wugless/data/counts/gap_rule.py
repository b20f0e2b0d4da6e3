"""The operational definition of a gap in Daland, Sims & Pierrehumbert (2007: §2.2)."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from wugless.errors import InputError
from wugless.numerics import Bools

THIRD_PERSON = ("3sg", "3pl")
_TINY = 1e-300  # in place of a total of 0


@dataclass(frozen=True)
class GapRule:
    """The operational definition of a gap: a frequent lexeme that is seldom used in a cell.

    A lexeme with N tokens, of which t are third person and n are in the cell, is eligible if
    N > `min_tokens` and t / N < `max_third`. It is a gap if n / N < `max_share` too.

    The third person is the cells 3sg and 3pl, other than the cell under study. That criterion
    lapses where the table has no further cells, since no lexeme could then be a gap.

    Parameters
    ----------
    min_tokens
        A lexeme needs more tokens than this.
    max_third
        The third person must have a smaller share than this, which leaves out impersonal verbs.
    max_share
        A gap has a smaller share than this.

    References
    ----------
    Daland, Sims & Pierrehumbert (2007), §2.2.
    """

    min_tokens: float = 36
    max_third: float = 0.85
    max_share: float = 0.02

    def __post_init__(self) -> None:
        if not 0 <= self.min_tokens < np.inf:
            raise InputError(f"min_tokens must be 0 or more, not {self.min_tokens}.")
        for name in ("max_third", "max_share"):
            if not 0 < getattr(self, name) <= 1:
                raise InputError(f"{name} is a share above 0, up to 1, not {getattr(self, name)}.")

    def eligible(
        self, count: NDArray, cells: Sequence[str], cell: int, scale: float | NDArray = 1
    ) -> Bools:
        """Which lexemes are frequent enough to judge, and not mostly third person.

        Parameters
        ----------
        count
            Tokens, with the cells on the last axis and any axes before it.
        cells
            The names of the cells.
        cell
            The position among them of the cell under study.
        scale
            Multiplies `min_tokens`, for a corpus of another size.

        Returns
        -------
        np.ndarray
            Truth values, in the shape of `count` without its last axis.
        """
        third = [k for k, name in enumerate(cells) if name.casefold() in THIRD_PERSON and k != cell]
        if len(third) == len(cells) - 1:
            third = []
        total = _total(count)
        share = _total(count[..., third]) / np.maximum(total, _TINY)
        return (total > self.min_tokens * scale) & (share < self.max_third)

    def gaps(
        self, count: NDArray, cells: Sequence[str], cell: int, scale: float | NDArray = 1
    ) -> Bools:
        """Which lexemes are eligible, and have under `max_share` of their tokens in the cell.

        Parameters
        ----------
        count
            Tokens, with the cells on the last axis and any axes before it.
        cells
            The names of the cells.
        cell
            The position among them of the cell under study.
        scale
            Multiplies `min_tokens`, for a corpus of another size.

        Returns
        -------
        np.ndarray
            Truth values, in the shape of `count` without its last axis.
        """
        share = count[..., cell] / np.maximum(_total(count), _TINY)
        return self.eligible(count, cells, cell, scale) & (share < self.max_share)


def _total(count: NDArray) -> NDArray:
    return np.einsum("...k->...", count)  # several times as quick as sum, over a short axis
