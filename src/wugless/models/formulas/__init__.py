"""lme4-style formulas."""
