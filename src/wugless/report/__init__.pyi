from .fits import of_fit as of_fit
from .page import Report as Report
