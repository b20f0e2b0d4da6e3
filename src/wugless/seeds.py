"""Seeds that can be recorded, so that any result can be repeated."""

import secrets

from wugless.errors import InputError

SEEDS = 2**31  # a seed that is drawn is below this


def resolve_seed(seed: int | None) -> int:
    """The seed itself, or a fresh one for None."""
    if seed is None:
        return secrets.randbelow(SEEDS)
    if not 0 <= seed < 2**63:
        raise InputError(f"The seed must be between 0 and 2^63 − 1, not {seed}.")
    return int(seed)
