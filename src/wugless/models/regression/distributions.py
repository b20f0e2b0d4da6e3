"""The distributions of a regression: a group's effects, and successes given their log-odds."""

import math

import numpy as np
import pytensor.tensor as pt
from pymc.logprob.transforms import Transform
from pytensor.tensor.random.op import RandomVariable
from scipy.special import expit

from wugless.fastmath import kernel, softplus_logistic
from wugless.models.core.ops import Distribution, Kernel, Tensor
from wugless.numerics import Floats, Ints


class _PartialCorrelationRV(RandomVariable):
    name = "partial_correlation"
    signature = "()->()"
    dtype = "float64"

    def rng_fn(self, rng: np.random.Generator, shape: Floats, size: tuple) -> Floats:
        return 2 * rng.beta(shape, shape, size) - 1


class PartialCorrelation(Distribution):
    """Beta(shape, shape), stretched over (−1, 1)."""

    rv_op = _PartialCorrelationRV()

    @staticmethod
    def support_point(variable: Tensor, size: Tensor, shape: Tensor) -> Tensor:
        return pt.zeros(size)

    @staticmethod
    def logp(value: Tensor, shape: Tensor) -> Tensor:
        return (shape - 1) * pt.log1p(-(value**2)) - pt.special.betaln(0.5, shape)


class _GroupEffectsRV(RandomVariable):
    name = "group_effects"
    signature = "(m,m),(m,m)->(m)"
    dtype = "float64"

    def rng_fn(self, rng: np.random.Generator, root: Floats, back: Floats, size: tuple) -> Floats:
        return np.matvec(back @ root, rng.standard_normal((*size, root.shape[-1])))


class GroupEffects(Distribution):
    """Level × column: back·u, where u ~ MvNormal(0, root·rootᵀ) and `root` is lower triangular.

    u is on the scale of standardised predictors, and `back` gives it the predictors' own units.
    `pm.MvNormal` would factorise the whole covariance, which fails for a predictor such as a year.
    """

    rv_op = _GroupEffectsRV()

    @staticmethod
    def support_point(variable: Tensor, size: Tensor, root: Tensor, back: Tensor) -> Tensor:
        return pt.zeros((*size, root.shape[-1]))

    @staticmethod
    def logp(value: Tensor, root: Tensor, back: Tensor) -> Tensor:
        z = _standard(value, root[0], back[0])
        return -(z**2 + math.log(2 * math.pi)).sum(axis=-1) / 2 - _log_volume(root[0], back[0])


class NonCentred(Transform):
    """`GroupEffects` as standard normals, for samplers that are given no better coordinates."""

    name = "standard"
    ndim_supp = 1

    def forward(self, value: Tensor, *inputs: Tensor) -> Tensor:
        *_, root, back = inputs
        return _standard(value, root[0], back[0])

    def backward(self, value: Tensor, *inputs: Tensor) -> Tensor:
        *_, root, back = inputs
        return product(value, product(back[0], root[0]).T)

    def log_jac_det(self, value: Tensor, *inputs: Tensor) -> Tensor:
        *_, root, back = inputs
        return pt.full(value.shape[:-1], _log_volume(root[0], back[0]))


def product(left: Tensor, right: Tensor) -> Tensor:
    """`left` @ `right`. Most groups have one column, and then this makes a far smaller graph."""
    return left * right if right.type.shape == (1, 1) else left @ right


def inverse(root: Tensor) -> Tensor:
    """The inverse of a lower triangular matrix."""
    return 1 / root if root.type.shape == (1, 1) else _LowerInverse()(root)[0]


def _standard(effects: Tensor, root: Tensor, back: Tensor) -> Tensor:
    return product(effects, product(inverse(root), pt.linalg.inv(back)).T)


def _log_volume(root: Tensor, back: Tensor) -> Tensor:
    diagonal = (root * np.eye(root.type.shape[0])).sum(axis=1)
    return pt.log(diagonal).sum() + pt.log(pt.abs(pt.linalg.det(back)))


@kernel
def _lower_inverse(root: Floats) -> Floats:
    """By substitution, so that no call to LAPACK has to be compiled."""
    result = np.eye(len(root))
    for row in range(len(root)):
        for column in range(row + 1):
            for k in range(column, row):
                result[row, column] -= root[row, k] * result[k, column]
            result[row, column] /= root[row, row]
    return result


class _LowerInverse(Kernel):
    function = _lower_inverse
    like = (0,)

    def slopes(self, inputs: Tensor, outputs: Tensor, cotangents: Tensor) -> list[Tensor]:
        lower = np.tri(inputs[0].type.shape[0])
        return [-lower * (outputs[0].T @ cotangents[0] @ outputs[0].T)]


@kernel
def _binomial(log_odds: Floats, successes: Floats, trials: Floats) -> tuple[Floats, Floats]:
    value = np.empty(len(log_odds))
    slope = np.empty(len(log_odds))
    for row in range(len(log_odds)):
        softplus, rate = softplus_logistic(log_odds[row])
        value[row] = successes[row] * log_odds[row] - trials[row] * softplus
        slope[row] = successes[row] - trials[row] * rate
    return value, slope


class _Binomial(Kernel):
    function = _binomial
    like = (0, 0)


def log_sequence(log_odds: Tensor, successes: Tensor, trials: Tensor) -> Tensor:
    """ln pᵏ(1 − p)ⁿ⁻ᵏ for each row: the probability of k successes in one given order."""
    return _Binomial()(log_odds, successes.astype("float64"), trials.astype("float64"))[0]


class _LogitBinomialRV(RandomVariable):
    name = "logit_binomial"
    signature = "(),()->()"
    dtype = "int64"

    def rng_fn(self, rng: np.random.Generator, trials: Ints, log_odds: Floats, size: tuple) -> Ints:
        return rng.binomial(trials, expit(log_odds), size)


class LogitBinomial(Distribution):
    """``pm.Binomial(trials, logit_p=log_odds)``, with its density and gradient in one loop."""

    rv_op = _LogitBinomialRV()

    @staticmethod
    def logp(value: Tensor, trials: Tensor, log_odds: Tensor) -> Tensor:
        orders = pt.gammaln(trials + 1) - pt.gammaln(value + 1) - pt.gammaln(trials - value + 1)
        return orders + log_sequence(log_odds, value, trials)
