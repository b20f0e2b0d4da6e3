"""The settings of a simulation of gaps. The defaults are the paper's."""

from dataclasses import dataclass
from typing import Literal, get_args

from wugless.data.counts.gap_rule import GapRule
from wugless.errors import InputError, unknown
from wugless.learners.paradigms.analogy import check_kappa
from wugless.learners.paradigms.learner import Centre, Estimate, check_prior

Weighting = Literal["random", "phonological", "unnormalised"]
Observed = Literal["output", "input", "speaker"]
Threshold = Literal["scaled", "literal"]
Links = tuple[tuple[int, int], ...]

MAX_TOKENS = 10**10
PAPER_RULE = GapRule()


@dataclass(frozen=True, kw_only=True)
class Learning:
    """How a child learns paradigms.

    The paper's learner gives a lexeme with the counts D the paradigm (β·h⁰ + D)/(β + |D|), where
    h⁰ is the mean paradigm of κ other lexemes. That is the mode of the posterior under the prior
    Dirichlet(β·h⁰ + 1).

    Parameters
    ----------
    beta : float
        β, the strength of analogy, in tokens. 0 is the paper's first scenario.
    kappa : int
        κ, the number of lexemes sampled for h⁰.
    analogy : {"random", "phonological", "unnormalised"}
        "random" weights those lexemes alike, as in the paper's second scenario. "phonological"
        weights them by the similarity of their stems, as in its third. "unnormalised" does too,
        but divides by κ instead of by the sum of the similarities.
    learner : {"map", "mean", "sample"}
        Whether the child takes the posterior's mode, its mean, or a draw from it.
    centre : {"mode", "mean"}
        Whether h⁰ is the prior's mode, or its mean, as in Dirichlet(β·h⁰).

    References
    ----------
    Daland, Sims & Pierrehumbert (2007), §3.4 and §3.7.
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
    """Who speaks how much to whom.

    Parameters
    ----------
    agents : int
        The number of adults in a generation, and of children.
    tokens : int
        The tokens that each adult says.
    p : float
        The probability that a child hears an adult. The network is new in each generation, and a
        child who would hear nobody hears one adult at random.
    generations : int
        The number of generations in a run.
    seed_tokens : int
        The tokens of the corpus that each of the first adults learned from.
    links : tuple of (int, int), optional
        Fixed (adult, child) pairs, numbered from 0, in place of the random network.

    References
    ----------
    Daland, Sims & Pierrehumbert (2007), §3.1 and §3.6.
    """

    agents: int = 50
    tokens: int = 100_000
    p: float = 0.2
    generations: int = 10
    seed_tokens: int = 1_000_000
    links: Links | None = None

    def __post_init__(self) -> None:
        for name in ("agents", "tokens", "generations", "seed_tokens"):
            size = getattr(self, name)
            if not 1 <= size <= MAX_TOKENS or size % 1:
                raise InputError(f"{name} must be a whole number from 1 to 10¹⁰, not {size}.")
            object.__setattr__(self, name, int(size))
        if not 0 <= self.p <= 1:
            raise InputError(f"p is the probability of hearing an adult: 0 to 1, not {self.p}.")


@dataclass(frozen=True, kw_only=True)
class Criteria:
    """What counts as a gap, and in whose counts.

    Parameters
    ----------
    cell : str
        The cell that may be a gap.
    observe : {"output", "input", "speaker"}
        Whether to judge the adults' pooled output, each child's input, or each adult's own output.
    threshold : {"scaled", "literal"}
        A scaled threshold multiplies the rule's least number of tokens by the ratio of those counts
        to the seed corpus. A literal one does not.
    rule : GapRule
        The limits on a gap's tokens and shares.

    References
    ----------
    Daland, Sims & Pierrehumbert (2007), §2.2.
    """

    cell: str = "1sg"
    observe: Observed = "output"
    threshold: Threshold = "scaled"
    rule: GapRule = PAPER_RULE

    def __post_init__(self) -> None:
        _check_choice("observe", self.observe, Observed)
        _check_choice("threshold", self.threshold, Threshold)


def _check_choice(name: str, value: str, choices: object) -> None:
    if value not in get_args(choices):
        raise unknown(name, value, get_args(choices))
