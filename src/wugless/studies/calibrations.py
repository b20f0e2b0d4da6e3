"""What ``wugless calibrate`` tests: each model on a small table, and one that is wrong."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

from wugless import data, models
from wugless.data.counts import Counts

if TYPE_CHECKING:
    import pymc as pm

CONTROL = "wrong-likelihood"


@dataclass(frozen=True, kw_only=True)
class FloorIgnored(models.Paradigms):
    """Wrong on purpose: its likelihood takes a count under the floor for an exact zero."""

    def build(self, data: Counts) -> "pm.Model":
        return super().build(replace(data, lower=data.count, upper=data.count, floor=1))


def _verbs() -> Counts:
    return data.load("rnc-verbs").take(slice(None, None, 20))


CALIBRATIONS: dict[str, Callable[[], tuple[models.Model, Any]]] = {
    "gaps": lambda: (models.Gaps(), _verbs()),
    "paradigms": lambda: (models.Paradigms(), _verbs()),
    CONTROL: lambda: (FloorIgnored(), _verbs()),
}
