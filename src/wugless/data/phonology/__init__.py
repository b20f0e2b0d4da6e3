"""Segments, features and spellings."""
