"""Generated formulas give the matrices that R gives. These tests need Rscript."""

import random
import shutil
from itertools import combinations

import numpy as np
import pytest
import r_formulas

import wugless as wl
from wugless.data.tables.factors import alphabetical
from wugless.models.formulas.contrasts import MAX_SLOPES

pytestmark = pytest.mark.skipif(not shutil.which("Rscript"), reason="R is not installed")


def rank(matrix):
    return np.linalg.matrix_rank(matrix / np.maximum(np.linalg.norm(matrix, axis=0), 1e-300), 1e-9)


def compare(generated, folder):
    """Assert the agreement, and return whether each of R's matrices has full rank."""
    table = r_formulas.table(seed=1)
    table.to_csv(folder / "table.csv", index=False)
    full = []
    for formula, in_r in zip(generated, r_formulas.r_matrices(generated, folder), strict=True):
        model = wl.models.Rates(str(formula))
        data = model.prepared(folder / "table.csv")
        if any(len(slopes.columns) > MAX_SLOPES for slopes in in_r[1:]):
            with pytest.raises(wl.InputError, match="the limit is"):
                model.design(data)
            continue
        design = model.design(data)
        parts = [design.fixed, *(group.columns for group in design.groups)]
        for ours, theirs in zip(parts, in_r, strict=True):
            # Ours are R's columns, by name and in order, and are a basis for all of R's.
            assert list(ours.names) == [name for name in theirs if name in ours.names], formula
            assert np.allclose(ours.matrix, theirs[ours.names], rtol=1e-9), formula
            assert len(ours) == rank(ours.matrix) == rank(theirs.to_numpy()), formula
            assert rank(ours.matrix @ ours.back) == len(ours), formula
            full.append(len(ours) == len(theirs.columns))
    return full


def test_generated_formulas(tmp_path):
    full = compare(r_formulas.formulas(seed=1, count=300), tmp_path)
    assert sum(full) > 300 and not all(full)


def test_every_function(tmp_path):
    generated = [r_formulas.Generated(f"{p} * c + spotty", "", False) for p in r_formulas.COMPUTED]
    assert len(compare(generated, tmp_path)) == len(generated)


def test_every_set_of_terms_in_three_factors(tmp_path):
    terms = ["a", "b", "c", "a:b", "a:c", "b:c", "a:b:c"]
    sets = [" + ".join(chosen) for size in range(1, 8) for chosen in combinations(terms, size)]
    assert len(compare([r_formulas.Generated(each, "", False) for each in sets], tmp_path)) == 127


@pytest.mark.parametrize(
    "letters",
    [
        "abzABZ019",
        "aáäbcčçdeéiıklłnñoøsšßzžACČZ 12-_.",
        "абвгґдеёєжзиіїйкъыьэюяѣЕЁЖЯ",
        "aæbcçdðeəgɡɣnŋsʃtθzʒʔʲː",
    ],
)
def test_the_alphabet(letters, tmp_path):
    rng = random.Random(1)
    words = sorted({"".join(rng.choices(letters, k=rng.randint(1, 4))) for _ in range(500)})
    (tmp_path / "words.txt").write_text("\n".join(words) + "\n", "utf-8")
    script = 'icuSetCollate(locale = "root"); writeLines(levels(factor(readLines("words.txt"))))'
    assert alphabetical(words) == r_formulas.run_r(script, tmp_path).splitlines()
