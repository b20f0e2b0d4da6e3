"""The coordinates in which a regression is sampled, from a normal approximation to its posterior.

The approximation is that of penalised quasi-likelihood (Breslow & Clayton 1993, JASA 88: 9–25).
The likelihood is replaced by a parabola in each row's linear predictor η, the effects and their
covariances are fitted to that, and η is moved to the fit. The parabola is read off the `pm.Model`,
so it suits any outcome. It decides where the sampler moves, and never what it samples.
"""

from collections.abc import Callable, Sequence

import numpy as np
import pymc as pm
import pytensor.tensor as pt
from pymc.initial_point import make_initial_point_expression
from pytensor.graph import clone_replace
from scipy import sparse

from wugless.models.core.evaluation import pointwise
from wugless.models.core.ops import Tensor
from wugless.models.core.programs import compiled
from wugless.models.regression.design import Regressors
from wugless.models.regression.elimination import eliminate
from wugless.models.regression.stages import plan
from wugless.models.regression.transport import Transport, forward
from wugless.numerics import Floats

_LEAST_ROUNDS = 3
_MOST_ROUNDS = 15
_LONGEST_STEP = 3.0  # in η: Newton's method can overshoot on large counts
_FARTHEST_PEAK = 10.0  # from η: a row with a slope and no curvature would pull without end
_NUDGE = 1e-4
_ROW_STEPS = 60
_ROW_VARIANCE = 4.0  # holds back the η of a row with no successes, or no failures
_FIRST_VARIANCE = 1.0
_EM_STEPS = 30
_EM_DRAWS = 2

# From η, the log-likelihood's slope in each row's η, and the information about it.
type Parabola = Callable[[Floats], tuple[Floats, Floats]]


def parabola_of(model: pm.Model, predictor: Tensor, parts: Sequence[slice]) -> Parabola:
    """How the model's likelihood depends on `predictor`, with other variables at their centres.

    The rows of each of its `parts` are nudged together, so they must share no observation.
    """
    eta = predictor.type()
    centres = make_initial_point_expression(
        free_rvs=model.free_RVs, rvs_to_transforms={}, initval_strategies={}
    )
    logp: Tensor = clone_replace(
        pointwise(model).sum(), {predictor: eta, **dict(zip(model.free_RVs, centres, strict=True))}
    )
    function, arrays = compiled("slopes", [eta, logp], lambda: ([eta], [pt.grad(logp, eta)]))

    def parabola(at: Floats) -> tuple[Floats, Floats]:
        [slope] = function(at, *arrays)
        weight = np.empty(len(at))
        for rows in parts:
            nudged = at.copy()
            nudged[rows] += _NUDGE
            [beside] = function(nudged, *arrays)
            weight[rows] = (slope - beside)[rows] / _NUDGE
        return slope, np.maximum(weight, abs(slope) / _FARTHEST_PEAK)

    return parabola


def approximate(
    design: Regressors, parabola: Parabola, means: Floats, sds: Floats
) -> tuple[Transport, list[Floats]]:
    """The transport, and the covariance of each group's standardised effects.

    Parameters
    ----------
    design, parabola
        The predictors, and the likelihood.
    means, sds
        The centre and width of each coefficient's prior.
    """
    matrix = design.matrix(standardised=True)
    sizes = [(len(group.levels), len(group.columns)) for group in design.groups]
    stages = plan(abs(matrix).T @ abs(matrix), sizes)
    padding = (0, matrix.shape[1] - len(means))
    prior_information = sparse.diags_array(np.pad(sds**-2, padding))
    prior_pull = np.pad(means / sds**2, padding)
    covariances = [_FIRST_VARIANCE * np.eye(columns) for _, columns in sizes]
    eta = _row_by_row(parabola, len(design))
    for done in range(1, _MOST_ROUNDS + 1):
        slope, weight = parabola(eta)
        information = matrix.T @ matrix.multiply(weight[:, None]) + prior_information
        pull = matrix.T @ (weight * (eta - design.offset) + slope) + prior_pull
        precisions = list(map(np.linalg.inv, covariances))
        transport = eliminate(sparse.csr_array(information), pull, stages, precisions)
        for _ in range(_EM_STEPS):
            effects, covariances = _expectation_maximisation(transport, sizes, covariances)
        step = matrix @ effects + design.offset - eta
        # The parabola's slope is off by about weight·step², against a noise of √weight.
        if done >= _LEAST_ROUNDS and (np.sqrt(weight) * step**2).max() < 1:
            break
        eta = eta + step.clip(-_LONGEST_STEP, _LONGEST_STEP)
    return transport, covariances


def _row_by_row(parabola: Parabola, rows: int) -> Floats:
    """The η that each row would have by itself, by Newton's method in short steps."""
    eta = np.zeros(rows)
    for _ in range(_ROW_STEPS):
        slope, weight = parabola(eta)
        step = (slope - eta / _ROW_VARIANCE) / (weight + 1 / _ROW_VARIANCE)
        eta += step.clip(-1, 1)
        if np.abs(step).max() < 0.5:
            break
    return eta


def _expectation_maximisation(
    transport: Transport, sizes: Sequence[tuple[int, int]], covariances: list[Floats]
) -> tuple[Floats, list[Floats]]:
    """The effects' mean given these covariances, and the covariances that the effects suggest.

    One more level, with the first variance, keeps a covariance from collapsing.
    """
    precisions = np.concatenate([[0], *map(np.linalg.inv, covariances)], axis=None)
    # Signs have exactly the variance of normal draws, so a few will do.
    noise = np.random.default_rng(0).choice([-1.0, 1.0], (_EM_DRAWS, len(transport.pull)))
    draws = np.array([forward(z, precisions, *transport)[0] for z in (*noise, *-noise)])
    first = draws.shape[1] - sum(levels * columns for levels, columns in sizes)
    updated = []
    for levels, columns in sizes:
        own = draws[:, first : first + levels * columns].reshape(-1, columns)
        squares = own.T @ own / len(draws) + _FIRST_VARIANCE * np.eye(columns)
        updated.append(squares / (levels + 1))
        first += levels * columns
    return draws.mean(axis=0), updated
