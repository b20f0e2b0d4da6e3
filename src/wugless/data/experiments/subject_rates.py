"""The rates that describe one subject of an experiment, in the order that arrays hold them."""

# The palatalizing suffix after other consonants and after velars; then, given that suffix, the
# palatalization of velars and of other consonants.
RATES = ("nonvelar_suffix", "velar_suffix", "palatalization", "nonvelar_palatalization")
