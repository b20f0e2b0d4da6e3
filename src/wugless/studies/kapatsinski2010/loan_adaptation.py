"""Kapatsinski (2010, §2): learn a Russian lexicon, and adapt English stems.

The lexicons are rebuilt and the stems are ours, so these tables say what the learners predict.
The paper's web counts are unpublished; nothing here is compared with observed loans.
"""

from collections.abc import Sequence
from functools import cache
from itertools import product

import pandas as pd
from scipy.stats import binomtest

from wugless.data.catalogue import EMBEDDED, load
from wugless.data.pairs.pairs import Pairs
from wugless.data.russian.loans import penultimate
from wugless.learners.grammar import PairLearner
from wugless.learners.mgl.learner import MGL
from wugless.learners.schemas import Schemas

VERBS, DIMINUTIVES = "russian-denominal-verbs", "russian-diminutives"
_CONTEXTUAL_SCHEMAS = Schemas(context=("syl", "back"))
_LEARNERS: dict[str, PairLearner] = {
    "MGL": MGL(),
    "MGL, summed rules": MGL(choice="summed"),
    "MGL, impugned": MGL(impugn=0.75),
    "MGL, two stages": MGL(stages=2),
    "schemas": _CONTEXTUAL_SCHEMAS,
}
_SUFFIXES = {VERBS: ["-i"], DIMINUTIVES: ["-ik", "-ok", "-ek"]}


@cache
def _lexicon(name: str, backward: bool = True) -> Pairs:
    pairs: Pairs = load(name)
    flags = pairs.columns.get("backward")
    return pairs if backward or not flags else pairs.where(flag == "no" for flag in flags)


def loan_predictions(
    learner: PairLearner | None = None,
    lexicon: str = VERBS,
    *,
    backward: bool = True,
    phonetic: bool = False,
) -> pd.DataFrame:
    """For each loan stem and each suffix that the grammar offers it: `p_affix` and `failure`.

    `failure` is the chance that the stem stays unchanged, given the suffix. `backward=False`
    leaves out the nouns that are flagged as derived from their verbs.
    """
    pairs = _lexicon(lexicon, backward)
    rates = (learner or MGL()).learn(pairs.phonetic() if phonetic else pairs).alternations()
    # [ɨ] is the suffix -i after ʒ and ʃ.
    rates["affix"] = rates["affix"].str.replace("ɨ", "i")
    rates["kept"] = rates["p_affix"] * (1 - rates["p_change"])
    summed = rates.groupby(["input", "affix"], as_index=False)[["p_affix", "kept"]].sum()
    summed["failure"] = summed.pop("kept") / summed["p_affix"]
    return load("english-loan-stems").merge(summed, on="input")


def learners_on_loans() -> pd.DataFrame:
    """`loan_predictions` of each learner, for every stem with -i, -ik, -ok and -ek.

    A suffix that the grammar does not offer a stem has a `p_affix` of 0, and no `failure`.
    """
    tables = []
    for (name, learner), (lexicon, suffixes) in product(_LEARNERS.items(), _SUFFIXES.items()):
        loans = loan_predictions(learner, lexicon)
        stems = loans[["input", "final", "place", "penultimate"]].drop_duplicates()
        every = stems.merge(pd.Series(suffixes, name="affix"), how="cross")
        found = every.merge(loans[["input", "affix", "p_affix", "failure"]], how="left")
        tables.append(((name,), found.fillna({"p_affix": 0.0})))
    return _stack(tables, ["learner"]).assign(generated="yes")


def failure_by_suffix() -> pd.DataFrame:
    """Palatalization should fail before -i and -ik, and not before -ok and -ek."""
    return _stack(
        [
            ((name,), _failure(loan_predictions(learner, lexicon), ["affix"], suffixes))
            for name, learner in (("MGL", MGL()), ("schemas", Schemas()))
            for lexicon, suffixes in _SUFFIXES.items()
        ],
        ["learner"],
    )


def failure_by_final() -> pd.DataFrame:
    """The MGL should palatalize k more than g before -i; the paper finds no such gap before -ik."""
    tables = [
        _failure(loan_predictions(), ["affix", "final"]),
        _failure(loan_predictions(lexicon=DIMINUTIVES), ["affix", "final"], ["-ik", "-ok"]),
    ]
    return pd.concat(tables, ignore_index=True)


