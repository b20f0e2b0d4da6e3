"""A small table on which `wugless calibrate` tests the model."""

import pandas as pd

from wugless import data
from wugless.models.loans.model import Loans


def _loans() -> tuple[Loans, pd.DataFrame]:
    stems = data.load("english-loan-stems")["input"][::14]
    return Loans(), data.loan_forms(stems, ["noun"]).assign(count=9, floor=5)


EXAMPLES = {"loans": _loans}
