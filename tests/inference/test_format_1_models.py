"""A small fit of each model, saved by wugless 0.1.0, opens whole and means what it meant.

The archive holds the fits, and the tables, predictions and log-likelihoods that that version
computed from them. The data of rates, loans, experiment and responding are simulated.
Never make it again.
"""

import shutil
from html import unescape
from io import StringIO
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import xarray as xr

import wugless as wl

ARCHIVE = Path(__file__).parents[1] / "fixtures" / "format-1-models.zip"
SIMULATED = ["rates", "loans", "experiment", "responding"]
MODELS = ["gaps", "paradigms", "maxent", *SIMULATED]


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("format-1-models")
    shutil.unpack_archive(ARCHIVE, folder)
    return folder


def assert_as_then(table, path):
    now = pd.read_csv(StringIO(table.to_csv(index=False)))
    pd.testing.assert_frame_equal(now, pd.read_csv(path))


@pytest.mark.parametrize("name", MODELS)
@pytest.mark.parametrize("saved_again", [False, True])
def test_it_has_the_same_draws_tables_and_likelihood(folder, name, saved_again, tmp_path):
    fit = wl.load(folder / f"{name}.nc")
    if saved_again:
        fit.save(tmp_path / "again.nc")
        fit = wl.load(tmp_path / "again.nc")
    assert type(fit.model).__name__.lower() == name
    assert fit.simulated == (name in SIMULATED)

    raw = xr.load_datatree(folder / f"{name}.nc", engine="h5netcdf")
    assert raw.attrs["wugless_format"] == 1
    for group in ("posterior", "sample_stats", "observed_data"):
        xr.testing.assert_equal(fit.idata[group].to_dataset(), raw[group].to_dataset())

    paths = {table: folder / f"{name}-table-{table}.csv" for table in fit.tables()}
    assert set(paths.values()) == set(folder.glob(f"{name}-table-*.csv"))
    for table, path in paths.items():
        assert_as_then(fit.table(table), path)

    log_likelihood = fit.log_likelihood().sum("observation").values.ravel()
    then = pd.read_csv(folder / f"{name}-log-likelihood.csv")
    np.testing.assert_allclose(log_likelihood, then["log_likelihood"])


@pytest.mark.parametrize("name", [name for name in MODELS if name != "responding"])
def test_it_predicts_as_it_did(folder, name):
    fit = wl.load(folder / f"{name}.nc")
    assert_as_then(fit.predict(fit.data), folder / f"{name}-predictions.csv")


@pytest.mark.parametrize("name", MODELS)
def test_its_report_has_its_checks(folder, name):
    fit = wl.load(folder / f"{name}.nc")
    checks = fit.check()
    page = unescape(wl.report.of_fit(fit).html())
    assert len(checks) >= 2
    for check in checks:
        assert check.table["p"].between(0, 1).all()
        assert check.name in page
