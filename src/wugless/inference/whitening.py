"""A dense mass matrix for some variables, from the curvature of the posterior at their mode.

nutpie's own low-rank adaptation must first find that curvature by tuning. On the gap model, it
was no faster.
"""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from scipy import optimize

from wugless.inference.posterior import Posterior
from wugless.numerics import Floats

_NUDGE = 1e-4
_LEAST_CURVATURE = 0.1


def whitened(posterior: Posterior, names: Sequence[str]) -> Posterior:
    """The same posterior, in coordinates where these variables are about standard normal."""
    places = np.flatnonzero(np.isin(posterior.owners, names))
    if not len(places):
        return posterior
    at = slice(places[0], places[-1] + 1)  # with any that a subclass has put between them
    size = at.stop - at.start

    def loss(values: Floats) -> tuple[float, Floats]:
        position = posterior.start.copy()
        position[at] = values
        value, gradient = posterior.density(position)
        return (-value, -gradient[at]) if np.isfinite(value) else (np.inf, np.zeros(size))

    mode = optimize.minimize(loss, posterior.start[at], jac=True, method="L-BFGS-B").x
    _, slope = loss(mode)
    bends = np.array([loss(mode + step)[1] - slope for step in _NUDGE * np.eye(size)]) / _NUDGE
    curvatures, axes = np.linalg.eigh((bends + bends.T) / 2)
    root = axes / np.sqrt(np.maximum(abs(curvatures), _LEAST_CURVATURE))

    def moved(whites: Floats) -> Floats:
        positions = whites.copy()
        positions[..., at] = mode + whites[..., at] @ root.T
        return positions

    def density(white: Floats) -> tuple[float, Floats]:
        value, gradient = posterior.density(moved(white))
        gradient[at] = gradient[at] @ root
        return value, gradient

    start = posterior.start.copy()
    start[at] = 0
    return replace(
        posterior,
        density=density,
        variables=lambda whites: posterior.variables(moved(whites)),
        start=start,
    )
