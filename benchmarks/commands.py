"""Time and memory of one whole `wugless` command, for the other benchmarks."""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path


def time_command(*arguments: object) -> None:
    with tempfile.TemporaryDirectory() as out:
        command = [Path(sys.executable).with_name("wugless"), *map(str, arguments)]
        start = time.perf_counter()
        process = subprocess.Popen([*command, "--quiet", "--out", out], stderr=subprocess.DEVNULL)
        _, status, usage = os.wait4(process.pid, 0)
        process.returncode = os.waitstatus_to_exitcode(status)
        wall = time.perf_counter() - start
    print(
        f"wugless {' '.join(Path(str(a)).name for a in arguments)}: {wall:.1f} s, "
        f"{usage.ru_utime + usage.ru_stime:.1f} CPU s, {usage.ru_maxrss / 1024:.0f} MB, "
        f"exit status {process.returncode}",
        flush=True,
    )
