from .page import Report as Report
from .fits import of_fit as of_fit
