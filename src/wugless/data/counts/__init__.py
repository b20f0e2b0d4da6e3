"""Token counts of lexemes by paradigm cell."""
