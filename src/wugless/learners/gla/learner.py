"""The algorithm's settings, and learning from tableaux or from pairs."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from graphlib import CycleError, TopologicalSorter
from typing import Literal

import numpy as np
from joblib import Parallel, delayed

from wugless.data.pairs.pairs import Pairs
from wugless.data.pairs.reading import as_pairs
from wugless.data.tableaux.constraints import Constraint
from wugless.data.tableaux.palatalization import CONSTRAINT_SETS
from wugless.data.tableaux.reading import read_tableaux
from wugless.data.tableaux.tableaux import Tableaux
from wugless.data.tables.table import TableSource
from wugless.errors import InputError, unknown
from wugless.learners.constraint_kinds import faithfulness
from wugless.learners.gla.grammar import ConstraintGrammar
from wugless.learners.gla.kernel import DECISIONS, UPDATES, Engine
from wugless.learners.gla.stages import Stages, suffixes_of
from wugless.learners.gla.training import Training
from wugless.learners.grammar import check_temperature
from wugless.numerics import Floats
from wugless.seeds import resolve_seed

SNAPSHOTS = 10  # of the weights, for each plasticity
MAX_RUNS = 10_000
MAX_DATA = 10**11


@dataclass(frozen=True, kw_only=True)
class GLA:
    """The Gradual Learning Algorithm, with Praat's settings and defaults.

    For each datum, Gaussian `noise` is added to the weights and a winner is chosen by `decision`
    (default: the tableaux' own, or else stochastic OT). After an error, the constraints that
    prefer the datum rise and those that prefer the winner fall, by a step drawn around the
    plasticity; outside OT, times the difference in violations. There are `replications` data at
    each of `plasticities` plasticities, which start at `plasticity` and shrink by `decrement`.

    Weights start at their entry in `initial_weights`, else `faithfulness` for such constraints,
    else `initial`, else the tableaux' own, else 100.

    To `learn` from pairs it uses `constraints`: a sequence, the name of an embedded set, or by
    default *affix, *segment + affix for each segment seen to change, and Ident for each final
    segment. That grammar chooses outputs by noisy evaluation, or with `choice="harmony"` in
    proportion to exp(harmony/temperature).

    References
    ----------
    Boersma & Hayes (2001), Linguistic Inquiry 32: 45–86. Kapatsinski (2010), §4.2.
    """

    decision: str | None = None
    noise: float = 2.0
    update: str = "symmetric-all"
    plasticity: float = 1.0
    replications: int = 100_000
    decrement: float = 0.1
    plasticities: int = 4
    spreading: float = 0.1
    chews: int = 1
    honour_rankings: bool = True
    initial: float | None = None
    faithfulness: float | None = None
    initial_weights: Mapping[str, float] = field(default_factory=dict)
    stages: int = 1
    suffixes: Sequence[str] = ()
    test_noise: float | None = None
    constraints: Sequence[Constraint] | str | None = None
    choice: Literal["noise", "harmony"] = "noise"
    temperature: float = 1.0

    def __post_init__(self) -> None:
        for kind, value, known in (
            ("decision", self.decision or "ot", DECISIONS),
            ("update rule", self.update, UPDATES),
            ("number of stages", self.stages, (1, 2)),
            ("choice", self.choice, ("noise", "harmony")),
        ):
            if value not in known:
                raise unknown(kind, value, known)
        for name, low, high in (
            ("noise", 0, 1e6),
            ("test_noise", 0, 1e6),
            ("plasticity", 1e-6, 1e6),
            ("decrement", 1e-6, 1),
            ("spreading", 0, 10),
            ("replications", SNAPSHOTS, MAX_DATA),
            ("plasticities", 1, 40),
            ("chews", 1, 1000),
        ):
            if (number := getattr(self, name)) is not None and not low <= number <= high:
                raise InputError(f"The {name} must be from {low:g} to {high:g}, not {number}.")
        starts = [self.initial or 0, self.faithfulness or 0, *self.initial_weights.values()]
        if not all(map(math.isfinite, starts)):
            raise InputError("Initial weights must be finite numbers.")
        if isinstance(self.constraints, str) and self.constraints not in CONSTRAINT_SETS:
            raise unknown("constraint set", self.constraints, CONSTRAINT_SETS)
        check_temperature(self.temperature)

    def learn(
        self,
        pairs: Pairs | TableSource,
        *,
        seed: int | None = None,
        runs: int = 1,
        jobs: int | None = 1,
    ) -> ConstraintGrammar:
        """Learn from pairs: one speaker, or the average of several `runs`."""
        return ConstraintGrammar(as_pairs(pairs), self, runs, resolve_seed(seed), jobs)

    @property
    def evaluation_noise(self) -> float:
        """The noise with which a learned grammar speaks."""
        return self.noise if self.test_noise is None else self.test_noise

    def train(
        self,
        tableaux: Tableaux | TableSource,
        *,
        runs: int = 30,
        seed: int | None = None,
        jobs: int | None = 1,
        stages: Stages | None = None,
    ) -> Training:
        """Learn from tableaux, `runs` times over. The result does not depend on `jobs`.

        `stages` is for a caller that has already divided the candidates by affix.
        """
        if not isinstance(tableaux, Tableaux):
            tableaux = read_tableaux(tableaux)
        if stages is None and self.stages == 2:
            stages = Stages.two(tableaux, suffixes_of(tableaux, self.suffixes or tableaux.suffixes))
        stages, seed = stages or Stages.one(tableaux), resolve_seed(seed)
        decision = self.decision or tableaux.decision or "ot"
        if not 1 <= runs <= MAX_RUNS:
            raise InputError(f"The runs must be from 1 to {MAX_RUNS:,}, not {runs}.")
        if runs * self.replications * self.plasticities * self.chews > MAX_DATA:
            raise InputError(f"These settings are over the limit of {MAX_DATA:,} data in all.")
        if self.update == "demotion-only" and decision != "ot":
            raise InputError("The demotion-only rule needs a ranking: use the decision 'ot'.")
        if not tableaux.frequencies.any():
            raise InputError(f"{tableaux.source}: no tableau has a winner.")
        learned = stages.tableaux
        if not self.honour_rankings:
            learned = replace(learned, fixed_rankings=())
        _check_rankings(learned)
        engine = Engine(learned, decision)
        start = np.tile(self._start(tableaux), self.stages)
        marks = np.linspace(0, self.replications, SNAPSHOTS + 1).astype(int)
        results = Parallel(n_jobs=min(jobs or -1, runs), prefer="threads")(
            delayed(self._run)(engine, start, np.diff(marks) * self.stages, rng)
            for rng in np.random.default_rng(seed).spawn(runs)
        )
        history, drift, drift_z, shares = map(np.array, zip(*results, strict=True))
        times = np.cumsum([0.0, *np.tile(np.diff(marks), self.plasticities)])
        return Training(
            tableaux, stages, decision, seed, times, history, drift, drift_z,
            stages.combine(shares), engine.draws,
        )  # fmt: skip

    def _run(
        self, engine: Engine, start: Floats, batches: Floats, rng: np.random.Generator
    ) -> tuple[Floats, ...]:
        weights, history, squares = start.copy(), [start], []
        for level in range(self.plasticities):
            plasticity = self.plasticity * self.decrement**level
            for data in batches:
                squares.append(
                    engine.learn(
                        rng, weights, int(data), noise=self.noise, plasticity=plasticity,
                        spreading=self.spreading, update=self.update, chews=self.chews,
                    )
                )  # fmt: skip
                history.append(weights.copy())
        half = SNAPSHOTS // 2
        moved, walk = weights - history[-half - 1], np.sqrt(np.sum(squares[-half:], axis=0))
        drift = moved / (plasticity * batches[-half:].sum() * self.chews / self.stages)
        shares = engine.shares(rng, weights, self.evaluation_noise)
        return np.array(history), drift, moved / np.where(walk, walk, np.inf), shares

    def _start(self, tableaux: Tableaux) -> Floats:
        names = tableaux.constraints
        for name in self.initial_weights:
            if name not in names:
                raise unknown("constraint", name, names)
        faithful = faithfulness(tableaux)
        if self.faithfulness is not None and not any(faithful):
            raise InputError(
                "No constraint's name starts with Ident, Max, Dep or Faith. Set the initial "
                "weights by name."
            )
        options = [
            (self.initial_weights.get(name), self.faithfulness if kind else None, self.initial, own)
            for name, kind, own in zip(
                names, faithful, tableaux.initial or [None] * len(names), strict=True
            )
        ]
        return np.array([next((w for w in row if w is not None), 100) for row in options], float)


def _check_rankings(tableaux: Tableaux) -> None:
    order: TopologicalSorter[str] = TopologicalSorter()
    for higher, lower in tableaux.fixed_rankings:
        order.add(tableaux.constraints[lower], tableaux.constraints[higher])
    try:
        order.prepare()
    except CycleError as error:
        circle = " ≫ ".join(error.args[1])
        raise InputError(f"{tableaux.source}: the fixed rankings go round: {circle}.") from None
