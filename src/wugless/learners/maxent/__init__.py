"""Maximum Entropy Harmonic Grammar (Goldwater & Johnson 2003), without MCMC."""
