"""PyTensor graphs as functions that take their data as arguments.

Whatever in a graph does not depend on its inputs is worked out once, in NumPy, and handed to the
compiled function. So that function holds none of the data, nor even their sizes. PyTensor can keep
it in its cache, and it serves every later model that has the same graph.
"""

from collections import deque
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
import pymc as pm
import pytensor
import pytensor.tensor as pt
from numpy.typing import NDArray
from pymc.pytensorf import find_rng_nodes
from pytensor.compile import Function, Mode, SharedVariable
from pytensor.graph import (
    Constant,
    Variable,
    clone_replace,
    graph_inputs,
    rewrite_graph,
    vectorize_graph,
)
from pytensor.graph.basic import equal_computations
from pytensor.graph.rewriting.basic import MergeOptimizer
from pytensor.graph.traversal import toposort
from pytensor.tensor import TensorVariable

from wugless.models.core.ops import Tensor

NUMPY = "FAST_COMPILE"  # the mode in which PyTensor compiles nothing

# These stay in the graph, since PyTensor looks for them, as in log(1 + x) and x².
_PLAIN_NUMBERS = (0, 0.5, 1, 2, np.inf)

type Graph = tuple[Sequence[Tensor], Sequence[Tensor]]  # inputs and outputs


class _Program(NamedTuple):
    purpose: str
    key: Sequence[Variable]
    roots: list[Variable]
    prepare: Function
    function: Function


_recent: deque[_Program] = deque(maxlen=24)


@pytensor.config.change_flags(cxx="")  # a part that NumPy evaluates must not wait for C
def compiled(
    purpose: str,
    key: Sequence[Variable],
    make: Callable[[], Graph],
    finish: Callable[[Sequence[Variable], list[Variable]], list[Variable]] | None = None,
    mode: str | Mode = NUMPY,
) -> tuple[Function, list[NDArray]]:
    """Compile a graph, unless the same one was compiled lately for other data.

    Parameters
    ----------
    purpose, key
        A name and some variables, which between them determine what `make` returns. Two keys are
        the same if they differ only in the values of their `pm.Data` and other shared variables.
    make
        Returns the inputs and the outputs. It is called only for a new key.
    finish
        From the inputs and outputs, the outputs to compile. It gets them without their data.
    mode
        How PyTensor should compile.

    Returns
    -------
    function, arrays
        The function takes the inputs, followed by these arrays.
    """
    roots = [root for root in graph_inputs(key) if not isinstance(root, Constant)]
    data = [root for root in roots if isinstance(root, SharedVariable) and _is_tensor(root)]
    for program in _recent:
        alike = program.purpose == purpose and len(program.key) == len(key)
        if alike and equal_computations(list(program.key), list(key), program.roots, roots):
            break
    else:
        inputs, outputs = make()
        merged: Tensor = rewrite_graph(list(outputs), include=(), custom_rewrite=MergeOptimizer())
        slots = {part: part.type() for part in _fixed_parts(inputs, merged)}
        rest = clone_replace(merged, slots)
        if finish:
            rest = finish(inputs, rest)
        function = pm.compile([*inputs, *slots.values()], rest, mode=mode, on_unused_input="ignore")
        program = _Program(purpose, key, roots, _from_data(list(slots), data), function)
        _recent.appendleft(program)
    arrays = program.prepare(*(variable.get_value() for variable in data))
    return program.function, [np.array(array, order="C") for array in arrays]


def stacked(
    purpose: str, key: Sequence[Variable], make: Callable[[], Graph]
) -> Callable[..., list[NDArray]]:
    """As `compiled`, a NumPy function whose inputs and outputs all have a first axis of draws."""

    def vectorised() -> Graph:
        inputs, outputs = make()
        stacks = {
            each: pt.tensor(dtype=each.dtype, shape=(None, *each.type.shape)) for each in inputs
        }
        results: Tensor = vectorize_graph(outputs, stacks)
        return list(stacks.values()), [
            pt.atleast_Nd(result, n=output.ndim + 1)
            for result, output in zip(results, outputs, strict=True)
        ]

    function, arrays = compiled(purpose, key, vectorised)

    def evaluate(*stacks: NDArray, draws: int | None = None) -> list[NDArray]:
        with np.errstate(all="ignore"):
            results = function(*stacks, *arrays)
        return [
            np.broadcast_to(each, (draws or len(stacks[0]), *each.shape[1:])) for each in results
        ]

    return evaluate


def _from_data(parts: list[Variable], data: Sequence[Variable]) -> Function:
    """A function from the values of `data` to those of `parts`, which leaves nothing to chance."""
    given = {variable: variable.type() for variable in data}
    seeded = {rng: pytensor.shared(np.random.default_rng(0)) for rng in find_rng_nodes(parts)}
    outputs = clone_replace(parts, given | seeded)
    return pytensor.function(list(given.values()), outputs, NUMPY, on_unused_input="ignore")


def _fixed_parts(inputs: Sequence[Variable], outputs: Sequence[Variable]) -> list[Variable]:
    """The largest parts of a graph that hold data and do not depend on its inputs."""
    varying = set(inputs)
    used = list(outputs)
    for node in toposort(outputs):
        if not varying.isdisjoint(node.inputs):
            varying.update(node.outputs)
            used += node.inputs
    fixed = [part for part in used if part not in varying]
    for part in fixed:
        if part.owner and not _is_tensor(part):  # such as an index, which is made of tensors
            fixed += part.owner.inputs
    tensors = filter(_is_tensor, dict.fromkeys(fixed))
    return [part for part in tensors if not all(map(_is_plain, graph_inputs([part])))]


def _is_tensor(variable: Variable) -> bool:
    return isinstance(variable, TensorVariable)


def _is_plain(root: Variable) -> bool:
    if not isinstance(root, Constant):
        return False
    if not _is_tensor(root):
        return True
    return root.data.size == 1 and abs(root.data.item()) in _PLAIN_NUMBERS
