"""References and sentences that several reports share."""

from wugless.data.catalogue import DATASETS
from wugless.data.counts.counts import Counts
from wugless.data.counts.gap_rule import GapRule

KAPATSINSKI = (
    "Kapatsinski, V. 2010. Velar palatalization in Russian and artificial grammar: constraints on "
    "models of morphophonology. Laboratory Phonology."
)
DALAND = (
    "Daland, R., A. D. Sims & J. Pierrehumbert. 2007. Much ado about nothing: a social network "
    "model of Russian paradigmatic gaps. Proceedings of the 45th Annual Meeting of the Association "
    "for Computational Linguistics."
)
GOLDWATER = (
    "Goldwater, S. & M. Johnson. 2003. Learning OT constraint rankings using a maximum entropy "
    "model. Proceedings of the Stockholm Workshop on Variation within Optimality Theory: 111–120."
)
LKJ = (
    "Lewandowski, D., D. Kurowicka & H. Joe. 2009. Generating random correlation matrices based on "
    "vines and extended onion method. Journal of Multivariate Analysis 100: 1989–2001."
)
GENERATED = "These words are generated, not attested: the results show what the learner does."
SIMULATED = "SIMULATED DATA: these results are no evidence about any language."


def describe_counts(counts: Counts) -> str:
    """The sentences on the data, for a methods paragraph."""
    text = f"The data were counts of {len(counts.cells)} cells of {len(counts):,} lexemes"
    known = DATASETS.get(counts.source)
    text += f". Source: {known.credit}." if known else f" ({counts.source})."
    if counts.simulated:
        text += " They were SIMULATED."
    if counts.floor > 1:
        text += f" Counts under {counts.floor} were treated as censored."
    if counts.unknown.any():
        text += " Cells that were not counted were treated as missing."
    if (counts.shared & ~counts.unknown).any():
        text += " A count shared with a homograph was treated as an upper bound."
    if counts.syncretic.any():
        text += " Of syncretic cells, only the sum was taken as known."
    return text


def describe_rule(rule: GapRule) -> str:
    return (
        f"over {rule.min_tokens:g} tokens, under {100 * rule.max_third:g}% of them third person "
        f"and under {100 * rule.max_share:g}% in the cell"
    )
