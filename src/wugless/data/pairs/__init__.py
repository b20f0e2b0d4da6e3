"""Pairs of related words."""
