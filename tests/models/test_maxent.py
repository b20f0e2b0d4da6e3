from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import optimize, special, stats

import wugless as wl
from wugless.data.tableaux.tableaux import Candidate, Tableaux
from wugless.learners.maxent.weights import Contrasts
from wugless.models.maxent.mirror import mirror

MaxEnt = wl.models.MaxEnt
FLAT = (0, 10_000)
REFERENCE_PRIORS = {
    "russian-prepositions.txt": (0, 1e5**0.5),
    "saltation.txt": ([0, 0, 1.3, 3.65], 0.6**0.5),
}


def tableaux(names, *rows):
    """Each row is an input, a frequency and the violations."""
    candidates = (
        Candidate(word, f"{word}{k}", n, marks) for k, (word, n, *marks) in enumerate(rows)
    )
    return Tableaux.of(names, candidates, "test")


def random_tableaux(seed, size=12, names=("A", "B", "Max"), tokens=20):
    rng = np.random.default_rng(seed)
    rows = [
        (f"w{t}", rng.integers(1, tokens), *rng.integers(0, 3, len(names)))
        for t in range(size)
        for _ in range(rng.integers(2, 5))
    ]
    return tableaux(names, *rows)


def slow_log_likelihood(data, weights):
    return [
        data.frequencies[span] @ special.log_softmax(-data.violations[span] @ weights)
        for span in data.spans()
    ]


@given(st.integers(0, 10_000))
def test_the_map_is_as_good_as_a_general_optimizer_finds(seed):
    data = random_tableaux(seed, size=4)

    def loss(w):
        return ((w - [0, 0, 2]) ** 2).sum() / 18 - sum(slow_log_likelihood(data, w))

    best = optimize.minimize(loss, np.ones(3), bounds=[(0, None)] * 3)
    ours = wl.learners.map_weights(data, [0, 0, 2], 3)
    assert loss(ours) <= best.fun + 1e-6
    assert ours == pytest.approx(best.x, abs=0.01)


@pytest.mark.parametrize("scale", [1, 1e10])
def test_one_contrast_gives_the_log_odds(scale):
    data = tableaux(["A", "B"], ("x", 90 * scale, 0, 0), ("x", 10 * scale, 1, 1))
    assert wl.learners.map_weights(data, *FLAT).sum() == pytest.approx(np.log(9), abs=1e-5)


@pytest.mark.parametrize("name", [*REFERENCE_PRIORS, "clusters.csv", "hungarian-wugs.txt"])
def test_the_map_agrees_with_maxent_ot(reference, name):
    theirs = pd.read_csv(reference / "ot/maxent-weights.csv").query("file == @name")
    data = wl.data.read_tableaux(reference / "ot" / name, keep_untrained=True)
    priors = REFERENCE_PRIORS.get(name)
    weights = wl.learners.map_weights(data, *priors) if priors else MaxEnt().map(data).to_numpy()
    fit = Contrasts.of(data).log_likelihood(weights)
    if name.startswith("hungarian"):
        # maxent.ot makes one tableau of a repeated input, in which each candidate has m copies.
        rows = pd.read_csv(reference / "ot" / name, sep="\t", skiprows=2, header=None)
        fit -= rows[2] @ np.log(rows.groupby([0, 1])[2].transform("size"))
    assert fit == pytest.approx(theirs["loglik"].iloc[0], abs=0.01)
    settled = wl.learners.identify(data)["status"].to_numpy() == "identified"
    settled |= name == "saltation.txt"  # by its prior
    assert settled.any()
    assert weights[settled] == pytest.approx(theirs["weight"].to_numpy()[settled], abs=0.05)


def test_constraints_that_the_data_cannot_tell_apart_are_named():
    data = tableaux(
        ["twin", "rival", "plain", "obeyed", "idle", "untested"],
        ("a", 7, 1, 0, 0, 0, 2, 0), ("a", 3, 0, 1, 0, 0, 2, 0), ("a", 0, 0, 1, 0, 1, 2, 0),
        ("b", 4, 0, 0, 1, 0, 0, 0), ("b", 6, 0, 0, 0, 0, 0, 0),
        ("c", 0, 1, 0, 0, 0, 0, 1), ("c", 0, 0, 0, 0, 0, 0, 0),
    )  # fmt: skip
    table = wl.learners.identify(data)
    assert table["status"].tolist() == [
        "confounded", "confounded", "identified", "unbounded", "inert", "inert",
    ]  # fmt: skip
    assert table["confounded_with"].tolist() == ["rival", "twin", "", "", "", ""]


@given(st.integers(0, 10_000))
def test_the_change_of_variables_is_inverted_with_its_jacobian(seed):
    rng = np.random.default_rng(seed)
    root = rng.normal(size=(2, 4)) * 10.0 ** rng.integers(0, 4)
    precision, centre = root.T @ root + np.eye(4) / 100, rng.lognormal(size=4)
    x = rng.normal(-1, 1.5, 4)
    target = precision @ (centre * np.expm1(x)) + x / centre
    found, terms, _, _ = mirror(target, precision, centre, np.arange(4), np.array([0, 4]))
    assert found == pytest.approx(x, abs=1e-5)
    jacobian = precision + np.diag(1 / (centre**2 * np.exp(x)))
    assert terms.sum() + np.log(centre).sum() == pytest.approx(
        -np.linalg.slogdet(jacobian)[1], abs=1e-4
    )


