"""Each command's warm time, beside that of another checkout of wugless, in one run.

Usage: against_release.py OTHER/src [COMMAND ...], with WUGLESS_REFERENCE set. The first argument
becomes PYTHONPATH, so it may also name a folder with what only the other version imports.
"""

import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

from commands import cases, timed, write_inputs
from measure import empty_caches

FITS = ("gaps", "gaps --cell all", "paradigms", "rates", "loans", "experiment", "compare")
SHORT = ("--draws", 20, "--tune", 20)

other, *names = sys.argv[1:]
usual = cases("usual", 1)
usual["gaps --cell all"] = usual["gaps"]
print("warm seconds / MB: the other version, this version. * exit status 3")
with tempfile.TemporaryDirectory() as folder:
    write_inputs(Path(folder))
    theirs = empty_caches(f"{folder}/theirs") | {"PYTHONPATH": other}
    ours = empty_caches(f"{folder}/ours")
    for name in names or usual:
        arguments, call = usual[name]
        filling = ([*arguments, *SHORT] if name in FITS else arguments, call)
        with ThreadPoolExecutor() as pool:  # fills the caches
            list(pool.map(partial(timed, folder, name, filling, api=False), (theirs, ours)))
        cells = [timed(folder, name, usual[name], env, api=False) for env in (theirs, ours)]
        print(f"| `{name}` | {' | '.join(cells)} |", flush=True)
