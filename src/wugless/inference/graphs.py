"""A PyTensor graph, parted into its structure and its numbers.

Whatever does not depend on the parameters is computed once, in NumPy, and becomes an input. So
one structure serves data of any values and sizes, and holds none of them.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from hashlib import sha256
from typing import Any, NamedTuple

import numpy as np
import pytensor.tensor as pt
from numpy.typing import NDArray
from pytensor.compile import SharedVariable
from pytensor.compile.builders import OpFromGraph, SymbolicOp
from pytensor.graph import Apply, Constant, Op, Variable
from pytensor.graph.op import HasInnerGraph
from pytensor.graph.traversal import io_toposort
from pytensor.scalar import Pow, ScalarOp, ScalarType
from pytensor.tensor.random.type import RandomType
from pytensor.tensor.type_other import NoneTypeT

# Numbers that stay in the structure, since rewrites look for them, as in log(1 + x) and x².
_LITERALS = {0, 1, -1, np.inf, -np.inf}
_EXPONENTS = _LITERALS | {2, -2, 3, 4, 0.5, -0.5}


class NotReusable(Exception):
    """The graph has a part whose behaviour its description would not pin down."""


class Slot(NamedTuple):
    """An input, of which the structure knows only this."""

    dtype: str
    broadcastable: tuple[bool, ...]
    fortran: bool = False


class _Step(NamedTuple):
    """`inputs` are literals, or places: (step, output), where step −1 stands for the slots."""

    node: Apply
    inputs: list[Any]


@dataclass
class Structure:
    """The first slots are the parameters; `arrays` fill the others."""

    slots: list[Slot]
    arrays: list[NDArray] = field(default_factory=list)
    steps: list[_Step] = field(default_factory=list)
    outputs: list[tuple[int, int]] = field(default_factory=list)
    descriptions: list[str] = field(default_factory=list)

    def __str__(self) -> str:
        """All that determines what `graph` computes."""
        return repr((self.slots, self.descriptions, self.outputs))

    def graph(self) -> tuple[list[Variable], list[Variable]]:
        """New inputs, one for each slot, and the outputs in terms of them."""
        inputs: list[Any] = [
            pt.tensor(dtype=dtype, shape=tuple(1 if b else None for b in broadcastable))
            for dtype, broadcastable, _ in self.slots
        ]
        made = {-1: inputs}
        for k, (node, places) in enumerate(self.steps):
            arguments = [made[at[0]][at[1]] if isinstance(at, tuple) else at for at in places]
            for i, old in enumerate(node.inputs):
                if isinstance(old.type, ScalarType) and isinstance(arguments[i], pt.TensorVariable):
                    arguments[i] = pt.scalar_from_tensor(arguments[i])
            if isinstance(node.op, SymbolicOp):  # only a call adapts it to the new types
                made[k] = list(node.op(*arguments, return_list=True))
            else:
                made[k] = node.op.make_node(*arguments).outputs
            made[k] = [_like(new, old) for new, old in zip(made[k], node.outputs, strict=True)]
        return inputs, [made[step][output] for step, output in self.outputs]


def separate(parameters: Sequence[Variable], outputs: Sequence[Variable]) -> Structure:
    """The structure of `outputs`, as functions of `parameters`."""
    structure = Structure([Slot(*_kind(parameter)) for parameter in parameters])
    places = {parameter: (-1, k) for k, parameter in enumerate(parameters)}
    known: dict[Variable, Any] = {}
    seen: dict[tuple, int] = {}

    def fixed(variable: Variable) -> Any:
        if isinstance(variable.type, NoneTypeT):
            return None
        return np.asarray(_value(variable, known), _kind(variable)[0])

    def lift(value: NDArray, broadcasts: bool) -> tuple[int, int]:
        fortran = value.flags.f_contiguous and not value.flags.c_contiguous
        ones = tuple(broadcasts and n == 1 for n in value.shape)
        structure.slots.append(Slot(value.dtype.name, ones, fortran))
        structure.arrays.append(np.asarray(value, order="F" if fortran else "C"))
        return -1, len(structure.slots) - 1

    def place(variable: Variable, literals: set[float], broadcasts: bool = True) -> Any:
        if variable in places:
            return places[variable]
        if (value := fixed(variable)) is None:
            return variable
        if broadcasts and value.size == 1 and value.item() in literals:
            return pt.constant(value)
        return lift(value, broadcasts)

    for node in io_toposort(parameters, outputs):
        if any(isinstance(variable.type, RandomType) for variable in node.inputs):
            raise NotReusable("random draws")
        if not any(variable in places for variable in node.inputs):
            _perform(node, known)
            continue
        # Equal nodes are merged now: later, nothing will show that their numbers were equal.
        operation = _describe(node.op), [_kind(output) for output in node.outputs]
        identity = (repr(operation), *(places.get(v) or _digest(fixed(v)) for v in node.inputs))
        if identity not in seen:
            seen[identity] = len(structure.steps)
            power = isinstance(getattr(node.op, "scalar_op", None), Pow)
            kernel = hasattr(node.op, "fingerprint")  # takes its arrays as they come
            inputs = [
                place(variable, _EXPONENTS if power and k else _LITERALS, not kernel)
                for k, variable in enumerate(node.inputs)
            ]
            structure.steps.append(_Step(node, inputs))
            named = [x if isinstance(x, tuple) else _digest(x.data) for x in inputs]
            structure.descriptions.append(repr((operation, named)))
        places |= {output: (seen[identity], k) for k, output in enumerate(node.outputs)}
    structure.outputs = [place(output, set()) for output in outputs]
    return structure


def evaluate(
    outputs: Sequence[Variable], given: dict[Variable, Any], rng: np.random.Generator | None = None
) -> list[Any]:
    """The values of `outputs`, without compiling. Without `rng`, random draws are always alike."""
    known, rng = dict(given), rng or np.random.default_rng(0)
    for node in io_toposort(list(given), outputs):
        for variable in node.inputs:
            if isinstance(variable.type, RandomType) and variable not in known:
                known[variable] = rng.spawn(1)[0]  # each draws from a copy of what it is given
        _perform(node, known)
    return [_value(output, known) for output in outputs]


def _perform(node: Apply, known: dict[Variable, Any]) -> None:
    values = [_value(variable, known) for variable in node.inputs]
    if isinstance(node.op, OpFromGraph):
        inner = dict(zip(node.op.inner_inputs, values, strict=True))
        known.update(zip(node.outputs, evaluate(node.op.inner_outputs, inner), strict=True))
        return
    storage: Any = {v: [value] for v, value in zip(node.inputs, values, strict=True)}
    storage |= {output: [None] for output in node.outputs}
    with np.errstate(all="ignore"):
        node.op.make_thunk(node, storage, {v: [False] for v in storage}, [], impl="py")()
    known.update((output, storage[output][0]) for output in node.outputs)


def _value(variable: Variable, known: dict[Variable, Any]) -> Any:
    if isinstance(variable, Constant):
        return variable.data
    if isinstance(variable, SharedVariable) and variable not in known:
        return variable.get_value()
    return known[variable]


def _kind(variable: Variable) -> tuple[str, tuple[bool, ...]]:
    if isinstance(variable.type, ScalarType):
        return variable.type.dtype, ()
    if type(variable.type) is not pt.TensorType:
        raise NotReusable(variable.type)
    return variable.type.dtype, variable.type.broadcastable


def _like(new: Any, old: Any) -> Any:
    """`new`, known to have length 1 wherever `old` was."""
    if isinstance(old.type, pt.TensorType):
        return pt.specify_broadcastable(new, *np.flatnonzero(old.type.broadcastable).tolist())
    return new


def _digest(value: NDArray | None) -> str:
    if value is None:
        return "None"
    return f"{value.dtype}{value.shape}{sha256(value.tobytes()).hexdigest()}"


def _describe(part: Any) -> Any:
    """An operation or its property, in terms that are the same in every process.

    A library's operations are pinned down by its version, and any other by its `fingerprint`.
    """
    if part is None or isinstance(part, str | int | float | np.generic):
        return part
    if isinstance(part, ScalarType):
        return part.dtype
    if isinstance(part, slice):
        return "slice", _describe((part.start, part.stop, part.step))
    if isinstance(part, tuple | list):
        return [_describe(item) for item in part]
    if isinstance(part, Mapping):
        return _describe(sorted(part.items()))
    if isinstance(part, type) and issubclass(part, Exception):
        return part.__qualname__
    kind = type(part)
    name = f"{kind.__module__}.{kind.__qualname__}"
    settings = [_describe(getattr(part, prop)) for prop in getattr(part, "__props__", ())]
    if hasattr(part, "fingerprint"):
        return name, settings, part.fingerprint()
    opaque = isinstance(part, HasInnerGraph) and not isinstance(part, SymbolicOp)
    plain = kind.__eq__ is ScalarOp.__eq__ or isinstance(part, SymbolicOp)  # has no other settings
    library = isinstance(part, Op) and name.startswith(("pytensor.", "pymc."))
    if library and not opaque and (plain or hasattr(part, "__props__")):
        return name, settings
    raise NotReusable(name)
