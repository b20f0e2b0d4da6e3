"""Suffix choice and palatalization in loanwords."""
