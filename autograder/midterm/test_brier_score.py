import numpy as np
import pytest

from autograder.midterm.tables import labelled_table
from lingrade.suite import alternative, mistake, valid_input

pytestmark = pytest.mark.exercise("brier_score")


def problem(data, n, d):
    return *labelled_table(data, n, d, (-1, 1)), data.numbers(d, 0.4, 1), data.numbers(low=0.4, high=1)


def test_score(check, data):
    """Gives the mean squared gap between probabilities and outcomes."""
    for n, d in ((8, 2), (13, 4)):
        check.matches_reference(*problem(data, n, d))


def test_shapes(check, data):
    """Copes with one feature, with more features than rows, and with probabilities as good as 0 or 1."""
    for n, d in ((7, 1), (4, 6)):
        check.matches_reference(*problem(data, n, d))
    *_, w, b = problem(data, 4, 1)
    check.matches_reference(np.array([[60], [-60], [60], [0.5]]) / w, np.array([1, 1, -1, -1]), w, b)


@valid_input("brier_score")
def has_signed_labels(X, y, w, b):
    return set(y) <= {-1, 1}


@mistake("brier_score", "`b` is added to every weight. The score is `X @ w + b`.")
def intercept_in_the_weights(X, y, w, b):
    scores = X @ (w + b)
    p = 1 / (1 + np.exp(-scores))
    outcomes = (y + 1) / 2
    residuals = p - outcomes
    total = np.sum(residuals**2)
    return total / X.shape[0]


@mistake("brier_score", "The sigmoid's exponent has the wrong sign, so `p` is the probability of the label -1.")
def exponent_without_minus(X, y, w, b):
    scores = X @ w + b
    p = 1 / (1 + np.exp(scores))
    outcomes = (y + 1) / 2
    residuals = p - outcomes
    total = np.sum(residuals**2)
    return total / X.shape[0]


@mistake("brier_score", "Only the 1 is halved, so the outcomes are -0.5 and 1.5. They are `(y + 1) / 2`.")
def outcomes_without_brackets(X, y, w, b):
    scores = X @ w + b
    p = 1 / (1 + np.exp(-scores))
    outcomes = y + 1 / 2
    residuals = p - outcomes
    total = np.sum(residuals**2)
    return total / X.shape[0]


@mistake("brier_score", "The residuals are summed and then squared, so they cancel. Square them first.")
def squares_the_sum(X, y, w, b):
    scores = X @ w + b
    p = 1 / (1 + np.exp(-scores))
    outcomes = (y + 1) / 2
    residuals = p - outcomes
    total = np.sum(residuals) ** 2
    return total / X.shape[0]


@mistake("brier_score", "The total is divided by the number of features. n is the number of rows, `X.shape[0]`.")
def divides_by_d(X, y, w, b):
    scores = X @ w + b
    p = 1 / (1 + np.exp(-scores))
    outcomes = (y + 1) / 2
    residuals = p - outcomes
    total = np.sum(residuals**2)
    return total / X.shape[1]


@alternative("brier_score")
def by_the_chance_of_error(X, y, w, b):
    return np.mean((1 + np.exp(y * (X @ w + b))) ** -2)
