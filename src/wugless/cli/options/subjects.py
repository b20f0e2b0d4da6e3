"""The options of simulated subjects."""

from dataclasses import dataclass
from typing import Annotated

from wugless.cli.options.groups import OptionGroup, panel

_stated = panel("Stated effects (default: the paper's)")
_learner = panel("A learner's simulated subjects")


@dataclass(frozen=True, kw_only=True)
class Stated:
    palatalization: Annotated[
        tuple[float, float] | None, _stated("Of velars, in each language. Default: 0.67 0.38.")
    ] = None
    nonvelar_suffix: Annotated[
        tuple[float, float] | None, _stated("Use of -i after other consonants. Default: 0.3 0.67.")
    ] = None
    velar_suffix: Annotated[
        tuple[float, float] | None, _stated("Use of -i after velars. Default: 0.5 0.85.")
    ] = None
    palatalization_sd: Annotated[
        float | None, _stated("Between subjects, in log-odds. Default: 2.5.")
    ] = None
    suffix_sd: Annotated[float | None, _stated("The same for use of -i. Default: 1.3.")] = None
    correlation: Annotated[float | None, _stated("Of a subject's two rates. Default: -0.65.")] = (
        None
    )


@dataclass(frozen=True, kw_only=True)
class Responding:
    lapse: Annotated[float | None, _learner("The share of random responses. Default: 0.05.")] = None
    temperature: Annotated[float | None, _learner("Under 1 sharpens choices. Default: 1.")] = None
    spread: Annotated[float | None, _learner("Between subjects, in log-odds. Default: 0.5.")] = None


with_stated = OptionGroup(Stated).add_to
with_responding = OptionGroup(Responding).add_to
