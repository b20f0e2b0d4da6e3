"""Cells that share a spelling: every token is counted once, in tables, models and simulations."""

from itertools import product

import numpy as np
import pandas as pd
import pytensor
import pytensor.tensor as pt
import pytest
from count_tables import assert_same, random_forms, tallied
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats
from scipy.optimize import approx_fprime

import wugless as wl
from wugless.data.counts.tally import Paradigm, tally
from wugless.data.counts.totals import Totals
from wugless.learners.paradigms.completion import complete
from wugless.models.paradigms import dirichlet_multinomial as dm
from wugless.simulate.gap_generations.origin import draw_corpus, origins

TOTALS = Totals(2.0, 1.2)
SEEDS = st.integers(0, 9999)
CELLS = ("nom", "acc", "gen", "dat")
SHARES = np.array([0.45, 0.3, 0.17, 0.08])


def test_a_spelling_of_two_cells_is_counted_once():
    forms = {"nom": ["templum"], "acc": ["templum"], "gen": ["templi"], "dat": ["templo"]}
    tokens = {"templum": 700, "templi": 90}
    counts = tally([Paradigm("templum", {}, forms)], CELLS, tokens, floor=5, source="list")
    assert counts.count.tolist() == [[350, 350, 90, 0]]
    assert counts.upper.tolist() == [[700, 700, 90, 4]]
    assert counts.pooled_lower.tolist() == [[700, 0, 90, 0]]
    assert counts.syncretic.tolist() == [[True, True, False, False]]
    assert not counts.shared.any()
    assert "790 tokens" in str(counts)


def test_a_sum_is_split_as_other_lexemes_split_theirs():
    text = {"lexeme": ["a", "b"], "nom": [300, 40], "acc": [100, 40], "gen": [50, 5]}
    table = pd.DataFrame(text).assign(nom_syncretic=["", "x"], acc_syncretic=["", "x"])
    assert wl.data.read_counts(table).count.tolist() == [[300, 100, 50], [30, 10, 5]]


@pytest.mark.parametrize(
    ("columns", "message"),
    [
        ({"syncretic": ["x", "x", ""], "count": [9, 8, 1]}, "acc of 'a' has another syncretic"),
        ({"syncretic": ["x", "y", ""], "count": [9, 9, 1]}, "no other cell has its mark"),
        (
            {"syncretic": ["x", "x", ""], "count": [9, 9, 1], "syncretic_count": [9, 9, None]},
            "ranges of its cells do not allow",
        ),
    ],
)
def test_sums_that_disagree_are_refused(columns, message):
    with pytest.raises(wl.InputError, match=message):
        wl.data.read_counts(pd.DataFrame({"lexeme": "a", "cell": CELLS[:3], **columns}))


@given(SEEDS)
def test_totals_are_those_of_the_distinct_forms(seed):
    rows = random_forms(np.random.default_rng(seed), "abcdef", CELLS, most=10**6)
    counts = tallied(rows)
    once = rows.drop_duplicates(["lexeme", "form"])
    most = once.groupby("lexeme")["tokens"].sum()
    least = (once["tokens"] * ~once["homograph"]).groupby(once["lexeme"]).sum()
    assert counts.pooled_upper.sum(axis=1).tolist() == most.tolist()
    assert counts.pooled_lower.sum(axis=1).tolist() == least.tolist()
    assert ((least <= counts.total) & (counts.total <= most)).all()


@given(SEEDS, st.sampled_from([1, 4]))
def test_choosing_cells_keeps_every_true_count_possible(seed, floor):
    rng = np.random.default_rng(seed)
    rows = random_forms(rng, "abcdef", CELLS, unknown=0.05)
    counts = tallied(rows).floored(floor)
    assert_same(counts.floored(floor), counts)
    assert_same(counts.take([0, 1]).extended(counts), counts)
    assert_same(wl.data.Counts.from_dataset(counts.to_dataset()), counts)

    # Give each form's tokens to one of its cells.
    chosen = rows.sample(frac=1, random_state=seed).drop_duplicates(["lexeme", "form"])
    true = chosen.assign(tokens=chosen["tokens"].clip(0)).groupby(["lexeme", "cell"])["tokens"]
    cells = list(rng.permutation(CELLS)[:3])
    true = true.sum().unstack().reindex(columns=cells).fillna(0).to_numpy(int)
    part = counts.select(cells)
    pooled = part.syncretism.pooled(true)
    assert ((part.pooled_lower <= pooled) & (pooled <= part.pooled_upper)).all()


def probabilities(tables, alpha):
    n = tables.sum(axis=1)
    given_total = np.where(n > 0, stats.dirichlet_multinomial.pmf(tables, alpha, n), 1)
    return given_total * np.exp(TOTALS.log_probability(n))


def with_sums(first, lower, upper):
    """Every table of counts whose sums over the sets `first` lie in these ranges."""
    tables = np.array(list(product(*(range(upper[k] + 1) for k in first))))
    sums = tables @ (first[:, None] == np.arange(len(lower)))
    return tables[((lower <= sums) & (sums <= upper))[:, first].all(axis=1)]


