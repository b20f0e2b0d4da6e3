"""A formula's design matrices, on the rows that are fitted and on new ones."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from wugless.data import limits
from wugless.data.tables.coding import Block, Coding, Column
from wugless.data.tables.factors import as_factor, is_factor
from wugless.data.tables.observations import Observations
from wugless.errors import InputError
from wugless.models.formulas.contrasts import INTERCEPT, Values, treatment_coding
from wugless.models.formulas.expressions import columns_in, evaluate, numbers
from wugless.models.formulas.syntax import Formula
from wugless.models.regression.design import Columns, Group, Regressors
from wugless.numerics import Floats

ROW = "row"
_LEAST_LENGTH = 1e-300  # so that a column of zeros can be divided by its length
_LEAST_REST = 1e-9  # of a unit column, when the earlier ones are taken out of it


def design(formula: Formula, data: Observations, overdispersed: bool) -> Regressors:
    """Columns that the earlier ones determine are left out, as lme4 does, and noted.

    Parameters
    ----------
    formula, data
        The formula, and the rows to fit.
    overdispersed
        Whether to add an effect for each row.
    """
    values = fitted_values(formula, data)
    coding = _coding(formula, data, values)
    kept = _independent(coding.fixed, values, data)
    fixed = _standardised(kept, values, data, "slope")
    redundant = [column.name for column in coding.fixed if column not in kept]
    groups = []
    for block in coding.blocks:
        labels = _labels(block, formula, data, data)
        if labels.nunique() < 2:
            raise InputError(
                f"{data.source}: the grouping {block.name} has one level; it needs several."
            )
        kept = _independent(block.columns, values, data)
        redundant += [f"{c.name} by {block.name}" for c in block.columns if c not in kept]
        sets = [kept] if block.correlated else [[column] for column in kept]
        for correlated in sets:
            columns = _standardised(correlated, values, data, "sd")
            groups.append(Group.of(block.name, labels, columns, redrawn=labels.is_unique))
    names = pd.Index([label for group in groups for label in group.labels])
    if names.has_duplicates:
        raise InputError(
            f"The formula has {names[names.duplicated()][0]} twice. For a slope without a second "
            "intercept, write (0 + x | group)."
        )
    # Where a group has one row a level, its variance already is the overdispersion.
    if overdispersed and not any(g.redrawn and INTERCEPT in g.columns.names for g in groups):
        ones = Columns.plain({"sd": pd.DataFrame({INTERCEPT: np.ones(len(data))})})
        groups.append(Group.of(ROW, data.frame.index, ones, redrawn=True))
    notes = [f"{name} is left out: the other predictors determine it." for name in redundant]
    return Regressors(fixed, groups, _offset(formula, data, data), [*notes, *coding.notes])


def design_for(
    formula: Formula, old: Regressors, data: Observations, fitted: Observations
) -> Regressors:
    """The `old` design's columns on the rows of `data`.

    `fitted` holds the rows that `old` was made from. A grouping for which `data` has no column is
    new in each row.
    """
    old_values = fitted_values(formula, fitted)
    coding = _coding(formula, fitted, old_values)
    values = {name: _like(old_values[name], formula, name, data, fitted) for name in old_values}

    def columns(candidates: Sequence[Column], like: Columns) -> Columns:
        by_name = {column.name: column for column in candidates}
        matrix = _matrix([by_name[name] for name in like.names], values, data)
        return Columns(like.names, matrix, like.back, like.priors)

    groups = []
    for group in old.groups:
        blocks = [block for block in coding.blocks if block.name == group.name]
        if blocks and _has_grouping(blocks[0], formula, data):
            labels = _labels(blocks[0], formula, data, fitted)
        else:
            labels = pd.Series(data.frame.index).map("\n{}".format)  # no label holds a line break
        candidates = [Column(INTERCEPT, ()), *(c for block in blocks for c in block.columns)]
        groups.append(Group.of(group.name, labels, columns(candidates, group.columns)))
    return Regressors(columns(coding.fixed, old.fixed), groups, _offset(formula, data, fitted))


def fitted_values(formula: Formula, fitted: Observations) -> Values:
    """The values of each predictor that makes columns. A factor has only the levels that occur."""
    values = {}
    used = formula.used
    for name in (name for name in formula.predictors if name in used):
        column = evaluate(formula.predictors[name], fitted, fitted)
        if column.nunique() < 2:
            raise InputError(f"{fitted.source}: the predictor {name} never varies.")
        values[name] = column.cat.remove_unused_categories() if is_factor(column) else column
    return values


def _coding(formula: Formula, fitted: Observations, values: Values) -> Coding:
    """R's columns, unless these rows come from a saved fit of this formula that names its own."""
    if fitted.coding is None or fitted.coding.formula != formula.text:
        return treatment_coding(formula, values)
    if not fitted.coding.fixed:
        raise InputError(
            f"{fitted.source}: the columns of this saved fit cannot be rebuilt, so only its tables "
            "and draws can be used. Fit the model to the table again."
        )
    return fitted.coding


