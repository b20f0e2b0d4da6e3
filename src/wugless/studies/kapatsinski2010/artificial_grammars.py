"""Kapatsinski (2010, §3–4): every learner on Languages I and II, whose stems are generated."""

import math
from collections.abc import Mapping
from dataclasses import replace

import numpy as np
import pandas as pd

from wugless.data.experiments.languages import OTHERS, VELARS, artificial_language
from wugless.learners.grammar import Grammar, PairLearner
from wugless.learners.mgl.learner import MGL
from wugless.learners.schemas import Schemas
from wugless.studies.kapatsinski2010.gla_tables import PAPER_GLA
from wugless.studies.stacking import stack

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
    """Take the experiment's measures from a grammar of an artificial language.

    Parameters
    ----------
    grammar : Grammar
        What a learner learned from `wl.data.artificial_language`. It is tested on the novel words.

    Returns
    -------
    dict of str to float
        `palatalization`, `coronals_changed` and `labials_changed` are the shares of velars,
        coronals and labials that change, given -i. `i_after_others` is the share of non-velars
        that take -i. `k_to_tʃi` and `k_to_ki` are the shares of all velars that take -i with
        and without a change.
    """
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
    learners: Mapping[str, PairLearner] = LEARNERS,
    *,
    runs: int = 30,
    seed: int = 1,
    velars: int = 30,
    others: int = 32,
    i_share: float | None = None,
    affricates: int = 0,
    suffix_a: bool = True,
    tests: int = 8,
) -> pd.DataFrame:
    """Teach each learner Languages I and II, and take the measures of `language_rates`.

    Parameters
    ----------
    learners : mapping of str to learner
        The default is ten variants of the MGL, schemas and the GLA.
    runs : int
        The number of runs, each with its own generated stems.
    seed : int
        Makes the result repeatable.
    velars, others, i_share, affricates, suffix_a, tests
        What both languages hold. See `wl.data.artificial_language`.

    Returns
    -------
    pandas.DataFrame
        A row for each learner and measure: its mean in each language, and the `difference` I − II,
        with standard errors over runs.

    References
    ----------
    Kapatsinski (2010), §3–4.
    """
    rows = []
    states = np.random.SeedSequence(seed).generate_state(3 * runs).reshape(-1, 3)
    for run, state in enumerate(states):  # seeds for the stems, and for learning each language
        for language in (1, 2):
            pairs = artificial_language(
                language, seed=int(state[0]), velars=velars, others=others, i_share=i_share,
                affricates=affricates, suffix_a=suffix_a, tests=tests,
            )  # fmt: skip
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
            pairs = artificial_language(language, seed=int(state))
            grammar = MGL().learn(pairs)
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
    shares = np.linspace(1 / 8, 7 / 8, 7)
    tables = []
    each = math.ceil(runs / len(shares))
    for share in shares:
        rates = learners_on_languages(_CORE, runs=each, seed=seed, i_share=share)
        rates["rate"] = rates[["language_1", "language_2"]].mean(axis=1)  # one language here
        wide = rates.pivot_table("rate", "learner", "measure", sort=False)
        tables.append(wide[["i_after_others", "palatalization"]].assign(i_share=share))
    return pd.concat(tables).reset_index().assign(generated="yes")


def adding_affricates(pairs: int = 20, *, runs: int = 30, seed: int = 1) -> pd.DataFrame:
    """Test the prediction that tʃ → tʃi pairs hurt palatalization for rules, and help schemas.

    Parameters
    ----------
    pairs : int
        How many such pairs are added to each language.
    runs : int
        The number of runs, each with its own generated stems.
    seed : int
        Makes the result repeatable.

    Returns
    -------
    pandas.DataFrame
        The rows of `learners_on_languages` for palatalization, for each `variant`.

    References
    ----------
    Kapatsinski (2010), §4.1.
    """
    plain = learners_on_languages(_CORE, runs=runs, seed=seed)
    added = learners_on_languages(_CORE, runs=runs, seed=seed, affricates=pairs)
    return _palatalization({"as in Table 1": plain, f"with {pairs} tʃ → tʃi": added})


def removing_a(*, runs: int = 30, seed: int = 1) -> pd.DataFrame:
    """Test the prediction that without -a, the languages' difference vanishes for the GLA alone.

    Parameters
    ----------
    runs : int
        The number of runs, each with its own generated stems.
    seed : int
        Makes the result repeatable.

    Returns
    -------
    pandas.DataFrame
        The rows of `learners_on_languages` for palatalization, for each `variant`.

    References
    ----------
    Kapatsinski (2010), §4.2.
    """
    faithful = "GLA, faithfulness at 200"
    learners = {**_CORE, faithful: LEARNERS[faithful]}
    plain = learners_on_languages(learners, runs=runs, seed=seed)
    removed = learners_on_languages(learners, runs=runs, seed=seed, suffix_a=False)
    return _palatalization({"as in Table 1": plain, "without -a": removed})


def _palatalization(variants: Mapping[str, pd.DataFrame]) -> pd.DataFrame:
    table = stack(variants, "variant")
    return table[table.pop("measure") == "palatalization"].reset_index(drop=True)