@given(SEEDS, st.sampled_from([1, 3]))
def test_the_likelihood_sums_over_every_split(seed, floor):
    rng = np.random.default_rng(seed)
    counts = tallied(random_forms(rng, "abcdefghijklmn", CELLS, most=5)).floored(floor)
    counts = counts.take(dm.informative(counts))
    classes, alpha = rng.integers(0, 2, len(counts)), rng.gamma(2, 1, (2, 4)) + 0.05
    index, weight = dm.factors(counts, classes, TOTALS), rng.random(len(counts))
    value, gradient = dm.log_probability(alpha.ravel(), weight, *index)
    for i, kept in enumerate(~counts.shared):
        own, first = alpha[classes[i], kept], counts.syncretism.first[i, kept]
        tables = with_sums(first, counts.pooled_lower[i], counts.pooled_upper[i])
        unlisted = with_sums(first, np.zeros(4, int), np.full(4, floor - 1))
        seen = 1 - probabilities(unlisted, own).sum() * (floor > 1)
        assert value[i] == pytest.approx(np.log(probabilities(tables, own).sum() / seen), abs=1e-9)
    slopes = approx_fprime(
        alpha.ravel(), lambda a: dm.log_probability(a, weight, *index)[0] @ weight
    )
    assert gradient == pytest.approx(slopes, abs=1e-4, rel=1e-4)


@pytest.mark.parametrize(
    "forms",
    [
        {"nom": "x", "acc": "x", "gen": "x", "dat": "z"},
        {"nom": "xy", "acc": "x", "gen": "y", "dat": "z"},  # a chain of sets
        {"nom": "xz", "acc": "x", "gen": "u", "dat": "u"},  # a form of its own; an unlisted set
        {"nom": "hy", "acc": "h", "gen": "z", "dat": "x"},  # a homograph
    ],
)
def test_splits_are_drawn_from_their_exact_posterior(forms):
    tokens = {"x": 14, "y": 5, "z": 9, "h": 20}
    counts = tally([Paradigm("a", {}, forms, "h")], CELLS, tokens, floor=3, source="list")
    alpha = np.array([0.6, 2.0, 0.3, 1.0])
    sets, rng = counts.syncretism, np.random.default_rng(1)
    alphas = np.tile(alpha, (40_000, 1, 1))
    drawn = complete(counts.ranges, sets.stacked, alphas, np.zeros(1, int), TOTALS, rng)[:, 0]
    tables = with_sums(sets.first[0], counts.pooled_lower[0], counts.pooled_upper[0])
    tables = tables[((counts.lower <= tables) & (tables <= counts.upper)).all(axis=1)]
    p = probabilities(tables, alpha)
    assert set(map(tuple, drawn)) <= set(map(tuple, tables))
    for k in range(4):
        exact = np.bincount(tables[:, k], p / p.sum()).cumsum()
        seen = np.bincount(drawn[:, k], minlength=len(exact)).cumsum() / len(drawn)
        assert np.abs(seen - exact).max() < 0.025


@pytest.fixture(scope="module")
def nouns():
    """Simulated nouns, most of which spell nom like acc, and their true counts."""
    rng = np.random.default_rng(3)
    totals = 30 + rng.lognormal(5, 1, 500).astype(int)
    true = rng.multinomial(totals, rng.dirichlet(25 * SHARES, len(totals)))
    true[:3] = [[900, 600, 0, 160], [700, 500, 1, 130], [800, 400, 2, 150]]
    table = pd.DataFrame(true, columns=CELLS).assign(lexeme=range(len(true)), simulated="yes")
    neuter = table.index % 5 < 4
    table.loc[neuter, ["nom", "acc"]] = true[neuter, :2].sum(axis=1)[:, None].repeat(2, 1)
    table[["nom_syncretic", "acc_syncretic"]] = np.where(neuter, "1", "")[:, None].repeat(2, 1)
    return wl.data.read_counts(table), true


def test_paradigms_recovers_the_shares_and_the_splits(nouns, tmp_path):
    counts, true = nouns
    fit = wl.fit(wl.models.Paradigms(cell="dat"), counts, seed=1)
    draws = fit.draws()
    assert draws["h0"].mean("sample").values[0] == pytest.approx(SHARES, abs=0.025)
    assert draws["concentration"].mean() == pytest.approx(25, rel=0.25)
    nom = fit.table().query("cell == 'nom'")
    share = true[:, 0] / true.sum(axis=1)
    covered = (nom["lower"] <= share) & (share <= nom["upper"])
    assert 0.85 < covered[counts.syncretic[:, 0]].mean() < 0.99
    assert all(check.table["p"].min() > 0 for check in fit.check() if "Histogram" in check.name)
    fit.save(tmp_path / "fit.nc")
    assert_same(wl.load(tmp_path / "fit.nc").data, counts)


def test_replicates_keep_their_sets(nouns):
    counts, true = nouns
    model = wl.models.Paradigms().resolved(counts)
    pooled = counts.syncretism.pooled(true[::-1])
    replicate = model.with_observed(counts, pooled)
    np.testing.assert_array_equal(model.observed(replicate)["observed"], pooled)
    np.testing.assert_array_equal(replicate.syncretic, counts.syncretic)


