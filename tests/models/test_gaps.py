import warnings
from dataclasses import replace

import arviz as az
import numpy as np
import pandas as pd
import pytest
import xarray as xr

import wugless as wl
from wugless.inference import comparison
from wugless.models.gaps.predictors import predictors

COLUMNS = ["lexeme", "cell", "count", "total", "expected", "p_gap", "bayes_factor", "threshold_gap"]


@pytest.fixture(scope="module")
def fit(rnc):
    return wl.fit(wl.models.Gaps(), rnc, seed=1)


def verbs(rows, stem="dʲ", **changes):
    attributes = {"stem_final": stem, "aspect": "perfective", "reflexive": "no"}
    counts = wl.data.Counts.exact(
        rows,
        cells=["1sg", "2sg", "3sg", "1pl", "2pl", "3pl"],
        attributes={name: [value] * len(rows) for name, value in attributes.items()},
    )
    return replace(counts, **{name: np.array(value) for name, value in changes.items()})


def test_the_default_fit_passes_and_finds_the_best_known_gap(fit):
    table = fit.table().set_index("lexeme", drop=False)
    assert fit.diagnosis.ok
    assert table.columns[:8].tolist() == COLUMNS
    assert table.loc["победить", "p_gap"] > 0.9
    verdicts = table.loc[["победить", "любить", "амуриться", "дерзить"], "verdict"]
    assert verdicts.tolist() == ["gap", "no gap", "too few tokens", "homograph"]
    assert np.isfinite(table[["expected", "p_gap", "bayes_factor"]]).all(axis=None)
    assert fit.table("rates")["threshold_gaps"].sum() == table["threshold_gap"].sum()


def test_no_predictor_reads_the_cell(rnc):
    emptied, _ = wl.simulate.plant_gaps(rnc, rate=1, use=0, seed=1)
    pd.testing.assert_frame_equal(predictors(rnc, 0), predictors(emptied, 0))
    assert (wl.models.Gaps().informative(rnc) == wl.models.Gaps().informative(emptied)).all()


def test_a_homograph_neither_makes_a_gap_nor_hides_one(fit):
    rest, no = [300, 2000, 500, 200, 900], [False] * 6

    def factor(row, **changes):
        return fit.predict(verbs([row], **changes))["bayes_factor"].item()

    def shared_1sg(upper):
        return factor([0, *rest], upper=[[upper, *rest]], shared=[[True, *no[1:]]])

    assert factor([0, *rest]) > 1000
    assert shared_1sg(800) == pytest.approx(1)
    assert shared_1sg(10) == pytest.approx(factor([10, *rest]))
    row = [700, 300, 0, 500, 200, 900]
    wide = {"upper": [[700, 300, 10**7, 500, 200, 900]], "shared": [[False, False, True, *no[3:]]]}
    assert factor(row, **wide) < 0.01


def test_probabilities_are_calibrated_on_data_from_the_model(fit, rnc):
    rng, truth = np.random.default_rng(3), fit.draws(1)
    data = rnc.take(fit.model.informative(rnc))
    without = replace(fit.model, mixture=False)
    truth = truth.assign(gap_log_odds=("sample", [-2.0]), group_sd=("sample", [0.0]))
    rate, pairs = 1 / (1 + np.exp(2)), []
    for seed, count in enumerate(without.simulate(data, truth.isel(sample=[0] * 5), rng)):
        arrays = {name: getattr(data, name).copy() for name in ("count", "lower", "upper")}
        for array in arrays.values():
            array[:, 0] = count
        planted, gap = wl.simulate.plant_gaps(replace(data, **arrays), rate=rate, seed=seed)
        p = fit.model.table(planted, truth, rng).set_index("lexeme")["p_gap"][data.lexemes]
        pairs.append(pd.DataFrame({"p": p, "gap": gap}))
    pairs = pd.concat(pairs)
    for _, rows in pairs.groupby(pd.cut(pairs["p"], [0, 0.05, 0.2, 0.5, 0.9, 1])):
        sd = np.sqrt((rows["p"] * (1 - rows["p"])).sum())
        assert abs(rows["gap"].sum() - rows["p"].sum()) < 4 * sd + 1


