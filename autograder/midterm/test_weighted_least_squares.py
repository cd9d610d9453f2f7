import numpy as np
import pytest

from autograder.edges import TINY
from lingrade.suite import alternative, mistake, valid_input

pytestmark = pytest.mark.exercise("weighted_least_squares")


def problem(data, shape):
    X, y = data.regression(shape, noise=3)
    return X, y, data.rng.uniform(0.2, 4, len(y))


@pytest.mark.weight(2)
def test_weights(check, data):
    """Finds the `w` of the weighted fit."""
    for shape in ("several features", "one feature"):
        check.part("w").matches_reference(*problem(data, shape))


@pytest.mark.weight(2)
def test_model(check, data):
    """Finds both `w` and `b`."""
    for shape in ("several features", "one feature"):
        check.matches_reference(*problem(data, shape))


def test_ignored_rows(check, data, rng):
    """Ignores the rows whose `c` is 0, but not those whose `c` is tiny."""
    for shape in ("several features", "one feature"):
        X, y, c = problem(data, shape)
        c[rng.choice(len(c), 2, replace=False)] = 0
        check.matches_reference(X, y, c)
    X, y, c = problem(data, "several features")
    c[:4] = 4 * TINY
    check.matches_reference(X, y, c)


@valid_input("weighted_least_squares")
def has_one_solution(X, y, c):
    A = np.column_stack([X, np.ones(len(X))])
    return c.min() >= 0 and np.linalg.cond(A.T * c @ A) < 1e6


@mistake(
    "weighted_least_squares",
    "This is the homework's `normal_equation`: `c` has no effect. Both sides of the equation need `C`.",
)
def as_in_the_homework(X, y, c):
    A = np.column_stack([X, np.ones(len(X))])
    theta = np.linalg.solve(A.T @ A, A.T @ y)
    return theta[:-1], theta[-1]


@mistake(
    "weighted_least_squares",
    "Each row counts `c²` times. Rows that are multiplied by `c` get squared, so they need `sqrt(c)`.",
)
def importances_squared(X, y, c):
    A = np.column_stack([X, np.ones(len(X))])
    C = np.diag(c**2)
    theta = np.linalg.solve(A.T @ C @ A, A.T @ C @ y)
    return theta[:-1], theta[-1]


@mistake("weighted_least_squares", "Each row counts `sqrt(c)` times. The diagonal of `C` is `c` itself.")
def root_of_importances(X, y, c):
    A = np.column_stack([X, np.ones(len(X))])
    C = np.diag(np.sqrt(c))
    theta = np.linalg.solve(A.T @ C @ A, A.T @ C @ y)
    return theta[:-1], theta[-1]


@mistake("weighted_least_squares", "`C` is missing on the right-hand side, which is `A.T @ C @ y`.")
def only_the_left_is_weighted(X, y, c):
    A = np.column_stack([X, np.ones(len(X))])
    C = np.diag(c)
    theta = np.linalg.solve(A.T @ C @ A, A.T @ y)
    return theta[:-1], theta[-1]


@mistake("weighted_least_squares", "`C` is missing on the left-hand side, which is `A.T @ C @ A`.")
def only_the_right_is_weighted(X, y, c):
    A = np.column_stack([X, np.ones(len(X))])
    C = np.diag(c)
    theta = np.linalg.solve(A.T @ A, A.T @ C @ y)
    return theta[:-1], theta[-1]


@mistake("weighted_least_squares", "The fit has no intercept. Append a column of ones to `X`.")
def no_intercept(X, y, c):
    C = np.diag(c)
    return np.linalg.solve(X.T @ C @ X, X.T @ C @ y), 0.0


@mistake(
    "weighted_least_squares", "`b` is taken from the wrong end of `theta`. It is at the place of the column of ones."
)
def intercept_from_the_wrong_end(X, y, c):
    A = np.column_stack([X, np.ones(len(X))])
    C = np.diag(c)
    theta = np.linalg.solve(A.T @ C @ A, A.T @ C @ y)
    return theta[1:], theta[0]


@alternative("weighted_least_squares")
def by_weighted_centring(X, y, c):
    means, target = np.average(X, axis=0, weights=c), np.average(y, weights=c)
    w = np.linalg.lstsq((X - means) * np.sqrt(c)[:, None], (y - target) * np.sqrt(c))[0]
    return w, target - means @ w
