"""The one rule by which every claim is judged. `RULE` states it, and `verdict` applies it."""

import math
from dataclasses import dataclass

from wugless.studies.replication.estimates import Estimate

REPRODUCED = "reproduced"
DIRECTION = "direction only"
FAILED = "not reproduced"
UNTESTABLE = "not testable"
VERDICTS = (REPRODUCED, DIRECTION, FAILED, UNTESTABLE)

TOLERANCE = 0.1
# What "no difference", "never" and "rarely" allow.
POINTS = 5.0  # of a percentage
GENERATIONS = 0.3  # the two κ of Table 3 differ by up to 0.26
HARMONY = 5.0  # half of one plasticity step

RULE = (
    "A claim that needs unpublished data is not testable, whatever any learner predicts.",
    f"Our estimate agrees with a printed number if it is within {TOLERANCE:.0%} of it, or if the "
    "number lies in our 95% interval over verbs, words or stems. An interval of a mean over runs "
    "earns no agreement, since fewer runs would widen it. Where the paper prints a single run, "
    "the number must lie in our 95% interval for a single run.",
    "A printed level is reproduced if we agree with it. A printed difference must also have our "
    "whole interval on its side of zero; with that but no agreement, it is direction only.",
    "A claim in words is reproduced if our whole interval lies in the range that the words allow. "
    f"For no difference, that is ±{POINTS:g} percentage points, ±{GENERATIONS:g} generations or "
    f"±{HARMONY:g} units of harmony.",
    "All else is not reproduced. That includes intervals too wide to tell, so it does not mean "
    "refuted.",
)


@dataclass(frozen=True)
class Printed:
    """A printed number, or a range up `to` another. A `difference` also asserts its sign."""

    value: float
    to: float | None = None
    difference: bool = False

    def __str__(self) -> str:
        return f"{self.value:g}" + ("" if self.to is None else f" to {self.to:g}")


@dataclass(frozen=True)
class Stated:
    """The open range that a claim in words allows. The default is "above 0"."""

    above: float = 0.0
    below: float = math.inf

    def __str__(self) -> str:
        if self.above == -self.below:
            return f"within ±{self.below:g}"
        return f"above {self.above:g}" if self.below == math.inf else f"below {self.below:g}"


Target = Printed | Stated
MORE = Stated()


def negligible(margin: float = POINTS) -> Stated:
    return Stated(-margin, margin)


def at_most(limit: float) -> Stated:
    return Stated(-math.inf, limit)


def verdict(target: Target, ours: Estimate | None) -> str:
    """One of `VERDICTS`, by `RULE`. An undefined estimate reproduces nothing."""
    if ours is None:
        return UNTESTABLE
    if isinstance(target, Stated):
        return REPRODUCED if target.above < ours.lower and ours.upper < target.below else FAILED
    low = target.value
    high = target.value if target.to is None else target.to
    near = low - TOLERANCE * abs(low) <= ours.value <= high + TOLERANCE * abs(high)
    covered = ours.lower <= high and low <= ours.upper
    agrees = {"sample": near or covered, "one run": covered}.get(ours.interval, near)
    if not target.difference:
        return REPRODUCED if agrees else FAILED
    on_its_side = ours.lower > 0 if low > 0 else ours.upper < 0
    if on_its_side:
        return REPRODUCED if agrees else DIRECTION
    return FAILED
