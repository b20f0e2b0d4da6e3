"""Learners by the names that commands use."""

from collections.abc import Iterable, Sequence

from wugless.data.tableaux.constraints import Constraint
from wugless.errors import unknown
from wugless.learners.gla.learner import GLA
from wugless.learners.grammar import PairLearner
from wugless.learners.maxent.learner import HarmonicGrammar
from wugless.learners.mgl.learner import MGL
from wugless.learners.schemas import Schemas

RIVALS = ("mgl", "schemas", "harmonic-grammar")


def named_learners(
    names: Iterable[str] = RIVALS, constraints: Sequence[Constraint] | str | None = "general"
) -> dict[str, PairLearner]:
    """Learners by the names that commands use.

    Parameters
    ----------
    names
        Any of "mgl", "mgl-summed", "mgl-two-stages", "schemas", "conditional-schemas",
        "harmonic-grammar" and "gla".
    constraints
        For the last two, as in `GLA`. By default, those of Tables 2–3 of Kapatsinski (2010).

    Returns
    -------
    dict
        Each learner by its name in lower case, in the order given.
    """
    known: dict[str, PairLearner] = {
        "mgl": MGL(),
        "mgl-summed": MGL(choice="summed"),
        "mgl-two-stages": MGL(stages=2),
        "schemas": Schemas(),
        "conditional-schemas": Schemas(conditional=True),
        "harmonic-grammar": HarmonicGrammar(constraints=constraints),
        "gla": GLA(constraints=constraints, decision="hg", choice="harmony", temperature=2),
    }
    wanted = [name.lower() for name in names]
    for name in wanted:
        if name not in known:
            raise unknown("learner", name, known)
    return {name: known[name] for name in wanted}
