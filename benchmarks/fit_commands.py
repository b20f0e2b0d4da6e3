"""Time and memory of `gaps` and `paradigms`: cold, warm, through the API, small and tenfold."""

import sys
import tempfile

from measure import command, empty_caches, measure, multiplied

import wugless as wl

command("wugless --help", "--help")
with tempfile.TemporaryDirectory() as folder:
    rnc = wl.data.load("rnc-verbs")
    wl.data.write_counts(multiplied(rnc, 10), f"{folder}/tenfold.csv")
    wl.data.write_counts(wl.data.load("subtitles-verbs").take(slice(200)), f"{folder}/small.csv")
    for name in sys.argv[1:] or ("gaps", "paradigms"):
        env = empty_caches(f"{folder}/{name}")
        command(f"{name}, first run", name, "--seed", 1, env=env)
        warm = command(f"{name}, warm", name, "--seed", 1, env=env)
        call = f"wl.fit(wl.models.{name.title()}(), wl.data.load('rnc-verbs'), seed=1).table()"
        measure(
            f"{name}, fit and table in Python, warm", "-c", f"import wugless as wl; {call}", env=env
        )
        command(f"{name}, 200 other lexemes", name, f"{folder}/small.csv", "--seed", 1, env=env)
        large = command(f"{name}, tenfold", name, f"{folder}/tenfold.csv", "--seed", 1, env=env)
        print(f"{name}: ten times the lexemes take {large / warm:.1f} times as long")
