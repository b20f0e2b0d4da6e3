"""Each claim of both papers, judged from the studies' tables."""
