import random
from pathlib import Path

import networkx as nx
import numpy as np
import pandas as pd
import pytest
import slow_generations as slow
import xarray as xr
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

import wugless as wl
from wugless import runner
from wugless.learners.paradigms.analogy import stem_classes
from wugless.simulate import Community, Learning, State, init, step
from wugless.simulate.gap_generations import lifetimes
from wugless.simulate.gap_generations.network import draw_network, on_network
from wugless.simulate.gap_generations.resampling import resample

STEMS = ["dʲ", "dʲ", "tʲ", "sʲ", "mʲ", "x"]
HEARD = np.array([[0, 6, 3], [4, 0, 0], [0, 0, 1], [1, 2, 9], [0, 0, 0], [0, 3, 0]])
CELLS = ["1sg", "2sg", "3sg"]
TOY = wl.data.Counts.exact(HEARD, cells=CELLS, attributes={"stem_final": STEMS})
SIMILARITY = wl.learners.similarity(STEMS)
SMALL = {"agents": 6, "tokens": 4000, "seed_tokens": 20_000, "p": 0.5, "generations": 4}
SMALL_OPTIONS = [text for name, v in SMALL.items() for text in (f"--{name.replace('_', '-')}", v)]


@pytest.fixture(scope="module")
def verbs(rnc):
    return rnc.take((rnc.total > 36) & (rnc.total < 120))


def classes(learning):
    return stem_classes(TOY, "random" if learning.analogy == "random" else "phonological")


def outputs(heard, learning, agents, tokens, seed=1):
    """What many adults say who all heard the same."""
    state = State(None, np.tile(heard.astype(float), (agents, 1, 1)), *classes(learning))
    community = Community(agents=agents, tokens=tokens, p=0)
    return step(state, learning, community, np.random.default_rng(seed)).spoken


def assert_alike(first, second):
    """The same means, variances and zeros in every entry, within 4.5 standard errors."""
    centre = np.concatenate([first, second]).mean(axis=0)
    for f in (lambda x: x, lambda x: (x - centre) ** 2, lambda x: x == 0):
        error = np.sqrt(f(first).var(axis=0) / len(first) + f(second).var(axis=0) / len(second))
        assert (np.abs(f(first).mean(axis=0) - f(second).mean(axis=0)) <= 4.5 * error + 1e-9).all()


@pytest.mark.parametrize(
    "settings",
    [
        {"beta": 0},
        {"kappa": 1},
        {"kappa": 2, "analogy": "phonological"},
        {"kappa": 300, "analogy": "phonological"},
        {"kappa": 2, "analogy": "unnormalised"},
        {"kappa": 2, "analogy": "unnormalised", "learner": "mean"},
        {"kappa": 2, "analogy": "phonological", "learner": "mean", "centre": "mean"},
        {"kappa": 2, "analogy": "phonological", "learner": "sample"},
        {"kappa": 2, "analogy": "unnormalised", "learner": "sample", "centre": "mean"},
        {"kappa": 2, "centre": "mean"},
    ],
    ids=str,
)
def test_an_adult_speaks_like_the_slow_reference(settings):
    random.seed(1)
    learning = Learning(**{"beta": 6} | settings)
    reference = np.array([slow.speak(HEARD, SIMILARITY, learning, 60) for _ in range(2000)])
    assert_alike(outputs(HEARD, learning, 2000, 60), reference)


def test_whole_runs_are_like_the_slow_reference():
    random.seed(1)
    learning = {"beta": 2, "kappa": 2, "analogy": "phonological"}
    sizes = {"agents": 3, "tokens": 25, "seed_tokens": 30, "p": 0.3, "generations": 3}
    ours = wl.simulate.gaps(TOY, runs=700, seed=1, jobs=1, **learning, **sizes)["count"][:, -1]
    arguments = (HEARD, SIMILARITY, Learning(**learning), Community(**sizes))
    assert_alike(ours.values, np.array([slow.run(*arguments) for _ in range(700)]))


