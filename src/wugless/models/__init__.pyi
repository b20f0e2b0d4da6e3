from .base import Model as Model
from .gaps import Gaps as Gaps
from .paradigms import Paradigms as Paradigms
from .priors import Prior as Prior
