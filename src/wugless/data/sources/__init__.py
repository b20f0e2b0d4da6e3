"""Corpora, lists and lexicons, from which counts are made."""
