"""A small table on which `wugless calibrate` tests the model."""

from wugless.data import paper_design
from wugless.learners import MGL, forecast
from wugless.models.core.example import trials
from wugless.models.responding.model import Responding

EXAMPLES = {"compare": lambda: (Responding(), forecast(trials(24), MGL(), [paper_design(24)]))}