@pytest.mark.parametrize("tokens", [3, 400, 100_000])
def test_resampling_is_multinomial(tokens):
    heard, rng = np.array([1.5, 0, 30, 300, 9000, 2]), np.random.default_rng(1)
    drawn = np.empty((5000, 6))
    for row in drawn:
        resample(heard, tokens, row, rng)
    assert (drawn.sum(axis=1) == tokens).all()
    assert_alike(drawn, rng.multinomial(tokens, heard / heard.sum(), 5000))


def test_without_analogy_frequencies_drift_as_theory_says():
    """On a complete network this is the Wright–Fisher model with N = agents × tokens."""
    sizes = {"agents": 2, "tokens": 40, "p": 1, "seed_tokens": 10**6, "generations": 8}
    count = wl.simulate.gaps(TOY, beta=0, runs=1000, seed=1, jobs=1, **sizes)["count"].values[:, 1:]
    p, share = HEARD / HEARD.sum(), count / 80
    variance = p * (1 - p) * (1 - (1 - 1 / 80) ** np.arange(1, 9))[:, None, None]
    assert (np.abs(share.mean(axis=0) - p) <= 4.5 * np.sqrt(variance / 1000)).all()
    assert share.var(axis=0).sum(axis=(1, 2)) == pytest.approx(variance.sum(axis=(1, 2)), rel=0.08)
    assert (count[:, 1:][count[:, :-1] == 0] == 0).all()
    assert ((count[:, -1] == 0) & (HEARD > 0)).any()


@pytest.mark.parametrize("analogy", ["random", "phonological"])
def test_under_huge_beta_paradigms_collapse_to_h0(analogy):
    spoken = outputs(HEARD, Learning(beta=1e12, kappa=99, analogy=analogy), 1, 10**6)[0]
    known = HEARD.any(axis=1)
    h0 = wl.learners.expected_paradigms(TOY, analogy=analogy)
    assert spoken[known] / spoken[known].sum(axis=1)[:, None] == pytest.approx(h0[known], abs=0.015)
    assert not spoken[~known].any()


@pytest.mark.parametrize("learner", ["map", "sample"])
def test_a_lone_lexeme_has_a_uniform_h0(learner):
    heard = HEARD * (np.arange(6) == 1)[:, None]
    spoken = outputs(heard, Learning(beta=1e12, learner=learner), 1, 30_000)[0, 1]
    assert spoken == pytest.approx([10_000] * 3, rel=0.05)


def test_init_and_step_are_pure():
    community = Community(**SMALL)
    state = init(HEARD, *classes(Learning()), community, np.random.default_rng(1))
    before = state.heard.copy()
    first, again = (step(state, Learning(), community, np.random.default_rng(2)) for _ in range(2))
    assert (state.heard == before).all()
    assert (first.heard == again.heard).all()


def test_a_graph_says_who_hears_whom():
    rng = np.random.default_rng(1)
    directed = draw_network(on_network(Community(), nx.DiGraph(["ab", "ac", "bc"])), rng)
    assert directed[1:].tolist() == [[1, 0, 0], [1, 1, 0]]
    assert directed[0].sum() == 1  # the child with no adult
    grid = nx.grid_2d_graph(2, 3)
    assert (draw_network(on_network(Community(), grid), rng) == nx.to_numpy_array(grid)).all()
    assert wl.simulate.gaps(TOY, network=grid, tokens=10, runs=1)["count"][0, 1].sum() == 60


@given(st.lists(st.lists(st.booleans(), min_size=6, max_size=6), min_size=1, max_size=12))
def test_survival_is_scipys_kaplan_meier(tracks):
    ended, censored = [], []
    for track in tracks:
        *earlier, last = "".join("x" if gap else " " for gap in track).split(" ")
        ended += [len(spell) for spell in earlier if spell]
        censored += [len(last) - 0.5] * bool(last)
    ours = lifetimes.survival(np.array(tracks).T)
    if ended + censored:
        curve = stats.ecdf(stats.CensoredData(ended, right=censored)).sf
        assert ours == pytest.approx(curve.evaluate(np.arange(6) + 0.25))
    else:
        assert np.isnan(ours).all()


