from dataclasses import replace
from itertools import permutations

import numpy as np
import pandas as pd
import parselmouth
import pytest
from hypothesis import given
from hypothesis import strategies as st
from parselmouth.praat import call
from scipy.stats import ks_2samp, norm

import wugless as wl
from wugless.data.tableaux.tableaux import Candidate
from wugless.learners.gla.kernel import Engine, alias_table

GLA = wl.learners.GLA
RULES = {
    "symmetric-all": "Symmetric all",
    "weighted-uncancelled": "Weighted uncancelled",
    "demotion-only": "Demotion only",
}


def tableaux_of(rows):
    names = [f"C{c}" for c in range(len(rows[0][3]))]
    return wl.data.Tableaux.of(names, [Candidate(*row) for row in rows], "test")


VARIABLE = tableaux_of(
    [
        ("a", "a1", 60, [2, 0, 0, 1]),
        ("a", "a2", 30, [0, 1, 0, 1]),
        ("a", "a3", 10, [0, 0, 1, 2]),
        ("b", "b1", 40, [0, 1, 1, 0]),
        ("b", "b2", 0, [1, 0, 0, 1]),
    ]
)


def chain(n=5):
    """Pater (2008): each winner needs Ci over Ci+1, and also promotes Ci+2."""
    rows = []
    for i in range(n - 1):
        rows.append((f"in{i}", "winner", 1, [c == i + 1 for c in range(n)]))
        rows.append((f"in{i}", "loser", 0, [c in (i, i + 2) for c in range(n)]))
    return tableaux_of(rows)


def in_praat(tableaux, learner, folder, runs):
    wl.data.write_ot_grammar(tableaux, folder / "g", decision=learner.decision)
    wl.data.write_pair_distribution(tableaux, folder / "d")
    parselmouth.praat.run("random_initializeWithSeedUnsafelyButPredictably (1)")
    weights = []
    for _ in range(runs):
        grammar, data = (parselmouth.read(str(folder / name)) for name in "gd")
        call(
            [grammar, data], "Learn", learner.noise, RULES[learner.update], learner.plasticity,
            learner.replications, learner.decrement, learner.plasticities, learner.spreading,
            "yes", learner.chews,
        )  # fmt: skip
        numbers = range(1, len(tableaux.constraints) + 1)
        weights.append([call(grammar, "Get ranking value", c) for c in numbers])
    return np.array(weights)


@pytest.mark.parametrize(
    ("tableaux", "settings"),
    [
        *((VARIABLE, {"decision": d}) for d in ("ot", "hg", "maxent")),
        *(
            (replace(VARIABLE, initial=(1.0, 0.0, 2.0, -1.0)), {"decision": d})
            for d in ("linear-ot", "positive-hg")
        ),
        (VARIABLE, {"decision": "ot", "noise": 0}),
        (VARIABLE, {"decision": "ot", "update": "weighted-uncancelled"}),
        (VARIABLE, {"decision": "hg", "update": "weighted-uncancelled", "chews": 3}),
        (VARIABLE, {"decision": "ot", "update": "demotion-only"}),
        (
            replace(VARIABLE, fixed_rankings=((0, 1),), plasticities=(1, 1, 0.5, 1)),
            {"decision": "ot"},
        ),
        (wl.data.load("table-2"), {"decision": "hg", "noise": 0, "plasticity": 10, "decrement": 1}),
        (wl.data.load("table-4-similar"), {"decision": "hg", "noise": 0}),
        (wl.data.load("table-5"), {"decision": "hg"}),
        (chain(), {"decision": "ot"}),
    ],
    ids=lambda value: (
        "-".join(map(str, value.values())) if isinstance(value, dict) else value.source
    ),
)
def test_weights_are_distributed_as_praats(tableaux, settings, tmp_path):
    learner = GLA(replications=1000, plasticities=3, **settings)
    theirs = in_praat(tableaux, learner, tmp_path, 150)
    ours = learner.train(tableaux, runs=150, seed=1).final
    tests = ks_2samp(ours.round(6), theirs.round(6), axis=0, method="asymp")
    assert tests.pvalue.min() > 1e-4


def test_two_constraints_reach_the_closed_form():
    """A share p needs a gap of √2 · noise · Φ⁻¹(p)."""
    training = GLA().train(tableaux_of([("a", "x", 80, [0, 1]), ("a", "y", 20, [1, 0])]), seed=1)
    gap = (training.final @ [1, -1]).mean()
    assert gap == pytest.approx(2 * np.sqrt(2) * norm.ppf(0.8), abs=0.03)
    assert training.predictions()["probability"].tolist() == pytest.approx([0.8, 0.2], abs=0.01)
    assert training.converged


