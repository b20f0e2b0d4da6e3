"""Every public name says what its parameters are."""

import inspect
import re

import pytest

import wugless as wl

PACKAGES = [wl, wl.data, wl.learners, wl.models, wl.report, wl.simulate, wl.studies]


@pytest.mark.parametrize("package", PACKAGES, ids=lambda package: package.__name__)
def test_each_parameter_is_described(package):
    missing = []
    for name in package.__all__:
        public = getattr(package, name)
        if inspect.ismodule(public) or public in (wl.InputError, wl.learners.PairLearner):
            continue
        words = set(re.findall(r"\w+", inspect.getdoc(public)))
        parameters = [each for each in inspect.signature(public).parameters if each[0] != "_"]
        missing += [f"{name}({each})" for each in parameters if each not in words]
    assert not missing
