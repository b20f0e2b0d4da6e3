"""Reused code must compute the density of the model in hand, and must hold none of its data."""

import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pymc as pm
import pytest
from scipy import stats

from wugless.inference import nuts
from wugless.inference.posterior import posterior_of
from wugless.models.core.programs import compiled

SECRETS = [1234.5678, 8765.4321, 1357.9246]


def normal(y, sd, wrap=pm.Data):
    with pm.Model() as model:
        pm.Normal("y", pm.Normal("mean", 0, wrap("sd", sd)), observed=wrap("seen", y))
    return model


def test_other_data_of_another_size_reuse_the_code_and_get_their_own_density():
    first = posterior_of(normal(np.arange(5.0), 7.0))
    y = np.random.default_rng(1).normal(size=40)
    second = posterior_of(normal(y, 3.0))
    assert second.density.args[0] is first.density.args[0]
    value, gradient = second.density(np.array([0.7]))
    assert value == pytest.approx(stats.norm.logpdf(y, 0.7).sum() + stats.norm.logpdf(0.7, 0, 3))
    assert gradient == pytest.approx([(y - 0.7).sum() - 0.7 / 9])
    assert first.density(np.array([0.0]))[1] == pytest.approx([10])


def test_graphs_that_differ_are_not_taken_for_each_other():
    data = np.arange(9.0).reshape(3, 3)
    point = data**2
    cases = [
        lambda x: x + data,
        lambda x: x + 2 * data,
        lambda x: x - data,
        lambda x: x + data[:1],
        lambda x: x + 7,
        lambda x: x + 8,
        lambda x: x.sum(0),
        lambda x: x.sum(1),
        lambda x: x[1:],
        lambda x: x[2:],
    ]
    for case in cases:
        x = pm.math.zeros((3, 3)).type()
        graph = ([x], [case(x)])
        function, arrays = compiled("a test", graph[1], lambda graph=graph: graph)
        np.testing.assert_allclose(function(point, *arrays)[0], case(point))


def draws():
    """The data are plain constants here, as in a user's first model."""
    model = normal(np.array(SECRETS), 9753.1, wrap=lambda name, value: value)
    settings = nuts.Settings(draws=20, tune=20, chains=1, target_accept=0.8)
    return nuts.sample(posterior_of(model), settings, seed=1)["posterior"]["mean"].values.tolist()


def test_the_cache_holds_no_data_and_changes_no_draw(tmp_path):
    def run():
        return subprocess.check_output(
            [sys.executable, "-c", "import test_compiling as t; print(t.draws())"],
            cwd=Path(__file__).parent,
            env=os.environ | {"PYTENSOR_FLAGS": f"base_compiledir={tmp_path}"},
        )

    def files():
        return {file: file.read_bytes() for file in tmp_path.rglob("*") if file.is_file()}

    cold = run()
    kept = files()
    assert any(file.suffix == ".nbc" for file in kept)
    for number in (*SECRETS, 9753.1):
        assert not any(np.float64(number).tobytes() in content for content in kept.values())
    assert run() == cold
    assert files() == kept
