"""Hierarchical regression, written once for the rates, loans and experiment models."""
