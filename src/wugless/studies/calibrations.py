"""What ``wugless calibrate`` tests: each model on a small table, and one that is wrong."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from itertools import product
from typing import TYPE_CHECKING, Any

import pandas as pd

from wugless import data, models, simulate
from wugless.data.counts.counts import Counts
from wugless.learners.choices import forecast
from wugless.learners.mgl.learner import MGL

if TYPE_CHECKING:
    import pymc as pm

CONTROL = "wrong-likelihood"


@dataclass(frozen=True, kw_only=True)
class FloorIgnored(models.Paradigms):
    """Wrong on purpose: its likelihood takes a count under the floor for an exact zero."""

    def build(self, data: Counts) -> pm.Model:
        return super().build(replace(data, lower=data.count, upper=data.count, floor=1))


def _verbs() -> Counts:
    return data.load("rnc-verbs").take(slice(None, None, 20))


def _trials(items: int) -> data.Trials:
    return simulate.experiment(
        simulate.Population.stated(), data.paper_design(items), subjects=6, seed=1
    )


def _rates() -> tuple[models.Model, Any]:
    """Crossed groups, a correlated slope and overdispersion. The counts are replaced."""
    table = pd.DataFrame(product(range(12), range(8)), columns=["speaker", "word"])
    table = table.assign(x=table.index * 7 % 10, yes=1, no=1 + table.index % 19)
    formula = "cbind(yes, no) ~ x + (1 + x | speaker) + (1 | word)"
    return models.Rates(formula, overdispersion=True), table


def _loans() -> tuple[models.Model, Any]:
    stems = data.load("english-loan-stems")["input"][::14]
    return models.Loans(), data.loan_forms(stems, ["noun"]).assign(count=9, floor=5)


def _maxent_by_subject() -> tuple[models.Model, Any]:
    """Six subjects, and two words that break a constraint once or twice unless they change."""
    rows = []
    for subject, marks in product(range(6), (1, 2)):
        rows.append((subject, f"word {marks}", "same", 10, marks, 0))
        rows.append((subject, f"word {marks}", "changed", 10, 0, 1))
    columns = ["subject", "input", "output", "frequency", "Marked", "Changed"]
    tableaux = data.read_grouped_tableaux(pd.DataFrame(rows, columns=columns), "subject")
    # Weights from the default prior are so large that one candidate would nearly always win.
    return models.MaxEnt(by="subject", priors={"markedness": "Normal(0, 2)"}), tableaux


def _responding() -> tuple[models.Model, Any]:
    return models.Responding(), forecast(_trials(24), MGL(), [data.paper_design(24)])


CALIBRATIONS: dict[str, Callable[[], tuple[models.Model, Any]]] = {
    "gaps": lambda: (models.Gaps(), _verbs()),
    "paradigms": lambda: (models.Paradigms(), _verbs()),
    "rates": _rates,
    "loans": _loans,
    "experiment": lambda: (models.Experiment(), _trials(12)),
    "maxent": lambda: (models.MaxEnt(), data.load("table-2")),
    "maxent-by": _maxent_by_subject,
    "compare": _responding,
    CONTROL: lambda: (FloorIgnored(), _verbs()),
}
