"""Each claim of the two papers, with what was published and how we estimate it."""
