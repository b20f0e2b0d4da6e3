from .base import Model as Model
from .gaps import Gaps as Gaps
from .paradigms import Paradigms as Paradigms
from .priors import Prior as Prior
from .experiment import Experiment as Experiment
from .loans import Loans as Loans
from .rates import Rates as Rates
