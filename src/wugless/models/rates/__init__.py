"""Logistic regression from a formula."""
