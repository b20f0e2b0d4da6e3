"""The values of a formula's expressions. Only the operators and functions listed here exist.

Each is computed for the rows of `data`. Whatever depends on a whole column, as a mean or a list
of levels does, comes from the table that was `fitted`, so that a prediction means the same.
"""

import math
from collections.abc import Iterator

import numpy as np
import pandas as pd

from wugless.data.tables.factors import as_factor, is_factor, is_logical, label
from wugless.data.tables.observations import Observations
from wugless.errors import InputError, unknown
from wugless.models.formulas.nodes import (
    Binary,
    Call,
    Constant,
    Name,
    Node,
    Parentheses,
    Unary,
    children,
    text,
    walk,
)

_SIGNS = {"+": np.positive, "-": np.negative}
_ARITHMETIC = {
    "+": np.add, "-": np.subtract, "*": np.multiply, "/": np.divide, "^": np.power,
    "<": np.less, "<=": np.less_equal, ">": np.greater, ">=": np.greater_equal,
}  # fmt: skip
_NUMERIC = {
    "log2": np.log2, "log10": np.log10, "log1p": np.log1p, "exp": np.exp, "sqrt": np.sqrt,
    "abs": np.abs,
}  # fmt: skip
_FACTORS = ("factor", "as.factor", "relevel")
_PARAMETERS = {
    **dict.fromkeys([*_NUMERIC, "I", "factor", "as.factor"], ("x",)),
    "log": ("x", "base"),
    "scale": ("x", "center", "scale"),
    "relevel": ("x", "ref"),
}
_SHORT_LOGICAL: dict[Node, Node] = {Name("T"): Constant(True), Name("F"): Constant(False)}
_ONE_ROW = Observations(pd.DataFrame(index=[0]), "The formula")

type _Options = dict[str, float | str | bool]


def columns_in(node: Node, as_labels: bool = False) -> Iterator[tuple[str, bool]]:
    """Each column that an expression names, and whether it is used there as mere labels."""
    if isinstance(node, Name):
        yield node.name, as_labels
    elif isinstance(node, Call) and node.function in _PARAMETERS:
        yield from columns_in(_arguments(node)["x"], node.function in _FACTORS)
    else:
        for child in children(node):
            yield from columns_in(child)


def levels_in(node: Node) -> Iterator[tuple[str, str]]:
    """Each column with a word that is quoted as its level, as in answer == 'či'."""
    for part in walk(node):
        for child in children(part):
            if isinstance(child, Constant) and isinstance(child.value, str):
                yield from ((column, child.value) for column, _ in columns_in(part))


def evaluate(node: Node, data: Observations, fitted: Observations) -> pd.Series:
    """Floats or categories for each row."""
    with np.errstate(all="ignore"):
        values = _value(node, data, fitted)
    if values.dtype.kind != "f":
        return as_factor(values)
    return _finite(values, node, data)


def numbers(node: Node, data: Observations, fitted: Observations) -> pd.Series:
    """Floats for each row, with TRUE as 1."""
    with np.errstate(all="ignore"):
        return _finite(_numeric(node, data, fitted), node, data)


def constant(node: Node) -> float | str | bool:
    """The value of an expression that names no column."""
    with np.errstate(all="ignore"):
        return _value(node, _ONE_ROW, _ONE_ROW).tolist()[0]


def _finite(values: pd.Series, node: Node, data: Observations) -> pd.Series:
    if not np.isfinite(values).all():
        row = np.isfinite(values).idxmin()
        raise InputError(f"{data.source}, row {row}: {text(node)} is {values[row]}.")
    return values


def _value(node: Node, data: Observations, fitted: Observations) -> pd.Series:
    match node:
        case Constant(value):
            return pd.Series(value, data.frame.index)
        case Name(name):
            return data.frame[name]
        case Parentheses(inner):
            return _value(inner, data, fitted)
        case Call():
            return _call(node, data, fitted)
        case Unary(operator, operand) if operator in _SIGNS:
            return _SIGNS[operator](_numeric(operand, data, fitted))
        case Binary(operator, left, right) if operator in _ARITHMETIC:
            first = _numeric(left, data, fitted)
            return _ARITHMETIC[operator](first, _numeric(right, data, fitted))
        case Binary("==", left, right):
            return _equal(_value(left, data, fitted), _value(right, data, fitted))
        case Binary("!=", left, right):
            return ~_equal(_value(left, data, fitted), _value(right, data, fitted))
    raise InputError(f"'{text(node)}' cannot be computed in a formula.")


