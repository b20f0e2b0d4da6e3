"""A small table on which `wugless calibrate` tests the model."""

from itertools import product

import pandas as pd

from wugless import data
from wugless.models.maxent.model import MaxEnt


def _maxent_by_subject() -> tuple[MaxEnt, data.Tableaux]:
    """Six subjects, and two words that break a constraint once or twice unless they change."""
    rows = []
    for subject, marks in product(range(6), (1, 2)):
        rows.append((subject, f"word {marks}", "same", 10, marks, 0))
        rows.append((subject, f"word {marks}", "changed", 10, 0, 1))
    columns = ["subject", "input", "output", "frequency", "Marked", "Changed"]
    tableaux = data.read_grouped_tableaux(pd.DataFrame(rows, columns=columns), "subject")
    # Weights from the default prior are so large that one candidate would nearly always win.
    return MaxEnt(by="subject", priors={"markedness": "Normal(0, 2)"}), tableaux


EXAMPLES = {"maxent": lambda: (MaxEnt(), data.load("table-2")), "maxent-by": _maxent_by_subject}
