"""Subjects who respond by one learner's grammar."""
