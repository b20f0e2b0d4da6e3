"""Every cell of a large paradigm, cells that were not counted, and a source's own labels."""

from dataclasses import replace
from pathlib import Path
from types import SimpleNamespace

import h5py
import numpy as np
import pandas as pd
import pytest
import xarray as xr
from scipy.optimize import approx_fprime

import wugless as wl
from wugless.inference.posterior import posterior_of
from wugless.inference.sampling import DiagnosticsWarning
from wugless.inference.whitening import whitened
from wugless.models.gaps.labels import average_precision
from wugless.models.gaps.predictors import pools, predictors

FIFTY = [f"{tense}.{p}{n}" for tense in "abcdefgh" for n in ("sg", "pl") for p in "123"] + [
    "x",
    "y",
]
HOSTILE = "=1<script>$\\x$"


def test_a_large_paradigm_pools_cells_by_their_features():
    others = np.array(FIFTY[1:])
    found = {name: others[pool].tolist() for name, pool in pools(FIFTY, 0).items()}
    assert found["all 1.sg"] == [f"{tense}.1sg" for tense in "bcdefgh"]
    assert found["all a"] == FIFTY[1:6]
    counts = wl.data.Counts.exact(np.ones((2, 50)), cells=FIFTY)
    assert all(3 <= predictors(counts, k).shape[1] <= 17 for k in range(50))


def test_a_cell_that_is_rare_in_every_lexeme_is_no_gap():
    """Fifty cells, of which one is used once in 5,000 times, and is a gap in three lexemes."""
    rng = np.random.default_rng(1)
    size = np.r_[[3e5] * 3, rng.lognormal(8, 2, 147)]
    use = np.outer(size, np.r_[2e-4, np.full(49, 0.02)]) * rng.lognormal(0, 0.3, (150, 50))
    use[:3, 0] *= 0.02
    counts = wl.data.Counts.exact(rng.poisson(use), cells=FIFTY)
    fit = wl.fit(wl.models.Gaps(cell="a.1sg"), counts, seed=1, jobs=1)
    table = fit.table()
    assert fit.diagnosis.ok
    assert set(table["lexeme"][table["verdict"] == "gap"]) == {"lexeme1", "lexeme2", "lexeme3"}
    assert fit.table("rates")["upper"].item() < 0.2


def test_a_scan_of_fifty_cells_with_some_under_the_floor_nearly_everywhere():
    """Four cells are fitted, two of them rare. The rest are unattested, or nearly all shared."""
    rng = np.random.default_rng(1)
    size = np.r_[3e4, rng.lognormal(8, 1.2, 99)]
    use = np.outer(size, np.r_[0.05, 0.05, 4e-4, 2e-4, np.zeros(6), np.full(40, 0.01)])
    use *= rng.lognormal(0, 0.4, use.shape)
    use[0, 1] *= 0.01
    counts = wl.data.Counts.exact(rng.poisson(use), cells=FIFTY)
    shared = np.outer(np.arange(100) >= 3, np.arange(50) >= 10)
    counts = replace(counts, shared=shared, lower=np.where(shared, 0, counts.lower)).floored(10)
    assert ((counts.lower[:, 2:4] > 0).mean(axis=0) < 0.15).all()
    scan = wl.scan_gaps(wl.models.Gaps(), counts, seed=1, jobs=1)
    assert list(scan.fits) == FIFTY[:4]
    assert scan.ok
    assert "only 3 of the lexemes" in scan.cells()["fit"].iloc[-1]
    table = scan.table()
    assert table.query("verdict == 'gap'")[["lexeme", "cell"]].values.tolist() == [
        ["lexeme1", "a.2sg"]
    ]
    for cell in FIFTY[2:4]:
        assert scan.fits[cell].idata["sample_stats"]["n_steps"].mean() < 32


def test_a_cell_that_diverges_gets_smaller_steps_unless_the_user_chose_them(monkeypatch):
    def fit(spec, data, *, seed, target_accept=None, **_):
        count = int(target_accept != 0.995)
        return SimpleNamespace(diagnosis=SimpleNamespace(divergences=count, ok=not count))

    monkeypatch.setattr("wugless.studies.gap_scan.fit", fit)
    counts = wl.data.Counts.exact(np.ones((2, 2)), cells=["sg", "pl"])
    assert wl.scan_gaps(wl.models.Gaps(), counts, target_accept=None).ok
    with pytest.warns(DiagnosticsWarning):
        assert not wl.scan_gaps(wl.models.Gaps(), counts, target_accept=0.9).ok


