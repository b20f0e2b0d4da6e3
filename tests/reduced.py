"""Run the manual's text as it stands, but on little data and with few draws and runs."""

import ast
import importlib
import pkgutil
import sys
import warnings
from dataclasses import replace
from functools import cache, wraps
from pathlib import Path

import numpy as np
import pytest

import wugless as wl

ROOT = Path(__file__).parents[1]
NAMED = ["победить", "убедить", "убедиться", "очутиться", "ходить", "говорить"]


def run_python(code, namespace, name):
    """Run it as a notebook would, and return the value of a last expression."""
    tree = ast.parse(code, name)
    last = tree.body.pop() if isinstance(tree.body[-1], ast.Expr) else None
    exec(compile(tree, name, "exec"), namespace)
    return last and eval(compile(ast.Expression(last.value), name, "eval"), namespace)


def _with(function, **fixed):
    """A misspelt or missing argument still fails, since all that were given are passed on."""

    @wraps(function)
    def smaller(*arguments, **options):
        return function(*arguments, **options | fixed)

    return smaller


def _thinned(data):
    if isinstance(data, wl.data.Counts):
        return data.take((np.arange(len(data)) % 25 == 0) | data.lexemes.isin(NAMED))
    if isinstance(data, wl.data.Pairs) and len(data.inputs) > 500:
        return data.where(np.arange(len(data.inputs)) % 6 == 0)
    return data


@cache
def _load_everything():
    """A name that was first looked up while patched would keep its patch in other tests."""
    modules = [
        importlib.import_module(m.name) for m in pkgutil.walk_packages(wl.__path__, "wugless.")
    ]
    for module in (wl, *modules):
        for name in getattr(module, "__all__", ()):
            getattr(module, name)


@pytest.fixture
def reduced(monkeypatch, tmp_path):
    """Work in an empty folder, in this process, with everything that is slow made small."""
    monkeypatch.chdir(tmp_path)
    _load_everything()
    from wugless import runner
    from wugless.data import catalogue
    from wugless.inference import result, sampling
    from wugless.studies.daland2007 import corpus as gap_corpus
    from wugless.studies.kapatsinski2010 import loan_adaptation
    from wugless.studies.planning import power_analysis
    from wugless.studies.replication import corpus
    from wugless.studies.replication import run as replication

    def swap(old, new):
        for name, module in list(sys.modules.items()):
            if name.startswith("wugless"):
                for attribute, value in list(vars(module).items()):
                    if value is old:
                        monkeypatch.setattr(module, attribute, new)

    def fix(function, **fixed):
        swap(function, _with(function, **fixed))

    fix(runner.run, jobs=1, scheduler=None)
    fix(sampling.fit, draws=50, tune=50, chains=2, jobs=1)  # given these, it does not retry
    fix(wl.calibrate, replicates=10, draws=100, tune=50)
    fix(wl.simulate.gaps, runs=2, generations=3, tokens=5000)
    fix(wl.simulate.sweep, runs=2, tokens=5000)
    fix(wl.simulate.palatalization, runs=2)
    checked = wl.simulate.Turnover.__post_init__

    def shorten(turnover):
        checked(turnover)
        object.__setattr__(turnover, "generations", 2)

    monkeypatch.setattr(wl.simulate.Turnover, "__post_init__", shorten)
    fix(wl.studies.power, runs=2)
    monkeypatch.setattr(power_analysis, "_QUICK", replace(power_analysis._QUICK, draws=40, tune=40))
    fix(wl.studies.separating_designs, runs=1)
    fix(wl.studies.learner_recovery, runs=2)
    monkeypatch.setattr(result, "CHECK_DRAWS", 40)
    monkeypatch.setattr(result, "TABLE_DRAWS", 40)
    monkeypatch.setattr(wl.models.Model, "table_draws", 40)
    monkeypatch.setattr(replication, "QUICK", replication.Effort(draws=10, runs=2, histories=2))
    monkeypatch.setattr(replication, "FULL", replication.QUICK)
    swap(loan_adaptation._lexicon, cache(loan_adaptation._lexicon.__wrapped__))  # kept apart
    whole = catalogue.DATASETS[gap_corpus.CORPUS].read  # it is cut to the paper's size
    for module in (gap_corpus, corpus):
        monkeypatch.setattr(module, "load", whole)
    for name, entry in catalogue.DATASETS.items():
        read = cache(lambda name, entry=entry: _thinned(entry.read(name)))
        monkeypatch.setitem(catalogue.DATASETS, name, replace(entry, read=read))
    with warnings.catch_warnings(action="ignore", category=sampling.DiagnosticsWarning):
        yield