def test_the_posterior_on_a_ridge_agrees_with_a_grid():
    """A + B is pinned down, so the ridge meets a boundary at each end."""
    data = tableaux(
        ["A", "B", "Max"],
        ("x", 9000, 0, 0, 0), ("x", 1000, 1, 1, 0), ("y", 3, 0, 0, 0), ("y", 1, 1, 0, 0),
        ("z", 5, 0, 0, 0), ("z", 0, 0, 0, 1),
    )  # fmt: skip
    fit = wl.fit(MaxEnt(), data, seed=1, jobs=1)
    a, b = np.meshgrid(*[np.arange(0.0025, 2.5, 0.005)] * 2, indexing="ij")
    c, log_expit = np.arange(0.005, 60, 0.01), special.log_expit
    ridge = 9000 * log_expit(a + b) + 1000 * log_expit(-a - b) + 3 * log_expit(a) + log_expit(-a)
    ridge = special.softmax(ridge - (a**2 + b**2) / 200)
    tail = special.softmax(5 * log_expit(c) - (c - 10) ** 2 / 200)
    table = fit.table()
    assert fit.diagnosis.ok
    for row, (x, mass) in zip(table.itertuples(), [(a, ridge), (b, ridge), (c, tail)], strict=True):
        mean = (x * mass).sum()
        sd = np.sqrt(((x - mean) ** 2 * mass).sum())
        assert row.mean == pytest.approx(mean, abs=0.15 * sd)
        assert row.sd == pytest.approx(sd, rel=0.12)
    assert table["status"].tolist() == ["nearly confounded", "nearly confounded", "unbounded"]
    first = fit.draws()["weight"].values[0]
    assert fit.log_likelihood(slice(1, 3))[0, 0].values == pytest.approx(
        slow_log_likelihood(data, first)[1:]
    )


def test_the_pymc_model_draws_and_scores_frequencies():
    import pymc as pm

    data = random_tableaux(1)
    model = MaxEnt(by="word").build(data)
    drawn = pm.draw(model["frequency"], mode="FAST_COMPILE", random_seed=1)
    assert drawn.sum(axis=1) == pytest.approx(data.totals)
    pooled, weights = MaxEnt().build(data), np.array([0.5, 1, 2])
    value = pooled.rvs_to_values[pooled["frequency"]]
    logp = pm.logp(pooled["frequency"], value).eval(
        {pooled["weight"]: weights}, mode="FAST_COMPILE"
    )
    assert logp == pytest.approx(slow_log_likelihood(data, weights))


def test_intervals_cover_weights_drawn_from_the_prior():
    model = MaxEnt(priors={"markedness": "Normal(0, 1.5)", "faithfulness": "Normal(2, 0.8)"})
    data, rng, ranks = random_tableaux(0), np.random.default_rng(1), []
    mean, sd = model.weight_priors(data)
    for seed in range(12):
        true = stats.truncnorm.rvs(-mean / sd, np.inf, mean, sd, random_state=rng)
        draws = pd.DataFrame([true], columns=data.constraints).stack().to_xarray()
        draws = draws.rename(level_0="sample", level_1="constraint").to_dataset(name="weight")
        made = model.with_observed(data, model.simulate(data, draws, rng)[0])
        assert made.simulated and (made.totals == data.totals).all()
        fit = wl.fit(model, made, seed=seed, jobs=1)
        ranks += (fit.draws()["weight"].values < true).mean(axis=0).tolist()
    assert stats.kstest(ranks, "uniform").pvalue > 0.001
    assert np.mean(np.abs(np.array(ranks) - 0.5) < 0.475) > 0.8


def test_variation_by_subject_is_recovered(cli):
    data, rng, parts = random_tableaux(3, size=8), np.random.default_rng(2), []
    true = np.array([1.5, 0.8, 1]) + rng.normal(0, [0.7, 0.1, 0], (24, 3))
    for subject, weights in enumerate(true):
        shares = [special.softmax(-data.violations[span] @ weights) for span in data.spans()]
        counts = np.concatenate([rng.multinomial(12, p) for p in shares])
        parts.append(data.table().assign(frequency=counts, Subject=f"s{subject}"))
    pd.concat(parts).to_csv("mine.csv", index=False)
    done = cli(
        "maxent", "mine.csv", "--by", "subject", "--varying", "A", "--varying", "B",
        "--out", "out", "--seed", 1, "--jobs", 1,
    )  # fmt: skip
    assert done.status == 0
    fit = wl.load("out/fit.nc")
    weights, variation = fit.table(), fit.table("variation").set_index("constraint")
    assert (np.abs(weights["mean"] - [1.5, 0.8, 1]) < 3.5 * weights["sd"]).all()
    assert variation.loc["A", "mean"] == pytest.approx(true[:, 0].std(), abs=0.25)
    assert variation.loc["B", "upper"] < variation.loc["A", "lower"]
    own = fit.table("groups").query("constraint == 'A'")
    assert own["mean"].corr(pd.Series(true[:, 0], own.index)) > 0.8
    known = fit.predict(fit.data)
    new = fit.predict(replace(fit.data, groups=("stranger",) * len(fit.data)))
    assert (new["upper"] - new["lower"]).mean() > 1.5 * (known["upper"] - known["lower"]).mean()