def test_the_regression_recovers_an_exponential():
    assert lifetimes.regression(900 * np.exp(-np.arange(1, 11) / 4)) == pytest.approx((0.25, 1))


def test_measures_are_those_of_the_histories(verbs):
    history = wl.simulate.gaps(verbs, runs=3, seed=5, jobs=1, **SMALL)
    sweep = wl.simulate.sweep(verbs, [Learning()], runs=3, seed=5, jobs=1, **SMALL)
    lives, row = history["gap"][:, 1:].sum("generation"), sweep.lifetimes().iloc[0]
    by_run = lives.where(lives > 0).mean("lexeme").values
    interval = stats.ttest_1samp(by_run, 0).confidence_interval()
    assert row["mean_lifetime"] == pytest.approx(by_run.mean())
    assert (row["mean_lifetime_lower"], row["mean_lifetime_upper"]) == pytest.approx(interval)
    assert row["new_gaps"] == pytest.approx(((lives > 0) & ~history["gap"][:, 0]).sum().item() / 3)
    assert sweep.spread()["new_gaps"].sum() == pytest.approx(row["new_gaps"])
    assert sweep.persistence()["p_gap_4"].values == pytest.approx(
        history["p_gap"][4].values, abs=1e-6
    )
    assert sweep.cells()["new_gaps"][0] == pytest.approx(row["new_left"])
    assert sweep.cells()["initial_gaps"][0] == pytest.approx(row["initial_gaps"])
    corpora = history["count"][:, 0].values
    assert ((corpora >= verbs.lower) & (corpora <= verbs.upper)).all()
    assert (corpora[0] != corpora[1]).any()


@pytest.mark.parametrize("observe", ["output", "input", "speaker"])
def test_the_threshold_scales_with_the_counts_judged(observe):
    counts = wl.data.Counts.exact([[0, 10, 10], [0, 30, 30], [30, 30, 30]], cells=CELLS)
    for threshold, gaps in {"scaled": [0, 1, 0], "literal": [1, 1, 0]}.items():
        history = wl.simulate.gaps(
            counts, beta=0, runs=1, seed=1, observe=observe, threshold=threshold, **SMALL
        )
        assert history["p_gap"][-1].values.tolist() == gaps


def test_one_seed_gives_one_result_on_any_number_of_cores(verbs):
    xr.testing.assert_identical(
        *(wl.simulate.gaps(verbs, runs=4, seed=1, jobs=j, **SMALL) for j in (1, 2))
    )


def test_the_paper_grid(cli, verbs):
    wl.data.write_counts(verbs, "verbs.csv")
    outcome = cli(
        "simulate",
        "gaps",
        "verbs.csv",
        "--paper-grid",
        "--runs",
        2,
        "--jobs",
        1,
        "--out",
        "o",
        *SMALL_OPTIONS,
    )
    table = pd.read_csv("o/lifetimes.csv").set_index(["analogy", "kappa", "beta"])
    assert (outcome.status, len(table)) == (0, 17)
    assert table.loc[("phonological", 300, 0.25), "paper_tau"] == 5.14
    assert (table["threshold"] == "literal").all()
    assert table["simulated"].all()
    assert {"tau_regression", "r_squared", "scaled_mean_lifetime"} < set(table)
    claims = pd.read_csv("o/claims.csv").set_index(["threshold", "claim"])
    fall = table["mean_lifetime"].groupby("beta").mean()
    assert claims.loc[
        ("literal", "Lifetime falls from β = 1.25 to 6.25, generations"), "ours"
    ] == pytest.approx(fall[1.25] - fall[6.25])
    assert claims.loc["scaled"].index.equals(claims.loc["literal"].index)
    assert "SIMULATED" in Path("o/report.html").read_text(encoding="utf-8")


