"""The Minimal Generalization Learner (Albright & Hayes 2003, Cognition 90: 119–161)."""
