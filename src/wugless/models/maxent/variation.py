"""Deviations of subjects' or words' weights, in a form that samples well with few data or many."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from scipy import sparse

from wugless.learners.maxent.weights import Contrasts
from wugless.numerics import Floats


def own_violations(rows: Contrasts, columns: list[int]) -> sparse.csr_array:
    """Row × (group, varying constraint): the violations, under the row's own group."""
    marks, width = sparse.coo_array(rows.violations[:, columns]), len(columns)
    places = marks.row, rows.groups[marks.row] * width + marks.col
    return sparse.csr_array((marks.data, places), (marks.shape[0], (rows.groups.max() + 1) * width))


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

    def deviations(self, weight: Any, variation: Any) -> Any:
        """Add deviation ~ Normal(0, variation) to the open model, as guess + width · step.

        The guess and width are its conditional posterior's: exactly so, for the quadratic, where a
        group's information is diagonal or of rank one. They leave the prior as it is.
        """
        import pymc as pm
        import pytensor.tensor as pt

        shape, own = self.slopes.shape, self.information[:, :, self.columns]
        diagonal = np.einsum("gvv->gv", own)
        overlap = own**2 / np.where(diagonal, diagonal, 1)[:, :, None]

        def times(matrices: Floats, vector: Any) -> Any:
            return pt.dot(matrices.reshape(self.slopes.size, -1), vector).reshape(shape)

        variance = variation**2
        shrink = variance / (1 + times(overlap, variance))
        guess = shrink * (self.slopes - times(self.information, weight - self.centre))
        width = variation * pt.sqrt(1 - shrink * diagonal)
        dims = ("group", "varying")
        step = pm.Normal("step", -guess / width, variation / width, dims=dims)
        step.tag.start = np.zeros(shape)
        return pm.Deterministic("deviation", guess + width * step, dims=dims)
