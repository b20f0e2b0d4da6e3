"""A prior that the user set must have an effect."""

from typing import Any

from wugless import models
from wugless.errors import InputError
from wugless.models.core.model import Model
from wugless.models.core.priors import Prior
from wugless.models.regression.model import Multilevel


def refuse_unused_priors(model: Model, data: Any) -> None:
    """Raise if a prior was replaced whose parameter the model does not have on these data.

    A regression without groups has no `sd`, for instance, and `gaps` without a grouping has no
    `group_sd`.

    Parameters
    ----------
    model
        A spec, as its `resolved` returns it.
    data
        The data, as the spec's `prepared` returns them.
    """
    name = type(model).__name__
    if isinstance(model, Multilevel) and _has_idle_lkj(model, data):
        raise InputError(f"lkj would have no effect: this {name} model has no correlations.")
    replaced = [
        parameter
        for parameter, default in model.default_priors.items()
        if model.priors[parameter] != str(Prior.parse(default))
    ]
    if not replaced:
        return
    used = _priors_in_use(model, data)
    for parameter in replaced:
        if parameter not in used:
            others = ", ".join(other for other in model.priors if other in used)
            raise InputError(
                f"The prior for {parameter} would have no effect: with these data and settings, "
                f"{name} has no such parameter. Its priors are for: {others or '(none)'}."
            )


def _has_idle_lkj(model: Multilevel, data: Any) -> bool:
    return model.lkj != type(model).lkj and "pair" not in model.design(data).coords


def _priors_in_use(model: Model, data: Any) -> set[str]:
    """`Model.prior` names each variable after its prior, so the built model shows them."""
    if isinstance(model, Multilevel) and type(model).build is Multilevel.build:
        return set(model.design(data).scalars["prior"])  # known without importing PyMC
    used = set(model.build(data).named_vars)
    if isinstance(model, models.MaxEnt):  # whose one variable, weight, has a prior for each kind
        by_kind = set(data.constraints) - set(model.constraint_priors)
        if by_kind & set(model.faithful):
            used.add("faithfulness")
        if by_kind - set(model.faithful):
            used.add("markedness")
    return used
