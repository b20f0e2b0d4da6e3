"""The analyses of Daland, Sims & Pierrehumbert (2007)."""
