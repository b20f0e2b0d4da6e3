"""Changes of variables that make the posterior easier to sample, and leave the model as it is."""

from pymc.distributions.transforms import LogExpM1


class Softplus(LogExpM1):
    """For a hierarchical scale. Unlike a log, it puts no steep wall at large values."""

    name = "softplus"  # PyMC misreads its own name for this, which has underscores
