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
import pytensor
import pytensor.tensor as pt
from numpy.typing import NDArray

from wugless.fastmath import kernel
from wugless.models.core.ops import Kernel, Tensor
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


def transported(z: Tensor, precisions: list[Tensor], transport: Transport) -> tuple[Tensor, Tensor]:
    """The standardised effects x and ln |∂x/∂z|, given each group's Σ⁻¹."""
    flat = pt.concatenate([pt.zeros(1), *(precision.ravel() for precision in precisions)])
    effects, log_jacobian, *_ = _Forward()(z, flat, *map(pytensor.shared, transport))
    return effects, log_jacobian[0]


@kernel
def forward(z: Floats, precisions: Floats, *transport: NDArray) -> tuple[Floats, ...]:
    """The effects, and an array that begins with ln |∂x/∂z|.

    For `backward` it also returns `v`, the effects before rotation; `y` = R⁻¹g; and `r`, which is R
    with its diagonal inverted. `block`, `slot` and `turn` count through the stages' arrays.
    """
    stages, order, slots, information, rotations, pull, starts, columns, cross = transport
    x = np.empty(len(z))
    v = np.empty(len(z))
    y = np.empty(len(z))
    r = np.empty(len(information))
    log_jacobian = np.zeros(len(z))
    product = 1.0
    block = slot = turn = 0
    for stage in range(len(stages)):
        first, levels, m, rotated = stages[stage]
        last = first + levels * m
        for at in range(first, last, m):
            for a in range(m):  # a row of the Cholesky factor R, and of y
                row = block + a * m
                g = pull[at + a]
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
                    log_jacobian[0] += math.log(product)
                    product = 1.0
            for a in range(m - 1, -1, -1):  # x = R⁻ᵀ(y + z)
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
    effects = np.empty(len(z))
    for i in range(len(x)):
        effects[order[i]] = x[i]
    log_jacobian[0] += math.log(product)
    return effects, log_jacobian, v, y, r


@kernel
def backward(
    deffects: Floats,
    djacobian: Floats,
    precisions: Floats,
    v: Floats,
    y: Floats,
    r: Floats,
    *transport: NDArray,
) -> tuple[Floats, Floats]:
    """Carry the gradients of the effects and the log Jacobian back to z and the precisions."""
    stages, order, slots, _, rotations, _, starts, columns, cross = transport
    dx = np.empty(len(v))
    dz = np.empty(len(v))
    dprecisions = np.zeros(len(precisions))
    block = len(r)
    slot = len(slots)
    turn = len(rotations)
    for i in range(len(dx)):
        dx[i] = deffects[order[i]]
    for stage in range(len(stages) - 1, -1, -1):
        first, levels, m, rotated = stages[stage]
        last = first + levels * m
        slot -= m * m
        dv = dx[first:last]
        dg = np.empty(m)
        dr = np.empty((m, m))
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
                dr[a, a] -= djacobian[0] * r[block + a * m + a]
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
    return dz, dprecisions


class _Backward(Kernel):
    function = backward
    like = (3, 2)


class _Forward(Kernel):
    function = forward
    like = (0, 0, 0, 0, 5)
    parameters = 2
    results = 2

    def slopes(self, inputs: Tensor, outputs: Tensor, cotangents: Tensor) -> list[Tensor]:
        return _Backward()(*cotangents[:2], inputs[1], *outputs[2:], *inputs[2:])
