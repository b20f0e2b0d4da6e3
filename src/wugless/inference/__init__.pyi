from .calibration import calibrate as calibrate
from .calibration_result import Calibration as Calibration
from .checks import Check as Check
from .comparison import compare as compare
from .diagnostics import Diagnosis as Diagnosis
from .result import Fit as Fit
from .result import load as load
from .sampling import fit as fit
