"""Which shrunk inputs the statements still cover, and what is wrong with a log-loss of certain predictions."""

import numpy as np

from autograder.hw3.margins import margins_met, updates_made
from autograder.hw3.test_log_loss import GREATEST_PRICE, LEAST_PRICE
from lingrade.suite import objection, valid_input


def signs_are_sure(scores, *terms):
    """A score near 0 has the sign of its rounding noise, unless its terms are eighths, which add up exactly."""
    return np.all(np.abs(scores) > 1e-6) or all(np.all(np.multiply(term, 8) % 1 == 0) for term in terms)


def is_worth_fitting(X, y):
    """Both labels occur, and no row is repeated."""
    return np.ptp(y) > 0 and len(np.unique(X, axis=0)) == len(X)


@valid_input("predict_sign")
def sides_are_sure(X, w, b):
    return signs_are_sure(X @ w + b, X, w, b)


@valid_input("signed_distance")
def has_a_boundary(X, w, b):
    return w.any() and sides_are_sure(X, w, b)


@valid_input("perceptron_update")
def side_is_sure(x, y, w, b, lr):
    return sides_are_sure(x, w, b)


@valid_input("perceptron_fit")
def every_update_is_sure(X, y, lr, max_epochs):
    # The very first score is exactly 0 in any arithmetic.
    return is_worth_fitting(X, y) and signs_are_sure(margins_met(X, y, max_epochs).ravel()[1:], X, lr)


@valid_input("pocket_fit")
def every_count_is_sure(X, y, lr, max_epochs):
    return is_worth_fitting(X, y) and signs_are_sure(updates_made(X, y, max_epochs)[1], X, lr)


@valid_input("logistic_gradient")
def is_one_row_or_a_table(X, y, w, b):
    return len(y) == 1 or is_worth_fitting(X, y)


@valid_input("logistic_fit")
def is_a_table(X, y, lr, n_steps):
    return is_worth_fitting(X, y)


def loss_of_the_rest(y_true, p):
    """The loss without the rows that are certain and wrong, and their share."""
    likelihoods = np.where(y_true == 1, p, 1 - p)
    return -np.log(likelihoods[likelihoods > 0]).sum() / len(p) + 0.0, np.mean(likelihoods == 0)


@objection("log_loss", given=loss_of_the_rest, public=True)
def fits_no_epsilon(loss, y_true, p, parts):
    if not np.isfinite(loss):
        return "The result must be finite, even where `p` is exactly 0 or 1."
    rest, share_wrong = parts
    low, high = rest + share_wrong * LEAST_PRICE, rest + share_wrong * GREATEST_PRICE
    slack = 2e-5 * rest + 2e-6  # twice that of the tests, as fewer rows average out less
    if low - slack <= loss <= high + slack:
        return None
    if share_wrong:
        return (
            "A row that is certain and wrong pays `-log(epsilon)`, so with any allowed epsilon the result lies "
            f"between {low:.3g} and {high:.3g}."
        )
    return f"With any allowed epsilon, the result is within {slack:.6f} of {rest:.7g}."
