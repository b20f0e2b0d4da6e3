from .analogy import Analogy as Analogy
from .analogy import expected_paradigms as expected_paradigms
from .paradigm import Centre as Centre
from .paradigm import map_paradigms as map_paradigms
from .paradigm import prior_counts as prior_counts
from .similarity import similarity as similarity
