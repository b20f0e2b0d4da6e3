"""A small table on which `wugless calibrate` tests the model."""

from wugless.models.core.example import trials
from wugless.models.experiment.model import Experiment

EXAMPLES = {"experiment": lambda: (Experiment(), trials(12))}
