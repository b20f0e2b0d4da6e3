"""Kapatsinski (2010, §3–4): every learner on Languages I and II, whose stems are generated."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from wugless.data.experiments.languages import OTHERS, VELARS, artificial_language
from wugless.learners.grammar import Grammar, PairLearner
from wugless.learners.mgl.learner import MGL
from wugless.learners.schemas import Schemas
from wugless.studies.kapatsinski2010.gla_tables import PAPER_GLA

# The paper's GLA has no noise, and it names no way to choose stochastically. Here outputs are
# chosen by harmony at a temperature of one plasticity step, so only its orderings mean anything.
_GLA = replace(PAPER_GLA, constraints="general", choice="harmony", temperature=PAPER_GLA.plasticity)

LEARNERS: Mapping[str, PairLearner] = {
    "MGL": MGL(),
    "MGL, summed rules": MGL(choice="summed"),
    "MGL, two stages": MGL(stages=2),
    "schemas": Schemas(),
    "conditional schemas": Schemas(conditional=True),
    "GLA": _GLA,
    "GLA, faithfulness at 200": replace(_GLA, faithfulness=200),
    "GLA, specific constraints": replace(_GLA, constraints="specific"),
    "GLA, two stages": replace(_GLA, stages=2),
    "GLA, stochastic OT": replace(_GLA, decision="ot", noise=2, choice="noise", temperature=1),
}
_CORE = {name: LEARNERS[name] for name in ("MGL", "schemas", "conditional schemas", "GLA")}


def language_rates(grammar: Grammar) -> dict[str, float]:
    """The experiment's measures, on the novel words of an artificial language."""
    words = list(map(grammar.pairs.spelling.read, grammar.pairs.tests))
    totals = {final: np.zeros(3) for final in (*VELARS, *OTHERS)}  # words, kept + i, changed + i
    for word, chances in zip(words, grammar.distributions(words), strict=True):
        with_i = sum(p for output, p in chances.items() if output[-1] == "i")
        kept = chances.get((*word, "i"), 0.0)
        totals[word[-1]] += 1, kept, with_i - kept
    velar, coronal, labial = (totals[a] + totals[b] for a, b in ("kg", "td", "pb"))

    def changed(counts: np.ndarray) -> float:
        return counts[2] / counts[1:].sum() if counts[1:].any() else np.nan

    return {
        "palatalization": changed(velar),
        "i_after_others": (coronal + labial)[1:].sum() / (coronal + labial)[0],
        "k_to_tʃi": velar[2] / velar[0],
        "k_to_ki": velar[1] / velar[0],
        "coronals_changed": changed(coronal),
        "labials_changed": changed(labial),
    }


def learners_on_languages(
    learners: Mapping[str, PairLearner] = LEARNERS, *, runs: int = 30, seed: int = 1, **variant: Any
) -> pd.DataFrame:
    """Each measure in Language I and II, and the difference I − II, with standard errors.

    Each run has its own stems. `variant` goes to `artificial_language`.
    """
    rows = []
    for run, state in enumerate(
        np.random.SeedSequence(seed).generate_state(3 * runs).reshape(-1, 3)
    ):
        for language in (1, 2):
            pairs = artificial_language(language, seed=int(state[0]), **variant)
            for name, learner in learners.items():
                rates = language_rates(learner.learn(pairs, seed=int(state[language])))
                rows += [(name, measure, run, language, rate) for measure, rate in rates.items()]
    long = pd.DataFrame(rows, columns=["learner", "measure", "run", "language", "rate"])
    wide = long.set_index(["learner", "measure", "run", "language"])["rate"].unstack(sort=False)
    wide = wide.set_axis(["one", "two"], axis=1).eval("gap = one - two")
    summary = wide.groupby(["learner", "measure"], sort=False).agg(
        language_1=("one", "mean"),
        language_2=("two", "mean"),
        difference=("gap", "mean"),
        se=("gap", "sem"),
        se_1=("one", "sem"),
        se_2=("two", "sem"),
        runs=("gap", "count"),
    )
    return summary.reset_index().assign(generated="yes")


def language_rules(*, runs: int = 30, seed: int = 1) -> pd.DataFrame:
    """Table 1: in each run, the confidence of the MGL's widest rule for each change.

    `palatal_best` is the share of novel velar stems whose likeliest output is palatalized.
    """
    rows = []
    for run, state in enumerate(np.random.SeedSequence(seed).generate_state(runs)):
        for language in (1, 2):
            grammar = MGL().learn(pairs := artificial_language(language, seed=int(state)))
            widest = grammar.rules().sort_values("scope").groupby("change")["confidence"].last()
            velars = [word for word in map(pairs.spelling.read, pairs.tests) if word[-1] in VELARS]
            best = [max(d, key=d.__getitem__) for d in grammar.distributions(velars)]
            palatal = np.mean([output[-2] in VELARS.values() for output in best])
            rows.append({"run": run, "language": language, **widest, "palatal_best": palatal})
    return pd.DataFrame(rows).assign(generated="yes")


def palatalization_by_share(*, runs: int = 30, seed: int = 1) -> pd.DataFrame:
    """Figure 6 for learners: its two measures, as more of the training non-velars take -i.

    The runs are divided among the shares.
    """
    shares, tables = np.linspace(1 / 8, 7 / 8, 7), []
    for share in shares:
        rates = learners_on_languages(_CORE, runs=-(-runs // len(shares)), seed=seed, i_share=share)
        rates["rate"] = rates[["language_1", "language_2"]].mean(axis=1)  # one language here
        wide = rates.pivot_table("rate", "learner", "measure", sort=False)
        tables.append(wide[["i_after_others", "palatalization"]].assign(i_share=share))
    return pd.concat(tables).reset_index().assign(generated="yes")


def adding_affricates(pairs: int = 20, *, runs: int = 30, seed: int = 1) -> pd.DataFrame:
    """§4.1, untested: tʃ → tʃi pairs should hurt palatalization for rules and help schemas."""
    variants = {"as in Table 1": {}, f"with {pairs} tʃ → tʃi": {"affricates": pairs}}
    return _palatalization(variants, _CORE, runs, seed)


def removing_a(*, runs: int = 30, seed: int = 1) -> pd.DataFrame:
    """§4.2, untested: without -a, the language difference should vanish for the GLA alone."""
    faithful = "GLA, faithfulness at 200"
    variants: dict[str, dict[str, Any]] = {"as in Table 1": {}, "without -a": {"suffix_a": False}}
    return _palatalization(variants, {**_CORE, faithful: LEARNERS[faithful]}, runs, seed)


def _palatalization(
    variants: Mapping[str, Mapping[str, Any]],
    learners: Mapping[str, PairLearner],
    runs: int,
    seed: int,
) -> pd.DataFrame:
    tables = {
        name: learners_on_languages(learners, runs=runs, seed=seed, **variant)
        for name, variant in variants.items()
    }
    table = pd.concat(tables, names=["variant"]).reset_index("variant")
    return table[table.pop("measure") == "palatalization"].reset_index(drop=True)
