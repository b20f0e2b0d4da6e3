from . import data as data
from . import learners as learners
from . import report as report
from .errors import InputError as InputError
