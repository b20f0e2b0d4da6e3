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
    """`constraints` are for the last two: by default those of the paper's Tables 2–3."""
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
    if odd := [name for name in wanted if name not in known]:
        raise unknown("learner", odd[0], known)
    return {name: known[name] for name in wanted}
