"""A formula's design matrices, with treatment contrasts and lme4's names."""

import re
from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd
from formulae import design_matrices
from formulae.environment import Environment

from wugless.data import limits
from wugless.data.counts import Floats
from wugless.data.observations import Observations, as_factor
from wugless.errors import InputError
from wugless.models.formulas.expressions import evaluate, numbers
from wugless.models.formulas.syntax import Formula, Term
from wugless.models.multilevel.design import Columns, Group, Regressors

INTERCEPT = "(Intercept)"
ROW = "row"
MAX_COLUMNS = 300
MAX_SLOPES = 20

type Values = Mapping[str, pd.Series]


def design(formula: Formula, data: Observations, overdispersed: bool) -> Regressors:
    """Columns that the earlier ones determine are left out, as lme4 does, and noted."""
    values = _predictors(formula, data, data)
    matrix = _matrix(formula.fixed, values, data, MAX_COLUMNS)
    kept = _independent(matrix)
    fixed = _standardised(formula.fixed, values, data, matrix[kept], "slope")
    groups = []
    for term in formula.varying:
        name, labels = ":".join(term.group), _labels(term.group, values)
        if labels.nunique() < 2:
            raise InputError(f"{data.source}: the grouping {name} has one level; it needs several.")
        if not term.terms:
            raise InputError(f"Nothing varies by {name} in the formula.")
        whole = _matrix(term.terms, values, data, MAX_SLOPES)
        varying = _independent(whole)
        for part in [varying] if term.correlated else [[column] for column in varying]:
            columns = _standardised(term.terms, values, data, whole[part], "sd")
            groups.append(Group.of(name, labels, columns, redrawn=labels.is_unique))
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
    notes = [
        f"{name} is left out: the other predictors determine it."
        for name in matrix.columns.difference(kept, sort=False)
    ]
    return Regressors(fixed, groups, _offset(formula, data, data), notes)


def design_for(
    formula: Formula, old: Regressors, data: Observations, fitted: Observations
) -> Regressors:
    """The `old` design's columns on other rows. Without its column, a grouping is new in each."""
    values = _predictors(formula, data, fitted)

    def columns(terms: list[Term], like: Columns) -> Columns:
        matrix = _matrix(terms, values, data, MAX_COLUMNS)[list(like.names)].to_numpy()
        return Columns(like.names, matrix, like.back, like.priors)

    groups = []
    for group in old.groups:
        labels = pd.Series(data.frame.index).map("\n{}".format)  # no label holds a line break
        terms: list[Term] = [()]
        for term in formula.varying:
            if ":".join(term.group) == group.name:
                if set(term.group) <= set(values):
                    labels = _labels(term.group, values)
                if set(group.columns.names) <= set(_matrix(term.terms, values, data, MAX_SLOPES)):
                    terms = term.terms
                    break
        groups.append(Group.of(group.name, labels, columns(terms, group.columns)))
    return Regressors(columns(formula.fixed, old.fixed), groups, _offset(formula, data, fitted))


def _predictors(formula: Formula, data: Observations, fitted: Observations) -> Values:
    """Every predictor's values, with the levels that it had in the `fitted` rows."""
    values, used = {}, formula.used
    for name, node in formula.predictors.items():
        if name not in used:
            if name not in fitted.frame or name in data.frame:
                values[name] = evaluate(node, data, fitted)
            continue
        new, old = evaluate(node, data, fitted), evaluate(node, fitted, fitted)
        if old.nunique() < 2:
            raise InputError(f"{fitted.source}: the predictor {name} never varies.")
        if old.dtype.kind == "f":
            new = numbers(node, data, fitted)
        else:
            old, new = old.cat.remove_unused_categories(), as_factor(new)
            if (novel := ~new.isin(old.cat.categories)).any():
                row = novel.idxmax()
                raise InputError(
                    f"{data.source}, row {row}: {name} was never '{new[row]}' in the fit."
                )
            new = new.cat.set_categories(old.cat.categories)
        values[name] = new
    return values


