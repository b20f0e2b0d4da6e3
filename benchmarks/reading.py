"""Time and memory of reading corpora and tables, and of refusing files that are over a limit.

Usage: reading.py TREEBANK.conllu RNC_1grams-3.txt [treebank|list|ngrams|tables|limits ...]
The n-gram files and the tables are simulated.
"""

import gzip
import resource
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd
from measure import command, measure

import wugless as wl

CONLLU = """
import collections, conllu, sys
tally = collections.Counter()
for sentence in conllu.parse_incr(open(sys.argv[1], encoding="utf-8")):
    for word in sentence:
        if word["upos"] == "VERB" and isinstance(word["id"], int) and word["feats"]:
            tally[word["lemma"], word["feats"].get("Person"), word["feats"].get("Number")] += 1
"""
TREEBANK, RNC = (Path(name).resolve() for name in sys.argv[1:3])


def treebank(folder):
    large = folder / "large.conllu"
    large.write_bytes(TREEBANK.read_bytes() * 50)
    for path in (TREEBANK, large):
        size = f"{path.stat().st_size / 1e6:.1f} MB"
        theirs = measure(f"conllu.parse_incr, {size}", "-c", CONLLU, path)
        ours = command(f"data count, {size}", "data", "count", path)
        print(f"wugless is {theirs / ours:.1f} times as fast")


def lists(folder):
    for name in ("russian-verbs", "russian-nouns"):
        command(f"the RNC list, {name}", "data", "count", RNC, "--paradigms", name)


def ngrams(folder):
    with RNC.open(encoding="utf-8") as file:
        words = [line.split()[-1] for line in file]
    pd.DataFrame({"form": words[:2000]}).to_csv(sheet := folder / "sheet.csv", index=False)
    years = range(1920, 2020)
    layouts = {
        2: "".join(f"@\t{year}\t{year % 97 + 1}\t3\n" for year in years),
        3: "@" + "".join(f"\t{year},{year % 97 + 1},3" for year in years) + "\n",
    }
    for version, layout in layouts.items():
        with (path := folder / "ngrams").open("wb") as file:
            forms = (word + tag for word in words for tag in ("", "_NOUN"))
            for size in (1e8, 1e9):
                while file.tell() < size:
                    file.write(layout.replace("@", next(forms)).encode())
                file.flush()
                command(
                    f"version {version}, {size / 1e9:g} GB, a sheet", "data", "fill", sheet, path
                )
    command("version 3, 1 GB, russian-verbs", "data", "count", path, "--paradigms", "russian-verbs")


def tables(folder):
    rng, n = np.random.default_rng(1), 100_000
    frame = pd.DataFrame(rng.integers(0, 5000, (n, 6)), columns=list("abcdef"))
    frame.insert(0, "lexeme", [f"слово{i}" for i in range(n)])
    for suffix, peer in ((".csv", "read_csv"), (".xlsx", "read_excel")):
        wl.data.write_table(frame, path := folder / f"table{suffix}")
        measure(f"pandas.{peer}, {n:,} rows", "-c", f"import pandas; pandas.{peer}({str(path)!r})")
        code = f"import wugless as wl; wl.data.read_counts({str(path)!r})"
        measure(f"read_counts, {suffix}", "-c", code)


def limits(folder):
    """Each file must be refused with 2 GB of address space."""
    files = {
        "lexemes.csv": lambda: "lexeme,a,b\n" + "".join(f"w{i},1,2\n" for i in range(250_000)),
        "cells.csv": lambda: (
            "lexeme,cell,count\n" + "".join(f"w{i},c{i},1\n" for i in range(10**5))
        ),
        "rows.csv": lambda: "lexeme,a,b\n" + "w,1,2\n" * 5_000_000,
        "entries.csv": lambda: ("ab," * 999 + "ab\n") * 30_000,
        "line.csv": lambda: "x" * 200_000_000,
        "packed.conllu.gz": lambda: "\n" * 200_000_000,
    }
    for name, text in files.items():
        data = text().encode()
        (folder / name).write_bytes(gzip.compress(data) if name.endswith(".gz") else data)
        del data
        before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
        done = subprocess.run(
            [sys.executable, "-c", "from wugless.cli.app import main; main()", "gaps", name],
            cwd=folder,
            capture_output=True,
            text=True,
            preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_AS, (2**31, 2**31)),
        )
        cpu = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before
        print(f"{cpu:5.1f} CPU s, status {done.returncode}: {done.stderr.strip()[-200:]}")


PARTS = {"treebank": treebank, "list": lists, "ngrams": ngrams, "tables": tables, "limits": limits}
for part in sys.argv[3:] or PARTS:
    with tempfile.TemporaryDirectory() as scratch:
        PARTS[part](Path(scratch))
