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
subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL, check=True)
wall, usage = time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN)
print(wall, usage.ru_utime + usage.ru_stime, usage.ru_maxrss)
"""


def measure(label, *arguments, env=None):
    """Run Python, and return the wall seconds. Memory is the peak of the largest process."""
    run = [sys.executable, "-c", _LAUNCHER, sys.executable, *map(str, arguments)]
    output = subprocess.check_output(run, env=os.environ | (env or {}))
    wall, cpu, kilobytes = map(float, output.split())
    print(f"{label:52}{wall:8.2f} s {cpu:8.1f} CPU s {kilobytes / 1024:6.0f} MB", flush=True)
    return wall


def command(label, *arguments, env=None):
    """Measure a wugless command, run in a scratch folder."""
    with tempfile.TemporaryDirectory() as folder:
        code = f"import os; os.chdir({folder!r}); from wugless.cli.app import main; main()"
        return measure(label, "-c", code, *arguments, env=env)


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
