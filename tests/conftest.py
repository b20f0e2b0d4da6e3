import os
from dataclasses import dataclass
from pathlib import Path

import pytest
from hypothesis import settings

import wugless as wl
from wugless.cli.app import main

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=50, database=None)
settings.load_profile("seeded")


@dataclass
class Outcome:
    status: int
    out: str
    err: str


@pytest.fixture
def cli(capsys, tmp_path, monkeypatch):
    """Run the command line in this process, in an empty folder."""
    monkeypatch.chdir(tmp_path)

    def run(*arguments):
        with pytest.raises(SystemExit) as stop:
            main([str(argument) for argument in arguments])
        return Outcome(stop.value.code or 0, *capsys.readouterr())

    return run


@pytest.fixture(scope="session")
def reference():
    """The folder of other people's data and other programs' results."""
    if "WUGLESS_REFERENCE" not in os.environ:
        pytest.skip("WUGLESS_REFERENCE is not set")
    return Path(os.environ["WUGLESS_REFERENCE"])


@pytest.fixture(scope="session")
def rnc():
    return wl.data.load("rnc-verbs")
