"""The columns of a formula's terms, as R's `model.matrix` chooses, orders and names them.

A factor in a term has treatment contrasts, and so no column for its first level, if the rest of
the term lies within an earlier term. Otherwise it has a column for every level. formulaic and
formulae follow another rule, which gives another model for such formulas as y ~ x:a + a:b.

References
----------
Chambers & Hastie (1992), Statistical Models in S, chapter 2.
"""

import math
from collections.abc import Mapping
from itertools import product

import pandas as pd

from wugless.data.tables.coding import Block, Coding, Column
from wugless.data.tables.factors import is_factor
from wugless.errors import InputError
from wugless.models.formulas.nodes import Name, code
from wugless.models.formulas.syntax import Formula, Term

INTERCEPT = "(Intercept)"
MAX_COLUMNS = 300
MAX_SLOPES = 20

# Floats or categories for each predictor.
type Values = Mapping[str, pd.Series]


def treatment_coding(formula: Formula, values: Values) -> Coding:
    """Every column of the formula, whether or not the earlier ones determine it."""
    if Name(code(formula.response)) in (formula.predictors[name] for name in formula.used):
        raise InputError(f"{code(formula.response)} is both the response and a predictor.")
    if len(set(formula.offsets)) < len(formula.offsets):
        raise InputError("The formula has the same offset twice.")
    blocks = []
    for varying in formula.varying:
        name = ":".join(varying.group)
        if not varying.terms:
            raise InputError(f"Nothing varies by {name} in the formula.")
        columns = _columns(formula, varying.terms, values, MAX_SLOPES)
        blocks.append(Block(name, varying.group, columns, varying.correlated))
    fixed = _columns(formula, formula.fixed, values, MAX_COLUMNS)
    return Coding(formula.text, fixed, tuple(blocks))


def _columns(formula: Formula, terms: list[Term], values: Values, limit: int) -> tuple[Column, ...]:
    levels = _coded_levels(terms, values)
    count = sum(math.prod(map(len, by_predictor)) for by_predictor in levels)
    if count > limit:
        names = dict.fromkeys(name for term in terms for name in term)
        raise InputError(
            f"The terms {', '.join(names)} make {count:,} columns; the limit is {limit}. A "
            "predictor with many levels belongs in a grouping, as in (1 | word)."
        )
    columns: dict[str, Column] = {}
    for term, by_predictor in zip(terms, levels, strict=True):
        for backwards in product(*reversed(by_predictor)):  # the first factor varies fastest
            parts = tuple(zip(term, reversed(backwards), strict=True))
            spelt = [code(formula.predictors[each]) + (level or "") for each, level in parts]
            name = ":".join(spelt) or INTERCEPT
            if name in columns:
                raise InputError(f"Two terms would be called {name}. Rename a column.")
            columns[name] = Column(name, parts)
    return tuple(columns.values())


def _coded_levels(terms: list[Term], values: Values) -> list[list[list[str | None]]]:
    """For each predictor of each term, the levels that get a column. A number has only None."""
    lacks_intercept = () not in terms
    coded = []
    for k, term in enumerate(terms):
        by_predictor: list[list[str | None]] = []
        for name in term:
            if not is_factor(values[name]):
                by_predictor.append([None])
                continue
            rest = set(term) - {name}
            has_margin = any(rest <= set(earlier) for earlier in [(), *terms[:k]])
            levels = list(values[name].cat.categories)
            if has_margin and not lacks_intercept:
                levels = levels[1:]
            lacks_intercept = False  # the first factor's columns stand in for it
            by_predictor.append(levels)
        coded.append(by_predictor)
    return coded