def test_groups_go_by_label_and_new_ones_come_from_the_population(fit):
    draws = fit.draws(1000)
    z = xr.full_like(draws["group_z"], 5).where(draws["group"] != "vʲ", -5)
    draws = draws.assign(group_z=z, group_sd=draws["group_sd"] * 0 + 1)
    row, rng = [[0, 0, 3, 0, 0, 0]], np.random.default_rng(1)
    p = [
        fit.model.predict(fit.data, verbs(row, s), draws, rng)["p_gap"][0]
        for s in ("vʲ", "a", "bʲ")
    ]
    assert 20 * p[0] < p[1] < p[2] / 20


def test_a_saved_fit_opens_whole(fit, tmp_path):
    fit.save(tmp_path / "fit.nc")
    again = wl.load(tmp_path / "fit.nc")
    assert (again.model, again.seed, again.provenance) == (fit.model, fit.seed, fit.provenance)
    assert repr(again) == repr(fit)
    assert again.idata.equals(fit.idata)
    for name, table in fit.tables().items():
        pd.testing.assert_frame_equal(again.table(name), table)
    some = fit.data.take(slice(20))
    pd.testing.assert_frame_equal(again.predict(some), fit.predict(some))
    with pytest.raises(wl.InputError, match="already exists"):
        fit.save(tmp_path / "fit.nc")
    (tmp_path / "cut.nc").write_bytes((tmp_path / "fit.nc").read_bytes()[:50_000])
    with pytest.raises(wl.InputError, match="not a whole fit"):
        wl.load(tmp_path / "cut.nc")


def test_comparison_in_chunks_is_arvizs_and_prefers_the_true_model(rnc, monkeypatch):
    counts, _ = wl.simulate.plant_gaps(rnc.take(rnc.total > 500), rate=0.2, seed=1)
    fits = {
        m: wl.fit(wl.models.Gaps(mixture=m == "gaps"), counts, seed=1) for m in ("none", "gaps")
    }
    monkeypatch.setattr(comparison, "_VALUES_IN_A_PASS", 200_000)
    table = wl.compare(fits)
    whole = fits["gaps"].idata.copy()
    whole["log_likelihood"] = fits["gaps"].log_likelihood().to_dataset(name="count")
    with warnings.catch_warnings(action="ignore"):
        assert table.loc["gaps", "elpd"] == pytest.approx(az.loo(whole).elpd)
    assert table.loc["none", "elpd_diff"] < -3 * table.loc["none", "dse"]


def test_comparison_refuses_other_data_or_conditioning(fit, rnc):
    others = {
        "different observed data": replace(fit, data=rnc.floored(4)),
        "other than 2sg": replace(fit, model=replace(fit.model, cell="2sg")),
        "each lexeme's total": replace(fit, model=wl.models.Paradigms()),
    }
    for message, other in others.items():
        with pytest.raises(wl.InputError, match=message):
            wl.compare({"a": fit, "b": other})


def test_two_cells_and_counts_past_32_bits():
    rng = np.random.default_rng(1)
    other = rng.lognormal(22, 1, 60).round()
    cell = (other * rng.lognormal(-1, 0.4, 60) * np.where(np.arange(60) < 3, 0.02, 1)).round()
    counts = wl.data.Counts.exact(np.column_stack([other, cell]), cells=["sg", "pl"])
    fit = wl.fit(wl.models.Gaps(cell="PL"), counts, seed=1)
    table = fit.table()
    assert set(table["lexeme"][table["p_gap"] > 0.5]) == {"lexeme1", "lexeme2", "lexeme3"}
    assert fit.idata["observed_data"]["count"].values.tolist() == cell.tolist()
