import numpy as np
import pandas as pd
import pytest
from scipy.special import expit

import wugless as wl

FORMULA = "y ~ x + condition + (1 + x | subject) + (1 | item)"
TRUTH = {
    "(Intercept)": 0.5,
    "x": 0.8,
    "conditionb": -1.0,
    "sd_subject_(Intercept)": 1.2,
    "sd_subject_x": 0.6,
    "cor_subject_(Intercept)_x": 0.6,
    "sd_item_(Intercept)": 0.7,
}


@pytest.fixture(scope="module")
def trials():
    rng = np.random.default_rng(3)
    subject, item = np.divmod(np.arange(50 * 24), 24)
    own = rng.multivariate_normal([0, 0], [[1.44, 0.432], [0.432, 0.36]], 50)[subject]
    x, second = rng.normal(size=len(item)).round(4), rng.random(len(item)) < 0.5
    odds = 0.5 + own[:, 0] + (0.8 + own[:, 1]) * x - second + rng.normal(0, 0.7, 24)[item]
    columns = {"subject": subject, "item": item, "x": x, "condition": np.where(second, "b", "a")}
    return pd.DataFrame(columns).assign(y=rng.binomial(1, expit(odds)), name="private")


@pytest.fixture(scope="module")
def fit(trials):
    return wl.fit(wl.models.Rates(FORMULA), trials, seed=1)


@pytest.mark.parametrize("name", ["wug-intercepts", "wug-published", "hungarian"])
def test_it_agrees_with_lme4(reference, name):
    lme4 = pd.read_csv(reference / "rates/lme4-estimates.csv").query("model == @name").dropna()
    data = reference / "rates/hungarian-web-counts.csv"
    if name != "hungarian":
        data = pd.read_csv(reference / "rates/english-wug-trials.csv").assign(
            b=lambda d: d["baseline"] - d["baseline"].mean(),
            p=lambda d: d["pretest"] - d["pretest"].mean(),
            t=lambda d: pd.Categorical(d["typicality"], ["typical", "atypical", "random"]),
            r=lambda d: pd.Categorical(d["shift"], ["none", "down", "up"]),
        )
    fit = wl.fit(wl.models.Rates(lme4["formula"].iloc[0]), data, seed=1)
    both = lme4.merge(fit.table())
    assert fit.diagnosis.ok and fit.provenance["sampler"]["draws"] == 800
    assert len(both) == len(lme4)
    assert (abs(both["mean"] - both["estimate"]) < 0.5 * both["se"]).all()
    assert (abs(both["sd"] / both["se"] - 1) < 0.25).all()


def test_known_effects_come_back(fit):
    table = fit.table().set_index("term")
    assert list(table.index) == list(TRUTH)
    assert fit.diagnosis.ok
    assert (abs(table["mean"] - pd.Series(TRUTH)) < 3.5 * table["sd"]).all()


def test_one_rate_has_its_posterior_by_quadrature():
    fit = wl.fit(wl.models.Rates("cbind(k, n - k) ~ 1"), pd.DataFrame({"k": [1], "n": [9]}), seed=1)
    grid = np.linspace(-15, 15, 3001)
    weights = np.exp(grid - 9 * np.logaddexp(0, grid) - (grid / 2.5) ** 2 / 2)
    assert fit.table()["mean"][0] == pytest.approx(np.average(grid, weights=weights), abs=0.12)


def test_contrasts_follow_from_the_effects(fit):
    contrast = fit.table("contrasts").set_index("predictor").loc["condition"]
    rates = fit.table("rates").query("predictor == 'condition'")["rate"]
    assert contrast["log_odds"] == pytest.approx(fit.table()["mean"][2], abs=0.03)
    assert contrast["difference"] == pytest.approx(np.diff(rates)[0])


