"""A small table on which `wugless calibrate` tests the model."""

from itertools import product

import pandas as pd

from wugless.models.rates.model import Rates


def _rates() -> tuple[Rates, pd.DataFrame]:
    """Crossed groups, a correlated slope and overdispersion. The counts are replaced."""
    table = pd.DataFrame(product(range(12), range(8)), columns=["speaker", "word"])
    table = table.assign(x=table.index * 7 % 10, yes=1, no=1 + table.index % 19)
    formula = "cbind(yes, no) ~ x + (1 + x | speaker) + (1 | word)"
    return Rates(formula, overdispersion=True), table


EXAMPLES = {"rates": _rates}