@given(st.integers(0, 10**6), st.sampled_from([2, 5, 63, 70]), st.sampled_from(["ot", "hg"]))
def test_without_noise_the_optimal_candidates_win(seed, candidates, decision):
    rng = np.random.default_rng(seed)
    marks, weights = rng.integers(0, 4, (candidates, 5)), rng.integers(1, 9, 5).astype(float)
    engine = Engine(tableaux_of([("a", str(j), 1, row) for j, row in enumerate(marks)]), decision)
    strata = [weights == w for w in sorted(set(weights), reverse=True)]
    costs = [[row[s].sum() for s in strata] if decision == "ot" else row @ weights for row in marks]
    assert (engine.shares(rng, weights, 0) > 0).tolist() == [cost == min(costs) for cost in costs]


def test_equal_rankings_with_noise_give_every_order_its_turn():
    marks = VARIABLE.violations[:3]
    winners = [
        min(range(3), key=lambda j: tuple(marks[j, order])) for order in permutations(range(4))
    ]
    shares = Engine(VARIABLE, "ot").shares(np.random.default_rng(1), np.zeros(4), 2)
    assert shares[:3] == pytest.approx(np.bincount(winners) / 24, abs=0.025)


@given(st.lists(st.floats(0.001, 1000), min_size=1, max_size=30))
def test_the_alias_table_keeps_the_frequencies(frequencies):
    keep, other = alias_table(np.array(frequencies))
    mass = keep + np.bincount(other, 1 - keep, len(keep))
    assert mass / len(keep) == pytest.approx(np.array(frequencies) / sum(frequencies), abs=1e-9)


def test_divergence_is_reported_and_other_grammars_converge():
    assert set(GLA().train(chain(), runs=3, seed=1).drifting) == set(chain().constraints)
    assert GLA(decision="hg").train(chain(), runs=3, seed=1).converged
    paper = GLA(noise=0, plasticity=10, decrement=1)
    assert paper.train(wl.data.load("table-2"), runs=3, seed=1).converged


def test_a_seed_fixes_the_result_whatever_the_jobs():
    one, two = (GLA(replications=500).train(VARIABLE, runs=4, seed=7, jobs=n) for n in (1, 2))
    assert (one.final == two.final).all()
    assert len(np.unique(one.final[:, 0])) == 4


def test_initial_weights_go_from_most_to_least_specific():
    learner = GLA(replications=10, initial=50, faithfulness=200, initial_weights={"Ident-velar": 7})
    weights = learner.train(wl.data.load("table-2"), runs=1).weights().set_index("constraint")
    assert weights["initial"].to_dict() == {
        "*Stopi": 50, "*a": 50, "Ident-velar": 7, "Ident-alveolar": 200, "Ident-labial": 200,
    }  # fmt: skip
    with pytest.raises(wl.InputError, match="Did you mean 'Ident-velar'"):
        GLA(initial_weights={"Ident-Velar": 1}).train(wl.data.load("table-2"))


def test_two_stages_multiply_out_to_the_data():
    rows = [
        ("k", "ki", 10, [1, 0, 0, 1]),
        ("k", "Ci", 50, [0, 0, 1, 1]),
        ("k", "ka", 40, [0, 1, 0, 0]),
    ]
    training = GLA(stages=2, suffixes=("i", "a")).train(tableaux_of(rows), runs=5, seed=1)
    assert training.shares.mean(0) == pytest.approx([0.1, 0.5, 0.4], abs=0.02)
    assert training.constraints[::4] == ("affix: C0", "stem: C0")


def test_pairs_give_the_tableaux_of_table_2():
    learner = GLA(constraints="general", replications=10)
    made = learner.learn(wl.data.artificial_language(1), seed=1).training.tableaux
    printed = wl.data.load("table-2")

    def totals(tableaux):
        return tableaux.table().groupby(list(tableaux.constraints))["frequency"].sum()

    pd.testing.assert_series_equal(totals(made), totals(printed))


def test_table_5_has_the_printed_violations():
    frame = wl.data.load("table-5").table().set_index(["input", "output"]).drop(columns="frequency")
    printed = {
        "aki": {"*VCHarmony", "CVHarmony", "VHarmony"},
        "atʃi": {"VHarmony", "*CVHarmony", "VCHarmony", "Ident-velar"},
        "aka": {"*VCHarmony", "*VHarmony", "*CVHarmony"},
        "atʃa": {"CVHarmony", "*VHarmony", "VCHarmony", "Ident-velar"},
        "iki": {"CVHarmony", "*VHarmony", "VCHarmony"},
        "itʃi": {"*VCHarmony", "*VHarmony", "*CVHarmony", "Ident-velar"},
        "ika": {"VHarmony", "*CVHarmony", "VCHarmony"},
        "itʃa": {"*VCHarmony", "CVHarmony", "VHarmony", "Ident-velar"},
    }
    for output, violated in printed.items():
        assert set(frame.columns[frame.loc[output[0] + "k", output] == 1]) == violated


def test_circular_fixed_rankings_are_refused():
    with pytest.raises(wl.InputError, match="go round"):
        GLA().train(replace(VARIABLE, fixed_rankings=((0, 1), (1, 0))))
