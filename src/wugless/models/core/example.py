"""Small tables that several models are calibrated on."""

from wugless.data.catalogue import load
from wugless.data.counts.counts import Counts
from wugless.data.experiments.design import paper_design
from wugless.data.experiments.trials import Trials
from wugless.simulate.datasets.population import Population
from wugless.simulate.datasets.subjects import experiment


def verbs() -> Counts:
    """Every twentieth verb of the Russian National Corpus."""
    return load("rnc-verbs").take(slice(None, None, 20))


def trials(items: int) -> Trials:
    """A simulated experiment with six subjects in each language."""
    return experiment(Population.stated(), paper_design(items), subjects=6, seed=1)
