"""Tables of payments for `flag_frauds`, and what flags on them cost. The notebook has the same generator and score.

Luck is kept out in four ways. Flags are charged their expected cost under the true probabilities, not for drawn labels.
That is divided by the least possible, over a batch of tables. Training labels are drawn so that each range of risk has
its fair number of frauds. And a batch is drawn again if it brings a usual approach near to a bar.
"""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from reference.imbalance import ALARM_COST, MISS_COST, balanced_class_weights, fraud_probability, weighted_fit

N_TABLES = 12
LOW_BAR, TOP_BAR = 2.0, 1.2  # as the statement says
BREAK_EVEN = ALARM_COST / (ALARM_COST + MISS_COST)


class Table(NamedTuple):
    X_train: np.ndarray
    y_train: np.ndarray
    X_new: np.ndarray
    p_new: np.ndarray  # the true probabilities


def draw_table(rng):
    n, m, d = rng.integers(450, 551), rng.integers(200, 251), rng.integers(2, 4)
    Z, direction = rng.normal(size=(n + m, d)), rng.normal(size=d)
    p = fraud_probability(Z, rng.uniform(4, 4.5) * direction / np.linalg.norm(direction), rng.uniform(-5.7, -4.2))
    X = np.round(Z * rng.uniform(0.7, 1.5, d) + rng.uniform(-1, 1, d), 2)
    # Systematic sampling: each row is a fraud with its own probability, but frauds cannot bunch by chance.
    by_risk, y = np.argsort(p[:n]), np.empty(n, dtype=int)
    y[by_risk] = np.diff(np.floor(np.cumsum(p[by_risk]) + rng.random()), prepend=0)
    return Table(X[:n], y, X[n:], p[n:])


def cost_ratio(flags, p):
    """The expected cost of the flags, over the least possible."""
    if_flagged, if_passed = ALARM_COST * (1 - p), MISS_COST * p
    return np.where(flags, if_flagged, if_passed).sum() / np.minimum(if_flagged, if_passed).sum()


def usual_flags(X_train, y_train, X_new):
    """By the approaches that come nearest to a bar, in the order of `CLEAR`."""
    plain = weighted_fit(X_train, y_train, np.ones(len(y_train)))
    p = fraud_probability(X_new, *plain)
    thresholds = np.arange(1, 51) / 100
    flagged = fraud_probability(X_train, *plain) >= thresholds[:, None]
    cheapest = thresholds[np.argmin(MISS_COST * (~flagged @ y_train) + ALARM_COST * (flagged @ (1 - y_train)))]
    balanced = fraud_probability(X_new, *weighted_fit(X_train, y_train, balanced_class_weights(y_train)[y_train]))
    return np.array([p > BREAK_EVEN, p >= cheapest, balanced > BREAK_EVEN, balanced > 0.5, np.ones(len(p))])


# Where each must lie: a derived threshold, a searched one, balancing and a derived one, balancing alone, flagging all.
CLEAR = np.array([(1, 1.04), (1, 1.07), (1.25, 1.8), (1.3, 1.7), (2.2, np.inf)])


@lru_cache(maxsize=32)  # every submission meets the same tables
def fair_batch(seed):
    rng = np.random.default_rng(seed)
    while True:  # most batches will do
        tables = tuple(draw_table(rng) for _ in range(N_TABLES))
        p = np.concatenate([table.p_new for table in tables])
        ratios = [cost_ratio(flags, p) for flags in np.hstack([usual_flags(*table[:3]) for table in tables])]
        if np.all((CLEAR[:, 0] <= ratios) & (ratios <= CLEAR[:, 1])):
            return tables
