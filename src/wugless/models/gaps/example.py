"""A small table on which `wugless calibrate` tests the model."""

from wugless.models.core.example import verbs
from wugless.models.gaps.model import Gaps

EXAMPLES = {"gaps": lambda: (Gaps(), verbs())}
