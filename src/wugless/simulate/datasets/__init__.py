"""Simulated corpora, loanwords and subjects."""