def test_whitening_changes_the_density_by_a_constant(rnc):
    spec = wl.models.Gaps()
    plain = posterior_of(spec.build(rnc.take(slice(None, None, 20))))
    white = whitened(plain, spec.correlated)
    points = np.random.default_rng(1).normal(0, 0.3, (3, len(plain.start)))
    values = white.draws(points[None]).isel(chain=0)
    differences = []
    for k, point in enumerate(points):
        same = point.copy()
        for name in spec.correlated:
            same[plain.owners == name] = values[name][k]
        differences.append(white.density(point)[0] - plain.density(same)[0])
    assert np.ptp(differences) < 1e-8
    slopes = approx_fprime(points[0], lambda point: white.density(point)[0], 1e-6)
    assert white.density(points[0])[1] == pytest.approx(slopes, abs=1e-3, rel=1e-3)


def test_a_scan_of_a_paralex_set_is_scored_against_its_labels(cli):
    rng = np.random.default_rng(1)
    use = rng.lognormal(6, 0.5, (60, 1)) * rng.lognormal(0, 0.2, (60, 3)) * [1, 0.5, 0]
    use[:2, 1] *= 0.02
    lexemes = [HOSTILE, *(f"w{i}" for i in range(1, 60))]
    forms = pd.DataFrame(rng.poisson(use), lexemes, ["sg", "pl", "du"]).astype("Int64")
    forms.loc["w2", "pl"] = None
    forms = forms.stack().rename_axis(["lexeme", "cell"]).reset_index(name="frequency")
    forms["orth_form"] = np.where(forms.index.isin([1, 4, 7]), "#DEF#", "x")
    forms.to_csv("forms.csv", index_label="form_id")
    outcome = cli("gaps", "forms.csv", "--cell", "all", "--seed", 1, "--jobs", 1, "--out", "o")
    assert outcome.status == 0
    assert "labels 3 of these forms" in outcome.out
    assert "Of the 2 that have a count, it finds a gap in 2" in outcome.out
    table = pd.read_csv("o/gaps.csv").set_index(["lexeme", "cell"])
    assert set(table.index[table["verdict"] == "gap"]) == {(f"'{HOSTILE}", "pl"), ("w1", "pl")}
    open_ = table.loc["w2", "pl"]
    assert (open_["verdict"], open_["bayes_factor"]) == ("not counted", pytest.approx(1))
    assert pd.isna(open_["count"])
    assert pd.read_csv("o/cells.csv")["file"].fillna("").tolist() == ["fit-1.nc", "fit-2.nc", ""]
    assert "1<script>" not in Path("o/report.html").read_text(encoding="utf-8")
    fit = wl.load("o/fit-2.nc")
    unlabelled = replace(fit.data, attributes=fit.data.attributes.drop(columns="defective"))
    pd.testing.assert_frame_equal(
        fit.predict(unlabelled), fit.table().drop(columns="labelled_defective")
    )
    assert "1<script>" not in wl.report.of_fit(fit).html()


def test_average_precision_by_hand():
    assert average_precision([4, 3, 2, 1], [True, False, True, False]) == pytest.approx(5 / 6)
    assert average_precision([1, 1, 1, 1], [True, False, False, False]) == 1 / 4


@pytest.mark.parametrize(
    "attrs",
    [None, {}, {"wugless_format": "one"}, {"wugless_format": 1, "wugless": "[]"}],
)
def test_a_foreign_file_is_no_fit(tmp_path, attrs):
    path = tmp_path / "fit.nc"
    path.write_text("lexeme,1sg\n")
    if attrs is not None:
        xr.Dataset({"x": ("n", [1])}, attrs=attrs).to_netcdf(path, engine="h5netcdf")
        assert h5py.is_hdf5(path)
    with pytest.raises(wl.InputError, match="not a whole fit"):
        wl.load(path)