def failure_by_penultimate() -> pd.DataFrame:
    """For k before -i, the segment before it should matter in one stage and hardly in two."""
    learners: dict[str, PairLearner] = {
        "MGL, one stage": MGL(),
        "MGL, two stages": MGL(stages=2),
        "MGL, two stages, confidence .95": MGL(stages=2, confidence=0.95),
        "schemas": _CONTEXTUAL_SCHEMAS,
    }
    return _stack(
        [
            ((name,), _failure(loan_predictions(learner).query("final == 'k'"), ["penultimate"]))
            for name, learner in learners.items()
        ],
        ["learner"],
    )


def impugnment_effect(level: float = 0.75) -> pd.DataFrame:
    """Note 9: with impugnment, g should palatalize more than k, except after a back vowel."""
    return _stack(
        [
            (
                (bool(impugn),),
                _failure(loan_predictions(MGL(impugn=impugn)), ["penultimate", "final"]),
            )
            for impugn in (None, level)
        ],
        ["impugnment"],
    )


def backward_pairs_effect() -> pd.DataFrame:
    """With and without backward pairs: the share of -i in lexicon and loans, and its failure."""
    rows = []
    for backward in (True, False):
        pairs, loans = _lexicon(VERBS, backward), loan_predictions(backward=backward)
        words = pd.DataFrame(
            {
                "velar": [word[-1] in ("k", "g", "x") for word in pairs.inputs],
                "i": [suffix == "i" for suffix in pairs.columns["suffix"]],
            }
        )
        for velar, group in words.groupby("velar"):
            stems = loans[(loans["place"] == "velar") == velar]
            with_i = stems[stems["affix"] == "-i"]
            share = with_i["p_affix"].sum() / stems["input"].nunique()
            failure = with_i["failure"].mean() if velar else float("nan")
            rows.append((backward, velar, len(group), group["i"].mean(), share, failure))
    columns = ["backward_pairs", "velar", "pairs", "i_in_lexicon", "i_in_loans", "failure"]
    return pd.DataFrame(rows, columns=columns)


def failure_by_settings() -> pd.DataFrame:
    """Mean failure before -i under each setting; the paper's ranges from 43% to 62%."""
    settings = product((0.75, 0.9, 0.95), (False, True), (False, True))
    learners = [
        (MGL(confidence=level, impugn=level if impugn else None), phonetic)
        for level, impugn, phonetic in settings
    ]
    learners += [(MGL(choice="summed"), False), (MGL(temperature=0.45), False)]
    return _stack(
        [
            (
                (m.confidence, bool(m.impugn), phonetic, m.choice, m.temperature),
                _failure(loan_predictions(m, phonetic=phonetic), ["affix"]),
            )
            for m, phonetic in learners
        ],
        ["confidence", "impugnment", "phonetic", "choice", "temperature"],
    )


def schema_counts() -> pd.DataFrame:
    """§4.1: the verbs in -i, and those in tʃi, by the segment before the consonant."""
    pairs = _lexicon(VERBS)
    stems = [
        o[:-1] for o, s in zip(pairs.outputs, pairs.columns["suffix"], strict=True) if s == "i"
    ]
    frame = pd.DataFrame(
        [(penultimate(stem), stem[-1] == "tʃ") for stem in stems if stem[-2] != "ɨ"],  # note 11
        columns=["penultimate", "palatal"],
    )
    counts = frame.groupby("penultimate")["palatal"].agg(verbs="size", in_tʃi="sum", share="mean")
    return counts.reset_index()


def lexicon_errors() -> pd.DataFrame:
    """The share of each label in a random, model-labelled sample, with a 95% Wilson interval."""
    sample = pd.read_csv(EMBEDDED / "russian-lexicon-sample.csv")
    rows = []
    for lexicon, group in sample.groupby("lexicon"):
        for label, count in group["model_label"].value_counts().items():
            interval = binomtest(count, len(group)).proportion_ci(method="wilson")
            rows.append((lexicon, label, count, len(group), count / len(group), *interval))
    columns = ["lexicon", "model_label", "count", "sampled", "share", "lower", "upper"]
    return pd.DataFrame(rows, columns=columns)


def _failure(loans: pd.DataFrame, by: list[str], suffixes: Sequence[str] = ("-i",)) -> pd.DataFrame:
    """The mean over velar stems, and its standard error."""
    velars = loans[(loans["place"] == "velar") & loans["affix"].isin(suffixes)]
    return velars.groupby(by)["failure"].agg(stems="size", failure="mean", se="sem").reset_index()


def _stack(tables: Sequence[tuple[tuple, pd.DataFrame]], names: list[str]) -> pd.DataFrame:
    keys, frames = zip(*tables, strict=True)
    return pd.concat(frames, keys=keys, names=names).reset_index(names).reset_index(drop=True)
