"""Each command's warm time, beside that of another checkout of wugless, in one run.

Usage: against_release.py OTHER/src [COMMAND ...], with WUGLESS_REFERENCE set. The first argument
becomes PYTHONPATH, so it may also name a folder with what only the other version imports.
"""

import sys
import tempfile
from pathlib import Path

from commands import cases, timed, write_inputs
from measure import empty_caches

other, *names = sys.argv[1:]
usual = cases("usual", 1)
print("warm seconds / MB: the other version, this version. * exit status 3")
with tempfile.TemporaryDirectory() as folder:
    write_inputs(Path(folder))
    theirs = empty_caches(f"{folder}/theirs") | {"PYTHONPATH": other}
    ours = empty_caches(f"{folder}/ours")
    for name in names or usual:
        cells = []
        for env in (theirs, ours):
            timed(folder, name, usual[name], env, api=False)  # fills the caches
            cells.append(timed(folder, name, usual[name], env, api=False))
        print(f"| `{name}` | {' | '.join(cells)} |", flush=True)