def test_a_subject_gets_the_candidates_that_only_others_chose():
    rows = [
        ("a", "x", "x1", 2, 1),
        ("", "", "x2", 0, 0),
        ("b", "x", "x2", 1, 0),
        ("b", "x", "x2", 1, 0),
    ]
    frame = pd.DataFrame(rows, columns=["subject", "input", "output", "frequency", "C"])
    data = wl.data.read_grouped_tableaux(frame, "subject")
    assert (data.groups, data.outputs) == (("a", "b"), ("x1", "x2", "x1", "x2"))
    assert data.frequencies.tolist() == [2, 0, 0, 2]


@pytest.mark.parametrize("shares", [(0.67, 0.33, 0.1, 0.9), (66.7, 33.3, 10, 90)])
def test_shares_get_weights_but_no_intervals(shares):
    rows = {"input": list("aabb"), "output": list("xyxy"), "frequency": shares}
    table = pd.DataFrame(rows).assign(One=[0, 1, 0, 0], Two=[0, 0, 1, 0])
    assert wl.models.MaxEnt().map(table)["One"] == pytest.approx(np.log(2), abs=0.05)
    with pytest.raises(wl.InputError, match="proportions or percentages"):
        wl.fit(wl.models.MaxEnt(), table)


def test_a_data_frame_is_fitted_and_predicted():
    frame = pd.DataFrame(
        {"input": "k", "output": ["ki", "ci"], "frequency": [100, 900], "A": [1, 0]}
    )
    assert MaxEnt().map(frame)["A"] == pytest.approx(np.log(9), abs=0.01)
    fit = wl.fit(MaxEnt(), frame, seed=1)
    predicted = fit.predict(frame.assign(frequency=0))
    assert predicted["mean"].tolist() == pytest.approx([0.1, 0.9], abs=0.01)


def test_the_command_fits_the_finnish_file(cli, reference):
    done = cli(
        "maxent", reference / "ot/finnish-genitives.txt", "--out", "out", "--seed", 1, "--jobs", 1
    )
    assert done.status == 0
    assert "cannot tell these apart: *StressHigh, *UnstressHigh;" in done.out
    columns = pd.read_csv("out/weights.csv").columns.tolist()
    assert columns[:6] == ["constraint", "map", "mean", "sd", "lower", "upper"]


def test_priors_go_to_constraints_and_kinds(cli):
    priors = ["--prior", "*a=Normal(mu=3, sigma=0.01)", "--prior", "faithfulness=Normal(7, 2)"]
    assert cli("maxent", "table-2", "--map-only", *priors, "--out", "out").status == 0
    weights = pd.read_csv("out/weights.csv", index_col="constraint")
    assert weights["prior_mean"].tolist() == [0, 3, 7, 7, 7]
    assert weights.loc["*a", "map"] == pytest.approx(3, abs=0.01)


@pytest.mark.parametrize(
    ("rows", "options", "cause"),
    [
        ("input,output,A\nx,y,1\n", [], "no column 'frequency'"),
        ("input,output,frequency,A\nx,y,3,1\nx,z,1,1\n", [], "no constraint tells"),
        ("input,output,frequency,A\nx,y,3,1\nx,z,1,0\n", ["--by", "word"], "only one word"),
        ("input,output,frequency,A\nx,y,3,1\nx,z,1,0\n", ["--by", "who"], "no column 'who'"),
        ("input,output,frequency,A\nx,y,3,1\nx,z,1,0\n", ["--prior", "B=Normal(0, 1)"], "'B'"),
        ("input,output,frequency,A\nx,y,3,1\nx,z,1,0\n", ["--prior", "A=Gamma(2, 1)"], "Normal"),
        ("input,output,frequency,A\nx,y,3,1\nx,z,1,0\n", ["--prior", "A=Normal(0, 1e9)"], "10,000"),
        ("input,output,frequency,A\nx,y,3,1\nx,z,1,0\n", ["--varying", "A"], "by what"),
    ],
)
def test_bad_input_is_refused(cli, tmp_path, rows, options, cause):
    (tmp_path / "bad.csv").write_text(rows)
    done = cli("maxent", "bad.csv", *options)
    assert done.status == 2
    assert cause in done.err


@pytest.mark.parametrize("constraints", ["general", None])
def test_the_learner_matches_the_training_frequencies(constraints):
    learner = wl.learners.HarmonicGrammar(constraints=constraints, sd=30)
    rates = wl.studies.language_rates(learner.learn(wl.data.artificial_language(2)))
    assert rates["i_after_others"] == pytest.approx(0.75, abs=0.02)
    assert rates["palatalization"] > 0.98 > 0.02 > rates["labials_changed"]
