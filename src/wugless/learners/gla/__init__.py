"""The Gradual Learning Algorithm (Boersma 1997; Boersma & Hayes 2001)."""
