import numpy as np
import pytest

from autograder.edges import HUGE, TINY
from lingrade.suite import alternative, mistake, valid_input

pytestmark = pytest.mark.exercise("ridge_per_feature")


def problem(data, shape):
    X, y = data.regression(shape)
    return X, y, data.rng.permutation(np.linspace(0.3, 3, X.shape[1])) * data.rng.uniform(1, 2)


@pytest.mark.weight(2)
def test_weights(check, data):
    """Finds `w`, with each feature's own penalty."""
    for shape in ("several features", "more features than rows"):
        check.part("w").matches_reference(*problem(data, shape))


@pytest.mark.weight(2)
def test_model(check, data):
    """Finds both `w` and an unpenalised `b`."""
    for shape in ("several features", "one feature"):
        check.matches_reference(*problem(data, shape))


def test_free_feature(check, data, rng):
    """Leaves a feature free if its penalty is 0, and copes with tiny and huge ones."""
    for _ in range(2):
        X, y, lams = problem(data, "several features")
        lams[rng.integers(len(lams))] = 0
        check.part("w").matches_reference(X, y, lams)
    X, y, lams = problem(data, "several features")
    lams[:2] = TINY, HUGE
    check.part("w").matches_reference(X, y, lams)


@valid_input("ridge_per_feature")
def has_one_solution(X, y, lams):
    Xc = X - X.mean(axis=0)
    return lams.min() >= 0 and np.linalg.eigvalsh(Xc.T @ Xc + len(y) * np.diag(lams)).min() > 1e-3


@mistake(
    "ridge_per_feature",
    "This is the homework's `ridge_fit`, with the mean penalty for every feature. Put `lams` on the diagonal.",
)
def one_penalty_for_all(X, y, lams):
    Xc, yc = X - X.mean(axis=0), y - y.mean()
    w = np.linalg.solve(Xc.T @ Xc + len(y) * lams.mean() * np.eye(len(lams)), Xc.T @ yc)
    return w, y.mean() - X.mean(axis=0) @ w


@mistake("ridge_per_feature", "The penalties are n times too weak. The diagonal gains `n * lams`.")
def penalty_without_n(X, y, lams):
    Xc, yc = X - X.mean(axis=0), y - y.mean()
    w = np.linalg.solve(Xc.T @ Xc + np.diag(lams), Xc.T @ yc)
    return w, y.mean() - X.mean(axis=0) @ w


@mistake(
    "ridge_per_feature",
    "`n * lams` is added to every row of the matrix. It belongs on the diagonal alone: use `np.diag`.",
)
def penalty_on_every_row(X, y, lams):
    Xc, yc = X - X.mean(axis=0), y - y.mean()
    w = np.linalg.solve(Xc.T @ Xc + len(y) * lams, Xc.T @ yc)
    return w, y.mean() - X.mean(axis=0) @ w


@mistake("ridge_per_feature", "`lams` is squared. The penalty squares the weights, but not `lams`.")
def penalties_squared(X, y, lams):
    Xc, yc = X - X.mean(axis=0), y - y.mean()
    w = np.linalg.solve(Xc.T @ Xc + len(y) * np.diag(lams**2), Xc.T @ yc)
    return w, y.mean() - X.mean(axis=0) @ w


@mistake(
    "ridge_per_feature", "`w` is solved from the raw `X` and `y`, as if there were no intercept. Centre them first."
)
def nothing_centred(X, y, lams):
    w = np.linalg.solve(X.T @ X + len(y) * np.diag(lams), X.T @ y)
    return w, y.mean() - X.mean(axis=0) @ w


@mistake(
    "ridge_per_feature", "`b` is the mean of `y`, which is right only for centred features. Subtract `mean(X) @ w`."
)
def intercept_is_the_mean(X, y, lams):
    Xc, yc = X - X.mean(axis=0), y - y.mean()
    w = np.linalg.solve(Xc.T @ Xc + len(y) * np.diag(lams), Xc.T @ yc)
    return w, y.mean()


@alternative("ridge_per_feature")
def with_extra_rows(X, y, lams):
    n, d = X.shape
    A = np.block([[X, np.ones((n, 1))], [np.diag(np.sqrt(n * lams)), np.zeros((d, 1))]])
    theta = np.linalg.lstsq(A, np.r_[y, np.zeros(d)])[0]
    return theta[:-1], theta[-1]
