"""The operational definition of a gap in Daland, Sims & Pierrehumbert (2007: §2.2)."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from wugless.errors import InputError
from wugless.numerics import Bools

THIRD_PERSON = ("3sg", "3pl")


@dataclass(frozen=True)
class GapRule:
    """A gap: over `min_tokens` tokens, under `max_third` of them third person, and under
    `max_share` of them in the cell.

    The third-person criterion counts the cells 3sg and 3pl, other than the cell under study. It
    lapses where the table has no further cells, since no lexeme could then be a gap.
    Counts may have any leading axes; the last runs over `cells`, and `cell` indexes it.
    `scale` multiplies `min_tokens`.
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
        third = [k for k, name in enumerate(cells) if name.casefold() in THIRD_PERSON and k != cell]
        if len(third) == len(cells) - 1:
            third = []
        total = _total(count)
        share = _total(count[..., third]) / np.maximum(total, 1e-300)
        return (total > self.min_tokens * scale) & (share < self.max_third)

    def gaps(
        self, count: NDArray, cells: Sequence[str], cell: int, scale: float | NDArray = 1
    ) -> Bools:
        share = count[..., cell] / np.maximum(_total(count), 1e-300)
        return self.eligible(count, cells, cell, scale) & (share < self.max_share)


def _total(count: NDArray) -> NDArray:
    return np.einsum("...k->...", count)  # several times as quick as sum, over a short axis
