"""A fit saved by wugless 0.1.0, which every later version must open. Never save it again."""

from pathlib import Path

import pandas as pd
import pytest
import xarray as xr

import wugless as wl

FILE = Path(__file__).parent / "fixtures" / "format-1.nc"


@pytest.fixture(scope="module")
def fit():
    return wl.load(FILE)


def test_it_opens_whole(fit):
    raw = xr.load_datatree(FILE, engine="h5netcdf")
    assert raw.attrs["wugless_format"] == 1
    for group in ("posterior", "sample_stats", "observed_data"):
        xr.testing.assert_equal(fit.idata[group].to_dataset(), raw[group].to_dataset())
    model = fit.model
    assert isinstance(model, wl.models.Gaps)
    assert (model.cell, model.by, model.depth) == ("1sg", "stem_final", 0.03)
    assert model.priors["group_sd"] == "HalfNormal(sigma=0.7)"
    assert (len(fit.data), fit.data.floor, fit.simulated) == (31, 3, False)
    assert fit.data.ranges.sum(axis=(1, 2)).tolist() == [5518, 7320, 74644]
    assert (fit.data.shared == raw["wugless/data/shared"].values).all()
    assert (fit.seed, fit.provenance["sampler"]["draws"]) == (7, 25)
    assert fit.provenance["versions"]["wugless"] == "0.1.0"
    assert fit.diagnosis.table["r_hat"].max() == pytest.approx(1.158, abs=0.001)
    assert list(fit.tables()) == ["answer", "rates"]
    first = fit.table().iloc[0]
    assert (first["lexeme"], first["stem_final"], first["threshold_gap"]) == (
        "победить",
        "dʲ",
        True,
    )
    assert first["p_gap"] == pytest.approx(0.754033)


def test_its_draws_still_mean_what_they_meant(fit):
    saved, again = (t.set_index("lexeme")["p_gap"] for t in (fit.table(), fit.predict(fit.data)))
    pd.testing.assert_series_equal(again[saved.index], saved, atol=0.01)
    assert "победить" in wl.report.of_fit(fit, sensitivity=True).html()
