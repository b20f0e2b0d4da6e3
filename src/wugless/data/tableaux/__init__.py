"""Tableaux, their constraints and their file formats."""
