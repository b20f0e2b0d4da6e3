"""A draw of fitted rates, as the speech of a simulation's first generation."""

from collections import Counter, defaultdict

import numpy as np
import xarray as xr

from wugless.data.experiments.responses import code_responses
from wugless.data.pairs.pairs import Pairs
from wugless.data.phonology.segments import Word
from wugless.data.phonology.sound_classes import is_velar
from wugless.errors import InputError
from wugless.learners.grammar import normalized
from wugless.simulate.borrowing.speakers import Speech

RATES = ("suffix_rate", "palatalization_rate")


def fitted_rates(start: xr.Dataset) -> xr.Dataset:
    shapes = ({"sample", "stem", "suffix"}, {"sample", "language", "final"})
    if not all(name in start and set(start[name].dims) in shapes for name in RATES):
        raise InputError("Only a fit from wugless loans or wugless experiment can be a start.")
    return start[list(RATES)]


def first_speech(draw: xr.Dataset, pairs: Pairs, label: str) -> Speech:
    """Loans' rates are by stem and suffix. An experiment's are by final, for the language `label`.

    These go to the lexicon's test words, and what -i leaves goes to its other suffixes. A velar
    changes as it most often does in the lexicon; other consonants stay.
    """
    suffixes: dict[str, Word] = {}
    changes: dict[str, Counter[str]] = defaultdict(Counter)
    coded = code_responses(pairs.inputs, pairs.outputs)
    for stem, form, (suffix, palatalized) in zip(pairs.inputs, pairs.outputs, coded, strict=True):
        if "".join(form[len(stem) :]) == suffix:
            suffixes[suffix] = form[len(stem) :]
            if palatalized and is_velar(stem[-1]):
                changes[stem[-1]][form[len(stem) - 1]] += 1
    if "language" in draw.dims:
        draw = _by_stem(draw, pairs, label, list(suffixes))
    rates = np.nan_to_num([draw[name].transpose("stem", "suffix").values for name in RATES])
    speech: Speech = {}
    for text, shares, changed in zip(draw["stem"].values.tolist(), *rates, strict=True):
        stem = pairs.spelling.read(text)
        weights = defaultdict[Word, float](float)
        outcomes = changes[stem[-1]].most_common(1)
        final = outcomes[0][0] if outcomes else stem[-1]
        for suffix, share, rate in zip(draw["suffix"].values, shares, changed, strict=True):
            if suffix in suffixes and share:
                weights[stem + suffixes[suffix]] += share * (1 - rate)
                weights[(*stem[:-1], final, *suffixes[suffix])] += share * rate
        if weights:
            speech[stem] = normalized(weights)
    return speech


def _by_stem(draw: xr.Dataset, pairs: Pairs, label: str, suffixes: list[str]) -> xr.Dataset:
    if label not in draw["language"].values:
        known = ", ".join(map(str, draw["language"].values))
        raise InputError(f"The fit has the languages {known}, but not '{label}'.")
    finals = {text: pairs.spelling.read(text)[-1] for text in pairs.tests}
    stems = [text for text, final in finals.items() if final in draw["final"].values]
    own = draw.sel(language=label, final=[finals[text] for text in stems])
    share, changed = (own[name].values[:, None] for name in RATES)
    is_i = np.array(suffixes) == "i"
    share_of_other = (1 - share) / max(len(suffixes) - 1, 1)
    rates = [np.where(is_i, share, share_of_other), is_i * changed]
    return xr.Dataset(
        {name: (("stem", "suffix"), rate) for name, rate in zip(RATES, rates, strict=True)},
        {"stem": stems, "suffix": suffixes},
    )
