"""The OpenCorpora dictionary, through pymorphy3."""

from typing import TYPE_CHECKING

from wugless.errors import InputError

if TYPE_CHECKING:
    from pymorphy3 import MorphAnalyzer


def analyzer() -> MorphAnalyzer:
    """An analyzer that gives the dictionary's readings and guesses none."""
    try:
        from pymorphy3 import MorphAnalyzer, units
    except ImportError:
        raise InputError(
            "The Russian dictionary is not installed. In your copy of wugless, run "
            "pip install '.[russian]'."
        ) from None
    return MorphAnalyzer(units=[units.DictionaryAnalyzer()], probability_estimator_cls=None)
