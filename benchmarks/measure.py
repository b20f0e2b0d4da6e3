"""Timing a whole process, start-up and compiling included."""

import os
import subprocess
import sys
import tempfile
import time
from dataclasses import replace

import numpy as np


def measure(label, *arguments, env=None):
    """Run Python, and return the wall seconds. Memory is the peak of the largest process."""
    start = time.perf_counter()
    process = subprocess.Popen(
        [sys.executable, *map(str, arguments)],
        stdout=subprocess.DEVNULL,
        env=os.environ | (env or {}),
    )
    _, status, usage = os.wait4(process.pid, 0)
    wall, cpu = time.perf_counter() - start, usage.ru_utime + usage.ru_stime
    if status:
        raise SystemExit(f"{label} ended with status {os.waitstatus_to_exitcode(status)}")
    print(f"{label:52}{wall:8.2f} s {cpu:8.1f} CPU s {usage.ru_maxrss / 1024:6.0f} MB", flush=True)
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
