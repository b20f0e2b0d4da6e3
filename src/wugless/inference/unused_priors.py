"""A prior that the user set must have an effect."""

from wugless.errors import InputError
from wugless.models.core.model import Model
from wugless.models.core.priors import Prior


def refuse_unused_priors(model: Model, data: object) -> None:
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
    replaced = [
        parameter
        for parameter, default in model.default_priors.items()
        if model.priors[parameter] != str(Prior.parse(default))
    ]
    used = model.priors_in_use(data)
    for parameter in replaced:
        if parameter not in used:
            others = ", ".join(other for other in model.priors if other in used)
            raise InputError(
                f"The prior for {parameter} would have no effect: with these data and settings, "
                f"{name} has no such parameter. Its priors are for: {others or '(none)'}."
            )
