"""Finding the array operations is the exercise, so an explanation says what is wrong, and not how it is done."""

import numpy as np

from lingrade.suite import alternative, base_solution, mistake
from reference.neighbours import pairwise_distances


@base_solution("knn_loo_errors")
def base(X, y, max_k):
    distances = pairwise_distances(X, X)
    nearest = np.argsort(distances, axis=1)[:, 1 : max_k + 1]
    predictions = np.cumsum(y[nearest], axis=1) / np.arange(1, max_k + 1)
    return np.mean((predictions - y[:, None]) ** 2, axis=0)


base.mistake(
    "Each row counts as its own nearest neighbour, so the error for `k` = 1 is 0. The row must be left out.",
    {"1 : max_k + 1]": ":max_k]"},
    credit="one slip",
)
base.mistake(
    "`np.argpartition` finds the nearest rows, but in no order. Each smaller `k` needs them sorted by distance.",
    {"np.argsort(distances, axis=1)": "np.argpartition(distances, max_k, axis=1)"},
    credit="one slip",
)
base.mistake(
    "The rows are taken from the farthest inwards. The neighbours are the nearest ones.",
    {"np.argsort(distances, axis=1)[:, 1 : max_k + 1]": "np.argsort(-distances, axis=1)[:, :max_k]"},
    credit="one slip",
)
base.mistake(
    "The prediction for `k` is the target of the `k`-th nearest row alone. It should be the mean of all `k`.",
    {"np.cumsum(y[nearest], axis=1) / np.arange(1, max_k + 1)": "y[nearest]"},
    credit="none",
)
base.mistake(
    "The neighbours' targets are added up, but never divided by how many there are.",
    {" / np.arange(1, max_k + 1)": ""},
    credit="one slip",
)
base.mistake(
    "Every total is divided by `max_k`, so only the last error is right. Each `k` has its own number of neighbours.",
    {"np.arange(1, max_k + 1)": "max_k"},
    credit="one slip",
)
base.mistake(
    "The total of `k` targets is divided by `k - 1`, so the first error is not finite.",
    {"np.arange(1, max_k + 1)": "np.arange(max_k)"},
    credit="one slip",
)
base.mistake(
    "The targets are added up across different rows' neighbours. Check which axis runs over `k`.",
    {"y[nearest], axis=1": "y[nearest], axis=0"},
    credit="one slip",
)
base.mistake(
    "The neighbours' row numbers are averaged, in place of their targets.",
    {"y[nearest]": "nearest"},
    credit="one slip",
)
base.mistake(
    "There is one error for each row. There should be one for each `k`, averaged over the rows.",
    {"** 2, axis=0": "** 2, axis=1"},
    credit="one slip",
)
base.mistake(
    "The squared errors are added up over the rows. Return their mean.",
    {"np.mean(": "np.sum("},
    credit="one slip",
)
base.mistake(
    "These are mean absolute errors. Return the mean squared errors.",
    {"(predictions - y[:, None]) ** 2": "np.abs(predictions - y[:, None])"},
    credit="one slip",
)


@mistake("knn_loo_errors", "The errors stop at `max_k - 1`. The last should be for `max_k` itself.", credit="one slip")
def stops_one_short(X, y, max_k):
    nearest = np.argsort(pairwise_distances(X, X), axis=1)[:, 1:max_k]
    predictions = np.cumsum(y[nearest], axis=1) / np.arange(1, max_k)
    return np.mean((predictions - y[:, None]) ** 2, axis=0)


@mistake(
    "knn_loo_errors",
    "Each neighbour's own squared error is averaged. The `k` neighbours make one prediction, and it is that "
    "prediction's error which is squared.",
    credit="two slips",
)
def squares_before_averaging(X, y, max_k):
    nearest = np.argsort(pairwise_distances(X, X), axis=1)[:, 1 : max_k + 1]
    return np.cumsum(np.mean((y[nearest] - y[:, None]) ** 2, axis=0)) / np.arange(1, max_k + 1)


@mistake(
    "knn_loo_errors",
    "You return only the error for `k` = `max_k`. There should be one for each `k` from 1 to `max_k`.",
    credit="none",
)
def only_the_last(X, y, max_k):
    nearest = np.argsort(pairwise_distances(X, X), axis=1)[:, 1 : max_k + 1]
    return np.mean((y[nearest].mean(axis=1) - y) ** 2)


@alternative("knn_loo_errors")
def masks_by_rank(X, y, max_k):
    ranks = pairwise_distances(X, X).argsort().argsort()
    k = np.arange(1, max_k + 1)[:, None]
    is_neighbour = (ranks > 0) & (ranks <= k[..., None])
    return ((is_neighbour @ y / k - y) ** 2).mean(axis=1)


@alternative("knn_loo_errors")
def averages_by_a_triangle(X, y, max_k):
    squares = np.sum(X**2, axis=1)
    distances = squares[:, None] + squares - 2 * X @ X.T
    np.fill_diagonal(distances, 1e9)
    averages = np.tril(np.ones((max_k, max_k)))
    averages /= averages.sum(axis=1, keepdims=True)
    return np.square(averages @ y[distances.argsort(axis=0)[:max_k]] - y).mean(axis=1).tolist()


@alternative("knn_loo_errors")
def drops_the_diagonal(X, y, max_k):
    n = len(y)
    others = ~np.eye(n, dtype=bool)
    distances = np.linalg.norm(X[:, None] - X, axis=2)[others].reshape(n, n - 1)
    residuals = np.take_along_axis((y - y[:, None])[others].reshape(n, n - 1), distances.argsort(), axis=1)
    return (np.mean(np.add.accumulate(residuals, axis=1) ** 2, axis=0) / np.arange(1, n) ** 2)[:max_k]
