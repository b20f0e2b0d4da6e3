"""The columns of a table that a formula needs."""

from collections import defaultdict
from collections.abc import Iterable

from wugless.data.tables.factors import is_factor
from wugless.data.tables.observations import Observations, observations
from wugless.data.tables.table import TableSource
from wugless.errors import InputError
from wugless.models.formulas.expressions import columns_in, levels_in
from wugless.models.formulas.syntax import Formula


def to_fit(formula: Formula, source: Observations | TableSource) -> Observations:
    """A column that only groups the rows, or only makes a factor, is read as labels."""
    uses = [*columns_in(formula.response), *_predictor_uses(formula), *_group_uses(formula)]
    columns = list(dict.fromkeys(name for name, _ in uses))
    if isinstance(source, Observations):
        return _having(source, columns)
    predictors = {name for name, _ in _predictor_uses(formula)}
    predictors -= {name for name, _ in columns_in(formula.response)}
    levels = _quoted_levels(formula)
    return observations(source, columns, _labels(uses), levels=levels, predictors=predictors)


def to_predict(
    formula: Formula, source: Observations | TableSource, fitted: Observations
) -> Observations:
    """The response is not needed, and the groupings may be absent."""
    needed = [name for name, _ in _predictor_uses(formula)]
    if isinstance(source, Observations):
        return _having(source, needed)
    uses = [*_predictor_uses(formula), *_group_uses(formula)]
    columns = list(dict.fromkeys(name for name, _ in uses))
    factors = {name for name in columns if is_factor(fitted.frame[name])}
    levels = _quoted_levels(formula)
    for name in factors:
        levels[name] += list(fitted.frame[name].cat.categories)
    optional = set(columns) - set(needed)
    return observations(source, columns, _labels(uses), optional, factors, levels)


def _quoted_levels(formula: Formula) -> dict[str, list[str]]:
    """By column. A word that the formula names as a level is not a missing value."""
    levels = defaultdict(list)
    for node in (formula.response, *formula.predictors.values(), *formula.offsets):
        for column, level in levels_in(node):
            levels[column].append(level)
    return levels


def _labels(uses: list[tuple[str, bool]]) -> set[str]:
    return {name for name, _ in uses} - {name for name, as_labels in uses if not as_labels}


def _predictor_uses(formula: Formula) -> list[tuple[str, bool]]:
    nodes = [node for name, node in formula.predictors.items() if name in formula.used]
    return [use for node in (*nodes, *formula.offsets) for use in columns_in(node)]


def _group_uses(formula: Formula) -> list[tuple[str, bool]]:
    return [use for node in formula.predictors.values() for use in columns_in(node, as_labels=True)]


def _having(data: Observations, columns: Iterable[str]) -> Observations:
    for name in columns:
        if name not in data.frame:
            raise InputError(
                f"{data.source}: the column '{name}' was not kept. Give the table itself."
            )
    return data
