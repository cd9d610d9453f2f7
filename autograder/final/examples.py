"""Which shrunk inputs the questions still cover."""

import numpy as np

from autograder.final.test_margins import leads
from lingrade.suite import valid_input


@valid_input("presence_probs")
def holds_counts(X, y, alpha):
    return alpha > 0 and X.min() >= 0 and not np.any(X % 1)


@valid_input("nearest_mean")
def has_one_nearest_mean(X_train, y_train, X):
    distances = [np.linalg.norm(X - X_train[y_train == c].mean(axis=0), axis=1) for c in set(y_train)]
    return len(distances) > 1 and np.diff(np.sort(distances, axis=0)[:2], axis=0).min() > 1e-6


@valid_input("f_beta")
def has_a_positive_beta(y_true, y_pred, beta):
    return beta > 0


@valid_input("tempered_softmax")
def has_a_stated_temperature(scores, T):
    return scores.shape[1] > 1 and 0.1 <= T <= 10


@valid_input("smoothed_cross_entropy")
def holds_probabilities(y_true, P, eps):
    return 0 < eps < 1 and y_true.max() < P.shape[1] > 1 and P.min() > 0 and np.allclose(P.sum(axis=1), 1)


@valid_input("ovr_or_abstain")
def has_no_lead_near_the_gap(X, W, b, gap):
    is_exact = not any(np.any(values % 1) for values in (X, W, b))
    return len(b) > 1 and gap > 0 and (is_exact or np.abs(leads(X, W, b) - gap).min() > 1e-6)


@valid_input("running_log_loss")
def keeps_scores_moderate(X, y, lr):
    return 0 < lr <= 1 and np.abs(X).max() <= 2


@valid_input("updates_per_row")
def scores_exactly(X, y, n_epochs):
    """Rounding could put a score of 0 on either side, unless the rows are in quarters or not rounded at all."""
    return n_epochs >= 1 and (not np.any(X * 4 % 1) or np.all(X.round(6) != X))


@valid_input("forecast_error")
def has_a_single_first_fit(X, y, start):
    return X.shape[1] < start < len(y) and np.linalg.cond(np.column_stack([X, np.ones(len(X))])[:start]) < 1e4


@valid_input("ridge_training_errors")
def has_positive_penalties(X, y, lams):
    return lams.min() > 0


CLEAR = 1e-6  # no rounding bridges a gap this wide


def are_apart(values):
    return bool(np.all(np.diff(np.sort(values)) > CLEAR))


@valid_input("distance_weighted_vote")
def has_no_tie(X_train, y_train, x, k):
    distances = np.linalg.norm(X_train - x, axis=1)
    if not (1 <= k <= len(distances) and are_apart([0, *distances])):
        return False
    nearest = np.argsort(distances)[:k]
    totals = np.bincount(y_train[nearest], 1 / distances[nearest])
    return are_apart(totals[totals > 0])


@valid_input("radius_regress")
def is_clear_of_the_radius(X_train, y_train, x, radius):
    distances = np.linalg.norm(X_train - x, axis=1)
    is_exact = not np.any(np.append(X_train, [*x, radius]) % 1)
    return radius > 0 and are_apart(np.sort(distances)[:2]) and (is_exact or np.abs(distances - radius).min() > CLEAR)


@valid_input("cheapest_threshold")
def has_increasing_thresholds(y_true, p, thresholds, miss_cost):
    return miss_cost > 0 and bool(np.all(np.diff(thresholds) > 0))