def test_groups_are_matched_by_label_and_new_ones_come_from_the_population(fit):
    effects = fit.table("groups").query("group == 'subject' and term == '(Intercept)'")
    low, high = effects.sort_values("mean")["level"].iloc[[0, -1]]
    new = pd.DataFrame({"subject": [high, "stranger", low], "x": 0.0, "condition": "a"})
    predicted = fit.predict(new)
    rate, width = predicted["predicted_rate"], predicted.eval("predicted_upper - predicted_lower")
    assert rate[0] > rate[1] > rate[2]
    assert width[1] > width[0]
    assert predicted["new"].tolist() == ["item", "subject, item", "item"]
    with pytest.raises(wl.InputError, match="never 'c'"):
        fit.predict(new.assign(condition="c"))


def test_a_saved_fit_is_whole_and_keeps_only_the_formulas_columns(fit, trials, tmp_path):
    fit.save(tmp_path / "fit.nc")
    again = wl.load(tmp_path / "fit.nc")
    assert again.model == fit.model and "name" not in again.data.frame
    pd.testing.assert_frame_equal(again.predict(trials.head()), fit.predict(trials.head()))


def test_overdispersion_is_found_by_the_checks_and_by_loo():
    rng = np.random.default_rng(4)
    counts = pd.DataFrame({"k": rng.binomial(60, expit(rng.normal(0, 1.5, 80))), "n": 60})
    fits = {
        name: wl.fit(wl.models.Rates("cbind(k, n - k) ~ 1", overdispersion=wide), counts, seed=1)
        for name, wide in {"plain": False, "wide": True}.items()
    }
    ranking = wl.compare(fits)
    assert ranking.index[0] == "wide" and ranking["unreliable"].iloc[0] == 0
    assert not fits["plain"].check()[-1].passed
    assert fits["wide"].check()[-1].table["p"].min() > 0


def test_the_command_counts_missing_rows_and_predicts(cli, trials, tmp_path):
    gappy = trials.head(240).astype(str)
    gappy.loc[:2, "x"], gappy.loc[3, "condition"] = "", "NA"
    gappy.to_csv("trials.csv", sep=";", index=False)
    result = cli("rates", "trials.csv", "--formula", "y ~ x + condition + (1 | item)",
                 "--predict", "trials.csv", "--out", "out", "--seed", 1)  # fmt: skip
    assert result.status == 0
    assert "236 rows of trials.csv; 4 more left out for a missing x or condition" in result.out
    columns = {"term", "mean", "sd", "lower", "upper", "ess_bulk", "r_hat"}
    assert columns <= set(pd.read_csv("out/effects.csv"))
    assert len(pd.read_csv("out/predictions.csv")) == 236


@pytest.mark.parametrize(
    ("formula", "cause"),
    [
        ("y ~ z", "no column 'z'"),
        ("cbind(k, n - k) ~ 1", "row 3 (-1): n - k is negative, so the successes are above"),
        ("one ~ 1", "never varies"),
        ("y ~ (1 | one)", "has one level"),
        ("k ~ 1", "cbind"),
        ("y ~ log(y)", "row 2: log(y) is -inf"),
        ("y ~ typo", "'3x' in column 'typo' is not a number"),
        ("y ~ (1 | typo)", "single trials"),
        ("y ~ k |", "Cannot read the formula"),
    ],
)
def test_bad_input_is_refused_with_its_cause(cli, tmp_path, formula, cause):
    (tmp_path / "t.csv").write_text("y,k,n,one,typo\n0,1,2,1,1\n1,3,2,1,2\n1,0,2,1,3x\n")
    result = cli("rates", "t.csv", "--formula", formula)
    assert result.status == 2 and cause in result.err


def test_counts_past_32_bits_are_kept_whole():
    spec = wl.models.Rates("cbind(yes, no) ~ 1")
    fit = wl.fit(spec, pd.DataFrame({"yes": [6e9, 6e9], "no": [2e9, 2e9]}), seed=1)
    assert fit.table()["mean"][0] == pytest.approx(np.log(3), abs=1e-4)
    assert (fit.to_arviz()["posterior_predictive"]["successes"] > 5.9e9).all()
