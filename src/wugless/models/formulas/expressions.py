"""The values of a formula's expressions. Only the operators and functions listed here exist."""

import math
import operator
from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd
from formulae import expr

from wugless.data.observations import Observations, as_factor
from wugless.errors import InputError, unknown
from wugless.models.formulas.syntax import text

_ARITHMETIC = {
    "+": np.add, "-": np.subtract, "*": np.multiply, "/": np.divide, "^": np.power, "**": np.power,
    "<": np.less, "<=": np.less_equal, ">": np.greater, ">=": np.greater_equal,
}  # fmt: skip
_EQUALITY = {"==": operator.eq, "!=": operator.ne}
_NUMERIC = {f.__name__: f for f in (np.log2, np.log10, np.log1p, np.exp, np.sqrt)} | {"abs": np.abs}
_PARAMETERS = {
    **dict.fromkeys([*_NUMERIC, "I", "factor", "as.factor"], ("x",)),
    "log": ("x", "base"),
    "scale": ("x", "center", "scale"),
    "relevel": ("x", "ref"),
}
_CONSTANTS = {"TRUE": True, "FALSE": False}


def columns_in(node: Any, as_labels: bool = False) -> Iterator[tuple[str, bool]]:
    """Each column that an expression names, and whether it is used there as mere labels."""
    match node:
        case expr.Variable() | expr.QuotedName() if text(node) not in _CONSTANTS:
            yield text(node), as_labels
        case expr.Call():
            for argument in node.args:
                yield from columns_in(argument, text(node.callee).endswith(("factor", "relevel")))
        case expr.Grouping():
            yield from columns_in(node.expression)
        case expr.Assign():
            yield from columns_in(node.value)
        case expr.Unary():
            yield from columns_in(node.right)
        case expr.Binary():
            yield from columns_in(node.left)
            yield from columns_in(node.right)


def evaluate(node: Any, data: Observations, fitted: Observations) -> pd.Series:
    """Floats or categories for each row. `scale` takes its mean and SD from the `fitted` rows."""
    with np.errstate(all="ignore"):
        values = pd.Series(_value(node, data, fitted), data.frame.index)
    if values.dtype.kind != "f":
        return as_factor(values)
    if not np.isfinite(values).all():
        row = np.isfinite(values).idxmin()
        raise InputError(f"{data.source}, row {row}: {text(node)} is {values[row]}.")
    return values


def numbers(node: Any, data: Observations, fitted: Observations) -> pd.Series:
    _numeric(node, data, fitted)
    return evaluate(node, data, fitted).pipe(
        lambda v: v if v.dtype.kind == "f" else 1.0 * (v == "TRUE")
    )


def _value(node: Any, data: Observations, fitted: Observations) -> Any:
    match node:
        case expr.Literal():
            return node.value if isinstance(node.value, str | bool) else float(node.value or 0)
        case expr.Variable() | expr.QuotedName():
            return _CONSTANTS[name] if (name := text(node)) in _CONSTANTS else data.frame[name]
        case expr.Grouping():
            return _value(node.expression, data, fitted)
        case expr.Unary():
            return _ARITHMETIC[node.operator.lexeme](0, _numeric(node.right, data, fitted))
        case expr.Call():
            return _call(node, data, fitted)
        case expr.Binary() if node.operator.kind == "STAR_STAR" and isinstance(
            node.left, expr.Unary
        ):
            power = expr.Binary(node.left.right, node.operator, node.right)  # −x² is −(x²)
            return _value(expr.Unary(node.left.operator, power), data, fitted)
        case expr.Binary() if node.operator.lexeme in _ARITHMETIC:
            sides = (_numeric(side, data, fitted) for side in (node.left, node.right))
            return _ARITHMETIC[node.operator.lexeme](*sides)
        case expr.Binary() if node.operator.lexeme in _EQUALITY:
            left, right = (
                as_factor(pd.Series(_value(side, data, fitted), data.frame.index)).astype(str)
                for side in (node.left, node.right)
            )
            return _EQUALITY[node.operator.lexeme](left, right)
    raise InputError(f"'{text(node)}' cannot be computed in a formula.")


def _numeric(node: Any, data: Observations, fitted: Observations) -> Any:
    value = _value(node, data, fitted)
    if isinstance(value, str) or isinstance(getattr(value, "dtype", None), pd.CategoricalDtype):
        raise InputError(
            f"{data.source}: '{text(node)}' holds words, where the formula needs numbers."
        )
    return 1.0 * value


def _call(node: Any, data: Observations, fitted: Observations) -> Any:
    name, x, options = _arguments(node)
    if name == "I":
        return _value(x, data, fitted)
    if name in ("factor", "as.factor"):
        return as_factor(evaluate(x, data, fitted))
    if name == "relevel":
        (reference,) = as_factor(pd.Series([_value(options["ref"], data, fitted)]))
        if reference not in (levels := as_factor(evaluate(x, fitted, fitted)).cat.categories):
            raise unknown(f"level of {text(x)}", reference, levels)
        return as_factor(as_factor(evaluate(x, data, fitted)).astype(str), [reference, *levels])
    values = _numeric(x, data, fitted)
    given = {
        key: _numeric(value, data, fitted)
        for key, value in options.items()
        if text(value) != "TRUE"
    }
    if name == "log":
        return np.log(values) / np.log(given.get("base", math.e))
    if name == "scale":
        old = numbers(x, fitted, fitted)
        centre = given.get("center", old.mean())
        spread = np.sqrt(((old - centre) ** 2).sum() / (len(old) - 1))
        return (values - centre) / (given.get("scale", spread) or 1)
    return _NUMERIC[name](values)


def _arguments(call: Any) -> tuple[str, Any, dict[str, Any]]:
    """The function's name, its first argument, and the others by name."""
    if (name := text(call.callee)) not in _PARAMETERS:
        raise unknown("function", name, _PARAMETERS)
    parameters = _PARAMETERS[name]
    given = dict(
        (text(argument.name), argument.value)
        if isinstance(argument, expr.Assign)
        else (position, argument)
        for position, argument in zip(parameters, call.args, strict=False)
    )
    needed = {"x", "ref"} & set(parameters)
    if len(given) < len(call.args) or not needed <= set(given) <= set(parameters):
        raise InputError(f"In '{text(call)}', {name}() takes {', '.join(parameters)}.")
    x = given.pop("x")
    if any(any(columns_in(value)) for value in given.values()):
        raise InputError(f"In '{text(call)}', only the first argument can be a column.")
    return name, x, given
