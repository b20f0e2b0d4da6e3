"""Made-up tables of counts, and a comparison of two tables."""

import numpy as np
import pandas as pd

from wugless.data.counts.tally import tally_forms


def assert_same(a, b):
    assert (a.cells, a.floor, a.simulated) == (b.cells, b.floor, b.simulated)
    pd.testing.assert_frame_equal(a.attributes, b.attributes, check_column_type=False)
    for name in ("count", "lower", "upper", "shared"):
        np.testing.assert_array_equal(getattr(a, name), getattr(b, name))
    np.testing.assert_array_equal(a.syncretism.stacked, b.syncretism.stacked)


def random_forms(rng, lexemes, cells, most=7, homographs=0.1, unknown=0.0):
    """Rows for `tally_forms`. Cells draw one or two of a few forms, so that many are syncretic."""
    rows = []
    for lexeme in lexemes:
        forms = len(cells) + 2
        tokens = np.where(rng.random(forms) < unknown, -1, rng.integers(0, most, forms))
        homograph = rng.random(forms) < homographs
        for cell in cells:
            for form in rng.choice(forms, 1 + (rng.random() < 0.2), replace=False):
                rows.append((lexeme, cell, f"form{form}", tokens[form], homograph[form]))
    return pd.DataFrame(rows, columns=["lexeme", "cell", "form", "tokens", "homograph"])


def tallied(rows):
    lexemes = pd.Index(rows["lexeme"].unique(), name="lexeme", dtype=str)
    return tally_forms(rows, list(rows["cell"].unique()), pd.DataFrame(index=lexemes), source="x")
