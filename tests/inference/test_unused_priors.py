"""A prior that could have no effect is an error, in every model."""

import pandas as pd
import pytest

import wugless as wl
from wugless.inference.unused_priors import refuse_unused_priors

TRIALS = pd.DataFrame({"y": [0, 1, 1, 0, 1, 0], "x": [1, 2, 4, 3, 5, 1], "g": list("aabbcc")})
COUNTS = pd.DataFrame(
    {
        "lexeme": ["wug", "blick", "dax", "fep"],
        "1sg": [3, 0, 9, 4],
        "2sg": [5, 7, 2, 8],
        "3sg": [40, 31, 12, 25],
        "stem_final": ["g", "k", "k", "g"],
    }
)
TABLEAUX = pd.DataFrame(
    {
        "input": ["ki", "ki"],
        "candidate": ["ki", "či"],
        "frequency": [2, 8],
        "*ki": [1, 0],
        "Ident": [0, 1],
    }
)
POSITIVE = "HalfNormal(0.3)"
REAL = "Normal(1, 0.3)"

# The model, its data, a prior, and settings with and without that prior's parameter.
CASES = [
    ("Rates", TRIALS, {"sd": POSITIVE}, {"formula": "y ~ (1 | g)"}, {"formula": "y ~ x"}),
    ("Rates", TRIALS, {"slope": REAL}, {"formula": "y ~ x"}, {"formula": "y ~ 1"}),
    ("Rates", TRIALS, {"intercept": REAL}, {"formula": "y ~ x"}, {"formula": "y ~ 0 + x"}),
    ("Gaps", COUNTS, {"group_sd": POSITIVE}, {}, {"by": None}),
    ("Gaps", COUNTS, {"gap_log_odds": REAL}, {}, {"mixture": False}),
    ("Paradigms", COUNTS, {"class_sd": POSITIVE}, {}, {"analogy": "random"}),
    ("Paradigms", COUNTS, {"concentration": POSITIVE}, {}, {"centre": "mode"}),
    ("MaxEnt", TABLEAUX, {"faithfulness": REAL}, {}, {"faithful": ()}),
    ("MaxEnt", TABLEAUX, {"markedness": REAL}, {}, {"constraint_priors": {"*ki": REAL}}),
]


def check(model, table):
    if isinstance(model, wl.models.MaxEnt):
        table = wl.data.read_tableaux(table)
    data = model.prepared(table)
    refuse_unused_priors(model.resolved(data), data)


@pytest.mark.parametrize(("name", "table", "priors", "using", "lacking"), CASES)
def test_a_prior_needs_its_parameter(name, table, priors, using, lacking):
    kind = getattr(wl.models, name)
    check(kind(priors=priors, **using), table)
    check(kind(**lacking), table)
    with pytest.raises(wl.InputError, match=f"prior for {next(iter(priors))} would have no effect"):
        check(kind(priors=priors, **lacking), table)


def test_lkj_needs_correlations():
    check(wl.models.Rates("y ~ (x | g)", lkj=4), TRIALS)
    with pytest.raises(wl.InputError, match="no correlations"):
        check(wl.models.Rates("y ~ (x || g)", lkj=4), TRIALS)
