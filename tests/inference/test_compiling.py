"""Reused machine code must compute the density of the model in hand, and of no earlier one."""

import ctypes
import subprocess
import sys
from pathlib import Path

import numpy as np
import pymc as pm
import pytensor
import pytensor.tensor as pt
import pytest
from scipy import stats

import wugless as wl
from wugless.inference import code_cache, compiling, nuts
from wugless.inference.graphs import NotReusable, evaluate, separate
from wugless.models.core import ops

SETTINGS = nuts.Settings(draws=20, tune=20, chains=1, target_accept=0.8)


def regression(n, seed):
    rng = np.random.default_rng(seed)
    with pm.Model(coords={"group": range(n // 3)}) as model:
        effect = pm.ZeroSumNormal("effect", pm.HalfNormal("sd", rng.uniform(2, 3)), dims="group")
        slope = pm.StudentT("slope", nu=rng.uniform(3, 9), shape=n // 4)
        x = pm.Data("x", np.asfortranarray(rng.normal(size=(n, n // 4))))
        logit = x @ slope + effect[rng.integers(n // 3, size=n)]
        pm.Binomial("y", 9, logit_p=logit, observed=rng.integers(9, size=n))
    return model


def mixture(n, seed):
    rng, k = np.random.default_rng(seed), n // 4
    with pm.Model() as model:
        centre = pm.Normal(
            "centre", rng.normal(size=k), transform=pm.distributions.transforms.ordered
        )
        share = pm.Dirichlet("share", rng.uniform(1, 2, k))
        pm.NormalMixture("y", share, centre, sigma=1, observed=rng.normal(size=n))
    return model


def correlated(n, seed):
    rng, k = np.random.default_rng(seed), n // 4
    with pm.Model() as model:
        mean = pm.Normal("mean", shape=(2, k))
        covariance = np.cov(rng.normal(size=(k, 50))) * pm.LogNormal("scale")
        pm.MvNormal("y", mean[:1] + mean[1], covariance, observed=rng.normal(size=(n, k)))
    return model


def ours(model):
    return lambda n, seed: model.build(wl.data.load("rnc-verbs").take(slice(seed, None, n)))


def parted(model):
    return separate(model.value_vars, [model.logp()])


@pytest.mark.parametrize(
    "make",
    [regression, mixture, correlated, ours(wl.models.Gaps()), ours(wl.models.Paradigms())],
    ids=["regression", "mixture", "correlated", "gaps", "paradigms"],
)
def test_one_structure_gives_the_density_of_other_data_of_another_size(make):
    first, other = parted(make(13, 1)), parted(model := make(22, 2))
    assert str(first) == str(other)
    start, rng = model.initial_point(), np.random.default_rng(1)
    point = {v: rng.normal(size=start[v.name].shape) for v in model.value_vars}
    inputs, outputs = first.graph()
    given = dict(zip(inputs, [*point.values(), *other.arrays], strict=True))
    assert evaluate(outputs, given)[0] == pytest.approx(evaluate([model.logp()], point)[0])


def test_graphs_that_differ_have_different_structures():
    x, data = pt.dmatrix(), np.arange(9.0).reshape(3, 3)
    graphs = [
        x + data, x - data, data - x, x + data[:1], x + data[:, :1], x + data.T, x + 1, x + 7,
        x**2, x**3, x.sum(0), x.sum(1), x[0], x[1], x[:1], x[1:], x[:, 0], x.T, x.max(0), x.min(0),
        pt.special.softmax(x, 0), pt.special.softmax(x, 1), x.astype("int32"), x.astype("int64"),
        (x * data) + (x * data), (x * data) + (x * (data + 1)),
    ]  # fmt: skip
    assert len({str(separate([x], [graph])) for graph in graphs}) == len(graphs)


def test_an_edited_kernel_changes_the_structure(monkeypatch):
    model = ours(wl.models.Gaps())(50, 1)
    before, read = str(parted(model)), Path.read_bytes
    monkeypatch.setattr(Path, "read_bytes", lambda p: read(p) + b"#" * (p.name == "fastmath.py"))
    assert str(parted(model)) != before


def test_an_operation_that_cannot_be_described_is_not_reused():
    x = pt.dvector()
    own = pytensor.OpFromGraph([x], [x * np.arange(3.0)])
    with pytest.raises(NotReusable):
        separate([x], [own(x)])


def test_the_paradigms_gradient_follows_its_weights():
    node = parted(ours(wl.models.Paradigms(analogy="random"))(200, 1))
    (step,) = [s for s in node.steps if isinstance(s.node.op, ops.DirichletMultinomial)]
    alpha, at = pt.dvector(), np.linspace(1, 3, 6)
    values = step.node.op(alpha, *step.node.inputs[1:])[0]
    total = values @ np.arange(float(values.type.shape[0]))
    moved = [evaluate([total], {alpha: at + 1e-6 * sign * np.eye(6)[0]})[0] for sign in (1, -1)]
    slope = evaluate([pt.grad(total, alpha)], {alpha: at})[0][0]
    assert slope == pytest.approx((moved[0] - moved[1]) / 2e-6, rel=1e-5)


def normal(y, sd):
    with pm.Model() as model:
        pm.Normal("y", pm.Normal("mean", 0, sd), observed=y)
    return model


def density(compiled, position):
    value, gradient = np.empty(1), np.empty(len(position))
    function = ctypes.CFUNCTYPE(ctypes.c_int64, *[ctypes.c_uint64] * 5)
    addresses = [a.ctypes.data for a in (position, gradient, value, compiled.user_data)]
    assert function(compiled.compiled_logp_func.address)(len(position), *addresses) == 0
    return value[0], gradient


def draws():
    compiled = nuts.compile_model(normal(np.arange(5.0), 7.0))
    return nuts.sample(compiled, SETTINGS, seed=1, jobs=1)["posterior"]["mean"].values.tolist()


def test_the_cache(tmp_path, monkeypatch):
    def forget():
        monkeypatch.setattr(code_cache, "_loaded", {})

    monkeypatch.setattr(code_cache, "folder", lambda: tmp_path)
    forget()
    secret = np.array([1234.5678, 8765.4321, 1357.9246])
    nuts.compile_model(normal(secret, 9753.1))
    (file,) = tmp_path.iterdir()
    assert not any(np.float64(x).tobytes() in file.read_bytes() for x in (*secret, 9753.1))
    cold = draws()

    script = (
        "import pathlib, test_compiling as t; t.compiling._compile = None; "
        f"t.code_cache.folder = lambda: pathlib.Path({str(tmp_path)!r}); print(t.draws())"
    )
    warm = subprocess.check_output([sys.executable, "-c", script], cwd=Path(__file__).parent)
    assert warm.decode().strip() == str(cold)

    class Recompiled(Exception):
        pass

    def refuse(*_):
        raise Recompiled

    monkeypatch.setattr(compiling, "_compile", refuse)
    forget()
    y = np.random.default_rng(1).normal(size=40)
    value, gradient = density(nuts.compile_model(normal(y, 3.0)), np.array([0.7]))
    assert value == pytest.approx(stats.norm.logpdf(y, 0.7).sum() + stats.norm.logpdf(0.7, 0, 3))
    assert gradient == pytest.approx([(y - 0.7).sum() - 0.7 / 9])

    with monkeypatch.context() as upgrade, pytest.raises(Recompiled):
        upgrade.setattr(code_cache, "_toolchain", lambda: "later versions")
        nuts.compile_model(normal(y, 3.0))
    forget()
    file.write_bytes(file.read_bytes()[:-100])
    with pytest.raises(Recompiled):
        nuts.compile_model(normal(y, 3.0))
