import numpy as np
import pymc as pm
import pytensor
import pytensor.tensor as pt
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.optimize import minimize

import wugless as wl
from wugless.learners import expected_paradigms, map_paradigms, similarity
from wugless.learners.paradigms.learner import prior_counts

STEMS = ["dʲ", "dʲ", "tʲ", "zʲ", "sʲ", "mʲ", "class 7"]


def table(seed):
    count = np.random.default_rng(seed).integers(0, 9, (len(STEMS), 3))
    count[1] = 0
    return wl.data.Counts.exact(count, cells=list("abc"), attributes={"stem_final": STEMS})


def test_similarity_is_the_papers():
    row = similarity(["dʲ", "tʲ", "zʲ", "sʲ", "mʲ", "class 7"])[0]
    assert row == pytest.approx([1, 2 / 3, 2 / 3, 1 / 3, 0, 0])


@given(st.integers(0, 9999), st.sampled_from(["random", "phonological"]))
def test_h0_is_the_weighted_mean_of_the_other_lexemes(seed, analogy):
    counts = table(seed)
    weights = similarity(STEMS) if analogy == "phonological" else np.ones((7, 7))
    for i, h0 in enumerate(expected_paradigms(counts, analogy=analogy)):
        others = [j for j in range(7) if j != i and counts.total[j]]
        shares = counts.count[others] / counts.total[others, None]
        w = weights[i, others] if weights[i, others].any() else None
        assert h0 == pytest.approx(np.average(shares, axis=0, weights=w), abs=1e-12)


def test_a_sample_holds_kappa_different_other_lexemes_with_equal_chances():
    counts = wl.data.Counts.exact(np.eye(6, dtype=int), cells=list("abcdef"))
    h0 = np.array([expected_paradigms(counts, kappa=2, seed=seed) for seed in range(1500)])
    assert set(np.unique(h0)) == {0, 0.5}
    assert h0.mean(axis=0) == pytest.approx((1 - np.eye(6)) / 5, abs=0.03)
    assert not h0[:, range(6), range(6)].any()


@pytest.mark.parametrize("beta", [0.05, 1.25, 6.25])
def test_the_closed_form_is_the_optimum_of_the_pymc_density_on_the_simplex(beta):
    count = np.array([15, 5, 45, 1, 2, 25])
    h0 = np.array([0.3, 0.1, 0.2, 0.15, 0.05, 0.2])
    h = pt.vector("h", shape=(6,))
    share = h / h.sum()
    prior = pm.logp(pm.Dirichlet.dist(prior_counts(h0, beta, "mode")), share)
    loss = -prior - pm.logp(pm.Multinomial.dist(count.sum(), share), count)
    function = pytensor.function([h], [loss, pt.grad(loss, h)], mode="FAST_COMPILE")
    options = {"ftol": 1e-15, "gtol": 1e-9}
    best = minimize(function, np.ones(6), jac=True, bounds=[(1e-6, None)] * 6, options=options).x
    assert best / best.sum() == pytest.approx(map_paradigms(count, h0, beta), abs=1e-5)


def test_an_unheard_lexeme_gets_h0_even_without_analogy():
    assert map_paradigms(np.zeros(2), np.array([0.3, 0.7]), 0).tolist() == [0.3, 0.7]
