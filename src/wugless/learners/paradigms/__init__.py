"""The learner of paradigms of Daland, Sims & Pierrehumbert (2007)."""
