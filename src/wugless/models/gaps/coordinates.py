"""Whitening several variables together. Their priors, and so the posterior, stay as they are."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pymc as pm
import pytensor.tensor as pt
from pymc.logprob.transforms import Transform

from wugless.models.core.model import Model
from wugless.models.core.priors import Prior
from wugless.numerics import Floats


class WhitenGiven(Transform):
    """A variable as `rows` · (the sampler's coordinates of `earlier` variables, then its own).

    The rows belong to a lower triangular matrix whose diagonal blocks have determinant 1.
    `forward` serves only to place the chains' start, where the earlier coordinates are `start`.
    """

    name = "whitened"

    def __init__(self, rows: Floats, earlier: list[Any], start: Floats, ndim: int) -> None:
        self.rows, self.earlier, self.start, self.ndim_supp = rows, earlier, start, ndim

    def forward(self, value: Any, *inputs: Any) -> Any:
        given, own = np.hsplit(self.rows, [len(self.start)])
        return self._shaped(pt.dot(np.linalg.inv(own), value.ravel() - given @ self.start))

    def backward(self, value: Any, *inputs: Any) -> Any:
        coordinates = pt.concatenate([pt.atleast_1d(part) for part in (*self.earlier, value)])
        return self._shaped(pt.dot(self.rows, coordinates))

    def log_jac_det(self, value: Any, *inputs: Any) -> Any:
        return pt.zeros(())

    def _shaped(self, vector: Any) -> Any:
        return vector if self.ndim_supp else vector[0]


def add_whitened(
    spec: Model, dims: Mapping[str, str | None], mode: Floats, precision: Floats
) -> None:
    """Add these parameters to the open `pm.Model`, given a normal guess at their posterior."""
    model = pm.modelcontext(None)
    root, at = np.linalg.cholesky(np.linalg.inv(precision)), slice(0, 0)
    earlier: list[Any] = []
    for name, dim in dims.items():
        size = len(model.coords[dim] or ()) if dim else 1
        at = slice(at.stop, at.stop + size)
        root[:, at] /= np.prod(root.diagonal()[at] ** (1 / size))
        start = np.linalg.solve(root, mode)[: at.start]
        whiten = WhitenGiven(root[at, : at.stop].copy(), earlier, start, 1 if dim else 0)
        variable = spec.prior(name, dims=dim, transform=whiten)
        if not Prior.parse(str(spec.priors[name])).positive:
            variable.tag.start = mode[at] if dim else mode[at.start]
        earlier = [*earlier, model.rvs_to_values[variable]]
