"""The algorithm's settings, and the grammar that it learns from pairs."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from graphlib import CycleError, TopologicalSorter
from typing import Literal

import numpy as np
from joblib import Parallel, delayed

from wugless.data.pairs.pairs import Pairs
from wugless.data.pairs.reading import as_pairs
from wugless.data.phonology.segments import Word
from wugless.data.tableaux.constraints import Constraint, make_tableaux
from wugless.data.tableaux.palatalization import CONSTRAINT_SETS
from wugless.data.tableaux.reading import read_tableaux
from wugless.data.tableaux.tableaux import Tableaux
from wugless.data.tables.table import TableSource
from wugless.errors import InputError, unknown
from wugless.learners.affixation import Affixation
from wugless.learners.constraint_kinds import faithfulness
from wugless.learners.gla.kernel import DECISIONS, UPDATES, Engine
from wugless.learners.gla.stages import Stages, suffixes_of
from wugless.learners.gla.training import Training, harmonies
from wugless.learners.grammar import Details, Distribution, Grammar, check_temperature
from wugless.numerics import Floats
from wugless.seeds import resolve_seed

SNAPSHOTS = 10  # of the weights, for each plasticity
MAX_RUNS = 10_000
MAX_DATA = 10**11


@dataclass(frozen=True, kw_only=True)
class GLA:
    """The Gradual Learning Algorithm, with Praat's settings and defaults.

    For each datum, noise is added to the weights and a winner is chosen. After an error, the
    constraints that prefer the datum rise and those that prefer the winner fall, by a step drawn
    around the plasticity; outside OT, times the difference in violations.

    Parameters
    ----------
    decision
        How the winner is chosen: "ot", "hg", "linear-ot", "positive-hg" or "maxent". By default
        the tableaux' own way, or else stochastic OT.
    noise, test_noise
        The standard deviation of the Gaussian noise in learning, and in predicting if it differs.
    update
        "symmetric-all", "weighted-uncancelled", or for OT "demotion-only".
    plasticity, decrement
        The first plasticity, and the factor to each next one.
    plasticities, replications
        The number of plasticities, and of data at each.
    spreading
        The standard deviation of a step, relative to the plasticity.
    chews
        How many times each datum is used.
    honour_rankings
        Whether to keep the tableaux' fixed rankings.
    initial, faithfulness, initial_weights
        A weight starts at its entry in `initial_weights`, else at `faithfulness` if it is such a
        constraint, else at `initial`, else at the tableaux' own weight, else at 100.
    stages, suffixes
        With 2 stages, one copy of the constraints chooses the affix and another the stem. To
        `train` so, `suffixes` names those that candidates end in, unless the tableaux do.
    constraints
        For learning from pairs: a sequence of `Constraint`, or one of the embedded sets "general",
        "specific" and "harmony". The default is *affix, *segment + affix for each segment seen to
        change, and Ident for each final segment.
    choice, temperature
        A grammar learned from pairs chooses outputs by evaluation with "noise", and raises their
        shares to the power 1/temperature; or by "harmony", ∝ exp(harmony/temperature).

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
            number = getattr(self, name)
            if number is not None and not low <= number <= high:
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
        """Learn from pairs a grammar that can judge any word.

        Parameters
        ----------
        pairs
            `Pairs`, or a file or DataFrame of them.
        seed
            It fixes the result. Without one, a fresh one is drawn and kept in ``training.seed``.
        runs
            The number of speakers whose predictions are averaged.
        jobs
            The number of runs at once; None for one on each core.
        """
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
        """Learn from tableaux, several times over.

        Parameters
        ----------
        tableaux
            `Tableaux`, or a file or DataFrame of them.
        runs
            The number of independent learners.
        seed
            It fixes the result, whatever the `jobs`. Without one, a fresh one is drawn and kept.
        jobs
            The number of runs at once; None for one on each core.
        stages
            For a caller that has already divided the candidates by affix.
        """
        if not isinstance(tableaux, Tableaux):
            tableaux = read_tableaux(tableaux)
        if stages is None and self.stages == 2:
            stages = Stages.two(tableaux, suffixes_of(tableaux, self.suffixes or tableaux.suffixes))
        stages = stages or Stages.one(tableaux)
        seed = resolve_seed(seed)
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
        weights = start.copy()
        history = [start]
        squares = []
        for level in range(self.plasticities):
            plasticity = self.plasticity * self.decrement**level
            for data in batches:
                steps = engine.learn(
                    rng, weights, int(data), noise=self.noise, plasticity=plasticity,
                    spreading=self.spreading, update=self.update, chews=self.chews,
                )  # fmt: skip
                squares.append(steps)
                history.append(weights.copy())
        half = SNAPSHOTS // 2
        moved = weights - history[-half - 1]
        walk = np.sqrt(np.sum(squares[-half:], axis=0))
        drift = moved / (plasticity * batches[-half:].sum() * self.chews / self.stages)
        shares = engine.shares(rng, weights, self.evaluation_noise)
        return np.array(history), drift, moved / np.where(walk, walk, np.inf), shares

    def _start(self, tableaux: Tableaux) -> Floats:
        names = tableaux.constraints
        for name in self.initial_weights:
            if name not in names:
                raise unknown("constraint", name, names)
        start = np.array(tableaux.starting_weights, float)
        if self.initial is not None:
            start[:] = self.initial
        if self.faithfulness is not None:
            faithful = np.array(faithfulness(tableaux), bool)
            if not faithful.any():
                raise InputError(
                    "No constraint's name starts with Ident, Max, Dep or Faith. Set the initial "
                    "weights by name."
                )
            start[faithful] = self.faithfulness
        for name, weight in self.initial_weights.items():
            start[names.index(name)] = weight
        return start


