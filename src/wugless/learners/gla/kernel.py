"""The compiled loops: evaluating a tableau with noise, and learning from errors."""

from collections import defaultdict
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numba import njit

from wugless.data.tableaux.tableaux import Tableaux
from wugless.numerics import Floats, Ints

DECISIONS = ("ot", "hg", "linear-ot", "positive-hg", "maxent")
UPDATES = ("symmetric-all", "weighted-uncancelled", "demotion-only")
OT = DECISIONS.index("ot")
MAXENT = DECISIONS.index("maxent")
SYMMETRIC_ALL = UPDATES.index("symmetric-all")
DEMOTION_ONLY = UPDATES.index("demotion-only")
LEAST_WEIGHTS = (-np.inf, -np.inf, 0.0, 1.0, -np.inf)  # by decision: a lower weight counts as this
_ALL_DRAWS = 100_000  # evaluations shared among the tableaux, to estimate probabilities
_FEWEST_DRAWS = 1_000
_MOST_DRAWS = 10_000
BITS = 63  # a tableau with more candidates is evaluated without bit sets


class Packed(NamedTuple):
    """Tableaux without the constraints that treat all their candidates alike.

    Row t of `layout` is tableau t's number of candidates, its number of constraints, and where
    they start in `active` and in `marks`, which holds one constraint after another. For each
    entry of `active`, `tiers` from `first_tier` on are its candidates as bit sets, best first.
    """

    layout: Ints
    active: Ints
    marks: Floats
    first_tier: Ints
    tiers: Ints


def pack(tableaux: Tableaux) -> Packed:
    layout = []
    active: list[int] = []
    marks: list[float] = []
    first_tier: list[int] = []
    tiers: list[int] = []
    for span in tableaux.spans():
        block = tableaux.violations[span]
        deciding = np.flatnonzero((block != block[0]).any(axis=0))
        layout.append((len(block), len(deciding), len(active), len(marks)))
        active += deciding.tolist()
        marks += block[:, deciding].T.ravel().tolist()
        for column in block[:BITS, deciding].T.tolist():
            sets: dict[float, int] = defaultdict(int)
            for j, mark in enumerate(column):
                sets[mark] |= 1 << j
            first_tier.append(len(tiers))
            tiers += [sets[mark] for mark in sorted(sets)]
    return Packed(
        np.array(layout),
        np.array(active, np.int64),
        np.array(marks, float),
        np.array(first_tier, np.int64),
        np.array(tiers, np.int64),
    )


def alias_table(weights: Floats) -> tuple[Floats, Ints]:
    """Walker's tables: pick i evenly, and keep it with chance keep[i], or else take other[i]."""
    keep = weights / weights.mean()
    other = np.arange(len(weights))
    small = list(np.flatnonzero(keep < 1))
    large = list(np.flatnonzero(keep >= 1))
    while small and large:
        i = small.pop()
        other[i] = large[-1]
        keep[large[-1]] -= 1 - keep[i]
        if keep[large[-1]] < 1:
            small.append(large.pop())
    return keep, other


