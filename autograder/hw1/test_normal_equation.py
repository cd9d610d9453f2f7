import numpy as np
import pytest

from lingrade.suite import alternative, mistake

pytestmark = pytest.mark.exercise("normal_equation")


def check_part(check, data, part):
    for noise in (1.0, 3.0):
        check.part(part).matches_reference(*data.regression("several features", noise))


@pytest.mark.weight(2)
def test_weights(check, data):
    """Finds the weights `w` of least squared error."""
    check_part(check, data, "w")


def test_intercept(check, data):
    """Finds the intercept `b` of least squared error, as a single number."""
    check_part(check, data, "b")


def test_one_feature(check, data):
    """Fits a straight line, with `w` of shape `(1,)`, when there is one feature."""
    for noise in (0.0, 1.0):
        check.matches_reference(*data.regression("one feature", noise))


@mistake(
    "normal_equation",
    "No intercept is fitted, so the plane is forced through the origin. Add a column of ones to `X`.",
)
def no_intercept(X, y):
    return np.linalg.solve(X.T @ X, X.T @ y), 0.0


@mistake(
    "normal_equation",
    "`w` is fitted without an intercept and `b` is worked out afterwards. They depend on each other: add a "
    "column of ones and solve for both at once.",
)
def intercept_afterwards(X, y):
    w = np.linalg.solve(X.T @ X, X.T @ y)
    return w, np.mean(y - X @ w)


@mistake(
    "normal_equation",
    "The column of ones comes first, but `b` is read from the last entry of the solution. The intercept is "
    "where its column is.",
)
def ones_first_read_last(X, y):
    A = np.column_stack([np.ones(len(X)), X])
    theta = np.linalg.solve(A.T @ A, A.T @ y)
    return theta[:-1], theta[-1]


@mistake(
    "normal_equation",
    "The column of ones comes last, but `b` is read from the first entry of the solution. The intercept is "
    "where its column is.",
)
def ones_last_read_first(X, y):
    A = np.column_stack([X, np.ones(len(X))])
    theta = np.linalg.solve(A.T @ A, A.T @ y)
    return theta[1:], theta[0]


@mistake(
    "normal_equation",
    "`b` is the mean of `y`, which is the intercept only for centred features. For `X` as given, it is "
    "`y.mean() - X.mean(axis=0) @ w`.",
)
def intercept_of_centred_data(X, y):
    centred = X - X.mean(axis=0)
    return np.linalg.solve(centred.T @ centred, centred.T @ y), y.mean()


@mistake(
    "normal_equation",
    "`** -1` or `1 /` inverts each entry by itself, which is not the inverse of a matrix. Use `np.linalg.solve`.",
)
def entrywise_inverse(X, y):
    A = np.column_stack([X, np.ones(len(X))])
    theta = (A.T @ A) ** -1 @ A.T @ y
    return theta[:-1], theta[-1]


@mistake("normal_equation", "The right values come back as `(b, w)`. Return `(w, b)`.")
def swapped(X, y):
    A = np.column_stack([X, np.ones(len(X))])
    theta = np.linalg.solve(A.T @ A, A.T @ y)
    return theta[-1], theta[:-1]


@mistake(
    "normal_equation",
    "`b` is a slice, so an array of one entry. Index it, as in `theta[-1]`, to get a number.",
)
def intercept_as_slice(X, y):
    A = np.column_stack([X, np.ones(len(X))])
    theta = np.linalg.solve(A.T @ A, A.T @ y)
    return theta[:-1], theta[-1:]


@mistake("normal_equation", "`A.T @ A` is multiplied in, not inverted. Solve the system with `np.linalg.solve`.")
def no_inverse(X, y):
    A = np.column_stack([X, np.ones(len(X))])
    theta = A.T @ A @ A.T @ y
    return theta[:-1], theta[-1]


@alternative("normal_equation")
def with_inverse(X, y):
    A = np.hstack([np.ones((X.shape[0], 1)), X])
    theta = np.linalg.inv(A.T @ A) @ A.T @ y
    return [list(theta[1:]), theta[0]]


@alternative("normal_equation")
def by_centring(X, y):
    w = np.linalg.pinv(X - X.mean(axis=0)) @ (y - y.mean())
    return w, y.mean() - X.mean(axis=0) @ w
