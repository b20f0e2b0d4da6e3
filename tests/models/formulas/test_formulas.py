"""Formulas mean what they mean in R, and can do nothing else."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import wugless as wl
from wugless.models.formulas.syntax import parse

rng = np.random.default_rng(0)
FRAME = pd.DataFrame(
    {
        "y": rng.integers(2, size=120),
        "x": rng.gamma(3, size=120).round(5),
        "n": rng.integers(1, 4, size=120),
        "f": rng.choice(["b", "A", "c"], 120),
        "h": rng.choice(["u", "v"], 120),
        "g": rng.choice(list("pqrstu"), 120),
    }
)


def design(formula, frame=FRAME):
    model = wl.models.Rates(formula)
    data = model.prepared(frame)
    return model.resolved(data).design(data)


# The term labels of R's terms(), as its manual defines the operators.
@pytest.mark.parametrize(
    ("formula", "terms"),
    [
        ("a * b * c - a:b:c", "1 a b c a:b a:c b:c"),
        ("(a + b + c)^2", "1 a b c a:b a:c b:c"),
        ("(a + b) * (a + b)", "1 a b a:b"),
        ("a:b + b:a + a", "1 a a:b"),
        ("a / (b + c)", "1 a a:b a:c"),
        ("(a + b) / c", "1 a b a:b:c"),
        ("-1 + a^2", "a"),
        ("0 + a + 1", "1 a"),
        ("a - 1 + (1 | g)", "a"),
    ],
)
def test_terms_expand_as_in_r(formula, terms):
    assert " ".join(":".join(t) or "1" for t in parse(f"y ~ {formula}").fixed) == terms


def test_columns_have_rs_names_and_values():
    fixed = design("y ~ log(x) * f + I(-x^2) + factor(n) + scale(x) + I(h == 'v')").fixed
    x, f = FRAME["x"], FRAME["f"]
    expected = {
        "(Intercept)": 1,
        "log(x)": np.log(x),
        "fb": f == "b",
        "fc": f == "c",
        "I(-x^2)": -(x**2),
        "factor(n)2": FRAME["n"] == 2,
        "factor(n)3": FRAME["n"] == 3,
        "scale(x)": (x - x.mean()) / x.std(),
        'I(h == "v")TRUE': FRAME["h"] == "v",
        "log(x):fb": np.log(x) * (f == "b"),
        "log(x):fc": np.log(x) * (f == "c"),
    }
    assert list(fixed.names) == list(expected)
    np.testing.assert_allclose(fixed.matrix, pd.DataFrame(expected).astype(float))


def test_the_reference_level_can_be_chosen():
    assert design("y ~ relevel(f, ref = 'c')").fixed.names[1].endswith(")A")
    ordered = FRAME.assign(f=pd.Categorical(FRAME["f"], ["c", "b", "A"]))
    assert design("y ~ f", ordered).fixed.names[1:] == ["fb", "fA"]


@pytest.mark.parametrize(
    ("term", "blocks"),
    [
        ("(1 + x | g)", [["g_(Intercept)", "g_x"]]),
        ("(x || g)", [["g_(Intercept)"], ["g_x"]]),
        ("(1 | g) + (0 + x | g)", [["g_(Intercept)"], ["g_x"]]),
        ("(1 | g/h)", [["g_(Intercept)"], ["g:h_(Intercept)"]]),
    ],
)
def test_which_effects_correlate(term, blocks):
    assert [group.labels for group in design(f"y ~ x + {term}").groups] == blocks


def test_a_column_that_others_determine_is_left_out_and_named():
    result = design("y ~ x + I(2 * x)")
    assert list(result.fixed.names) == ["(Intercept)", "x"]
    assert "I(2 * x)" in result.notes[0]


def test_the_priors_do_not_depend_on_a_predictors_zero_or_unit():
    formula = "y ~ x * f + (1 + x | g)"
    plain, years = design(formula), design(formula, FRAME.assign(x=2000 + 10 * FRAME["x"]))
    for a, b in [(plain.fixed, years.fixed), (plain.groups[0].columns, years.groups[0].columns)]:
        np.testing.assert_allclose(a.matrix @ a.back, b.matrix @ b.back, atol=1e-6)


@pytest.mark.parametrize(
    "formula",
    ["y ~ np.savetxt('out', x)", "y ~ open('out', 'w')", "y ~ I(eval('1'))", "y ~ x.tofile('out')"],
)
def test_a_formula_runs_no_code(formula, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(wl.InputError, match=r"Unknown function|no column"):
        design(formula)
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("right", "cause"),
    [
        ("scale(" * 40 + "x" + ")" * 40, "nested too deeply"),
        ("(" * 900 + "x" + ")" * 900, "nested too deeply"),
        ("(a + b + c + d + e + f + g + h + i + j)^10", "limit of 300 terms"),
        (r"I(f == '\ud800')", "backslash"),
        ("I(f == ‘b’)", "straight ones"),
    ],
    ids=["calls", "parentheses", "terms", "surrogate", "curly"],
)
def test_what_cannot_be_read_is_refused_with_its_cause(right, cause):
    with pytest.raises(wl.InputError, match=cause):
        parse(f"y ~ {right}")


def test_odd_names_and_levels_stay_text():
    odd = FRAME.rename(columns={"f": "a b]"}).replace({"b": "v0[1]", "c": "open('x')"})
    assert design("y ~ `a b]`", odd).fixed.names[1:] == ["`a b]`open('x')", "`a b]`v0[1]"]


_PIECES = [*"yxfgn()()++*:|-/^~,01`'[]=", "||", "log(", "I(", "scale(", "factor(", "offset(", "=="]


@settings(max_examples=400)
@given(st.lists(st.sampled_from(_PIECES), max_size=8).map(" ".join))
def test_any_formula_gives_a_design_or_a_message(right):
    try:
        result = design(f"y ~ {right}")
    except wl.InputError as error:
        assert str(error)
    else:
        assert np.isfinite(result.fixed.matrix @ result.fixed.back).all()


def test_levels_that_differ_only_in_case_need_factor():
    mixed = FRAME.replace({"f": {"A": "B"}, "h": {"u": "no"}})
    with pytest.raises(wl.InputError, match=r"write factor\(f\)"):
        design("y ~ f", mixed)
    assert len(design("y ~ factor(f)", mixed).fixed) == 3
    answers = FRAME.assign(h=rng.choice(["Yes", "yes", "no"], 120))
    assert len(design("y ~ h", answers).fixed) == 2