@njit(cache=True, nogil=True, error_model="numpy")
def run(
    rng: np.random.Generator,
    layout: Ints,
    active: Ints,
    marks: Floats,
    first_tier: Ints,
    tiers: Ints,
    weights: Floats,
    decision: int,
    noise: float,
    data: int,
    tableau_of: Ints,
    adult_of: Ints,
    keep: Floats,
    other: Ints,
    chews: int,
    plasticity: float,
    spreading: float,
    update: int,
    plasticities: Floats,
    fixed: Ints,
    squares: Floats,
    wins: Ints,
) -> None:
    """Evaluate `data` pairs drawn from the alias tables.

    `wins` counts the winning candidates by position. If `plasticity` is above 0, each error
    changes `weights`, and `squares` sums each constraint's squared steps. This is one function
    because passing arrays between compiled functions would cost more than an evaluation.
    """
    noisy = np.empty(len(weights))
    used = np.empty(len(weights))
    score = np.empty(len(wins))
    alive = np.empty(len(wins), np.int64)
    floor = LEAST_WEIGHTS[decision]
    order = np.empty(len(weights), np.int64)
    for _ in range(data):
        spot = rng.random() * len(keep)
        pair = int(spot)
        pair = pair if spot - pair < keep[pair] else other[pair]
        t = tableau_of[pair]
        adult = adult_of[pair]
        n = layout[t, 0]  # candidates
        k = layout[t, 1]  # constraints
        a = layout[t, 2]  # where they start in `active`
        m = layout[t, 3]  # and in `marks`
        for _ in range(chews):
            for c in range(k):
                noisy[c] = weights[active[a + c]]
                if noise:
                    noisy[c] += noise * rng.standard_normal()

            left = n
            strict = False
            if decision == OT and n <= BITS:
                ranks = 0
                for c in range(k):  # ranking by counting has no branches to mispredict
                    rank = 0
                    value = noisy[c]
                    for d in range(np.uint64(k)):
                        rank += noisy[d] > value
                    order[rank] = c
                    ranks += rank
                strict = 2 * ranks == k * (k - 1)
            if strict:
                best = (1 << n) - 1
                for c in range(k):
                    tier = first_tier[a + order[c]]
                    while not tiers[tier] & best:
                        tier += 1
                    best &= tiers[tier]
                    if not best & (best - 1):
                        break
                left = 0
                for j in range(n):
                    alive[left] = j
                    left += best >> j & 1
            elif decision == OT:
                for j in range(n):
                    alive[j] = j
                for c in range(k):
                    used[c] = noisy[c]
                while left > 1:
                    top = -np.inf
                    for c in range(k):
                        top = max(top, used[c])
                    if top == -np.inf:
                        break
                    for j in range(left):
                        score[j] = 0.0
                    for c in range(k):
                        if used[c] == top:  # tied constraints count as one
                            used[c] = -np.inf
                            for j in range(left):
                                score[j] += marks[m + c * n + alive[j]]
                    least = np.inf
                    survivors = 0
                    for j in range(left):
                        least = min(least, score[j])
                    for j in range(left):
                        alive[survivors] = alive[j]
                        survivors += score[j] == least
                    left = survivors
            else:
                for j in range(n):
                    # Gumbel noise makes the least score a draw from exp(harmony).
                    score[j] = np.log(rng.standard_exponential()) if decision == MAXENT else 0.0
                for c in range(k):
                    weight = max(noisy[c], floor)
                    row = np.uint64(m + c * n)
                    for i in range(np.uint64(n)):
                        score[i] += weight * marks[row + np.uint64(i)]
                least = np.inf
                left = 0
                for j in range(n):
                    least = min(least, score[j])
                for j in range(n):
                    alive[left] = j
                    left += score[j] == least
            winner = alive[0] if left == 1 else alive[int(rng.random() * left)]
            wins[winner] += 1
            if winner == adult or not plasticity:
                continue

            up = down = plasticity * (1 + spreading * rng.standard_normal())
            highest = -1
            if update != SYMMETRIC_ALL:
                rising = falling = 0
                for c in range(k):
                    excess = marks[m + c * n + winner] - marks[m + c * n + adult]
                    rising += excess > 0
                    falling += excess < 0
                    if excess < 0 and (highest < 0 or noisy[c] > noisy[highest]):
                        highest = c
                if update == DEMOTION_ONLY:
                    up = 0.0
                elif rising:
                    up /= rising
                    down /= max(falling, 1)
                else:
                    up = down = 0.0
            for c in range(k):
                if update != DEMOTION_ONLY or c == highest:
                    excess = marks[m + c * n + winner] - marks[m + c * n + adult]
                    size = np.sign(excess) if decision == OT else excess
                    step = size * (up if excess > 0 else down) * plasticities[active[a + c]]
                    weights[active[a + c]] += step
                    squares[active[a + c]] += step * step
            unsettled = len(fixed) > 0
            while unsettled:
                unsettled = False
                for f in range(len(fixed)):
                    while weights[fixed[f, 0]] <= weights[fixed[f, 1]]:
                        before = weights[fixed[f, 1]]
                        weights[fixed[f, 1]] -= plasticity * (1 + spreading * rng.standard_normal())
                        if weights[fixed[f, 1]] == before:  # the step is lost in rounding
                            break
                        unsettled = True


class Engine:
    """Tableaux, packed once for any number of runs."""

    def __init__(self, tableaux: Tableaux, decision: str) -> None:
        self.tableaux = tableaux
        self.packed = pack(tableaux)
        self.decision = DECISIONS.index(decision)
        plasticities = tableaux.plasticities or [1] * len(tableaux.constraints)
        self._plasticities = np.array(plasticities, float)
        self._fixed = np.array(tableaux.fixed_rankings, np.int64).reshape(-1, 2)
        self._widest = int(self.packed.layout[:, 0].max())
        # Tableaux with the same violations are sampled once.
        self._alike: dict[bytes, list[int]] = {}
        for t, span in enumerate(tableaux.spans()):
            self._alike.setdefault(tableaux.violations[span].tobytes(), []).append(t)

    @cached_property
    def _data(self) -> tuple[Ints, Ints, Floats, Ints]:
        """Each attested candidate's tableau and place in it, and the alias tables to draw one."""
        attested = np.flatnonzero(self.tableaux.frequencies)
        owners = self.tableaux.owners[attested]
        places = attested - self.tableaux.starts[owners]
        return owners, places, *alias_table(self.tableaux.frequencies[attested])

    @property
    def draws(self) -> int:
        """Evaluations of each tableau, in each run, from which probabilities are estimated."""
        return min(max(_ALL_DRAWS // len(self._alike), _FEWEST_DRAWS), _MOST_DRAWS)

    def learn(
        self,
        rng: np.random.Generator,
        weights: Floats,
        data: int,
        *,
        noise: float,
        plasticity: float,
        spreading: float,
        update: str,
        chews: int,
    ) -> Floats:
        """Change `weights` in place, and return each constraint's sum of squared steps."""
        squares = np.zeros(len(weights))
        run(
            rng, *self.packed, weights, self.decision, float(noise), data, *self._data,
            chews, float(plasticity), float(spreading), UPDATES.index(update),
            self._plasticities, self._fixed, squares, np.zeros(self._widest, np.int64),
        )  # fmt: skip
        return squares

    def shares(self, rng: np.random.Generator, weights: Floats, noise: float) -> Floats:
        """How often each candidate wins its tableau in `draws` evaluations."""
        shares = np.empty(len(self.tableaux.outputs))
        zero = np.zeros(1, np.int64)
        unused = np.zeros(len(weights))
        for alike in self._alike.values():
            always_this = zero + alike[0], zero, np.ones(1), zero  # in place of `_data`
            wins = np.zeros(self.packed.layout[alike[0], 0], np.int64)
            run(
                rng, *self.packed, weights, self.decision, float(noise), self.draws, *always_this,
                1, 0.0, 0.0, SYMMETRIC_ALL, self._plasticities, self._fixed, unused, wins,
            )  # fmt: skip
            shares[self.tableaux.starts[alike][:, None] + np.arange(len(wins))] = wins / self.draws
        return shares
