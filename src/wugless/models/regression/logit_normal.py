"""The binomial likelihood and the mean rate, with a normal effect integrated out."""

import math

import numpy as np

from wugless.fastmath import exp, kernel, softplus_logistic
from wugless.numerics import Floats

_NODES, _WEIGHTS = np.polynomial.hermite_e.hermegauss(21)
_REACH = 8.0  # in standard deviations


@kernel
def log_logit_normal(successes: Floats, trials: Floats, eta: Floats, sd: Floats) -> Floats:
    """Draw × row: ln ∫ pʸ(1 − p)ⁿ⁻ʸ φ(z) dz with logit p = η + sd·z.

    By Gauss–Hermite quadrature about the integrand's mode (Liu & Pierce 1994, Biometrika 81: 624).
    """
    result = np.empty(eta.shape)
    for draw in range(eta.shape[0]):
        for row in range(eta.shape[1]):
            y = successes[row]
            n = trials[row]
            centre = eta[draw, row]
            s = sd[draw, row]
            # Newton's method, kept within a bracket of the mode.
            low = s * (y - n)
            high = s * y
            mode = 0.0
            curvature = 1.0
            for _ in range(100):
                _, p = softplus_logistic(centre + s * mode)
                slope = s * (y - n * p) - mode
                curvature = 1 + s * s * n * p * (1 - p)
                if slope * slope < 1e-6 * curvature:
                    break
                low, high = (mode, high) if slope > 0 else (low, mode)
                mode += min(max(slope / curvature, -2 / s), 2 / s)
                mode = mode if low < mode < high else (low + high) / 2
            peak = _integrand(y, n, centre, s, mode)
            width = 1 / math.sqrt(curvature)
            total = 0.0
            for k in range(len(_NODES)):
                value = _integrand(y, n, centre, s, mode + width * _NODES[k])
                total += _WEIGHTS[k] * math.exp(value - peak + _NODES[k] ** 2 / 2)
            result[draw, row] = peak + math.log(total * width / math.sqrt(2 * math.pi))
    return result


@kernel
def _integrand(y: float, n: float, centre: float, sd: float, z: float) -> float:
    softplus, _ = softplus_logistic(centre + sd * z)
    return y * (centre + sd * z) - n * softplus - z * z / 2


@kernel
def logistic_mean(eta: Floats, sd: Floats) -> Floats:
    """Draw × row: ∫ logistic(η + sd·z) φ(z) dz, the mean rate of a normal population.

    By the trapezoidal rule, whose error for this integrand falls as exp(−2π²/(sd·step)) (Trefethen
    & Weideman 2014, SIAM Review 56: 385–458). The step keeps it under 1e-6, however large `sd` is.
    """
    result = np.zeros(eta.shape)
    for draw in range(eta.shape[0]):
        step = 1.2 / max(sd[draw].max(), 1.5)
        last = math.ceil(_REACH / step)
        total_weight = 0.0
        for node in range(-last, last + 1):
            z = node * step
            weight = math.exp(-z * z / 2)
            total_weight += weight
            for row in range(eta.shape[1]):
                result[draw, row] += weight / (1 + exp(-eta[draw, row] - sd[draw, row] * z))
        for row in range(eta.shape[1]):
            result[draw, row] /= total_weight
    return result
