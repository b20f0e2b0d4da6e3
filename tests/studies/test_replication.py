"""The rule for verdicts, its intervals, and the whole command at a small size."""

import math
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

import wugless as wl
from wugless import runner
from wugless.studies.replication import run as replication
from wugless.studies.replication.claim import predicted_by
from wugless.studies.replication.estimates import Estimate
from wugless.studies.replication.verdicts import (
    MORE,
    RULE,
    VERDICTS,
    Printed,
    at_most,
    negligible,
    verdict,
)

YES, DIRECTION, NO, UNTESTABLE = VERDICTS
GAIN = Printed(10, difference=True)


@pytest.mark.parametrize(
    ("target", "ours", "expected"),
    [
        (Printed(100), (91, 91, 91, "exact"), YES),
        (Printed(100), (89, 89, 89, "exact"), NO),
        (Printed(-100), (-109, -109, -109, "exact"), YES),
        (Printed(0), (1, 1, 1, "exact"), NO),
        (Printed(43, 62), (57, 56, 58, "mean of runs"), YES),
        (Printed(100), (80, 55, 105, "sample"), YES),
        (Printed(100), (80, 55, 105, "mean of runs"), NO),
        (Printed(100), (80, 55, 105, "one run"), YES),
        (Printed(100), (103, 102, 104, "one run"), NO),
        (GAIN, (10, 5, 15, "sample"), YES),
        (GAIN, (3, 1, 5, "sample"), DIRECTION),
        (GAIN, (10, -1, 21, "sample"), NO),
        (GAIN, (-3, -5, -1, "sample"), NO),
        (Printed(-10, difference=True), (-3, -5, -1, "sample"), DIRECTION),
        (MORE, (1, 0.1, 2, "sample"), YES),
        (MORE, (0, 0, 0, "exact"), NO),
        (negligible(5), (1, -3, 4, "sample"), YES),
        (negligible(5), (0, -6, 6, "sample"), NO),
        (at_most(5), (-8, -20, 4, "sample"), YES),
    ],
)
def test_the_rule(target, ours, expected):
    assert verdict(target, Estimate(*ours)) == expected
    assert verdict(target, None) == UNTESTABLE
    assert verdict(target, Estimate.mean([math.nan], ours[-1])) == NO


@given(
    st.sampled_from([Printed(3), Printed(-2, 1), GAIN, MORE, negligible(), at_most(0)]),
    st.floats(-20, 20),
    st.floats(0, 10),
    st.floats(0, 10),
)
def test_fewer_runs_never_earn_a_better_verdict(target, value, half, more):
    narrow, wide = (
        verdict(target, Estimate(value, value - h, value + h, "mean of runs"))
        for h in (half, half + more)
    )
    assert VERDICTS.index(wide) >= VERDICTS.index(narrow)


def test_the_manual_states_the_rule_that_is_applied():
    page = (Path(__file__).parents[2] / "docs/replication.md").read_text(encoding="utf-8")
    assert all(sentence in " ".join(page.split()) for sentence in RULE)


def test_intervals_against_scipy():
    rng = np.random.default_rng(1)
    x, y = rng.normal(1, 2, 400), rng.normal(0, 1, 300)
    mean = Estimate.mean([*x, np.nan], "sample")
    assert (mean.lower, mean.upper) == pytest.approx(stats.ttest_1samp(x, 0).confidence_interval())
    gap = mean - Estimate.mean(y, "sample")
    welch = stats.ttest_ind(x, y, equal_var=False).confidence_interval()
    assert (gap.lower, gap.upper) == pytest.approx(welch, abs=1e-3)


def test_the_interval_for_one_run_covers_the_next_run():
    runs = np.random.default_rng(1).normal(5, 3, (4000, 7))
    intervals = [Estimate.one_run(r[:6].mean(), r[:6].std(ddof=1), 6) for r in runs]
    covered = [i.lower < last < i.upper for i, last in zip(intervals, runs[:, 6], strict=True)]
    assert np.mean(covered) == pytest.approx(0.95, abs=0.015)


