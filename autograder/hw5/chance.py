"""Statistical tests that a right answer all but never fails.

Each rests on an inequality that holds at every sample size, and rejects a right answer with probability at most RISK.
One submission meets fewer than 100 of them, so its chance of a false rejection is below one in ten million.
"""

import math

import numpy as np

RISK = 1e-9
_LIMIT = math.log(2 / RISK)


def generator(rng):
    """A fresh one, to hand to the student."""
    return np.random.default_rng(rng.integers(2**63))


def is_plausible(count, trials, chance):
    """Chernoff's bound on both tails. By Hoeffding (1963), it also holds for draws without replacement."""
    sides = (count, chance), (trials - count, 1 - chance)
    return sum(seen * math.log(seen / (trials * p)) for seen, p in sides if seen) <= _LIMIT


def is_uniform(values):
    """On [0, 1], by the Dvoretzky-Kiefer-Wolfowitz inequality with Massart's constant."""
    n = len(values)
    if not n:
        return True
    above = np.sort(values) - np.arange(n) / n
    return max(above.max(), 1 / n - above.min()) <= math.sqrt(_LIMIT / (2 * n))
