"""Rebuild simulated-nouns.csv: made-up nouns, with gaps planted in one declension."""

from itertools import product
from pathlib import Path

import numpy as np

import wugless as wl

NOUNS = 400
CELLS = ("nom.sg", "acc.sg", "gen.sg", "nom.pl", "acc.pl", "gen.pl")

rng = np.random.default_rng(1)
stems = ["".join(sounds) for sounds in product("ptkbdmnsl", "aiu", "tknrls", "aou")]
lexemes = np.sort(rng.choice(stems, NOUNS, replace=False))
declension = np.array([lexeme[-1] + "-stem" for lexeme in lexemes])
totals = np.ceil(rng.lognormal(5, 1.4, NOUNS)).astype(int)
shares = (0.3, 0.2, 0.15, 0.13, 0.1, 0.12)
normal = wl.simulate.corpus(totals, h0=shares, concentration=60, cells=CELLS, seed=1)
thinned, chosen = wl.simulate.plant_gaps(normal, cell="gen.pl", rate=0.08, seed=1)
planted = chosen & (declension == "a-stem")
counts = wl.data.Counts.exact(
    np.where(planted[:, None], thinned.count, normal.count),
    cells=CELLS,
    lexemes=lexemes,
    attributes={"declension": declension, "defective": np.where(planted, "gen.pl", "")},
    simulated=True,
)
wl.data.write_counts(counts, Path(__file__).with_name("simulated-nouns.csv"), overwrite=True)