def test_a_note_sorts_learners_by_the_rule():
    values = {"a": 3, "b": 10.2, "c": -0.1, "d": math.nan}
    assert predicted_by(GAIN, {name: Estimate.exact(v) for name, v in values.items()}) == (
        "Predicted by: b (10). In direction by: a (3). Not predicted by: c (0); d (no prediction)."
    )


def test_corpus_draws_centre_on_the_table(rnc):
    draws = wl.studies.corpus_draws(draws=40).mean()
    rule = wl.data.GapRule()
    eligible = rule.eligible(rnc.count, rnc.cells, 0)
    # Counts under the floor are drawn, where the point values have 0: that can only remove gaps.
    assert 0.75 < draws["all"] / (100 * rule.gaps(rnc.count, rnc.cells, 0)[eligible].mean()) < 1.05
    assert draws["other"] < draws["all"] < draws["dental"]
    assert wl.studies.share_histogram(draws=40)["verbs"].sum() == pytest.approx(100, abs=3)


def test_an_interrupted_replication_resumes_and_reports_every_claim(cli, monkeypatch):
    monkeypatch.setattr(replication, "QUICK", replication.Effort(draws=5, runs=2, histories=2))
    small = partial(wl.simulate.sweep, agents=3, tokens=20_000, seed_tokens=100_000, generations=3)
    monkeypatch.setattr(replication, "sweep", small)
    calls, call = [], runner.Task.__call__

    def interrupted_twice(task):
        calls.append(task)
        if len(calls) in (4, 30):  # among the studies, and then among the simulations
            raise KeyboardInterrupt
        return call(task)

    monkeypatch.setattr(runner.Task, "__call__", interrupted_twice)
    command = ("replicate", "--quick", "--jobs", 1, "--out", "o")
    for _ in range(2):
        assert cli(*command).status == 130
        assert not Path("o/claims.csv").exists()
    outcome = cli(*command)
    assert outcome.status == 0
    assert "Resuming, with 28 finished runs" in outcome.out
    assert "QUICK" in outcome.err
    assert len(calls) == len(replication._STUDIES) + 2 * 21 + 2
    assert len({task.seed for task in calls}) == 1
    written = {path.name for path in Path("o").iterdir()}
    assert written == {
        ".wugless-results.json",
        "report.html",
        *(f"{name}.csv" for name in replication.TABLES),
    }
    assert cli(*command).status == 2

    claims = pd.read_csv("o/claims.csv")
    assert list(claims)[:8] == [
        "paper", "claim", "published", "ours", "lower", "upper", "evidence", "verdict",
    ]  # fmt: skip
    assert claims["claim"].is_unique
    assert claims.groupby("paper").size().min() > 40
    assert set(claims["evidence"]) == {"corpus", "lexicon", "learner", "unavailable"}
    assert set(claims["verdict"]) <= set(VERDICTS)
    untestable = claims["verdict"] == UNTESTABLE
    assert untestable.equals(claims["evidence"] == "unavailable")
    assert claims.loc[untestable, "ours"].isna().all()
    assert claims.loc[untestable, "note"].notna().all()
    assert not (claims["lower"] > claims["ours"]).any()
    assert not (claims["ours"] > claims["upper"]).any()

    # Rows against the functions that they summarize.
    claims = claims.set_index("claim")
    failure = wl.studies.failure_by_suffix().set_index(["learner", "affix"])["failure"]["MGL"]
    assert claims.loc["MGL: failure before -i, %", "ours"] == pytest.approx(100 * failure["-i"])
    assert f"MGL ({100 * failure['-ok']:.0f})" in claims.loc["No failure before -ok, %", "note"]
    cell = pd.read_csv("o/table3.csv").query("beta == 1.25 and kappa == 300").iloc[-1]
    row = claims.loc["τ as defined, β = 1.25, κ = 300, phonological"]
    assert (row["published"], row["ours"]) == ("3.1", pytest.approx(cell["mean_lifetime"]))
    assert claims.filter(like="closed form", axis=0)["verdict"].tolist() == [YES]

    page = Path("o/report.html").read_text(encoding="utf-8")
    assert page.count("<figure>") == 9
    assert "SIMULATED" in page
