import numpy as np
import pytest

from lingrade.suite import alternative, mistake

pytestmark = pytest.mark.exercise("predict_linear")


def test_predictions(check, data):
    """Gives `Xw + b` for each row of a table with several features."""
    for shape in ("several features", "as many rows as features", "more features than rows"):
        X = data.features(shape)
        check.matches_reference(X, *data.model(X))


def test_smallest_tables(check, data):
    """Still returns shape `(n,)` when there is only one feature, or only one row."""
    for shape in ("one feature", "one row"):
        X = data.features(shape)
        check.matches_reference(X, *data.model(X))


@mistake("predict_linear", "The intercept is left out. Add `b` to every prediction.")
def no_intercept(X, w, b):
    return X @ w


@mistake("predict_linear", "The intercept is subtracted. The model is `Xw + b`.")
def subtracts_intercept(X, w, b):
    return X @ w - b


@mistake(
    "predict_linear",
    "`*` multiplies entry by entry and leaves a table. Each row's products must be added up, which `@` does.",
)
def elementwise_product(X, w, b):
    return X * w + b


@mistake("predict_linear", "`b` is added once for every feature. Add it once, after summing over the features.")
def intercept_inside_sum(X, w, b):
    return np.sum(X * w + b, axis=1)


@mistake("predict_linear", "The sum runs down the columns. A prediction sums across one row, which is `axis=1`.")
def sums_over_rows(X, w, b):
    return np.sum(X * w, axis=0) + b


@mistake(
    "predict_linear",
    "The values are right, but they form a column of shape `(n, 1)`. Return shape `(n,)`: subtracting a "
    "column from `y` would silently give an n-by-n table.",
)
def column_vector(X, w, b):
    return X @ w.reshape(-1, 1) + b


@mistake("predict_linear", "The products of all the rows are added into one number. Sum within each row: `axis=1`.")
def one_total(X, w, b):
    return np.sum(X * w) + b


@alternative("predict_linear")
def with_loops(X, w, b):
    return [sum(value * weight for value, weight in zip(row, w, strict=True)) + b for row in X]


@alternative("predict_linear")
def with_ones_column(X, w, b):
    return np.c_[np.ones(len(X)), X].dot(np.r_[b, w])