def test_syncretic_tokens_are_evidence_for_a_gap_in_another_cell(nouns):
    counts, _ = nouns
    table = wl.fit(wl.models.Gaps(cell="gen"), counts, seed=1).table().set_index("lexeme")
    assert (table.loc[["0", "1", "2"], "verdict"] == "gap").all()
    assert table.loc["0", "total"] == 1660


def test_a_syncretic_cell_is_never_made_a_gap(nouns):
    counts, _ = nouns
    table = wl.fit(wl.models.Gaps(cell="acc"), counts, seed=1).table().set_index("lexeme")
    syncretic = table.loc[counts.lexemes[counts.syncretic[:, 1]]]
    assert set(syncretic["verdict"]) == {"syncretic"}
    assert not syncretic["eligible"].any()


def test_simulations_start_from_every_token_once(nouns):
    counts, true = nouns
    (origin,) = origins(counts, "draw", None)
    first, second = (draw_corpus(origin, np.random.default_rng(seed)) for seed in (1, 2))
    np.testing.assert_array_equal(first.sum(axis=1), true.sum(axis=1))
    np.testing.assert_array_equal(first[:, 2:], true[:, 2:])
    assert (first != second)[counts.syncretic].mean() > 0.9


def test_no_gap_is_planted_where_it_could_not_be_thinned(nouns):
    counts, _ = nouns
    table, planted = wl.simulate.plant_gaps(counts, cell="acc", rate=1, use=0, seed=1)
    np.testing.assert_array_equal(planted, ~counts.syncretic[:, 1])
    assert not table.count[planted, 1].any()


def long_table(counts):
    """Simulated nouns, in which rosa's genitive and dative are spelt alike."""
    rows = {
        "lexeme": ["rosa"] * 3 + ["rex"] * 3 + ["vis"] * 2,
        "cell": ["nom", "gen", "dat"] * 2 + ["nom", "gen"],
        "form": ["rosa", "rosae", "rosae", "rex", "regis", "regi", "vis", "#DEF#"],
    }
    return pd.DataFrame(rows).assign(count=counts)


def test_a_long_table_that_repeats_a_spellings_count_has_it_once():
    counts = wl.data.read_counts(long_table([60, 100, 100, 80, 40, 15, 70, 0]))
    assert counts.total.tolist() == [160, 135, 70]
    assert counts.lower[0].tolist() == [60, 0, 0]
    assert counts.syncretism.lower[0].tolist() == [0, 100, 100]
    assert counts.upper[2].tolist() == [70, 0, 0]
    assert counts.attribute("defective").tolist() == ["", "", "gen"]


def test_cells_are_syncretic_whether_or_not_they_have_tokens():
    table = long_table([60, 100, 100, 80, 40, 15, 70, 0])
    unused = table[:3].assign(lexeme="mora", form=["mora", "morae", "morae"], count=[9, 0, 0])
    counts = wl.data.read_counts(pd.concat([table, unused]))
    assert wl.models.Gaps(cell="gen").informative(counts).tolist() == [False, True, True, False]


def test_a_long_table_that_splits_it_keeps_its_split():
    counts = wl.data.read_counts(long_table([60, 70, 30, 80, 40, 15, 70, 0]))
    assert counts.count[0].tolist() == [60, 70, 30]
    assert not counts.ranged.any()


def test_a_long_table_with_ranges_must_mark_its_syncretic_cells():
    table = long_table([60, 100, 100, 80, 40, 15, 70, 0]).assign(upper=[None] * 7 + [2])
    with pytest.raises(wl.InputError, match="'rosae' in column 'form' has the same count"):
        wl.data.read_counts(table)
    marked = table.assign(syncretic=["", "a", "a", *[""] * 5])
    assert wl.data.read_counts(marked).total.tolist() == [160, 135, 70]


def test_cells_that_no_lexeme_tells_apart_are_sampled_by_a_shear():
    rng = np.random.default_rng(3)
    true = rng.multinomial(500, rng.dirichlet(30 * SHARES, 40))
    table = pd.DataFrame(true, columns=CELLS).assign(lexeme=range(40), simulated="yes")
    table["gen"] = table["dat"] = true[:, 2] + true[:, 3]
    counts = wl.data.read_counts(table.assign(gen_syncretic="x", dat_syncretic="x"))
    assert counts.syncretism.inseparable(counts.upper > 0).tolist() == [0, 1, 2, 2]

    model = wl.models.Paradigms().build(counts)
    transform = model.rvs_to_transforms[model["logit"]]
    free = pt.vector()
    logit = transform.backward(free)
    both = pytensor.function([free], [logit, transform.forward(logit)], mode="FAST_COMPILE")
    point = rng.normal(0, 2, 3)
    assert both(point)[0].sum() == pytest.approx(0, abs=1e-12)
    assert both(point)[1] == pytest.approx(point)
    jacobian = approx_fprime(point, lambda x: both(x)[0])
    assert np.linalg.det(jacobian.T @ jacobian) == pytest.approx(1, abs=1e-5)