def _like(
    old: pd.Series, formula: Formula, name: str, data: Observations, fitted: Observations
) -> pd.Series:
    """A predictor's values on other rows, which may only have the levels of its `old` values."""
    if not is_factor(old):
        return numbers(formula.predictors[name], data, fitted)
    new = as_factor(evaluate(formula.predictors[name], data, fitted))
    novel = ~new.isin(old.cat.categories)
    if novel.any():
        row = novel.idxmax()
        raise InputError(f"{data.source}, row {row}: {name} was never '{new[row]}' in the fit.")
    return new.cat.set_categories(old.cat.categories)


def _matrix(columns: Sequence[Column], values: Values, data: Observations) -> Floats:
    limits.within(limits.MAX_DESIGN, len(columns) * len(data), "rows × predictors", data.source)
    matrix = np.ones((len(data), len(columns)), order="F")
    for k, column in enumerate(columns):
        for predictor, level in column.parts:
            if level is None:
                matrix[:, k] *= values[predictor].to_numpy()
            else:
                matrix[:, k] *= values[predictor].array == level
    return matrix


def _independent(columns: Sequence[Column], values: Values, data: Observations) -> list[Column]:
    """The columns that are not combinations of earlier ones."""
    matrix = _matrix(columns, values, data)
    unit = matrix / np.maximum(np.linalg.norm(matrix, axis=0), _LEAST_LENGTH)
    small = np.asarray(np.linalg.qr(unit, mode="r"))
    kept: list[int] = []
    for k in range(len(columns)):
        earlier = small[:, kept]
        rest = small[:, k] - earlier @ np.linalg.lstsq(earlier, small[:, k])[0]
        if np.linalg.norm(rest) > _LEAST_REST:
            kept.append(k)
    if not kept:
        raise InputError(f"{data.source}: {columns[0].name} is 0 in every row.")
    return [columns[k] for k in kept]


def _standardised(
    columns: Sequence[Column], values: Values, data: Observations, prior: str
) -> Columns:
    """Priors apply to centred predictors of unit SD, and to ±1 codes for those with two values.

    Numbers are centred before they are multiplied, wherever that leaves the model as it is, so
    that the zero and the unit of a predictor make no difference. Saved draws are in these
    coordinates, so a change here needs a migration.
    """
    centred = {name: v if is_factor(v) else v - v.mean() for name, v in values.items()}
    names = [column.name for column in columns]
    natural = _matrix(columns, values, data)
    lengths = np.linalg.norm(natural, axis=0)
    for predictors in (centred, values):
        standard = _matrix(columns, predictors, data)
        for k, name in enumerate(names):
            if name != INTERCEPT:
                standard[:, k] = _unit_column(standard[:, k], centre=INTERCEPT in names)
        back = np.linalg.lstsq(natural / lengths, standard)[0] / lengths[:, None]
        if np.allclose(natural @ back, standard, atol=1e-5):
            break
    own = "intercept" if prior == "slope" else prior
    return Columns(names, natural, back, [own if name == INTERCEPT else prior for name in names])


def _unit_column(column: Floats, centre: bool) -> Floats:
    has_two_values = np.unique(column).size == 2
    if centre:
        column = column - column.mean()
    if has_two_values:
        return column / (np.ptp(column) / 2)
    with np.errstate(invalid="ignore"):  # a product of centred numbers may be 0 throughout
        return column / np.sqrt(np.mean(column**2))


def _has_grouping(block: Block, formula: Formula, data: Observations) -> bool:
    nodes = [formula.predictors[name] for name in block.grouping]
    return all(column in data.frame for node in nodes for column, _ in columns_in(node))


def _labels(block: Block, formula: Formula, data: Observations, fitted: Observations) -> pd.Series:
    nodes = [formula.predictors[name] for name in block.grouping]
    first, *rest = (as_factor(evaluate(node, data, fitted)).astype(str) for node in nodes)
    return first.str.cat(rest, sep=":") if rest else first


def _offset(formula: Formula, data: Observations, fitted: Observations) -> Floats | float:
    return sum((numbers(node, data, fitted).to_numpy() for node in formula.offsets), 0.0)
