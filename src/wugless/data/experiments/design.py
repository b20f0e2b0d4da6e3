"""The design of an artificial-grammar experiment: what each group is taught, and tested on."""

import math
import re
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache

from wugless.data.experiments.languages import STOPS, artificial_language
from wugless.data.experiments.responses import Response, code_responses
from wugless.data.experiments.trials import Trials
from wugless.data.pairs.pairs import Pairs
from wugless.data.phonology.ipa import ipa_features
from wugless.data.phonology.segments import Word
from wugless.data.phonology.spelling import Spelling
from wugless.errors import InputError

ITEMS = 96
STAND_INS = 20
_SET_ASIDE = 50  # test stems for each stop, so that the number of items leaves the training alone
_NUMBERS = {"1": "I", "i": "I", "2": "II", "ii": "II"}

type ByLanguage[T] = T | tuple[T, T]


@dataclass(frozen=True, eq=False)
class Design:
    """What each group of subjects is taught, and the novel words on which all are tested.

    Parameters
    ----------
    languages
        The training pairs of each language, by its label.
    items
        The novel words, as written.
    """

    languages: Mapping[str, Pairs]
    items: tuple[str, ...]

    @cached_property
    def words(self) -> list[Word]:
        """The items as tuples of segments."""
        pairs = next(iter(self.languages.values()))
        return [pairs.spelling.read(item) for item in self.items]

    @cached_property
    def candidates(self) -> tuple[Response, ...]:
        """Every suffix that is taught, commonest first, on an unchanged and a palatalized stem."""
        taught: Counter[str] = Counter()
        for pairs in self.languages.values():
            taught.update(coded.suffix for coded in code_responses(pairs.inputs, pairs.outputs))
        suffixes = sorted(taught, key=lambda suffix: (-taught[suffix], suffix))
        return tuple(Response(suffix, changed) for suffix in suffixes for changed in (False, True))


@lru_cache(maxsize=64)
def paper_design(
    items: int = ITEMS,
    *,
    stems: int = 0,
    velars: ByLanguage[int] = 30,
    others: ByLanguage[int] = 32,
    i_share: ByLanguage[float | None] = None,
    affricates: ByLanguage[int] = 0,
    suffix_a: ByLanguage[bool] = True,
) -> Design:
    """The experiment of Kapatsinski (2010): Languages I and II, with generated stems.

    Parameters
    ----------
    items
        The number of novel words. They end in k, g, p, b, t and d in turn.
    stems
        The seed from which the stems are generated.
    velars, others, i_share, affricates, suffix_a
        As in `artificial_language`: one value for both languages, or a pair of values.

    References
    ----------
    Kapatsinski (2010), Laboratory Phonology 1, Table 1.
    """
    if items < 1:
        raise InputError(f"There must be at least 1 item, not {items}.")

    def pick[T](value: ByLanguage[T], language: int) -> T:
        return value[language - 1] if isinstance(value, tuple) else value

    languages = {
        label: artificial_language(
            n, seed=stems, velars=pick(velars, n), others=pick(others, n),
            i_share=pick(i_share, n), affricates=pick(affricates, n), suffix_a=pick(suffix_a, n),
            tests=max(math.ceil(items / len(STOPS)), _SET_ASIDE),
        )
        for n, label in ((1, "I"), (2, "II"))
    }  # fmt: skip
    return Design(languages, languages["I"].tests[:items])


def paper_language(label: object) -> str:
    """I or II, for a label such as 1, ii or Language 2."""
    number = re.sub(r"^l(ang(uage)?)?[\W_]*|\.0$", "", str(label).lower())
    if number not in _NUMBERS:
        raise InputError(
            f"The language '{label}' is not the paper's I or II. Give the pairs that its subjects "
            f"were taught, as {label}=FILE."
        )
    return _NUMBERS[number]


def designs_of(trials: Trials, training: Mapping[str, Pairs] | None = None) -> list[Design]:
    """The design behind some trials.

    Parameters
    ----------
    trials
        They give the items and the languages' labels.
    training
        The pairs that were taught in each language, by its label. Without them, the languages must
        be I and II of Kapatsinski (2010).

    Returns
    -------
    list of Design
        One design, if `training` is given or the trials were simulated on `paper_design()`.
        Otherwise the stems that were taught are unknown, and 20 generated sets stand in: any one
        set would favour some items by chance.
    """
    items = tuple(trials.frame["item"].unique())
    labels = trials.frame["language"].unique()
    if training:
        for label in labels:
            if label not in training:
                raise InputError(f"There are no training pairs for the language '{label}'.")
        return [Design({label: training[label] for label in labels}, items)]
    names = {label: paper_language(label) for label in labels}
    usual = paper_design().languages["I"]
    own_stems = trials.simulated and set(items) <= set(usual.tests)
    spelling = usual.spelling
    if not {s for item in items for s in ipa_features().split(item)} <= set(usual.features.values):
        spelling = Spelling(ipa_features())
    taught = (paper_design(stems=n).languages for n in range(1 if own_stems else STAND_INS))
    return [
        Design({k: replace(one[names[k]], spelling=spelling) for k in labels}, items)
        for one in taught
    ]
