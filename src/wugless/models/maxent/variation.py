"""Deviations of subjects' or words' weights, in a form that samples well with few data or many."""

from dataclasses import dataclass
from typing import Self

import numpy as np
import pytensor.tensor as pt
from pytensor import shared

from wugless.learners.maxent.weights import Contrasts
from wugless.models.core.ops import Tensor
from wugless.numerics import Floats


@dataclass(frozen=True, eq=False)
class Variation:
    """Each group's log-likelihood as a quadratic around the weights `centre`.

    `slopes` is group × varying, `information` group × varying × constraint, and `pooled` the
    information of all groups together.
    """

    centre: Floats
    columns: list[int]
    slopes: Floats
    information: Floats
    pooled: Floats

    @classmethod
    def of(cls, rows: Contrasts, centre: Floats, columns: list[int]) -> Self:
        terms, root = rows.residuals(centre)
        order = np.argsort(rows.groups, kind="stable")
        members = np.split(order, np.cumsum(np.bincount(rows.groups))[:-1])
        slopes = np.array([terms[own][:, columns].sum(axis=0) for own in members])
        information = np.array([root[own][:, columns].T @ root[own] for own in members])
        return cls(centre, columns, slopes, information, root.T @ root)

    def shared_information(self) -> Floats:
        """What the data say of the population's weights, if deviations have a variance of 1."""
        own = np.eye(len(self.columns)) + self.information[:, :, self.columns]
        lost = np.einsum("gvk,gvl->kl", self.information, np.linalg.solve(own, self.information))
        return self.pooled - lost

    def deviations(self, step: Tensor, weight: Tensor, variation: Tensor) -> tuple[Tensor, Tensor]:
        """Group × varying: the deviations as guess + width · step; and ln |∂deviations/∂step|.

        The guess and width are those of their posterior given the weights and the variation:
        exactly so, for the quadratic, where a group's information is diagonal or of rank one.
        """
        own = self.information[:, :, self.columns]
        diagonal = np.einsum("gvv->gv", own)
        overlap = own**2 / np.where(diagonal, diagonal, 1)[:, :, None]
        slopes = shared(self.slopes)

        def times(matrices: Floats, vector: Tensor) -> Tensor:
            return (shared(matrices.reshape(self.slopes.size, -1)) @ vector).reshape(slopes.shape)

        variance = variation**2
        shrink = variance / (1 + times(overlap, variance))
        guess = shrink * (slopes - times(self.information, weight - shared(self.centre)))
        width = variation * pt.sqrt(1 - shrink * shared(diagonal))
        return guess + width * step.reshape(slopes.shape), pt.log(width).sum()
