"""The likelihood of one subject's trials, were that subject new.

The subject's two likings are integrated out by Gauss–Hermite quadrature, centred for each draw by
a few short Newton steps. That takes 45 likelihoods a draw, so they are taken from this
subject's trials alone, as products of matrices, and not from the whole model.
"""

import numpy as np
import xarray as xr
from scipy.special import logsumexp

from wugless.data.experiments.forecast import Forecast
from wugless.learners.choices import bias_codes, respond
from wugless.numerics import Bools, Floats, Ints, batches

_NODES = 5
_STEP = 0.3
_AROUND = _STEP * np.vstack([[0, 0], np.eye(2), -np.eye(2)])
_REACHES = (1.0, 1.0, 0.5, 0.5)  # a free Newton step overshoots where lapses flatten the likelihood


def new_subject(data: Forecast, draws: xr.Dataset, subject: int, own: Bools) -> Floats:
    """For each draw, the log-likelihood of the `own` trials of the subject at this place."""
    grammars, grammar = np.unique(data.grammar[own], axis=0, return_inverse=True)
    counts = np.zeros(grammars.shape, np.int64)
    np.add.at(counts, (grammar, data.chosen[own]), 1)
    usual = (draws["z"][:, subject] * draws["spread"]).mean("sample").values
    parts = [
        _integrated(grammars, counts, bias_codes(data.candidates), draws.isel(sample=at), usual)
        for at in batches(draws.sizes["sample"], counts.size * _NODES**2)
    ]
    return np.concatenate(parts)


def _integrated(
    grammars: Floats, counts: Ints, codes: Floats, draws: xr.Dataset, usual: Floats
) -> Floats:
    """`counts` is grammar × candidate, and the search for the centre starts at `usual`."""
    lapse = draws["lapse"].values[:, None, None]
    spread = draws["spread"].values[:, None]
    tempered = respond(grammars, 0, draws["temperature"].values[:, None, None])
    cell, candidate = np.nonzero(counts)

    def log_likelihood(likings: Floats) -> Floats:
        pull = np.exp(likings @ codes)
        totals = pull @ tempered.transpose(0, 2, 1)
        shares = pull[..., candidate] * tempered[:, None, cell, candidate] / totals[..., cell]
        return np.log((1 - lapse) * shares + lapse / counts.shape[1]) @ counts[cell, candidate]

    centre = np.broadcast_to(usual, spread.shape)
    for reach in _REACHES:
        here, up, down = np.split(log_likelihood(centre + _AROUND)[:, None], [1, 3], axis=-1)
        variance = 1 / (np.maximum(2 * here - up - down, 0) / _STEP**2 + spread**-2)
        step = variance * ((up - down) / (2 * _STEP) - centre / spread**2)
        centre = centre + step.clip(-reach, reach)
    nodes, weights = np.polynomial.hermite_e.hermegauss(_NODES)
    grid = np.indices((_NODES, _NODES)).reshape(2, -1).T
    likings = centre + np.sqrt(variance) * nodes[grid]
    ratio = (nodes[grid] ** 2 - (likings / spread) ** 2 + np.log(variance / spread**2)) / 2
    log_weights = (ratio + np.log(weights[grid] / weights.sum())).sum(axis=2)
    return logsumexp(log_likelihood(likings) + log_weights, axis=1)