def test_some_cells_of_a_fit_start_with_their_own_tokens(verbs):
    import xarray as xr

    from wugless.simulate.gap_generations.origin import origins

    verbs = verbs.take(verbs.total > 0)
    count = verbs.to_dataset()["count"].expand_dims(sample=1)
    start = xr.Dataset({"count": count, "h": count / count.sum("cell")})
    (corpus,) = origins(verbs.select(verbs.cells[:2]), "draw", start)
    assert corpus == pytest.approx(verbs.count[:, :2])


def test_plots_show_whole_paths_in_the_projects_colours(verbs):
    from matplotlib.colors import to_hex

    from wugless.page.document import Plot
    from wugless.page.style import BLUE

    small = {"agents": 3, "tokens": 2000, "seed_tokens": 5000, "generations": 3}
    sweep = wl.simulate.sweep(verbs, wl.studies.paper_grid(), runs=2, seed=1, jobs=1, **small)
    blocks = [b for section in wl.report.of_sweep(sweep).sections for b in section.blocks]
    by_beta, *_, paths = (block for block in blocks if isinstance(block, Plot))
    assert to_hex(by_beta.figure.axes[0].lines[0].get_color()) == BLUE
    assert all(axes.get_ylim()[1] > 1.05 * axes.dataLim.ymax for axes in paths.figure.axes)
    assert "Of the 17 conditions, 9 are drawn" in paths.caption


def test_an_interrupted_command_resumes_with_its_seed(cli, verbs, monkeypatch):
    wl.data.write_counts(verbs, "verbs.csv")
    command = ("simulate", "gaps", "verbs.csv", "--runs", 5, "--jobs", 1, *SMALL_OPTIONS)
    calls, call = [], runner.Task.__call__

    def fourth_is_interrupted(task):
        calls.append(task.stream)
        if len(calls) == 4:
            raise KeyboardInterrupt
        return call(task)

    monkeypatch.setattr(runner.Task, "__call__", fourth_is_interrupted)
    assert cli(*command, "--out", "o").status == 130
    assert not Path("o/lifetimes.csv").exists()
    assert "3 finished runs" in cli(*command, "--out", "o").out
    assert calls == [0, 1, 2, 3, 3, 4]
    assert not list(Path("o").glob(".unfinished*"))
    resumed = pd.read_csv("o/lifetimes.csv")
    cli(*command, "--out", "whole", "--seed", resumed["seed"][0])
    pd.testing.assert_frame_equal(resumed, pd.read_csv("whole/lifetimes.csv"))


def test_a_fits_uncertainty_is_carried_forward(cli):
    counts = wl.data.Counts.exact([[0, 20, 20], [0, 900, 900], [300, 300, 300]], cells=CELLS)
    wl.fit(wl.models.Paradigms(centre="mode", beta=0), counts, seed=1).save("fit.nc")
    cli(
        "simulate",
        "gaps",
        "--fit",
        "fit.nc",
        "--runs",
        200,
        "--seed",
        1,
        "--jobs",
        1,
        "--out",
        "o",
        *SMALL_OPTIONS,
    )
    p = pd.read_csv("o/persistence.csv")
    assert p["p_gap_0"].tolist() == pytest.approx([stats.beta.cdf(0.02, 1, 42), 1, 0], abs=0.13)
    assert p["beta"].unique().tolist() == [0.25]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--beta", -1], "must be 0 or more"),
        (["--beta", "nan"], "must be 0 or more"),
        (["--p", 1.5], "0 to 1"),
        (["--kappa", 0], "kappa"),
        (["--runs", 0], "runs"),
        (["--agents", 10**7], "GB of memory"),
        (["--generations", 10**9], "GB of memory"),
        (["--learner", "bayes"], "Unknown learner"),
        (["--cell", "4sg"], "Unknown cell"),
        (["--lexeme", "пабедить"], "Did you mean 'победить'"),
        (["--paper-grid", "--beta", 1], "sets β"),
        (["--fit", "absent.nc"], "no such file"),
    ],
)
def test_impossible_settings_are_refused_before_any_work(cli, arguments, message):
    outcome = cli("simulate", "gaps", *arguments)
    assert outcome.status == 2
    assert message in outcome.err
    assert not list(Path().iterdir())
