"""Compiled code is kept between runs, but never outlives its sources."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import wugless

KERNEL = """
from wugless.fastmath import exp, kernel
from wugless.constants import SCALE

@kernel
def scaled(x):
    return SCALE * exp(x)
"""
CALL = "from wugless.probe import scaled; print(scaled(0.0), len(scaled.stats.cache_hits))"


def test_a_kernel_follows_an_edit_in_another_file(tmp_path):
    clone = tmp_path / "wugless"
    clone.mkdir()
    for name in ("fastmath.py", "kernel_sources.py"):
        shutil.copy(Path(wugless.__file__).with_name(name), clone)
    (clone / "__init__.py").touch()
    (clone / "probe.py").write_text(KERNEL)
    (clone / "constants.py").write_text("SCALE = 1")

    def value_and_cache_hits():
        environment = os.environ | {"PYTHONPATH": str(tmp_path)}
        command = [sys.executable, "-B", "-c", CALL]
        return subprocess.check_output(command, env=environment, text=True).strip()

    assert value_and_cache_hits() == "1.0 0"
    assert value_and_cache_hits() == "1.0 1"
    source = (clone / "fastmath.py").read_bytes()
    (clone / "fastmath.py").write_bytes(source.replace(b"return 1 + r", b"return 2 + r"))
    assert value_and_cache_hits() == "2.0 0"
    (clone / "constants.py").write_text("SCALE = 3")
    assert value_and_cache_hits() == "6.0 0"
