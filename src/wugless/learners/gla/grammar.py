"""A constraint grammar for any word: candidates and violations are worked out from pairs."""

from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from wugless.data.pairs.pairs import Pairs
from wugless.data.phonology.segments import Word
from wugless.data.tableaux.constraints import Constraint, make_tableaux
from wugless.data.tableaux.palatalization import CONSTRAINT_SETS
from wugless.data.tableaux.tableaux import Tableaux
from wugless.errors import InputError
from wugless.learners.affixation import Affixation
from wugless.learners.gla.kernel import Engine
from wugless.learners.gla.stages import Stages
from wugless.learners.gla.training import harmonies
from wugless.learners.grammar import Distribution, Grammar

if TYPE_CHECKING:
    from wugless.learners.gla.learner import GLA


class ConstraintGrammar(Grammar):
    """Weighted constraints that judge the candidates of any word. `training` has the weights."""

    def __init__(self, pairs: Pairs, learner: GLA, runs: int, seed: int, jobs: int | None) -> None:
        # By harmony, each run and stage is tempered before they are combined.
        super().__init__(pairs, learner.temperature if learner.choice == "noise" else 1.0)
        self.learner, given = learner, learner.constraints
        if learner.choice == "harmony" and (learner.decision or "ot") == "ot":
            raise InputError("Choosing by harmony needs weights: use the decision 'hg'.")
        self.constraints = (
            CONSTRAINT_SETS[given] if isinstance(given, str) else given or _induced(self.affixation)
        )
        _, tableaux, stages = self._tableaux(list(self.lexicon), counted=True)
        self.training = learner.train(tableaux, runs=runs, seed=seed, jobs=jobs, stages=stages)

    def support(self, words: Sequence[Word]) -> list[Distribution]:
        if not words:
            return []
        outputs, _, stages = self._tableaux(list(dict.fromkeys(words)))
        judged, training = stages.tableaux, self.training
        if self.learner.choice == "harmony":
            harmony = harmonies(judged, training.final, training.decision)
            firsts = judged.starts[:-1]
            best = np.maximum.reduceat(harmony, firsts, axis=1)[:, judged.owners]
            odds = np.exp((harmony - best) / self.learner.temperature)
            shares = odds / np.add.reduceat(odds, firsts, axis=1)[:, judged.owners]
        else:
            engine, noise = Engine(judged, training.decision), self.learner.evaluation_noise
            rng = np.random.default_rng(training.seed)
            shares = np.array([engine.shares(rng, w, noise) for w in training.final])
        chances = iter(stages.combine(shares).mean(0).tolist())
        found = {word: {o: next(chances) for o in options} for word, options in outputs.items()}
        return [{output: p for output, p in found[word].items() if p} for word in words]

    def _details(self, words: Sequence[Word]) -> list[dict[Word, dict[str, object]]]:
        outputs, _, stages = self._tableaux(list(dict.fromkeys(words)))
        harmony = harmonies(stages.tableaux, self.training.final, self.training.decision).mean(0)
        values = iter(harmony[stages.rows[-1]].tolist())
        ranked = self.training.decision == "ot"
        found: dict[Word, dict[Word, dict[str, object]]] = {
            word: {o: {} if ranked else {"harmony": next(values)} for o in options}
            for word, options in outputs.items()
        }
        return [found[word] for word in words]

    def _tableaux(
        self, words: list[Word], counted: bool = False
    ) -> tuple[dict[Word, dict[Word, float]], Tableaux, Stages]:
        affixation, candidates = self.affixation, {}
        affixes: list[str] = []
        for word in words:
            known = self.lexicon[word] if counted else {}
            forms = [*affixation.candidates(word), *(affixation.split(word, o) for o in known)]
            labels = {affixation.join(form): affixation.label(form.affix) for form in forms}
            candidates[word] = {output: float(known.get(output, 0)) for output in labels}
            affixes += labels.values()
        tableaux = replace(
            make_tableaux(self.constraints, candidates, self.pairs.spelling, self.pairs.source),
            simulated=self.pairs.simulated,
        )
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
