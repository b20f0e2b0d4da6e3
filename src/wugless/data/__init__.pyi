from .catalogue import datasets as datasets
from .catalogue import load as load
from .counts import Counts as Counts
from .counts_table import read_counts as read_counts
from .counts_table import write_counts as write_counts
from .gap_rule import GapRule as GapRule
from .tally import count_list as count_list
