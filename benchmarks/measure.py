"""Timing a whole process, start-up and compiling included."""

import os
import subprocess
import sys
import tempfile
from dataclasses import replace

import numpy as np

# A small process in between, since a child's peak memory starts from its parent's.
_LAUNCHER = """
import resource, subprocess, sys, time
start = time.perf_counter()
status = subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL).returncode
wall, usage = time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN)
print(wall, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024, status)
sys.exit(status not in (0, 3))
"""
# Runs a command in the folder that its first argument names.
IN_FOLDER = "import os, sys; os.chdir(sys.argv.pop(1)); from wugless.cli.app import main; main()"


def run(*arguments, env=None):
    """Run Python: wall and CPU seconds, the largest process's peak MB, and the exit status."""
    launch = [sys.executable, "-c", _LAUNCHER, sys.executable, *map(str, arguments)]
    return map(float, subprocess.check_output(launch, env=os.environ | (env or {})).split())


def measure(label, *arguments, env=None):
    """Print what `run` finds, and return the wall seconds."""
    wall, cpu, megabytes, status = run(*arguments, env=env)
    failed = ", failed its diagnostics" * (status == 3)
    print(f"{label:52}{wall:8.2f} s {cpu:8.1f} CPU s {megabytes:6.0f} MB{failed}", flush=True)
    return wall


def command(label, *arguments, env=None):
    """Measure a wugless command, run in a scratch folder."""
    with tempfile.TemporaryDirectory() as folder:
        return measure(label, "-c", IN_FOLDER, folder, *arguments, env=env)


def empty_caches(folder):
    """The environment of a first run."""
    return {"NUMBA_CACHE_DIR": f"{folder}/numba", "PYTENSOR_FLAGS": f"base_compiledir={folder}/pt"}


def multiplied(counts, times):
    """A simulated table: `times` copies of each lexeme, with its exact counts redrawn."""
    rng, table = np.random.default_rng(1), None
    for copy in range(times):
        redrawn = rng.poisson(counts.count)
        redrawn[redrawn < counts.floor] = 0
        ends = {
            name: np.where(counts.ranged, getattr(counts, name), redrawn)
            for name in ("count", "lower", "upper")
        }
        names = counts.attributes.rename(index=lambda lexeme, copy=copy: f"{lexeme}{copy}")
        part = replace(counts, attributes=names, simulated=True, **ends).floored(counts.floor)
        table = part if table is None else table.extended(part)
    return table
