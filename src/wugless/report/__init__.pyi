from .fits import of_fit as of_fit
from .generations import of_sweep as of_sweep
from .grammars import rules_report as rules_report
from .grammars import schemas_report as schemas_report
from .grammars import training_report as training_report
from .page import Report as Report
from .replication import of_replication as of_replication
