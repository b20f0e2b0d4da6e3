"""The left side of a formula, as successes out of trials."""

import numpy as np
import pandas as pd

from wugless.data.tables.factors import is_factor, is_logical
from wugless.data.tables.flags import YES, is_yes_or_no
from wugless.data.tables.observations import Observations
from wugless.errors import InputError
from wugless.models.formulas.expressions import evaluate, numbers
from wugless.models.formulas.nodes import Call, Constant, Node, children, code, text
from wugless.numerics import Floats

_LONGEST_SCALE = 10


def response(node: Node, data: Observations) -> tuple[Floats, Floats, str]:
    """The successes, the trials, and what counts as a success."""
    if isinstance(node, Call) and node.function == "cbind":
        return _counts(node, data)
    values = evaluate(node, data, data)
    name = text(node)
    if not is_factor(values):
        _refuse_unless_binary(node, values, data)
        return values.to_numpy(), np.ones(len(data)), name
    levels = list(values.cat.remove_unused_categories().cat.categories)
    if data.coding and data.coding.response == name and data.coding.successes:
        successes = list(data.coding.successes)
        name = f"{name} = {' or '.join(successes)}"
    elif _is_answer(node, levels):
        successes = [level for level in levels if level.casefold() in YES]
    elif len(levels) <= 2:
        successes = levels[-1:]
        name = f"{name} = {levels[-1]}"
    else:
        raise InputError(
            f"{data.source}: the response {name} has {len(levels)} values, not two. Choose one, "
            f"as in I({code(node)} == {code(Constant(levels[0]))})."
        )
    return values.isin(successes).to_numpy(float), np.ones(len(data)), name


def _is_answer(node: Node, levels: list[str]) -> bool:
    """Whether yes is the success. It need not be if relevel() has chosen the failure."""
    if isinstance(node, Call) and node.function == "relevel" and len(levels) == 2:
        return False
    return is_logical(levels) or is_yes_or_no(levels)


def _counts(cbind: Call, data: Observations) -> tuple[Floats, Floats, str]:
    sides = children(cbind)
    if len(sides) != 2:
        raise InputError("cbind takes two counts: cbind(successes, failures).")
    successes, failures = (numbers(side, data, data) for side in sides)
    first, second = map(text, sides)
    _refuse(data, successes < 0, successes, f"{first} is negative")
    cause = f"{second} is negative, so the successes are above the total"
    _refuse(data, failures < 0, failures, cause)
    for name, values in ((first, successes), (second, failures)):
        _refuse(data, values % 1 != 0, values, f"{name} is not a whole number")
    return successes.to_numpy(), (successes + failures).to_numpy(), first


def _refuse_unless_binary(node: Node, values: pd.Series, data: Observations) -> None:
    """The advice depends on what the numbers look like: two codes, ratings, or counts."""
    counts = "For counts, write cbind(successes, failures)"
    is_short_scale = (values % 1 == 0).all() and values.abs().max() <= _LONGEST_SCALE
    if not is_short_scale:
        advice = counts
    elif values.nunique() <= 2:
        advice = f"Say which value is the success, as in I({code(node)} == {values.max():g})"
    else:
        advice = (
            f"It looks like a rating from {values.min():g} to {values.max():g}, which needs an "
            "ordinal model. wugless has none; R has ordinal::clmm"
        )
    if is_short_scale and values.min() == 0:
        advice += f". {counts}"
    _refuse(data, ~values.isin([0, 1]), values, f"{text(node)} is not 0 or 1. {advice}")


def _refuse(data: Observations, bad: pd.Series, values: pd.Series, cause: str) -> None:
    if bad.any():
        row = bad.idxmax()
        raise InputError(f"{data.source}, row {row} ({values[row]:g}): {cause}.")
