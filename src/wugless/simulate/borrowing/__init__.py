"""Generations of speakers whose lexicon takes in loans."""
