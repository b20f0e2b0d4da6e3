"""A small table on which `wugless calibrate` tests the model."""

from wugless.models.core.example import verbs
from wugless.models.paradigms.model import Paradigms

EXAMPLES = {"paradigms": lambda: (Paradigms(), verbs())}
