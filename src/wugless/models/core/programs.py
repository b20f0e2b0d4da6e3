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
from numpy.typing import NDArray
from pytensor.compile import Function, Mode, SharedVariable
from pytensor.graph import Constant, Variable, clone_replace, graph_inputs
from pytensor.graph.basic import equal_computations
from pytensor.graph.traversal import toposort
from pytensor.tensor import TensorVariable

NUMPY = "FAST_COMPILE"  # the mode in which PyTensor compiles nothing

# These stay in the graph, since PyTensor looks for them, as in log(1 + x) and x².
_PLAIN_NUMBERS = (0, 0.5, 1, 2, np.inf)

type Graph = tuple[Sequence[Variable], Sequence[Variable]]  # inputs and outputs


class _Program(NamedTuple):
    purpose: str
    key: Sequence[Variable]
    roots: list[Variable]
    prepare: Function
    function: Function


_recent: deque[_Program] = deque(maxlen=24)


def compiled(
    purpose: str, key: Sequence[Variable], make: Callable[[], Graph], mode: str | Mode = NUMPY
) -> tuple[Function, list[NDArray]]:
    """Compile a graph, unless the same one was compiled lately for other data.

    Parameters
    ----------
    purpose, key
        A name and some variables, which between them determine what `make` returns. Two keys are
        the same if they differ only in the values of their `pm.Data` and other shared variables.
    make
        Returns the inputs and the outputs. It is called only for a new key.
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
        program = _Program(purpose, key, roots, *_compile(*make(), data, mode))
        _recent.appendleft(program)
    arrays = program.prepare(*(variable.get_value() for variable in data))
    return program.function, [np.array(array, order="C") for array in arrays]


def _compile(
    inputs: Sequence[Variable], outputs: Sequence[Variable], data: list, mode: str | Mode
) -> tuple[Function, Function]:
    """A function from the data to the fixed parts of the graph, and one for all the rest."""
    fixed = _fixed_parts(inputs, outputs)
    slots = {part: part.type() for part in fixed}
    given = {variable: variable.type() for variable in data}
    prepare = pytensor.function(
        list(given.values()), clone_replace(fixed, given), NUMPY, on_unused_input="ignore"
    )
    function = pm.compile(
        [*inputs, *slots.values()],
        clone_replace(list(outputs), slots),
        mode=mode,
        on_unused_input="ignore",
    )
    return prepare, function


def _fixed_parts(inputs: Sequence[Variable], outputs: Sequence[Variable]) -> list[Variable]:
    """The largest parts of a graph that hold data and do not depend on its inputs."""
    varying = set(inputs)
    used = list(outputs)
    for node in toposort(outputs):
        if not varying.isdisjoint(node.inputs) or not all(map(_is_tensor, node.outputs)):
            varying.update(node.outputs)
            used += node.inputs
    fixed = [part for part in dict.fromkeys(used) if part not in varying and _is_tensor(part)]
    return [part for part in fixed if not all(map(_is_plain, graph_inputs([part])))]


def _is_tensor(variable: Variable) -> bool:
    return isinstance(variable, TensorVariable)


def _is_plain(root: Variable) -> bool:
    if not isinstance(root, Constant):
        return False
    return not _is_tensor(root) or (
        root.data.size <= 1 and np.isin(abs(root.data), _PLAIN_NUMBERS).all()
    )
