"""Opening a regression that was saved in format 1, with the columns that it was fitted with.

Those were not always R's. The file holds each column's name, and the rows with their levels in
the order of the fit, so a column is rebuilt from its name. The saved draws then check the result.
"""

import re
from collections.abc import Iterator, Mapping
from dataclasses import replace

import numpy as np
import xarray as xr

from wugless.data.tables.coding import Block, Coding, Column
from wugless.data.tables.factors import is_factor
from wugless.data.tables.observations import Observations
from wugless.errors import InputError
from wugless.models.formulas.contrasts import INTERCEPT
from wugless.models.formulas.expressions import evaluate
from wugless.models.formulas.format_1_syntax import translated
from wugless.models.formulas.matrices import ROW, design, fitted_values
from wugless.models.formulas.nodes import text
from wugless.models.formulas.response import response
from wugless.models.formulas.syntax import Formula, Term, parse
from wugless.models.regression.design import Regressors

_OTHER_COLUMNS = (
    "This fit was saved in format 1 and keeps the columns that it was fitted with, which are not "
    "named or coded as R's are. For R's, fit the model to the table again."
)

type _Names = Mapping[str, re.Pattern[str]]
type _Levels = Mapping[str, list[str | None]]
type _Parts = tuple[tuple[str, str | None], ...]


def migrated(
    old_formula: str, overdispersed: bool, data: Observations, saved: xr.DataTree
) -> tuple[str, Observations]:
    """The formula in R's language, and the rows with the `coding` of the fit.

    A fit whose columns cannot be rebuilt gets a coding without any, so nothing is computed from it.

    Parameters
    ----------
    old_formula, overdispersed, data
        The model's settings and its rows, as they were saved.
    saved
        The whole file.
    """
    new_formula, names = translated(old_formula)
    formula = parse(new_formula)
    posterior = saved["posterior"].to_dataset()
    (observed,) = saved["observed_data"].data_vars.values()
    try:
        coding = _saved_coding(formula, names, overdispersed, data, posterior)
        coding = _with_successes(coding, formula, data, observed.values)
        rebuilt = design(formula, replace(data, coding=coding), overdispersed)
        _verify(rebuilt, posterior)
        coding = coding._replace(notes=_notes(rebuilt, formula, data, overdispersed))
    except InputError:
        coding = Coding(formula.text)
    return new_formula, replace(data, coding=coding)


def _saved_coding(
    formula: Formula, names: _Names, overdispersed: bool, data: Observations, posterior: xr.Dataset
) -> Coding:
    levels: dict[str, list[str | None]] = {}
    for name, values in fitted_values(formula, data).items():
        levels[name] = list(values.cat.categories) if is_factor(values) else [None]
    as_groupings: _Levels = {name: [None] for name in formula.predictors}

    def columns(dimension: str, terms: list[Term]) -> tuple[Column, ...]:
        saved = posterior[dimension].values.tolist()
        return tuple(Column(name, _parts(name, terms, names, levels)) for name in saved)

    slopes = [term for varying in formula.varying for term in varying.terms]
    groupings = [varying.group for varying in formula.varying]
    variables = [name for name in posterior.data_vars if f"{name}_level" in posterior.coords]
    blocks = []
    sds_seen = 0
    for variable in variables:
        own = columns(f"{variable}_term", slopes)
        group = str(posterior["sd_term"].values[sds_seen]).removesuffix(f"_{own[0].name}")
        sds_seen += len(own)
        has_own_rows = posterior.sizes[f"{variable}_level"] == len(data)
        if overdispersed and group == ROW and has_own_rows:
            continue  # `design` adds it
        grouping = tuple(name for name, _ in _parts(group, groupings, names, as_groupings))
        blocks.append(Block(group, grouping, own))
    return Coding(formula.text, columns("term", formula.fixed), tuple(blocks))


def _parts(name: str, terms: list[Term], names: _Names, levels: _Levels) -> _Parts:
    """What a column of these terms is the product of.

    If the name can be read in two ways, a first level is the less likely to have had a column.
    """
    if name == INTERCEPT:
        return ()
    readings = [parts for term in terms for parts in _readings(name, term, names, levels)]
    if not readings:
        raise InputError(f"No term has a column {name}.")
    return max(readings, key=lambda parts: sum(level in levels[p][1:] for p, level in parts))


def _readings(name: str, term: Term, names: _Names, levels: _Levels) -> Iterator[_Parts]:
    """Each way to spell the name from predictors of the term, in any order, and their levels."""
    for predictor in term:
        found = names[predictor].match(name)
        if not found:
            continue
        after = name[found.end() :]
        others = tuple(other for other in term if other != predictor)
        for level in levels[predictor]:
            part = (predictor, level)
            spelt = level or ""
            if after == spelt:
                yield (part,)
            elif after.startswith(f"{spelt}:"):
                for rest in _readings(after[len(spelt) + 1 :], others, names, levels):
                    yield (part, *rest)


def _with_successes(
    coding: Coding, formula: Formula, data: Observations, observed: np.ndarray
) -> Coding:
    """Format 1 took more words for yes and no: of f, n and t, the success was t."""
    try:
        if np.array_equal(response(formula.response, data)[0], observed):
            return coding
    except InputError:
        pass
    values = evaluate(formula.response, data, data)
    successes = tuple(values[observed == 1].unique())
    if not is_factor(values) or not np.array_equal(values.isin(successes), observed):
        raise InputError("The response is not the one that was fitted.")
    return coding._replace(response=text(formula.response), successes=successes)


def _verify(rebuilt: Regressors, posterior: xr.Dataset) -> None:
    """β = back·γ in every draw, and `back` depends on the mean and the spread of each column."""
    for name, labels in rebuilt.coords.items():
        if name not in posterior.coords or list(labels) != posterior[name].values.tolist():
            raise InputError(f"The labels of {name} are not those that were fitted.")
    draw = posterior.isel(chain=0, draw=0)
    fixed = rebuilt.fixed
    standardised = [
        draw[prior].sel({f"{prior}_term": name}).item()
        for prior, name in zip(fixed.priors, fixed.names, strict=True)
    ]
    expected = fixed.matrix @ fixed.back @ standardised
    if not np.allclose(expected, fixed.matrix @ draw["beta"].values, atol=1e-5):
        raise InputError("The columns are not those that were fitted.")


def _notes(
    rebuilt: Regressors, formula: Formula, data: Observations, overdispersed: bool
) -> tuple[str, ...]:
    """Those of a new fit to the same rows, if that has the same columns."""
    try:
        today = design(formula, data, overdispersed)
    except InputError:
        return (_OTHER_COLUMNS,)
    if set(today.scalars["label"]) != set(rebuilt.scalars["label"]):
        return (_OTHER_COLUMNS,)
    return tuple(today.notes)
