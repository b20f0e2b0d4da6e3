"""Which rows and levels a formula gets, and which level is the baseline or the success."""

from unicodedata import normalize

import numpy as np
import pandas as pd
import pytest

import wugless as wl


def read(formula, **columns):
    """The rows, the design and the response. Each column is repeated to fill 12 rows."""
    frame = pd.DataFrame({name: np.resize(entries, 12) for name, entries in columns.items()})
    model = wl.models.Rates(formula)
    data = model.prepared(frame)
    return data, model.resolved(data).design(data), model.response(data)


def test_an_interaction_alone_has_a_column_for_each_cell():
    _, design, _ = read("y ~ a:b:c", y=[0, 1, 1], a=list("pq"), b=list("rrss"), c=list("ttttuuuu"))
    assert np.linalg.matrix_rank(design.fixed.matrix) == len(design.fixed) == 8


@pytest.mark.parametrize(
    ("first", "second"),
    [("če", "ke"), ("ёлка", "жаба"), ("apt", "Bat"), ("9", "10"), ("f", "n"), ("Part", "Total")],
)
def test_the_second_level_is_the_effect_and_the_success(first, second):
    _, design, _ = read("y ~ factor(a)", y=[0, 1, 1], a=[first, second])
    assert design.fixed.names[1] == f"factor(a){second}"
    _, _, (successes, _, name) = read("factor(a) ~ 1", a=[first, second])
    assert name == f"factor(a) = {second}"
    assert successes.tolist() == [0, 1] * 6


@pytest.mark.parametrize(("ref", "others"), [("2", ["2", "7"]), ("'2'", ["5", "7"])])
def test_relevel_takes_a_position_or_a_name(ref, others):
    _, design, _ = read(f"y ~ relevel(factor(k), ref = {ref})", y=[0, 1], k=[7, 2, 5])
    assert [name[-1] for name in design.fixed.names[1:]] == others


@pytest.mark.parametrize("term", ["g", "factor(g)", "relevel(g, 'q')", "(1 | g)"])
def test_na_is_never_a_level(term):
    data, _, _ = read(f"y ~ {term}", y=[0, 1], g=["p", "q", "NA"])
    assert list(data.frame["g"].cat.categories) == ["p", "q"]
    assert "4 more left out for a missing g" in repr(data)


@pytest.mark.parametrize("code", ["NA", "None", "null", "NaN", "N/A"])
def test_no_answer_is_not_a_failure(code):
    _, _, (successes, _, _) = read("I(said == 'še') ~ 1", said=["še", "še", "xe", code])
    assert successes.mean() == pytest.approx(2 / 3)


def test_none_is_a_level():
    data, design, _ = read("y ~ shift", y=[0, 1], shift=["up", "none", "down"])
    assert len(data) == 12
    assert design.fixed.names[1:] == ["shiftnone", "shiftup"]


@pytest.mark.parametrize("others", [["1", "2"], ["yes", "no"]])
def test_none_is_not_dropped_from_a_predictor_unasked(others):
    with pytest.raises(wl.InputError, match=r"row 3: 'none' in column 'x'"):
        read("y ~ x", y=[0, 1], x=[*others, "none"])
    assert len(read("y ~ relevel(x, 'none')", y=[0, 1], x=[*others, "none"])[0]) == 12


def test_a_null_condition_is_not_dropped_unasked():
    subjects = ["overt", "null", "clitic"]
    with pytest.raises(wl.InputError, match="may be a missing value, or a level"):
        read("y ~ s", y=[0, 1], s=subjects)
    assert len(read("y ~ relevel(s, ref = 'null')", y=[0, 1], s=subjects)[0]) == 12
    assert len(read("y ~ s", y=["0", "null", "1"], s=subjects)[0]) == 8
    frame = pd.DataFrame({"y": [0, 1, 1, 0], "s": pd.Categorical([*subjects, None])})
    levels = wl.models.Rates("y ~ s").prepared(frame).frame["s"].cat.categories
    assert list(levels) == sorted(subjects)


def test_a_formula_means_the_same_in_either_unicode_form():
    formula = "I(réponse == 'še') ~ 1"
    _, _, (successes, _, _) = read(normalize("NFD", formula), réponse=["še", "xe"])
    assert successes.tolist() == [1, 0] * 6


def test_scale_is_over_all_rows_even_after_saving():
    x = np.arange(12.0) ** 2
    data, design, _ = read("y ~ scale(x)", y=[0, 1, np.nan], x=x)
    expected = ((x - x.mean()) / x.std(ddof=1))[data.frame.index - 1]
    np.testing.assert_allclose(design.fixed.matrix[:, 1], expected)
    again = wl.data.Observations.from_dataset(data.to_dataset())
    design = wl.models.Rates("y ~ scale(x)").design(again)
    np.testing.assert_allclose(design.fixed.matrix[:, 1], expected)


def test_ratings_are_said_to_need_an_ordinal_model():
    with pytest.raises(wl.InputError, match=r"needs an ordinal model\. wugless has none") as error:
        read("rating ~ 1", rating=[1, 4, 5, 2])
    assert "cbind" not in str(error.value)


def test_a_prior_for_groups_needs_groups(cli, tmp_path):
    (tmp_path / "t.csv").write_text("y,x\n0,1\n1,2\n0,3\n")
    result = cli("rates", "t.csv", "--formula", "y ~ x", "--prior", "sd=HalfNormal(1)")
    assert result.status == 2
    assert "prior for sd would have no effect" in result.err
