from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy import integrate, special, stats

import wugless as wl
from wugless.learners.choices import bias_codes, respond

LEARNERS = wl.learners.named_learners()
DESIGN = wl.data.paper_design(48)
TRUTH = {"lapse": 0.08, "temperature": 0.7, "spread": 0.6}


@pytest.fixture(scope="module")
def trials():
    return wl.simulate.experiment(LEARNERS["mgl"], DESIGN, subjects=12, seed=1, **TRUTH)


@pytest.fixture(scope="module")
def ranking(trials):
    rivals = {name: LEARNERS[name] for name in ("schemas", "mgl")}
    return wl.studies.compare_learners(trials, rivals, seed=1, jobs=1)


def test_the_true_learner_wins_and_its_parameters_are_recovered(ranking):
    best = ranking.table.groupby("held_out").first()
    assert best["model"].to_dict() == dict.fromkeys(["item", "subject", "trial"], "mgl")
    assert ranking.table["trusted"].all() and ranking.table["simulated"].all()
    draws = ranking.fits["mgl"].draws()
    for name, true in TRUTH.items():
        assert (abs(draws[name].mean("sample") - true) < 3.5 * draws[name].std("sample")).all()


def on_a_grid(data, rows, draw):
    line = np.linspace(-6, 6, 73)
    z = np.stack(np.meshgrid(line, line), axis=-1).reshape(-1, 1, 2)
    bias = z * draw["spread"].values @ bias_codes(data.candidates)
    chances = respond(data.grammar[rows], draw["lapse"], draw["temperature"], bias)
    likelihood = np.log(chances[:, np.arange(len(rows)), data.chosen[rows]]).sum(axis=1)
    return special.logsumexp(likelihood + special.log_softmax(-(z**2).sum(axis=(1, 2)) / 2))


def test_a_new_subject_agrees_with_a_fine_grid(ranking):
    fit = ranking.fits["schemas"]
    data, draws = fit.data, fit.draws(100)
    ours = fit.model.held_out(data, draws, "subject")
    for k, rows in enumerate(data.trials.frame.groupby("subject").indices.values()):
        assert ours[k, k] == pytest.approx(on_a_grid(data, rows, draws.isel(sample=k)), abs=0.02)


def test_a_subject_who_never_palatalizes_is_integrated_too(ranking):
    fit = ranking.fits["schemas"]
    frame = fit.data.trials.frame
    own = (frame["subject"] == frame["subject"][0]).to_numpy()
    data = fit.model.with_observed(fit.data, np.where(own, fit.data.chosen & 2, fit.data.chosen))
    draws = fit.draws(3).copy(deep=True)
    draws["spread"][:], draws["z"][:, 0], draws["lapse"][:] = [1, 2.5], [0, -2], [0.002, 0.02, 0.2]
    exact = [on_a_grid(data, np.flatnonzero(own), draws.isel(sample=k)) for k in range(3)]
    assert fit.model.held_out(data, draws, "subject")[:, 0] == pytest.approx(exact, abs=0.1)


def test_an_item_is_the_sum_of_its_trials(ranking):
    fit = ranking.fits["mgl"]
    draws = fit.draws(5)
    by_trial = fit.model.log_likelihood(fit.data, draws).reshape(5, -1, len(DESIGN.items))
    assert fit.model.held_out(fit.data, draws, "item") == pytest.approx(by_trial.sum(axis=1))


def test_a_replicate_can_stand_in_for_the_data(ranking):
    fit = ranking.fits["mgl"]
    (values,) = fit.model.simulate(fit.data, fit.draws(1), np.random.default_rng(1))
    assert (values != fit.data.chosen).any()
    assert (fit.model.with_observed(fit.data, values).chosen == values).all()


