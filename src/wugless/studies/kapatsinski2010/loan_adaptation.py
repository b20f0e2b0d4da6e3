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
from wugless.studies.stacking import stack

VERBS = "russian-denominal-verbs"
DIMINUTIVES = "russian-diminutives"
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
    """Learn a Russian lexicon, and predict how English stems are adapted.

    The lexicons are rebuilt and the stems are ours, so this is not compared with observed loans.

    Parameters
    ----------
    learner : learner, optional
        The default is the MGL.
    lexicon : {"russian-denominal-verbs", "russian-diminutives"}
        The embedded pairs to learn from.
    backward : bool
        If False, the nouns that are flagged as derived from their verbs are left out.
    phonetic : bool
        Whether [ɨ] is told from /i/ in what is learned.

    Returns
    -------
    pandas.DataFrame
        A row for each loan stem and each suffix that the grammar offers it. `p_affix` is the chance
        of the suffix, and `failure` the chance that the stem stays unchanged, given the suffix.

    References
    ----------
    Kapatsinski (2010), §2.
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
    tables = {}
    for (name, learner), (lexicon, suffixes) in product(_LEARNERS.items(), _SUFFIXES.items()):
        loans = loan_predictions(learner, lexicon)
        stems = loans[["input", "final", "place", "penultimate"]].drop_duplicates()
        every = stems.merge(pd.Series(suffixes, name="affix"), how="cross")
        found = every.merge(loans[["input", "affix", "p_affix", "failure"]], how="left")
        tables[name, lexicon] = found.fillna({"p_affix": 0.0})
    return stack(tables, "learner", "lexicon").drop(columns="lexicon").assign(generated="yes")


def failure_by_suffix() -> pd.DataFrame:
    """Test the claim that palatalization fails before -i and -ik, and not before -ok and -ek.

    Returns
    -------
    pandas.DataFrame
        A row for each learner (the MGL or schemas) and suffix. `failure` is the mean
        over velar `stems` of the chance that they stay unchanged, with its standard error.

    References
    ----------
    Kapatsinski (2010), §2.3.
    """
    tables = {
        (name, lexicon): _failure(loan_predictions(learner, lexicon), ["affix"], suffixes)
        for name, learner in (("MGL", MGL()), ("schemas", Schemas()))
        for lexicon, suffixes in _SUFFIXES.items()
    }
    return stack(tables, "learner", "lexicon").drop(columns="lexicon")


def failure_by_final() -> pd.DataFrame:
    """Test the claim that the MGL palatalizes k more than g before -i, but not before -ik.

    Returns
    -------
    pandas.DataFrame
        A row for each suffix and final consonant. `failure` is the mean
        over velar `stems` of the chance that they stay unchanged, with its standard error.

    References
    ----------
    Kapatsinski (2010), §2.3.
    """
    tables = [
        _failure(loan_predictions(), ["affix", "final"]),
        _failure(loan_predictions(lexicon=DIMINUTIVES), ["affix", "final"], ["-ik", "-ok"]),
    ]
    return pd.concat(tables, ignore_index=True)


def failure_by_penultimate() -> pd.DataFrame:
    """Test the claim that the segment before k matters in one stage, and hardly in two.

    Only stems in k before -i are counted.

    Returns
    -------
    pandas.DataFrame
        A row for each learner and kind of penultimate segment. `failure` is the mean
        over velar `stems` of the chance that they stay unchanged, with its standard error.

    References
    ----------
    Kapatsinski (2010), §2.5.
    """
    learners: dict[str, PairLearner] = {
        "MGL, one stage": MGL(),
        "MGL, two stages": MGL(stages=2),
        "MGL, two stages, confidence .95": MGL(stages=2, confidence=0.95),
        "schemas": _CONTEXTUAL_SCHEMAS,
    }
    tables = {
        name: _failure(loan_predictions(learner).query("final == 'k'"), ["penultimate"])
        for name, learner in learners.items()
    }
    return stack(tables, "learner")


def impugnment_effect(level: float = 0.75) -> pd.DataFrame:
    """Test the claim that with impugnment, g palatalizes more than k except after a back vowel.

    Parameters
    ----------
    level : float
        The level of the upper confidence limits by which the MGL impugns rules.

    Returns
    -------
    pandas.DataFrame
        A row for each context and final before -i, without and with `impugnment`. `failure`
        is the mean over `stems` of the chance that they stay unchanged, with its standard error.

    References
    ----------
    Kapatsinski (2010), note 9.
    """
    plain = _failure(loan_predictions(), ["penultimate", "final"])
    impugned = _failure(loan_predictions(MGL(impugn=level)), ["penultimate", "final"])
    return stack({False: plain, True: impugned}, "impugnment")


def backward_pairs_effect() -> pd.DataFrame:
    """Show what depends on the backward pairs: nouns that are derived from their verbs.

    Returns
    -------
    pandas.DataFrame
        With and without those pairs, for velar and for other stems: the number of `pairs`, the
        share of -i in the lexicon and in the MGL's loans, and the velars' mean `failure` before it.
    """
    rows = []
    for backward in (True, False):
        pairs = _lexicon(VERBS, backward)
        loans = loan_predictions(backward=backward)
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
    """Give the MGL's failure to palatalize before -i, under each of 14 settings.

    The paper's ranges from 43% to 62%.

    Returns
    -------
    pandas.DataFrame
        A row for each setting. `failure` is the mean
        over velar `stems` of the chance that they stay unchanged, with its standard error.

    References
    ----------
    Kapatsinski (2010), §2.3.
    """
    settings = product((0.75, 0.9, 0.95), (False, True), (False, True))
    learners = [
        (MGL(confidence=level, impugn=level if impugn else None), phonetic)
        for level, impugn, phonetic in settings
    ]
    learners += [(MGL(choice="summed"), False), (MGL(temperature=0.45), False)]
    tables = {}
    for mgl, phonetic in learners:
        key = (mgl.confidence, bool(mgl.impugn), phonetic, mgl.choice, mgl.temperature)
        tables[key] = _failure(loan_predictions(mgl, phonetic=phonetic), ["affix"])
    return stack(tables, "confidence", "impugnment", "phonetic", "choice", "temperature")


def schema_counts() -> pd.DataFrame:
    """Count the verbs in -i, and those in tʃi, by the segment before the consonant.

    References
    ----------
    Kapatsinski (2010), §4.1.
    """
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
    """Estimate the share of errors in the rebuilt lexicons, from a random sample.

    The sample was labelled by a language model, not by a person.

    Returns
    -------
    pandas.DataFrame
        A row for each lexicon and label: its `share` of the sample, with a 95% Wilson interval.
    """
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
