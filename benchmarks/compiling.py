"""CPU seconds from the start of a command until sampling begins, against nutpie's own compiling.

A short run of the sampler follows, whose draws must be the same from a cold and a warm cache.
"""

import os
import subprocess
import sys
import tempfile

from measure import empty_caches

import wugless as wl

_COMMAND = """
import sys, time, joblib
from wugless.cli.app import main
from wugless.inference import nuts, sampling

def first(posterior, *_, sample=nuts.sample, **options):
    posterior.density(posterior.start)
    seconds = time.process_time()
    draws = sample(posterior, nuts.Settings(20, 20, 1, 0.9), **options)["posterior"]
    print(seconds, joblib.hash([variable.values for variable in draws.values()]))
    sys.exit()

def plain(model, data):
    import nutpie
    nutpie.compile_pymc_model(model.build(data))
    print(time.process_time(), None)
    sys.exit()

nuts.sample = first
if sys.argv[1] == "nutpie":
    sampling.sampler = plain
main([*sys.argv[2:], "--seed", "1", "--quiet"])
"""


def start(folder, compiler, command, arguments):
    env = os.environ | empty_caches(f"{folder}/{compiler}-{command}")
    run = [sys.executable, "-c", _COMMAND, compiler, command, *arguments, "--out", f"{folder}/out"]
    seconds, draws = subprocess.check_output(run, env=env, text=True).split()
    return float(seconds), draws


with tempfile.TemporaryDirectory() as folder:
    wl.data.write_counts(wl.data.load("subtitles-verbs"), counts := f"{folder}/counts.csv")
    loans = wl.data.load("simulated-loans").table()
    wl.data.write_table(loans[loans["word_class"] == "noun"], nouns := f"{folder}/nouns.csv")
    inputs = {"gaps": ("rnc-verbs", counts), "loans": ("simulated-loans", nouns)}
    for command in sys.argv[1:] or inputs:
        usual, other = inputs[command]
        draws = []
        for label, data in {"first run": usual, "second run": usual, "other data": other}.items():
            ours, plain = (start(folder, by, command, [data]) for by in ("wugless", "nutpie"))
            draws.append(ours[1])
            print(f"{command}, {label:12}{ours[0]:6.1f} against {plain[0]:5.1f} CPU s", flush=True)
        print(f"{command}: the same draws cold and warm: {draws[0] == draws[1]}")