def _matrix(terms: list[Term], values: Values, data: Observations, limit: int) -> pd.DataFrame:
    """formulae sees only made-up names for the columns and numbers for the levels."""
    names = list(dict.fromkeys(name for term in terms for name in term))
    levels = {n: values[n].cat.categories for n in names if values[n].dtype.kind != "f"}
    least = sum(np.prod([len(levels[n]) - 1.0 for n in term if n in levels]) for term in terms)
    if least > limit:
        raise InputError(
            f"The terms {', '.join(names)} make {least:,.0f} columns; the limit is {limit}. A "
            "predictor with many levels belongs in a grouping, as in (1 | word)."
        )
    limits.within(limits.MAX_DESIGN, int(least) * len(data), "rows × predictors", data.source)
    if not names:
        return pd.DataFrame({INTERCEPT: np.ones(len(data))})
    frame = pd.DataFrame(
        {
            f"v{k}": values[n].cat.rename_categories(range(len(levels[n])))
            if n in levels
            else values[n]
            for k, n in enumerate(names)
        }
    )
    products = [":".join(f"v{names.index(name)}" for name in term) for term in terms if term]
    description = " + ".join(["1" if () in terms else "0", *products])
    matrix = design_matrices(description, frame, env=Environment([{}])).common.as_dataframe()

    def named(match: re.Match[str]) -> str:
        name = names[int(match[1])]
        return name + (levels[name][int(match[2])] if match[2] else "")

    labels = [
        re.sub(r"v(\d+)(?:\[(\d+)\])?", named, label.replace("Intercept", INTERCEPT))
        for label in matrix
    ]
    if (repeated := pd.Index(labels).duplicated()).any():
        raise InputError(f"Two terms would be called {labels[repeated.argmax()]}. Rename a column.")
    return matrix.set_axis(labels, axis=1).astype(float)


def _independent(matrix: pd.DataFrame) -> list[str]:
    """The columns that are not combinations of earlier ones."""
    unit = matrix.to_numpy() / np.maximum(np.linalg.norm(matrix, axis=0), 1e-300)
    small = np.asarray(np.linalg.qr(unit, mode="r"))
    kept: list[int] = []
    for k in range(unit.shape[1]):
        earlier = small[:, kept]
        rest = small[:, k] - earlier @ np.linalg.lstsq(earlier, small[:, k])[0]
        kept += [k] * bool(np.linalg.norm(rest) > 1e-9)
    return list(matrix.columns[kept])


def _standardised(
    terms: list[Term], values: Values, data: Observations, matrix: pd.DataFrame, prior: str
) -> Columns:
    """Priors apply to centred predictors of unit SD, and to ±1 codes for those with two values.

    Numbers are centred before they are multiplied, wherever that leaves the model as it is, so
    that the zero and the unit of a predictor make no difference.
    """
    centred = {k: v - v.mean() if v.dtype.kind == "f" else v for k, v in values.items()}
    natural, names = matrix.to_numpy(), list(matrix.columns)
    lengths = np.linalg.norm(natural, axis=0)
    for frame in (_matrix(terms, centred, data, MAX_COLUMNS)[names], matrix):
        standard = frame.to_numpy(copy=True)
        for k, name in enumerate(names):
            if name != INTERCEPT:
                two = np.unique(standard[:, k]).size == 2
                standard[:, k] -= standard[:, k].mean() * (INTERCEPT in names)
                standard[:, k] /= (
                    np.ptp(standard[:, k]) / 2 if two else np.sqrt(np.mean(standard[:, k] ** 2))
                )
        back = np.linalg.lstsq(natural / lengths, standard)[0] / lengths[:, None]
        if np.allclose(natural @ back, standard, atol=1e-5):
            break
    own = "intercept" if prior == "slope" else prior
    return Columns(names, natural, back, [own if name == INTERCEPT else prior for name in names])


def _labels(group: Sequence[str], values: Values) -> pd.Series:
    first, *rest = (as_factor(values[name]).astype(str) for name in group)
    return first.str.cat(rest, sep=":") if rest else first


def _offset(formula: Formula, data: Observations, fitted: Observations) -> Floats | float:
    return sum((numbers(node, data, fitted).to_numpy() for node in formula.offsets), 0.0)
