"""Tables as people save them: reading, and writing so that text stays text."""
