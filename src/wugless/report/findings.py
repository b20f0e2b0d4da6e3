"""The part of a fit's report that depends on its model."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import singledispatch

from wugless.inference.result import Fit
from wugless.models.base import Model
from wugless.report.page import Listing, Section


@dataclass(frozen=True)
class Findings:
    title: str
    answer: Sequence[str]
    sections: Sequence[Section]
    methods: str = ""
    references: Sequence[str] = ()


@singledispatch
def findings(model: Model, fit: Fit) -> Findings:
    """A model that registers nothing of its own is reported by its tables."""
    sections = [Section(name.capitalize(), [Listing(t)]) for name, t in fit.tables().items()]
    return Findings(type(model).__name__, [], sections)
