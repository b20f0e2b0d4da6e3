"""Bayesian Maximum Entropy Harmonic Grammar."""
