from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy import stats

import wugless as wl
from wugless.models.experiment import statistics as classical
from wugless.models.experiment import tables as named


@pytest.fixture(scope="module")
def people():
    return wl.simulate.Population.stated()


@pytest.fixture(scope="module")
def fit(people):
    trials = wl.simulate.experiment(people, wl.data.paper_design(24), subjects=30, seed=2)
    return wl.fit(wl.models.Experiment(), trials, seed=1)


def test_known_effects_come_back(fit, people):
    change, covariance = np.diff(people.means, axis=0)[0], people.covariance
    slope = covariance[0, 2] / covariance[0, 0]
    truth = {
        "language effect on palatalization (II vs I)": change[2],
        "language effect on nonvelar_suffix (II vs I)": change[0],
        f"{named.INDIRECT} (II vs I)": slope * change[0],
        named.SLOPE: slope,
        "cor_subject_nonvelar_suffix_palatalization": -0.65,
        "sd_subject_palatalization": 2.5,
    }
    table = fit.table().set_index("term").loc[list(truth)]
    assert fit.diagnosis.ok
    assert (abs(table["mean"] - pd.Series(truth)) < 3.5 * table["sd"]).all()


def test_latent_correlations_are_those_of_subjects_without_noise(fit):
    draw = fit.latent(1)
    people = wl.simulate.Population.of_draw(draw.isel(sample=0))
    quiet = replace(people, item_sd=np.zeros(2), item_language_sd=np.zeros(2))
    design = wl.data.paper_design(6)
    velar = np.array([word[-1] in "kg" for word in design.words])
    chances = quiet.chances(design, 20_000, velar, np.random.default_rng(0))
    plain, changed = (design.candidates.index(("i", flag)) for flag in (False, True))
    use = chances[:, -1, [plain, changed]].sum(axis=1)
    effects = named.effects(draw)
    for name, k in ((named.CHANGED, changed), (named.UNCHANGED, plain)):
        assert effects[name][0] == pytest.approx(np.corrcoef(use, chances[:, 0, k])[0, 1], abs=0.03)


def test_the_papers_statistics_are_scipys_and_least_squares():
    trials = wl.data.load("simulated-experiment")
    frame = trials.frame.assign(i=trials.frame["suffix"] == "i")
    x = frame.query("~velar").groupby(["language", "subject"])["i"].mean()
    y = frame.query("velar and i").groupby(["language", "subject"])["palatalized"].mean()
    codes = wl.models.Experiment().codes(trials)
    ours, p = classical.statistics(trials, codes[None]), classical.p_values(trials, codes)
    for name, part, test in [
        (classical.T, "palatalization, II", stats.ttest_ind(y["II"], y["I"])),
        (classical.R, "two rates", stats.pearsonr(x, y)),
    ]:
        assert (ours[name][part][0], p[name][part]) == pytest.approx(tuple(test))
    matrix = np.column_stack([np.ones(30), x, x.index.get_level_values(0) == "II"])
    beta, squares = np.linalg.lstsq(matrix, y)[:2]
    f = beta**2 / (squares / 27 * np.linalg.inv(matrix.T @ matrix).diagonal())
    np.testing.assert_allclose(ours[classical.F].iloc[0], f[1:])


def test_exclusions_are_options_and_name_who_is_left_out():
    trials = wl.data.load("simulated-experiment")
    frame = trials.frame.assign(perception_errors=0.1 * (trials.frame["subject"] == "s03"))
    uses = frame.query("velar and suffix == 'i'").groupby("subject").size()
    trials = replace(trials, frame=frame)
    assert len(wl.models.Experiment().prepared(trials)) == len(trials)
    kept = wl.models.Experiment(max_errors=0.05, min_uses=10).prepared(trials)
    assert set(kept.frame["subject"]) == set(uses.index[uses >= 10]) - {"s03"}
    assert "s03" in str(kept)


def test_a_new_subject_is_less_certain_than_a_known_one(fit):
    known = fit.data.table().head(2)
    both = fit.predict(pd.concat([known, known.assign(subject="stranger")]))
    width = both["suffix_upper"] - both["suffix_lower"]
    assert (width[2:].to_numpy() > width[:2].to_numpy()).all()


def test_the_default_command_says_that_it_is_simulated(cli):
    result = cli("experiment", "--out", "out", "--seed", 1)
    assert result.status == 0 and "SIMULATED" in result.err
    assert pd.read_csv("out/statistics.csv")["simulated"].all()
    assert wl.load("out/fit.nc").simulated


def test_the_command_shows_what_was_counted_as_what(cli):
    trials = wl.simulate.experiment(
        wl.simulate.Population.stated(), wl.data.paper_design(12), subjects=4, seed=1
    )
    table = trials.table()[["subject", "language", "item", "response"]]
    table["response"] = table["response"].str.replace("tʃi$", "tsi", regex=True)
    table.to_csv("trials.csv", index=False)
    result = cli("experiment", "trials.csv", "--out", "out", "--seed", 1, "--jobs", 1)
    changed = len(trials.frame.query("final == 'k' and palatalized"))
    outcomes = pd.read_csv("out/outcomes.csv").query("final == 'k' and outcome == 'ts'")
    assert outcomes[["counted_as", "trials"]].values.tolist() == [["palatalized", changed]]
    assert f"k → ts ({changed})" in result.out + result.err
    assert outcomes["example"].item() in Path("out/report.html").read_text(encoding="utf-8")


def test_one_language_is_refused(cli):
    wl.data.load("simulated-experiment").table().query("language == 'I'").to_csv("one.csv")
    result = cli("experiment", "one.csv")
    assert result.status == 2 and "language has one level" in result.err


def test_power_is_high_for_a_large_effect_and_low_for_none(fit):
    rates = {
        "nonvelar_suffix": (0.1, 0.9),
        "palatalization": (0.5, 0.5),
        "velar_suffix": (0.8, 0.8),
    }
    people = wl.simulate.Population.stated(**rates)
    table = wl.studies.power(people, subjects=[8], items=[12], runs=12, seed=1, jobs=1)
    none, large = table["power"][:2]
    assert none <= 0.34 and large >= 0.9
    assert len(wl.studies.power(fit, subjects=[3, 4], items=[6], runs=1, seed=1, jobs=1)) == 10


def test_no_design_separates_a_learner_from_itself(cli):
    twins = {"one": wl.learners.MGL(), "other": wl.learners.MGL()}
    table = wl.studies.separating_designs(
        twins, {"paper": {}}, subjects=[2], runs=3, seed=1, jobs=1
    )
    assert table["power"][0] == 0 == table["log_bayes_factor"][0]
    result = cli(
        "power",
        "--designs",
        "--subjects",
        15,
        "--runs",
        2,
        "--jobs",
        1,
        "--seed",
        1,
        "--out",
        "out",
    )
    assert result.status == 0 and pd.read_csv("out/power.csv")["log_bayes_factor"][0] > 0


@pytest.mark.parametrize(
    "arguments",
    [
        ["--subjects", 1],
        ["--runs", 0],
        ["--items", 10**7],
        ["--palatalization", 0.5, 2],
        ["--lapse", 0.1],
    ],
)
def test_impossible_power_settings_are_refused(cli, arguments):
    assert cli("power", *arguments).status == 2
