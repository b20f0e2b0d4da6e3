"""The columns of a table that a formula needs."""

from collections.abc import Iterable
from typing import Any

from wugless.data.observations import Observations, observations
from wugless.data.tables import TableSource
from wugless.errors import InputError
from wugless.models.formulas.expressions import columns_in
from wugless.models.formulas.syntax import Formula


def to_fit(formula: Formula, source: Observations | TableSource) -> Observations:
    """A column that only groups the rows, or only makes a factor, is read as labels."""
    uses = [*columns_in(formula.response), *_predictor_uses(formula), *_group_uses(formula)]
    columns = list(dict.fromkeys(name for name, _ in uses))
    if isinstance(source, Observations):
        return _having(source, columns)
    return observations(
        source, columns, set(columns) - {n for n, as_labels in uses if not as_labels}
    )


def to_predict(
    formula: Formula, source: Observations | TableSource, fitted: Observations
) -> Observations:
    """The response is not needed, and the groupings may be absent."""
    needed = [name for name, _ in _predictor_uses(formula)]
    if isinstance(source, Observations):
        return _having(source, needed)
    columns = list(dict.fromkeys([*needed, *(name for name, _ in _group_uses(formula))]))
    labels = [name for name in columns if fitted.frame[name].dtype.kind != "f"]
    return observations(source, columns, labels, optional=set(columns) - set(needed))


def _predictor_uses(formula: Formula) -> list[tuple[str, bool]]:
    nodes: list[Any] = [node for name, node in formula.predictors.items() if name in formula.used]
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