def _numeric(node: Node, data: Observations, fitted: Observations) -> pd.Series:
    values = _as_numbers(_value(node, data, fitted))
    if values is None:
        raise InputError(
            f"{data.source}: '{text(node)}' holds words, where the formula needs numbers."
        )
    return values


def _as_numbers(values: pd.Series) -> pd.Series | None:
    """Floats for numbers and truth values, and None for words."""
    if values.dtype.kind in "bf":
        return values.astype(float)
    if is_factor(values) and is_logical(values.cat.categories):
        return (values.astype(str).str.upper() == "TRUE").astype(float)
    return None


def _equal(left: pd.Series, right: pd.Series) -> pd.Series:
    """As numbers if both are, to 15 digits, and otherwise as words: factor(k) == 2."""
    sides = [left, right]
    numeric = [side for side in map(_as_numbers, sides) if side is not None]
    if len(numeric) == 2:
        sides = numeric
    first, second = (_words(side) for side in sides)
    return first == second


def _words(values: pd.Series) -> pd.Series:
    return values.map({value: label(value) for value in values.drop_duplicates()}).astype(str)


def _call(call: Call, data: Observations, fitted: Observations) -> pd.Series:
    arguments = _arguments(call)
    x = arguments.pop("x")
    options = {keyword: constant(node) for keyword, node in arguments.items()}
    if call.function == "I":
        return _value(x, data, fitted)
    if call.function == "relevel":
        return _relevel(x, options["ref"], data, fitted)
    if call.function in _FACTORS:
        return as_factor(evaluate(x, data, fitted))
    if any(isinstance(value, str) for value in options.values()):
        raise InputError(f"In '{text(call)}', a word stands where the formula needs a number.")
    if call.function == "scale":
        return _scale(x, options, data, fitted)
    if call.function == "log":
        return np.log(_numeric(x, data, fitted)) / np.log(float(options.get("base", math.e)))
    return _NUMERIC[call.function](_numeric(x, data, fitted))


def _scale(x: Node, options: _Options, data: Observations, fitted: Observations) -> pd.Series:
    """(x − centre) / spread. By default, the mean and the SD of every row that has an x."""
    whole = _numeric(x, _rows_with(x, fitted), fitted)
    whole = whole[np.isfinite(whole)]
    centre = options.get("center", True)
    if centre is True:
        centre = whole.mean()
    spread = options.get("scale", True)
    if spread is True:
        spread = np.sqrt(((whole - centre) ** 2).sum() / max(1, len(whole) - 1)) or 1.0
    elif spread is False:
        spread = 1.0
    return (_numeric(x, data, fitted) - float(centre)) / float(spread)


def _relevel(x: Node, ref: float | str, data: Observations, fitted: Observations) -> pd.Series:
    """`ref` is the name of the new first level, or its position among the levels."""
    whole = as_factor(_value(x, _rows_with(x, fitted), fitted).dropna())
    levels = list(whole.cat.remove_unused_categories().cat.categories)
    if isinstance(ref, str):
        first = ref
    elif ref in range(1, len(levels) + 1) and not isinstance(ref, bool):
        first = levels[int(ref) - 1]
    else:
        raise InputError(
            f"ref = {label(ref)} is not a position among the {len(levels)} levels of {text(x)}. "
            f"For the level of that name, write ref = '{label(ref)}'."
        )
    if first not in levels:
        raise unknown(f"level of {text(x)}", first, levels)
    return as_factor(_words(evaluate(x, data, fitted)), [first, *levels])


def _rows_with(node: Node, fitted: Observations) -> Observations:
    """R computes each predictor before it leaves out the rows that lack another."""
    return fitted.having([column for column, _ in columns_in(node)])


def _arguments(call: Call) -> dict[str, Node]:
    """By parameter. As in R, keywords are matched first, and the rest by position."""
    if call.function not in _PARAMETERS:
        raise unknown("function", call.function, _PARAMETERS)
    parameters = _PARAMETERS[call.function]
    given = {each.keyword: each.value for each in call.arguments if each.keyword}
    free = [parameter for parameter in parameters if parameter not in given]
    given.update(zip(free, [a.value for a in call.arguments if not a.keyword], strict=False))
    needed = {"x", "ref"} & set(parameters)
    if len(given) < len(call.arguments) or not needed <= set(given) <= set(parameters):
        raise InputError(f"In '{text(call)}', {call.function}() takes {', '.join(parameters)}.")
    for keyword in set(given) - {"x"}:
        given[keyword] = _SHORT_LOGICAL.get(given[keyword], given[keyword])
        if any(columns_in(given[keyword])):
            raise InputError(
                f"In '{text(call)}', only the first argument can be a column. A level goes in "
                "quotation marks."
            )
    return given
