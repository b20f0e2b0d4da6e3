"""Priors as plain values that can be printed, parsed, saved and replaced."""

import math
import re
from dataclasses import dataclass
from typing import Self

import pymc as pm
from pymc.logprob.transforms import Transform

from wugless.errors import InputError, unknown
from wugless.models.core.ops import Tensor

_REAL = {
    "Normal": ("mu", "sigma"),
    "StudentT": ("nu", "mu", "sigma"),
    "Logistic": ("mu", "s"),
    "Laplace": ("mu", "b"),
    "ZeroSumNormal": ("sigma",),
}
_POSITIVE = {
    "HalfNormal": ("sigma",),
    "HalfStudentT": ("nu", "sigma"),
    "HalfCauchy": ("beta",),
    "Exponential": ("lam",),
    "LogNormal": ("mu", "sigma"),
    "Gamma": ("alpha", "beta"),
}
_FAMILIES = _REAL | _POSITIVE


@dataclass(frozen=True)
class Prior:
    """A PyMC distribution with fixed parameters.

    Parameters
    ----------
    family
        The distribution's name in PyMC, such as "Normal" or "HalfCauchy".
    parameters
        Its parameters, in PyMC's order.
    """

    family: str
    parameters: tuple[float, ...]

    def __post_init__(self) -> None:
        names = _parameter_names(self.family)
        if len(self.parameters) != len(names):
            raise InputError(f"The prior {self.family} takes {', '.join(names)}.")
        for name, value in zip(names, self.parameters, strict=True):
            if not math.isfinite(value) or (name != "mu" and value <= 0):
                raise InputError(f"{name} cannot be {value} in the prior {self.family}.")

    @classmethod
    def parse(cls, text: str) -> Self:
        """The prior that `text` writes as ``Normal(0, 1)`` or ``Normal(mu=0, sigma=1)``."""
        match = re.fullmatch(r"\s*(\w+)\s*\((.*)\)\s*", text)
        if not match:
            raise InputError(f"A prior is written like Normal(0, 1), not '{text}'.")
        names = _parameter_names(match[1])
        arguments = [argument.rpartition("=") for argument in match[2].split(",")]
        given = {}
        for position, (name, _, value) in zip(names, arguments, strict=False):
            name = name.strip() or position
            if name not in names:
                raise unknown(f"parameter of {match[1]}", name, names)
            try:
                given[name] = float(value)
            except ValueError:
                raise InputError(
                    f"'{value.strip()}' in the prior {text} is not a number."
                ) from None
        if not len(given) == len(arguments) == len(names):
            raise InputError(f"The prior {match[1]} takes {', '.join(names)}.")
        return cls(match[1], tuple(given[name] for name in names))

    @property
    def positive(self) -> bool:
        return self.family in _POSITIVE

    @property
    def keywords(self) -> dict[str, float]:
        return dict(zip(_FAMILIES[self.family], self.parameters, strict=True))

    def variable(
        self,
        name: str,
        *,
        dims: str | tuple[str, ...] | None = None,
        shape: int | tuple[int, ...] | None = None,
        transform: Transform | None = None,
    ) -> Tensor:
        """Add a variable with this prior to the open `pm.Model`. See `Model.prior`."""
        if self.family == "ZeroSumNormal" and dims is None and shape is None:
            raise InputError(f"{name} is a single number, so its prior cannot be {self}.")
        scale = {"default_transform": transform} if transform else {}
        return getattr(pm, self.family)(name, **self.keywords, dims=dims, shape=shape, **scale)

    def __str__(self) -> str:
        return f"{self.family}({', '.join(f'{k}={v:.15g}' for k, v in self.keywords.items())})"


def _parameter_names(family: str) -> tuple[str, ...]:
    if family not in _FAMILIES:
        raise unknown("distribution", family, _FAMILIES)
    return _FAMILIES[family]
