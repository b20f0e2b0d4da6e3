"""The `Transport` for a Gaussian approximation, by eliminating one group after another."""

from collections.abc import Sequence

import numpy as np
from scipy import linalg, sparse

from wugless.models.regression.stages import Stage
from wugless.models.regression.transport import Transport
from wugless.numerics import Floats

_MAX_ROTATED = 1200  # effects of a crossed group that are decorrelated by a dense rotation


def eliminate(
    information: sparse.csr_array,
    pull: Floats,
    stages: Sequence[Stage],
    precisions: Sequence[Floats],
) -> Transport:
    """For the log-density pull·x − ½ xᵀ·information·x, plus the groups' normal priors.

    Rotating a stage's blocks leaves their prior as it is, and removes what crossing makes them
    share.
    """
    values = np.concatenate([[0], *(precision.ravel() for precision in precisions)])
    order = np.concatenate([stage.effects.ravel() for stage in stages])
    information = information[order][:, order]
    pull = pull[order]
    parts = []
    for effects, slots in reversed(stages):
        count, m = effects.shape
        first = len(pull) - effects.size
        own = information[first:, first:]
        cross = information[first:, :first]
        own_pull = pull[first:]
        prior = values[slots]
        rotation = np.empty(0)
        blocks = _diagonal_blocks(own, m)
        crossed = abs(own).sum() > (1 + 1e-9) * abs(blocks).sum()
        if crossed and count * m <= _MAX_ROTATED:
            own = own.toarray()
            rotation = linalg.eigh(np.einsum("iaja->ij", own.reshape(count, m, count, m)))[1]
            turn = np.kron(rotation, np.eye(m)).T
            own = turn @ own @ turn.T
            cross = turn @ cross
            own_pull = turn @ own_pull
            blocks = _diagonal_blocks(own, m)
            cross = sparse.csr_array(cross)
            full = (own + np.kron(np.eye(count), prior))[None]
        else:
            full = blocks + prior
        # Through R⁻¹ twice: with R⁻ᵀR⁻¹, counts of a billion would cancel to noise.
        at = np.arange(len(full) + 1)
        inverse = sparse.bsr_array((_inverse_roots(full), at[:-1], at), own.shape).tocsr()
        half = inverse @ cross
        information = sparse.csr_array(information[:first, :first] - half.T @ half)
        pull = pull[:first] - half.T @ (inverse @ own_pull)
        cross.resize(count * m, len(order))
        parts.append(
            ([first, count, m, rotation.size > 0], slots, blocks, rotation, own_pull, cross)
        )
    sizes, *arrays, crosses = zip(*reversed(parts), strict=True)
    slots, blocks, rotations, pull = (np.concatenate(each, axis=None) for each in arrays)
    cross = sparse.vstack(crosses, format="csr")
    starts = cross.indptr.astype(np.uint32)
    columns = cross.indices.astype(np.uint32)
    return Transport(
        np.array(sizes), order, slots, blocks, rotations, pull, starts, columns, cross.data
    )


def _diagonal_blocks(matrix: sparse.csr_array | Floats, m: int) -> Floats:
    """Block × m × m, made positive semi-definite against rounding."""
    at = np.arange(matrix.shape[0]).reshape(-1, m)
    rows, columns = np.broadcast_arrays(at[:, :, None], at[:, None, :])
    values, vectors = np.linalg.eigh(matrix[rows.ravel(), columns.ravel()].reshape(-1, m, m))
    return (vectors * np.maximum(values, 1e-9)[:, None, :]) @ vectors.swapaxes(1, 2)


def _inverse_roots(matrices: Floats) -> Floats:
    """For each A, an R⁻¹ with R·Rᵀ = A, or as near as rounding allows."""
    try:
        return np.linalg.inv(np.linalg.cholesky(matrices))
    except np.linalg.LinAlgError:
        values, vectors = np.linalg.eigh(matrices)
        return (vectors / np.sqrt(np.maximum(abs(values), 1e-9))[:, None, :]).swapaxes(1, 2)
