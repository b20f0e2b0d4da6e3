"""The priors of `Prior`, as six shapes that compiled code can evaluate."""

import math

from wugless.fastmath import kernel
from wugless.models.core.priors import Prior
from wugless.numerics import Floats

_NORMAL, _STUDENT, _LOGISTIC, _LAPLACE, _LOGNORMAL, _GAMMA = range(6)
_SHAPES = {
    "Normal": _NORMAL,
    "HalfNormal": _NORMAL,
    "StudentT": _STUDENT,
    "HalfStudentT": _STUDENT,
    "HalfCauchy": _STUDENT,
    "Logistic": _LOGISTIC,
    "Laplace": _LAPLACE,
    "Exponential": _LAPLACE,
    "LogNormal": _LOGNORMAL,
    "Gamma": _GAMMA,
}


def encoded(prior: Prior) -> tuple[float, float, float, float]:
    """The shape, its own parameter (ν or α), the location and the scale."""
    given, last = prior.keywords, prior.parameters[-1]
    scale = 1 / last if prior.family in ("Exponential", "Gamma") else last
    return _SHAPES[prior.family], given.get("nu", given.get("alpha", 1)), given.get("mu", 0), scale


@kernel
def log_prior(x: float, prior: Floats) -> tuple[float, float]:
    """The log-density less a constant, and its slope."""
    shape, nu, location, scale = prior[0], prior[1], prior[2], prior[3]
    t = ((math.log(x) if shape == _LOGNORMAL else x) - location) / scale
    if shape == _NORMAL:
        return -t * t / 2, -t / scale
    if shape == _STUDENT:
        return -(nu + 1) / 2 * math.log1p(t * t / nu), -(nu + 1) * t / (nu + t * t) / scale
    if shape == _LOGISTIC:
        return -abs(t) - 2 * math.log1p(math.exp(-abs(t))), -math.tanh(t / 2) / scale
    if shape == _LAPLACE:
        return -abs(t), -math.copysign(1 / scale, t)
    if shape == _LOGNORMAL:
        return -t * t / 2 - math.log(x), -(t / scale + 1) / x
    return (nu - 1) * math.log(x) - t, (nu - 1) / x - 1 / scale
