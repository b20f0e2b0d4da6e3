"""The posterior of each lexeme's paradigm: h | D ~ Dirichlet(α + D), once ranges are drawn."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from wugless.data.counts.counts import Counts
from wugless.data.counts.totals import Totals
from wugless.learners.paradigms.completion import complete
from wugless.learners.paradigms.learner import draw_paradigms
from wugless.numerics import Bools, Floats, Ints


@dataclass(frozen=True, eq=False)
class Conjugate:
    """Counts, with sample × class × cell prior counts α and each lexeme's class."""

    counts: Counts
    alpha: Floats
    classes: Ints
    totals: Totals

    def take(self, rows: slice | Bools) -> Self:
        used, classes = np.unique(self.classes[rows], return_inverse=True)
        # Where α is one array for every sample, keep it so.
        alpha = self.alpha[:1, used] if self.alpha.strides[0] == 0 else self.alpha[:, used]
        alpha = np.broadcast_to(alpha, (len(self.alpha), *alpha.shape[1:]))
        return replace(self, counts=self.counts.take(rows), alpha=alpha, classes=classes)

    def completed(self, rng: np.random.Generator) -> Ints:
        alpha = np.array(self.alpha, order="C")
        sets = self.counts.syncretism.stacked
        return complete(self.counts.ranges, sets, alpha, self.classes, self.totals, rng)

    def mean(self, completed: Ints) -> Floats:
        """The posterior mean of h, exact given the completed counts."""
        shape = self.alpha[:, self.classes] + completed
        return (shape / shape.sum(axis=-1, keepdims=True)).mean(axis=0)

    def draw(self, completed: Ints, rng: np.random.Generator) -> Floats:
        return draw_paradigms(self.alpha[:, self.classes] + completed, rng)
