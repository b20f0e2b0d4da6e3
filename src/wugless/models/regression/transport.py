"""A change of variables under which the effects are nearly independent standard normals.

Near its mode the likelihood is about Gaussian, so given the covariances the effects are too.
They are produced in stages, each given the earlier ones and marginal over the later:

    x_j = R⁻ᵀ(R⁻¹g_j + z_j),   R·Rᵀ = D_j + Σ⁻¹,   g_j = pull_j − (cross·x)_j,

with D_j the information about level j (after Tan 2021, J. Royal Statistical Society B 83: 30–57).
A well-informed level is thereby centred and a poorly informed one is not, at every value of Σ.
The Jacobian is exact, so a poor approximation costs speed and not correctness.
"""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from wugless.fastmath import kernel
from wugless.numerics import Floats


class Transport(NamedTuple):
    """The stages' arrays lie end to end.

    A row of `stages` holds the first effect, the blocks, the effects in a block, and whether the
    blocks are rotated. `order` is each effect's place in the model. `slots` says which entry of
    the precisions adds to each entry of D. `starts`, `columns` and `cross` are a CSR matrix.
    """

    stages: NDArray[np.int64]
    order: NDArray[np.int64]
    slots: NDArray[np.int64]
    information: Floats
    rotations: Floats
    pull: Floats
    starts: NDArray[np.uint32]
    columns: NDArray[np.uint32]
    cross: Floats


@kernel
def forward(
    z: Floats, precisions: Floats, t: Transport, effects: Floats, v: Floats, y: Floats, r: Floats
) -> float:
    """Fill the `effects`, and return ln |∂x/∂z|.

    For `backward` it keeps `v`, the effects before rotation; `y` = R⁻¹g; and `r`, which is R with
    its diagonal inverted.
    """
    stages, order, slots, information, rotations, pull, starts, columns, cross = t
    x, log_jacobian, product = np.empty(len(v)), 0.0, 1.0
    block, slot, turn = 0, 0, 0
    for stage in range(len(stages)):
        first, levels, m, rotated = stages[stage]
        last = first + levels * m
        for at in range(first, last, m):
            for a in range(m):
                g, row = pull[at + a], block + a * m
                for k in range(starts[at + a], starts[at + a + 1]):
                    g -= cross[k] * x[columns[k]]
                for b in range(a + 1):
                    entry = information[row + b] + precisions[slots[slot + a * m + b]]
                    for c in range(b):
                        entry -= r[row + c] * r[block + b * m + c]
                    if b < a:
                        r[row + b] = entry * r[block + b * m + b]
                        g -= r[row + b] * y[at + b]
                    else:
                        r[row + a] = 1 / math.sqrt(entry)
                y[at + a] = g * r[row + a]
                product *= r[row + a]
                if not 1e-200 < product < 1e200:  # one logarithm serves many effects
                    log_jacobian, product = log_jacobian + math.log(product), 1.0
            for a in range(m - 1, -1, -1):
                entry = y[at + a] + z[at + a]
                for b in range(a + 1, m):
                    entry -= r[block + b * m + a] * v[at + b]
                x[at + a] = v[at + a] = entry * r[block + a * m + a]
            block += m * m
        if rotated:
            rotation = rotations[turn : turn + levels**2].reshape(levels, levels)
            np.dot(rotation, v[first:last].reshape(levels, m), x[first:last].reshape(levels, m))
            turn += levels**2
        slot += m * m
    for i in range(len(x)):
        effects[order[i]] = x[i]
    return log_jacobian + math.log(product)


@kernel
def backward(
    deffects: Floats, t: Transport, v: Floats, y: Floats, r: Floats, dz: Floats, dprecisions: Floats
) -> None:
    """Carry the effects' gradient, and the log Jacobian's own, back to z and the precisions."""
    stages, order, slots, _, rotations, _, starts, columns, cross = t
    dx, block, slot, turn = np.empty(len(v)), len(r), len(slots), len(rotations)
    for i in range(len(dx)):
        dx[i] = deffects[order[i]]
    for stage in range(len(stages) - 1, -1, -1):
        first, levels, m, rotated = stages[stage]
        last, slot = first + levels * m, slot - m * m
        dv, dg, dr = dx[first:last], np.empty(m), np.empty((m, m))
        if rotated:
            turn -= levels**2
            rotation = rotations[turn : turn + levels**2].reshape(levels, levels)
            dv = np.dot(rotation.T, dv.reshape(levels, m)).reshape(levels * m)
        for at in range(last - m, first - 1, -m):
            block -= m * m
            for a in range(m):
                entry = dv[at - first + a]
                for b in range(a):
                    entry -= r[block + a * m + b] * dz[at + b]
                dz[at + a] = entry * r[block + a * m + a]
            for a in range(m - 1, -1, -1):
                entry = dz[at + a]
                for b in range(a + 1, m):
                    entry -= r[block + b * m + a] * dg[b]
                dg[a] = g = entry * r[block + a * m + a]
                for k in range(starts[at + a], starts[at + a + 1]):
                    dx[columns[k]] -= cross[k] * g
                for b in range(a + 1):
                    dr[a, b] = -v[at + a] * dz[at + b] - g * y[at + b]
                dr[a, a] -= r[block + a * m + a]
            for a in range(m - 1, -1, -1):  # the Cholesky factorisation, in reverse
                for b in range(a, -1, -1):
                    entry = dr[a, b] * r[block + b * m + b]
                    if b < a:
                        dr[b, b] -= entry * r[block + a * m + b]
                    else:
                        entry /= 2
                    dprecisions[slots[slot + a * m + b]] += entry
                    for c in range(b):
                        dr[a, c] -= entry * r[block + b * m + c]
                        dr[b, c] -= entry * r[block + a * m + c]
