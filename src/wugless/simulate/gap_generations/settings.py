"""The settings of a simulation of gaps. The defaults are the paper's."""

from dataclasses import dataclass, field
from typing import Literal, get_args

from wugless.data.counts.gap_rule import GapRule
from wugless.errors import InputError, unknown
from wugless.learners.paradigms.analogy import check_kappa
from wugless.learners.paradigms.learner import Centre, Estimate, check_prior

Weighting = Literal["random", "phonological", "unnormalised"]
Observed = Literal["output", "input", "speaker"]
Threshold = Literal["scaled", "literal"]

MAX_TOKENS = 10**10


@dataclass(frozen=True, kw_only=True)
class Learning:
    """How a child learns paradigms (Daland, Sims & Pierrehumbert 2007: §3.4, §3.7).

    β = 0 is the paper's first scenario, and `analogy` chooses between its second and third.
    "unnormalised" is phonological analogy divided by κ instead of by the sum of similarities.
    """

    beta: float = 0.25
    kappa: int = 30
    analogy: Weighting = "random"
    learner: Estimate = "map"
    centre: Centre = "mode"

    def __post_init__(self) -> None:
        check_prior(self.beta, self.centre)
        check_kappa(self.kappa)
        _check_choice("analogy", self.analogy, Weighting)
        _check_choice("learner", self.learner, Estimate)


@dataclass(frozen=True, kw_only=True)
class Community:
    """Who speaks how much to whom (§3.1, §3.6).

    Each of `agents` adults says `tokens` tokens, and each of as many children hears each adult with
    probability `p`. The first adults learned from `seed_tokens` tokens of the corpus. `links`, if
    given, lists (adult, child) pairs in place of the random network.
    """

    agents: int = 50
    tokens: int = 100_000
    p: float = 0.2
    generations: int = 10
    seed_tokens: int = 1_000_000
    links: tuple[tuple[int, int], ...] | None = None

    def __post_init__(self) -> None:
        for name in ("agents", "tokens", "generations", "seed_tokens"):
            if not 1 <= (size := getattr(self, name)) <= MAX_TOKENS or size % 1:
                raise InputError(f"{name} must be a whole number from 1 to 10¹⁰, not {size}.")
            object.__setattr__(self, name, int(size))
        if not 0 <= self.p <= 1:
            raise InputError(f"p is the probability of hearing an adult: 0 to 1, not {self.p}.")


@dataclass(frozen=True, kw_only=True)
class Criteria:
    """What counts as a gap (§2.2), and in whose counts.

    `observe` is the adults' pooled "output", each child's "input", or each "speaker"'s own output.
    A "scaled" threshold multiplies the rule's least number of tokens by the ratio of those counts
    to the seed corpus; a "literal" one does not.
    """

    cell: str = "1sg"
    observe: Observed = "output"
    threshold: Threshold = "scaled"
    rule: GapRule = field(default_factory=GapRule)

    def __post_init__(self) -> None:
        _check_choice("observe", self.observe, Observed)
        _check_choice("threshold", self.threshold, Threshold)


def _check_choice(name: str, value: str, choices: object) -> None:
    if value not in get_args(choices):
        raise unknown(name, value, get_args(choices))
