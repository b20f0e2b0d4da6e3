"""Files saved by wugless 0.1.0, which every later version must open. Never save them again."""

from pathlib import Path

import pandas as pd
import pytest
import xarray as xr

import wugless as wl

FILE = Path(__file__).parents[1] / "fixtures" / "format-1.nc"
EXPORTED = """\
lexeme,gender,nom,gen,all,gen_lower,gen_upper,gen_shared,floor
-ik,m,9,0,7,0,2,,3
=a,f,30,20,8,0,50,yes,3
All,n,4,12,5,,,,3
"""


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


def test_a_number_that_was_fitted_as_labels_stays_labels():
    fit = wl.load(FILE.with_name("format-1-numbers.nc"))
    assert fit.model.attributes == ("factor(syllables)",)
    built = fit.model.build(fit.data).coords["predictor"]
    assert list(built) == fit.draws()["predictor"].values.tolist()
    saved, again = (t.set_index("lexeme") for t in (fit.table(), fit.predict(fit.data)))
    pd.testing.assert_series_equal(again["expected"][saved.index], saved["expected"], rtol=0.01)


def test_an_exported_table_opens_whole(tmp_path):
    path = tmp_path / "counts.csv"
    path.write_text(EXPORTED, "utf-8-sig")
    counts = wl.data.read_counts(path)
    assert counts.cells == ("nom", "gen", "all")
    assert counts.lexemes.tolist() == ["-ik", "=a", "All"]
    assert counts.count.tolist() == [[9, 0, 7], [30, 20, 8], [4, 12, 5]]
    assert counts.upper[:, 1].tolist() == [2, 50, 12]
    assert counts.shared[:, 1].tolist() == [False, True, False]
    assert (counts.floor, counts.attribute("gender").tolist()) == (3, ["m", "f", "n"])
