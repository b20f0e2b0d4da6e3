"""Planning an experiment: its power, and its languages."""
