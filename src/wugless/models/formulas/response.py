"""The left side of a formula, as successes out of trials."""

from typing import Any

import numpy as np
import pandas as pd
from formulae import expr

from wugless.data.counts import Floats
from wugless.data.flags import NO, YES
from wugless.data.observations import Observations
from wugless.errors import InputError
from wugless.models.formulas.expressions import evaluate, numbers
from wugless.models.formulas.syntax import text


def response(node: Any, data: Observations) -> tuple[Floats, Floats, str]:
    """The successes, the trials, and what counts as a success."""
    if isinstance(node, expr.Call) and text(node.callee) == "cbind":
        if len(node.args) != 2:
            raise InputError("cbind takes two counts: cbind(successes, failures).")
        successes, failures = (numbers(side, data, data) for side in node.args)
        first, second = map(text, node.args)
        _refuse(data, successes < 0, successes, f"{first} is negative")
        cause = f"{second} is negative, so the successes are above the total"
        _refuse(data, failures < 0, failures, cause)
        for name, values in ((first, successes), (second, failures)):
            _refuse(data, values % 1 != 0, values, f"{name} is not a whole number")
        return successes.to_numpy(), (successes + failures).to_numpy(), first
    values, name = evaluate(node, data, data), text(node)
    if values.dtype.kind == "f":
        advice = "For counts, write cbind(successes, failures)"
        _refuse(data, ~values.isin([0, 1]), values, f"{name} is not 0 or 1. {advice}")
        return values.to_numpy(), np.ones(len(data)), name
    folded, levels = values.astype(str).str.casefold(), values.cat.categories
    if folded.isin(YES + NO).all():
        return folded.isin(YES).to_numpy(float), np.ones(len(data)), name
    if len(levels) > 2:
        raise InputError(
            f"{data.source}: the response {name} has {len(levels)} values, not two. Choose one, "
            f"as in I({name} == '{levels[0]}')."
        )
    return (values == levels[-1]).to_numpy(float), np.ones(len(data)), f"{name} = {levels[-1]}"


def _refuse(data: Observations, bad: pd.Series, values: pd.Series, cause: str) -> None:
    if bad.any():
        row = bad.idxmax()
        raise InputError(f"{data.source}, row {row} ({values[row]:g}): {cause}.")