class ConstraintGrammar(Grammar):
    """Weighted constraints that judge the candidates of any word, from `GLA.learn`.

    The candidates are each attested affix, on the unchanged word and with each stem change seen
    before that affix. `training` has the weights. Outside OT, `predict` adds each `harmony`.

    Parameters
    ----------
    pairs
        The words to learn from.
    learner
        The settings.
    runs, seed, jobs
        As in `GLA.learn`.
    """

    def __init__(self, pairs: Pairs, learner: GLA, runs: int, seed: int, jobs: int | None) -> None:
        # By harmony, each run and stage is tempered before they are combined.
        super().__init__(pairs, learner.temperature if learner.choice == "noise" else 1.0)
        self.learner = learner
        if learner.choice == "harmony" and (learner.decision or "ot") == "ot":
            raise InputError("Choosing by harmony needs weights: use the decision 'hg'.")
        if isinstance(learner.constraints, str):
            self.constraints: Sequence[Constraint] = CONSTRAINT_SETS[learner.constraints]
        else:
            self.constraints = learner.constraints or _induced(self.affixation)
        _, tableaux, stages = self._tableaux(list(self.lexicon), counted=True)
        self.training = learner.train(tableaux, runs=runs, seed=seed, jobs=jobs, stages=stages)

    def support(self, words: Sequence[Word]) -> list[Distribution]:
        if not words:
            return []
        outputs, _, stages = self._tableaux(list(dict.fromkeys(words)))
        judged = stages.tableaux
        training = self.training
        if self.learner.choice == "harmony":
            harmony = harmonies(judged, training.final, training.decision)
            firsts = judged.starts[:-1]
            best = np.maximum.reduceat(harmony, firsts, axis=1)[:, judged.owners]
            odds = np.exp((harmony - best) / self.learner.temperature)
            shares = odds / np.add.reduceat(odds, firsts, axis=1)[:, judged.owners]
        else:
            engine = Engine(judged, training.decision)
            noise = self.learner.evaluation_noise
            rng = np.random.default_rng(training.seed)
            shares = np.array([engine.shares(rng, w, noise) for w in training.final])
        chances = iter(stages.combine(shares).mean(0).tolist())
        found = {word: {o: next(chances) for o in options} for word, options in outputs.items()}
        return [{output: p for output, p in found[word].items() if p} for word in words]

    def _details(self, words: Sequence[Word]) -> list[Details]:
        outputs, _, stages = self._tableaux(list(dict.fromkeys(words)))
        if self.training.decision == "ot":
            return [{output: {} for output in outputs[word]} for word in words]
        harmony = harmonies(stages.tableaux, self.training.final, self.training.decision).mean(0)
        values = iter(harmony[stages.rows[-1]].tolist())
        found = {word: {o: next(values) for o in options} for word, options in outputs.items()}
        return [{output: {"harmony": h} for output, h in found[word].items()} for word in words]

    def _tableaux(
        self, words: list[Word], counted: bool = False
    ) -> tuple[dict[Word, dict[Word, float]], Tableaux, Stages]:
        affixation = self.affixation
        candidates = {}
        affixes: list[str] = []
        for word in words:
            known = self.lexicon[word] if counted else {}
            forms = [*affixation.candidates(word), *(affixation.split(word, o) for o in known)]
            labels = {affixation.join(form): affixation.label(form.affix) for form in forms}
            candidates[word] = {output: float(known.get(output, 0)) for output in labels}
            affixes += labels.values()
        tableaux = make_tableaux(
            self.constraints, candidates, self.pairs.spelling, self.pairs.source
        )
        tableaux = replace(tableaux, simulated=self.pairs.simulated)
        two = self.learner.stages == 2
        return candidates, tableaux, Stages.two(tableaux, affixes) if two else Stages.one(tableaux)


def _induced(affixation: Affixation) -> list[Constraint]:
    def at_edge(ending: Word, name: str, faithfulness: bool = False) -> Constraint:
        items = affixation.turn((*(f"{{{segment}}}" for segment in ending), "#"))
        return Constraint(name, " ".join(items), faithfulness)

    endings = [affix for affix in affixation.affixes if affix]
    endings += [old + affix for affix, changes in affixation.changes.items() for old in changes]
    finals = dict.fromkeys(form.base[-1] for form in affixation.forms)
    return [
        *(at_edge(e, "*" + " ".join(affixation.turn((*e, "#")))) for e in dict.fromkeys(endings)),
        *(at_edge((final,), f"Ident-{final}", faithfulness=True) for final in finals),
    ]


def _check_rankings(tableaux: Tableaux) -> None:
    order: TopologicalSorter[str] = TopologicalSorter()
    for higher, lower in tableaux.fixed_rankings:
        order.add(tableaux.constraints[lower], tableaux.constraints[higher])
    try:
        order.prepare()
    except CycleError as error:
        circle = " ≫ ".join(error.args[1])
        raise InputError(f"{tableaux.source}: the fixed rankings go round: {circle}.") from None
