"""Generations of speakers who learn paradigms from each other."""
