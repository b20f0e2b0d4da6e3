"""Regressions saved by wugless 0.1.0 keep the columns and levels that they were fitted with.

The archive holds a simulated table, three fits, and what that version computed from each.
Never make it again.
"""

import shutil
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import xarray as xr

import wugless as wl
from wugless.models.formulas.format_1_syntax import translated

ARCHIVE = Path(__file__).parents[2] / "fixtures" / "format-1-rates.zip"
FITS = [
    "margins",  # answer ~ a:b:c + scale(x) + (1 + a | g), with the levels NA and None
    "names",  # gender ~ relevel(factor(k), ref = 2) * `two words` + {x ** 2.0} + (1 | g)
    "plain",  # cbind(hits, misses) ~ x * b + (1 + x || g), overdispersed
]


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("format-1")
    shutil.unpack_archive(ARCHIVE, folder)
    return folder


@pytest.mark.parametrize("name", FITS)
@pytest.mark.parametrize("saved_again", [False, True])
def test_it_predicts_and_checks_as_it_did(folder, name, saved_again, tmp_path):
    fit = wl.load(folder / f"{name}.nc")
    if saved_again:
        fit.save(tmp_path / "again.nc")
        fit = wl.load(tmp_path / "again.nc")
    raw = xr.load_datatree(folder / f"{name}.nc", engine="h5netcdf")
    assert raw.attrs["wugless_format"] == 1
    xr.testing.assert_equal(fit.idata["posterior"].to_dataset(), raw["posterior"].to_dataset())
    assert list(fit.tables()) == ["answer", "rates", "contrasts", "groups"]

    then = pd.read_csv(folder / f"{name}.csv")
    predicted = fit.predict(folder / "table.csv")
    np.testing.assert_allclose(predicted[["row", "predicted_rate"]], then.iloc[:, :2])
    log_likelihood = fit.log_likelihood().mean(("chain", "draw"))
    np.testing.assert_allclose(log_likelihood, then["log_likelihood"])
    checks = pd.concat([check.table for check in fit.check()])
    checks_then = pd.read_csv(folder / f"{name}-checks.csv")
    np.testing.assert_allclose(checks[["observed", "p"]], checks_then[["observed", "p"]])


@pytest.mark.parametrize("name", FITS)
def test_the_report_says_if_the_columns_are_not_rs(folder, name):
    page = wl.report.of_fit(wl.load(folder / f"{name}.nc")).html()
    assert ("saved in format 1" in page) == (name != "plain")


@pytest.mark.parametrize(
    ("then", "now"),
    [
        ("y~a*b", "y~a*b"),
        ("y ~ I(x^2^3) + I(x^-2^3)", "y ~ I((x^2)^3) + I((x^-2)^3)"),
        ("y ~ scale(x, scale=False) + a^0", "y ~ scale(x, scale = FALSE) + a"),
        ("y ~ relevel(k, 10)", 'y ~ relevel(k, "10")'),
    ],
)
def test_a_formula_keeps_the_meaning_that_it_had(then, now):
    assert translated(then)[0] == now


def test_another_formula_on_its_rows_gets_rs_columns(folder):
    fit = wl.load(folder / "margins.nc")
    assert len(fit.model.design(fit.data).fixed) == 7
    assert len(replace(fit.model, formula="answer ~ a:b:c").design(fit.data).fixed) == 8


def test_nothing_is_computed_from_columns_that_the_draws_contradict(folder, tmp_path):
    tree = xr.load_datatree(folder / "plain.nc", engine="h5netcdf")
    tree["posterior/beta"] = tree["posterior/beta"] + 1
    tree.to_netcdf(tmp_path / "altered.nc", engine="h5netcdf")
    fit = wl.load(tmp_path / "altered.nc")
    assert "x:bq" in fit.table()["term"].tolist()
    with pytest.raises(wl.InputError, match="cannot be rebuilt"):
        fit.predict(folder / "table.csv")