@pytest.mark.parametrize("subjects", [1, 40])
def test_the_evidence_agrees_with_plain_integration(subjects):
    design, learner = wl.data.paper_design(6), LEARNERS["schemas"]
    made = wl.simulate.experiment(learner, design, subjects=subjects, seed=2)
    data = wl.learners.forecast(made, learner, [design])
    ours = wl.learners.evidence(made, {"one": learner}, design)["log_marginal"].item()
    lapse, temperature = np.geomspace(1e-6, 0.999, 200), np.geomspace(0.02, 50, 200)
    density = np.empty((200, 200))
    for k, t in enumerate(temperature):
        powers = data.grammar ** (1 / t)
        own = powers[np.arange(len(made)), data.chosen] / powers.sum(axis=1)
        fit = np.log(np.outer(1 - lapse, own) + lapse[:, None] / 4).sum(axis=1)
        density[k] = np.exp(fit - ours) * stats.beta.pdf(lapse, 1, 9) * stats.lognorm.pdf(t, 1)
    assert integrate.simpson(integrate.simpson(density, lapse), temperature) == pytest.approx(
        1, 0.02
    )


def test_unknown_training_words_are_averaged_over(trials):
    frame = trials.frame.replace({"I": "Language 1", "II": "2", DESIGN.items[0]: "blɪk"})
    frame.loc[:4, "suffix"] = "s"
    real = replace(trials, frame=frame, simulated=False)
    designs = wl.data.designs_of(real)
    data = wl.learners.forecast(real, LEARNERS["schemas"], designs)
    assert len(designs) == 20 and len(wl.data.designs_of(trials)) == 1
    assert "5 with a suffix that was not taught left out" in str(data)
    # Schemas count types, so the stems make no difference.
    assert data.grammar == pytest.approx(
        wl.learners.forecast(trials, LEARNERS["schemas"], [DESIGN]).grammar[5:]
    )


def test_the_command_ranks_trials_and_saved_fits(cli, trials, ranking):
    trials.table().to_csv("trials.csv", index=False)
    learners = ["--learner", "schemas", "--learner", "mgl"]
    done = cli("compare", "trials.csv", *learners, "--out", "a", "--seed", 1, "--jobs", 1)
    assert done.status == 0
    assert "Holding out each subject, mgl leads schemas" in done.out and "SIMULATED" in done.err
    assert pd.read_csv("a/compare.csv")["elpd"].values == pytest.approx(ranking.table["elpd"])
    assert cli("compare", "a/fit-mgl.nc", "a/fit-schemas.nc", "--out", "b").status == 0
    assert pd.read_csv("b/compare.csv")["elpd"].values == pytest.approx(ranking.table["elpd"])


def test_the_command_counts_how_often_the_true_learner_wins(cli):
    assert cli("compare", "--recovery", 10, "--spread", 0, "--out", "out", "--seed", 1).status == 0
    wins = pd.read_csv("out/compare.csv", index_col="true")[list(LEARNERS)]
    assert wins.sum(axis=1).tolist() == pytest.approx([1, 1, 1])
    assert (np.diag(wins) >= 0.8).all()


@pytest.mark.parametrize(
    ("change", "options", "cause"),
    [
        ({"suffix": "i", "palatalized": False}, [], "never varies"),
        ({"suffix": "u"}, [], "no suffix that is taught"),
        ({"subject": "one", "language": "I"}, [], "only one subject"),
        ({"language": "Elvish"}, [], "Elvish=FILE"),
        ({}, ["--training", "I=language-1"], "no training pairs for the language 'II'"),
        ({}, ["--training", "language-1"], "LANGUAGE=PAIRS"),
        ({}, ["--learner", "mgl"], "at least two"),
        ({}, ["--learner", "mlg"], "Did you mean 'mgl'"),
        ({}, ["--recovery", 5], "Give one of"),
        ({}, ["other.nc", "--prior", "spread=HalfNormal(2)"], "would have no effect"),
    ],
)
def test_bad_input_is_refused(cli, trials, change, options, cause):
    trials.table().assign(**change).to_csv("trials.csv", index=False)
    done = cli("compare", "trials.csv", *options)
    assert done.status == 2
    assert cause in done.err
