"""Matrices of data that are mostly zeros, and their product with a vector of parameters."""

import numpy as np
import pymc as pm
from numpy.typing import NDArray
from scipy import sparse

from wugless.fastmath import kernel
from wugless.models.core.ops import Kernel, Tensor
from wugless.numerics import Floats

_DENSE = 0.2  # a column with more nonzeros than this is faster dense

type Places = NDArray[np.uint32]  # unsigned, so that numba need not test for a negative index


def membership(codes: NDArray) -> sparse.csr_array:
    """Row × group: 1 in the group that `codes` gives the row. A product with it sums by group."""
    return sparse.csr_array((np.ones(len(codes)), (np.arange(len(codes)), codes)))


def times(name: str, matrix: sparse.csr_array, vector: Tensor) -> Tensor:
    """`matrix` @ `vector`. The matrix is added to the open model, as `pm.Data` under this name."""
    filled = np.bincount(matrix.indices, minlength=matrix.shape[1]) / matrix.shape[0]
    is_dense = filled >= _DENSE
    is_dense[filled.argmax()] = True  # BLAS needs a column
    rest = sparse.csr_array(matrix.multiply(~is_dense))
    rest.eliminate_zeros()
    dense = pm.Data(f"{name}_dense", np.ascontiguousarray(matrix[:, is_dense].toarray().T))
    values = pm.Data(f"{name}_values", rest.data)
    places = {
        "dense_columns": np.flatnonzero(is_dense),
        "starts": rest.indptr,
        "columns": rest.indices,
    }
    indices = [pm.Data(f"{name}_{part}", at).astype("uint32") for part, at in places.items()]
    rows = pm.Data(f"{name}_zeros", np.zeros(matrix.shape[0]))
    return _Product()(vector, rows, dense, values, *indices)[0]


@kernel
def _product(
    x: Floats,
    zeros: Floats,
    dense: Floats,
    values: Floats,
    wide: Places,
    starts: Places,
    columns: Places,
) -> Floats:
    result = np.dot(x[wide], np.ascontiguousarray(dense))
    for row in range(len(result)):
        total = 0.0
        for at in range(starts[row], starts[row + 1]):
            total += values[at] * x[columns[at]]
        result[row] += total
    return result


@kernel
def _transposed(
    y: Floats,
    x: Floats,
    dense: Floats,
    values: Floats,
    wide: Places,
    starts: Places,
    columns: Places,
) -> Floats:
    result = np.zeros(len(x))
    result[wide] = np.dot(np.ascontiguousarray(dense), np.ascontiguousarray(y))
    for row in range(len(y)):
        value = y[row]
        for at in range(starts[row], starts[row + 1]):
            result[columns[at]] += values[at] * value
    return result


class _Transposed(Kernel):
    function = _transposed
    like = (1,)


class _Product(Kernel):
    function = _product
    like = (1,)

    def slopes(self, inputs: Tensor, outputs: Tensor, cotangents: Tensor) -> list[Tensor]:
        return _Transposed()(cotangents[0], inputs[0], *inputs[2:])
